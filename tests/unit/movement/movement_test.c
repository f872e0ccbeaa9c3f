#include "grid/step.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

static rect field(int32_t min_x, int32_t min_z, int32_t max_x, int32_t max_z)
{
    return rect_union(rect_of_tile(FIELD(min_x, min_z)), rect_of_tile(FIELD(max_x, max_z)));
}

/* Gives the number of ticks that it took. */
static uint32_t walk(scene *s, player *p, tile to)
{
    uint32_t first = scene_now(s);
    scene_do(s, p, COMMAND_MOVE, .to = to);
    return scene_until(s, EVENT_MOVEMENT_ENDED, p->body.id, 400)->tick - first + 1;
}

START_TEST(walking_is_one_step_a_tick_and_running_two)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_do(s, ada, COMMAND_MOVE, .to = FIELD(7, 3));
    scene_advance(s, 1);
    ck_assert_int_eq(ada->body.emote, EMOTE_WALK);
    ck_assert_uint_eq(walk(s, ada, FIELD(7, 3)), 6);
    ck_assert_tile(ada->body.at, FIELD(7, 3));
    ck_assert_int_eq(scene_last(s, EVENT_MOVEMENT_ENDED, ada->body.id)->event.emote, EMOTE_IDLE);
    ck_assert(!player_is_moving(ada));
    scene_do(s, ada, COMMAND_SET_RUN, .on = true);
    scene_do(s, ada, COMMAND_MOVE, .to = FIELD(-2, 3));
    scene_advance(s, 1);
    ck_assert_int_eq(ada->body.emote, EMOTE_RUN);
    ck_assert_uint_eq(walk(s, ada, FIELD(-2, 3)), 4);
    scene_advance(s, 3);
    ck_assert_uint_eq(scene_count(s, EVENT_MOVEMENT_ENDED, ada->body.id), 2);
    scene_free(s);
}
END_TEST

START_TEST(every_move_ends_even_if_stopped_or_going_nowhere)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    ck_assert_uint_eq(walk(s, ada, FIELD(0, 0)), 1);
    scene_do(s, ada, COMMAND_MOVE, .to = FIELD(9, 0));
    scene_advance(s, 2);
    scene_do(s, ada, COMMAND_STOP);
    ck_assert_tile(scene_until(s, EVENT_MOVEMENT_ENDED, ada->body.id, 1)->event.at, FIELD(2, 0));
    scene_free(s);
}
END_TEST

START_TEST(with_no_route_a_player_walks_to_the_nearest_tile)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    grid_fence(s->game->grid, field(5, -2, 9, 2));
    ck_assert_uint_eq(walk(s, ada, FIELD(6, 0)), 4);
    ck_assert_tile(ada->body.at, FIELD(4, 0));
    scene_free(s);
}
END_TEST

START_TEST(a_far_goal_is_reached_in_legs_without_a_pause)
{
    scene *s = scene_new("{areas: [{id: road, name: Road, bounds: [2000, 0, 2300, 9]}]}");
    player *ada = scene_player(s, "ada", (tile){2000, 0});
    scene_do(s, ada, COMMAND_SET_RUN, .on = true);
    grid_hold(s->game->grid, (rect){2062, 0, 2064, 8}, FLAG_BLOCKED);
    ck_assert_uint_le(walk(s, ada, (tile){2300, 9}), 151);
    ck_assert_tile(ada->body.at, ((tile){2300, 9}));
    scene_free(s);
}
END_TEST

START_TEST(a_route_with_more_turns_than_a_trail_holds_is_walked_to_its_end)
{
    scene *s = scene_new(NULL);
    for (int32_t z = -20; z < 20; z++)
        grid_add(s->game->grid, FIELD(z % 2 ? 0 : 1, z), FLAG_WALL_NORTH);
    grid_fence(s->game->grid, field(0, -20, 1, 20));
    player *ada = scene_player(s, "ada", FIELD(0, -20));
    ck_assert_uint_eq(walk(s, ada, FIELD(0, 20)), 80);
    scene_free(s);
}
END_TEST

