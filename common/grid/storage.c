#include "grid/storage.h"

grid *grid_new(void)
{
    grid *g = memory_new(1, sizeof(*g));
    g->bounds = g->clearing = RECT_EMPTY;
    g->chunks.items = memory_new(1, sizeof(grid_chunk));
    g->chunks.count = g->chunks.capacity = 1;
    g->zones.items = memory_new(ZONE_FIRST_OWN, sizeof(grid_zone));
    g->zones.count = g->zones.capacity = ZONE_FIRST_OWN;
    for (size_t i = 0; i < COUNT_OF(g->zones.items->flags); i++)
        g->zones.items[ZONE_OUTSIDE].flags[i] = FLAG_OUTSIDE;
    return g;
}

static size_t directory_bytes(const grid *g)
{
    return sizeof(*g->directory) * g->chunks_wide * g->chunks_deep;
}

static size_t tally_bytes(const grid *g)
{
    return sizeof(*g->extra_holders.entries) * g->extra_holders.capacity;
}

static void *copy_of(const void *block, size_t size)
{
    return block ? memory_copy(block, size) : NULL;
}

grid *grid_clone(const grid *g)
{
    grid *clone = memory_copy(g, sizeof(*g));
    clone->directory = copy_of(g->directory, directory_bytes(g));
    clone->extra_holders.entries = copy_of(g->extra_holders.entries, tally_bytes(g));
    clone->chunks.items = memory_copy(g->chunks.items, sizeof(grid_chunk) * g->chunks.count);
    clone->chunks.capacity = g->chunks.count;
    clone->zones.items = memory_copy(g->zones.items, sizeof(grid_zone) * g->zones.count);
    clone->zones.capacity = g->zones.count;
    return clone;
}

void grid_free(grid *g)
{
    if (!g)
        return;
    free(g->directory);
    free(g->extra_holders.entries);
    vector_free(&g->chunks);
    vector_free(&g->zones);
    free(g);
}

size_t grid_memory_bytes(const grid *g)
{
    return sizeof(*g) + directory_bytes(g) + tally_bytes(g) + sizeof(grid_chunk) * g->chunks.capacity +
           sizeof(grid_zone) * g->zones.capacity;
}

void storage_cover(grid *g, rect area)
{
    if (storage_entry(g, (tile){area.min_x, area.min_z}) && storage_entry(g, (tile){area.max_x, area.max_z}))
        return;
    rect old = {g->first_chunk.x, g->first_chunk.z, g->first_chunk.x + (int32_t)g->chunks_wide - 1,
                g->first_chunk.z + (int32_t)g->chunks_deep - 1};
    rect wanted = rect_union(old, (rect){area.min_x >> CHUNK_SHIFT, area.min_z >> CHUNK_SHIFT,
                                         area.max_x >> CHUNK_SHIFT, area.max_z >> CHUNK_SHIFT});
    uint32_t *entries = g->directory;
    g->first_chunk = (tile){wanted.min_x, wanted.min_z};
    g->chunks_wide = (uint32_t)(wanted.max_x - wanted.min_x + 1);
    g->chunks_deep = (uint32_t)(wanted.max_z - wanted.min_z + 1);
    g->directory = memory_new(1, directory_bytes(g));
    size_t old_width = (size_t)old.max_x - (size_t)old.min_x + 1;
    for (int32_t z = old.min_z; entries && z <= old.max_z; z++)
        memcpy(
            &g->directory[(size_t)(z - wanted.min_z) * g->chunks_wide + (size_t)(old.min_x - wanted.min_x)],
            &entries[(size_t)(z - old.min_z) * old_width], old_width * sizeof(*entries));
    free(entries);
}

/* Grows by a quarter, not by doubling: the zones are most of a large map's memory. */
static void *with_room(void *items, uint32_t count, uint32_t *capacity, uint32_t least_extra,
                       size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity += GREATER(count / 4, least_extra);
    return memory_resize(items, *capacity, item_size);
}

grid_chunk *storage_own_chunk(grid *g, tile t)
{
    if (!storage_entry(g, t))
        storage_cover(g, rect_of_tile(t));
    uint32_t *entry = storage_entry(g, t);
    if (*entry == CHUNK_OUTSIDE) {
        g->chunks.items =
            with_room(g->chunks.items, g->chunks.count, &g->chunks.capacity, 1, sizeof(grid_chunk));
        *entry = g->chunks.count++;
        g->chunks.items[*entry] = g->chunks.items[CHUNK_OUTSIDE];
    }
    return &g->chunks.items[*entry];
}

uint32_t *storage_own_flags(grid *g, tile t)
{
    uint32_t *zone = &storage_own_chunk(g, t)->zones[storage_zone_in_chunk(t)];
    if (*zone < ZONE_FIRST_OWN) {
        g->zones.items = with_room(g->zones.items, g->zones.count, &g->zones.capacity, 16, sizeof(grid_zone));
        g->zones.items[g->zones.count] = g->zones.items[*zone];
        *zone = g->zones.count++;
    }
    return &g->zones.items[*zone].flags[storage_tile_in_zone(t)];
}

static void replace_bits(uint64_t *row, uint64_t which, uint64_t bits)
{
    *row = (*row & ~which) | bits;
}

/* For the squares from `first` eastwards to `last_x`, which lie in one chunk. */
static void relink_run(grid *g, tile first, int32_t last_x)
{
    grid_chunk *chunk = storage_chunk(g, first);
    if (chunk == &g->chunks.items[CHUNK_OUTSIDE])
        return;
    uint64_t run = 0;
    uint64_t clear = 0;
    uint64_t footing = 0;
    uint64_t rows[LINK_COUNT] = {0};
    uint32_t south = storage_flags(g, first);
    uint32_t north = storage_flags(g, tile_step(first, NORTH));
    for (tile t = first; t.x <= last_x; t.x++) {
        uint32_t south_east = storage_flags(g, tile_step(t, EAST));
        uint32_t north_east = storage_flags(g, tile_step(t, NORTH_EAST));
        uint64_t links = links_of_square(south, south_east, north, north_east);
        uint32_t column = (uint32_t)t.x % CHUNK_SIZE;
        run |= (uint64_t)1 << column;
        clear |= (uint64_t) !(south & FLAGS_BEAR_ON_SIGHT) << column;
        footing |= (uint64_t) !(south & FLAGS_NO_FOOTING) << column;
        for (uint32_t kind = 0; kind < LINK_COUNT; kind++)
            rows[kind] |= (links >> kind & 1U) << column;
        south = south_east;
        north = north_east;
    }
    uint32_t row = (uint32_t)first.z % CHUNK_SIZE;
    replace_bits(&chunk->clear[row], run, clear);
    replace_bits(&chunk->footing[row], run, footing);
    for (uint32_t kind = 0; kind < LINK_COUNT; kind++)
        replace_bits(&chunk->links[kind][row], run, rows[kind]);
}

void storage_relink(grid *g, rect changed)
{
    for (int32_t z = changed.min_z - 1; z <= changed.max_z; z++)
        for (int32_t x = changed.min_x - 1; x <= changed.max_x; x = (x | (CHUNK_SIZE - 1)) + 1)
            relink_run(g, (tile){x, z}, LESSER(x | (CHUNK_SIZE - 1), changed.max_x));
}
