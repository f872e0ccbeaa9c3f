#include "protocol/change.h"

#include "protocol/wire.h"

#include <assert.h>

enum {
    FIELD_LIMIT = 64,
    SPLICE_BYTES = 9 /* of a packed Splice */
};

/* A field's bytes, with its tag. Of a list, those of all its items. */
typedef struct {
    const uint8_t *start, *end;
} field_bytes;

WIRE_INLINE uint64_t take_varint(const uint8_t **at)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Unlike wire_next(), it trusts the bytes. */
WIRE_INLINE uint32_t skip_item(const uint8_t **at)
{
    uint64_t tag = take_varint(at);
    uint64_t value = take_varint(at);
    assert(tag >> 3 < FIELD_LIMIT && ((tag & 7) == WIRE_VARINT || (tag & 7) == WIRE_BYTES));
    if ((tag & 7) == WIRE_BYTES)
        *at += value;
    return (uint32_t)(tag >> 3);
}

/* Only the entries of the fields that it gives are set. */
static field_set find_fields(field_bytes message, field_bytes fields[FIELD_LIMIT])
{
    field_set found = 0;
    for (const uint8_t *at = message.start; at != message.end;) {
        const uint8_t *start = at;
        uint32_t number = skip_item(&at);
        if (!(found >> number & 1))
            fields[number] = (field_bytes){start, start};
        assert(fields[number].end == start);
        fields[number].end = at;
        found |= (field_set)1 << number;
    }
    return found;
}

static size_t size_of(field_bytes bytes)
{
    return (size_t)(bytes.end - bytes.start);
}

static bool is_same(field_bytes a, field_bytes b)
{
    return size_of(a) == size_of(b) && (size_of(a) == 0 || memcmp(a.start, b.start, size_of(a)) == 0);
}

/* Takes the numbers with which both begin, for as long as they are of the same fields. Often nothing after
 * those has changed. */
static void compare_leading_numbers(buffer *out, field_bytes *before, field_bytes *now)
{
    while (before->start != before->end && now->start != now->end) {
        const uint8_t *old_at = before->start;
        const uint8_t *new_at = now->start;
        uint64_t tag = take_varint(&new_at);
        if ((tag & 7) != WIRE_VARINT || tag != take_varint(&old_at))
            return;
        uint64_t value = take_varint(&new_at);
        if (value != take_varint(&old_at))
            wire_uint_always(out, (uint32_t)(tag >> 3), value);
        before->start = old_at;
        now->start = new_at;
    }
}

field_set change_write_fields(buffer *out, const uint8_t *before, size_t before_size, const uint8_t *now,
                              size_t now_size)
{
    field_bytes old_rest = {before, before_size ? before + before_size : before};
    field_bytes new_rest = {now, now + now_size};
    compare_leading_numbers(out, &old_rest, &new_rest);
    if (is_same(old_rest, new_rest))
        return 0;
    field_bytes old_fields[FIELD_LIMIT];
    field_bytes new_fields[FIELD_LIMIT];
    field_set had = find_fields(old_rest, old_fields);
    field_set has = find_fields(new_rest, new_fields);
    for (field_set left = has; left; left &= left - 1) {
        int number = __builtin_ctzll(left);
        if (!(had >> number & 1) || !is_same(old_fields[number], new_fields[number]))
            buffer_append(out, new_fields[number].start, size_of(new_fields[number]));
    }
    return had & ~has;
}

void change_write_cleared(buffer *out, uint32_t field, field_set cleared)
{
    wire_list numbers = {out, field, 0};
    for (; cleared; cleared &= cleared - 1)
        wire_list_add(&numbers, (uint64_t)__builtin_ctzll(cleared));
    wire_list_end(&numbers);
}

void change_drop_fields(buffer *out, size_t mark, field_set fields)
{
    uint8_t *kept = out->data + mark;
    for (const uint8_t *at = kept, *end = out->data + out->size; at != end;) {
        const uint8_t *start = at;
        if (fields >> skip_item(&at) & 1)
            continue;
        while (start != at)
            *kept++ = *start++;
    }
    wire_commit(out, kept);
}

static field_bytes first_item(field_bytes list)
{
    field_bytes item = {list.start, list.start};
    skip_item(&item.end);
    return item;
}

list_splice change_find_splice(const uint8_t *before, size_t before_size, const uint8_t *now, size_t now_size)
{
    if (before_size == 0 || now_size == 0)
        return (list_splice){0};
    field_bytes old_rest = {before, before + before_size};
    field_bytes new_rest = {now, now + now_size};
    uint32_t start = 0, removed = 0, added = 0;
    for (; size_of(old_rest) && size_of(new_rest); start++) {
        field_bytes old_item = first_item(old_rest), new_item = first_item(new_rest);
        if (!is_same(old_item, new_item))
            break;
        old_rest.start = old_item.end;
        new_rest.start = new_item.end;
    }
    size_t kept_size = (size_t)(new_rest.start - now);
    while (!is_same(old_rest, new_rest)) {
        bool old_is_longer = size_of(old_rest) >= size_of(new_rest);
        skip_item(old_is_longer ? &old_rest.start : &new_rest.start);
        removed += old_is_longer;
        added += !old_is_longer;
    }
    if (kept_size + size_of(new_rest) <= SPLICE_BYTES || (start | removed | added) > UINT8_MAX)
        return (list_splice){0};
    return (list_splice){(uint8_t)start, (uint8_t)removed, (uint8_t)added};
}

void change_write_added(buffer *out, const uint8_t *now, list_splice splice)
{
    for (uint32_t i = 0; i < splice.start; i++)
        skip_item(&now);
    const uint8_t *end = now;
    for (uint32_t i = 0; i < splice.added; i++)
        skip_item(&end);
    buffer_append(out, now, (size_t)(end - now));
}
