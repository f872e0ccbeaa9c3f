#include "game/state/pool.h"

#include <assert.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    FIRST_SLAB_PIECES = 2,
    SLAB_GROWTH = 8
};

/* A fight needs one tiny slab. A full world's steps mostly wait for memory, and wait less on huge pages. */
static void add_slab(pool *p, size_t size)
{
    size_t bytes =
        p->slab_bytes ? LESSER(p->slab_bytes * SLAB_GROWTH, HUGE_PAGE_BYTES) : size * FIRST_SLAB_PIECES;
    bool huge = bytes == HUGE_PAGE_BYTES;
    void *slab = aligned_alloc(huge ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES, bytes);
    if (!slab)
        abort();
    if (huge)
        (void)madvise(slab, bytes, MADV_HUGEPAGE);
    *vector_push(&p->slabs) = slab;
    p->next = slab;
    p->left_bytes = p->slab_bytes = bytes;
}

void *pool_take(pool *p, size_t size)
{
    if (p->spare.count > 0)
        return memset(p->spare.items[--p->spare.count], 0, size);
    size = (size + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
    if (p->left_bytes < size)
        add_slab(p, size);
    assert(p->left_bytes >= size);
    void *piece = p->next;
    p->next += size;
    p->left_bytes -= size;
    return memset(piece, 0, size);
}

void pool_give_back(pool *p, void *piece)
{
    *vector_push(&p->spare) = piece;
}

void pool_free(pool *p)
{
    vector_each (slab, &p->slabs)
        free(*slab);
    vector_free(&p->slabs);
    vector_free(&p->spare);
}
