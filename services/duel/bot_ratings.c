#include "services/duel/bot_ratings.h"

#include "service/timer.h"
#include "tactics/tournament.h"

#include <math.h>

enum {
    HOUSE_RATING = 1500,
    FIRST_DUELS = 16,
    MEASURING_DUELS = 400, /* an even matchup is then known to about 17 points */
    MEASURING_SEED = 1,    /* so that every host finds the same */
    SLICE_NS = 1000000,    /* after which no further duel is begun */
    PAUSE_MS = 2,          /* between two slices, for the loop's other work */
};

struct bot_ratings {
    const content *content;    /* that they are measured in */
    VECTOR(tournament) trials; /* each with the bot on its first side */
    timer *next_duel;
};

static void play(tournament *trial)
{
    tournament_play(trial);
    if (trial->duels == MEASURING_DUELS)
        tournament_free(trial);
}

static void on_next_duel(void *context)
{
    bot_ratings *known = context;
    tournament *least = NULL;
    vector_each (trial, &known->trials)
        if (trial->duels < (least ? least->duels : MEASURING_DUELS))
            least = trial;
    if (!least)
        return;
    uint64_t ends_ns = clock_monotonic_ns() + SLICE_NS;
    do
        play(least);
    while (least->duels < MEASURING_DUELS && clock_monotonic_ns() < ends_ns);
    timer_start(known->next_duel, PAUSE_MS, 0);
}

bot_ratings *bot_ratings_new(uv_loop_t *loop)
{
    bot_ratings *known = memory_new(1, sizeof(*known));
    known->next_duel = timer_new(loop, on_next_duel, known);
    return known;
}

static void forget(bot_ratings *known)
{
    vector_each (trial, &known->trials)
        if (trial->duels < MEASURING_DUELS)
            tournament_free(trial);
    vector_free(&known->trials);
    content_release(known->content);
}

void bot_ratings_free(bot_ratings *known)
{
    forget(known);
    timer_free(known->next_duel);
    free(known);
}

static const tournament *trial_of(bot_ratings *known, bot_matchup wanted)
{
    vector_each (each, &known->trials)
        if (each->bots[0] == wanted.bot && each->kit_set == wanted.kit_set && each->roles[0] == wanted.role &&
            each->roles[1] == wanted.opponent_role)
            return each;
    tournament *trial = vector_push(&known->trials);
    *trial = (tournament){.content = known->content,
                          .kit_set = wanted.kit_set,
                          .roles = {wanted.role, wanted.opponent_role},
                          .bots = {wanted.bot, NULL},
                          .seed = MEASURING_SEED};
    while (trial->duels < FIRST_DUELS)
        play(trial);
    timer_start(known->next_duel, PAUSE_MS, 0);
    return trial;
}

bool bot_ratings_are_of(const bot_ratings *known, const content *c)
{
    return known->content == c;
}

int32_t bot_ratings_get(bot_ratings *known, const content *c, bot_matchup wanted)
{
    if (known->content != c) {
        forget(known);
        known->content = content_retain(c);
    }
    score results = trial_of(known, wanted)->first_side;
    /* One draw more keeps a clean sweep finite. */
    double drawn = (double)(results.draws + 1) / 2;
    double odds = ((double)results.wins + drawn) / ((double)results.losses + drawn);
    return HOUSE_RATING + (int32_t)lround(400 * log10(odds));
}
