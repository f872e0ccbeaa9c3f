#include "grid/sight.h"
#include "grid/step.h"
#include "tests/unit/grid/reference.h"
#include "tests/unit/support/suite.h"

#include <stdlib.h>

static const rect FIELD = {-20, -20, 20, 20};

static rect at(int32_t x, int32_t z)
{
    return rect_of_tile((tile){x, z});
}

static direction step_chase(const grid *g, rect body, rect target, uint32_t avoid_flags)
{
    direction choices[4];
    uint32_t count = step_chase_choices(body, target, choices);
    for (uint32_t i = 0; i < count; i++)
        if (step_is_legal_for_body(g, body, choices[i]) && !step_enters(g, body, choices[i], avoid_flags))
            return choices[i];
    return DIRECTION_NONE;
}

START_TEST(steps_follow_the_rules_on_random_maps)
{
    random_stream random;
    random_seed(&random, 3);
    for (int map = 0; map < 20; map++) {
        grid *g = random_map(&random, FIELD);
        rect around = rect_grown(FIELD, 2);
        bool same = true;
        rect_each (t, around)
            for (direction d = 0; d < DIRECTION_COUNT; d++)
                same = same && step_is_legal(g, t, d) == reference_step(g, t, d);
        ck_assert_msg(same, "map %d", map);
        grid_free(g);
    }
}
END_TEST

START_TEST(a_body_passes_only_a_gap_as_wide_as_itself)
{
    for (int32_t size = 1; size <= BODY_SIZE_MAX; size++) {
        for (int32_t gap = size - 1; gap <= size; gap++) {
            grid *g = open_map(FIELD);
            for (int32_t x = FIELD.min_x; x <= FIELD.max_x; x++)
                if (x < 0 || x >= gap)
                    grid_add(g, (tile){x, 0}, FLAG_WALL_NORTH);
            rect body = {0, -10, size - 1, -10 + size - 1};
            for (int i = 0; i < 30; i++)
                body = rect_step(body, step_chase(g, body, at(0, 12), 0));
            ck_assert_int_eq(body.max_z, gap == size ? 11 : 0);
            grid_free(g);
        }
    }
}
END_TEST

START_TEST(a_chaser_tries_the_diagonal_then_either_axis_then_stands)
{
    grid *g = open_map(FIELD);
    ck_assert_int_eq(step_chase(g, at(0, 0), at(3, 5), 0), NORTH_EAST);
    grid_add(g, (tile){1, 1}, FLAG_BLOCKED);
    ck_assert_int_eq(step_chase(g, at(0, 0), at(3, 5), 0), NORTH);
    grid_occupy(g, at(0, 1), FLAG_OCCUPIED_NPC);
    ck_assert_int_eq(step_chase(g, at(0, 0), at(3, 5), FLAGS_OCCUPIED), EAST);
    ck_assert_int_eq(step_chase(g, at(0, 0), at(0, 5), FLAGS_OCCUPIED), DIRECTION_NONE);
    ck_assert_int_eq(step_chase(g, at(-5, -5), at(-6, -6), 0), WEST);
    ck_assert_int_eq(step_chase(g, at(-5, -5), at(-5, -6), 0), DIRECTION_NONE);
    ck_assert_int_eq(step_chase(g, (rect){5, 5, 9, 9}, at(7, 5), 0), NORTH);
    grid_free(g);
}
END_TEST

START_TEST(sight_and_reach_are_the_same_from_both_ends)
{
    random_stream random;
    random_seed(&random, 5);
    uint32_t clear = 0;
    for (int map = 0; map < 20; map++) {
        grid *g = random_map(&random, FIELD);
        bool symmetric = true;
        for (int i = 0; i < 2000; i++) {
            tile a = random_tile(&random, FIELD);
            tile b = random_tile(&random, rect_grown(rect_of_tile(a), 10));
            rect large = rect_footprint(b, i % BODY_SIZE_MAX + 1, i % BODY_SIZE_MAX + 1);
            rect small = rect_footprint(a, i % 2 + 1, i % 2 + 1);
            clear += sight_is_clear(g, a, b);
            symmetric = symmetric && sight_is_clear(g, a, b) == sight_is_clear(g, b, a) &&
                        sight_between(g, small, large) == sight_between(g, large, small) &&
                        reach_melee(g, small, large, 1) == reach_melee(g, large, small, 1);
        }
        ck_assert_msg(symmetric, "map %d", map);
        grid_free(g);
    }
    ck_assert(clear > 10000 && clear < 35000);
}
END_TEST

