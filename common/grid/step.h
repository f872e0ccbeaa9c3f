/* Which single steps the terrain allows, for bodies of any size, and the naive chase of NPCs. */
#pragma once

#include "grid/grid.h"

/* Terrain only. The tile that is left may itself be blocked. */
bool step_is_legal(const grid *g, tile from, direction d);
/* Every tile of the body must be able to take the step. */
bool step_is_legal_for_body(const grid *g, rect body, direction d);
/* Whether the step would bring the body onto a tile, not under it now, that has any of `flags`. */
bool step_enters(const grid *g, rect body, direction d, uint32_t flags);

/* The steps that a naive chaser tries, in order: the diagonal, the axis with farther to go (x on a tie), the
 * other axis. None leads onto the target. From on top of the target, they are the ways out, shortest first.
 * Returns how many. The caller takes the first that is legal and that its own rules allow, or stands. */
uint32_t step_chase_choices(rect body, rect target, direction out[4]);
/* The first choice that is legal and enters none of `avoid_flags`, or DIRECTION_NONE. */
direction step_chase(const grid *g, rect body, rect target, uint32_t avoid_flags);
