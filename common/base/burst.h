/* Clears a vector or buffer that is refilled in each tick. If it is large and mostly unused, it is freed, so
 * that one burst of logins does not hold memory for ever. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"

#include <stdbool.h>

enum {
    BURST_KEPT_BYTES = 64 << 10
};

static inline bool is_left_from_burst(size_t used_bytes, size_t room_bytes)
{
    return room_bytes > BURST_KEPT_BYTES && used_bytes < room_bytes / 4;
}

#define vector_clear_after_burst(v)                                                            \
    (is_left_from_burst((v)->count * sizeof(*(v)->items), (v)->capacity * sizeof(*(v)->items)) \
         ? (void)vector_free(v)                                                                \
         : vector_clear(v))

static inline void buffer_clear_after_burst(buffer *b)
{
    if (is_left_from_burst(b->size, b->capacity))
        buffer_free(b);
    buffer_clear(b);
}
