#include "grid/step.h"

#include "grid/storage.h"

/* An object can be placed on a walker. It has no links, so its square is judged as if the tile were clear. */
static bool can_leave_blocked_tile(const grid *g, tile from, direction d)
{
    tile square;
    link_kind kind = link_of_step(from, d, &square);
    uint32_t flags[4];
    for (int32_t i = 0; i < 4; i++) {
        tile t = {square.x + i % 2, square.z + i / 2};
        flags[i] = storage_flags(g, t) & (tile_equals(t, from) ? FLAGS_WALLS : UINT32_MAX);
    }
    return links_of_square(flags[0], flags[1], flags[2], flags[3]) >> kind & 1U;
}

bool step_is_legal(const grid *g, tile from, direction d)
{
    return storage_both_in_clearing(g, from, tile_step(from, d)) || storage_is_linked(g, from, d) ||
           (!grid_is_walkable(g, from) && can_leave_blocked_tile(g, from, d));
}

bool step_is_legal_for_body(const grid *g, rect body, direction d)
{
    rect_each (t, body)
        if (!step_is_legal(g, t, d))
            return false;
    return true;
}

bool step_enters(const grid *g, rect body, direction d, uint32_t flags)
{
    rect moved = rect_step(body, d);
    rect_each (t, moved)
        if (!rect_contains(body, t) && (storage_occupancy(g, t) & flags))
            return true;
    return false;
}

static uint32_t ways_out(rect body, rect target, direction out[4])
{
    const struct {
        direction way;
        int32_t steps;
    } ways[] = {
        {WEST, body.max_x - target.min_x},
        {EAST, target.max_x - body.min_x},
        {SOUTH, body.max_z - target.min_z},
        {NORTH, target.max_z - body.min_z},
    };
    for (uint32_t i = 0; i < COUNT_OF(ways); i++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < COUNT_OF(ways); other++)
            rank += ways[other].steps < ways[i].steps || (ways[other].steps == ways[i].steps && other < i);
        out[rank] = ways[i].way;
    }
    return COUNT_OF(ways);
}

/* How far one span must move to meet another. */
static int32_t gap(int32_t from_min, int32_t from_max, int32_t to_min, int32_t to_max)
{
    return GREATER(to_min - from_max, 0) - GREATER(from_min - to_max, 0);
}

uint32_t step_choices(int32_t dx, int32_t dz, direction out[4])
{
    bool x_first = abs(dx) >= abs(dz);
    out[0] = direction_of(dx, dz);
    out[1] = x_first ? direction_of(dx, 0) : direction_of(0, dz);
    out[2] = x_first ? direction_of(0, dz) : direction_of(dx, 0);
    return dx && dz ? 3 : dx || dz;
}

uint32_t step_chase_choices(rect body, rect target, direction out[4])
{
    int32_t dx = gap(body.min_x, body.max_x, target.min_x, target.max_x);
    int32_t dz = gap(body.min_z, body.max_z, target.min_z, target.max_z);
    if (dx == 0 && dz == 0)
        return ways_out(body, target, out);
    uint32_t offered = step_choices(dx, dz, out);
    uint32_t count = 0;
    for (uint32_t i = 0; i < offered; i++)
        if (!rect_overlaps(rect_step(body, out[i]), target))
            out[count++] = out[i];
    return count;
}

bool step_has_room(const grid *g, rect body)
{
    rect_each (t, body)
        if (!grid_is_walkable(g, t) || (t.x < body.max_x && !storage_is_linked(g, t, EAST)) ||
            (t.z < body.max_z && !storage_is_linked(g, t, NORTH)))
            return false;
    return true;
}
