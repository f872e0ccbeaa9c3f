/* Writing features and masks, and drawing from a mask, without branches. A policy's states are too varied for
 * a processor to predict, so a branch here costs more than the work that it saves. */
#pragma once

#include "base/memory.h"

#include <endian.h>
#include <string.h>

/* Four numbers at once. Compilers turn a plain loop that compares floats into branches. */
enum {
    LANES = 4
};
typedef float floats __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int32_t ints
    __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(sizeof(int32_t)), may_alias));

#define LANES_AT(array, first) (*(floats *)&(array)[first])

static inline floats all_lanes(float value)
{
    return (floats){value, value, value, value};
}

/* `condition` is the result of a comparison. */
static inline floats pick(ints condition, floats if_true, floats if_false)
{
    return (floats)((condition & (ints)if_true) | (~condition & (ints)if_false));
}

#ifdef __SSE__
/* gcc does not see that one instruction does each of these. */
#define lesser __builtin_ia32_minps
#define greater __builtin_ia32_maxps
#else
#define lesser(a, b) pick((a) < (b), a, b)
#define greater(a, b) pick((a) > (b), a, b)
#endif

/* Each value as a share of its unit, from -1 to 1. A unit below 1 counts as 1. `count` is at least LANES. */
static inline void write_shares(const int32_t *values, const int32_t *units, size_t count,
                                float *restrict out)
{
#pragma GCC unroll 16
    for (size_t next = 0; next < count; next += LANES) {
        size_t first = LESSER(next, count - LANES);
        floats value = __builtin_convertvector(*(const ints *)&values[first], floats);
        floats unit = __builtin_convertvector(*(const ints *)&units[first], floats);
        floats share = value / greater(unit, all_lanes(1));
        LANES_AT(out, first) = greater(lesser(share, all_lanes(1)), all_lanes(-1));
    }
}

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* A byte of 0 or 1 for each of the lowest eight bits. */
static inline uint64_t bits_as_bytes(uint64_t bits)
{
    return ((EACH_BYTE(bits & 0xFF) & UINT64_C(0x8040201008040201)) + EACH_BYTE(0x7F)) >> 7 & EACH_BYTE(1);
}

/* `open` has 1 << choice for each open one, here and below. */
static inline void write_mask(uint64_t open, size_t count, int8_t *mask)
{
    for (size_t first = 0; first < count; first += 8) {
        uint64_t bytes = htole64(bits_as_bytes(open >> first));
        memcpy(mask + first, &bytes, LESSER(count - first, sizeof bytes));
    }
}

/* Multiplying by EACH_BYTE(1) leaves in each byte the sum of those up to it. */
static inline uint32_t count_open(uint64_t open, size_t count)
{
    uint64_t sums = 0;
    for (size_t first = 0; first < count; first += 8)
        sums += EACH_BYTE(bits_as_bytes(open >> first));
    return (uint32_t)(sums >> 56);
}

/* The open choice that has `place` open ones before it. It counts the choices whose prefix sum is at most
 * `place`, which must be below count_open(). */
static inline uint32_t nth_open(uint64_t open, size_t count, uint32_t place)
{
    uint64_t sums = 0;
    uint64_t passed = 0;
    for (size_t first = 0; first < count; first += 8) {
        sums = EACH_BYTE(bits_as_bytes(open >> first) + (sums >> 56));
        passed += (EACH_BYTE(place | 0x80) - sums) >> 7 & EACH_BYTE(1);
    }
    return (uint32_t)(EACH_BYTE(passed) >> 56);
}
