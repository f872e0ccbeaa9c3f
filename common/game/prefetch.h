/* Prefetching for the loop over a step's commands. */
#pragma once

#include "game/state/state.h"

PREFETCHER void prefetch_commands_ahead(const game *g, const command *now, size_t left)
{
    if (left <= PREFETCH_STRIDE)
        return;
    const command *far = &now[PREFETCH_STRIDE];
    if ((far->player & ENTITY_SLOT_MASK) < g->slots.count)
        __builtin_prefetch(&g->slots.items[far->player & ENTITY_SLOT_MASK]);
    const player *p = (const player *)entity_find_even_absent(g, now[PREFETCH_STRIDE / 2].player);
    if (!p)
        return;
    prefetch_bytes(p, offsetof(player, mover.trail));
    prefetch_character(p);
}
