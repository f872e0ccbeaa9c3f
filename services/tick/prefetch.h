/* A large world is far bigger than the processor's caches, and a tick would spend most of its time waiting
 * for memory. Loops over many players therefore ask for it a few turns ahead. Any address is safe to ask for.
 */
#pragma once

#include "game/entity.h"

enum {
    PREFETCH_STRIDE = 8,
    CACHE_LINE_BYTES = 64
};

static inline __attribute__((always_inline)) void prefetch_bytes(const void *start, size_t size)
{
    if (!start)
        return;
    uintptr_t end = (uintptr_t)start + size;
    for (uintptr_t at = (uintptr_t)start & -(uintptr_t)CACHE_LINE_BYTES; at < end; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const void *)at); // NOLINT(performance-no-int-to-ptr)
}

/* What entity_write() reads of a player, beyond its body. */
static inline __attribute__((always_inline)) void prefetch_look(const player *p)
{
    __builtin_prefetch(&p->game);
    prefetch_bytes(p->character.equipment, sizeof p->character.equipment);
    __builtin_prefetch(p->name);
    __builtin_prefetch(&p->duel);
}
