/* Effects across a logout, a crash, a death, a duel and new content; and what a kit set says of its fights.
 */
#include "protocol/saves.h"
#include "protocol/self.h"
#include "service/message.h"
#include "tests/unit/effects/bout.h"
#include "tickstone/bus/v1/store.fields.h"

/* Bob gets a boost, a drain, surplus health, spent energy, a cooldown, vengeance, poison and a freeze. */
static void afflict(const bout *b)
{
    fix_damage(b->s, b->ada, 3);
    scene_wear(b->s, b->ada, "poison_fang", 1);
    strike(b->s, b->ada, &b->bob->body);
    strike_specially(b->s, b->bob, "dragon_mace", &b->ada->body);
    cast_at(b->s, b->ada, "ice_barrage", &b->bob->body);
    scene_advance(b->s, 18);
    ck_assert_refusal(try_cast(b->s, b->bob, "vengeance", NULL), ACCEPTED);
    drink(b->s, b->bob, "saradomin_brew_4");
}

static void assert_afflicted(const player *p)
{
    ck_assert(p->body.hp == 109 && level_of(p, DEFENSE) == 120 && level_of(p, ATTACK) == 88);
    ck_assert(player_special_energy(p) == 75 && player_ticks_until_self_spell(p) > 0);
    ck_assert(status_of(p, REFLECT) && status_of(p, POISON) && status_of(p, FREEZE));
}

static void assert_at_rest(const player *p)
{
    ck_assert(p->body.hp == 99 && level_of(p, DEFENSE) == 99 && level_of(p, ATTACK) == 99);
    ck_assert(player_special_energy(p) == 100 && player_ticks_until_self_spell(p) == 0);
    ck_assert(!status_of(p, REFLECT) && !status_of(p, POISON) && !status_of(p, FREEZE));
}

/* The last step's save of the player, through its bytes, into another world. */
static player *enter_from_save(scene *from, const player *p, scene *to)
{
    buffer bytes = {0};
    vector_each (save, &from->out->saves)
        if (save->player == p)
            character_write(&bytes, BATCH_CHARACTERS, from->content->symbols, save, NULL);
    const Bus__Batch *batch =
        message_unpack(&bus__batch__descriptor, bytes.data, bytes.size, &to->memory, NULL);
    buffer_free(&bytes);
    ck_assert_uint_eq(batch->n_characters, 1);
    character loaded;
    ck_assert(character_from_message(to->content->symbols, batch->characters[0], &loaded, NULL));
    entity_id id =
        game_enter(to->game, &(player_arrival){.account = 77, .name = "bob", .character = &loaded});
    character_free(&loaded);
    return player_find(to->game, id);
}

START_TEST(a_brew_a_logout_and_a_crash)
{
    bout b = bout_new(1, NULL);
    afflict(&b);
    scene_do(b.s, b.bob, COMMAND_LOGOUT);
    scene_advance(b.s, 1);
    ck_assert(!b.bob->body.present);
    scene *second = scene_seeded(b.s->content, 2);
    scene_advance(second, 500);
    player *bob = enter_from_save(b.s, b.bob, second);
    assert_afflicted(bob);
    ck_assert_mem_eq(&bob->character.effects, &b.bob->character.effects, sizeof(effect_state));
    ck_assert_int_eq(bob->body.profile.attack_roll, b.bob->body.profile.attack_roll);

    /* A crash keeps the tick of the last change, so it can neither refund energy nor lift a poison. */
    ck_assert_refusal(try_item(second, bob, COMMAND_DRINK, "saradomin_brew_3"), ACCEPTED);
    scene_advance(second, 1);
    scene *third = scene_seeded(b.s->content, 3);
    bob = enter_from_save(second, bob, third);
    ck_assert(bob->body.hp == 115 && level_of(bob, ATTACK) == 77 &&
              scene_carried(bob, "saradomin_brew_2") == 1);
    ck_assert_str_eq(scene_until(third, EVENT_ENTITY_DAMAGED, bob->body.id, 30)->event.damaged.effect,
                     "poison");
    scene_free(third);
    scene_free(second);
    scene_free(b.s);
}
END_TEST

