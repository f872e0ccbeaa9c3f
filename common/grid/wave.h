/* Breadth-first waves over bitmaps of a search's window; private to this folder. A wave takes a whole level
 * at once, four rows to an instruction, and touches only the blocks of rows where it last grew. */
#pragma once

#include "grid/route.h"
#include "grid/storage.h"

enum {
    WORD_BITS = 64,
    FIELD_WORDS = ROUTE_WINDOW / WORD_BITS,
    BLOCK_ROWS = 4,
    /* Blocks line up with the grid's rows, so the window spills into one more; an empty one lies at each end.
     */
    FIELD_BLOCKS = ROUTE_WINDOW / BLOCK_ROWS + 3,
    FIELD_ROWS = FIELD_BLOCKS * BLOCK_ROWS,
    /* Neighbours are at most one level apart, so a level modulo 3 tells which of them is nearer. */
    WAVE_PHASES = 3,
};

/* A bit for each tile: a word for each row, in one or two columns of words. */
typedef struct {
    _Alignas(32) uint64_t words[FIELD_WORDS][FIELD_ROWS];
} bitmap;

typedef struct {
    bitmap phases[WAVE_PHASES]; /* the tiles reached, by level modulo 3 */
    bitmap closed;              /* reached, or out of bounds */
    uint64_t active_blocks;     /* where the next level can lie; 0 once the wave has died */
    uint32_t level;
} wave;

/* The part of a grid that a search can see. Blocks are copied from the grid as waves come near them. */
typedef struct {
    bitmap links[LINK_COUNT];
    wave from_start;
    wave from_goal;
    const grid *map;
    rect area;
    tile origin; /* of row 0, bit 0 */
    uint32_t word_count;
    uint64_t area_columns[FIELD_WORDS];
    uint64_t area_blocks;
    uint64_t loaded_blocks;
    uint32_t work;
} field;

/* Begins a search within `area`, which is not empty and at most ROUTE_WINDOW on a side. */
void field_reset(field *f, const grid *g, rect area);
/* Keeps both waves off a tile. */
void field_close(field *f, tile t);
/* Adds a tile of the area to the wave's first level, unless it is closed. */
void field_seed(field *f, wave *w, tile t);
/* Whether the wave has reached a tile of the area, or is kept off it. */
bool field_is_closed(field *f, wave *w, tile t);
/* Whether the wave has died without reaching the area's west or east edge. */
bool field_is_enclosed(field *f, const wave *w);
/* Grows the two waves until they meet (true), or one dies, or their levels add up to `limit`. */
bool field_meet(field *f, uint32_t limit);
/* Grows the start's wave until it enters `wanted` (true), dies, or is at level `limit`. */
bool field_spread(field *f, const bitmap *wanted, uint32_t limit);
/* After a meeting: carries the goal's wave on to the start, over the shortest routes only. */
void field_join(field *f);
/* After joining: follows the goal's wave downhill from the start, and gives the end. `length` is that wave's
 * level, plus one if the start is blocked. */
tile field_trace(field *f, const route_request *request, uint32_t length, uint8_t *steps);

static inline bool field_has(const field *f, const bitmap *b, tile t)
{
    uint32_t column = (uint32_t)(t.x - f->origin.x);
    return column < f->word_count * WORD_BITS &&
           (b->words[column / WORD_BITS][t.z - f->origin.z] >> column % WORD_BITS & 1U);
}

/* The bits of word `word` that lie in `min_x`..`max_x`. */
static inline uint64_t field_columns(const field *f, uint32_t word, int32_t min_x, int32_t max_x)
{
    int32_t first_x = f->origin.x + (int32_t)word * WORD_BITS;
    int32_t low = GREATER(min_x - first_x, 0);
    int32_t high = LESSER(max_x - first_x, WORD_BITS - 1);
    return low > high ? 0 : UINT64_MAX << low & UINT64_MAX >> (WORD_BITS - 1 - high);
}
