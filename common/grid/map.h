/* Terrain as a document: {"bounds": {"minX", "minZ", "maxX", "maxZ"}, "tiles": [[x, z, flags], ...]}.
 * The bounds are inclusive, and tiles that are not listed are open ground. */
#pragma once

#include "grid/grid.h"

#include <jansson.h>

enum {
    MAP_TILES_MAX = 2048 * 2048
}; /* within the bounds of one map */

/* Told of each fault: `field` is a path such as "tiles[12]", and `message` says what was expected. */
typedef void map_fault_handler(void *context, const char *field, const char *message);

/* Opens the map's bounds in `g` and adds its flags. With any fault, it reports them (the first 20, and a
 * count of the rest), leaves `g` as it was and returns false. Keys match in any letter case; other keys are
 * left alone. `bounds` may be NULL. */
bool map_read(grid *g, const json_t *document, rect *bounds, map_fault_handler *on_fault, void *context);
