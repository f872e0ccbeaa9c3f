#include "grid/sight.h"

#include "grid/storage.h"

/* A diagonal passes the end of a wall, but not a corner wall, nor a wall that shuts both ways round. */
static bool wall_between(uint32_t from_flags, uint32_t to_flags, direction d)
{
    if (from_flags >> d & 1U)
        return true;
    if (direction_is_straight(d))
        return false;
    direction left = (d + DIRECTION_COUNT - 1) % DIRECTION_COUNT;
    direction right = (d + 1) % DIRECTION_COUNT;
    return (from_flags >> left | to_flags >> direction_opposite(right)) &
           (from_flags >> right | to_flags >> direction_opposite(left)) & 1U;
}

bool sight_is_clear(const grid *g, tile a, tile b)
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
    direction across = direction_of(dx, dz);
    int32_t error = 0;
    uint32_t flags = storage_flags(g, at);
    for (int32_t i = 1; i <= length; i++) {
        error += 2 * drift;
        direction d = error > length ? across : along;
        error -= error > length ? 2 * length : 0;
        at = tile_step(at, d);
        uint32_t next = storage_flags(g, at);
        if (wall_between(flags, next, d) || (i < length && (next & (FLAGS_STOP_SIGHT | FLAG_OUTSIDE))))
            return false;
        flags = next;
    }
    return true;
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

bool reach_melee(const grid *g, rect attacker, rect target, int32_t reach)
{
    bool share_columns = attacker.min_x <= target.max_x && target.min_x <= attacker.max_x;
    bool share_rows = attacker.min_z <= target.max_z && target.min_z <= attacker.max_z;
    return (reach > 1 || share_columns || share_rows) && reach_ranged(g, attacker, target, reach);
}

bool reach_ranged(const grid *g, rect attacker, rect target, int32_t reach)
{
    int32_t distance = rect_distance(attacker, target);
    return distance > 0 && distance <= reach && sight_between(g, attacker, target);
}

bool reach_object(const grid *g, tile user, rect object)
{
    tile nearest = rect_nearest(object, user);
    return tile_distance(user, nearest) <= 1 && sight_is_clear(g, user, nearest);
}
