#include "grid/wave.h"

/* One word from each of four rows. The compiler maps it to whatever vectors the target has. */
typedef uint64_t block __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t signed_block __attribute__((vector_size(32)));

#define BLOCK(bits, word, row) (*(block *)&(bits)->words[word][row])
#define INLINE static inline __attribute__((always_inline))

/* What a level costs beyond its blocks, in the units of route.work. */
enum {
    LEVEL_WORK = 2
};

typedef enum {
    GROW_TO_MEET,
    GROW_TO_SPREAD,
    GROW_TO_JOIN,
} growth;

void field_reset(field *f, const grid *g, rect area)
{
    f->map = g;
    f->area = area;
    f->origin = (tile){area.min_x, (area.min_z & -BLOCK_ROWS) - BLOCK_ROWS};
    f->word_count = area.max_x - area.min_x < WORD_BITS ? 1 : FIELD_WORDS;
    uint32_t last_block = (uint32_t)(area.max_z - f->origin.z) / BLOCK_ROWS;
    f->area_blocks = ((uint64_t)2 << last_block) - 2;
    f->loaded_blocks = 0;
    wave *waves[] = {&f->from_start, &f->from_goal};
    for (size_t i = 0; i < COUNT_OF(waves); i++) {
        waves[i]->active_blocks = 0;
        waves[i]->level = 0;
        for (uint32_t word = 0; word < f->word_count; word++)
            for (size_t phase = 0; phase < WAVE_PHASES; phase++)
                memset(waves[i]->phases[phase].words[word], 0,
                       sizeof(uint64_t) * BLOCK_ROWS * (last_block + 2));
    }
    for (uint32_t word = 0; word < f->word_count; word++)
        f->area_columns[word] = field_columns(f, word, area.min_x, area.max_x);
    f->work += last_block * f->word_count;
}

/* Loads the blocks of `wanted`, and the one below each, whose top row holds the links that lead up into it.
 */
INLINE void load_blocks(field *f, uint64_t wanted)
{
    uint32_t shift = (uint32_t)f->origin.x % CHUNK_SIZE;
    uint64_t missing = (wanted | wanted >> 1) & ~f->loaded_blocks;
    f->loaded_blocks |= missing;
    for (; missing; missing &= missing - 1) {
        uint32_t row = (uint32_t)__builtin_ctzll(missing) * BLOCK_ROWS;
        tile corner = {f->origin.x, f->origin.z + (int32_t)row};
        uint32_t chunk_row = (uint32_t)corner.z % CHUNK_SIZE;
        signed_block z = (signed_block){0, 1, 2, 3} + corner.z;
        block beyond = (block)((z < f->area.min_z) | (z > f->area.max_z));
        const grid_chunk *west = storage_chunk(f->map, corner);
        for (uint32_t word = 0; word < f->word_count; word++) {
            corner.x += CHUNK_SIZE;
            const grid_chunk *east = storage_chunk(f->map, corner);
            for (size_t kind = 0; kind < LINK_COUNT; kind++)
                BLOCK(&f->links[kind], word, row) = *(const block *)&west->links[kind][chunk_row] >> shift |
                                                    *(const block *)&east->links[kind][chunk_row]
                                                        << 1 << (CHUNK_SIZE - 1 - shift);
            BLOCK(&f->from_start.closed, word, row) = beyond | ~f->area_columns[word];
            BLOCK(&f->from_goal.closed, word, row) = beyond | ~f->area_columns[word];
            west = east;
        }
        f->work += f->word_count;
    }
}

__attribute__((noinline)) static void load_blocks_for_tile(field *f, uint32_t row)
{
    load_blocks(f, (uint64_t)1 << row / BLOCK_ROWS);
}

/* The word that holds a tile, loaded, and the tile's bit in it. */
INLINE uint64_t *word_of(field *f, bitmap *b, tile t, uint64_t *bit)
{
    uint32_t column = (uint32_t)(t.x - f->origin.x);
    uint32_t row = (uint32_t)(t.z - f->origin.z);
    if (!(f->loaded_blocks >> row / BLOCK_ROWS & 1U))
        load_blocks_for_tile(f, row);
    *bit = (uint64_t)1 << column % WORD_BITS;
    return &b->words[column / WORD_BITS][row];
}

void field_close(field *f, tile t)
{
    uint64_t bit;
    uint64_t *closed = word_of(f, &f->from_start.closed, t, &bit);
    *closed |= bit;
    f->from_goal.closed.words[(t.x - f->origin.x) / WORD_BITS][t.z - f->origin.z] |= bit;
}

void field_seed(field *f, wave *w, tile t)
{
    uint64_t bit;
    uint64_t *closed = word_of(f, &w->closed, t, &bit);
    if (*closed & bit)
        return;
    *closed |= bit;
    *word_of(f, &w->phases[0], t, &bit) |= bit;
    uint32_t row = (uint32_t)(t.z - f->origin.z);
    w->active_blocks |=
        ((uint64_t)1 << (row - 1) / BLOCK_ROWS | (uint64_t)1 << (row + 1) / BLOCK_ROWS) & f->area_blocks;
}

bool field_is_closed(field *f, wave *w, tile t)
{
    uint64_t bit;
    const uint64_t *closed = word_of(f, &w->closed, t, &bit);
    return *closed & bit;
}

bool field_is_enclosed(field *f, const wave *w)
{
    if (w->active_blocks)
        return false;
    for (uint32_t word = 0; word < f->word_count; word++) {
        block reached = {0};
        for (uint64_t left = f->loaded_blocks; left; left &= left - 1)
            for (size_t phase = 0; phase < WAVE_PHASES; phase++)
                reached |= BLOCK(&w->phases[phase], word, (size_t)__builtin_ctzll(left) * BLOCK_ROWS);
        f->work += (uint32_t)__builtin_popcountll(f->loaded_blocks);
        if ((reached[0] | reached[1] | reached[2] | reached[3]) &
            ~field_columns(f, word, f->area.min_x + 1, f->area.max_x - 1))
            return false;
    }
    return true;
}

