#include "grid/map.h"
#include "grid/sight.h"
#include "tests/unit/grid/reference.h"
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

/* Asserts once for the whole route, since each of Check's assertions costs a write. */
static void assert_walkable(const grid *g, tile start, route found)
{
    tile at = start;
    bool legal = true;
    for (uint32_t i = 0; i < found.length; i++) {
        legal = legal && reference_step(g, at, found.steps[i]);
        at = tile_step(at, found.steps[i]);
        legal = legal && rect_contains(route_window(start), at);
    }
    ck_assert_msg(legal && tile_equals(at, found.end), "illegal route from (%d, %d)", start.x, start.z);
}

static uint32_t count_turns(route found)
{
    uint32_t turns = 0;
    for (uint32_t i = 1; i < found.length; i++)
        turns += found.steps[i] != found.steps[i - 1];
    return turns;
}

static int32_t length_between(const grid *g, tile start, tile goal)
{
    router *r = router_new();
    route found = route_between(r, g, start, goal);
    assert_walkable(g, start, found);
    router_free(r);
    return found.reached ? (int32_t)found.length : -1;
}

typedef struct {
    const grid *map;
    const route_request *request;
} attack;

static bool can_hit_from(const void *context, tile t)
{
    const attack *a = context;
    return reach_melee(a->map, rect_of_tile(t), a->request->target, a->request->reach);
}

static route check_against_plain_search(router *r, const grid *g, const route_request *request)
{
    route found = route_find(r, g, request);
    reference_answer expected = reference_route(g, request);
    ck_assert_msg(found.reached == expected.reached && found.length == expected.length,
                  "from %d,%d to %d,%d: %u steps, not %u", request->start.x, request->start.z,
                  request->target.min_x, request->target.min_z, found.length, expected.length);
    assert_walkable(g, request->start, found);
    if (found.reached)
        ck_assert(rect_distance(request->target, rect_of_tile(found.end)) <= request->reach &&
                  (!request->accepts || can_hit_from(request->context, found.end)));
    else
        ck_assert_int_eq(reference_distance_squared(request->target, found.end), expected.distance_squared);
    return found;
}

START_TEST(routes_agree_with_a_plain_search_on_random_maps)
{
    random_stream random;
    random_seed(&random, 4);
    router *r = router_new();
    uint32_t reached = 0;
    uint32_t fell_short = 0;
    for (int map = 0; map < 40; map++) {
        tile corner = random_tile(&random, (rect){-200, -200, 100, 100});
        tile size = random_tile(&random, (rect){1, 1, 190, 190});
        rect bounds = {corner.x, corner.z, corner.x + size.x, corner.z + size.z};
        grid *g = random_map(&random, bounds);
        for (int i = 0; i < 50; i++) {
            route_request request = {.start = random_tile(&random, rect_grown(bounds, 1))};
            rect near = rect_grown(rect_of_tile(request.start), i % 3 ? 70 : 8);
            int32_t body = i % 4 ? 1 : random_between(&random, 1, BODY_SIZE_MAX);
            request.target = rect_footprint(
                random_tile(&random, rect_intersection(near, rect_grown(bounds, 2))), body, body);
            request.reach = (int32_t[]){0, 0, 1, 1, 2, 10}[random_below(&random, 6)];
            request.or_nearest = random_below(&random, 2);
            request.avoid_flags = random_below(&random, 4) ? 0 : FLAGS_OCCUPIED;
            request.context = &(attack){g, &request};
            request.accepts = request.reach && random_below(&random, 4) ? can_hit_from : NULL;

            route found = check_against_plain_search(r, g, &request);
            reached += found.reached && found.length;
            fell_short += !found.reached && found.length;
        }
        grid_free(g);
    }
    ck_assert_uint_gt(reached, 500);
    ck_assert_uint_gt(fell_short, 100);
    router_free(r);
}
END_TEST

/* Huts and ponds beside the target are what the nearest tile is looked for among, ring by ring. */
START_TEST(routes_to_shut_in_targets_agree_with_a_plain_search)
{
    random_stream random;
    random_seed(&random, 5);
    router *r = router_new();
    uint32_t fell_short = 0;
    for (int map = 0; map < 60; map++) {
        grid *g = open_map((rect){-40, -20, 40, 20});
        for (int i = 0; i < 5; i++) {
            rect plot = rect_footprint(random_tile(&random, (rect){-6, -6, 6, 6}),
                                       random_between(&random, 1, 18), random_between(&random, 1, 18));
            if (i % 3)
                grid_fence(g, plot);
            else
                grid_hold(g, rect_grown(plot, -2), i ? FLAG_WATER : FLAG_BLOCKED);
            grid_occupy(g, rect_of_tile(random_tile(&random, plot)), FLAG_OCCUPIED_NPC);
        }
        for (int i = 0; i < 20; i++) {
            route_request request = {.start = random_tile(&random, (rect){-40, -14, 40, 14}),
                                     .or_nearest = true};
            request.start.x /= 1 + i % 3;
            request.target = rect_footprint(random_tile(&random, (rect){-6, -6, 6, 6}), 1 + i % 2, 1 + i % 2);
            request.reach = (int32_t[]){0, 1, 7, 10}[random_below(&random, 4)];
            request.avoid_flags = i % 5 ? 0 : FLAGS_OCCUPIED;
            request.context = &(attack){g, &request};
            request.accepts = request.reach ? can_hit_from : NULL;
            route found = check_against_plain_search(r, g, &request);
            fell_short += !found.reached && found.length;
        }
        grid_free(g);
    }
    ck_assert_uint_gt(fell_short, 500);
    router_free(r);
}
END_TEST

