/* The end of duels: many in one tick, and what is said as one closes. */
#include "tests/unit/support/stage.h"

START_TEST(fights_that_end_together_are_concluded_within_a_budget_for_each_tick)
{
    enum {
        DUELS = 60,
        TICKS = 100
    };
    stage *t = stage_new(NULL);
    const duel *duels[DUELS];
    for (int i = 0; i < DUELS; i++) {
        player *first = scene_player(t->scene, region_printf(&t->memory, "a%d", i), FIELD(i - 30, 9));
        player *second = scene_player(t->scene, region_printf(&t->memory, "b%d", i), FIELD(i - 30, 10));
        duels[i] = stage_schedule(t, first, NULL, second, NULL);
    }
    stage_until(t, duels[0]->players[0], DUEL_PHASE_FIGHTING);
    buffer speech = {0};
    for (int i = 0; i < 120; i++)
        buffer_printf(&speech, "\U0001F600");
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < DUELS; i++)
            scene_do(t->scene, duels[i]->players[0], COMMAND_CHAT, .text = buffer_text(&speech));
        stage_advance(t, 1);
    }
    for (int i = 0; i < DUELS; i++)
        scene_do(t->scene, duels[i]->players[0], COMMAND_FORFEIT);

    const duel *last = duels[DUELS - 1];
    uint32_t ticks = 0;
    for (; t->finished < DUELS; ticks++) {
        uint32_t before = t->finished;
        stage_advance(t, 1);
        ck_assert_uint_gt(t->finished, before);
        ck_assert_uint_lt((t->finished - before - 1) * t->replay.size, DUEL_REPLAY_BYTES_PER_TICK);
        if (last->match.phase != DUEL_PHASE_FIGHTING)
            continue;
        ck_assert_refusal(scene_try(t->scene, last->players[1], COMMAND_FORFEIT), REFUSAL_NOT_FIGHTING);
        ck_assert(!(game_legal_commands(t->game, last->players[1]) & COMMAND_BIT(COMMAND_MOVE)));
        game_disconnect(t->game, last->players[1]->body.id);
    }
    ck_assert_uint_ge(ticks, 3);
    ck_assert(last->fight->ticks == TICKS + 1 && last->match.result.winner == 1);
    stage_assert_verifies(t);
    buffer_free(&speech);
    stage_free(t);
}
END_TEST

START_TEST(every_accepted_word_is_heard_once_even_as_the_duel_closes)
{
    for (int is_cancelled = 0; is_cancelled < 2; is_cancelled++) {
        stage *t = stage_new(NULL);
        const duel *d = stage_staked(t, DUEL_PHASE_FIGHTING);
        scene_do(t->scene, t->bob, COMMAND_FORFEIT);
        uint32_t said = 0;
        for (; t->ada->duel.duel; said++) {
            scene_do(t->scene, t->ada, COMMAND_CHAT, .text = "Good fight.");
            if (is_cancelled && said == 2)
                ck_assert_refusal(duels_cancel(t->game, d->match.id), ACCEPTED);
            stage_advance(t, 1);
        }
        ck_assert_uint_eq(scene_count(t->scene, EVENT_CHAT, t->ada->body.id), said);
        stage_free(t);
    }
}
END_TEST

START_TEST(a_stake_that_is_escrowed_and_returned_in_one_tick_is_never_stored)
{
    stage *t = stage_new(NULL);
    const duel *d = stage_staked(t, DUEL_PHASE_CONFIRM);
    scene_do(t->scene, t->ada, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision);
    scene_do(t->scene, t->bob, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision);
    ck_assert_refusal(duels_cancel(t->game, d->match.id), ACCEPTED);
    stage_advance(t, 1);
    ck_assert(duels_output(t->game)->escrows.count == 2 && t->escrows.count == 0);
    ck_assert_int_eq(scene_carried(t->bob, "coins"), 100);
    stage_free(t);
}
END_TEST

SUITE("endings", fights_that_end_together_are_concluded_within_a_budget_for_each_tick,
      every_accepted_word_is_heard_once_even_as_the_duel_closes,
      a_stake_that_is_escrowed_and_returned_in_one_tick_is_never_stored)
