#include "services/store/history/glicko.h"

#include <assert.h>
#include <math.h>

#define SCALE 173.7178
#define TAU 0.5 /* how fast volatility may change */
#define TOLERANCE 1e-6
/* Keeps a game from being so certain that its variance is infinite. */
#define LEAST_CHANCE 1e-9

typedef struct {
    double improvement_squared; /* delta, squared */
    double spread;              /* phi squared, plus the variance */
    double start;               /* the logarithm of the old volatility, squared */
} equation;

static double residual(const equation *e, double x)
{
    double total = e->spread + exp(x);
    return exp(x) * (e->improvement_squared - total) / (2 * total * total) - (x - e->start) / (TAU * TAU);
}

/* Finds the root by the Illinois method. */
static double next_volatility(const equation *e)
{
    double a = e->start;
    double b = a - TAU;
    if (e->improvement_squared > e->spread)
        b = log(e->improvement_squared - e->spread);
    else
        while (residual(e, b) < 0)
            b -= TAU;
    double at_a = residual(e, a);
    double at_b = residual(e, b);
    for (int round = 0; round < 100 && fabs(b - a) > TOLERANCE; round++) {
        double c = a + (a - b) * at_a / (at_b - at_a);
        double at_c = residual(e, c);
        if (at_c * at_b <= 0) {
            a = b;
            at_a = at_b;
        } else {
            at_a /= 2;
        }
        b = c;
        at_b = at_c;
    }
    return exp(a / 2);
}

glicko glicko_after(glicko before, const glicko_game *games, size_t count)
{
    assert(count > 0);
    double information = 0;
    double surprise = 0;
    for (const glicko_game *game = games; game < games + count; game++) {
        double doubt = game->opponent.deviation / SCALE;
        double weight = 1 / sqrt(1 + 3 * doubt * doubt / (M_PI * M_PI));
        double chance = 1 / (1 + exp(-weight * (before.rating - game->opponent.rating) / SCALE));
        chance = CLAMPED(chance, LEAST_CHANCE, 1 - LEAST_CHANCE);
        information += weight * weight * chance * (1 - chance);
        surprise += weight * (game->score - chance);
    }
    double phi = before.deviation / SCALE;
    double volatility = next_volatility(&(equation){.improvement_squared = pow(surprise / information, 2),
                                                    .spread = phi * phi + 1 / information,
                                                    .start = 2 * log(before.volatility)});
    double variance = 1 / (1 / (phi * phi + volatility * volatility) + information);
    return (glicko){.rating = before.rating + SCALE * variance * surprise,
                    .deviation = fmin(SCALE * sqrt(variance), GLICKO_NEWCOMER.deviation),
                    .volatility = volatility};
}

glicko glicko_after_rest(glicko before, double periods)
{
    double drift = before.volatility * SCALE;
    before.deviation = fmin(sqrt(before.deviation * before.deviation + fmax(periods, 0) * drift * drift),
                            GLICKO_NEWCOMER.deviation);
    return before;
}
