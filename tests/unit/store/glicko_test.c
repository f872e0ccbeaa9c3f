#include "base/random.h"
#include "services/store/history/glicko.h"
#include "tests/unit/support/suite.h"

#include <math.h>

START_TEST(the_papers_example_gives_its_figures)
{
    const glicko_game games[] = {{{1400, 30, 0.06}, 1}, {{1550, 100, 0.06}, 0}, {{1700, 300, 0.06}, 0}};
    glicko after = glicko_after((glicko){1500, 200, 0.06}, games, COUNT_OF(games));
    /* The paper rounds as it goes. */
    ck_assert_double_eq_tol(after.rating, 1464.06, 0.02);
    ck_assert_double_eq_tol(after.deviation, 151.52, 0.01);
    ck_assert_double_eq_tol(after.volatility, 0.05999, 0.00001);
}
END_TEST

START_TEST(a_draw_between_equals_only_adds_certainty)
{
    glicko after = glicko_after(GLICKO_NEWCOMER, &(glicko_game){GLICKO_NEWCOMER, 0.5}, 1);
    ck_assert_double_eq_tol(after.rating, 1500, 1e-9);
    ck_assert_double_lt(after.deviation, 300);
}
END_TEST

START_TEST(rest_adds_doubt_up_to_a_newcomers)
{
    glicko known = {1700, 200, 0.06};
    ck_assert_double_eq_tol(glicko_after_rest(known, 0).deviation, 200, 1e-9);
    ck_assert_double_eq_tol(glicko_after_rest(known, 1).deviation, 200.27, 0.01);
    ck_assert_double_eq(glicko_after_rest(known, 1e6).deviation, 350);
    ck_assert_double_eq(glicko_after_rest(known, 1e6).rating, 1700);
}
END_TEST

START_TEST(three_wins_in_four_settle_near_190_points_apart)
{
    random_stream random;
    random_seed(&random, 7);
    glicko strong = GLICKO_NEWCOMER;
    glicko weak = GLICKO_NEWCOMER;
    double total_gap = 0;
    for (int duel = 0; duel < 20000; duel++) {
        double score = random_below(&random, 4) > 0;
        glicko before = strong;
        strong = glicko_after(strong, &(glicko_game){weak, score}, 1);
        weak = glicko_after(weak, &(glicko_game){before, 1 - score}, 1);
        total_gap += strong.rating - weak.rating;
    }
    ck_assert_double_eq_tol(total_gap / 20000, 400 * log10(3), 20);
}
END_TEST

START_TEST(an_upset_across_a_huge_gap_stays_finite)
{
    glicko after = glicko_after((glicko){9000, 30, 0.06}, &(glicko_game){{-9000, 30, 0.06}, 0}, 1);
    ck_assert(isfinite(after.rating) && isfinite(after.deviation) && isfinite(after.volatility));
    ck_assert_double_lt(after.rating, 9000);
}
END_TEST

SUITE("glicko", the_papers_example_gives_its_figures, a_draw_between_equals_only_adds_certainty,
      rest_adds_doubt_up_to_a_newcomers, three_wins_in_four_settle_near_190_points_apart,
      an_upset_across_a_huge_gap_stays_finite)