START_TEST(the_window_runs_from_minus_64_to_plus_63)
{
    grid *g = open_map((rect){-100, -100, 100, 100});
    tile start = {3, -5};
    ck_assert_int_eq(length_between(g, start, (tile){3 + 63, -5 + 63}), 63);
    ck_assert_int_eq(length_between(g, start, (tile){3 - 64, -5 - 64}), 64);
    ck_assert_int_eq(length_between(g, start, (tile){3 + 64, -5}), -1);
    ck_assert_int_eq(length_between(g, start, (tile){3, -5 + 64}), -1);
    ck_assert_int_eq(length_between(g, start, (tile){3 - 65, -5}), -1);
    ck_assert_int_eq(length_between(g, start, (tile){3, -5 - 65}), -1);
    grid_free(g);
}
END_TEST

START_TEST(a_detour_may_touch_the_window_edge_but_not_cross_it)
{
    static const struct {
        int32_t gap;
        int32_t length;
    } cases[] = {{63, 128}, {64, -1}, {-64, 130}, {-65, -1}};
    for (size_t i = 0; i < COUNT_OF(cases) * 2; i++) {
        bool turned = i % 2;
        grid *g = open_map((rect){-100, -100, 100, 100});
        for (int32_t along = -100; along <= 100; along++)
            if (along != cases[i / 2].gap)
                grid_add(g, turned ? (tile){1, along} : (tile){along, 1}, FLAG_BLOCKED);
        ck_assert_int_eq(length_between(g, (tile){0, 0}, turned ? (tile){2, 0} : (tile){0, 2}),
                         cases[i / 2].length);
        grid_free(g);
    }
}
END_TEST

START_TEST(a_corner_wall_costs_a_step)
{
    for (direction d = NORTH_WEST; d < DIRECTION_COUNT; d += 2) {
        grid *g = open_map((rect){-5, -5, 5, 5});
        tile beyond = tile_step((tile){0, 0}, d);
        grid_add(g, (tile){0, 0}, 1U << d);
        ck_assert_int_eq(length_between(g, (tile){0, 0}, beyond), 2);
        ck_assert_int_eq(length_between(g, beyond, (tile){0, 0}), 2);
        ck_assert_int_eq(length_between(g, (tile){beyond.x, 0}, (tile){0, beyond.z}), 1);
        grid_free(g);
    }
}
END_TEST

START_TEST(a_maze_that_fills_the_window_is_solved)
{
    grid *g = open_map((rect){-64, -64, 63, 63});
    for (int32_t z = -64; z < 63; z++)
        for (int32_t x = -64; x <= 63; x++)
            if (x != (z % 2 ? -64 : 63))
                grid_add(g, (tile){x, z}, FLAG_WALL_NORTH);
    ck_assert_int_eq(length_between(g, (tile){0, 0}, (tile){-64, 63}), 63 + 63 * 128);
    grid_free(g);
}
END_TEST

START_TEST(routes_do_not_zigzag)
{
    grid *g = open_map((rect){-40, -40, 40, 40});
    router *r = router_new();
    rect goals = {-12, -12, 12, 12};
    rect_each (goal, goals) {
        route_request request = {.start = {0, 0}, .target = rect_of_tile(goal)};
        ck_assert_uint_le(count_turns(route_find(r, g, &request)), 1);
        request.avoid_flags = FLAGS_OCCUPIED; /* which rules out the short cut */
        ck_assert_uint_le(count_turns(route_find(r, g, &request)), 1);
    }
    grid_hold(g, (rect){10, -1, 11, 1}, FLAG_BLOCKED);
    route round_a_rock = route_between(r, g, (tile){0, 0}, (tile){30, 0});
    ck_assert_uint_eq(round_a_rock.length, 30);
    ck_assert_uint_eq(count_turns(round_a_rock), 3);
    router_free(r);
    grid_free(g);
}
END_TEST

