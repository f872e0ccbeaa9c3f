#include "grid/flood.h"

#include "base/vector.h"
#include "grid/step.h"

#include <limits.h>

typedef VECTOR(tile) tile_list;

static size_t place_of(const flood *f, tile t)
{
    size_t width = (size_t)f->bounds.max_x - (size_t)f->bounds.min_x + 1;
    return (size_t)(t.z - f->bounds.min_z) * width + (size_t)(t.x - f->bounds.min_x);
}

bool flood_has(const flood *f, tile t)
{
    return f->bits && rect_contains(f->bounds, t) &&
           f->bits[place_of(f, t) / CHAR_BIT] >> place_of(f, t) % CHAR_BIT & 1U;
}

static void visit(flood *f, tile_list *frontier, tile t)
{
    f->bits[place_of(f, t) / CHAR_BIT] |= (uint8_t)(1U << place_of(f, t) % CHAR_BIT);
    *vector_push(frontier) = t;
}

static size_t bytes_of(rect bounds)
{
    return (size_t)rect_area(bounds) / CHAR_BIT + 1;
}

void flood_spread(flood *f, const grid *g, tile start)
{
    if (!grid_is_walkable(g, start) || flood_has(f, start))
        return;
    if (!f->bits)
        *f = (flood){grid_bounds(g), memory_new(bytes_of(grid_bounds(g)), 1)};
    tile_list frontier = {0};
    tile_list next = {0};
    visit(f, &frontier, start);
    while (frontier.count > 0) {
        /* A diagonal step needs both straight ways round it, so it reaches nothing more. */
        vector_each (from, &frontier)
            for (direction d = NORTH; d < DIRECTION_COUNT; d += 2)
                if (!flood_has(f, tile_step(*from, d)) && step_is_legal(g, *from, d))
                    visit(f, &next, tile_step(*from, d));
        tile_list spent = frontier;
        frontier = next;
        next = spent;
        vector_clear(&next);
    }
    vector_free(&frontier);
    vector_free(&next);
}

flood flood_from(const grid *g, tile start)
{
    flood f = {0};
    flood_spread(&f, g, start);
    return f;
}

flood flood_overlap(const flood *a, const flood *b)
{
    if (!a->bits || !b->bits)
        return (flood){0};
    size_t size = bytes_of(a->bounds);
    flood both = {a->bounds, memory_new(size, 1)};
    /* Pages that are never written take no memory, and a world of far islands is mostly such pages. */
    for (size_t i = 0; i < size; i++)
        if (a->bits[i] & b->bits[i])
            both.bits[i] = a->bits[i] & b->bits[i];
    return both;
}

void flood_free(flood *f)
{
    free(f->bits);
    *f = (flood){0};
}
