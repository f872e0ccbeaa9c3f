/* Portals, item spawns and responses that give, take or teleport; and land that a publish takes away. */
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

/* A cave behind a ladder in the shipped fields, and a portal at the wilderness's edge of the scene. */
#define CAVE(more) "{id: cave, name: Cave, bounds: [500, 500, 519, 509]" more "}"
#define LADDER ", portals: [[ladder, [505, 505], [31, 1], true]]"
#define WITH_CAVE "areas: [" CAVE(LADDER) "]"
#define ESCAPE "areas: [" CAVE(", portals: [[portal, [1032, 1080], [505, 505]]]") "]"
#define COINS(rest) "areas: [" CAVE(", itemSpawns: [[coins, [501, 501], " rest "]]") "]"
#define HERMIT                                                                                    \
    "npcs: [{id: hermit, name: Hermit, movement: {type: stationary}, dialogue: {nodes: [{id: hi," \
    " text: Hi, responses: ["                                                                     \
    "{text: Sword, nextNodeId: hi, give: [bronze_sword, [coins, 5]]},"                            \
    "{text: Bow, nextNodeId: hi, give: [shortbow]},"                                              \
    "{text: Swap, nextNodeId: hi, take: [[bones, 2]], give: [[shrimp, 3]]},"                      \
    "{text: Ferry, take: [[coins, 5]], teleport: [1032, 1072]}]}]}}]"

enum {
    SWORD,
    BOW,
    SWAP,
    FERRY
};

static const tile SPAWN_TILE = {501, 501};

static entity_id object_at(const scene *s, tile at)
{
    return scene_find(s, KIND_OBJECT, at)->id;
}

static player *talker(scene *s, const char *name, tile at)
{
    player *p = scene_player(s, name, at);
    scene_do(s, p, COMMAND_INTERACT, .target = scene_npc(s, "hermit", (tile){at.x, at.z + 1})->id);
    return p;
}

static uint32_t count_notices(const scene *s, const player *p, refusal which)
{
    uint32_t count = 0;
    vector_each (entry, &s->log)
        count += entry->event.kind == EVENT_NOTICE && entry->event.recipient == p->body.id &&
                 entry->event.notice == which;
    return count;
}

START_TEST(a_player_walks_to_a_ladder_and_climbs_it_once_a_tick)
{
    scene *s = scene_new(WITH_CAVE);
    player *ada = scene_player(s, "ada", (tile){510, 505});
    scene_do(s, ada, COMMAND_INTERACT, .target = object_at(s, (tile){505, 505}));
    scene_until(s, EVENT_TELEPORTED, ada->body.id, 10);
    ck_assert_tile(ada->body.at, ((tile){31, 0}));
    scene_do(s, ada, COMMAND_INTERACT, .target = object_at(s, (tile){31, 1}));
    ck_assert_tile(ada->body.at, ((tile){505, 504}));
    ck_assert_refusal(scene_try(s, ada, COMMAND_INTERACT, .target = object_at(s, (tile){505, 505})),
                      REFUSAL_JUST_ARRIVED);
    ck_assert_refusal(
        scene_try(s, ada, COMMAND_INTERACT, .target = scene_object(s, "ladder", (tile){506, 504})->id),
        REFUSAL_WRONG_TARGET);
    scene_free(s);
}
END_TEST

START_TEST(a_ladder_is_a_way_out_of_a_fight_with_an_npc)
{
    scene *s = scene_new(WITH_CAVE);
    player *ada = scene_player(s, "ada", (tile){506, 505});
    scene_do(s, ada, COMMAND_ATTACK, .target = scene_npc(s, "sparrer", (tile){507, 505})->id);
    scene_until(s, EVENT_COMBAT_STARTED, ada->body.id, 2);
    scene_do(s, ada, COMMAND_INTERACT, .target = object_at(s, (tile){505, 505}));
    ck_assert_tile(ada->body.at, ((tile){31, 0}));
    scene_free(s);
}
END_TEST

