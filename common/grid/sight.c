#include "grid/sight.h"

#include "grid/storage.h"

enum {
    FLOOD_SIDE_MAX = 40
};

/* Whether a wall shuts the way between two diagonal neighbours that goes `first` and then `second`. */
static bool detour_is_walled(uint32_t from_flags, uint32_t to_flags, direction first, direction second)
{
    return (from_flags >> first | to_flags >> direction_opposite(second)) & 1U;
}

/* One step of a line. `lean` tells on which side of the corner a diagonal step's true line passes, and is 0
 * if it goes right through it, where either side will do. */
static bool step_is_walled(uint32_t from_flags, uint32_t to_flags, tile step, bool is_flat, int32_t lean)
{
    if (from_flags >> direction_of(step.x, step.z) & 1U)
        return true;
    if (step.x == 0 || step.z == 0)
        return false;
    direction along = is_flat ? direction_of(step.x, 0) : direction_of(0, step.z);
    direction aside = is_flat ? direction_of(0, step.z) : direction_of(step.x, 0);
    return (lean > 0 || detour_is_walled(from_flags, to_flags, along, aside)) &&
           (lean < 0 || detour_is_walled(from_flags, to_flags, aside, along));
}

/* `end` is not west of `at`. */
static bool line_is_clear(const grid *g, tile at, tile end)
{
    int32_t dx = end.x - at.x;
    int32_t dz = abs(end.z - at.z);
    int32_t length = GREATER(dx, dz);
    int32_t drift = LESSER(dx, dz);
    bool is_flat = dx >= dz;
    tile across = {1, end.z < at.z ? -1 : 1};
    tile along = {is_flat, is_flat ? 0 : across.z};
    const grid_chunk *chunk = storage_chunk(g, at);
    uint32_t flags = storage_sight_flags(g, chunk, at);
    for (int32_t left = length, error = 0; left > 0; left--) {
        error += 2 * drift;
        bool is_diagonal = error > length;
        tile step = is_diagonal ? across : along;
        tile to = {at.x + step.x, at.z + step.z};
        if (!storage_share_chunk(at, to))
            chunk = storage_chunk(g, to);
        uint32_t next = storage_sight_flags(g, chunk, to);
        if ((flags | next) && ((left > 1 && (next & (FLAGS_STOP_SIGHT | FLAG_OUTSIDE))) ||
                               step_is_walled(flags, next, step, is_flat, error - drift - length)))
            return false;
        error -= is_diagonal ? 2 * length : 0;
        flags = next;
        at = to;
    }
    return true;
}

bool sight_is_clear(const grid *g, tile a, tile b)
{
    /* Bresenham's ties depend on the end that it starts from, so it always starts from the same one. */
    bool swap = a.x > b.x || (a.x == b.x && a.z > b.z);
    return storage_both_in_clearing(g, a, b) || line_is_clear(g, swap ? b : a, swap ? a : b);
}

bool sight_between(const grid *g, rect a, rect b)
{
    /* Where the bodies face each other along an axis, any of the facing pairs will do. */
    rect shared = rect_intersection(a, b);
    tile first = {shared.min_x, shared.min_z};
    tile last = {GREATER(shared.min_x, shared.max_x), GREATER(shared.min_z, shared.max_z)};
    rect lanes = {first.x, first.z, last.x, last.z};
    rect_each (t, lanes)
        if (sight_is_clear(g, rect_nearest(a, t), rect_nearest(b, t)))
            return true;
    return false;
}

/* A flood fill by every step that some line could take. It goes depth first, so on open ground it soon comes
 * to the edge. */
rect sight_bounds(const grid *g, rect body, int32_t reach)
{
    rect all = rect_grown(body, reach);
    if (GREATER(all.max_x - all.min_x, all.max_z - all.min_z) >= FLOOD_SIDE_MAX ||
        rect_overlaps(g->clearing, body))
        return all;
    uint64_t visited[FLOOD_SIDE_MAX] = {0};
    tile stack[FLOOD_SIDE_MAX * FLOOD_SIDE_MAX];
    size_t count = 0;
    rect_each (t, body) {
        visited[t.z - all.min_z] |= UINT64_C(1) << (t.x - all.min_x);
        stack[count++] = t;
    }
    rect seen = body;
    while (count > 0) {
        tile at = stack[--count];
        if (!rect_contains(rect_grown(all, -1), at))
            return all;
        uint32_t flags = storage_sight_flags(g, storage_chunk(g, at), at);
        for (direction d = 0; d < DIRECTION_COUNT; d++) {
            tile to = tile_step(at, d);
            uint64_t bit = UINT64_C(1) << (to.x - all.min_x);
            if (visited[to.z - all.min_z] & bit)
                continue;
            uint32_t next = storage_sight_flags(g, storage_chunk(g, to), to);
            if ((flags | next) && step_is_walled(flags, next, tile_step((tile){0, 0}, d), true, 0))
                continue;
            visited[to.z - all.min_z] |= bit;
            seen = rect_union(seen, rect_of_tile(to));
            if (!(next & (FLAGS_STOP_SIGHT | FLAG_OUTSIDE)))
                stack[count++] = to;
        }
    }
    return seen;
}

bool reach_object(const grid *g, tile user, rect object)
{
    tile nearest = rect_nearest(object, user);
    return tile_distance(user, nearest) <= 1 && sight_is_clear(g, user, nearest);
}
