/* Prefetching for the loop over the NPCs that think. */
#pragma once

#include "game/npc/mind.h"

PREFETCHER void prefetch_thinkers_ahead(const game *g, uint32_t turn)
{
    const npc_list *thinkers = &g->npcs->thinkers;
    if (turn + 4 * PREFETCH_STRIDE >= thinkers->count)
        return;
    const npc *const *ahead = (const npc *const *)&thinkers->items[turn];
    prefetch_body(&ahead[4 * PREFETCH_STRIDE]->body);
    prefetch_kind(&ahead[4 * PREFETCH_STRIDE]->body);
    const npc *far = ahead[3 * PREFETCH_STRIDE];
    if (far->threats.count > 0) {
        prefetch_bytes(far->threats.items, far->threats.count * sizeof(threat_entry));
        __builtin_prefetch(far->body.last_target);
    }
    vector_each (foe, &ahead[2 * PREFETCH_STRIDE]->threats)
        __builtin_prefetch(&g->slots.items[foe->player & ENTITY_SLOT_MASK]);
    vector_each (foe, &ahead[PREFETCH_STRIDE]->threats)
        __builtin_prefetch(g->slots.items[foe->player & ENTITY_SLOT_MASK].entity);
}
