/* What a duel's record says of who fought it, and the queue's places and turns. */
#include "protocol/duel_message.h"
#include "tests/unit/support/stage.h"

static duel *fight_as_model(stage *t)
{
    duel *d = stage_schedule(t, t->ada, "melee", t->bob, "melee");
    text_copy(d->match.sides[0].model, sizeof(d->match.sides[0].model), "m");
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    return d;
}

/* It takes one more tick. */
static const Pb__Duel *record_after_forfeit(stage *t, player *p)
{
    scene_do(t->scene, p, COMMAND_FORFEIT);
    stage_advance(t, 1);
    return stage_replay(t)->duel;
}

START_TEST(each_tick_is_the_fighters_its_plans_or_the_house_tactics)
{
    stage *t = stage_new(NULL);
    duels_set_content_version(t->game, 7);
    scene_do(t->scene, t->ada, COMMAND_SET_PLAN, .on = true, .plan.approach = APPROACH_BALANCED);
    fight_as_model(t);
    stage_advance(t, 3);
    scene_do(t->scene, t->ada, COMMAND_SET_PLAN, .on = true, .plan.approach = APPROACH_OUTLAST,
             .thinking_ms = 900);
    scene_do(t->scene, t->ada, COMMAND_STOP, .piloted = true);
    stage_advance(t, 4);
    scene_do(t->scene, t->ada, COMMAND_STOP, .thinking_ms = 50);
    scene_do(t->scene, t->ada, COMMAND_STOP);
    stage_advance(t, 1);
    scene_do(t->scene, t->ada, COMMAND_SET_PLAN, .on = true, .plan.eat_below_pct = 50);

    const Pb__Duel *record = record_after_forfeit(t, t->bob);
    const Pb__Conduct *ada = record->fighters[0]->conduct;
    const Pb__Conduct *bob = record->fighters[1]->conduct;
    ck_assert(record->fight_ticks == 9 && record->content_version == 7 && record->rated);
    ck_assert(ada->house_ticks == 3 && ada->plan_ticks == 5 && ada->own_ticks == 1 && ada->decisions == 1);
    ck_assert(ada->thinking_ms == 950 && ada->plan_count == 2 && ada->n_plans == 2);
    ck_assert(ada->plans[0]->tick == 3 && ada->plans[0]->plan->approach == PB__APPROACH__APPROACH_OUTLAST);
    ck_assert(ada->plans[1]->tick == 8 && ada->plans[1]->plan->eat_below_percent == 50);
    ck_assert(bob->own_ticks == 9 && bob->decisions == 0);
    ck_assert_str_eq(record->fighters[0]->model, "m");
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(a_record_lists_only_so_many_plans)
{
    stage *t = stage_new(NULL);
    fight_as_model(t);
    for (int32_t i = 0; i < 30; i++) {
        scene_do(t->scene, t->ada, COMMAND_SET_PLAN, .on = true, .plan.eat_below_pct = 20 + i);
        stage_advance(t, 1);
    }
    const Pb__Conduct *ada = record_after_forfeit(t, t->bob)->fighters[0]->conduct;
    ck_assert(ada->plan_count == 30 && ada->n_plans == CONDUCT_PLANS_MAX);
    stage_free(t);
}
END_TEST

START_TEST(a_model_that_only_talked_gave_up_or_left_all_to_the_tactics_is_not_named)
{
    stage *t = stage_new(NULL);
    fight_as_model(t);
    scene_do(t->scene, t->ada, COMMAND_SET_PLAN, .on = true);
    scene_do(t->scene, t->ada, COMMAND_CHAT, .text = "I am a model");
    scene_do(t->scene, t->ada, COMMAND_ATTACK, .target = t->bob->body.id, .piloted = true);
    ck_assert(scene_try(t->scene, t->ada, COMMAND_EAT, .item = scene_symbol("coins")) != ACCEPTED);
    stage_advance(t, 5);
    ck_assert_str_eq(record_after_forfeit(t, t->ada)->fighters[0]->model, "");
    stage_free(t);
}
END_TEST

START_TEST(a_challenge_does_not_carry_the_last_queues_model)
{
    stage *t = stage_new(NULL);
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE, .text = "m");
    stage_staked(t, DUEL_PHASE_FIGHTING);
    scene_do(t->scene, t->ada, COMMAND_STOP);
    const Pb__Duel *record = record_after_forfeit(t, t->bob);
    ck_assert_str_eq(record->fighters[0]->model, "");
    ck_assert_str_eq(record->unrated_reason, "challenge");
    stage_free(t);
}
END_TEST

