/* A map's size and place, and the flags that its layers give each cell. */
#include "grid/map.h"
#include "content/tiled/private.h"
#include "content/vocabulary.h"

#include <math.h>

enum {
    CELL_PIXELS_MAX = 100000,
    OFFSET_PIXELS_MAX = 1000000,
    CELL_PLACE_MAX = 1 << 20, /* columns and rows from the corner */
    NAMES_LISTED_MAX = 8,
};

typedef struct {
    reading *reading;
    bool is_infinite;
    /* Gets each cell that is not empty. Without it, the cells are only counted. */
    void (*visit)(reading *r, tile column_and_row, uint32_t flags);
} layer_walk;

static void take_into_bounds(reading *r, tile cell, uint32_t flags UNUSED)
{
    r->cells = rect_union(r->cells, rect_of_tile(cell));
}

static size_t place_of(const tiled_map *map, tile at)
{
    return (size_t)(at.z - map->bounds.min_z) * (size_t)(map->bounds.max_x - map->bounds.min_x + 1) +
           (size_t)(at.x - map->bounds.min_x);
}

static void add_flags(reading *r, tile cell, uint32_t flags)
{
    r->map->flags[place_of(r->map, tiled_tile_at(r, cell.x, cell.z))] |= flags;
}

static bool check_size(int64_t width, int64_t height, problem *why)
{
    return width * height <= MAP_TILES_MAX ||
           problem_set(why, "it is %lld by %lld tiles, which is too large: the limit is %d tiles",
                       (long long)width, (long long)height, MAP_TILES_MAX);
}

static bool take_cells(reading *r, size_t count)
{
    r->reader->cells += count;
    return r->reader->cells <= TILED_CELLS_MAX ||
           problem_set(r->why, "too large: Tiled maps and their layers may have at most %d cells in all",
                       TILED_CELLS_MAX);
}

/* `piece` is a chunk of an infinite map's layer, or else the layer. */
static bool read_piece(const layer_walk *walk, const json_t *layer, const json_t *piece, uint32_t layer_flags)
{
    reading *r = walk->reading;
    int32_t x = 0, y = 0;
    int32_t width = walk->is_infinite ? 0 : r->cells.max_x + 1,
            height = walk->is_infinite ? 0 : r->cells.max_z + 1;
    if (!tiled_whole(piece, "x", -CELL_PLACE_MAX, CELL_PLACE_MAX, &x, r->why) ||
        !tiled_whole(piece, "y", -CELL_PLACE_MAX, CELL_PLACE_MAX, &y, r->why) ||
        !tiled_whole(piece, "width", 1, INT32_MAX, &width, r->why) ||
        !tiled_whole(piece, "height", 1, INT32_MAX, &height, r->why) || !check_size(width, height, r->why))
        return false;
    size_t count = (size_t)width * (size_t)height;
    if (!count)
        return problem_set(r->why, "a chunk needs a width and a height");
    if (!walk->is_infinite &&
        rect_area(rect_intersection(r->cells, (rect){x, y, x + width - 1, y + height - 1})) != (int64_t)count)
        return problem_set(r->why, "it reaches beyond the map");
    if (!walk->visit)
        return take_cells(r, count);

    uint32_t *cells = memory_new(count, sizeof *cells);
    bool is_decoded = tiled_decode_cells(layer, json_object_get(piece, "data"), cells, count, r->why);
    uint32_t last = 0, flags = 0;
    for (int32_t i = 0; is_decoded && i < (int32_t)count; i++) {
        if (!(cells[i] & CELL_TILE))
            continue;
        if (cells[i] != last)
            flags = layer_flags | tiled_flags_of_cell(r, last = cells[i]);
        walk->visit(r, (tile){x + i % width, y + i / width}, flags);
    }
    free(cells);
    return is_decoded;
}

static bool read_cells(const layer_walk *walk, const json_t *layer, uint32_t flags)
{
    const json_t *chunks = json_object_get(layer, "chunks");
    const char *text = tiled_text(layer, "data");
    /* An empty layer of an infinite map has no chunks. */
    if (!chunks && (!walk->is_infinite || text[strspn(text, " \t\r\n")] ||
                    json_array_size(json_object_get(layer, "data"))))
        return read_piece(walk, layer, layer, flags);
    for (size_t i = 0; i < json_array_size(chunks); i++)
        if (!read_piece(walk, layer, json_array_get(chunks, i), flags))
            return tiled_fail_in(walk->reading->why, "chunk %zu", i + 1);
    return true;
}

