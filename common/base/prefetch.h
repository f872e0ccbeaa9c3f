/* Prefetching. A large world does not fit the processor's caches, so loops over it load memory a few items
 * ahead. */
#pragma once

#include "base/memory.h"

enum {
    CACHE_LINE_BYTES = 64
};

/* gcc drops a call to a function that only prefetches, unless it is inlined first. */
#define PREFETCHER static inline __attribute__((always_inline))

/* Any address is safe to ask for. */
PREFETCHER void prefetch_bytes(const void *start, size_t size)
{
    if (!start)
        return;
    uintptr_t end = (uintptr_t)start + size;
    for (uintptr_t at = (uintptr_t)start & -(uintptr_t)CACHE_LINE_BYTES; at < end; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const void *)at); // NOLINT(performance-no-int-to-ptr)
}

/* Prefetches into the second-level cache, for data that is read only after much other work. With a constant
 * `size`, it compiles without a branch. */
PREFETCHER void prefetch_bytes_far(const void *start, size_t size)
{
    uintptr_t first = (uintptr_t)start;
#pragma GCC unroll 16
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const void *)(first + offset), 0, 2); // NOLINT(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)(first + size - 1), 0, 2);   // NOLINT(performance-no-int-to-ptr)
}

/* Ends a function that only prefetches and cannot be a PREFETCHER, so that calls to it are kept. */
#define PREFETCH_KEEP_CALLS() __asm__ volatile("")
