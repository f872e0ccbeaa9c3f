/* How a packed message differs from an earlier state of itself, in the form that docs/updates.md describes.
 *
 * Both are bodies that this program wrote: field numbers are below 64, a field at its default is left out,
 * and the items of a list lie together. */
#pragma once

#include "base/buffer.h"

enum {
    EMOTES_RADIX = 16 /* a number in Update.emotes is an id times this, plus an emote */
};

/* 1 << number, for each field. */
typedef uint64_t field_set;

/* Appends the fields of `now` that `before` lacks or has with another value. Gives those that only `before`
 * has. */
field_set change_write_fields(buffer *out, const uint8_t *before, size_t before_size, const uint8_t *now,
                              size_t now_size);
/* Appends their numbers as `field`, unless there are none. */
void change_write_cleared(buffer *out, uint32_t field, field_set cleared);
/* Takes those fields out of the body that fills `out` from `mark` on. */
void change_drop_fields(buffer *out, size_t mark, field_set fields);

/* From the place `start` on, `removed` items of a list gave way to `added` others. Zeroed, it is no splice.
 */
typedef struct {
    uint8_t start, removed, added;
} list_splice;

/* Each list is the bytes of its items, with their tags. No splice unless it saves bytes. */
list_splice change_find_splice(const uint8_t *before, size_t before_size, const uint8_t *now,
                               size_t now_size);
/* Appends the items that the splice added to the list `now`. */
void change_write_added(buffer *out, const uint8_t *now, list_splice splice);

static inline bool splice_is_empty(list_splice splice)
{
    return splice.removed + splice.added == 0;
}
