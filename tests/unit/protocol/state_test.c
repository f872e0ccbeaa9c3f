#include "protocol/entities.h"
#include "protocol/saves.h"
#include "protocol/self.h"
#include "tests/unit/protocol/expect.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

#define EXPECT(s, message, ...) expect_message(&(message)->base, region_printf(&(s)->memory, __VA_ARGS__))

static const Pb__Entity *shown(scene *s, const entity *e)
{
    return entity_to_message(s->game, e, &s->memory);
}

static const Pb__Self *self_of(scene *s, const player *p)
{
    return self_to_message(p, &s->memory);
}

START_TEST(each_kind_of_entity_has_the_fields_of_the_schema)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *rat = scene_npc(s, "giant_rat", FIELD(9, 9));
    scene_wear(s, ada, "shortbow", 1);
    scene_do(s, ada, COMMAND_SET_PRAYER, .prayer = scene_symbol("thick_skin"), .on = true);
    ada->body.target = 7;
    ada->body.facing = 8;
    ada->body.hp = 9;
    ada->house = ada->body.dead = true;
    EXPECT(s, shown(s, &ada->body),
           "{'id': %u, 'kind': 'player', 'name': 'ada', 'x': 1032, 'z': 1032, 'hp': 9, 'maxHp': 10, "
           "'combatLevel': 3,"
           "'emote': 'idle', 'target': 7, 'facing': 8, 'attackType': 'ranged', 'gear': ['shortbow'],"
           "'prayers': ['thick_skin'], 'dead': true, 'house': true}",
           ada->body.id);
    ada->house = false;
    EXPECT(s, shown(s, rat),
           "{'id': %u, 'kind': 'npc', 'name': 'Giant rat', 'x': 1040, 'z': 1040, 'contentId': 'giant_rat', "
           "'hp': 5,"
           "'maxHp': 5, 'combatLevel': 3, 'emote': 'idle', 'attackType': 'melee', 'width': 2, 'depth': 2}",
           rat->id);

    game_restore_grave(
        s->game, &(grave_record){1, 1, "ada", "RIP", FIELD(1, 0), 90, {{{scene_symbol("coins"), 5}}, 1}});
    const entity *e = scene_find(s, KIND_GRAVE, FIELD(1, 0));
    EXPECT(s, shown(s, e),
           "{'id': %u, 'kind': 'grave', 'name': 'ada', 'x': 1033, 'z': 1032, 'itemCount': 1, 'message': "
           "'RIP', 'expiresTick': 90}",
           e->id);
    game_restore_ground_item(
        s->game, &(ground_record){2, {scene_symbol("coins"), 5}, FIELD(2, 0), {1, "ada"}, 1, 80, 90});
    e = scene_find(s, KIND_ITEM, FIELD(2, 0));
    EXPECT(s, shown(s, e),
           "{'id': %u, 'kind': 'item', 'name': 'Coins', 'x': 1034, 'z': 1032, 'contentId': 'coins', "
           "'quantity': 5,"
           "'expiresTick': 90, 'owner': 'ada', 'publicTick': 80}",
           e->id);
    e = scene_object(s, "tree_normal", FIELD(-9, 0));
    ck_assert_refusal(game_deplete_object(s->game, e->id), ACCEPTED);
    ck_assert(shown(s, e)->depleted && shown(s, e)->kind == PB__KIND__KIND_OBJECT);
    scene_free(s);
}
END_TEST

