/* Prefetching for the loops over attackers, hits and combat timers. */
#pragma once

#include "game/state/state.h"

PREFETCHER void prefetch_attack(const game *g, const entity *attacker)
{
    if (attacker->target == ENTITY_NONE)
        return;
    __builtin_prefetch(attacker->last_target);
    if (!tick_reached(g, attacker->next_attack_tick))
        return;
    prefetch_fighter(attacker);
    prefetch_fighter(attacker->last_target);
    if (attacker->kind == KIND_PLAYER)
        prefetch_character((const player *)attacker);
}

PREFETCHER void prefetch_attacking_players_ahead(const game *g, uint32_t turn)
{
    if (turn + 2 * PREFETCH_STRIDE >= g->players.count)
        return;
    __builtin_prefetch(g->players.items[turn + 2 * PREFETCH_STRIDE]);
    prefetch_attack(g, &g->players.items[turn + PREFETCH_STRIDE]->body);
}

PREFETCHER void prefetch_attacking_npcs_ahead(const game *g, uint32_t turn)
{
    if (turn + 2 * PREFETCH_STRIDE >= g->awake_npcs.count)
        return;
    __builtin_prefetch(g->awake_npcs.items[turn + 2 * PREFETCH_STRIDE]);
    prefetch_attack(g, g->awake_npcs.items[turn + PREFETCH_STRIDE]);
}

PREFETCHER void prefetch_slots(const game *g, const hit *h)
{
    if (g->is_fight)
        return;
    __builtin_prefetch(&g->slots.items[h->target & ENTITY_SLOT_MASK]);
    __builtin_prefetch(&g->slots.items[h->attacker & ENTITY_SLOT_MASK]);
}

PREFETCHER void prefetch_fighters(const game *g, const hit *h)
{
    const entity *target = entity_find_even_absent(g, h->target);
    const entity *attacker = entity_find_even_absent(g, h->attacker);
    if (!target || !attacker)
        return;
    __builtin_prefetch(target);
    if (h->lands_tick > g->now)
        return;
    prefetch_fighter(target);
    prefetch_fighter(attacker);
}

PREFETCHER void prefetch_effects(const game *g, const hit *h)
{
    entity *target = entity_find_even_absent(g, h->target);
    if (!target)
        return;
    if (target->kind == KIND_PLAYER) {
        __builtin_prefetch(&entity_player(target)->first_incoming);
        __builtin_prefetch(&entity_player(target)->character.auto_retaliate);
    }
    if (h->lands_tick > g->now)
        return;
    if (target->kind == KIND_NPC)
        prefetch_threats(entity_npc(target));
    const player *striker = as_player(entity_find_even_absent(g, h->attacker));
    if (striker)
        prefetch_bytes(&striker->game, offsetof(player, character.inventory) - offsetof(player, game));
}

PREFETCHER void prefetch_hits_ahead(const game *g, uint32_t turn)
{
    if (turn + 3 * PREFETCH_STRIDE >= g->hits.count)
        return;
    prefetch_slots(g, &g->hits.items[turn + 3 * PREFETCH_STRIDE]);
    prefetch_fighters(g, &g->hits.items[turn + 2 * PREFETCH_STRIDE]);
    prefetch_effects(g, &g->hits.items[turn + PREFETCH_STRIDE]);
}

/* That loop counts down. */
PREFETCHER void prefetch_npc_timers_ahead(const game *g, uint32_t turn)
{
    if (turn < 2 * PREFETCH_STRIDE)
        return;
    prefetch_body(g->awake_npcs.items[turn - 2 * PREFETCH_STRIDE]);
    __builtin_prefetch(g->awake_npcs.items[turn - PREFETCH_STRIDE]->last_target);
}
