#include "base/prefetch.h"
#include "grid/storage.h"

#include <assert.h>
#include <endian.h>

static const rect LIMITS = {-TILE_LIMIT, -TILE_LIMIT, TILE_LIMIT, TILE_LIMIT};

/* Follows each change of terrain within `area`. */
static void update_derived(grid *g, rect area)
{
    g->version++;
    if (rect_overlaps(g->clearing, area))
        g->clearing = RECT_EMPTY;
    rect zones = zones_covering(area);
    rect_each (zone, zones) {
        tile corner = {zone.x * ZONE_SIZE, zone.z * ZONE_SIZE};
        storage_own_chunk(g, corner)->versions[storage_zone_in_chunk(corner)] = g->version;
    }
    storage_relink(g, area);
}

void grid_open(grid *g, rect area)
{
    area = rect_intersection(area, LIMITS);
    if (rect_is_empty(area))
        return;
    storage_cover(g, area);
    rect zones = zones_covering(area);
    rect_each (zone, zones) {
        rect part = rect_intersection(zone_tiles(zone), area);
        tile corner = {part.min_x, part.min_z};
        uint32_t *index = &storage_own_chunk(g, corner)->zones[storage_zone_in_chunk(corner)];
        if (*index == ZONE_OUTSIDE && rect_area(part) == rect_area(zone_tiles(zone)))
            *index = ZONE_OPEN;
        if (*index == ZONE_OPEN)
            continue;
        uint32_t *flags = storage_own_flags(g, corner) - storage_tile_in_zone(corner);
        rect_each (t, part)
            flags[storage_tile_in_zone(t)] &= ~(uint32_t)FLAG_OUTSIDE;
    }
    g->bounds = rect_union(g->bounds, area);
    update_derived(g, area);
}

/* Gives whether anything changed. */
static bool write_flags(grid *g, tile t, uint32_t flags, bool set)
{
    uint32_t old = storage_flags(g, t);
    uint32_t wanted = set ? old | flags : old & ~flags;
    if (wanted == old)
        return false;
    *storage_own_flags(g, t) = wanted;
    return true;
}

/* Writes the flags and the far side of each wall among them. Gives the tiles that changed. */
static rect write_terrain(grid *g, tile t, uint32_t flags, bool set)
{
    rect changed = RECT_EMPTY;
    if (!rect_contains(LIMITS, t) || !write_flags(g, t, flags, set))
        return changed;
    changed = rect_of_tile(t);
    for (uint32_t walls = flags & FLAGS_WALLS; walls; walls &= walls - 1) {
        direction side = (direction)__builtin_ctz(walls);
        tile neighbour = tile_step(t, side);
        if (write_flags(g, neighbour, 1U << direction_opposite(side), set))
            changed = rect_union(changed, rect_of_tile(neighbour));
    }
    return changed;
}

static void change_terrain(grid *g, tile t, uint32_t flags, bool set)
{
    assert(!(flags & ~(uint32_t)FLAGS_TERRAIN));
    rect changed = write_terrain(g, t, flags, set);
    if (!rect_is_empty(changed))
        update_derived(g, changed);
}

void grid_add(grid *g, tile t, uint32_t flags)
{
    change_terrain(g, t, flags, true);
}

void grid_remove(grid *g, tile t, uint32_t flags)
{
    change_terrain(g, t, flags, false);
}

void grid_fence(grid *g, rect area)
{
    area = rect_intersection(area, LIMITS);
    if (rect_is_empty(area))
        return;
    const struct {
        rect tiles;
        direction side;
    } edges[] = {
        {{area.min_x, area.min_z, area.max_x, area.min_z}, SOUTH},
        {{area.min_x, area.max_z, area.max_x, area.max_z}, NORTH},
        {{area.min_x, area.min_z, area.min_x, area.max_z}, WEST},
        {{area.max_x, area.min_z, area.max_x, area.max_z}, EAST},
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        rect_each (t, edges[i].tiles)
            write_terrain(g, t, 1U << edges[i].side, true);
        update_derived(g, rect_union(edges[i].tiles, rect_step(edges[i].tiles, edges[i].side)));
    }
}

/* Walls along its outer edges do not count. */
static bool is_clearing(const grid *g, rect area)
{
    rect_each (t, area) {
        uint32_t flags = grid_flags(g, t);
        if (flags & (FLAGS_STOP_WALKING | FLAGS_STOP_SIGHT))
            return false;
        for (uint32_t walls = flags & FLAGS_WALLS; walls; walls &= walls - 1)
            if (rect_contains(area, tile_step(t, (direction)__builtin_ctz(walls))))
                return false;
    }
    return true;
}

grid *grid_extract(const grid *g, rect area)
{
    grid *part = grid_new();
    area = rect_intersection(area, g->bounds);
    if (rect_is_empty(area))
        return part;
    storage_cover(part, area);
    rect_each (t, area) {
        uint32_t flags = storage_flags(g, t);
        *storage_own_flags(part, t) = flags & ~(uint32_t)FLAGS_WALLS;
    }
    rect_each (t, area) {
        uint32_t walls = storage_flags(g, t) & FLAGS_WALLS;
        if (walls)
            write_terrain(part, t, walls, true);
    }
    part->bounds = area;
    update_derived(part, area);
    if (is_clearing(part, area))
        part->clearing = area;
    return part;
}