START_TEST(no_portal_leads_out_of_a_fight_in_the_wilderness_or_from_under_an_arrow)
{
    scene *s = scene_new(ESCAPE);
    entity_id portal = object_at(s, (tile){1032, 1080});
    player *ada = scene_player(s, "ada", (tile){1033, 1080});
    player *eve = scene_player(s, "eve", (tile){1033, 1086});
    scene_wear(s, eve, "shortbow", 1);
    scene_wear(s, eve, "bronze_arrow", 5);
    scene_do(s, eve, COMMAND_ATTACK, .target = ada->body.id);
    scene_until(s, EVENT_PROJECTILE_LAUNCHED, eve->body.id, 6);
    ck_assert_refusal(scene_try(s, ada, COMMAND_INTERACT, .target = portal), REFUSAL_IN_COMBAT);
    scene_do(s, ada, COMMAND_MOVE, .to = {1033, 1079});
    scene_advance(s, 1);
    ck_assert(ada->body.area == AREA_SAFE && s->game->hits.count == 1);
    ck_assert_refusal(scene_try(s, ada, COMMAND_INTERACT, .target = portal), REFUSAL_IN_COMBAT);
    scene_until(s, EVENT_ENTITY_DAMAGED, ada->body.id, 5);
    scene_do(s, ada, COMMAND_INTERACT, .target = portal);
    ck_assert_tile(ada->body.at, ((tile){505, 505}));
    scene_free(s);
}
END_TEST

START_TEST(a_frozen_player_cannot_climb)
{
    scene *s = scene_new(WITH_CAVE);
    player *ada = scene_player(s, "ada", (tile){506, 505});
    ada->character.effects.statuses[STATUS_FREEZE].on = ada->body.affected = true;
    ck_assert_refusal(scene_try(s, ada, COMMAND_INTERACT, .target = object_at(s, (tile){505, 505})),
                      REFUSAL_FROZEN);
    scene_free(s);
}
END_TEST

START_TEST(a_house_agent_gets_no_gift_and_no_trade)
{
    scene *s = scene_new(HERMIT);
    const player *bot =
        game_player(s->game, game_enter(s->game, &(player_arrival){.name = "bot", .house = true}));
    scene_do(s, bot, COMMAND_INTERACT, .target = scene_npc(s, "hermit", tile_step(bot->body.at, NORTH))->id);
    ck_assert_refusal(scene_try(s, bot, COMMAND_CHOOSE, .response = SWORD), REFUSAL_HOUSE_AGENT);
    player *ada = scene_player(s, "ada", bot->body.at);
    ck_assert_refusal(scene_try(s, ada, COMMAND_TRADE, .text = "bot"), REFUSAL_HOUSE_AGENT);
    ck_assert_refusal(scene_try(s, bot, COMMAND_TRADE, .text = "ada"), REFUSAL_HOUSE_AGENT);
    scene_free(s);
}
END_TEST

START_TEST(an_attack_on_the_way_to_a_portal_closes_it)
{
    scene *s = scene_new(ESCAPE);
    player *ada = scene_player(s, "ada", (tile){1032, 1085});
    player *eve = scene_player(s, "eve", (tile){1033, 1085});
    scene_do(s, ada, COMMAND_INTERACT, .target = object_at(s, (tile){1032, 1080}));
    scene_do(s, eve, COMMAND_ATTACK, .target = ada->body.id);
    ck_assert_refusal(scene_until(s, EVENT_NOTICE, ada->body.id, 8)->event.notice, REFUSAL_IN_COMBAT);
    ck_assert_uint_eq(ada->body.area, AREA_WILDERNESS);
    scene_free(s);
}
END_TEST

