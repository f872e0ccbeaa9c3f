/* What the files of game/fight share. */
#pragma once

#include "game/fight/fight.h"
#include "game/state/state.h"

/* Keys the random stream of a fight that has not run a tick. */
void fight_set_key(fight *f, const uint8_t key[RANDOM_KEY_BYTES]);
/* fight_step(), but the tick's output stays open for more events. */
void fight_run_tick(fight *f);

/* A fight shows its fighters for reading, and only the game changes them. */
static inline player *fighter_of(const fight *f, int side)
{
    return (player *)f->fighters[side];
}
