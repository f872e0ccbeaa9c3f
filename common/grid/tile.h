/* Tiles, rectangles of tiles and the eight directions. East is +x and north is +z; a tile is 1 m. */
#pragma once

#include "base/problem.h"

enum {
    TILE_LIMIT = 10000, /* x and z lie within this, either side of 0 */
    BODY_SIZE_MAX = 5,
};

typedef struct {
    int32_t x;
    int32_t z;
} tile;

/* Both corners are inside. A rectangle whose minimum exceeds its maximum is empty. */
typedef struct {
    int32_t min_x;
    int32_t min_z;
    int32_t max_x;
    int32_t max_z;
} rect;

#define RECT_EMPTY ((rect){0, 0, -1, -1})

/* In the order of the wall flags: the wall on side `d` is `1 << d`. Odd ones are straight. */
typedef enum {
    NORTH_WEST,
    NORTH,
    NORTH_EAST,
    EAST,
    SOUTH_EAST,
    SOUTH,
    SOUTH_WEST,
    WEST,
    DIRECTION_COUNT,
    DIRECTION_NONE = DIRECTION_COUNT,
} direction;

static inline direction direction_opposite(direction d)
{
    return (direction)(d ^ DIRECTION_COUNT / 2U);
}

static inline bool direction_is_straight(direction d)
{
    return d & 1U;
}

/* By the signs of the offsets; DIRECTION_NONE if both are 0. */
static inline direction direction_of(int32_t dx, int32_t dz)
{
    static const uint8_t by_sign[3][3] = {
        {SOUTH_WEST, SOUTH, SOUTH_EAST}, {WEST, DIRECTION_NONE, EAST}, {NORTH_WEST, NORTH, NORTH_EAST}};
    return (direction)by_sign[1 + (dz > 0) - (dz < 0)][1 + (dx > 0) - (dx < 0)];
}

static inline tile tile_step(tile from, direction d)
{
    static const tile offsets[] = {{-1, 1}, {0, 1},   {1, 1},  {1, 0}, {1, -1},
                                   {0, -1}, {-1, -1}, {-1, 0}, {0, 0}};
    return (tile){from.x + offsets[d].x, from.z + offsets[d].z};
}

/* For sorting: row by row from the south. */
static inline int tile_compare(tile a, tile b)
{
    return a.z != b.z ? a.z - b.z : a.x - b.x;
}

static inline bool tile_equals(tile a, tile b)
{
    return ((a.x ^ b.x) | (a.z ^ b.z)) == 0;
}

/* Chebyshev: the number of steps on open ground. */
static inline int32_t tile_distance(tile a, tile b)
{
    int32_t dx = __builtin_abs(a.x - b.x);
    int32_t dz = __builtin_abs(a.z - b.z);
    return GREATER(dx, dz);
}

/* Sorts tiles along strips 64 deep, so that those which follow one another are mostly near one another. */
static inline uint32_t tile_map_order(tile t)
{
    return (uint32_t)(t.z + 2 * TILE_LIMIT) / 64 << 16 | (uint32_t)(t.x + 2 * TILE_LIMIT);
}

/* For whole numbers from outside: brings them within TILE_LIMIT. */
static inline tile tile_clamped(int64_t x, int64_t z)
{
    return (tile){(int32_t)CLAMPED(x, -TILE_LIMIT, TILE_LIMIT), (int32_t)CLAMPED(z, -TILE_LIMIT, TILE_LIMIT)};
}

/* The tile under a position in metres, clamped to the limits. Refuses NaN and infinity. */
bool tile_from_position(double x, double z, tile *out, problem *why);
/* The tiles that a model covers along one axis: extent times scale, rounded, at least 1. */
int32_t footprint_tiles(double extent, double scale);

static inline rect rect_of_tile(tile t)
{
    return (rect){t.x, t.z, t.x, t.z};
}

/* Objects and bodies are centred: 2x2 at (10,10) covers (9,9) to (10,10). */
static inline rect rect_footprint(tile centre, int32_t width, int32_t depth)
{
    int32_t x = centre.x - width / 2;
    int32_t z = centre.z - depth / 2;
    return (rect){x, z, x + width - 1, z + depth - 1};
}

/* The inverse of rect_footprint. */
static inline tile rect_centre(rect r)
{
    return (tile){r.min_x + (r.max_x - r.min_x + 1) / 2, r.min_z + (r.max_z - r.min_z + 1) / 2};
}

/* The south-west tile. */
static inline tile rect_corner(rect r)
{
    return (tile){r.min_x, r.min_z};
}

static inline rect rect_grown(rect r, int32_t margin)
{
    return (rect){r.min_x - margin, r.min_z - margin, r.max_x + margin, r.max_z + margin};
}

static inline rect rect_step(rect r, direction d)
{
    tile by = tile_step((tile){0, 0}, d);
    return (rect){r.min_x + by.x, r.min_z + by.z, r.max_x + by.x, r.max_z + by.z};
}

static inline bool rect_is_empty(rect r)
{
    return r.min_x > r.max_x || r.min_z > r.max_z;
}

static inline int64_t rect_area(rect r)
{
    return rect_is_empty(r) ? 0 : (int64_t)(r.max_x - r.min_x + 1) * (r.max_z - r.min_z + 1);
}

static inline bool rect_contains(rect r, tile t)
{
    return t.x >= r.min_x && t.x <= r.max_x && t.z >= r.min_z && t.z <= r.max_z;
}

static inline rect rect_intersection(rect a, rect b)
{
    return (rect){GREATER(a.min_x, b.min_x), GREATER(a.min_z, b.min_z), LESSER(a.max_x, b.max_x),
                  LESSER(a.max_z, b.max_z)};
}

static inline bool rect_overlaps(rect a, rect b)
{
    return !rect_is_empty(rect_intersection(a, b));
}

/* The smallest rectangle around both. */
static inline rect rect_union(rect a, rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    return (rect){LESSER(a.min_x, b.min_x), LESSER(a.min_z, b.min_z), GREATER(a.max_x, b.max_x),
                  GREATER(a.max_z, b.max_z)};
}

/* The tile of `r` that is nearest to `t`. */
static inline tile rect_nearest(rect r, tile t)
{
    return (tile){CLAMPED(t.x, r.min_x, r.max_x), CLAMPED(t.z, r.min_z, r.max_z)};
}

/* Chebyshev, between the nearest tiles: 0 if they overlap, 1 if they touch. */
static inline int32_t rect_distance(rect a, rect b)
{
    int32_t dx = GREATER(a.min_x - b.max_x, b.min_x - a.max_x);
    int32_t dz = GREATER(a.min_z - b.max_z, b.min_z - a.max_z);
    return GREATER(GREATER(dx, dz), 0);
}

/* Loops with `t` at each tile of `r`, row by row from the south-west. `break` leaves the loop. */
#define rect_each(t, r)                                                             \
    for (tile t = {(r).min_x, (r).min_z}; (t).z <= (r).max_z && (t).x <= (r).max_x; \
         (t) = (t).x < (r).max_x ? (tile){(t).x + 1, (t).z} : (tile){(r).min_x, (t).z + 1})