START_TEST(spent_energy_and_a_new_status_are_saved_in_their_tick)
{
    bout b = bout_new(1, NULL);
    scene *after = scene_seeded(b.s->content, 2);
    fix_damage(b.s, b.ada, 3);
    scene_wear(b.s, b.ada, "zamorak_godsword", 1);
    scene_advance(b.s, 1);
    scene_do(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert_int_eq(player_special_energy(enter_from_save(b.s, b.ada, after)), 50);
    const player *bob = enter_from_save(b.s, b.bob, after);
    ck_assert_int_eq(status_of(bob, FREEZE)->ticks, 32);
    scene_free(after);
    scene_free(b.s);
}
END_TEST

START_TEST(death_clears_levels_energy_and_effects)
{
    bout b = bout_new(1, NULL);
    afflict(&b);
    ck_assert_refusal(game_damage(b.s->game, b.bob->body.id, 1000), ACCEPTED);
    scene_until(b.s, EVENT_RESPAWNED, b.bob->body.id, 10);
    assert_at_rest(b.bob);
    scene_free(b.s);
}
END_TEST

/* The bout's two on a stage, whose own two only stand by. */
static stage *stage_of(const bout *b)
{
    stage *t = stage_on(b->s);
    t->ada = b->ada;
    t->bob = b->bob;
    return t;
}

static void begin_challenge(stage *t, duel_terms terms)
{
    duel *d = stage_challenge(t, t->ada, t->bob);
    scene_do(t->scene, t->ada, COMMAND_SET_DUEL_RULES, .terms = terms);
    for (int step = 0; step < 3; step++)
        stage_accept(t, d);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
}

static void schedule(stage *t, const char *kit_set, const char *role)
{
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE, .wishes = {scene_symbol(role), scene_symbol(kit_set)});
    scene_do(t->scene, t->bob, COMMAND_JOIN_QUEUE, .wishes = {scene_symbol(role), scene_symbol(kit_set)});
    stage_advance(t, 1);
    uint32_t id;
    duel_entrant entrants[] = {{.player = t->ada->body.id}, {.player = t->bob->body.id}};
    ck_assert_refusal(duels_start(t->game, scene_symbol(kit_set), entrants, &id), ACCEPTED);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
}

static void forfeit_and_verify(stage *t)
{
    scene_do(t->scene, t->ada, COMMAND_FORFEIT);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    stage_assert_verifies(t);
}

START_TEST(a_duel_begins_without_effects_and_gives_back_those_from_before)
{
    bout b = bout_new(1, NULL);
    stage *t = stage_of(&b);
    afflict(&b);
    scene_give(b.s, b.bob, "super_combat_4", 1);
    begin_challenge(t, (duel_terms){0});
    effect_state before = b.bob->character.effects;
    assert_at_rest(player_avatar(b.bob));
    ck_assert_refusal(try_item(b.s, b.bob, COMMAND_DRINK, "super_combat_4"), ACCEPTED);
    stage_advance(t, 200);
    ck_assert_refusal(try_item(b.s, b.bob, COMMAND_DRINK, "super_combat_3"), ACCEPTED);
    ck_assert_int_eq(level_of(player_avatar(b.bob), ATTACK), 118);
    forfeit_and_verify(t);
    assert_afflicted(b.bob);
    ck_assert_mem_eq(&b.bob->character.effects, &before, sizeof before);
    ck_assert(scene_carried(b.bob, "super_combat_2") == 1 && scene_carried(b.bob, "super_combat_4") == 0);
    stage_free(t);
}
END_TEST

START_TEST(a_duels_rules_ban_potions_with_food_and_vengeance_with_magic)
{
    bout b = bout_new(1, NULL);
    stage *t = stage_of(&b);
    scene_give(b.s, b.bob, "saradomin_brew_4", 1);
    begin_challenge(t, (duel_terms){.no_food = true, .no_attack[ATTACK_MAGIC] = true});
    ck_assert_refusal(try_item(b.s, b.bob, COMMAND_DRINK, "saradomin_brew_4"), REFUSAL_DUEL_RULE);
    ck_assert_refusal(try_cast(b.s, b.bob, "vengeance", NULL), REFUSAL_DUEL_RULE);
    stage_free(t);
}
END_TEST