START_TEST(an_arena_that_is_cut_out_gives_the_answers_of_the_whole_map)
{
    static const uint32_t flaws[] = {0, FLAG_WATER, FLAG_BLOCK_LOS, FLAG_WALL_EAST, FLAG_WALL_NORTH_WEST};
    rect arena = {-3, -2, 3, 2};
    router *r = router_new();
    for (size_t i = 0; i < COUNT_OF(flaws) * 2; i++) {
        grid *whole = open_map(FIELD);
        grid_fence(whole, arena);
        /* The flaw comes before the cut, or after it. */
        grid_add(whole, (tile){0, 0}, i % 2 ? flaws[i / 2] : 0);
        grid *part = grid_extract(whole, arena);
        grid_add(whole, (tile){0, 0}, flaws[i / 2]);
        grid_add(part, (tile){0, 0}, flaws[i / 2]);
        bool same = true;
        rect_each (a, arena) {
            for (direction d = 0; d < DIRECTION_COUNT; d++)
                same = same && step_is_legal(part, a, d) == step_is_legal(whole, a, d);
            rect_each (b, arena) {
                uint32_t length = route_between(r, whole, a, b).length;
                same = same && sight_is_clear(part, a, b) == sight_is_clear(whole, a, b) &&
                       route_between(r, part, a, b).length == length;
            }
        }
        ck_assert_msg(same, "case %zu", i);
        grid_free(whole);
        grid_free(part);
    }
    router_free(r);
}
END_TEST

