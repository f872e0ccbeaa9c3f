/* The chunks of the frame that one thread is writing. A chunk goes into the frame when a delivery first wants
 * it or, for news, another zone of its row:
 *
 *     if (chunk_begin(c, number)) {
 *         ...append Update fields to c->frame...
 *         chunk_end(c, number);
 *     }
 *     chunk_list(c, number);
 */
#pragma once

#include "protocol/wire.h"
#include "tickstone/bus/v1/tick.fields.h"

/* Whether a chunk is in the frame, and where. Zeroed, it is in none. */
typedef struct {
    uint64_t frame : 40;
    uint64_t place : 24; /* from 1; 0 for an empty chunk, which is left out */
} chunk_number;

typedef struct {
    buffer *frame;
    uint64_t frame_count;
    uint32_t chunk_count;
    size_t chunk_start, chunk_mark;
    buffer listed; /* the coming delivery's Delivery.chunks, packed */
} frame_chunks;

static inline void chunks_begin_frame(frame_chunks *c, buffer *frame)
{
    c->frame = frame;
    c->frame_count++;
    c->chunk_count = 0;
}

/* False if the frame has it already. */
static inline bool chunk_begin(frame_chunks *c, const chunk_number *number)
{
    if (number->frame == c->frame_count)
        return false;
    c->chunk_start = c->frame->size;
    c->chunk_mark = wire_open(c->frame, FRAME_CHUNKS);
    return true;
}

static inline void chunk_end(frame_chunks *c, chunk_number *number)
{
    bool is_empty = c->frame->size == c->chunk_mark;
    if (is_empty)
        c->frame->size = c->chunk_start;
    else
        wire_close(c->frame, c->chunk_mark);
    *number = (chunk_number){c->frame_count, is_empty ? 0 : ++c->chunk_count};
}

/* In place of chunk_begin() and chunk_end(), for `count` chunks, at least one, that are already written as
 * fields of a Frame. `first` stands for them all. */
static inline void chunks_add_written(frame_chunks *c, chunk_number *first, const uint8_t *fields,
                                      size_t size, uint32_t count)
{
    buffer_append(c->frame, fields, size);
    *first = (chunk_number){c->frame_count, c->chunk_count + 1};
    c->chunk_count += count;
}

static inline bool chunk_is_added(const frame_chunks *c, const chunk_number *number)
{
    return number->frame == c->frame_count;
}

/* Lists `count` of the chunks that were added together, after the first `skipped`. */
static inline void chunks_list(frame_chunks *c, const chunk_number *first, uint32_t skipped, uint32_t count)
{
    uint8_t *at = buffer_reserve(&c->listed, (size_t)count * WIRE_VARINT_MAX);
    for (uint32_t index = first->place - 1 + skipped; count > 0; count--)
        at = wire_put_varint(at, index++);
    wire_commit(&c->listed, at);
}

static inline void chunk_list(frame_chunks *c, const chunk_number *number)
{
    chunks_list(c, number, 0, number->place > 0);
}
