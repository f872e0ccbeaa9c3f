#include "tests/unit/grid/reference.h"

#include <stdlib.h>

static bool straight_step(const grid *g, tile from, direction d)
{
    uint32_t there = grid_flags(g, tile_step(from, d));
    return !(there & FLAGS_STOP_WALKING) && !(there & 1U << direction_opposite(d)) &&
           !(grid_flags(g, from) & 1U << d);
}

bool reference_step(const grid *g, tile from, direction d)
{
    if (direction_is_straight(d))
        return straight_step(g, from, d);
    tile to = tile_step(from, d);
    direction x = direction_of(to.x - from.x, 0);
    direction z = direction_of(0, to.z - from.z);
    return straight_step(g, from, x) && straight_step(g, tile_step(from, x), z) &&
           straight_step(g, from, z) && straight_step(g, tile_step(from, z), x) &&
           !(grid_flags(g, to) & 1U << direction_opposite(d));
}

int64_t reference_distance_squared(rect target, tile t)
{
    tile nearest = rect_nearest(target, t);
    return (int64_t)(nearest.x - t.x) * (nearest.x - t.x) + (int64_t)(nearest.z - t.z) * (nearest.z - t.z);
}

reference_answer reference_route(const grid *g, const route_request *request)
{
    tile start = request->start;
    rect window = {start.x - 64, start.z - 64, start.x + 63, start.z + 63};
    bool(*seen)[128] = memory_new(128, sizeof(*seen));
    struct visit {
        tile at;
        uint32_t length;
    } *queue = memory_new((size_t)128 * 128, sizeof(*queue));
    size_t count = 0;
    queue[count++] = (struct visit){start, 0};
    seen[64][64] = true;
    reference_answer answer = {.distance_squared = reference_distance_squared(request->target, start)};
    for (size_t next = 0; next < count; next++) {
        struct visit v = queue[next];
        if (rect_distance(request->target, rect_of_tile(v.at)) <= request->reach &&
            (!request->accepts || request->accepts(request->context, v.at))) {
            answer = (reference_answer){.reached = true, .length = v.length};
            break;
        }
        int64_t distance = reference_distance_squared(request->target, v.at);
        if (request->or_nearest && distance < answer.distance_squared)
            answer = (reference_answer){.length = v.length, .distance_squared = distance};
        for (direction d = 0; d < DIRECTION_COUNT; d++) {
            tile to = tile_step(v.at, d);
            if (!rect_contains(window, to) || seen[to.z - window.min_z][to.x - window.min_x] ||
                !reference_step(g, v.at, d) ||
                (tile_distance(start, to) <= ROUTE_AVOID_RADIUS &&
                 (grid_flags(g, to) & request->avoid_flags)))
                continue;
            seen[to.z - window.min_z][to.x - window.min_x] = true;
            queue[count++] = (struct visit){to, v.length + 1};
        }
    }
    free(seen);
    free(queue);
    return answer;
}

tile random_tile(random_stream *random, rect area)
{
    int32_t x = random_between(random, area.min_x, area.max_x);
    return (tile){x, random_between(random, area.min_z, area.max_z)};
}

grid *open_map(rect bounds)
{
    grid *g = grid_new();
    grid_open(g, bounds);
    return g;
}

grid *random_map(random_stream *random, rect bounds)
{
    static const uint32_t obstacles[] = {FLAG_BLOCKED, FLAG_WATER, FLAG_STEEP_SLOPE, FLAG_BLOCK_LOS};
    grid *g = open_map(bounds);
    uint32_t density = random_below(random, 30);
    for (int64_t i = 0; i < rect_area(bounds) * density / 100; i++) {
        tile t = random_tile(random, bounds);
        uint32_t kind = random_below(random, 12);
        grid_add(g, t, kind < DIRECTION_COUNT ? 1U << kind : obstacles[kind - DIRECTION_COUNT]);
    }
    for (uint32_t i = random_below(random, 12); i > 0; i--) {
        tile corner = random_tile(random, bounds);
        tile far = random_tile(random, (rect){corner.x, corner.z, corner.x + 70, corner.z + 70});
        grid_fence(g, (rect){corner.x, corner.z, far.x, far.z});
        if (random_below(random, 4))
            grid_remove(g, i % 2 ? corner : far, FLAGS_WALLS);
    }
    for (int64_t i = 0; i < rect_area(bounds) / 10; i++)
        grid_occupy(g, rect_of_tile(random_tile(random, bounds)), FLAG_OCCUPIED_PLAYER);
    return g;
}