static void note_layer(reading *r, const json_t *layer, const char *text)
{
    *vector_push(&r->map->notes) =
        region_printf(&r->map->memory, "layer \"%.60s\": %s", tiled_text(layer, "name"), text);
}

static bool read_layers(const layer_walk *walk, const json_t *owner, layer_setting around);

static bool read_layer(const layer_walk *walk, const json_t *layer, layer_setting around)
{
    reading *r = walk->reading;
    const char *type = tiled_text(layer, "type");
    bool is_last_pass = walk->visit == add_flags;
    layer_setting own = {0};
    if (!tiled_add_flags(r, layer, &own.flags) ||
        !tiled_number(layer, "offsetx", -OFFSET_PIXELS_MAX, OFFSET_PIXELS_MAX, &own.offset_x, r->why) ||
        !tiled_number(layer, "offsety", -OFFSET_PIXELS_MAX, OFFSET_PIXELS_MAX, &own.offset_y, r->why))
        return false;
    layer_setting all = {around.flags | own.flags, around.offset_x + own.offset_x,
                         around.offset_y + own.offset_y};
    if (strcmp(type, "group") == 0)
        return read_layers(walk, layer, all);
    if (strcmp(type, "tilelayer") == 0) {
        if (is_last_pass &&
            (fabs(all.offset_x) > r->cell_width / 2 || fabs(all.offset_y) > r->cell_height / 2))
            note_layer(r, layer,
                       "its offset only moves the picture; its cells count where they are without it");
        return read_cells(walk, layer, all.flags);
    }
    if (is_last_pass && own.flags)
        note_layer(r, layer, "properties such as blocked count only on a layer of tiles");
    if (strcmp(type, "objectgroup") == 0)
        return !is_last_pass || tiled_read_objects(r, layer, all);
    return strcmp(type, "imagelayer") == 0 ||
           problem_set(r->why, "type: expected tilelayer, objectgroup, imagelayer or group");
}

static bool read_layers(const layer_walk *walk, const json_t *owner, layer_setting around)
{
    const json_t *layers = json_object_get(owner, "layers");
    if (layers && !json_is_array(layers))
        return problem_set(walk->reading->why, "layers: expected a list");
    for (size_t i = 0; i < json_array_size(layers); i++)
        if (!read_layer(walk, json_array_get(layers, i), around))
            return tiled_fail_in(walk->reading->why, "layer \"%.60s\"",
                                 tiled_text(json_array_get(layers, i), "name"));
    return true;
}

static bool read_size(reading *r, const json_t *document)
{
    int32_t width = 0, height = 0;
    if (!tiled_whole(document, "width", 1, INT32_MAX, &width, r->why) ||
        !tiled_whole(document, "height", 1, INT32_MAX, &height, r->why))
        return false;
    r->cells = (rect){0, 0, width - 1, height - 1};
    return width && height ? check_size(width, height, r->why)
                           : problem_set(r->why, "it needs a width and a height");
}

/* Counts the cells before any is unpacked. An infinite map is the smallest rectangle around those that are
 * not empty, as when Tiled makes it finite. */
static bool find_cells(layer_walk *walk, const json_t *document)
{
    reading *r = walk->reading;
    size_t earlier_cells = r->reader->cells;
    if ((!walk->is_infinite && !read_size(r, document)) || !read_layers(walk, document, (layer_setting){0})) {
        r->reader->cells = earlier_cells;
        return false;
    }
    if (!walk->is_infinite)
        return true;
    r->cells = RECT_EMPTY;
    walk->visit = take_into_bounds;
    if (!read_layers(walk, document, (layer_setting){0}))
        return false;
    if (rect_is_empty(r->cells))
        return problem_set(r->why, "it is infinite and has no tiles, so it has no size");
    return check_size(r->cells.max_x - r->cells.min_x + 1, r->cells.max_z - r->cells.min_z + 1, r->why);
}

/* Takes it out of the map's properties. It may be text, as a new property is unless one chooses otherwise. */
static bool take_origin(reading *r, const char *name, int32_t *out)
{
    const char *key;
    json_t *value;
    json_object_foreach (r->map->properties, key, value) {
        if (!term_same(key, name))
            continue;
        json_t *parsed =
            json_is_string(value) ? json_loads(json_string_value(value), JSON_DECODE_ANY, NULL) : NULL;
        json_t *holder = json_pack("{sO}", name, parsed ? parsed : value);
        bool is_whole = tiled_whole(holder, name, -TILE_LIMIT, TILE_LIMIT, out, r->why);
        json_decref(holder);
        json_decref(parsed);
        json_object_del(r->map->properties, key);
        return is_whole;
    }
    return true;
}

