/* The ratings of the built-in bots, which no match moves. A bot's is measured: it fights the house tactics,
 * which stand at 1500, with the kits and in the roles of the match. So no choice of bot, kit set or roles is
 * worth more than it is hard, in the shipped content or in any other. */
#pragma once

#include "tactics/bots.h"

#include <uv.h>

typedef struct bot_ratings bot_ratings;

typedef struct {
    const bot_kind *bot;
    const kit_set_definition *kit_set;
    symbol role, opponent_role; /* both of that set */
} bot_matchup;

bot_ratings *bot_ratings_new(uv_loop_t *loop);
void bot_ratings_free(bot_ratings *known);
/* Never 0. The first call for a matchup in a content version fights a few duels at once. The rest follow in
 * slices on the loop, and later calls give what is known by then. */
int32_t bot_ratings_get(bot_ratings *known, const content *c, bot_matchup wanted);
/* If not, asking about that content would throw away what has been measured in another. */
bool bot_ratings_are_of(const bot_ratings *known, const content *c);