START_TEST(a_duel_in_which_vengeance_kills_the_killer_is_a_draw)
{
    bout b = bout_new(1, NULL);
    stage *t = stage_of(&b);
    fix_damage(b.s, b.ada, 40);
    scene_level(b.s, b.ada, SKILL_CONSTITUTION, 30);
    scene_level(b.s, b.bob, SKILL_CONSTITUTION, 40);
    begin_challenge(t, (duel_terms){0});
    ck_assert_refusal(try_cast(b.s, b.bob, "vengeance", NULL), ACCEPTED);
    scene_do(b.s, b.ada, COMMAND_ATTACK, .target = b.bob->body.id);
    stage_until(t, b.ada, DUEL_PHASE_RESULT);
    duel_result result = b.ada->duel.duel->match.result;
    ck_assert(result.reason == DUEL_REASON_DOUBLE_KILL && result.winner == DUEL_NO_WINNER);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(a_publish_that_removes_a_running_effect)
{
    bout b =
        bout_new(8, "spells: [{id: hex, name: H, baseMaxHit: 1, effects: [{type: poison, amount: 50}]},"
                    " {id: spite, extends: vengeance}]\n"
                    "prayers: [{id: aegis, extends: protect_from_magic}]\n"
                    "items: [{id: elixir, extends: super_combat_1}, {id: blade, extends: dragon_dagger}]");
    fix_damage(b.s, b.ada, 20);
    drink(b.s, b.bob, "elixir");
    pray(b.s, b.bob, "aegis");
    scene_wear(b.s, b.bob, "blade", 1);
    scene_do(b.s, b.bob, COMMAND_SET_SPECIAL, .on = true);
    ck_assert_refusal(try_cast(b.s, b.bob, "spite", NULL), ACCEPTED);
    cast_at(b.s, b.ada, "hex", &b.bob->body);
    ck_assert_refusal(try_cast(b.s, b.ada, "hex", &b.bob->body), ACCEPTED);

    bout_publish(b.s, NULL);
    ck_assert(b.bob->prayers == 0 && !b.bob->special_armed && b.ada->body.target == ENTITY_NONE);
    scene_advance(b.s, 10);
    ck_assert_int_eq(level_of(b.bob, STRENGTH), 118);
    ck_assert_str_eq(self_to_message(b.bob, &b.s->memory)->effects[0]->content_id, "hex");
    cast_at(b.s, b.ada, "blood_rush", &b.bob->body);
    scene_advance(b.s, 30);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "12 20 10:poison");
    ck_assert_str_eq(hits_on(b.s, &b.ada->body), "9:reflect");
    scene_free(b.s);
}
END_TEST

START_TEST(a_kit_set_that_says_nothing_has_none_of_the_new_prayers_and_spells)
{
    stage *t = stage_new(NULL);
    schedule(t, "veteran", "mage");
    ck_assert_refusal(try_prayer(t->scene, t->ada, "protect_from_melee"), REFUSAL_NOT_IN_KIT_SET);
    ck_assert_refusal(try_cast(t->scene, t->ada, "ice_rush", &t->bob->body), REFUSAL_NOT_IN_KIT_SET);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("ice_rush")),
                      REFUSAL_NOT_IN_KIT_SET);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_PRAYER, .prayer = scene_symbol("piety")),
                      REFUSAL_NOT_IN_KIT_SET);
    pray(t->scene, t->ada, "mystic_lore");
    ck_assert_refusal(try_cast(t->scene, t->ada, "fire_bolt", &t->bob->body), ACCEPTED);
    stage_advance(t, 1);
    const event *shot = &scene_last(t->scene, EVENT_ATTACK, ENTITY_NONE)->event;
    const Pb__Incoming *seen = self_to_message(t->bob, &t->memory)->incoming[0];
    ck_assert(event_is_for(shot, t->bob->body.id) && event_is_for(shot, ENTITY_NONE) && !shot->attack.hidden);
    ck_assert(!seen->hidden && seen->did_hit == shot->attack.did_hit &&
              (int32_t)seen->damage == shot->attack.damage);
    forfeit_and_verify(t);
    ck_assert(!strstr(stage_replay(t)->content, "ice_rush") && !strstr(stage_replay(t)->content, "piety"));
    stage_free(t);
}
END_TEST

static const char SURE_SET[] =
    "items: [{id: charm, name: C, equipSlot: gloves, effects: [{type: roll, least: 7, most: 7}]}]\n"
    "kitSets: [{id: sure, name: S, weight: 0, ruleSet: osrs, hiddenRolls: true, prayers: [augury], spells: "
    "[wind_strike],"
    " levels: 99, roles: [{id: mage, worn: [charm, staff_of_air], carried: [[mind_rune, 9]]}]}]";

START_TEST(a_kit_set_names_its_rule_set_prayers_and_spells)
{
    stage *t = stage_new(SURE_SET);
    schedule(t, "sure", "mage");
    ck_assert_refusal(try_prayer(t->scene, t->ada, "thick_skin"), REFUSAL_NOT_IN_KIT_SET);
    pray(t->scene, t->ada, "augury");
    ck_assert_refusal(try_cast(t->scene, t->ada, "wind_strike", &t->bob->body), ACCEPTED);
    /* Only under the osrs rules is it as strong as Fire Strike. */
    ck_assert_int_eq(player_avatar(t->ada)->body.profile.max_hit, 8);
    stage_advance(t, 9);
    forfeit_and_verify(t);
    Pb__Replay *replay = stage_replay(t);
    replay->rule_set = "";
    problem why;
    ck_assert(replay_verify(replay, NULL, &why) == REPLAY_WRONG && strstr(why.text, "commitment"));
    stage_free(t);
}
END_TEST

