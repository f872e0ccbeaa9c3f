/* Which single steps the terrain allows, for bodies of any size, and the naive chase of NPCs. */
#pragma once

#include "grid/grid.h"

/* Terrain only. The tile that is left may itself be blocked. */
bool step_is_legal(const grid *g, tile from, direction d);
/* Every tile of the body must be able to take the step. */
bool step_is_legal_for_body(const grid *g, rect body, direction d);
/* Whether the step would bring the body onto a tile, not under it now, that has any of `flags`, which
 * are among FLAGS_OCCUPIED. */
bool step_enters(const grid *g, rect body, direction d, uint32_t flags);

/* Whether a body can stand there: on walkable tiles, with no wall through it. */
bool step_has_room(const grid *g, rect body);

/* The steps that a naive walker tries to cover an offset, in order: the diagonal, the axis with farther to go
 * (x on a tie), the other axis. Returns how many. The caller takes the first that it can, or stands. */
uint32_t step_choices(int32_t dx, int32_t dz, direction out[4]);
/* The same towards a target, but never onto it. From on top of it, they are the ways out, shortest first. */
uint32_t step_chase_choices(rect body, rect target, direction out[4]);
