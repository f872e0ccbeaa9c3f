#include "grid/tile.h"

#include <math.h>

bool tile_from_position(double x, double z, tile *out, problem *why)
{
    if (!isfinite(x) || !isfinite(z))
        return problem_set(why, "%s must be a finite number", isfinite(x) ? "z" : "x");
    *out = (tile){(int32_t)floor(CLAMPED(x, -TILE_LIMIT, TILE_LIMIT)),
                  (int32_t)floor(CLAMPED(z, -TILE_LIMIT, TILE_LIMIT))};
    return true;
}

int32_t footprint_tiles(double extent, double scale)
{
    double tiles = round(extent * scale);
    return tiles >= 1 ? (int32_t)LESSER(tiles, 2 * TILE_LIMIT + 1) : 1;
}
