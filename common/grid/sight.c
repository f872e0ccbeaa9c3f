#include "grid/sight.h"

#include "grid/storage.h"

/* Whether a wall shuts the way between two diagonal neighbours that goes `first` and then `second`. */
static bool detour_is_walled(uint32_t from_flags, uint32_t to_flags, direction first, direction second)
{
    return (from_flags >> first | to_flags >> direction_opposite(second)) & 1U;
}

static bool line_is_clear(const grid *g, tile a, tile b)
{
    /* Bresenham's ties depend on the end that it starts from, so it always starts from the same one. */
    bool swap = a.x > b.x || (a.x == b.x && a.z > b.z);
    tile at = swap ? b : a;
    tile end = swap ? a : b;
    int32_t dx = end.x - at.x;
    int32_t dz = end.z - at.z;
    int32_t length = tile_distance(a, b);
    int32_t drift = LESSER(dx, abs(dz));
    direction along = dx >= abs(dz) ? direction_of(dx, 0) : direction_of(0, dz);
    direction aside = dx >= abs(dz) ? direction_of(0, dz) : direction_of(dx, 0);
    direction across = direction_of(dx, dz);
    int32_t error = 0;
    uint32_t flags = storage_sight_flags(g, at);
    for (int32_t i = 1; i <= length; i++) {
        error += 2 * drift;
        direction d = error > length ? across : along;
        at = tile_step(at, d);
        uint32_t next = storage_sight_flags(g, at);
        if ((flags >> d & 1U) || (i < length && (next & (FLAGS_STOP_SIGHT | FLAG_OUTSIDE))))
            return false;
        if (error > length) {
            /* The true line passes on one side of the corner, or right through it, where either side will do.
             */
            int32_t lean = error - drift - length;
            if ((lean > 0 || detour_is_walled(flags, next, along, aside)) &&
                (lean < 0 || detour_is_walled(flags, next, aside, along)))
                return false;
            error -= 2 * length;
        }
        flags = next;
    }
    return true;
}

/* Whether nothing in the box between two tiles of one chunk bears on sight. */
static bool box_is_clear(const grid *g, tile a, tile b)
{
    if ((uint32_t)((a.x ^ b.x) | (a.z ^ b.z)) >= CHUNK_SIZE)
        return false;
    const uint64_t *rows = storage_chunk(g, a)->clear;
    uint64_t hindered = 0;
    for (int32_t z = LESSER(a.z, b.z); z <= GREATER(a.z, b.z); z++)
        hindered |= ~rows[(uint32_t)z % CHUNK_SIZE];
    return hindered >> (uint32_t)LESSER(a.x, b.x) % CHUNK_SIZE << (CHUNK_SIZE - 1 - abs(a.x - b.x)) == 0;
}

bool sight_is_clear(const grid *g, tile a, tile b)
{
    return storage_both_in_clearing(g, a, b) || box_is_clear(g, a, b) || line_is_clear(g, a, b);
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

bool reach_object(const grid *g, tile user, rect object)
{
    tile nearest = rect_nearest(object, user);
    return tile_distance(user, nearest) <= 1 && sight_is_clear(g, user, nearest);
}
