/* One player's part in the movement phase. */
#pragma once

#include "game/movement/movement.h"

/* Its turn at a search has come: plans, if it still needs to. */
void mover_plan(game *g, player *p);
/* Takes this tick's steps. */
void mover_move(game *g, player *p);