START_TEST(a_player_goes_round_an_occupant_without_losing_a_tick)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_player(s, "bob", FIELD(3, 0));
    scene_do(s, ada, COMMAND_MOVE, .to = FIELD(6, 0));
    for (int tick = 0; tick < 6; tick++) {
        scene_advance(s, 1);
        ck_assert(!tile_equals(ada->body.at, FIELD(3, 0)));
    }
    ck_assert_tile(ada->body.at, FIELD(6, 0));
    scene_free(s);
}
END_TEST

START_TEST(a_blocked_player_passes_through_after_three_ticks_however_often_it_asks)
{
    for (int repeats = 0; repeats < 2; repeats++) {
        scene *s = scene_new(NULL);
        grid_fence(s->game->grid, field(0, 0, 9, 0));
        player *ada = scene_player(s, "ada", FIELD(0, 0));
        scene_player(s, "bob", FIELD(1, 0));
        scene_npc(s, "dummy", FIELD(2, 0));
        scene_player(s, "cy", FIELD(4, 0));
        static const int32_t places[] = {0, 0, 0, 1, 2, 3, 3, 3, 3, 4, 5};
        for (size_t tick = 0; tick < COUNT_OF(places); tick++) {
            if (tick == 0 || repeats)
                scene_do(s, ada, COMMAND_MOVE, .to = FIELD(9, 0));
            scene_advance(s, 1);
            ck_assert_tile(ada->body.at, FIELD(places[tick], 0));
        }
        scene_free(s);
    }
}
END_TEST

START_TEST(a_long_line_of_players_traps_nobody)
{
    scene *s = scene_new(NULL);
    grid_fence(s->game->grid, field(-15, -5, 15, 5));
    for (int32_t x = -15; x <= 15; x++)
        scene_player(s, "post", FIELD(x, 0));
    player *ada = scene_player(s, "ada", FIELD(0, -3));
    ck_assert_uint_le(walk(s, ada, FIELD(0, 3)), 20);
    ck_assert_tile(ada->body.at, FIELD(0, 3));
    scene_free(s);
}
END_TEST

START_TEST(an_object_placed_on_the_route_is_walked_round)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_do(s, ada, COMMAND_MOVE, .to = FIELD(8, 0));
    scene_advance(s, 2);
    scene_object(s, "tree_normal", FIELD(5, 0));
    while (player_is_moving(ada)) {
        scene_advance(s, 1);
        ck_assert(grid_is_walkable(s->game->grid, ada->body.at));
    }
    ck_assert_tile(ada->body.at, FIELD(8, 0));
    scene_free(s);
}
END_TEST

START_TEST(an_attacker_on_its_target_steps_out)
{
    scene *s = scene_new("{npcs: [{id: hulk, extends: dummy, size: 3}]}");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *hulk = scene_npc(s, "hulk", FIELD(0, 0));
    scene_do(s, ada, COMMAND_ATTACK, .target = hulk->id);
    scene_until(s, EVENT_ATTACK, ada->body.id, 6);
    ck_assert_int_eq(entity_distance(&ada->body, hulk), 1);

    player *bob = scene_player(s, "bob", FIELD(9, 9));
    entity *dummy = scene_npc(s, "dummy", FIELD(9, 9));
    scene_do(s, bob, COMMAND_ATTACK, .target = dummy->id);
    scene_until(s, EVENT_ATTACK, bob->body.id, 1);
    scene_free(s);
}
END_TEST

START_TEST(attackers_spread_round_their_target)
{
    scene *s = scene_new(NULL);
    entity *dummy = scene_npc(s, "dummy", FIELD(0, 0));
    player *fighters[4];
    for (size_t i = 0; i < COUNT_OF(fighters); i++) {
        fighters[i] = scene_player(s, "fighter", FIELD(-5, 0));
        scene_do(s, fighters[i], COMMAND_ATTACK, .target = dummy->id);
    }
    scene_advance(s, 14);
    for (size_t i = 0; i < COUNT_OF(fighters); i++) {
        ck_assert(player_reaches(fighters[i], dummy));
        for (size_t other = 0; other < i; other++)
            ck_assert(!tile_equals(fighters[i]->body.at, fighters[other]->body.at));
    }
    scene_free(s);
}
END_TEST