/* Adds a level to `w`, and gives whether it touches `other`. If `confined`, it grows only within `other`.
 * Older levels of the same phase are expanded again with the newest: all their neighbours are closed. */
INLINE bool advance(field *f, wave *w, const bitmap *other, bool confined, uint32_t word_count)
{
    const bitmap *from = &w->phases[w->level % WAVE_PHASES];
    bitmap *to = &w->phases[++w->level % WAVE_PHASES];
    const bitmap *links = f->links;
    block next_blocks = {0};
    block touched = {0};
    load_blocks(f, w->active_blocks);
    f->work += LEVEL_WORK + (uint32_t)__builtin_popcountll(w->active_blocks) * word_count;
    for (uint64_t left = w->active_blocks; left; left &= left - 1) {
        size_t index = (size_t)__builtin_ctzll(left);
        size_t row = index * BLOCK_ROWS;
        block carried = {0};
        block grown = {0};
#pragma GCC unroll 2
        for (uint32_t word = 0; word < word_count; word++) {
            block below = BLOCK(from, word, row - 1);
            block level = BLOCK(from, word, row);
            block above = BLOCK(from, word, row + 1);
            block reached = carried | (below & BLOCK(&links[LINK_NORTH], word, row - 1)) |
                            (above & BLOCK(&links[LINK_NORTH], word, row));
            block eastwards = (level & BLOCK(&links[LINK_EAST], word, row)) |
                              (below & BLOCK(&links[LINK_RISING], word, row - 1)) |
                              (above & BLOCK(&links[LINK_FALLING], word, row));
            carried = eastwards >> (WORD_BITS - 1);
            below >>= 1;
            level >>= 1;
            above >>= 1;
            if (word + 1 < word_count) {
                below |= BLOCK(from, word + 1, row - 1) << (WORD_BITS - 1);
                level |= BLOCK(from, word + 1, row) << (WORD_BITS - 1);
                above |= BLOCK(from, word + 1, row + 1) << (WORD_BITS - 1);
            }
            reached |= eastwards << 1 | (level & BLOCK(&links[LINK_EAST], word, row)) |
                       (below & BLOCK(&links[LINK_FALLING], word, row - 1)) |
                       (above & BLOCK(&links[LINK_RISING], word, row));
            reached &= ~BLOCK(&w->closed, word, row);
            if (confined)
                reached &= BLOCK(other, word, row);
            else
                touched |= reached & BLOCK(other, word, row);
            BLOCK(&w->closed, word, row) |= reached;
            BLOCK(to, word, row) |= reached;
            grown |= reached;
        }
        /* A block's first and last rows also wake the block beside them. */
        next_blocks |= (block)(grown != 0) & (block){3, 2, 2, 6} << (index - 1);
    }
    next_blocks |= (block)(touched != 0) << (WORD_BITS - 1);
    uint64_t summary = next_blocks[0] | next_blocks[1] | next_blocks[2] | next_blocks[3];
    w->active_blocks = summary & f->area_blocks;
    return summary >> (WORD_BITS - 1);
}

INLINE bool grow_words(field *f, growth how, const bitmap *wanted, uint32_t limit, uint32_t word_count)
{
    wave *start = &f->from_start;
    wave *goal = &f->from_goal;
    if (how == GROW_TO_JOIN) {
        for (uint32_t level = start->level; level-- > 0;)
            advance(f, goal, &start->phases[level % WAVE_PHASES], true, word_count);
        return true;
    }
    if (how == GROW_TO_SPREAD) {
        while (start->active_blocks && start->level < limit)
            if (advance(f, start, wanted, false, word_count))
                return true;
        return false;
    }
    while (start->active_blocks && goal->active_blocks && start->level + goal->level < limit) {
        /* The smaller wave goes next. The start's levels count for more, since joining walks them again. */
        bool forwards =
            __builtin_popcountll(start->active_blocks) < __builtin_popcountll(goal->active_blocks);
        wave *w = forwards ? start : goal;
        const wave *other = forwards ? goal : start;
        if (advance(f, w, &other->phases[other->level % WAVE_PHASES], false, word_count))
            return true;
    }
    return false;
}

INLINE bool grow_portably(field *f, growth how, const bitmap *wanted, uint32_t limit)
{
    return f->word_count == 1 ? grow_words(f, how, wanted, limit, 1)
                              : grow_words(f, how, wanted, limit, FIELD_WORDS);
}

#if defined(__x86_64__) && !defined(TICKSTONE_NO_AVX2)
/* The same code, compiled again for wider vectors. */
__attribute__((target("avx2,bmi,bmi2,popcnt"))) static bool
grow_with_avx2(field *f, growth how, const bitmap *wanted, uint32_t limit)
{
    return grow_portably(f, how, wanted, limit);
}
#define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define grow_with_avx2 grow_portably
#define HAS_AVX2 false
#endif

static bool grow(field *f, growth how, const bitmap *wanted, uint32_t limit)
{
    return HAS_AVX2 ? grow_with_avx2(f, how, wanted, limit) : grow_portably(f, how, wanted, limit);
}

bool field_meet(field *f, uint32_t limit)
{
    return grow(f, GROW_TO_MEET, NULL, limit);
}

bool field_spread(field *f, const bitmap *wanted, uint32_t limit)
{
    return grow(f, GROW_TO_SPREAD, wanted, limit);
}

void field_join(field *f)
{
    grow(f, GROW_TO_JOIN, NULL, 0);
}
