/* Walking, running and following. Private. */
#pragma once

#include "game/state.h"

/* The phase that moves everyone: players to their goal, their `errand.target` or their `body.target`. */
void movement_step(game *g);
/* For a move command. The attack and the errand have been dropped already. */
void movement_go_to(game *g, player *p, tile goal);
/* Forgets the goal and the route. Also called when the player takes another target or errand. */
void movement_stop(game *g, player *p);
/* Whether it has a goal from a move command that it has not reached. */
bool movement_has_goal(const player *p);
/* Whether it is on its way anywhere. */
bool movement_is_under_way(const player *p);
/* The grid has been replaced. */
void movement_reload(game *g);
/* Frees what `g->movement` points to. */
void movement_release(game *g);

/* For NPCs, which move in the same phase. */

/* Whether this tick's budget has room for a search. Fights have no budget. */
bool movement_can_search(const game *g);
/* route_find(), charged to the budget. */
route movement_search(game *g, const route_request *request);
/* Puts a walker where its `steps` of this tick ended. */
void movement_take_steps(game *g, entity *e, tile to, int32_t steps);
/* It has come to rest: makes the event. */
void movement_announce_end(game *g, entity *e);
