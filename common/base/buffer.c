#include "base/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buffer_grow(buffer *b, size_t extra)
{
    b->capacity = GREATER(GREATER(b->capacity * 2, b->size + extra + 1), 64);
    b->data = memory_resize(b->data, b->capacity, 1);
}

void buffer_append_text(buffer *b, const char *text)
{
    buffer_append(b, text, strlen(text));
}

void buffer_printf(buffer *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert(length >= 0);
    va_start(arguments, format);
    vsnprintf((char *)buffer_reserve(b, (size_t)length + 1), (size_t)length + 1, format, arguments);
    va_end(arguments);
    b->size += (size_t)length;
}

const char *buffer_text(buffer *b)
{
    *buffer_reserve(b, 1) = '\0';
    return (const char *)b->data;
}

void buffer_consume(buffer *b, size_t size)
{
    assert(size <= b->size);
    if (size == 0)
        return;
    b->size -= size;
    memmove(b->data, b->data + size, b->size);
}

void buffer_free(buffer *b)
{
    free(b->data);
    *b = (buffer){0};
}