START_TEST(under_hidden_rolls_only_the_attacker_learns_a_projectiles_damage)
{
    stage *t = stage_new(SURE_SET);
    schedule(t, "sure", "mage");
    ck_assert_refusal(try_cast(t->scene, t->ada, "wind_strike", &t->bob->body), ACCEPTED);
    stage_advance(t, 1);
    const entity_id viewers[] = {t->ada->body.id, t->bob->body.id, ENTITY_NONE};
    for (size_t i = 0; i < COUNT_OF(viewers); i++) {
        uint32_t seen = 0;
        vector_each (e, &t->ada->duel.duel->fight->output->events) {
            if (e->kind != EVENT_ATTACK || !event_is_for(e, viewers[i]))
                continue;
            seen++;
            ck_assert(e->attack.hidden == (i > 0) && e->attack.did_hit == (i == 0) &&
                      e->attack.damage == (i ? 0 : 7));
        }
        ck_assert_uint_eq(seen, 1);
    }
    const Pb__Incoming *incoming = self_to_message(t->bob, &t->memory)->incoming[0];
    ck_assert(incoming->hidden && incoming->damage == 0 && !incoming->did_hit &&
              incoming->lands_in_ticks > 0);
    stage_advance(t, incoming->lands_in_ticks);
    ck_assert_int_eq(player_avatar(t->bob)->body.hp, 92);
    forfeit_and_verify(t);
    const Pb__ReplayFrame *frame = stage_replay(t)->frames[1];
    uint32_t replayed = 0;
    for (size_t i = 0; i < frame->n_events; i++)
        replayed +=
            frame->events[i]->kind_case == PB__EVENT__KIND_ATTACK ? frame->events[i]->attack->damage : 0;
    ck_assert_uint_eq(replayed, 7);
    stage_free(t);
}
END_TEST

START_TEST(one_tick_has_room_for_a_whole_switch)
{
    static const char *const GEAR[] = {"dragon_dagger", "dragon_defender", "helm_of_neitiznot",
                                       "fighter_torso", "rune_platelegs",  "dragon_boots",
                                       "fire_cape",     "amulet_of_fury"};
    bout b = bout_new(1, NULL);
    stage *t = stage_of(&b);
    for (size_t i = 0; i < COUNT_OF(GEAR); i++)
        scene_give(b.s, b.ada, GEAR[i], 1);
    scene_give(b.s, b.ada, "shark", 1);
    scene_give(b.s, b.ada, "saradomin_brew_4", 1);
    scene_give(b.s, b.ada, "karambwan", 1);
    begin_challenge(t, (duel_terms){.no_movement = true});
    for (size_t i = 0; i < COUNT_OF(GEAR); i++)
        ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EQUIP, GEAR[i]), ACCEPTED);
    pray(b.s, b.ada, "piety");
    pray(b.s, b.ada, "protect_from_melee");
    scene_do(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "shark"), ACCEPTED);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, "saradomin_brew_4"), ACCEPTED);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "karambwan"), ACCEPTED);
    scene_do(b.s, b.ada, COMMAND_ATTACK, .target = b.bob->body.id);
    stage_advance(t, 1);
    ck_assert(scene_last(b.s, EVENT_ATTACK, b.ada->body.id)->event.attack.special);
    forfeit_and_verify(t);
    stage_free(t);
}
END_TEST

SUITE("lasting", a_brew_a_logout_and_a_crash, spent_energy_and_a_new_status_are_saved_in_their_tick,
      death_clears_levels_energy_and_effects, a_duel_begins_without_effects_and_gives_back_those_from_before,
      a_duels_rules_ban_potions_with_food_and_vengeance_with_magic,
      a_duel_in_which_vengeance_kills_the_killer_is_a_draw, a_publish_that_removes_a_running_effect,
      a_kit_set_that_says_nothing_has_none_of_the_new_prayers_and_spells,
      a_kit_set_names_its_rule_set_prayers_and_spells,
      under_hidden_rolls_only_the_attacker_learns_a_projectiles_damage, one_tick_has_room_for_a_whole_switch)
