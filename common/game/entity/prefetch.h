/* Prefetching the parts of an entity. A loop prefetches in stages, PREFETCH_STRIDE items apart, since each
 * stage needs a pointer that the one before has loaded. Any address is safe to prefetch, but each costs time,
 * so a loop prefetches no more than it will read. */
#pragma once

#include "base/prefetch.h"
#include "game/entity/npc.h"
#include "game/entity/player.h"

enum {
    PREFETCH_STRIDE = 8
};

_Static_assert(offsetof(entity, emote_ends_tick) <= CACHE_LINE_BYTES, "what others read is one line");
_Static_assert(sizeof(entity) <= (size_t)3 * CACHE_LINE_BYTES, "a body is three lines");

/* All but the rolls and the links of its zone. */
PREFETCHER void prefetch_body(const entity *e)
{
    __builtin_prefetch(e);
    __builtin_prefetch(&e->sight);
}

/* The first cache line after the body: a player's timers and errand, or an NPC's phase and leash. */
PREFETCHER void prefetch_kind(const entity *e)
{
    __builtin_prefetch(e + 1);
}

/* What tells whether the target is in reach. */
PREFETCHER void prefetch_target(const entity *e)
{
    if (e->target == ENTITY_NONE)
        return;
    __builtin_prefetch(e->last_target);
    prefetch_kind(e->last_target);
}

PREFETCHER void prefetch_fighter(const entity *e)
{
    prefetch_body(e);
    __builtin_prefetch(&e->tally);
    prefetch_kind(e);
}

/* What others are shown of it, beyond its body. The kind is given, since reading it could mean a wait. */
PREFETCHER void prefetch_look(const entity *e, entity_kind kind)
{
    if (kind != KIND_NPC)
        prefetch_kind(e);
    if (kind == KIND_PLAYER) {
        const player *p = (const player *)e;
        prefetch_bytes(&p->game, offsetof(player, levels) - offsetof(player, game));
        prefetch_bytes(p->character.equipment, sizeof p->character.equipment);
    }
}

/* Its game, prayers, levels, XP and items. */
PREFETCHER void prefetch_character(const player *p)
{
    prefetch_bytes(&p->game, offsetof(player, character.bank) - offsetof(player, game));
}

/* What a search of a zone reads of each entity in it. `e` may be NULL. */
PREFETCHER void prefetch_neighbour(const entity *e)
{
    if (!e)
        return;
    __builtin_prefetch(e);
    __builtin_prefetch(&e->zone_next);
    prefetch_kind(e);
}

/* With the room for one more. */
PREFETCHER void prefetch_threats(const npc *n)
{
    prefetch_bytes(n->threats.items, (n->threats.count + 1) * sizeof(threat_entry));
}
