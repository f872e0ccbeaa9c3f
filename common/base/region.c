#include "base/region.h"

#include <assert.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BLOCK_BYTES = 1024
};

/* Each block is at least twice the one before, so the newest is the largest. */
struct region_block {
    struct region_block *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) uint8_t bytes[];
};

void *region_new(region *r, size_t count, size_t size)
{
    assert(size == 0 || count <= SIZE_MAX / 4 / size);
    size_t wanted = (count * size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct region_block *block = r->blocks;
    if (!block || block->capacity - block->used < wanted) {
        size_t capacity = GREATER(wanted, block ? block->capacity * 2 : FIRST_BLOCK_BYTES);
        block = memory_resize(NULL, sizeof *block + capacity, 1);
        *block = (struct region_block){.older = r->blocks, .capacity = capacity};
        r->blocks = block;
    }
    void *piece = block->bytes + block->used;
    block->used += wanted;
    return memset(piece, 0, wanted);
}

void *region_copy(region *r, const void *bytes, size_t size)
{
    void *copy = region_new(r, size + 1, 1);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *region_copy_text(region *r, const char *text)
{
    return region_copy(r, text, strlen(text));
}

char *region_printf(region *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert(length >= 0);
    char *text = region_new(r, (size_t)length + 1, 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static void blocks_free(struct region_block *block)
{
    while (block) {
        struct region_block *older = block->older;
        free(block);
        block = older;
    }
}

void region_reset(region *r)
{
    if (!r->blocks)
        return;
    blocks_free(r->blocks->older);
    r->blocks->older = NULL;
    r->blocks->used = 0;
}

void region_free(region *r)
{
    blocks_free(r->blocks);
    r->blocks = NULL;
}
