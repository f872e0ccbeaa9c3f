/* The parts of an entity that loops ask memory for ahead of time. A loop asks in stages, FETCH_TURNS apart,
 * each for what the one before has brought the address of. Any address is safe to ask for, but each costs
 * time, so a loop asks for no more than it will read. */
#pragma once

#include "base/prefetch.h"
#include "game/entity.h"

enum {
    FETCH_TURNS = 8
};

_Static_assert(offsetof(entity, emote_ends_tick) <= CACHE_LINE_BYTES, "what others read is one line");
_Static_assert(sizeof(entity) <= (size_t)3 * CACHE_LINE_BYTES, "a body is three lines");

/* All but the rolls and the links of its zone. */
PREFETCHER void fetch_body(const entity *e)
{
    __builtin_prefetch(e);
    __builtin_prefetch(&e->sight);
}

/* What its kind adds first: a player's timers and errand, or an NPC's mind and leash. */
PREFETCHER void fetch_mind(const entity *e)
{
    __builtin_prefetch(e + 1);
}

/* What tells whether the target is in reach. */
PREFETCHER void fetch_target(const entity *e)
{
    if (e->target == ENTITY_NONE)
        return;
    __builtin_prefetch(e->last_target);
    fetch_mind(e->last_target);
}

PREFETCHER void fetch_fighter(const entity *e)
{
    fetch_body(e);
    __builtin_prefetch(&e->tally);
    fetch_mind(e);
}

/* What others are shown of it, beyond its body. The kind is given, since reading it could mean a wait. */
PREFETCHER void fetch_look(const entity *e, entity_kind kind)
{
    if (kind == KIND_PLAYER) {
        const player *p = (const player *)e;
        __builtin_prefetch(&p->game);
        prefetch_bytes(p->character.equipment, sizeof p->character.equipment);
        __builtin_prefetch(&p->duel);
    } else if (kind != KIND_NPC) {
        fetch_mind(e);
    }
}

/* Its levels, XP and items. */
PREFETCHER void fetch_character(const player *p)
{
    prefetch_bytes(p->levels, offsetof(player, character.bank) - offsetof(player, levels));
}
