/* Each entity as clients are shown it: its packed Entity, and how that changed in this round. An entity is
 * encoded once when it changes, and every update copies those bytes. So a client that had an entity in the
 * last round has exactly the state that its change starts from.
 *
 * A fighter takes over the look of its player, since the two have one id. Threads may update the looks of
 * different ids at once. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"

enum {
    LOOK_INLINE_BYTES = 96,
    LOOKS_PER_BLOCK = 1024
};

typedef struct {
    entity_id id;
    uint32_t changed_round;
    uint32_t whole_size, change_size; /* of two Update fields, the whole first */
    uint32_t capacity;                /* of `overflow` */
    bool shown;                       /* by its zone; zones.c keeps this */
    uint8_t *overflow;                /* NULL while the bytes fit inline */
    uint8_t bytes[LOOK_INLINE_BYTES];
} look;

/* Zeroed, it has room for none. */
typedef struct {
    VECTOR(look *) blocks; /* by the slot in an id */
    uint32_t round;
    bool with_changes;
} looks;

/* Changes are worked out only in a round `with_changes`. */
void looks_begin_round(looks *all, bool with_changes);
void looks_add_block(looks *all);
void looks_free(looks *all);
/* At most once in a round for each id. False if it looks as it did. */
bool look_update(const looks *all, const game *g, const entity *e, buffer *scratch);

/* Before any other use of an id, and on one thread. */
static inline void looks_make_room(looks *all, entity_id id)
{
    while ((id & ENTITY_SLOT_MASK) / LOOKS_PER_BLOCK >= all->blocks.count)
        looks_add_block(all);
}

static inline look *look_of(const looks *all, entity_id id)
{
    uint32_t slot = id & ENTITY_SLOT_MASK;
    return &all->blocks.items[slot / LOOKS_PER_BLOCK][slot % LOOKS_PER_BLOCK];
}

static inline const uint8_t *look_bytes(const look *l)
{
    return l->overflow ? l->overflow : l->bytes;
}

static inline void look_write_whole(const looks *all, entity_id id, buffer *out)
{
    const look *l = look_of(all, id);
    buffer_append(out, look_bytes(l), l->whole_size);
}

/* For a client that had it in the last round: nothing, unless it has changed since. */
static inline void look_write_news(const looks *all, entity_id id, bool as_change, buffer *out)
{
    const look *l = look_of(all, id);
    if (l->changed_round != all->round)
        return;
    if (as_change)
        buffer_append(out, look_bytes(l) + l->whole_size, l->change_size);
    else
        buffer_append(out, look_bytes(l), l->whole_size);
}

PREFETCHER void look_prefetch(const looks *all, entity_id id)
{
    prefetch_bytes(look_of(all, id), sizeof(look));
}

/* The second stage. */
PREFETCHER void look_prefetch_overflow(const looks *all, entity_id id)
{
    const look *l = look_of(all, id);
    prefetch_bytes(l->overflow, l->whole_size + l->change_size);
}
