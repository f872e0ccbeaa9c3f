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
/* These free what `p->mover` and `g->movement` point to. */
void movement_release_player(player *p);
void movement_release(game *g);
