/* What a map's tilesets say of their tiles. */
#include "content/tiled/private.h"

static int by_number(const void *a, const void *b)
{
    uint32_t first = ((const known_tile *)a)->number, second = ((const known_tile *)b)->number;
    return (first > second) - (first < second);
}

const json_t *tiled_tileset_of(const reading *r, uint32_t cell)
{
    const known_tileset *holder = NULL;
    vector_each (each, &r->tilesets)
        if (each->first_number <= (cell & CELL_TILE) &&
            (!holder || each->first_number > holder->first_number))
            holder = each;
    return holder ? holder->source : NULL;
}

static bool read_tiles(reading *r, const known_tileset *set)
{
    const json_t *tiles = json_object_get(set->source, "tiles");
    if (json_object_size(tiles) || json_object_get(set->source, "tileproperties"))
        return problem_set(r->why, "it is in the JSON of Tiled 1.1 or older; save it with a later Tiled");
    if (r->tiles.count + json_array_size(tiles) > TILED_ELEMENTS_MAX)
        return problem_set(r->why, "the tilesets describe more than %d tiles", TILED_ELEMENTS_MAX);
    uint32_t own_flags = 0;
    bool has_shapes = false;
    if (!tiled_add_flags(r, set->source, &own_flags))
        return false;
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        known_tile known = {.source = json_array_get(tiles, i)};
        int32_t id = 0;
        if (!tiled_whole(known.source, "id", 0, CELL_TILE, &id, r->why) ||
            !tiled_add_flags(r, known.source, &known.flags))
            return tiled_fail_in(r->why, "tile %d", id);
        known.number = set->first_number + (uint32_t)id;
        has_shapes |= !known.flags && json_object_get(known.source, "objectgroup");
        if (known.number <= CELL_TILE && tiled_tileset_of(r, known.number) == set->source)
            *vector_push(&r->tiles) = known;
    }
    const char *name = tiled_text(set->source, "name");
    if (own_flags)
        *vector_push(&r->map->notes) =
            region_printf(&r->map->memory,
                          "tileset \"%.60s\": its own properties do not count; set them on its tiles", name);
    if (has_shapes)
        *vector_push(&r->map->notes) = region_printf(
            &r->map->memory,
            "tileset \"%.60s\": collision shapes do not count; give those tiles the property blocked", name);
    return true;
}

bool tiled_read_tilesets(reading *r, const json_t *document)
{
    const json_t *listed = json_object_get(document, "tilesets");
    if (json_array_size(listed) > TILED_TILESETS_MAX)
        return problem_set(r->why, "it has more than %d tilesets", TILED_TILESETS_MAX);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *source = json_array_get(listed, i);
        int32_t first = 1;
        if (!tiled_whole(source, "firstgid", 1, CELL_TILE, &first, r->why))
            return tiled_fail_in(r->why, "tileset %zu", i + 1);
        if (*tiled_text(source, "source"))
            source = tiled_open(r, tiled_text(source, "source"), "tileset");
        if (!source)
            return false;
        *vector_push(&r->tilesets) = (known_tileset){(uint32_t)first, source};
    }
    vector_each (set, &r->tilesets)
        if (!read_tiles(r, set))
            return tiled_fail_in(r->why, "tileset \"%.60s\"", tiled_text(set->source, "name"));
    if (r->tiles.count)
        qsort(r->tiles.items, r->tiles.count, sizeof *r->tiles.items, by_number);
    return true;
}

const known_tile *tiled_find_tile(const reading *r, uint32_t cell)
{
    known_tile wanted = {.number = cell & CELL_TILE};
    return r->tiles.count ? bsearch(&wanted, r->tiles.items, r->tiles.count, sizeof wanted, by_number) : NULL;
}

static uint32_t swapped(uint32_t flags, uint32_t a, uint32_t b)
{
    return (flags & ~(a | b)) | (flags & a ? b : 0) | (flags & b ? a : 0);
}

/* Tiled flips over the diagonal from the top left first, and then the other two ways. */
uint32_t tiled_flags_of_cell(const reading *r, uint32_t cell)
{
    const known_tile *known = tiled_find_tile(r, cell);
    uint32_t flags = known ? known->flags : 0;
    if (cell & CELL_FLIPPED_DIAGONALLY)
        flags = swapped(swapped(flags, FLAG_WALL_NORTH, FLAG_WALL_WEST), FLAG_WALL_SOUTH, FLAG_WALL_EAST);
    if (cell & CELL_FLIPPED_HORIZONTALLY)
        flags = swapped(flags, FLAG_WALL_EAST, FLAG_WALL_WEST);
    if (cell & CELL_FLIPPED_VERTICALLY)
        flags = swapped(flags, FLAG_WALL_NORTH, FLAG_WALL_SOUTH);
    return flags;
}
