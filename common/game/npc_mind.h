/* An NPC's own state. npc.c has its life and death, npc_mind.c its choices and npc_walk.c its steps. Private.
 */
#pragma once

#include "game/npc.h"
#include "game/npc_watch.h"
#include "game/threat.h"

typedef struct {
    entity body;
    /* What every tick reads is one cache line. Like `body.at`, tiles here place the south-west one. */
    const npc_definition *definition;
    threat_table threats;
    tile home; /* its birthplace, except that a patrol's home is wherever it leaves its round */
    npc_phase phase;
    bool has_goal;
    bool moving;   /* it has stepped, and the end of that has not been announced */
    bool searched; /* for a way to its goal */
    bool patrols;
    uint32_t place; /* in the roll */
    uint32_t moved_round;
    uint32_t waits_until_tick; /* the end of an alert, or of a pause between strolls */
    uint32_t regenerates_tick;
    uint32_t known_attack_tick; /* its cooldown as last seen: a change means that it has attacked */
    int32_t stuck_ticks;

    tile goal;
    trail trail;
    uint32_t next_waypoint;
    tile birthplace;
    const spawn_definition *spawn; /* NULL for one that content did not ask for */
} npc;

typedef VECTOR(npc *) npc_list;

typedef struct {
    uint32_t tick;
    npc *npc;
} rebirth;

/* Enough to tell whether an NPC sleeps, without reading it. */
typedef struct {
    npc *npc;
    int16_t x, z;
    bool busy; /* it is not idle, so it thinks wherever the players are */
} roll_entry;

struct npc_state {
    VECTOR(roll_entry) roll;  /* every NPC, in the order in which they think */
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

/* After a change of its phase or its tile. */
static inline void npc_report(const game *g, npc *n, tile at)
{
    g->npcs->roll.items[n->place] = (roll_entry){n, (int16_t)at.x, (int16_t)at.z, n->phase != NPC_IDLE};
}

static inline rect npc_body_at(const npc *n, tile at)
{
    return (rect){at.x, at.z, at.x + n->body.width - 1, at.z + n->body.depth - 1};
}

/* One tick of choices for a living NPC. */
void npc_think(game *g, npc *n);
/* Makes it idle, with no memory of any fight, and starts a pause. */
void npc_settle(game *g, npc *n);

void npc_set_goal(npc *n, tile goal);
/* One tick of movement. */
void npc_move(game *g, npc *n);
