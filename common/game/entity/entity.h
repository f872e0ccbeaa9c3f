/* What is in a game, and what a step gives, as plain data for reading. Only common/game writes it.
 *
 * An entity never moves in memory, but its memory is used again from the second step after it has gone: keep
 * ids, not pointers. The one exception is `last_target`, which is checked against an id. */
#pragma once

#include "game/entity/affected.h"
#include "game/entity/npc.h"
#include "game/entity/output.h"
#include "game/entity/player.h"
#include "game/entity/prefetch.h"
