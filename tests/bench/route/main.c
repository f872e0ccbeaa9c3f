/* Routes, with their steps, against a textbook breadth-first search on the same cases; and a full map's
 * memory. With TICKSTONE_TEST_DATA it also runs the Lumbridge cases. Times are the best of several passes, in
 * CPU time. */
#include "base/random.h"
#include "base/vector.h"
#include "grid/map.h"
#include "grid/route.h"
#include "tests/bench/cpu_clock.h"

#include <limits.h>
#include <stdio.h>

enum {
    PASSES = 7,
    CASES = 3000,
    WORLD_SIZE = 1000,
    MARGIN = 1, /* of blocked tiles, so that the textbook search needs no bounds checks on the map */
};

typedef struct {
    tile start;
    tile goal;
} journey;

typedef VECTOR(journey) journeys;

/* The baseline has every ordinary advantage: one flat array of flags, and scratch that it reuses. */
typedef struct {
    uint32_t *flags;
    rect bounds;
    int32_t width;
    uint8_t came_by[ROUTE_WINDOW][ROUTE_WINDOW];
    tile queue[ROUTE_WINDOW * ROUTE_WINDOW];
    uint8_t steps[ROUTE_WINDOW * ROUTE_WINDOW];
} textbook;

static inline uint32_t *flags_at(const textbook *b, tile t)
{
    return &b->flags[(t.z - b->bounds.min_z) * b->width + (t.x - b->bounds.min_x)];
}

static textbook *textbook_new(const grid *g)
{
    textbook *b = memory_new(1, sizeof(*b));
    b->bounds = rect_grown(grid_bounds(g), MARGIN);
    b->width = b->bounds.max_x - b->bounds.min_x + 1;
    b->flags = memory_new((size_t)rect_area(b->bounds), sizeof(uint32_t));
    rect_each (t, b->bounds)
        *flags_at(b, t) = grid_flags(g, t);
    return b;
}

static inline bool textbook_step(const textbook *b, tile from, direction d)
{
    tile to = tile_step(from, d);
    uint32_t facing = 1U << direction_opposite(d);
    if (direction_is_straight(d))
        return !(*flags_at(b, to) & (FLAGS_STOP_WALKING | facing));
    uint32_t by_x = 1U << direction_of(from.x - to.x, 0);
    uint32_t by_z = 1U << direction_of(0, from.z - to.z);
    return !(*flags_at(b, to) & (FLAGS_STOP_WALKING | facing | by_x | by_z)) &&
           !(*flags_at(b, (tile){to.x, from.z}) & (FLAGS_STOP_WALKING | by_x)) &&
           !(*flags_at(b, (tile){from.x, to.z}) & (FLAGS_STOP_WALKING | by_z));
}

static int32_t textbook_route(textbook *b, journey j)
{
    rect window = route_window(j.start);
    memset(b->came_by, 0, sizeof(b->came_by));
    b->came_by[j.start.z - window.min_z][j.start.x - window.min_x] = 1;
    b->queue[0] = j.start;
    for (size_t next = 0, count = 1; next < count; next++) {
        tile at = b->queue[next];
        if (tile_equals(at, j.goal)) {
            int32_t length = 0;
            for (; !tile_equals(at, j.start); length++) {
                direction d = b->came_by[at.z - window.min_z][at.x - window.min_x] - 1;
                b->steps[sizeof(b->steps) - 1 - (size_t)length] = (uint8_t)d;
                at = tile_step(at, direction_opposite(d));
            }
            return length;
        }
#pragma GCC unroll 8
        for (direction d = 0; d < DIRECTION_COUNT; d++) {
            tile to = tile_step(at, d);
            if (rect_contains(window, to) && !b->came_by[to.z - window.min_z][to.x - window.min_x] &&
                textbook_step(b, at, d)) {
                b->came_by[to.z - window.min_z][to.x - window.min_x] = (uint8_t)(d + 1);
                b->queue[count++] = to;
            }
        }
    }
    return -1;
}

/* Gives whether the two searches agree on every length. */
static bool compare(const char *name, const grid *g, const journeys *cases, bool or_nearest)
{
    textbook *b = textbook_new(g);
    router *r = router_new();
    int32_t *lengths = memory_new(cases->count, sizeof(*lengths));
    double textbook_us = 1e18;
    double router_us = 1e18;
    uint64_t work = 0;
    bool agree = true;
    for (int pass = 0; pass < PASSES; pass++) {
        double started_us = cpu_us();
        for (uint32_t i = 0; i < cases->count; i++)
            lengths[i] = textbook_route(b, cases->items[i]);
        double between_us = cpu_us();
        for (uint32_t i = 0; i < cases->count; i++) {
            route_request request = {.start = cases->items[i].start,
                                     .target = rect_of_tile(cases->items[i].goal),
                                     .or_nearest = or_nearest};
            route found = route_find(r, g, &request);
            agree &= lengths[i] == (found.reached ? (int32_t)found.length : -1);
            work += found.work;
        }
        double ended_us = cpu_us();
        textbook_us = LESSER(textbook_us, between_us - started_us);
        router_us = LESSER(router_us, ended_us - between_us);
    }
    printf("%-44s %11.2f %9.2f %7.1fx %6.0f%s\n", name, textbook_us / cases->count, router_us / cases->count,
           textbook_us / router_us, (double)work / PASSES / cases->count, agree ? "" : "  LENGTHS DIFFER");
    free(lengths);
    router_free(r);
    free(b->flags);
    free(b);
    return agree;
}