START_TEST(self_shows_a_fight)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", WILDS(0, 0));
    player *bob = scene_player(s, "bob", WILDS(6, 0));
    scene_wear(s, ada, "shortbow", 1);
    scene_wear(s, ada, "bronze_arrow", 9);
    scene_give(s, ada, "shrimp", 2);
    scene_do(s, ada, COMMAND_SET_PRAYER, .prayer = scene_symbol("thick_skin"), .on = true);
    scene_do(s, ada, COMMAND_SET_RUN, .on = true);
    scene_do(s, ada, COMMAND_EAT, .item = scene_symbol("shrimp"));
    scene_do(s, ada, COMMAND_ATTACK, .target = bob->body.id);
    scene_advance(s, 1);
    *vector_push(&ada->character.claims) = (item_amount){scene_symbol("coins"), 4};

    Pb__Self *self = self_to_message(ada, &s->memory);
    ck_assert(self->n_skills == SKILL_COUNT &&
              self->n_legal == (size_t)__builtin_popcountll(game_legal_commands(s->game, ada)));
    EXPECT(s, self->skills[SKILL_CONSTITUTION], "{'skill': 'constitution', 'level': 10, 'xp': 1154}");
    ck_assert_str_eq(self->legal[0], "move");
    self->n_skills = self->n_legal = 0;
    EXPECT(s, self,
           "{'id': %u, 'name': 'ada', 'x': 1032, 'z': 1096, 'hp': 10, 'maxHp': 10, 'prayerPoints': 1, "
           "'maxPrayerPoints': 1,"
           "'ticksUntilAttack': 3, 'ticksUntilEat': 2, 'specialEnergy': 100, 'inCombat': true, 'areaType': "
           "'wilderness',"
           "'target': {'id': %u, 'distance': 6, 'inSight': true, 'inReach': true, 'attacking': true},"
           "'inventory': [{'slot': 1, 'item': 'shrimp', 'quantity': 1}], 'claims': [{'item': 'coins', "
           "'quantity': 4}],"
           "'equipment': [{'slot': 'weapon', 'item': 'shortbow', 'quantity': 1}, {'slot': 'arrows', 'item': "
           "'bronze_arrow', 'quantity': 8}],"
           "'stance': {'attackType': 'ranged', 'style': 'accurate', 'styles': ['accurate', 'rapid', "
           "'longrange'],"
           "'prayers': ['thick_skin'], 'running': true, 'speedTicks': 4, 'reach': 7, 'maxHit': 1, "
           "'combatLevel': 3}}",
           ada->body.id, bob->body.id);
    const event *shot = &scene_last(s, EVENT_ATTACK, ada->body.id)->event;
    EXPECT(s, self_of(s, bob)->incoming[0],
           "{'attackerId': %u, 'attackType': 'ranged', 'landsInTicks': 2, 'damage': %d, 'didHit': %s}",
           ada->body.id, shot->attack.damage, shot->attack.did_hit ? "true" : "false");
    scene_free(s);
}
END_TEST

START_TEST(self_shows_16_projectiles_and_every_challenge)
{
    scene *s = scene_new("{rules: {duels: {maxChallenges: 100}}}");
    player *ada = scene_player(s, "ada", WILDS(0, 0));
    player *bob = scene_player(s, "bob", FIELD(0, 0));
    for (int32_t count = 1; count <= 101; count++) {
        const player *rival = scene_player(s, region_printf(&s->memory, "rival%d", count), FIELD(1, 0));
        scene_do(s, rival, COMMAND_CHALLENGE, .target = bob->body.id);
        ck_assert_uint_eq(self_of(s, bob)->n_challenges, LESSER(count, 100));
    }
    ck_assert_str_eq(self_of(s, bob)->challenges[0]->name, "rival2");
    for (int32_t i = 0; i < 17; i++) {
        player *archer =
            scene_player(s, region_printf(&s->memory, "archer%d", i), WILDS(i % 9 - 4, i < 9 ? 6 : -6));
        scene_wear(s, archer, "shortbow", 1);
        scene_wear(s, archer, "bronze_arrow", 9);
        scene_do(s, archer, COMMAND_ATTACK, .target = ada->body.id);
    }
    scene_advance(s, 1);
    ck_assert_uint_eq(scene_count(s, EVENT_ATTACK, ENTITY_NONE), 17);
    ck_assert_uint_eq(self_of(s, ada)->n_incoming, 16);
    scene_free(s);
}
END_TEST

