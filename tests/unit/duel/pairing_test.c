#include "base/random.h"
#include "services/duel/pairing.h"
#include "services/duel/watchdog.h"
#include "tests/unit/support/suite.h"

static const pairing_terms TERMS = {.room = 1000,
                                    .free_arenas = 6,
                                    .spare_arenas = 2,
                                    .spare_house_agents = 2,
                                    .house_duel_wanted = true,
                                    .house_wait_ticks = 3,
                                    .rematch_wait_ticks = 25};

/* Accounts count from 1. */
static candidate *add(candidates *all, bool house, double rating, uint32_t waited_ticks)
{
    candidate *c = vector_push(all);
    *c = (candidate){
        .account = all->count, .house = house, .rating = rating, .waited_ticks = waited_ticks, .kit_set = ""};
    return c;
}

/* Accounts 1 and 3 give 13; no pair gives 0. */
static uint32_t next_pair(candidates *all, pairing_terms terms)
{
    candidate *pair[2];
    return pairing_next(all, &terms, pair) ? pair[0]->account * 10 + pair[1]->account : 0;
}

START_TEST(the_longest_waiting_meets_the_nearest_rating)
{
    candidates all = {0};
    add(&all, false, 1500, 2);
    add(&all, false, 1900, 1);
    add(&all, false, 1550, 1);
    add(&all, false, 1800, 0);
    ck_assert_uint_eq(next_pair(&all, TERMS), 13);
    ck_assert_uint_eq(next_pair(&all, TERMS), 24);
    vector_free(&all);
}
END_TEST

START_TEST(an_outsider_waits_a_little_for_another_before_a_house_agent_will_do)
{
    candidates all = {0};
    add(&all, false, 1500, 2);
    add(&all, true, 1500, 90);
    ck_assert_uint_eq(next_pair(&all, TERMS), 0);
    all.items[0].waited_ticks = 3;
    add(&all, false, 2400, 0);
    ck_assert_uint_eq(next_pair(&all, TERMS), 13);
    add(&all, false, 1500, 3);
    ck_assert_uint_eq(next_pair(&all, TERMS), 42);
    vector_free(&all);
}
END_TEST

START_TEST(a_rematch_comes_only_after_a_long_wait_with_nobody_else)
{
    candidates all = {0};
    add(&all, false, 1500, 24)->last_opponent = 2;
    add(&all, false, 1500, 24);
    ck_assert_uint_eq(next_pair(&all, TERMS), 0);
    all.items[0].waited_ticks = 25;
    ck_assert_uint_eq(next_pair(&all, TERMS), 12);
    all.items[0].paired = all.items[1].paired = false;
    add(&all, true, 900, 5);
    ck_assert_uint_eq(next_pair(&all, TERMS), 13);
    vector_free(&all);
}
END_TEST

START_TEST(different_kit_wishes_do_not_meet)
{
    candidates all = {0};
    add(&all, false, 1500, 2)->kit_set = "novice";
    add(&all, false, 1500, 1)->kit_set = "veteran";
    add(&all, false, 2000, 0);
    ck_assert_uint_eq(next_pair(&all, TERMS), 13);
    ck_assert_uint_eq(next_pair(&all, TERMS), 0);
    vector_free(&all);
}
END_TEST

START_TEST(a_kit_set_of_no_weight_is_not_forced_on_a_player_with_no_wish)
{
    candidates all = {0};
    candidate *asker = add(&all, false, 1500, 9);
    asker->kit_set = "pvp";
    asker->kit_set_is_by_request = true;
    add(&all, false, 1500, 2);
    ck_assert_uint_eq(next_pair(&all, TERMS), 0);
    add(&all, true, 1500, 9);
    ck_assert_uint_eq(next_pair(&all, TERMS), 13);
    vector_free(&all);
}
END_TEST

START_TEST(doubles_are_called_for_players_who_are_left_over_and_fight_only_players)
{
    candidates all = {0};
    add(&all, false, 1500, 3)->kit_set = "novice";
    add(&all, false, 1500, 2)->kit_set = "veteran";
    ck_assert_uint_eq(pairing_doubles_wanted(&all, &TERMS), 1);
    ck_assert_uint_eq(pairing_doubles_wanted(&all, &(pairing_terms){.room = 0}), 0);
    for (uint32_t i = 1; i <= 5; i++)
        add(&all, true, 1500, 1)->double_number = i;
    ck_assert_uint_eq(next_pair(&all, TERMS), 13);
    ck_assert_uint_eq(next_pair(&all, TERMS), 0);
    ck_assert_uint_eq(pairing_doubles_wanted(&all, &TERMS), 0);
    vector_free(&all);
}
END_TEST

START_TEST(house_duels_always_leave_two_arenas_and_two_agents)
{
    random_stream random;
    random_seed(&random, 6);
    uint32_t house_duels = 0;
    for (int round = 0; round < 2000; round++) {
        candidates all = {0};
        uint32_t idle = 0;
        for (uint32_t i = random_below(&random, 14); i > 0; i--)
            idle +=
                add(&all, random_below(&random, 4) > 0, random_below(&random, 2000), random_below(&random, 9))
                    ->house;
        pairing_terms terms = TERMS;
        terms.free_arenas = random_below(&random, 7);
        terms.room = random_below(&random, 12);
        for (candidate *pair[2]; pairing_next(&all, &terms, pair);) {
            ck_assert_ptr_ne(pair[0], pair[1]);
            ck_assert_uint_gt(terms.room--, 0);
            terms.free_arenas -= terms.free_arenas > 0;
            idle -= pair[0]->house + pair[1]->house;
            if (pair[0]->house) {
                house_duels++;
                ck_assert(pair[1]->house && idle >= 2 && terms.free_arenas >= 2);
            }
        }
        vector_free(&all);
    }
    ck_assert_uint_gt(house_duels, 100);
}
END_TEST

START_TEST(the_watchdog_names_only_a_duel_that_outstays_its_phase)
{
    Pb__Duel duel = PB__DUEL__INIT;
    duel.id = 7;
    duel.phase = PB__DUEL_PHASE__DUEL_PHASE_COUNTDOWN;
    duel.phase_ticks_left = 5;
    Bus__ArenaReport report = BUS__ARENA_REPORT__INIT;
    report.duels = (Pb__Duel *[]){&duel};
    report.n_duels = 1;
    watchdog w = {0};
    for (report.tick = 0; report.tick <= 5 + WATCHDOG_GRACE_TICKS; report.tick++)
        ck_assert_ptr_null(watchdog_check(&w, &report));
    ck_assert_ptr_eq(watchdog_check(&w, &report), &duel);
    ck_assert_ptr_null(watchdog_check(&w, &report));

    report.tick += 1000;
    duel.phase = PB__DUEL_PHASE__DUEL_PHASE_FIGHTING;
    ck_assert_ptr_null(watchdog_check(&w, &report));
    report.n_duels = 0;
    ck_assert_ptr_null(watchdog_check(&w, &report));
    ck_assert_uint_eq(w.duels.count, 0);
    vector_free(&w.duels);
}
END_TEST

SUITE("schedule", the_longest_waiting_meets_the_nearest_rating,
      an_outsider_waits_a_little_for_another_before_a_house_agent_will_do,
      a_rematch_comes_only_after_a_long_wait_with_nobody_else, different_kit_wishes_do_not_meet,
      a_kit_set_of_no_weight_is_not_forced_on_a_player_with_no_wish,
      doubles_are_called_for_players_who_are_left_over_and_fight_only_players,
      house_duels_always_leave_two_arenas_and_two_agents,
      the_watchdog_names_only_a_duel_that_outstays_its_phase)