START_TEST(a_sealed_goal_is_refused_for_little_work)
{
    grid *g = open_map((rect){-100, -100, 100, 100});
    grid_fence(g, (rect){20, 20, 24, 24});
    router *r = router_new();
    route_request request = {.start = {0, 0}, .target = {22, 20, 22, 20}};
    route refused = route_find(r, g, &request);
    ck_assert(!refused.reached && refused.length == 0);
    request.or_nearest = true;
    route nearest = route_find(r, g, &request);
    ck_assert(!nearest.reached && tile_equals(nearest.end, (tile){22, 19}));
    ck_assert_uint_lt(refused.work, 400);
    ck_assert_uint_lt(nearest.work, 1200);
    request.reach = 10;
    request.accepts = can_hit_from;
    request.context = &(attack){g, &request};
    route shot = route_find(r, g, &request);
    ck_assert(!shot.reached && tile_equals(shot.end, nearest.end));
    ck_assert_uint_lt(shot.work, 5500);
    router_free(r);
    grid_free(g);
}
END_TEST

START_TEST(a_far_goal_is_reached_in_legs)
{
    grid *g = open_map((rect){-10, -10, 300, 10});
    router *r = router_new();
    route_request request = {.start = {0, 0}, .target = {290, 5, 290, 5}, .or_nearest = true};
    uint32_t steps = 0;
    for (int leg = 0; leg < 5; leg++) {
        route found = route_find(r, g, &request);
        ck_assert(found.reached == (leg == 4));
        steps += found.length;
        request.start = found.end;
    }
    ck_assert_uint_eq(steps, 290);
    router_free(r);
    grid_free(g);
}
END_TEST

static void fail_on_fault(UNUSED void *context, const char *field, const char *message)
{
    ck_abort_msg("%s: %s", field, message);
}

START_TEST(every_lumbridge_route_has_the_right_length)
{
    json_t *document = json_load_file(suite_data_path("lumbridge.map.json"), 0, NULL);
    grid *g = grid_new();
    ck_assert(map_read(g, document, NULL, fail_on_fault, NULL));
    FILE *cases = fopen(suite_data_path("lumbridge-paths.csv"), "r");
    ck_assert_ptr_nonnull(cases);
    char line[64];
    ck_assert_ptr_nonnull(fgets(line, sizeof(line), cases));
    int count = 0;
    for (; fgets(line, sizeof(line), cases); count++) {
        int32_t n[5];
        char *next = line;
        for (size_t i = 0; i < COUNT_OF(n); i++, next++)
            n[i] = (int32_t)strtol(next, &next, 10);
        ck_assert_msg(length_between(g, (tile){n[0], n[1]}, (tile){n[2], n[3]}) == n[4], "%s", line);
    }
    ck_assert_int_eq(count, 3000);
    fclose(cases);
    grid_free(g);
    json_decref(document);
}
END_TEST

// NOLINTBEGIN: the allocator takes no context, and the names are the linker's. See make/unit.mk.
static uint64_t allocations;

#define COUNTED(name, parameters, ...)     \
    void *__real_##name parameters;        \
    void *__wrap_##name parameters;        \
    void *__wrap_##name parameters         \
    {                                      \
        allocations++;                     \
        return __real_##name(__VA_ARGS__); \
    }

COUNTED(malloc, (size_t size), size)
COUNTED(calloc, (size_t count, size_t size), count, size)
COUNTED(realloc, (void *block, size_t size), block, size)
COUNTED(reallocarray, (void *block, size_t count, size_t size), block, count, size)
COUNTED(aligned_alloc, (size_t alignment, size_t size), alignment, size)
// NOLINTEND

START_TEST(a_search_allocates_nothing)
{
    random_stream random;
    random_seed(&random, 9);
    rect bounds = {0, 0, 150, 150};
    grid *g = random_map(&random, bounds);
    uint64_t before = allocations;
    router *r = router_new();
    ck_assert_uint_gt(allocations, before);

    uint64_t steps = 0;
    before = allocations;
    for (int i = 0; i < 500; i++) {
        route_request request = {.start = random_tile(&random, bounds),
                                 .reach = i % 3 * 5,
                                 .or_nearest = i % 2,
                                 .avoid_flags = i % 5 ? 0 : FLAGS_OCCUPIED};
        request.target = rect_of_tile(random_tile(&random, bounds));
        request.context = &(attack){g, &request};
        request.accepts = request.reach ? can_hit_from : NULL;
        steps += route_find(r, g, &request).length;
    }
    ck_assert_uint_eq(allocations, before);
    ck_assert_uint_gt(steps, 1000);
    router_free(r);
    grid_free(g);
}
END_TEST

SUITE("route", routes_agree_with_a_plain_search_on_random_maps,
      routes_to_shut_in_targets_agree_with_a_plain_search, the_window_runs_from_minus_64_to_plus_63,
      a_detour_may_touch_the_window_edge_but_not_cross_it, a_corner_wall_costs_a_step,
      a_maze_that_fills_the_window_is_solved, routes_do_not_zigzag, a_sealed_goal_is_refused_for_little_work,
      a_far_goal_is_reached_in_legs, a_search_allocates_nothing)
DATA_SUITE("lumbridge", every_lumbridge_route_has_the_right_length)