static void print_fault(UNUSED void *context, const char *field, const char *message)
{
    fprintf(stderr, "%s: %s\n", field, message);
}

static bool read_cases(const char *path, journeys *cases)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    for (char line[64]; fgets(line, sizeof(line), file);) {
        int32_t n[4];
        char *next = line;
        for (size_t i = 0; i < COUNT_OF(n) && line[0] != 's'; i++, next++)
            n[i] = (int32_t)strtol(next, &next, 10);
        if (next != line)
            *vector_push(cases) = (journey){{n[0], n[1]}, {n[2], n[3]}};
    }
    fclose(file);
    return cases->count > 0;
}

static bool compare_on_lumbridge(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/lumbridge.map.json", folder);
    json_t *document = json_load_file(path, 0, NULL);
    grid *g = grid_new();
    journeys cases = {0};
    snprintf(path, sizeof(path), "%s/lumbridge-paths.csv", folder);
    bool passed = map_read(g, document, NULL, print_fault, NULL) && read_cases(path, &cases) &&
                  compare("Lumbridge", g, &cases, false);
    if (passed) {
        /* Two specks of land widen the bounds, so that the window is no longer cut down to the 64-tile map.
         */
        rect wider = rect_grown(grid_bounds(g), ROUTE_WINDOW);
        grid_open(g, rect_of_tile((tile){wider.min_x, wider.min_z}));
        grid_open(g, rect_of_tile((tile){wider.max_x, wider.max_z}));
        passed = compare("Lumbridge, as part of a larger world", g, &cases, false);
    } else {
        fprintf(stderr, "the Lumbridge cases in %s are missing or did not pass\n", folder);
    }
    vector_free(&cases);
    grid_free(g);
    json_decref(document);
    return passed;
}

static tile random_ground(random_stream *random, const grid *g, rect area)
{
    tile t;
    do {
        t.x = random_between(random, area.min_x, area.max_x);
        t.z = random_between(random, area.min_z, area.max_z);
    } while (!grid_is_walkable(g, t));
    return t;
}

/* Trees on 8% of the tiles, and a house with one door for each 2,000. */
static grid *make_world(random_stream *random)
{
    rect bounds = rect_footprint((tile){0, 0}, WORLD_SIZE, WORLD_SIZE);
    grid *g = grid_new();
    grid_open(g, bounds);
    for (int i = 0; i < WORLD_SIZE * WORLD_SIZE * 8 / 100; i++)
        grid_add(g, random_ground(random, g, bounds), FLAG_BLOCKED);
    for (int i = 0; i < WORLD_SIZE * WORLD_SIZE / 2000; i++) {
        rect house = rect_footprint(random_ground(random, g, bounds), 12, 9);
        grid_fence(g, house);
        grid_remove(g, (tile){house.min_x + 5, house.min_z}, FLAG_WALL_SOUTH);
    }
    return g;
}

static bool compare_on_world(void)
{
    static const struct {
        const char *name;
        int32_t distance;
        bool unreachable;
    } kinds[] = {
        {"Woods and houses, up to 15 tiles", 15, false},
        {"Woods and houses, up to 60 tiles", 60, false},
        {"Woods and houses, nearest to a blocked goal", 60, true},
    };
    random_stream random;
    random_seed(&random, 1);
    grid *g = make_world(&random);
    bool agree = true;
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        journeys cases = {0};
        while (cases.count < (kinds[k].unreachable ? CASES / 5 : CASES)) {
            tile start = random_ground(&random, g, grid_bounds(g));
            tile goal = random_ground(&random, g, rect_grown(rect_of_tile(start), kinds[k].distance));
            goal.x += kinds[k].unreachable;
            if (grid_is_walkable(g, goal) != kinds[k].unreachable)
                *vector_push(&cases) = (journey){start, goal};
        }
        agree &= compare(kinds[k].name, g, &cases, kinds[k].unreachable);
        vector_free(&cases);
    }
    double started_us = cpu_us();
    grid *clone = grid_clone(g);
    printf("A %d x %d map: %.2f MB, cloned in %.1f ms\n", WORLD_SIZE, WORLD_SIZE,
           (double)grid_memory_bytes(g) / 1e6, (cpu_us() - started_us) / 1e3);
    started_us = cpu_us();
    for (int i = 0; i < CASES; i++)
        grid_free(grid_extract(g, rect_footprint((tile){i % 100, i / 100}, 20, 24)));
    printf("A 20 x 24 arena is cut out of it in %.1f us\n", (cpu_us() - started_us) / CASES);
    grid_free(clone);
    grid_free(g);
    return agree;
}

int main(void)
{
    printf("%-44s %11s %9s %8s %6s\n", "Cases", "textbook us", "router us", "faster", "work");
    const char *folder = getenv("TICKSTONE_TEST_DATA");
    bool passed = !folder || !*folder || compare_on_lumbridge(folder);
    return compare_on_world() && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
