/* For any plan, what the step rolls follows the distribution that calc and the analysis are given. */
#include "game/rolls/rolls.h"
#include "tests/unit/support/suite.h"

#include <math.h>

enum {
    PLANS = 60,
    ATTACKS = 4000,
};

static hit_roll any_roll(random_stream *r)
{
    return (hit_roll){.chance = random_between(r, 1, CHANCE_CERTAIN / 2),
                      .accuracy = {random_below(r, 11), 10},
                      .least = random_below(r, 3) ? 0 : random_between(r, 1, 9),
                      .max_hit = random_between(r, 0, 30),
                      .extra = random_below(r, 3) ? 0 : random_between(r, 1, 9),
                      .min_hit = random_between(r, 0, 1),
                      .most = random_between(r, 10, 40)};
}

static attack_plan any_plan(random_stream *r)
{
    attack_plan plan = {.hits = random_between(r, 1, HITS_MAX),
                        .protection_pct = 40 * random_between(r, 0, 1)};
    plan.usual = any_roll(r);
    plan.cascades = plan.hits > 1 && random_below(r, 2);
    plan.rare_count = plan.cascades ? 0 : random_below(r, RARE_ROLLS_MAX + 1);
    for (uint32_t i = 0; i < plan.rare_count; i++)
        plan.rare[i] = any_roll(r);
    return plan;
}

/* The Kolmogorov-Smirnov distance between the rolls of one plan and the distribution of another. */
static double distance_between(const attack_plan *rolled, const attack_plan *expected, random_stream *r)
{
    damage_distribution d = {0};
    attack_distribution(expected, &d);
    ck_assert_double_eq_tol(distribution_at_least(&d, 1) + d.items[0], 1, 1e-9);
    uint32_t seen[HITS_MAX * 40 + 1] = {0};
    for (int attack = 0; attack < ATTACKS; attack++) {
        rolled_hit hits[HITS_MAX];
        attack_roll(rolled, r, hits);
        int32_t total = 0;
        for (int32_t i = 0; i < rolled->hits; i++)
            total += hits[i].damage;
        seen[total]++;
    }
    double gap = 0;
    double widest = 0;
    for (uint32_t total = 0; total < COUNT_OF(seen); total++) {
        double share = total < d.count ? d.items[total] : 0;
        gap += (double)seen[total] / ATTACKS - share;
        widest = seen[total] && share == 0 ? 1 : fmax(widest, fabs(gap));
    }
    vector_free(&d);
    return widest;
}

START_TEST(rolls_follow_the_distribution_of_their_own_plan_and_no_other)
{
    /* By chance alone, one plan in 100,000 would be farther off than this. */
    const double limit = 2.47 / sqrt(ATTACKS);
    random_stream r;
    random_seed(&r, 17);
    for (int i = 0; i < PLANS; i++) {
        attack_plan plan = any_plan(&r);
        ck_assert_double_lt(distance_between(&plan, &plan, &r), limit);
    }
    attack_plan plain = {.hits = 2, .usual = {.accuracy = {7, 10}, .max_hit = 20, .most = 40}};
    attack_plan stronger = plain;
    stronger.usual.max_hit = 23;
    ck_assert_double_gt(distance_between(&plain, &stronger, &r), limit);
}
END_TEST

SUITE("plans", rolls_follow_the_distribution_of_their_own_plan_and_no_other)
