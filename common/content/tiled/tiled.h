/* Maps of the Tiled editor, in XML (.tmx) or JSON (.tmj), as collision flags and a list of objects. A map is
 * orthogonal, with one cell a tile and its top row to the north. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "base/region.h"
#include "base/vector.h"
#include "grid/grid.h"

#include <jansson.h>

enum {
    TILED_CELLS_MAX = 64 << 20,  /* over all layers of all maps that one reader reads */
    TILED_ELEMENTS_MAX = 500000, /* of XML, apart from the cells of layers */
    TILED_TILESETS_MAX = 256,
    TILED_OBJECTS_MAX = 20000,
    TILED_NAME_MAX_BYTES = 256, /* of an object, and its class */
    TILED_PROPERTIES_MAX = 100, /* of one map, layer, tile or object */
};

typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t size;
} tiled_file;

/* These go by the name, and for one that ends in .json or .xml by a glance at the text. */
bool tiled_is_map(tiled_file file);
bool tiled_is_tileset_or_template(tiled_file file);

/* Calls `found` with the path of each tileset and template that a map names. A broken map names none. */
void tiled_list_files(tiled_file map, void (*found)(void *context, const char *path), void *context);

/* Set the first two members, and free it after its maps. */
typedef struct {
    /* Appends a tileset or a template. Its path is the map's folder joined to the name that the map gives. */
    bool (*open)(void *context, const char *path, buffer *bytes, problem *why);
    void *context;
    json_t *opened; /* by path */
    size_t cells;
} tiled_reader;

void tiled_reader_free(tiled_reader *reader);

typedef struct {
    int32_t id;
    const char *class_name, *name; /* "" for none */
    tile at;                       /* under its centre */
    rect covered;                  /* empty unless it is an upright rectangle */
    json_t *properties;            /* values by name; one that names another object is {"object": ID} */
} tiled_object;

typedef struct {
    rect bounds;
    uint32_t *flags; /* row by row, from the south-west */
    json_t *properties;
    VECTOR(tiled_object) objects;
    VECTOR(const char *) notes; /* on what the map has that the game does not read */
    region memory;
} tiled_map;

/* The caller frees `out` either way. */
bool tiled_read(tiled_reader *reader, tiled_file file, tiled_map *out, problem *why);
uint32_t tiled_flags_at(const tiled_map *map, tile at);
void tiled_map_free(tiled_map *map);
