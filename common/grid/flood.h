/* Flood fill: all the tiles that a walker can reach from one, at any distance. A route search sees only its
 * window. */
#pragma once

#include "grid/grid.h"

/* Zeroed, it has no tile. */
typedef struct {
    rect bounds;
    uint8_t *bits; /* row by row */
} flood;

/* By the terrain alone. It takes time for each tile that it reaches, so keep it off a tick. */
flood flood_from(const grid *g, tile start);
/* Adds all that can be walked to from one more tile of the same grid. */
void flood_spread(flood *f, const grid *g, tile start);
/* The tiles that two floods of one grid share. */
flood flood_overlap(const flood *a, const flood *b);
bool flood_has(const flood *f, tile t);
void flood_free(flood *f);
