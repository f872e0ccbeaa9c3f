/* Many headless duels between two bots, and how each side, role and kit fared. */
#pragma once

#include "base/vector.h"
#include "game/game.h"
#include "tactics/bots.h"

typedef struct {
    uint64_t wins, losses, draws;
} score;

/* One kit against one role. */
typedef struct {
    const role_definition *role, *opponent_role;
    const kit_definition *kit;
    score score;
} matchup;

/* Zero it, and set the fields from `content` to `seed`. */
typedef struct {
    const content *content; /* borrowed; it must have an arena */
    const kit_set_definition *kit_set;
    symbol roles[DUEL_SIDES];         /* SYMBOL_NONE to draw one for each duel */
    const bot_kind *bots[DUEL_SIDES]; /* NULL for `house` */
    uint64_t seed;

    uint64_t duels, ticks;
    score first_side;
    uint64_t endings[DUEL_REASON_COUNT];
    VECTOR(matchup) matchups; /* each duel is in it twice, once for each side */
    fight *fight;
    random_stream random;
    random_stream bot_seeds; /* apart from `random`, so that any two bots get the same kits and keys */
} tournament;

/* Plays one more duel. */
void tournament_play(tournament *t);
void tournament_free(tournament *t);

/* How a role, or one kit of it, fared against one role or, for NULL, against every other role. */
score tournament_score(const tournament *t, const role_definition *role, const kit_definition *kit,
                       const role_definition *against);
