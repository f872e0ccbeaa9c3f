#include "base/random.h"
#include "services/store/history/rating_rules.h"
#include "tests/unit/support/suite.h"

#include <math.h>

static const rating HOUSE = {.value = {1500, 60, 0.06}};

static rating_hold meet(rating *own, rating opponent, double score, bool struck)
{
    return rating_update(own, &(rating_result){opponent, false, score, struck});
}

static rating_hold meet_anchor(rating *own, rating anchor, double score, bool struck)
{
    return rating_update(own, &(rating_result){anchor, true, score, struck});
}

/* It wins every other duel against the house. */
static rating with_record(int duels)
{
    rating r = RATING_NEWCOMER;
    for (int i = 0; i < duels; i++)
        meet_anchor(&r, HOUSE, i % 2, true);
    return r;
}

static bool is_unchanged(rating now, rating before)
{
    return now.value.rating == before.value.rating && now.value.deviation == before.value.deviation;
}

START_TEST(a_fought_duel_against_the_house_is_plain_glicko)
{
    for (int wins = 0; wins <= 1; wins++) {
        rating r = RATING_NEWCOMER;
        glicko plain = glicko_after(r.value, &(glicko_game){HOUSE.value, wins}, 1);
        ck_assert_int_eq(meet_anchor(&r, HOUSE, wins, true), RATING_MOVED);
        ck_assert(r.value.rating == plain.rating && r.proven.rating == plain.rating && r.proven_duels == 1);
    }
}
END_TEST

START_TEST(without_a_blow_a_win_or_a_draw_gains_nothing_and_a_loss_still_costs)
{
    rating r = RATING_NEWCOMER;
    rating strong = {.value = {1900, 60, 0.06}};
    ck_assert_int_eq(meet_anchor(&r, HOUSE, 1, false), RATING_NO_BLOW);
    ck_assert_int_eq(meet_anchor(&r, strong, 0.5, false), RATING_NO_BLOW);
    ck_assert_int_eq(meet(&r, with_record(20), 1, false), RATING_NO_BLOW);
    ck_assert(is_unchanged(r, RATING_NEWCOMER));
    for (int i = 0; i < 20; i++)
        meet_anchor(&r, HOUSE, 0, false);
    ck_assert(r.value.rating < 1200 && !rating_has_record(&r));
}
END_TEST

START_TEST(an_account_without_a_record_neither_gives_points_nor_takes_them_from_one_with)
{
    rating r = with_record(20);
    for (int score = 0; score <= 1; score++)
        ck_assert_int_eq(meet(&r, with_record(RATING_RECORD_DUELS - 1), score, true),
                         RATING_OPPONENT_WITHOUT_RECORD);
    ck_assert(is_unchanged(r, with_record(20)));

    rating fresh = RATING_NEWCOMER;
    ck_assert_int_eq(meet(&fresh, with_record(RATING_RECORD_DUELS), 1, true), RATING_MOVED);
    ck_assert_double_gt(fresh.value.rating, 1600);
}
END_TEST

START_TEST(endless_wins_over_a_weak_bot_stop_400_points_above_it)
{
    rating weak = {.value = {1200, 30, 0.06}};
    rating r = RATING_NEWCOMER;
    for (int i = 0; i < 1000; i++)
        meet_anchor(&r, weak, 1, true);
    ck_assert_int_eq(meet_anchor(&r, weak, 1, true), RATING_OPPONENT_TOO_WEAK);
    ck_assert(r.value.rating == 1600 && r.proven.rating == 1600);
}
END_TEST

START_TEST(no_ring_of_accounts_ranks_above_what_its_best_member_has_proven)
{
    enum {
        RING = 12
    };
    random_stream random;
    random_seed(&random, 16);
    for (int round = 0; round < 40; round++) {
        rating ring[RING];
        double proven = 0;
        for (int i = 0; i < RING; i++) {
            ring[i] = with_record((int)random_below(&random, 40));
            proven = fmax(proven, rating_rank(ring[i].proven));
        }
        /* In even rounds, results are thrown up a pyramid. In odd ones they are at random. */
        for (int duel = 0; duel < 2000; duel++) {
            uint32_t a = random_below(&random, RING);
            uint32_t b = (a + 1 + random_below(&random, RING - 1)) % RING;
            double score = round % 2 ? random_below(&random, 3) / 2.0 : a < b;
            rating before = ring[a];
            meet(&ring[a], ring[b], score, true);
            meet(&ring[b], before, 1 - score, true);
            if (fmax(rating_rank(ring[a].value), rating_rank(ring[b].value)) > proven + 1e-6)
                ck_abort_msg("round %d, duel %d: above %f", round, duel, proven);
            if (score == 1 && ring[a].value.rating < before.value.rating)
                ck_abort_msg("round %d, duel %d: a win cost points", round, duel);
        }
        /* The test would prove nothing if results between accounts never counted. */
        ck_assert(round % 2 || rating_rank(ring[0].value) > proven - 30);
    }
}
END_TEST

SUITE("rating rules", a_fought_duel_against_the_house_is_plain_glicko,
      without_a_blow_a_win_or_a_draw_gains_nothing_and_a_loss_still_costs,
      an_account_without_a_record_neither_gives_points_nor_takes_them_from_one_with,
      endless_wins_over_a_weak_bot_stop_400_points_above_it,
      no_ring_of_accounts_ranks_above_what_its_best_member_has_proven)
