/* The ratings of the built-in bots, which no match moves. A bot's is measured: it fights the house tactics,
 * which stand at 1500, with the kits and in the roles of the match. So no choice of bot, kit set or roles is
 * worth more than it is hard, in the shipped content or in any other. */
#pragma once

#include "tactics/bots.h"

typedef struct bot_ratings bot_ratings;

typedef struct {
    const bot_kind *bot;
    const kit_set_definition *kit_set;
    symbol role, opponent_role; /* both of that set */
} bot_matchup;

bot_ratings *bot_ratings_new(void);
void bot_ratings_free(bot_ratings *known);
/* Never 0. The first call for a matchup in a content version fights its duels, and later ones remember. */
int32_t bot_ratings_get(bot_ratings *known, const content *c, bot_matchup wanted);
