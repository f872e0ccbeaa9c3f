/* An NPC's own state. npc.c has its life and death, npc_mind.c its choices and npc_walk.c its steps. Private.
 */
#pragma once

#include "game/npc.h"
#include "game/npc_watch.h"
#include "game/threat.h"

typedef struct {
    entity body;
    const npc_definition *definition;
    const spawn_definition *spawn; /* NULL for one that content did not ask for */
    npc_phase phase;
    bool busy; /* listed among those that think wherever the players are */
    bool has_goal;
    bool moving;   /* it has stepped, and the end of that has not been announced */
    bool searched; /* for a way to its goal */
    uint32_t thought_round, moved_round;
    uint32_t waits_until_tick; /* the end of an alert, or of a pause between strolls */
    uint32_t regenerates_tick;
    uint32_t known_attack_tick; /* its cooldown as last seen: a change means that it has attacked */
    /* Like `body.at`, these place the south-west tile. */
    tile birthplace;
    tile home; /* its birthplace, except that a patrol's home is wherever it leaves its round */
    tile goal;
    uint32_t next_waypoint;
    int32_t stuck_ticks;
    threat_table threats;
    trail trail;
} npc;

typedef VECTOR(npc *) npc_list;

typedef struct {
    uint32_t tick;
    npc *npc;
} rebirth;

struct npc_state {
    npc_list all;
    npc_list busy;            /* those that are not idle, and a few that just were */
    npc_list thinkers;        /* of this tick */
    npc_list movers;          /* of this tick */
    VECTOR(rebirth) rebirths; /* in the order of death */
    uint32_t bodies_cleared;  /* how many of those have left the world */
    npc_watch watch;
};

static inline npc *entity_npc(entity *e)
{
    return (npc *)e;
}

/* In a full world, waiting for memory is most of what a loop over entities costs. */
enum {
    FETCH_AHEAD = 8
};

static inline __attribute__((always_inline)) void fetch_slot(const game *g, entity_id id)
{
    if ((id & ENTITY_SLOT_MASK) < g->slots.count)
        __builtin_prefetch(&g->slots.items[id & ENTITY_SLOT_MASK]);
}

/* In three steps, since each address is known only once the one before has come. */
static inline __attribute__((always_inline)) void npc_fetch_ahead(const game *g, const npc_list *list,
                                                                  uint32_t index)
{
    if (index + 3 * FETCH_AHEAD >= list->count)
        return;
    const npc *far = list->items[index + 3 * FETCH_AHEAD];
    __builtin_prefetch(&far->body);
    __builtin_prefetch(&far->body.profile);
    __builtin_prefetch(&far->definition);
    __builtin_prefetch(&far->threats);
    const npc *middle = list->items[index + 2 * FETCH_AHEAD];
    if (middle->body.target != ENTITY_NONE) {
        fetch_slot(g, middle->body.target);
        __builtin_prefetch(middle->threats.items);
    }
    const entity *near = &list->items[index + FETCH_AHEAD]->body;
    uint32_t slot = near->target & ENTITY_SLOT_MASK;
    const entity *target =
        near->target != ENTITY_NONE && slot < g->slots.count ? g->slots.items[slot].entity : NULL;
    if (target) {
        __builtin_prefetch(target);
        __builtin_prefetch(&((const player *)target)->duel.parked);
        grid_prefetch(g->grid, near->at);
    }
}

static inline rect npc_body_at(const npc *n, tile at)
{
    return (rect){at.x, at.z, at.x + n->body.width - 1, at.z + n->body.depth - 1};
}

static inline bool npc_patrols(const npc *n)
{
    return n->spawn && n->spawn->waypoints.count > 0;
}

/* One tick of choices for a living NPC. */
void npc_think(game *g, npc *n);
/* Makes it idle, with no memory of any fight, and starts a pause. */
void npc_settle(game *g, npc *n);

void npc_set_goal(npc *n, tile goal);
/* One tick of movement. */
void npc_move(game *g, npc *n);
