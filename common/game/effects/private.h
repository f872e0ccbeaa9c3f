/* What the files of game/effects share. */
#pragma once

#include "game/effects/effects.h"

/* The entity's state, for a change: from now on its timers run. */
effect_state *effects_touch(game *g, entity *e);
/* Shows a change that bears on what the entity can do, and has a player saved with this tick. */
void effects_changed(game *g, entity *e);
void status_start(game *g, entity *e, status_type type, status_state value);
