#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

#define YARD(stations) \
    "{areas: [{id: yard, name: Yard, bounds: [2000, 0, 2020, 20], stations: " stations "}]}"

static entity_id place(scene *s, const char *id, tile centre)
{
    entity_id placed;
    ck_assert_refusal(game_place_object(s->game, scene_symbol(id), centre, &placed), ACCEPTED);
    return placed;
}

START_TEST(overlapping_objects_come_and_go_and_clients_can_tell)
{
    scene *s = scene_new(NULL);
    const grid *g = game_grid(s->game);
    entity_id first = place(s, "fountain", FIELD(2, 2));
    place(s, "fountain", FIELD(3, 3));
    ck_assert(!grid_is_walkable(g, FIELD(1, 1)) && grid_is_walkable(g, FIELD(0, 0)));
    uint32_t version = grid_zone_version(g, zone_of(FIELD(1, 1)));
    ck_assert_refusal(game_remove_object(s->game, first), ACCEPTED);
    ck_assert(grid_is_walkable(g, FIELD(1, 1)) && !grid_is_walkable(g, FIELD(2, 2)));
    ck_assert_uint_gt(grid_zone_version(g, zone_of(FIELD(1, 1))), version);
    ck_assert_refusal(game_remove_object(s->game, first), REFUSAL_UNKNOWN_TARGET);
    ck_assert(grid_is_walkable(s->content->grid, FIELD(2, 2)));
    scene_free(s);
}
END_TEST

START_TEST(a_footprint_follows_the_model_and_its_scale)
{
    scene *s =
        scene_new("{models: [{assetPath: 'asset://models/kiln.glb', dimensions: {x: 1.7, y: 9, z: 0.2}}], "
                  "stations: [{id: kiln, name: Kiln, modelPath: 'asset://models/kiln.glb', modelScale: 2}]}");
    place(s, "kiln", FIELD(0, 0));
    rect around = rect_grown(rect_of_tile(FIELD(0, 0)), 2);
    rect_each (t, around)
        ck_assert(grid_is_walkable(game_grid(s->game), t) ==
                  (t.z != FIELD(0, 0).z || abs(t.x - FIELD(0, 0).x) > 1));
    scene_free(s);
}
END_TEST

START_TEST(a_depleted_resource_stays_solid_and_returns)
{
    scene *s = scene_new(NULL);
    entity_id tree = place(s, "tree_normal", FIELD(0, 0));
    entity_id felled = place(s, "tree_normal", FIELD(5, 0));
    ck_assert_refusal(game_deplete_object(s->game, tree), ACCEPTED);
    ck_assert_refusal(game_deplete_object(s->game, felled), ACCEPTED);
    ck_assert_refusal(game_remove_object(s->game, felled), ACCEPTED);
    scene_advance(s, (uint32_t)content_object(s->content, scene_symbol("tree_normal"))->respawn_ticks);
    ck_assert(object_is_depleted(game_entity(s->game, tree)));
    ck_assert(!grid_is_walkable(game_grid(s->game), FIELD(0, 0)));
    scene_advance(s, 1);
    ck_assert(!object_is_depleted(game_entity(s->game, tree)));
    scene_free(s);
}
END_TEST

START_TEST(a_bad_object_action_is_refused)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    symbol fountain = scene_symbol("fountain");
    tile in_arena = rect_centre(s->content->arenas.items[0].floor);
    ck_assert_refusal(game_place_object(s->game, scene_symbol("coins"), FIELD(5, 5), NULL),
                      REFUSAL_UNKNOWN_OBJECT);
    ck_assert_refusal(game_place_object(s->game, fountain, FIELD(1, 1), NULL), REFUSAL_NO_ROOM);
    ck_assert_refusal(game_place_object(s->game, fountain, (tile){INT32_MIN, 0}, NULL), REFUSAL_NO_ROOM);
    ck_assert_refusal(game_place_object(s->game, fountain, in_arena, NULL), REFUSAL_NO_ROOM);
    ck_assert_refusal(game_deplete_object(s->game, place(s, "fountain", FIELD(5, 5))), REFUSAL_WRONG_TARGET);
    ck_assert_refusal(game_remove_object(s->game, ada->body.id), REFUSAL_WRONG_TARGET);
    scene_free(s);
}
END_TEST

START_TEST(a_content_change_disturbs_only_the_objects_that_it_changes)
{
    scene *s = scene_new(YARD("[[bank, [[2001, 1], [2002, 1], [2003, 1]]]]"));
    entity_id kept = scene_find(s, KIND_OBJECT, (tile){2001, 1})->id;
    entity_id dropped = scene_find(s, KIND_OBJECT, (tile){2002, 1})->id;
    ck_assert_refusal(game_remove_object(s->game, scene_find(s, KIND_OBJECT, (tile){2003, 1})->id), ACCEPTED);
    entity_id placed = place(s, "bank", (tile){2005, 1});

    const content *next = scene_content_with(YARD("[[bank, [[2004, 1], [2003, 1], [2001, 1]]]]"));
    game_set_content(s->game, next);
    content_release(next);
    ck_assert(game_entity(s->game, kept) && game_entity(s->game, placed) && !game_entity(s->game, dropped));
    for (int32_t x = 2001; x <= 2005; x++) {
        bool stands = x != 2002 && x != 2003;
        ck_assert((scene_find(s, KIND_OBJECT, (tile){x, 1}) != NULL) == stands);
        ck_assert(grid_is_walkable(game_grid(s->game), (tile){x, 1}) == !stands);
    }
    scene_free(s);
}
END_TEST

#define ROCK_AT(x)                                                                                        \
    "{areas: [{id: tor, name: Tor, bounds: [1030, 1030, 1040, 1040], terrain: [[rock, [" #x ", 1032, " #x \
    ", 1032]]]}]}"

/* The two versions' grids have had as many changes, so their version numbers cannot tell them apart. */
START_TEST(sight_between_fighters_who_stand_still_follows_the_ground)
{
    scene *s = scene_new(ROCK_AT(1038));
    const content *moved = scene_content_with(ROCK_AT(1034));
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *dummy = scene_npc(s, "dummy", FIELD(4, 0));
    ck_assert(player_sees(ada, dummy));
    game_set_content(s->game, moved);
    ck_assert_uint_eq(grid_version(moved->grid), grid_version(s->content->grid));
    ck_assert(!player_sees(ada, dummy));
    game_set_content(s->game, s->content);
    ck_assert(player_sees(ada, dummy));
    entity *tree = scene_object(s, "tree_normal", FIELD(2, 0));
    ck_assert(!player_sees(ada, dummy));
    ck_assert_refusal(game_remove_object(s->game, tree->id), ACCEPTED);
    ck_assert(player_sees(ada, dummy));
    content_release(moved);
    scene_free(s);
}
END_TEST

SUITE("objects", sight_between_fighters_who_stand_still_follows_the_ground,
      overlapping_objects_come_and_go_and_clients_can_tell, a_footprint_follows_the_model_and_its_scale,
      a_depleted_resource_stays_solid_and_returns, a_bad_object_action_is_refused,
      a_content_change_disturbs_only_the_objects_that_it_changes)
