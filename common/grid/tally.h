/* Counts by key, in one flat block: it is copied whole with a grid, and steady use allocates nothing. */
#pragma once

#include "base/memory.h"

/* A zeroed tally is empty. Its owner frees `entries`. */
typedef struct {
    struct tally_entry {
        uint64_t key;
        uint32_t count; /* 0: the entry is free */
    } * entries;
    uint32_t capacity; /* 0 or a power of two */
    uint32_t used;
} tally;

void tally_add(tally *t, uint64_t key);
/* Takes one from the key's count; false if that was 0. */
bool tally_take(tally *t, uint64_t key);
