#include "game/npc/mind.h"
#include "grid/step.h"
#include "tests/unit/npc/wilds.h"
#include "tests/unit/support/suite.h"

#define YARD(npcs, spawns)                                                                               \
    "{npcs: [" npcs "], areas: [{id: yard, name: Yard, bounds: [2000, 0, 2040, 40], mobSpawns: [" spawns \
    "]}]}"

static const rect YARD_BOUNDS = {2000, 0, 2040, 40};

static uint32_t count_in_yard(const scene *s, const char *id, const entity **one)
{
    uint32_t count = 0;
    uint32_t cursor = 0;
    for (const entity *e; (e = game_next_entity(s->game, &cursor));) {
        if (e->kind == KIND_NPC && e->content_id == scene_symbol(id) && rect_contains(YARD_BOUNDS, e->at)) {
            count++;
            *one = e;
        }
    }
    return count;
}

START_TEST(the_drop_goes_to_the_most_damage_and_the_npc_respawns_at_home)
{
    scene *s = wilds_new("{id: pinata, extends: sparrer, stats: {health: 11}, combat: {respawnTicks: 25}, "
                         "drops: [[coins, 1, 7, 7], [shark, 0]]},");
    entity *subject = scene_npc(s, "pinata", FIELD(0, 0));
    player *archer = wilds_veteran(s, "archer", FIELD(6, 0));
    player *knight = wilds_veteran(s, "knight", FIELD(0, 6));
    scene_wear(s, knight, "bronze_sword", 1);
    wilds_strike(s, archer, subject, 6);
    scene_advance(s, 3);
    tile fell_at = subject->at;
    ck_assert(!tile_equals(fell_at, FIELD(0, 0)));
    wilds_strike(s, knight, subject, 50);
    uint32_t died = scene_until(s, EVENT_ENTITY_DEATH, subject->id, 1)->tick;

    const ground_record *drop = &as_ground_item(scene_find(s, KIND_ITEM, subject->at))->record;
    ck_assert(drop->stack.item == scene_symbol("coins") && drop->stack.quantity == 7);
    ck_assert_str_eq(drop->owner.name, "archer");
    ck_assert(drop->public_tick == died + 100 && drop->expires_tick == died + 300);
    ck_assert_uint_eq(game_count(s->game, KIND_ITEM), 1);
    scene_assert_ledger(s);
    ck_assert_ptr_null(game_entity(s->game, subject->id));

    ck_assert_uint_eq(scene_until(s, EVENT_RESPAWNED, subject->id, 30)->tick, died + 25);
    ck_assert_tile(subject->at, FIELD(0, 0));
    ck_assert(subject->hp == 11 && npc_view_of(subject).threats.count == 0);
    ck_assert_uint_eq(grid_flags(s->game->grid, FIELD(0, 0)), FLAG_OCCUPIED_NPC);
    scene_free(s);
}
END_TEST

START_TEST(drops_come_at_their_rates)
{
    scene *s = wilds_new("{id: pinata, extends: dummy, stats: {health: 1}, combat: {respawnTicks: 0}, "
                         "drops: [[coins, 0.25, 1, 3]]},");
    entity *subject = scene_npc(s, "pinata", FIELD(0, 0));
    player *ada = wilds_veteran(s, "ada", FIELD(1, 0));
    int32_t by_quantity[4] = {0};
    for (int kill = 0; kill < 2400; kill++) {
        wilds_strike(s, ada, subject, 1);
        scene_advance(s, 1);
        vector_each (entry, &s->out->ledger)
            by_quantity[entry->created] += entry->reason == LEDGER_DROP;
        scene_advance(s, 1);
    }
    ck_assert_uint_eq(scene_count(s, EVENT_RESPAWNED, subject->id), 2400);
    /* 200 of each are expected, with a standard deviation of 14. */
    for (size_t quantity = 1; quantity < COUNT_OF(by_quantity); quantity++)
        ck_assert_int_lt(abs(by_quantity[quantity] - 200), 50);
    scene_free(s);
}
END_TEST

START_TEST(it_wanders_within_its_radius_and_only_while_a_player_is_near)
{
    scene *s = wilds_new("{id: rambler, extends: dummy, movement: {type: wander, wanderRadius: 3}},");
    entity *subject = scene_npc(s, "rambler", FIELD(-30, 30));
    scene_advance(s, 60);
    ck_assert_uint_eq(scene_count(s, EVENT_MOVEMENT_ENDED, ENTITY_NONE), 0);
    ck_assert_uint_eq(s->game->npcs->thinkers.count, 0);

    wilds_veteran(s, "ada", FIELD(2, -2));
    rect roamed = entity_body(subject);
    for (int tick = 0; tick < 1000; tick++) {
        scene_advance(s, 1);
        roamed = rect_union(roamed, entity_body(subject));
    }
    /* The field ends to the west, and the safe area begins to the north. */
    ck_assert_tile(((tile){roamed.min_x, roamed.min_z}), FIELD(-32, 27));
    ck_assert_tile(((tile){roamed.max_x, roamed.max_z}), FIELD(-27, 31));
    scene_free(s);
}
END_TEST