static bool place_map(reading *r)
{
    tile origin = {0, 0};
    if (!take_origin(r, "originX", &origin.x) || !take_origin(r, "originZ", &origin.z))
        return false;
    rect bounds = {origin.x, origin.z, origin.x + (r->cells.max_x - r->cells.min_x),
                   origin.z + (r->cells.max_z - r->cells.min_z)};
    if (bounds.max_x > TILE_LIMIT || bounds.max_z > TILE_LIMIT)
        return problem_set(r->why, "it reaches (%d, %d), beyond the limit of %d tiles from the origin",
                           bounds.max_x, bounds.max_z, TILE_LIMIT);
    /* A map with no layers costs time too. */
    if (!take_cells(r, (size_t)rect_area(bounds)))
        return false;
    r->map->bounds = bounds;
    r->map->flags = memory_new((size_t)rect_area(bounds), sizeof *r->map->flags);
    return true;
}

static void note_what_is_unread(reading *r)
{
    buffer names = {0};
    size_t listed = 0;
    const char *name;
    json_t *value;
    json_object_foreach (r->unread, name, value)
        if (listed++ < NAMES_LISTED_MAX)
            buffer_printf(&names, "%s%.40s", names.size ? ", " : "", name);
    if (listed)
        *vector_push(&r->map->notes) =
            region_printf(&r->map->memory,
                          "these properties of its tiles and layers do not stop walking or sight: %s%s. "
                          "Those that do are blocked, "
                          "water, slope, blocksSight, wallNorth, wallEast, wallSouth and wallWest",
                          buffer_text(&names), listed > NAMES_LISTED_MAX ? " and more" : "");
    buffer_free(&names);
    uint32_t any = 0;
    for (int64_t i = 0; i < rect_area(r->map->bounds); i++)
        any |= r->map->flags[i];
    if (!any)
        *vector_push(&r->map->notes) =
            "all of it is open ground: no tile or layer has a property such as blocked";
}

static bool read_map(reading *r, const json_t *document)
{
    const char *orientation = tiled_text(document, "orientation");
    if (strcmp(orientation, "orthogonal") != 0)
        return problem_set(r->why, "its orientation is %.20s, but only orthogonal maps can be read",
                           *orientation ? orientation : "missing");
    if (!tiled_number(document, "tilewidth", 1, CELL_PIXELS_MAX, &r->cell_width, r->why) ||
        !tiled_number(document, "tileheight", 1, CELL_PIXELS_MAX, &r->cell_height, r->why))
        return false;
    if (!r->cell_width || !r->cell_height)
        return problem_set(r->why, "it needs a tilewidth and a tileheight");
    const json_t *infinite = json_object_get(document, "infinite");
    layer_walk walk = {r, json_is_true(infinite) || json_number_value(infinite) != 0, NULL};
    if (!tiled_add_properties(document, r->map->properties, r->why) || !find_cells(&walk, document) ||
        !place_map(r) || !tiled_read_tilesets(r, document))
        return false;
    walk.visit = add_flags;
    if (!read_layers(&walk, document, (layer_setting){0}))
        return false;
    note_what_is_unread(r);
    return true;
}

bool tiled_read(tiled_reader *reader, tiled_file file, tiled_map *out, problem *why)
{
    *out = (tiled_map){.properties = json_object()};
    reading r = {.reader = reader, .path = file.path, .map = out, .why = why, .unread = json_object()};
    json_t *document = tiled_parse(file, "map", why);
    bool is_read = document && read_map(&r, document);
    json_decref(document);
    json_decref(r.unread);
    vector_free(&r.tilesets);
    vector_free(&r.tiles);
    return is_read;
}

uint32_t tiled_flags_at(const tiled_map *map, tile at)
{
    return map->flags[place_of(map, at)];
}

void tiled_map_free(tiled_map *map)
{
    vector_each (object, &map->objects)
        json_decref(object->properties);
    vector_free(&map->objects);
    vector_free(&map->notes);
    json_decref(map->properties);
    free(map->flags);
    region_free(&map->memory);
}
