#include "services/duel/bot_ratings.h"

#include "tactics/tournament.h"

#include <math.h>

enum {
    HOUSE_RATING = 1500,
    MEASURING_DUELS = 200, /* an even matchup is then known to about 25 points */
    MEASURING_SEED = 1,    /* so that every host finds the same */
};

typedef struct {
    bot_matchup matchup;
    int32_t rating;
} measured;

struct bot_ratings {
    const content *content; /* that they were measured in */
    VECTOR(measured) list;
};

bot_ratings *bot_ratings_new(void)
{
    return memory_new(1, sizeof(bot_ratings));
}

void bot_ratings_free(bot_ratings *known)
{
    content_release(known->content);
    vector_free(&known->list);
    free(known);
}

static int32_t measure(const content *c, bot_matchup wanted)
{
    tournament t = {.content = c,
                    .kit_set = wanted.kit_set,
                    .roles = {wanted.role, wanted.opponent_role},
                    .bots = {wanted.bot, NULL},
                    .seed = MEASURING_SEED};
    while (t.duels < MEASURING_DUELS)
        tournament_play(&t);
    /* One draw more keeps a clean sweep finite. */
    double drawn = (double)(t.first_side.draws + 1) / 2;
    double odds = ((double)t.first_side.wins + drawn) / ((double)t.first_side.losses + drawn);
    tournament_free(&t);
    return HOUSE_RATING + (int32_t)lround(400 * log10(odds));
}

int32_t bot_ratings_get(bot_ratings *known, const content *c, bot_matchup wanted)
{
    if (known->content != c) {
        content_release(known->content);
        known->content = content_retain(c);
        vector_clear(&known->list);
    }
    vector_each (each, &known->list)
        if (each->matchup.bot == wanted.bot && each->matchup.kit_set == wanted.kit_set &&
            each->matchup.role == wanted.role && each->matchup.opponent_role == wanted.opponent_role)
            return each->rating;
    int32_t rating = measure(c, wanted);
    *vector_push(&known->list) = (measured){wanted, rating};
    return rating;
}