START_TEST(only_solid_tiles_between_the_ends_stop_sight)
{
    static const struct {
        uint32_t flags;
        bool clear;
    } cases[] = {{FLAG_BLOCKED, false},     {FLAG_BLOCK_LOS, false},  {FLAG_WATER, true},
                 {FLAG_OCCUPIED_NPC, true}, {FLAG_STEEP_SLOPE, true}, {FLAG_WALL_NORTH, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        grid *g = open_map(FIELD);
        if (cases[i].flags & FLAGS_OCCUPIED)
            grid_occupy(g, at(2, 0), cases[i].flags);
        else
            grid_add(g, (tile){2, 0}, cases[i].flags);
        ck_assert(sight_is_clear(g, (tile){0, 0}, (tile){6, 0}) == cases[i].clear);
        ck_assert(sight_is_clear(g, (tile){0, 0}, (tile){2, 0}));
        ck_assert(sight_is_clear(g, (tile){0, 0}, (tile){6, 2}));
        grid_free(g);
    }
}
END_TEST

START_TEST(no_line_leaves_a_walled_room)
{
    grid *g = open_map(FIELD);
    rect room = {-2, -1, 3, 2};
    rect around = rect_grown(room, 7);
    grid_fence(g, room);
    bool right = true;
    rect_each (inside, room)
        rect_each (t, around)
            right = right && sight_is_clear(g, inside, t) == rect_contains(room, t);
    ck_assert(right);
    grid_free(g);
}
END_TEST

START_TEST(nothing_outside_the_bounds_of_sight_sees_a_body)
{
    random_stream random;
    random_seed(&random, 6);
    uint32_t shut_in = 0;
    for (int map = 0; map < 20; map++) {
        grid *g = random_map(&random, FIELD);
        for (int i = 0; i < 40; i++) {
            rect body = rect_footprint(random_tile(&random, FIELD), i % 3 + 1, i % 3 + 1);
            rect room = rect_grown(body, i % 4);
            if (i % 5 < 2)
                grid_fence(g, room);
            if (i % 5 == 0)
                grid_remove(g, random_tile(&random, room), FLAGS_WALLS);
            rect in_reach = rect_grown(body, 7);
            rect bounds = sight_bounds(g, body, 7);
            shut_in += rect_area(bounds) < rect_area(in_reach);
            bool right = true;
            rect_each (t, in_reach)
                right = right && (rect_contains(bounds, t) || !sight_between(g, rect_of_tile(t), body));
            ck_assert_msg(right, "map %d, body %d", map, i);
        }
        grid_free(g);
    }
    ck_assert(shut_in > 160 && shut_in < 700);
}
END_TEST

START_TEST(a_lone_wall_stops_exactly_the_lines_that_cross_it)
{
    rect west = {-6, -6, 0, 6};
    rect east = {1, -6, 7, 6};
    for (int turned = 0; turned < 2; turned++) {
        grid *g = open_map(FIELD);
        grid_add(g, (tile){0, 0}, turned ? FLAG_WALL_NORTH : FLAG_WALL_EAST);
        bool right = true;
        rect_each (a, west) {
            rect_each (b, east) {
                /* The line meets x = 1/2 at z = height / (2 * width). Grazing an end of the wall may go
                 * either way. */
                int32_t width = b.x - a.x;
                int32_t height = abs(2 * a.z * width + (b.z - a.z) * (1 - 2 * a.x));
                bool clear =
                    turned ? sight_is_clear(g, (tile){a.z, a.x}, (tile){b.z, b.x}) : sight_is_clear(g, a, b);
                right = right && (height == width || clear == (height > width));
            }
        }
        ck_assert(right);
        grid_free(g);
    }
}
END_TEST

START_TEST(a_diagonal_line_passes_the_end_of_a_wall_but_not_a_corner_wall)
{
    grid *g = open_map(FIELD);
    grid_add(g, (tile){0, 0}, FLAG_WALL_EAST);
    ck_assert(sight_is_clear(g, (tile){0, 0}, (tile){3, 3}));
    grid_add(g, (tile){1, 1}, FLAG_WALL_NORTH_EAST);
    ck_assert(!sight_is_clear(g, (tile){0, 0}, (tile){3, 3}));
    grid_free(g);
}
END_TEST

START_TEST(melee_reaches_straight_and_never_through_a_wall)
{
    grid *g = open_map(FIELD);
    ck_assert(reach_melee(g, at(0, 0), at(1, 0), 1));
    ck_assert(!reach_melee(g, at(0, 0), at(1, 1), 1));
    ck_assert(!reach_melee(g, at(0, 0), at(0, 0), 1));
    ck_assert(reach_melee(g, at(0, 0), at(2, 2), 2));
    ck_assert(!reach_melee(g, at(0, 0), at(3, 0), 2));
    grid_add(g, (tile){0, 0}, FLAG_WALL_EAST);
    ck_assert(!reach_melee(g, at(0, 0), at(1, 0), 1));
    ck_assert(!reach_melee(g, at(0, 0), at(2, 0), 2));
    ck_assert(reach_melee(g, (rect){-1, 0, 0, 1}, (rect){1, 0, 2, 1}, 1));
    grid_free(g);
}
END_TEST

START_TEST(an_object_is_used_from_any_adjacent_tile)
{
    grid *g = open_map(FIELD);
    rect furnace = rect_footprint((tile){10, 10}, 2, 2);
    grid_hold(g, furnace, FLAG_BLOCKED);
    grid_add(g, (tile){8, 9}, FLAG_WALL_EAST);
    rect around = rect_grown(furnace, 2);
    rect_each (t, around)
        ck_assert(reach_object(g, t, furnace) ==
                  (rect_distance(furnace, rect_of_tile(t)) <= 1 && !tile_equals(t, (tile){8, 9})));
    grid_free(g);
}
END_TEST

SUITE("steps and sight", steps_follow_the_rules_on_random_maps, a_body_passes_only_a_gap_as_wide_as_itself,
      a_chaser_tries_the_diagonal_then_either_axis_then_stands, sight_and_reach_are_the_same_from_both_ends,
      only_solid_tiles_between_the_ends_stop_sight, no_line_leaves_a_walled_room,
      nothing_outside_the_bounds_of_sight_sees_a_body,
      an_arena_that_is_cut_out_gives_the_answers_of_the_whole_map,
      a_lone_wall_stops_exactly_the_lines_that_cross_it,
      a_diagonal_line_passes_the_end_of_a_wall_but_not_a_corner_wall,
      melee_reaches_straight_and_never_through_a_wall, an_object_is_used_from_any_adjacent_tile)
