/* How a grid is laid out; private to this folder. A directory leads to chunks of 64x64 tiles, and a chunk to
 * its zones. Links are indexes, so a clone is a few block copies. */
#pragma once

#include "base/vector.h"
#include "grid/grid.h"
#include "grid/tally.h"

enum {
    CHUNK_SHIFT = 6,
    CHUNK_SIZE = 1 << CHUNK_SHIFT,
    CHUNK_ZONES = CHUNK_SIZE / ZONE_SIZE,
    OCCUPANT_KINDS = 2,
    /* Never shown: grid_flags gives FLAG_BLOCKED for it. */
    FLAG_OUTSIDE = 0x40000000,
    FLAGS_NO_FOOTING = FLAGS_STOP_WALKING | FLAG_OUTSIDE,
    FLAGS_BEAR_ON_SIGHT = FLAGS_WALLS | FLAGS_STOP_SIGHT | FLAG_OUTSIDE,
};

/* The first chunk and the first two zones are shared by all that nobody has written to. */
enum {
    CHUNK_OUTSIDE
};
enum {
    ZONE_OUTSIDE,
    ZONE_OPEN,
    ZONE_FIRST_OWN
};

/* Between walkable tiles a step is legal both ways or neither, so four links describe the square of four
 * tiles whose south-west one is (x, z). */
typedef enum {
    LINK_EAST,    /* (x, z) and (x + 1, z) */
    LINK_NORTH,   /* (x, z) and (x, z + 1) */
    LINK_RISING,  /* (x, z) and (x + 1, z + 1) */
    LINK_FALLING, /* (x, z + 1) and (x + 1, z) */
    LINK_COUNT,
} link_kind;

typedef struct {
    uint64_t links[LINK_COUNT][CHUNK_SIZE]; /* a word for each row, a bit for each column */
    uint64_t clear[CHUNK_SIZE];             /* likewise: the tiles with none of FLAGS_BEAR_ON_SIGHT */
    uint64_t footing[CHUNK_SIZE];           /* and those with none of FLAGS_NO_FOOTING */
    /* Players and NPCs, which are in no zone's flags. So a step reads only bits, and those stay in the cache.
     */
    uint64_t occupied[CHUNK_SIZE][OCCUPANT_KINDS];
    uint32_t zones[CHUNK_ZONES * CHUNK_ZONES];
    uint32_t versions[CHUNK_ZONES * CHUNK_ZONES];
} grid_chunk;

typedef struct {
    uint32_t flags[ZONE_SIZE * ZONE_SIZE];
} grid_zone;

struct grid {
    uint32_t *directory;
    tile first_chunk;
    uint32_t chunks_wide;
    uint32_t chunks_deep;
    VECTOR(grid_chunk) chunks;
    VECTOR(grid_zone) zones;
    tally extra_holders; /* beyond the first, which is the flag itself */
    rect bounds;
    rect clearing; /* known to hold nothing that stops a step or a line within it; may be empty */
    uint32_t version;
};

/* The directory's entry for a tile, or NULL beyond the directory. */
static inline uint32_t *storage_entry(const grid *g, tile t)
{
    uint32_t column = (uint32_t)((t.x >> CHUNK_SHIFT) - g->first_chunk.x);
    uint32_t row = (uint32_t)((t.z >> CHUNK_SHIFT) - g->first_chunk.z);
    return column < g->chunks_wide && row < g->chunks_deep ? &g->directory[row * g->chunks_wide + column]
                                                           : NULL;
}

static inline grid_chunk *storage_chunk(const grid *g, tile t)
{
    const uint32_t *entry = storage_entry(g, t);
    return &g->chunks.items[entry ? *entry : CHUNK_OUTSIDE];
}

static inline uint32_t storage_zone_in_chunk(tile t)
{
    return ((uint32_t)t.z / ZONE_SIZE % CHUNK_ZONES) * CHUNK_ZONES + (uint32_t)t.x / ZONE_SIZE % CHUNK_ZONES;
}

