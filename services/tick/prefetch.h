/* What the loops over many players ask for ahead of time, and how many turns ahead. */
#pragma once

#include "base/prefetch.h"
#include "game/entity.h"

enum {
    PREFETCH_STRIDE = 8
};

/* What entity_write() reads of a player, beyond its body. */
static inline __attribute__((always_inline)) void prefetch_look(const player *p)
{
    __builtin_prefetch(&p->game);
    prefetch_bytes(p->character.equipment, sizeof p->character.equipment);
    __builtin_prefetch(p->name);
    __builtin_prefetch(&p->duel);
}
