/* The collision matrix: 32 bits of flags for each tile, in 8x8 zones that are allocated on first write.
 * Any number of threads may read a grid while none writes it. */
#pragma once

#include "grid/tile.h"

enum {
    FLAG_WALL_NORTH_WEST = 0x1,
    FLAG_WALL_NORTH = 0x2,
    FLAG_WALL_NORTH_EAST = 0x4,
    FLAG_WALL_EAST = 0x8,
    FLAG_WALL_SOUTH_EAST = 0x10,
    FLAG_WALL_SOUTH = 0x20,
    FLAG_WALL_SOUTH_WEST = 0x40,
    FLAG_WALL_WEST = 0x80,
    FLAG_OCCUPIED_PLAYER = 0x100,
    FLAG_OCCUPIED_NPC = 0x200,
    FLAG_BLOCKED = 0x00200000,
    FLAG_WATER = 0x00800000,
    FLAG_STEEP_SLOPE = 0x01000000,
    FLAG_BLOCK_LOS = 0x02000000,

    FLAGS_WALLS = 0xff,
    FLAGS_OCCUPIED = FLAG_OCCUPIED_PLAYER | FLAG_OCCUPIED_NPC,
    FLAGS_STOP_WALKING = FLAG_BLOCKED | FLAG_WATER | FLAG_STEEP_SLOPE, /* any one of them does */
    FLAGS_STOP_SIGHT = FLAG_BLOCKED | FLAG_BLOCK_LOS,                  /* either does */
    FLAGS_TERRAIN = FLAGS_WALLS | FLAGS_STOP_WALKING | FLAGS_STOP_SIGHT,
};

typedef struct grid grid;

/* Every tile of a new grid is outside the world, and reads as blocked. The caller frees each result. */
grid *grid_new(void);
grid *grid_clone(const grid *g);
/* A grid of only the tiles in `area`, at the same coordinates, without occupancy. */
grid *grid_extract(const grid *g, rect area);
void grid_free(grid *g);

/* Brings tiles into the world. Flags that were added to them, before or after, stay: order does not matter.
 */
void grid_open(grid *g, rect area);
/* The smallest rectangle around all that was opened; empty for a new grid. */
rect grid_bounds(const grid *g);
/* Whether the tile was opened. */
bool grid_contains(const grid *g, tile t);
size_t grid_memory_bytes(const grid *g);

/* Any coordinates may be read. Writes beyond TILE_LIMIT are ignored. */
uint32_t grid_flags(const grid *g, tile t);
bool grid_is_walkable(const grid *g, tile t);
bool grid_is_occupied(const grid *g, tile t);
/* Asks memory for what a step or a short line of sight from the tile will read. */
void grid_prefetch(const grid *g, tile t);
/* Whether any tile of `area` has any of `flags`. */
bool grid_has_any(const grid *g, rect area, uint32_t flags);

/* Terrain. A wall is also set on, or cleared from, the facing side of the neighbour. */
void grid_add(grid *g, tile t, uint32_t flags);
void grid_remove(grid *g, tile t, uint32_t flags);
/* Walls along the outer edges of `area`. */
void grid_fence(grid *g, rect area);

/* Counted flags, for objects: a flag goes when its last holder releases it, and terrain that
 * was there before the first stays. Not for walls. Each release must match an earlier hold. */
void grid_hold(grid *g, rect area, uint32_t flags);
void grid_release(grid *g, rect area, uint32_t flags);
/* The same for a player or an NPC, with one of FLAGS_OCCUPIED. */
void grid_occupy(grid *g, rect area, uint32_t flag);
void grid_vacate(grid *g, rect area, uint32_t flag);

enum {
    ZONE_SHIFT = 3,
    ZONE_SIZE = 1 << ZONE_SHIFT,
    ZONE_BYTES = ZONE_SIZE * ZONE_SIZE * 4,
};

/* Zones are numbered like tiles: zone (-1, 0) covers x -8..-1 and z 0..7. */
static inline tile zone_of(tile t)
{
    return (tile){t.x >> ZONE_SHIFT, t.z >> ZONE_SHIFT};
}

static inline rect zones_covering(rect area)
{
    return (rect){area.min_x >> ZONE_SHIFT, area.min_z >> ZONE_SHIFT, area.max_x >> ZONE_SHIFT,
                  area.max_z >> ZONE_SHIFT};
}

static inline rect zone_tiles(tile zone)
{
    tile first = {zone.x * ZONE_SIZE, zone.z * ZONE_SIZE};
    return (rect){first.x, first.z, first.x + ZONE_SIZE - 1, first.z + ZONE_SIZE - 1};
}

/* Grows with each change to the grid other than occupancy. A clone starts with the same versions; otherwise
 * those of two grids are unrelated. */
uint32_t grid_version(const grid *g);
/* The grid's version at the zone's last change; 0 if it was never touched. */
uint32_t grid_zone_version(const grid *g, tile zone);
/* The flags as clients get them: little-endian words, index z * 8 + x, without occupancy. */
void grid_zone_bytes(const grid *g, tile zone, uint8_t out[ZONE_BYTES]);
