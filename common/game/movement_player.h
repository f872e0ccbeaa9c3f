/* One player's part in the movement phase. Private to movement. */
#pragma once

#include "game/movement.h"

/* Its turn at a search has come: plans, if it still needs to. */
void mover_plan(game *g, player *p);
/* Takes this tick's steps. */
void mover_move(game *g, player *p);
