/* A dead player's lock, from the death to the respawn. */
#pragma once

#include "game/players/players.h"

/* Respawns a dead player once its time has come and its lock is stored. */
void death_timers_run(game *g, player *p);
/* Has a player who entered with a lock finish that death. */
void death_recover(game *g, player *p, const death_lock *lock);
/* Splits what a character wears and carries into the `keep` most valuable units and the rest. */
void death_split(const content *c, const character *ch, int32_t keep, item_pile *kept, item_pile *dropped);