START_TEST(a_patrol_follows_its_waypoints_and_takes_them_up_again_after_a_fight)
{
    scene *s =
        scene_new(YARD("{id: sentry, extends: sparrer, combat: {leashRange: 5}}",
                       "{id: sentry, position: [2001, 1], waypoints: [[2021, 1], [2021, 9], [2001, 1]]}"));
    const entity *sentry = NULL;
    ck_assert_uint_eq(count_in_yard(s, "sentry", &sentry), 1);
    grid_add(s->game->grid, (tile){2005, 1}, FLAG_BLOCKED);
    player *ada = wilds_veteran(s, "ada", (tile){2015, 5});
    scene_advance(s, 14);
    wilds_strike(s, ada, entity_find(s->game, sentry->id), 1);
    scene_until(s, EVENT_ATTACK, sentry->id, 8);
    ck_assert_refusal(game_teleport(s->game, ada->body.id, (tile){2015, 20}), ACCEPTED);
    while (npc_view_of(sentry).phase != NPC_IDLE)
        scene_advance(s, 1);
    static const tile round[] = {{2021, 1}, {2021, 9}, {2001, 1}, {2021, 1}};
    for (size_t i = 0; i < COUNT_OF(round); i++)
        ck_assert_tile(scene_until(s, EVENT_MOVEMENT_ENDED, sentry->id, 30)->event.at, round[i]);
    scene_free(s);
}
END_TEST

START_TEST(every_shipped_npc_has_room_at_its_home)
{
    scene *s = scene_new(NULL);
    int64_t wanted = 0;
    vector_each (spawn, &s->content->spawns)
        wanted += spawn->count;
    ck_assert_int_eq(game_count(s->game, KIND_NPC), wanted);
    for (uint32_t i = 0; i < s->game->npcs->roster.count; i++) {
        const npc *n = s->game->npcs->roster.items[i].npc;
        ck_assert_msg(step_has_room(s->game->grid, entity_body(&n->body)), "%s", n->definition->name);
        ck_assert_int_le(tile_distance(rect_centre(entity_body(&n->body)), n->spawn->at), n->spawn->radius);
    }
    scene_free(s);
}
END_TEST

static void change_content(scene *s, const char *overlay)
{
    const content *next = scene_content_with(overlay);
    game_set_content(s->game, next);
    content_release(next);
}

START_TEST(a_content_change_disturbs_only_the_npcs_that_it_changes)
{
    scene *s =
        scene_new(YARD("{id: rival, extends: sparrer, stats: {health: 50}}, {id: pest, extends: sparrer}",
                       "[rival, [2005, 5]], [pest, [2008, 5]], [pest, [2005, 8]], "
                       "{id: dummy, position: [2030, 30], maxCount: 5, spawnRadius: 3}"));
    const entity *found = NULL;
    count_in_yard(s, "rival", &found);
    ck_assert_ptr_nonnull(found);
    entity *rival = entity_find(s->game, found->id);
    player *ada = wilds_veteran(s, "ada", (tile){2006, 5});
    wilds_strike(s, ada, rival, 10);
    wilds_strike(s, ada, entity_find(s->game, scene_find(s, KIND_NPC, (tile){2008, 5})->id), 1);
    entity *dead_pest = entity_find(s->game, scene_find(s, KIND_NPC, (tile){2005, 8})->id);
    wilds_strike(s, ada, dead_pest, dead_pest->hp);
    scene_advance(s, 4);

    change_content(s, YARD("{id: rival, extends: sparrer, stats: {health: 60}}",
                           "{id: dummy, position: [2030, 30], maxCount: 2, spawnRadius: 3}, "
                           "[rival, [2005, 5]], [chicken, [2020, 20]]"));
    scene_forget(s);
    scene_advance(s, 40);
    ck_assert(game_entity(s->game, rival->id) == rival && rival->hp == 40 && rival->max_hp == 60);
    ck_assert_uint_eq(scene_count(s, EVENT_ATTACK, rival->id), 10);
    ck_assert_uint_eq(scene_count(s, EVENT_ATTACK, ENTITY_NONE), 10);
    ck_assert_uint_eq(count_in_yard(s, "pest", &found), 0);
    ck_assert_uint_eq(count_in_yard(s, "dummy", &found), 2);
    ck_assert_uint_eq(count_in_yard(s, "chicken", &found), 1);
    ck_assert_uint_eq(grid_flags(s->game->grid, (tile){2007, 5}), 0);
    scene_free(s);
}
END_TEST

SUITE("npc lives", the_drop_goes_to_the_most_damage_and_the_npc_respawns_at_home, drops_come_at_their_rates,
      it_wanders_within_its_radius_and_only_while_a_player_is_near,
      a_patrol_follows_its_waypoints_and_takes_them_up_again_after_a_fight,
      every_shipped_npc_has_room_at_its_home, a_content_change_disturbs_only_the_npcs_that_it_changes)
