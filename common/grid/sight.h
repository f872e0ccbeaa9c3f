/* Who can see and touch what. Every answer is the same from both ends, and occupants are never in the way. */
#pragma once

#include "grid/grid.h"

/* A Bresenham line: stopped by FLAGS_STOP_SIGHT on a tile between the ends, or by a wall that it crosses. */
bool sight_is_clear(const grid *g, tile a, tile b);
/* Sight between the nearest tiles of two bodies: any pair of them, where several face each other. */
bool sight_between(const grid *g, rect a, rect b);
/* A rectangle around every tile within `reach` that can see the body. It is smaller than the reach allows
 * only if the body is shut in. */
rect sight_bounds(const grid *g, rect body, int32_t reach);

/* Whether an attack that has sight reaches. Melee of reach 1 needs a shared edge; a longer reach also works
 * diagonally. Overlapping bodies reach nothing. */
static inline bool reach_spans(rect attacker, rect target, int32_t reach, bool melee)
{
    int32_t dx = GREATER(attacker.min_x - target.max_x, target.min_x - attacker.max_x);
    int32_t dz = GREATER(attacker.min_z - target.max_z, target.min_z - attacker.max_z);
    int32_t distance = GREATER(dx, dz);
    bool lacks_edge = melee & (reach <= 1) & (LESSER(dx, dz) > 0);
    return (distance > 0) & (distance <= reach) & !lacks_edge;
}

/* Whether an object can be used from a tile: on or next to it, diagonals too, with no wall between. */
bool reach_object(const grid *g, tile user, rect object);
