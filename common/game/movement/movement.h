/* Walking, running and following: who moves when, and who may search for a route. */
#pragma once

#include "game/state/state.h"

enum {
    MOVEMENT_WORK_BUDGET = 4000000 /* of a world. A fight has no budget. */
};

/* The phase that moves everyone: players to their goal, their errand or their target, and each NPC of
 * `g->movement.npc_movers` or of a chase by `move_npc`. */
void movement_step(game *g, void (*move_npc)(game *g, npc *n));
/* The grid has been replaced. */
void movement_reload(game *g);

/* Whether it is on its way anywhere. */
static inline bool movement_is_under_way(const player *p)
{
    return p->mover.has_goal || p->mover.moving || p->errand.target != ENTITY_NONE;
}

/* An errand is done from a tile where reach_object() holds for its target's body. Until then movement takes
 * the player towards `errand.target`, and calls this if it can get no nearer. */
void errand_abandon(game *g, player *p, refusal why);

COMMAND_HANDLERS(move);
void stop_apply(game *g, player *p, const command *c);
void set_run_apply(game *g, player *p, const command *c);

/* For NPCs, which move in the same phase. */

/* Whether this tick's budget has room for a search. */
bool movement_can_search(const game *g);
/* route_find(), charged to the budget. */
route movement_search(game *g, const route_request *request);
/* Puts a walker where its `steps` of this tick ended. */
void movement_take_steps(game *g, entity *e, tile to, int32_t steps);
/* It has come to rest: makes the event. */
void movement_announce_end(game *g, entity *e);
