/* Memory for the entities of one kind. A zeroed pool is empty. */
#pragma once

#include "base/prefetch.h"
#include "base/vector.h"

typedef struct {
    VECTOR(void *) slabs;
    VECTOR(void *) spare;
    uint8_t *next; /* the unused part of the newest slab */
    size_t left_bytes, slab_bytes;
} pool;

/* Zeroed, at the start of a cache line, and never moved. `size` must be the same each time. */
void *pool_take(pool *p, size_t size);
/* The piece stays readable, and is only ever used again by this pool. entity_target() relies on that. */
void pool_give_back(pool *p, void *piece);
/* Frees every piece, given back or not. */
void pool_free(pool *p);
