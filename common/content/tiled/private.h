/* What the parts of the Tiled reader share. XML is first turned into the tree that Tiled's JSON has. */
#pragma once

#include "content/tiled/tiled.h"

/* The top four bits of a cell. The fourth is for hexagonal maps. */
#define CELL_FLIPPED_HORIZONTALLY 0x80000000U
#define CELL_FLIPPED_VERTICALLY 0x40000000U
#define CELL_FLIPPED_DIAGONALLY 0x20000000U
#define CELL_TILE 0x0fffffffU

/* A tile of which its tileset says something. */
typedef struct {
    uint32_t number; /* as cells give it */
    uint32_t flags;
    const json_t *source;
} known_tile;

typedef struct {
    uint32_t first_number;
    const json_t *source;
} known_tileset;

/* One map, as it is being read. */
typedef struct {
    tiled_reader *reader;
    const char *path;
    tiled_map *map;
    problem *why;
    double cell_width, cell_height; /* in pixels */
    rect cells; /* that are the map: x is the column and z the row, which counts downwards */
    VECTOR(known_tileset) tilesets;
    VECTOR(known_tile) tiles; /* in the order of their numbers */
    json_t *unread;           /* a set of the names of properties that mean nothing */
} reading;

/* What a layer has together with the groups around it. */
typedef struct {
    uint32_t flags;
    double offset_x, offset_y;
} layer_setting;

/* xml.c: a new tree, or NULL. */
json_t *tiled_parse_xml(const uint8_t *bytes, size_t size, problem *why);

/* files.c */

/* A new tree, or NULL. `type` is "map", "tileset" or "template". */
json_t *tiled_parse(tiled_file file, const char *type, problem *why);
/* The reader owns the result. NULL, with the cause, if it cannot be read. */
const json_t *tiled_open(reading *r, const char *name, const char *type);

/* values.c */

/* "" where there is no such text. */
const char *tiled_text(const json_t *object, const char *key);
/* Leaves `out` as it is where the key is absent. */
bool tiled_number(const json_t *object, const char *key, double low, double high, double *out, problem *why);
bool tiled_whole(const json_t *object, const char *key, int32_t low, int32_t high, int32_t *out,
                 problem *why);
/* Lays the properties of a map, layer, tile or object over `into`. */
bool tiled_add_properties(const json_t *owner, json_t *into, problem *why);
/* Adds to `flags` those that the owner's properties set. */
bool tiled_add_flags(reading *r, const json_t *owner, uint32_t *flags);
/* 0 if a property of that name sets no flag. */
uint32_t tiled_flag_named(const char *name);
/* Puts a place, such as `layer "Walls"`, before the cause. Gives false. */
bool tiled_fail_in(problem *why, const char *format, ...) PRINTF_LIKE(2, 3);

/* cells.c: decodes the `count` cells of a layer, or of a chunk of it. */
bool tiled_decode_cells(const json_t *layer, const json_t *data, uint32_t *cells, size_t count, problem *why);

/* tilesets.c */
bool tiled_read_tilesets(reading *r, const json_t *document);
/* NULL if its tileset says nothing of it. */
const known_tile *tiled_find_tile(const reading *r, uint32_t cell);
/* NULL if no tileset holds it. */
const json_t *tiled_tileset_of(const reading *r, uint32_t cell);
/* With the walls turned as the cell flips its tile. */
uint32_t tiled_flags_of_cell(const reading *r, uint32_t cell);

/* objects.c */
bool tiled_read_objects(reading *r, const json_t *layer, layer_setting setting);
/* The game's tile for a column and a row. */
static inline tile tiled_tile_at(const reading *r, int32_t column, int32_t row)
{
    return (tile){r->map->bounds.min_x + (column - r->cells.min_x),
                  r->map->bounds.min_z + (r->cells.max_z - row)};
}
