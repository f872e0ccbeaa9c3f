/* A growable run of bytes. A zeroed buffer is empty; a cleared one keeps its room. */
#pragma once

#include "base/memory.h"

#include <string.h>

typedef struct {
    uint8_t *data;
    size_t size;
    size_t capacity;
} buffer;

void buffer_grow(buffer *b, size_t extra);

/* Makes room for `extra` more bytes and gives the address of the first. The caller adds to `size`. */
static inline uint8_t *buffer_reserve(buffer *b, size_t extra)
{
    if (b->capacity - b->size <= extra)
        buffer_grow(b, extra);
    return b->data + b->size;
}

static inline void buffer_append(buffer *b, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    memcpy(buffer_reserve(b, size), bytes, size);
    b->size += size;
}

static inline void buffer_clear(buffer *b)
{
    b->size = 0;
}

static inline void buffer_exchange(buffer *a, buffer *b)
{
    buffer first = *a;
    *a = *b;
    *b = first;
}

void buffer_append_text(buffer *b, const char *text);
void buffer_printf(buffer *b, const char *format, ...) PRINTF_LIKE(2, 3);
/* The bytes as a C string, which the buffer still owns. */
const char *buffer_text(buffer *b);
/* Drops the first `size` bytes. */
void buffer_consume(buffer *b, size_t size);
void buffer_free(buffer *b);
