/* Prefetching for the movement phase's two loops. */
#pragma once

#include "game/movement/movement.h"

PREFETCHER void prefetch_walker(const game *g, const entity *e)
{
    __builtin_prefetch(&e->zone_next);
    grid_prefetch(g->grid, e->at);
}

/* Whether either has moved since the last line of sight, so that the grid will be read. */
static inline bool may_be_out_of_reach(const entity *e)
{
    const entity *target = e->last_target;
    return e->sight.from_x != e->at.x || e->sight.from_z != e->at.z || e->sight.to_x != target->at.x ||
           e->sight.to_z != target->at.z;
}

PREFETCHER void prefetch_npc_steps(const game *g, const npc *n)
{
    if (n->body.target != ENTITY_NONE) {
        const player *quarry = (const player *)n->body.last_target;
        prefetch_body(&quarry->body);
        prefetch_kind(&quarry->body);
        __builtin_prefetch(&quarry->mover.round);
    }
    if (n->phase == NPC_COMBAT)
        return;
    __builtin_prefetch(&n->goal);
    prefetch_walker(g, &n->body);
}

PREFETCHER void prefetch_player_steps(const game *g, const player *p)
{
    __builtin_prefetch(&p->mover.trail);
    __builtin_prefetch(&p->character.running);
    prefetch_walker(g, &p->body);
}

PREFETCHER void prefetch_players_ahead(const game *g, uint32_t turn)
{
    if (turn + 3 * PREFETCH_STRIDE >= g->players.count)
        return;
    const player *far = g->players.items[turn + 3 * PREFETCH_STRIDE];
    prefetch_body(&far->body);
    prefetch_kind(&far->body);
    __builtin_prefetch(&far->mover);
    const player *middle = g->players.items[turn + 2 * PREFETCH_STRIDE];
    if (middle->body.target != ENTITY_NONE) {
        prefetch_body(middle->body.last_target);
        prefetch_kind(middle->body.last_target);
        if (middle->body.area == AREA_WILDERNESS)
            __builtin_prefetch(&((const player *)middle->body.last_target)->mover.round);
    } else if (middle->errand.target != ENTITY_NONE) {
        __builtin_prefetch(&g->slots.items[middle->errand.target & ENTITY_SLOT_MASK]);
    }
    const player *near = g->players.items[turn + PREFETCH_STRIDE];
    bool pursues = near->body.target != ENTITY_NONE;
    if (movement_is_under_way(near) || (pursues && may_be_out_of_reach(&near->body)))
        prefetch_player_steps(g, near);
    if (pursues && near->body.last_target->kind == KIND_NPC) {
        prefetch_npc_steps(g, entity_npc(near->body.last_target));
    } else if (near->errand.target != ENTITY_NONE) {
        __builtin_prefetch(entity_find_even_absent(g, near->errand.target));
    }
}

PREFETCHER void prefetch_npcs_ahead(const game *g, uint32_t turn)
{
    const npc_list *movers = &g->movement.npc_movers;
    if (turn + 3 * PREFETCH_STRIDE >= movers->count)
        return;
    prefetch_kind(&movers->items[turn + 3 * PREFETCH_STRIDE]->body);
    const npc *middle = movers->items[turn + 2 * PREFETCH_STRIDE];
    if (middle->moved_round != g->movement.round)
        prefetch_body(&middle->body);
    const npc *near = movers->items[turn + PREFETCH_STRIDE];
    if (near->moved_round == g->movement.round)
        return;
    prefetch_npc_steps(g, near);
}