START_TEST(self_shows_sessions_plans_and_challenges)
{
    scene *s = scene_new("{stores: [{id: general_store, name: Shop, buyback: true, buybackRate: 0.25, items: "
                         "[{itemId: shrimp, price: 50, stockQuantity: 4}]}]}");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    player *bob = scene_player(s, "bob", FIELD(0, 1));
    entity *keeper = scene_npc(s, "shopkeeper", FIELD(1, 0));
    const entity *clerk = scene_npc(s, "bank_clerk", FIELD(-1, 0));
    keeper->shop = scene_symbol("general_store");
    scene_give(s, ada, "coins", 9);

    scene_do(s, ada, COMMAND_INTERACT, .target = keeper->id, .option = OPTION_SHOP);
    scene_advance(s, 1);
    EXPECT(s, self_of(s, ada)->session,
           "{'target': %u, 'store': {'id': 'general_store', 'name': 'Shop', 'buybackPercent': 25,"
           "'offers': [{'item': 'shrimp', 'price': 50, 'stock': 4}]}}",
           keeper->id);
    scene_do(s, ada, COMMAND_INTERACT, .target = clerk->id, .option = OPTION_BANK);
    scene_advance(s, 1);
    scene_do(s, ada, COMMAND_DEPOSIT);
    EXPECT(s, self_of(s, ada)->session,
           "{'target': %u, 'bank': {'items': [{'item': 'coins', 'quantity': 9}], 'capacity': 480}}",
           clerk->id);
    scene_do(s, ada, COMMAND_INTERACT, .target = clerk->id, .option = OPTION_TALK);
    scene_advance(s, 1);
    const Pb__Dialogue *talk = self_of(s, ada)->session->dialogue;
    ck_assert_str_eq(talk->speaker, game_entity_name(s->game, clerk));
    ck_assert_str_eq(talk->text, player_dialogue(ada)->text);
    ck_assert_uint_eq(talk->n_responses, player_dialogue(ada)->responses.count);

    scene_do(s, ada, COMMAND_SET_PLAN, .on = true,
             .plan = {APPROACH_OUTLAST, true, STYLE_RAPID, true, SYMBOL_NONE, 30});
    scene_do(s, bob, COMMAND_CHALLENGE, .target = ada->body.id);
    scene_do(s, ada, COMMAND_JOIN_QUEUE);
    scene_advance(s, 1);
    EXPECT(s, self_of(s, ada)->plan,
           "{'approach': 'outlast', 'style': 'rapid', 'prayer': 'none', 'eatBelowPercent': 30}");
    EXPECT(s, self_of(s, ada)->challenges[0], "{'challengerId': %u, 'name': 'bob', 'ticksLeft': 50}",
           bob->body.id);
    ck_assert(self_of(s, ada)->queued);
    scene_free(s);
}
END_TEST

#define CHARACTER                                                                                         \
    "'account': 7, 'x': -3, 'z': 4, 'hp': 9, 'prayer': '5000000000', 'xpHundredths': [1, 0, 3, 4, 5, 6, " \
    "'20000000000'],"                                                                                     \
    "'style': 'rapid', 'autocast': 'wind_strike', 'defensiveAutocast': true, 'running': true, "           \
    "'autoRetaliate': true,"                                                                              \
    "'inventory': [{'slot': 0, 'item': 'coins', 'quantity': 2147483647}, {'slot': 27, 'item': 'relic', "  \
    "'quantity': 1}],"                                                                                    \
    "'equipment': [{'slot': 'arrows', 'item': 'bronze_arrow', 'quantity': 5}]"
#define LISTS                                                                \
    "'bank': {'items': [{'item': 'lobster', 'quantity': 2}]}, 'claims': {}," \
    "'progress': {'chosenOnce': ['hermit'], 'hadWayHome': true}"
#define LOCK                                                                                            \
    "{'player': 'ada', 'gravestoneId': 'gravestone_2_77', 'position': {'x': 1, 'z': -2}, 'zoneType': "  \
    "'wilderness',"                                                                                     \
    "'items': [{'item': 'coins', 'quantity': 3}], 'keptItems': [{'item': 'shortbow', 'quantity': 1}], " \
    "'killedBy': 'bob', 'recovered': true}"
