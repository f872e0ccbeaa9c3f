/* A scene with two players and a host for their duels, which supplies tickets and keeps what a store would.
 */
#pragma once

#include "game/game.h"
#include "replay/replay.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

typedef struct {
    scene *scene;
    game *game;
    player *ada, *bob;
    uint32_t next_id;
    VECTOR(duel_escrow) escrows; /* that are stored now */
    uint32_t finished;
    buffer replay; /* of the last to finish */
    region memory;
} stage;

/* Ada and Bob stand apart in the field, with no items. `overlay` may be NULL. */
stage *stage_new(const char *overlay);
/* The same on a scene, which it takes over. */
stage *stage_on(scene *s);
void stage_free(stage *t);

/* After each step it checks that the ledger equals what is held, escrow included. */
void stage_advance(stage *t, uint32_t ticks);
/* Steps until the player's duel is in the phase, or, for DUEL_PHASE_NONE, until it has none. Gives the steps.
 */
uint32_t stage_until(stage *t, const player *p, duel_phase phase);
/* Lets the house tactics play both sides through the world's commands, until the result. */
void stage_fight_out(stage *t, player *p);
/* One tick's commands of the house tactics for one fighter. All must be accepted. */
void stage_play(stage *t, player *p);

/* The most fights that run at once from now on. */
void stage_limit_fights(stage *t, uint32_t most);
/* Queues both and announces their duel. A role may be NULL. */
duel *stage_schedule(stage *t, player *first, const char *first_role, player *second,
                     const char *second_role);
/* Brings two to the first step of a challenge. */
duel *stage_challenge(stage *t, player *first, player *second);
/* Both accept the current step. */
void stage_accept(stage *t, duel *d);
refusal stage_stake(stage *t, player *p, const char *item, int32_t quantity);
/* Ada and Bob are given 100 coins each, stake 10 and 25, and go as far as the phase. */
duel *stage_staked(stage *t, duel_phase phase);

int64_t stage_count(const item_list *list, const char *item);
/* The last replay, which lives until the stage is freed. */
Pb__Replay *stage_replay(stage *t);
void stage_assert_verifies(stage *t);
