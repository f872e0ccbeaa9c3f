#include "services/tick/views/looks.h"

#include "protocol/change.h"
#include "protocol/entities.h"
#include "protocol/wire.h"
#include "tickstone/v1/update.fields.h"

#include <limits.h>

_Static_assert(sizeof(look) % CACHE_LINE_BYTES == 0, "two threads never write to one cache line");

void looks_begin_round(looks *all, bool with_changes)
{
    all->round++;
    all->with_changes = with_changes;
}

void looks_add_block(looks *all)
{
    look *block = aligned_alloc(CACHE_LINE_BYTES, LOOKS_PER_BLOCK * sizeof *block);
    if (!block)
        abort();
    *vector_push(&all->blocks) = memset(block, 0, LOOKS_PER_BLOCK * sizeof *block);
}

void looks_free(looks *all)
{
    vector_each (block, &all->blocks) {
        for (size_t i = 0; i < LOOKS_PER_BLOCK; i++)
            free((*block)[i].overflow);
        free(*block);
    }
    vector_free(&all->blocks);
}

static wire_field entity_in(const uint8_t *whole, size_t size)
{
    wire_reader reader = wire_read(whole, size);
    wire_field packed = {0};
    wire_next(&reader, &packed);
    return packed;
}

/* The new emote if `fields` are that alone and fit a number of Update.emotes, or else 0. */
static uint32_t lone_emote(entity_id id, const uint8_t *fields, size_t size)
{
    bool is_emote = size == 2 && fields[0] == (ENTITY_EMOTE << 3 | WIRE_VARINT);
    return is_emote && fields[1] < EMOTES_RADIX && id <= UINT32_MAX / EMOTES_RADIX ? fields[1] : 0;
}

/* `bytes` holds the new look, and gets the change after it. */
static void append_change(buffer *bytes, const look *old)
{
    size_t whole_size = bytes->size;
    /* A change is no longer than the whole and a list of numbers, so with this the bytes do not move. */
    buffer_reserve(bytes, whole_size + sizeof(field_set) * CHAR_BIT + (size_t)4 * WIRE_FIELD_MAX);
    wire_field before = entity_in(look_bytes(old), old->whole_size);
    wire_field now = entity_in(bytes->data, whole_size);
    size_t mark = wire_open(bytes, UPDATE_ENTITIES);
    wire_uint(bytes, ENTITY_ID, old->id);
    size_t fields = bytes->size;
    field_set cleared = change_write_fields(bytes, before.bytes, before.size, now.bytes, now.size);
    change_write_cleared(bytes, ENTITY_CLEARED, cleared);
    uint32_t shown = lone_emote(old->id, bytes->data + fields, bytes->size - fields);
    if (shown) {
        /* Not as a packed list, whose length would cost a byte. Every protobuf parser takes both. */
        bytes->size = whole_size;
        wire_uint(bytes, UPDATE_EMOTES, old->id * EMOTES_RADIX + shown);
    } else {
        wire_close(bytes, mark);
    }
}

static void keep_bytes(look *l, const buffer *bytes)
{
    if (bytes->size > GREATER(l->capacity, LOOK_INLINE_BYTES)) {
        l->capacity = (uint32_t)bytes->size + CACHE_LINE_BYTES;
        l->overflow = memory_resize(l->overflow, l->capacity, 1);
    }
    memcpy(l->overflow ? l->overflow : l->bytes, bytes->data, bytes->size);
}

bool look_update(const looks *all, const game *g, const entity *e, buffer *scratch)
{
    look *l = look_of(all, e->id);
    buffer_clear(scratch);
    entity_write(scratch, UPDATE_ENTITIES, g, e);
    uint32_t whole_size = (uint32_t)scratch->size;
    if (whole_size == l->whole_size && memcmp(scratch->data, look_bytes(l), whole_size) == 0)
        return false;
    if (all->with_changes && l->id == e->id)
        append_change(scratch, l);
    keep_bytes(l, scratch);
    l->id = e->id;
    l->changed_round = all->round;
    l->whole_size = whole_size;
    l->change_size = (uint32_t)scratch->size - whole_size;
    return true;
}