#define GRAVE                                                                                      \
    "{'key': '77', 'account': 7, 'name': 'ada', 'position': {'x': 1, 'z': -2}, 'message': 'RIP', " \
    "'expiresTick': 9, 'items': [{'item': 'coins', 'quantity': 3}]}"
#define GROUND                                                                                               \
    "{'key': '78', 'item': 'coins', 'quantity': 3, 'x': 1, 'z': -2, 'ownerAccount': 7, 'ownerName': 'ada', " \
    "'publicTick': 8, 'expiresTick': 9}"

START_TEST(what_is_stored_goes_there_and_back)
{
    symbols *names = scene_content()->symbols;
    region memory = {0};
    death_lock lock;
    grave_record stone;
    ground_record item;
    player p = {.account = 7, .name = "ada", .lock = &lock, .locked = true};
    ck_assert(character_from_message(
        names, message_of(&bus__character__descriptor, "{" CHARACTER "," LISTS "}", &memory), &p.character,
        NULL));
    ck_assert(
        death_lock_from_message(names, message_of(&pb__death_lock__descriptor, LOCK, &memory), &lock, NULL));
    ck_assert(grave_from_message(names, message_of(&bus__grave__descriptor, GRAVE, &memory), &stone, NULL));
    ck_assert(ground_item_from_message(names, message_of(&bus__ground_item__descriptor, GROUND, &memory),
                                       &item, NULL));

    buffer out = {0};
    character_write(&out, 4, names, &(character_save){&p, PART_ALL, false, true},
                    &(buffer){(uint8_t *)"abc", 3, 3});
    character_write(&out, 4, names, &(character_save){&p, PART_INVENTORY, false, false}, NULL);
    grave_write(&out, 5, names, &stone);
    ground_item_write(&out, 6, names, &item);
    death_lock_change_write(&out, 7, names, 2, &p);
    p.locked = false;
    death_lock_change_write(&out, 7, names, 2, &p);
    ledger_entry_write(&out, 9, names, &(ledger_entry){scene_symbol("coins"), LEDGER_SOLD, 1ULL << 40, 2});
    expect_bytes(
        &bus__batch__descriptor, &out,
        "{'characters': [{" CHARACTER "," LISTS
        ", 'receipts': {'packed': 'YWJj'}, 'release': true}, {" CHARACTER "}],"
        "'graves': [" GRAVE "], 'groundItems': [" GROUND "], 'deathLocks': [{'account': 7, 'lock': " LOCK
        "}, {'account': 7}],"
        "'ledger': [{'item': 'coins', 'reason': 'sold', 'created': '1099511627776', 'destroyed': 2}]}");
    character_free(&p.character);
    region_free(&memory);
}
END_TEST

START_TEST(a_character_that_would_lose_an_item_is_refused)
{
    static const char *const cases[] = {
        "{'inventory': [{'slot': 28, 'item': 'coins', 'quantity': 1}]}",
        "{'inventory': [{'item': 'coins', 'quantity': 1}, {'item': 'bones', 'quantity': 1}]}",
        "{'inventory': [{'item': 'coins', 'quantity': 2147483648}]}",
        "{'equipment': [{'item': 'shortbow', 'quantity': 1}]}",
        "{'bank': {'items': [{'item': '', 'quantity': 1}]}}",
    };
    region memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        character ch;
        problem why;
        ck_assert_msg(!character_from_message(scene_content()->symbols,
                                              message_of(&bus__character__descriptor, cases[i], &memory), &ch,
                                              &why),
                      "%s", cases[i]);
        character_free(&ch);
    }
    region_free(&memory);
}
END_TEST

SUITE("state", each_kind_of_entity_has_the_fields_of_the_schema, self_shows_a_fight,
      self_shows_16_projectiles_and_every_challenge, self_shows_sessions_plans_and_challenges,
      what_is_stored_goes_there_and_back, a_character_that_would_lose_an_item_is_refused)
