/* Where a fighter comes back to, and in what health: a duel is no way to travel or heal in danger. */
#include "tests/unit/support/stage.h"

typedef enum {
    WINS_CHALLENGE,
    LOSES_CHALLENGE,
    FORFEITS_SCHEDULED,
    IS_CANCELLED,
    OUTCOMES
} outcome;

/* Ada goes from that tile with 1 hitpoint and half a prayer point. */
static stage *go_through_duel(tile from, outcome how)
{
    stage *t = stage_new(NULL);
    ck_assert_refusal(game_teleport(t->game, t->ada->body.id, from), ACCEPTED);
    ck_assert_refusal(game_teleport(t->game, t->bob->body.id, from), ACCEPTED);
    ck_assert_refusal(game_damage(t->game, t->ada->body.id, t->ada->body.hp - 1), ACCEPTED);
    t->ada->character.prayer_units = PRAYER_UNITS / 2;
    duel *d = how == FORFEITS_SCHEDULED ? stage_schedule(t, t->ada, NULL, t->bob, NULL)
                                        : stage_staked(t, DUEL_PHASE_COUNTDOWN);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    ck_assert_int_eq(t->ada->duel.fighter->body.hp, t->ada->duel.fighter->body.max_hp);
    if (how == IS_CANCELLED)
        ck_assert_refusal(duels_cancel(t->game, d->match.id), ACCEPTED);
    else
        scene_do(t->scene, how == WINS_CHALLENGE ? t->bob : t->ada, COMMAND_FORFEIT);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    return t;
}

START_TEST(from_outside_a_safe_area_it_is_the_same_tile_health_and_prayer)
{
    const tile dangers[] = {{0, 90}, {27, 3}, WILDS(0, 0), FIELD(0, 0)};
    for (size_t i = 0; i < COUNT_OF(dangers) * OUTCOMES; i++) {
        stage *t = go_through_duel(dangers[i / OUTCOMES], i % OUTCOMES);
        ck_assert_tile(t->ada->body.at, dangers[i / OUTCOMES]);
        ck_assert_int_eq(t->ada->body.hp, 1);
        ck_assert_uint_eq(t->ada->character.prayer_units, PRAYER_UNITS / 2);
        stage_free(t);
    }
}
END_TEST

START_TEST(from_a_safe_area_it_heals_and_a_challenge_ends_in_the_lobby_if_a_route_leads_there)
{
    const content *c = scene_content();
    const tile town = c->starter.spawn;
    const tile places[OUTCOMES] = {c->lobby.winner_spawn, c->lobby.loser_spawn, town, town};
    for (int i = 0; i < 2 * OUTCOMES; i++) {
        bool on_island = i >= OUTCOMES;
        stage *t = go_through_duel(on_island ? HAVEN(0, 0) : town, i % OUTCOMES);
        ck_assert_tile(t->ada->body.at, on_island ? HAVEN(0, 0) : places[i]);
        ck_assert_int_eq(t->ada->body.hp, t->ada->body.max_hp);
        ck_assert_uint_eq(t->ada->character.prayer_units, PRAYER_UNITS);
        stage_free(t);
    }
}
END_TEST

START_TEST(a_crash_in_the_duel_finds_it_saved_as_hurt_as_it_went)
{
    stage *t = stage_new(NULL);
    ck_assert_refusal(game_damage(t->game, t->ada->body.id, 9), ACCEPTED);
    stage_staked(t, DUEL_PHASE_FIGHTING);
    stage_advance(t, 2 * GAME_SAVE_TICKS);
    ck_assert_int_eq(t->ada->character.hp, 1);
    ck_assert_tile(t->ada->character.position, FIELD(0, 0));
    stage_free(t);
}
END_TEST

START_TEST(a_stake_carries_no_loot_out_of_the_wilderness)
{
    stage *t = stage_new(NULL);
    ck_assert_refusal(game_teleport(t->game, t->ada->body.id, WILDS(0, -15)), ACCEPTED);
    ck_assert_refusal(game_teleport(t->game, t->bob->body.id, WILDS(15, -15)), ACCEPTED);
    const duel *d = stage_staked(t, DUEL_PHASE_CONFIRM);
    const tile too_far[] = {WILDS(16, -15), HAVEN(0, 7)};
    for (size_t i = 0; i < COUNT_OF(too_far); i++) {
        ck_assert_refusal(game_teleport(t->game, t->bob->body.id, too_far[i]), ACCEPTED);
        ck_assert_refusal(
            scene_try(t->scene, t->bob, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision),
            REFUSAL_STAKE_TOO_FAR);
        ck_assert_refusal(stage_stake(t, t->ada, "coins", 1), REFUSAL_STAKE_TOO_FAR);
    }
    scene_do(t->scene, t->ada, COMMAND_SET_STAKE);
    scene_do(t->scene, t->ada, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision);
    stage_free(t);
}
END_TEST

SUITE("coming back", a_stake_carries_no_loot_out_of_the_wilderness,
      from_outside_a_safe_area_it_is_the_same_tile_health_and_prayer,
      from_a_safe_area_it_heals_and_a_challenge_ends_in_the_lobby_if_a_route_leads_there,
      a_crash_in_the_duel_finds_it_saved_as_hurt_as_it_went)
