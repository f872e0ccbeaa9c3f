/* Glicko-2 ratings, after Mark Glickman's "Example of the Glicko-2 system". */
#pragma once

#include "base/memory.h"

typedef struct {
    double rating;
    double deviation;
    double volatility;
} glicko;

#define GLICKO_NEWCOMER ((glicko){.rating = 1500, .deviation = 350, .volatility = 0.06})

typedef struct {
    glicko opponent;
    double score; /* 1 for a win, 0.5 for a draw, 0 for a loss */
} glicko_game;

/* The rating after a period with at least one game. */
glicko glicko_after(glicko before, const glicko_game *games, size_t count);
/* The rating after periods without a game: only the deviation grows, and never past a newcomer's. */
glicko glicko_after_rest(glicko before, double periods);