START_TEST(pursuers_move_after_those_they_chase)
{
    scene *s = scene_new(NULL);
    player *last = scene_player(s, "last", WILDS(-2, 0));
    player *middle = scene_player(s, "middle", WILDS(-1, 0));
    player *first = scene_player(s, "first", WILDS(0, 0));
    scene_levels(s, first, 99);
    scene_levels(s, middle, 50);
    scene_do(s, last, COMMAND_ATTACK, .target = middle->body.id);
    scene_do(s, middle, COMMAND_ATTACK, .target = first->body.id);
    scene_do(s, first, COMMAND_MOVE, .to = WILDS(20, 0));
    for (int32_t tick = 1; tick <= 8; tick++) {
        scene_advance(s, 1);
        ck_assert_tile(middle->body.at, WILDS(tick - 1, 0));
        ck_assert_tile(last->body.at, WILDS(tick - 2, 0));
    }
    ck_assert_uint_eq(scene_count(s, EVENT_FOLLOW_TARGET, middle->body.id), 8);
    ck_assert_tile(scene_last(s, EVENT_FOLLOW_TARGET, middle->body.id)->event.follow.to, WILDS(8, 0));
    ck_assert_uint_eq(scene_count(s, EVENT_ATTACK, middle->body.id), 2);
    ck_assert_uint_eq(middle->body.facing, first->body.id);
    scene_free(s);
}
END_TEST

START_TEST(an_archer_walks_only_to_the_nearest_tile_with_a_shot)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(-12, 2));
    scene_wear(s, ada, "shortbow", 1);
    scene_wear(s, ada, "bronze_arrow", 50);
    entity *dummy = scene_npc(s, "dummy", FIELD(0, 0));
    scene_do(s, ada, COMMAND_ATTACK, .target = dummy->id);
    scene_until(s, EVENT_ATTACK, ada->body.id, 5);
    ck_assert_tile(ada->body.at, FIELD(-7, 2));
    scene_free(s);
}
END_TEST

START_TEST(a_wall_stops_melee_arrows_and_spells)
{
    scene *s = scene_new(NULL);
    entity *dummy = scene_npc(s, "dummy", FIELD(0, 0));
    grid_fence(s->game->grid, field(0, 0, 0, 0));
    player *fighters[] = {scene_player(s, "knight", FIELD(1, 0)), scene_player(s, "archer", FIELD(-4, 0)),
                          scene_player(s, "mage", FIELD(0, 4))};
    scene_wear(s, fighters[1], "shortbow", 1);
    scene_wear(s, fighters[1], "bronze_arrow", 50);
    scene_wear(s, fighters[2], "staff_of_air", 1);
    scene_give(s, fighters[2], "mind_rune", 50);
    scene_do(s, fighters[2], COMMAND_SET_AUTOCAST, .spell = scene_symbol("wind_strike"));
    for (size_t i = 0; i < COUNT_OF(fighters); i++)
        scene_do(s, fighters[i], COMMAND_ATTACK, .target = dummy->id);
    scene_advance(s, 12);
    ck_assert_uint_eq(scene_count(s, EVENT_ATTACK, ENTITY_NONE), 0);
    ck_assert_uint_eq(scene_count(s, EVENT_NOTICE, ENTITY_NONE), 3);
    ck_assert_uint_eq(game_route_figures(s->game).searches, 0);

    grid_remove(s->game->grid, FIELD(0, 0), FLAGS_WALLS);
    scene_advance(s, 1);
    ck_assert_uint_eq(scene_count(s, EVENT_ATTACK, ENTITY_NONE), 3);
    scene_free(s);
}
END_TEST

START_TEST(an_errand_ends_beside_its_object_or_is_given_up)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *booth = scene_object(s, "bank", FIELD(4, 4));
    scene_do(s, ada, COMMAND_INTERACT, .target = booth->id);
    scene_advance(s, 3);
    ck_assert_tile(ada->body.at, FIELD(3, 3));
    ck_assert_int_eq(ada->window.kind, WINDOW_BANK);

    entity *walled = scene_object(s, "bank", FIELD(9, 3));
    grid_fence(s->game->grid, field(9, 3, 9, 3));
    scene_do(s, ada, COMMAND_INTERACT, .target = walled->id);
    ck_assert_refusal(scene_until(s, EVENT_NOTICE, ada->body.id, 5)->event.notice, REFUSAL_OUT_OF_REACH);
    ck_assert(!player_is_moving(ada));
    scene_free(s);
}
END_TEST

