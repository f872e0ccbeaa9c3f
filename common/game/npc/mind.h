/* What the files of game/npc share. npc.c has an NPC's life and death, mind.c its choices, steps.c its steps.
 */
#pragma once

#include "game/npc/npc.h"
#include "game/npc/prey.h"
#include "game/npc/threat.h"

typedef struct {
    uint32_t tick;
    npc *npc;
} respawn;

/* Enough to tell whether an NPC sleeps, without reading it. */
typedef struct {
    npc *npc;
    int16_t x, z;
    bool busy; /* it is not idle, so it thinks wherever the players are */
} roster_entry;

struct npc_state {
    VECTOR(roster_entry) roster; /* every NPC, in the order in which they think */
    npc_list thinkers;           /* of this tick */
    VECTOR(respawn) respawns;    /* in the order of death */
    uint32_t bodies_cleared;     /* how many of those have left the world */
    npc_list mates;              /* scratch */
    prey_index prey;
};

/* After a change of its phase or its tile. */
static inline void npc_update_roster(const game *g, npc *n, tile at)
{
    g->npcs->roster.items[n->place] = (roster_entry){n, (int16_t)at.x, (int16_t)at.z, n->phase != NPC_IDLE};
}

/* One tick of choices for a living NPC. */
void npc_think(game *g, npc *n);
/* Makes it idle, with no memory of any fight, and starts a pause. */
void npc_settle(game *g, npc *n);

void npc_set_goal(npc *n, tile goal);