static uint64_t holder_key(tile t, uint32_t flag)
{
    return (uint64_t)flag << 32 | (uint64_t)(uint16_t)t.z << 16 | (uint16_t)t.x;
}

void grid_hold(grid *g, rect area, uint32_t flags)
{
    assert(!(flags & ~(uint32_t)(FLAGS_STOP_WALKING | FLAGS_STOP_SIGHT)));
    area = rect_intersection(area, LIMITS);
    rect_each (t, area) {
        uint32_t *stored = storage_own_flags(g, t);
        for (uint32_t again = *stored & flags; again; again &= again - 1)
            tally_add(&g->extra_holders, holder_key(t, again & -again));
        *stored |= flags;
    }
    if (flags && !rect_is_empty(area))
        update_derived(g, area);
}

void grid_release(grid *g, rect area, uint32_t flags)
{
    area = rect_intersection(area, LIMITS);
    rect_each (t, area) {
        uint32_t *stored = storage_own_flags(g, t);
        assert((*stored & flags) == flags);
        for (uint32_t left = flags; left; left &= left - 1)
            if (!tally_take(&g->extra_holders, holder_key(t, left & -left)))
                *stored &= ~(left & -left);
    }
    if (flags && !rect_is_empty(area))
        update_derived(g, area);
}

static uint64_t *occupied_row(grid *g, tile t, uint32_t flag)
{
    assert(flag == FLAG_OCCUPIED_PLAYER || flag == FLAG_OCCUPIED_NPC);
    grid_chunk *chunk = storage_chunk(g, t);
    if (chunk == &g->chunks.items[CHUNK_OUTSIDE])
        chunk = storage_own_chunk(g, t);
    return &chunk->occupied[(uint32_t)t.z % CHUNK_SIZE][flag == FLAG_OCCUPIED_NPC];
}

void grid_occupy(grid *g, rect area, uint32_t flag)
{
    area = rect_intersection(area, LIMITS);
    rect_each (t, area) {
        uint64_t *row = occupied_row(g, t, flag);
        if (storage_bit(*row, t))
            tally_add(&g->extra_holders, holder_key(t, flag));
        *row |= UINT64_C(1) << (uint32_t)t.x % CHUNK_SIZE;
    }
}

void grid_vacate(grid *g, rect area, uint32_t flag)
{
    area = rect_intersection(area, LIMITS);
    rect_each (t, area) {
        uint64_t *row = occupied_row(g, t, flag);
        assert(storage_bit(*row, t));
        if (!tally_take(&g->extra_holders, holder_key(t, flag)))
            *row &= ~(UINT64_C(1) << (uint32_t)t.x % CHUNK_SIZE);
    }
}

bool grid_is_occupied(const grid *g, tile t)
{
    return storage_occupancy(g, t) != 0;
}

rect grid_bounds(const grid *g)
{
    return g->bounds;
}

bool grid_contains(const grid *g, tile t)
{
    return !(storage_flags(g, t) & FLAG_OUTSIDE);
}

uint32_t grid_flags(const grid *g, tile t)
{
    uint32_t flags = storage_flags(g, t) | storage_occupancy(g, t);
    return flags & FLAG_OUTSIDE ? (flags & ~(uint32_t)FLAG_OUTSIDE) | FLAG_BLOCKED : flags;
}

void grid_prefetch(const grid *g, tile t)
{
    const grid_chunk *chunk = storage_chunk(g, t);
    for (size_t kind = 0; kind < LINK_COUNT; kind++)
        __builtin_prefetch(&chunk->links[kind][(uint32_t)t.z % CHUNK_SIZE]);
    __builtin_prefetch(&chunk->clear[(uint32_t)t.z % CHUNK_SIZE]);
    __builtin_prefetch(&chunk->footing[(uint32_t)t.z % CHUNK_SIZE]);
    __builtin_prefetch(&chunk->occupied[(uint32_t)(t.z - 1) % CHUNK_SIZE]);
    __builtin_prefetch(&chunk->occupied[(uint32_t)(t.z + 1) % CHUNK_SIZE]);
    PREFETCH_KEEP_CALLS();
}

bool grid_is_walkable(const grid *g, tile t)
{
    return rect_contains(g->clearing, t) ||
           storage_bit(storage_chunk(g, t)->footing[(uint32_t)t.z % CHUNK_SIZE], t);
}

bool grid_has_any(const grid *g, rect area, uint32_t flags)
{
    rect_each (t, area)
        if (grid_flags(g, t) & flags)
            return true;
    return false;
}

uint32_t grid_version(const grid *g)
{
    return g->version;
}

/* Zones far beyond the limits are all alike, and their tiles' coordinates would overflow. */
static tile first_tile_of(tile zone)
{
    zone = tile_clamped(zone.x, zone.z);
    return (tile){zone.x * ZONE_SIZE, zone.z * ZONE_SIZE};
}

uint32_t grid_zone_version(const grid *g, tile zone)
{
    tile corner = first_tile_of(zone);
    return storage_chunk(g, corner)->versions[storage_zone_in_chunk(corner)];
}

void grid_zone_bytes(const grid *g, tile zone, uint8_t out[ZONE_BYTES])
{
    rect tiles = zone_tiles(zone_of(first_tile_of(zone)));
    rect_each (t, tiles) {
        uint32_t word = htole32(grid_flags(g, t) & FLAGS_TERRAIN);
        memcpy(out + sizeof(word) * storage_tile_in_zone(t), &word, sizeof(word));
    }
}