START_TEST(searches_beyond_the_budget_are_served_in_turn)
{
    scene *s = scene_new(NULL);
    s->game->movement.work_budget = 1;
    grid_fence(s->game->grid, field(20, -2, 24, 2));
    player *walkers[5];
    for (size_t i = 0; i < COUNT_OF(walkers); i++)
        walkers[i] = scene_player(s, "walker", FIELD(0, (int32_t)i * 4 - 8));
    player *direct = scene_player(s, "direct", FIELD(-9, 0));
    scene_do(s, direct, COMMAND_MOVE, .to = FIELD(-20, 0));
    for (size_t tick = 0; tick < COUNT_OF(walkers); tick++) {
        /* Each asks for something new in every tick, which gains it nothing. */
        for (size_t i = 0; i < COUNT_OF(walkers); i++)
            scene_do(s, walkers[i], COMMAND_MOVE, .to = FIELD(22, (int32_t)tick - 2));
        scene_advance(s, 1);
        for (size_t i = 0; i < COUNT_OF(walkers); i++)
            ck_assert_int_eq(walkers[i]->body.at.x - FIELD(0, 0).x, i <= tick);
        ck_assert_uint_eq(game_route_figures(s->game).searches, 1);
        ck_assert_uint_eq(game_route_figures(s->game).waiting, 4);
    }
    ck_assert_tile(direct->body.at, FIELD(-14, 0));
    scene_free(s);
}
END_TEST

START_TEST(in_a_crowd_every_step_is_legal_and_everyone_arrives)
{
    scene *s = scene_new(NULL);
    random_stream random;
    random_seed(&random, 7);
    for (int32_t z = -4; z <= 4; z++)
        grid_add(s->game->grid, FIELD(0, z), z == 2 ? 0 : FLAG_WALL_EAST);
    grid_fence(s->game->grid, field(-4, -4, 4, 4));
    player *crowd[90];
    tile goals[COUNT_OF(crowd)];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = scene_player(s, "walker", FIELD((int32_t)i % 9 - 4, (int32_t)i / 10 - 4));
        int32_t x = random_between(&random, -4, 4);
        goals[i] = FIELD(x, random_between(&random, -4, 4));
        scene_do(s, crowd[i], COMMAND_MOVE, .to = goals[i]);
    }
    bool legal = true;
    for (int tick = 0; tick < 90; tick++) {
        scene_advance(s, 1);
        vector_each (change, &s->out->changes) {
            tile at = change->entity->at;
            direction d = direction_of(at.x - change->was_at.x, at.z - change->was_at.z);
            legal =
                legal &&
                (tick == 0 || d == DIRECTION_NONE ||
                 (tile_distance(at, change->was_at) == 1 && step_is_legal(s->game->grid, change->was_at, d)));
        }
    }
    ck_assert(legal);
    for (size_t i = 0; i < COUNT_OF(crowd); i++)
        ck_assert_tile(crowd[i]->body.at, goals[i]);
    scene_free(s);
}
END_TEST

SUITE("movement", walking_is_one_step_a_tick_and_running_two,
      every_move_ends_even_if_stopped_or_going_nowhere, with_no_route_a_player_walks_to_the_nearest_tile,
      a_far_goal_is_reached_in_legs_without_a_pause,
      a_route_with_more_turns_than_a_trail_holds_is_walked_to_its_end,
      a_player_goes_round_an_occupant_without_losing_a_tick,
      a_blocked_player_passes_through_after_three_ticks_however_often_it_asks,
      a_long_line_of_players_traps_nobody, an_object_placed_on_the_route_is_walked_round,
      an_attacker_on_its_target_steps_out, attackers_spread_round_their_target,
      pursuers_move_after_those_they_chase, an_archer_walks_only_to_the_nearest_tile_with_a_shot,
      a_wall_stops_melee_arrows_and_spells, an_errand_ends_beside_its_object_or_is_given_up,
      searches_beyond_the_budget_are_served_in_turn, in_a_crowd_every_step_is_legal_and_everyone_arrives)
