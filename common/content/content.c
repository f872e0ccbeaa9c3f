#include "content/content.h"

#include "content/loader/loader.h"

enum {
    AREA_CELLS_MAX = 1 << 14,
    AREA_CELL_MIN_SHIFT = 4
};

const content *content_retain(const content *c)
{
    atomic_fetch_add(&c->private_part->references, 1);
    return c;
}

void content_release(const content *c)
{
    if (!c || atomic_fetch_sub(&c->private_part->references, 1) > 1)
        return;
    struct content_private *own = c->private_part;
    bool was_large = own->bundle.size >= LARGE_BUNDLE_BYTES;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        json_decref(own->source.of[i]);
    if (own->grid)
        grid_free(own->grid);
    flood_free(&((content *)c)->joined_to_lobby);
    flood_free(&((content *)c)->from_spawn);
    flood_free(&((content *)c)->to_spawn);
    buffer_free(&own->bundle);
    region_free(&own->memory);
    free(own);
    free((void *)c);
    if (was_large)
        memory_give_back();
}

void index_areas(content *c)
{
    area_index *index = &c->private_part->areas;
    rect all = RECT_EMPTY;
    vector_each (area, &c->areas)
        all = rect_union(all, area->bounds);
    index->bounds = all;
    if (rect_is_empty(all))
        return;
    int32_t cells;
    for (index->shift = AREA_CELL_MIN_SHIFT;; index->shift++) {
        index->columns = ((all.max_x - all.min_x) >> index->shift) + 1;
        cells = index->columns * (((all.max_z - all.min_z) >> index->shift) + 1);
        if (cells <= AREA_CELLS_MAX)
            break;
    }

    region *memory = &c->private_part->memory;
    uint32_t *starts = region_new(memory, (size_t)cells + 1, sizeof *starts);
    VECTOR(uint16_t) places = {0};
    vector_reserve(&places, 1);
    int32_t side = 1 << index->shift;
    for (int32_t i = 0; i < cells; i++) {
        tile corner = {all.min_x + i % index->columns * side, all.min_z + i / index->columns * side};
        rect cell = {corner.x, corner.z, corner.x + side - 1, corner.z + side - 1};
        for (uint32_t place = 0; place < c->areas.count; place++) {
            int64_t shared = rect_area(rect_intersection(cell, c->areas.items[place].bounds));
            if (shared)
                *vector_push(&places) = (uint16_t)place;
            if (shared == rect_area(cell)) /* it hides every larger area here */
                break;
        }
        starts[i + 1] = places.count;
    }
    index->starts = starts;
    index->places = region_copy(memory, places.items, places.count * sizeof *places.items);
    vector_free(&places);
}

const area_definition *content_area_at(const content *c, tile at)
{
    const area_index *index = &c->private_part->areas;
    if (!rect_contains(index->bounds, at))
        return NULL;
    int32_t cell = ((at.z - index->bounds.min_z) >> index->shift) * index->columns +
                   ((at.x - index->bounds.min_x) >> index->shift);
    for (uint32_t i = index->starts[cell]; i < index->starts[cell + 1]; i++) {
        const area_definition *area = &c->areas.items[index->places[i]];
        if (rect_contains(area->bounds, at))
            return area;
    }
    return NULL;
}

area_kind content_area_kind_at(const content *c, tile at)
{
    const area_definition *area = content_area_at(c, at);
    return area ? area->kind : AREA_PLAIN;
}

const arena_definition *content_arena_at(const content *c, tile at)
{
    vector_each (arena, &c->arenas)
        if (rect_contains(arena->floor, at))
            return arena;
    return NULL;
}

const arena_definition *content_arena(const content *c, int32_t id)
{
    vector_each (arena, &c->arenas)
        if (arena->id == id)
            return arena;
    return NULL;
}

const portal_definition *content_portal(const content *c, symbol object, tile corner)
{
    uint32_t low = 0;
    for (uint32_t high = c->portals.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const portal_definition *portal = &c->portals.items[middle];
        tile at = rect_corner(portal->footprint);
        if (tile_equals(at, corner))
            return portal->object == object ? portal : NULL;
        if (tile_compare(at, corner) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool is_among(symbol_list ids, symbol id)
{
    vector_each (each, &ids)
        if (*each == id)
            return true;
    return false;
}

bool kit_set_has_prayer(const kit_set_definition *set, const prayer_definition *prayer)
{
    return !set || (set->names_prayers ? is_among(set->prayers, prayer->id) : !prayer->opt_in);
}

bool kit_set_has_spell(const kit_set_definition *set, const spell_definition *spell)
{
    return !set || (set->names_spells ? is_among(set->spells, spell->id) : !spell->opt_in);
}
