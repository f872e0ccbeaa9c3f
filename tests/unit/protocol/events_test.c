#include "protocol/events.h"
#include "tests/unit/protocol/expect.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"
#include "tickstone/v1/update.fields.h"
#include "tickstone/v1/update.pb-c.h"

START_TEST(every_kind_has_the_fields_of_the_schema)
{
    const item_amount coins = {scene_symbol("coins"), 3};
    const struct {
        event event;
        const char *json;
    } cases[EVENT_KIND_LIMIT] = {
        [EVENT_ATTACK] =
            {{.attack = {ATTACK_MAGIC, 3, EMOTE_CAST, 2, true, true, true, true}},
             "'attackerId': 1, 'targetId': 2, 'attackType': 'magic', 'damage': 3, 'didHit': true, 'emote': "
             "'cast', 'special': true, 'hits': 2, 'hidden': true, 'onProtection': true"},
        {{.projectile =
              {"air", {3, 4}, scene_symbol("wind_strike"), scene_symbol("bronze_arrow"), 600, 200, 9}},
         "'attackerId': 1, 'targetId': 2, 'projectileType': 'air', 'sourcePosition': {'x': -5, 'z': 6},"
         "'targetPosition': {'x': 3, 'z': 4}, 'spellId': 'wind_strike', 'arrowId': 'bronze_arrow', "
         "'delayMs': 600,"
         "'travelDurationMs': 200, 'landsInTicks': 9"},
        {{.damaged = {3, 4, 9, ATTACK_MELEE, true, "reflect"}},
         "'entityId': 1, 'sourceId': 2, 'damage': 3, 'remainingHealth': 4, 'maxHealth': 9, 'attackType': "
         "'melee', 'didHit': true, 'effect': 'reflect'"},
        {{.health = {4, 9}}, "'entityId': 1, 'health': 4, 'maxHealth': 9"},
        {{.emote = EMOTE_IDLE}, "'entityId': 1, 'position': {'x': -5, 'z': 6}, 'emote': 'idle'"},
        {{0}, "'entityId': 1, 'targetId': 2"},
        {{.follow = {{3, 4}, 7, ATTACK_RANGED}},
         "'entityId': 1, 'targetId': 2, 'targetPosition': {'x': 3, 'z': 4}, 'attackRange': 7, 'attackType': "
         "'ranged'"},
        {{0}, "'entityId': 1, 'targetId': 2"},
        {{0}, "'entityId': 1"},
        {{.xp = {SKILL_PRAYER, 5, 90}}, "'skill': 'prayer', 'amount': 5, 'xp': 90"},
        {{.kill = {9, STYLE_DEFENSIVE_AUTOCAST, ATTACK_MAGIC}},
         "'attackerId': 1, 'targetId': 2, 'damageDealt': 9, 'attackStyle': 'autocast', 'attackType': "
         "'magic'"},
        {{.death = {KIND_NPC, "ada"}},
         "'entityId': 1, 'entityType': 'npc', 'killerId': 2, 'killedBy': 'ada', 'position': {'x': -5, 'z': "
         "6}"},
        {{.chat = {"ada", "hello"}}, "'entityId': 1, 'name': 'ada', 'text': 'hello'"},
        {{.ate = {scene_symbol("shrimp"), 3}}, "'entityId': 1, 'item': 'shrimp', 'healed': 3"},
        {{.set_dead = {true, {3, 4}}}, "'playerId': 1, 'isDead': true, 'deathPosition': {'x': 3, 'z': 4}"},
        {{0}, "'entityId': 1, 'position': {'x': -5, 'z': 6}"},
        {{.items = {&coins, 1}}, "'corpseId': 1, 'playerId': 2, 'items': [{'item': 'coins', 'quantity': 3}]"},
        {{0}, "'corpseId': 1, 'playerId': 2"},
        {{.quiet = true}, "'entityId': 1, 'position': {'x': -5, 'z': 6}, 'quiet': true"},
        {{.level = {SKILL_ATTACK, 9}}, "'entityId': 1, 'skill': 'attack', 'level': 9"},
        {{.closed = CLOSE_COMBAT}, "'reason': 'combat', 'targetId': 2"},
        {{.notice = REFUSAL_NO_ARROWS},
         "'code': 'no_arrows', 'message': 'You do not have enough arrows equipped.'"},
        {{.challenged = {"bob", 50}}, "'challengerId': 2, 'name': 'bob', 'ticksLeft': 50"},
        {{.duel = {12, DUEL_PHASE_RESULT, "ada", DUEL_REASON_KILL}},
         "'id': 12, 'phase': 'result', 'winner': 'ada', 'reason': 'kill'"},
        {{.ate = {scene_symbol("shrimp"), 0}}, "'entityId': 1, 'item': 'shrimp'"},
        {{.spell = scene_symbol("vengeance")}, "'entityId': 1, 'spellId': 'vengeance'"},
        {{.effect = {EFFECT_DRAIN, scene_symbol("smite"), SKILL_PRAYER, -3, 8}},
         "'entityId': 1, 'type': 'drain', 'sourceId': 2, 'contentId': 'smite', 'skill': 'prayer', 'change': "
         "-3, 'ticks': 8"},
        {{.status = "freeze"}, "'entityId': 1, 'type': 'freeze'"},
        [EVENT_TRADE_REQUESTED] = {{.trade_requested = {"ada", 9}},
                                   "'requesterId': 2, 'name': 'ada', 'ticksLeft': 9"},
        {{.trade_ended = &(trade_outcome){"ada", "completed", {&coins, 1}, {NULL, 0}}},
         "'name': 'ada', 'reason': 'completed', 'gave': [{'item': 'coins', 'quantity': 3}]"},
    };
    region memory = {0};
    for (event_kind kind = EVENT_ATTACK; kind < (event_kind)EVENT_KIND_LIMIT; kind++) {
        if (!protobuf_c_message_descriptor_get_field(&pb__event__descriptor, kind))
            continue;
        event e = cases[kind].event;
        e.kind = kind;
        e.subject = 1;
        e.other = 2;
        e.at = (tile){-5, 6};
        buffer bytes = {0};
        event_write(&bytes, UPDATE_EVENTS, scene_content()->symbols, 800, &e);
        const Pb__Update *update =
            message_unpack(&pb__update__descriptor, bytes.data, bytes.size, &memory, NULL);
        buffer_free(&bytes);
        ck_assert(update && update->n_events == 1);
        expect_message(&update->events[0]->base, region_printf(&memory, "{'tick': 800, '%s': {%s}}",
                                                               event_name(kind), cases[kind].json));
    }
    region_free(&memory);
}
END_TEST

SUITE("events", every_kind_has_the_fields_of_the_schema)
