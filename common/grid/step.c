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
    return storage_is_linked(g, from, d) ||
           ((storage_flags(g, from) & FLAGS_NO_FOOTING) && can_leave_blocked_tile(g, from, d));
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
        if (!rect_contains(body, t) && (grid_flags(g, t) & flags))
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

uint32_t step_chase_choices(rect body, rect target, direction out[4])
{
    int32_t dx = gap(body.min_x, body.max_x, target.min_x, target.max_x);
    int32_t dz = gap(body.min_z, body.max_z, target.min_z, target.max_z);
    if (dx == 0 && dz == 0)
        return ways_out(body, target, out);
    bool x_first = abs(dx) >= abs(dz);
    const direction ways[] = {
        dx && dz ? direction_of(dx, dz) : DIRECTION_NONE,
        x_first ? direction_of(dx, 0) : direction_of(0, dz),
        x_first ? direction_of(0, dz) : direction_of(dx, 0),
    };
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (ways[i] != DIRECTION_NONE && !rect_overlaps(rect_step(body, ways[i]), target))
            out[count++] = ways[i];
    return count;
}

direction step_chase(const grid *g, rect body, rect target, uint32_t avoid_flags)
{
    direction choices[4];
    uint32_t count = step_chase_choices(body, target, choices);
    for (uint32_t i = 0; i < count; i++)
        if (step_is_legal_for_body(g, body, choices[i]) && !step_enters(g, body, choices[i], avoid_flags))
            return choices[i];
    return DIRECTION_NONE;
}