START_TEST(a_gift_comes_once_and_whole_and_is_saved_with_its_mark)
{
    scene *s = scene_new(HERMIT);
    player *ada = talker(s, "ada", FIELD(0, 0));
    scene_give(s, ada, "trout", 27);
    ck_assert_refusal(scene_try(s, ada, COMMAND_CHOOSE, .response = SWORD), REFUSAL_INVENTORY_FULL);
    scene_do(s, ada, COMMAND_DROP, .item = scene_symbol("trout"));
    scene_advance(s, 1);
    scene_do(s, ada, COMMAND_CHOOSE, .response = SWORD);
    ck_assert_refusal(scene_try(s, ada, COMMAND_CHOOSE, .response = SWORD), REFUSAL_ALREADY_CHOSEN);
    ck_assert_refusal(scene_try(s, ada, COMMAND_CHOOSE, .response = BOW), REFUSAL_ALREADY_CHOSEN);
    scene_advance(s, 1);
    ck_assert(s->out->saves.count == 1 && s->out->saves.items->parts & PART_PROGRESS);
    ck_assert(scene_carried(ada, "bronze_sword") == 1 && scene_carried(ada, "coins") == 5);
    ck_assert_uint_eq(s->out->moves.count, 2);
    scene_do(s, talker(s, "bob", FIELD(5, 0)), COMMAND_CHOOSE, .response = BOW);
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(a_response_takes_all_that_it_asks_or_does_nothing)
{
    scene *s = scene_new(HERMIT);
    player *ada = talker(s, "ada", FIELD(0, 0));
    scene_do(s, ada, COMMAND_CHOOSE, .response = BOW);
    ck_assert(!(game_legal_commands(s->game, ada) & COMMAND_BIT(COMMAND_CHOOSE)));
    ck_assert_refusal(scene_try(s, ada, COMMAND_CHOOSE, .response = FERRY), REFUSAL_NO_ITEM);
    scene_give(s, ada, "bones", 5);
    ck_assert(game_legal_commands(s->game, ada) & COMMAND_BIT(COMMAND_CHOOSE));
    scene_do(s, ada, COMMAND_CHOOSE, .response = SWAP);
    scene_do(s, ada, COMMAND_CHOOSE, .response = SWAP);
    ck_assert_refusal(scene_try(s, ada, COMMAND_CHOOSE, .response = SWAP), REFUSAL_NOT_ENOUGH);
    ck_assert(scene_carried(ada, "bones") == 1 && scene_carried(ada, "shrimp") == 6);
    scene_give(s, ada, "coins", 7);
    scene_do(s, ada, COMMAND_CHOOSE, .response = FERRY);
    ck_assert_tile(ada->body.at, HAVEN(0, 0));
    ck_assert(scene_carried(ada, "coins") == 2 && ada->window.kind == WINDOW_NONE);
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(no_teleport_leads_out_of_a_fight_in_the_wilderness)
{
    scene *s = scene_new(HERMIT);
    player *ada = talker(s, "ada", WILDS(0, 0));
    entity_id hermit = ada->window.target;
    scene_give(s, ada, "coins", 5);
    scene_do(s, scene_player(s, "eve", WILDS(1, 0)), COMMAND_ATTACK, .target = ada->body.id);
    scene_until(s, EVENT_COMBAT_STARTED, ada->body.id, 2);
    scene_do(s, ada, COMMAND_INTERACT, .target = hermit);
    ck_assert_refusal(scene_try(s, ada, COMMAND_CHOOSE, .response = FERRY), REFUSAL_IN_COMBAT);
    ck_assert_int_eq(scene_carried(ada, "coins"), 5);
    scene_free(s);
}
END_TEST

static uint32_t take_coins(scene *s, const player *p)
{
    scene_do(s, p, COMMAND_PICK_UP, .target = scene_find(s, KIND_ITEM, SPAWN_TILE)->id);
    return scene_now(s);
}

static void assert_coins_return_in(scene *s, uint32_t tick)
{
    scene_advance_to(s, tick);
    ck_assert_uint_eq(game_count(s->game, KIND_ITEM), 0);
    scene_advance(s, 1);
    ck_assert_uint_eq(game_count(s->game, KIND_ITEM), 1);
}

START_TEST(a_spawned_item_goes_to_one_player_whole_and_returns_on_time)
{
    scene *s = scene_new(COINS("10, 20"));
    player *ada = scene_player(s, "ada", SPAWN_TILE);
    player *bob = scene_player(s, "bob", (tile){502, 501});
    entity_id coins = scene_find(s, KIND_ITEM, SPAWN_TILE)->id;
    scene_give(s, bob, "coins", INT32_MAX - 9);
    ck_assert_refusal(scene_try(s, bob, COMMAND_PICK_UP, .target = coins), REFUSAL_STACK_FULL);
    scene_assert_ledger(s);
    ck_assert_uint_eq(s->out->ground_items.count, 0);
    uint32_t taken_tick = take_coins(s, ada);
    ck_assert_refusal(scene_try(s, ada, COMMAND_PICK_UP, .target = coins), REFUSAL_UNKNOWN_TARGET);
    scene_assert_ledger(s);
    ck_assert(s->out->spawn_waits.count == 1 && s->out->ground_items.count == 0 && s->out->moves.count == 1);
    assert_coins_return_in(s, taken_tick + 20);
    take_coins(s, ada);
    ck_assert_int_eq(scene_carried(ada, "coins"), 20);
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(publishes_neither_multiply_a_spawned_item_nor_bring_it_back_early)
{
    scene *s = scene_new(COINS("10, 20"));
    player *ada = scene_player(s, "ada", SPAWN_TILE);
    entity_id coins = scene_find(s, KIND_ITEM, SPAWN_TILE)->id;
    scene_publish(s, COINS("15, 20"));
    ck_assert(game_count(s->game, KIND_ITEM) == 1 && game_entity(s->game, coins));
    uint32_t taken_tick = take_coins(s, ada);
    ck_assert_int_eq(scene_carried(ada, "coins"), 15);
    scene_publish(s, "areas: [" CAVE("") "]");
    scene_advance(s, 1);
    scene_publish(s, COINS("15, 1000"));
    assert_coins_return_in(s, taken_tick + 20);

    take_coins(s, ada);
    scene_publish(s, COINS("15, 3"));
    assert_coins_return_in(s, scene_now(s) + 3);
    scene_publish(s, "areas: [" CAVE("") "]");
    ck_assert_uint_eq(game_count(s->game, KIND_ITEM), 0);
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

/* Ada has died in the cave and respawned. Bob stands there by what he dropped. */
static scene *after_a_death_in_the_cave(player **ada, player **bob)
{
    scene *s = scene_new(WITH_CAVE);
    *ada = scene_player(s, "ada", (tile){515, 502});
    *bob = scene_player(s, "bob", (tile){515, 507});
    scene_give(s, *ada, "shark", 10);
    scene_give(s, *bob, "cape", 1);
    ck_assert_refusal(game_damage(s->game, (*ada)->body.id, 99), ACCEPTED);
    scene_until(s, EVENT_RESPAWNED, (*ada)->body.id, 20);
    scene_do(s, *bob, COMMAND_DROP, .item = scene_symbol("cape"));
    scene_advance(s, 50);
    return s;
}

START_TEST(what_stood_on_removed_or_cut_off_land_is_moved_to_the_spawn_and_that_is_said)
{
    static const char *const CHANGES[] = {"{}", "areas: [" CAVE("") "]"};
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        player *ada, *bob;
        scene *s = after_a_death_in_the_cave(&ada, &bob);
        tile spawn = s->game->content->starter.spawn;
        uint32_t now = scene_now(s);
        scene_publish(s, CHANGES[i]);
        scene_advance(s, 1);
        ck_assert(s->out->graves.count == 1 && s->out->ground_items.count == 1 && s->out->audits.count == 3);
        const grave *tomb = as_grave(scene_find(s, KIND_GRAVE, spawn));
        ck_assert_tile(tomb->record.position, spawn);
        ck_assert_uint_eq(tomb->record.expires_tick, now + (uint32_t)s->game->rules->death.grave_ticks);
        ck_assert_ptr_nonnull(strstr(tomb->record.message, "moved from (515, 502)"));
        ck_assert_tile(bob->body.at, spawn);
        ck_assert(count_notices(s, ada, REFUSAL_ITEMS_MOVED) == 1 &&
                  !count_notices(s, ada, REFUSAL_LAND_CHANGED));
        ck_assert(count_notices(s, bob, REFUSAL_ITEMS_MOVED) == 1 &&
                  count_notices(s, bob, REFUSAL_LAND_CHANGED));
        scene_do(s, ada, COMMAND_LOOT, .target = tomb->body.id);
        scene_do(s, bob, COMMAND_PICK_UP, .target = scene_find(s, KIND_ITEM, spawn)->id);
        ck_assert(scene_carried(ada, "shark") == 10 && scene_carried(bob, "cape") == 1);
        scene_assert_ledger(s);
        scene_free(s);
    }
}
END_TEST

START_TEST(a_grave_under_a_new_rock_moves_just_beside_it)
{
    player *ada, *bob;
    scene *s = after_a_death_in_the_cave(&ada, &bob);
    scene_publish(s, "areas: [" CAVE(LADDER ", terrain: [[rock, [514, 501, 516, 503]]]") "]");
    scene_advance(s, 1);
    ck_assert_int_eq(tile_distance(s->out->graves.items[0]->position, (tile){515, 502}), 2);
    ck_assert(s->out->ground_items.count == 0 && tile_equals(bob->body.at, (tile){515, 507}));
    scene_free(s);
}
END_TEST

START_TEST(a_saved_player_is_moved_if_its_land_or_its_way_home_has_gone_but_not_from_an_island)
{
    static const struct {
        tile at;
        bool had_way_home, is_moved;
    } CASES[] = {{{700, 700}, false, true}, {{505, 505}, true, true}, {{505, 505}, false, false}};
    scene *s = scene_new("areas: [" CAVE("") "]");
    for (uint32_t i = 0; i < COUNT_OF(CASES); i++) {
        character saved = character_new(s->game->content);
        saved.position = CASES[i].at;
        saved.had_way_home = CASES[i].had_way_home;
        const player *p = game_player(
            s->game,
            game_enter(s->game, &(player_arrival){.account = 100 + i, .name = "ada", .character = &saved}));
        scene_advance(s, 1);
        ck_assert_tile(p->body.at, CASES[i].is_moved ? s->game->content->starter.spawn : CASES[i].at);
        ck_assert_uint_eq(count_notices(s, p, REFUSAL_LAND_CHANGED), CASES[i].is_moved);
    }
    scene_free(s);
}
END_TEST

SUITE("passages", a_player_walks_to_a_ladder_and_climbs_it_once_a_tick,
      a_ladder_is_a_way_out_of_a_fight_with_an_npc,
      no_portal_leads_out_of_a_fight_in_the_wilderness_or_from_under_an_arrow, a_frozen_player_cannot_climb,
      a_house_agent_gets_no_gift_and_no_trade, an_attack_on_the_way_to_a_portal_closes_it,
      a_gift_comes_once_and_whole_and_is_saved_with_its_mark,
      a_response_takes_all_that_it_asks_or_does_nothing, no_teleport_leads_out_of_a_fight_in_the_wilderness,
      a_spawned_item_goes_to_one_player_whole_and_returns_on_time,
      publishes_neither_multiply_a_spawned_item_nor_bring_it_back_early,
      what_stood_on_removed_or_cut_off_land_is_moved_to_the_spawn_and_that_is_said,
      a_grave_under_a_new_rock_moves_just_beside_it,
      a_saved_player_is_moved_if_its_land_or_its_way_home_has_gone_but_not_from_an_island)