static inline uint32_t storage_tile_in_zone(tile t)
{
    return ((uint32_t)t.z % ZONE_SIZE) * ZONE_SIZE + (uint32_t)t.x % ZONE_SIZE;
}

/* All but FLAGS_OCCUPIED. */
static inline uint32_t storage_flags(const grid *g, tile t)
{
    return g->zones.items[storage_chunk(g, t)->zones[storage_zone_in_chunk(t)]]
        .flags[storage_tile_in_zone(t)];
}

/* The tile's bit in one row of a chunk's bitmap. */
static inline bool storage_bit(uint64_t row, tile t)
{
    return row >> (uint32_t)t.x % CHUNK_SIZE & 1U;
}

/* Which of FLAGS_OCCUPIED the tile has. */
static inline uint32_t storage_occupancy(const grid *g, tile t)
{
    const uint64_t *rows = storage_chunk(g, t)->occupied[(uint32_t)t.z % CHUNK_SIZE];
    return storage_bit(rows[0], t) * FLAG_OCCUPIED_PLAYER | storage_bit(rows[1], t) * FLAG_OCCUPIED_NPC;
}

static inline bool storage_share_chunk(tile a, tile b)
{
    return (uint32_t)((a.x ^ b.x) | (a.z ^ b.z)) < CHUNK_SIZE;
}

/* Has at least the FLAGS_BEAR_ON_SIGHT of a tile of `chunk`. A large map's bits stay in the cache, where its
 * flags do not. */
static inline uint32_t storage_sight_flags(const grid *g, const grid_chunk *chunk, tile t)
{
    return storage_bit(chunk->clear[(uint32_t)t.z % CHUNK_SIZE], t) ? 0 : storage_flags(g, t);
}

/* If so, every line and straight route between them is clear, and no flag need be read. */
static inline bool storage_both_in_clearing(const grid *g, tile a, tile b)
{
    return rect_contains(g->clearing, a) && rect_contains(g->clearing, b);
}

/* The step rules: which links the flags of a square's four tiles allow, as a bit for each link_kind. */
static inline uint32_t links_of_square(uint32_t south_west, uint32_t south_east, uint32_t north_west,
                                       uint32_t north_east)
{
    uint32_t east = !((south_west & (FLAGS_NO_FOOTING | FLAG_WALL_EAST)) | (south_east & FLAGS_NO_FOOTING));
    uint32_t north = !((south_west & (FLAGS_NO_FOOTING | FLAG_WALL_NORTH)) | (north_west & FLAGS_NO_FOOTING));
    uint32_t detours = east & north & !(north_east & (FLAGS_NO_FOOTING | FLAG_WALL_WEST | FLAG_WALL_SOUTH));
    uint32_t rising = detours & !(south_west & FLAG_WALL_NORTH_EAST);
    uint32_t falling = detours & !(north_west & FLAG_WALL_SOUTH_EAST);
    return east << LINK_EAST | north << LINK_NORTH | rising << LINK_RISING | falling << LINK_FALLING;
}

/* The link that a step uses, and the south-west tile of its square. */
static inline link_kind link_of_step(tile from, direction d, tile *square)
{
    static const uint8_t kinds[] = {LINK_FALLING, LINK_NORTH, LINK_RISING, LINK_EAST};
    tile to = tile_step(from, d);
    *square = (tile){LESSER(from.x, to.x), LESSER(from.z, to.z)};
    return (link_kind)kinds[d % COUNT_OF(kinds)];
}

/* Whether a step joins two walkable tiles. */
static inline bool storage_is_linked(const grid *g, tile from, direction d)
{
    tile square;
    link_kind kind = link_of_step(from, d, &square);
    return storage_bit(storage_chunk(g, square)->links[kind][(uint32_t)square.z % CHUNK_SIZE], square);
}

/* For writing: these allocate what is still shared, and so may move every chunk or zone. */
void storage_cover(grid *g, rect area);
grid_chunk *storage_own_chunk(grid *g, tile t);
uint32_t *storage_own_flags(grid *g, tile t);
/* Works out again the bitmaps of terrain, for every square that has a tile in `changed`. */
void storage_relink(grid *g, rect changed);
