/* What the files of game/state share. */
#pragma once

#include "game/state/state.h"

void entities_open(game *g);
void entities_close(game *g);
void output_clear(game_output *out);
void output_free(game_output *out);