START_TEST(a_plan_leaves_its_owners_choices_until_a_new_plan_names_them)
{
    stage *t = stage_new(NULL);
    fight_as_model(t);
    scene_do(t->scene, t->ada, COMMAND_SET_STYLE, .style = STYLE_DEFENSIVE, .piloted = true);
    ck_assert(!duels_owner_keeps(t->ada, COMMAND_SET_STYLE));
    scene_do(t->scene, t->ada, COMMAND_UNEQUIP, .slot = SLOT_WEAPON);
    ck_assert(duels_owner_keeps(t->ada, COMMAND_EQUIP) && !duels_owner_keeps(t->ada, COMMAND_SET_STYLE));
    scene_do(t->scene, t->ada, COMMAND_SET_STYLE, .style = STYLE_DEFENSIVE);
    scene_do(t->scene, t->ada, COMMAND_SET_PLAN, .on = true, .plan.approach = APPROACH_AGGRESSIVE);
    ck_assert(duels_owner_keeps(t->ada, COMMAND_SET_STYLE) && !duels_owner_keeps(t->bob, COMMAND_SET_STYLE));
    ck_assert(!duels_owner_keeps(t->ada, COMMAND_ATTACK) && !duels_owner_keeps(t->ada, COMMAND_EAT));
    scene_do(t->scene, t->ada, COMMAND_SET_PLAN, .on = true, .plan.has_style = true);
    ck_assert(duels_owner_keeps(t->ada, COMMAND_EQUIP) && !duels_owner_keeps(t->ada, COMMAND_SET_STYLE));
    scene_do(t->scene, t->ada, COMMAND_SET_PLAN);
    ck_assert(!duels_owner_keeps(t->ada, COMMAND_EQUIP));
    stage_free(t);
}
END_TEST

static player *extra(stage *t, int number)
{
    return scene_player(t->scene, region_printf(&t->memory, "extra%d", number), FIELD(number, 3));
}

START_TEST(places_in_the_queue_close_up_and_one_who_comes_back_goes_last)
{
    stage *t = stage_new(NULL);
    player *cy = extra(t, 0);
    player *all[] = {t->ada, t->bob, cy};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        scene_do(t->scene, all[i], COMMAND_JOIN_QUEUE);
    scene_do(t->scene, t->ada, COMMAND_LEAVE_QUEUE);
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE);
    stage_advance(t, 1);
    ck_assert(t->bob->duel.queue_place == 1 && cy->duel.queue_place == 2 && t->ada->duel.queue_place == 3);
    game_evict(t->game, cy->body.id);
    scene_do(t->scene, t->bob, COMMAND_LEAVE_QUEUE);
    stage_advance(t, 1);
    ck_assert(t->bob->duel.queue_place == 0 && t->ada->duel.queue_place == 1);
    ck_assert_uint_eq(duels_queue(t->game).count, 1);
    stage_free(t);
}
END_TEST

static duel *confirmed_challenge(stage *t, int number)
{
    duel *d = stage_challenge(t, extra(t, 2 * number), extra(t, 2 * number + 1));
    for (int step = 0; step < 3; step++)
        stage_accept(t, d);
    return d;
}

START_TEST(at_the_limit_of_fights_the_queue_and_waiting_challenges_take_turns)
{
    stage *t = stage_new(NULL);
    stage_limit_fights(t, 1);
    duel *challenges[] = {confirmed_challenge(t, 0), confirmed_challenge(t, 1), confirmed_challenge(t, 2)};
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE);
    ck_assert_uint_eq(duels_room(t->game), 0);

    duels_cancel(t->game, challenges[0]->match.id);
    stage_advance(t, 3);
    ck_assert_uint_eq(duels_room(t->game), 1);
    uint32_t scheduled = stage_schedule(t, t->ada, NULL, t->bob, NULL)->match.id;
    duels_cancel(t->game, scheduled);
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE);
    ck_assert_uint_eq(duels_room(t->game), 0);
    ck_assert_uint_eq(stage_until(t, challenges[1]->players[0], DUEL_PHASE_COUNTDOWN), 1);

    /* A queue that finds no pair keeps the place only for a while. */
    duels_cancel(t->game, challenges[1]->match.id);
    ck_assert_uint_eq(stage_until(t, challenges[2]->players[0], DUEL_PHASE_COUNTDOWN), 11);
    stage_free(t);
}
END_TEST

SUITE("records", each_tick_is_the_fighters_its_plans_or_the_house_tactics, a_record_lists_only_so_many_plans,
      a_model_that_only_talked_gave_up_or_left_all_to_the_tactics_is_not_named,
      a_challenge_does_not_carry_the_last_queues_model,
      a_plan_leaves_its_owners_choices_until_a_new_plan_names_them,
      places_in_the_queue_close_up_and_one_who_comes_back_goes_last,
      at_the_limit_of_fights_the_queue_and_waiting_challenges_take_turns)
