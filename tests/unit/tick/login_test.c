#include "tests/unit/tick/rig.h"

static uint32_t coins_of(const viewer *v)
{
    for (size_t i = 0; i < v->update->self->n_inventory; i++)
        if (strcmp(v->update->self->inventory[i]->item, "coins") == 0)
            return v->update->self->inventory[i]->quantity;
    return 0;
}

START_TEST(logging_in_on_two_gateways_at_once_makes_one_player)
{
    rig *r = rig_new(NULL);
    viewer *first = rig_open(r, GATEWAY, "PLAYER", 1, "");
    viewer *second = rig_open(r, OTHER_GATEWAY, "PLAYER", 1, "");
    call *beside = rig_observe(r, 1, "");
    rig_tick(r, 1);
    ck_assert(first->closed && !second->closed);
    ck_assert_str_eq(viewer_error(first), "replaced");
    ck_assert_uint_eq(((const Pb__Update *)beside->body)->self->id, second->update->self->id);
    ck_assert_uint_eq(game_count(core_game(r->core), KIND_PLAYER), 1);
    ck_assert_uint_eq(r->accounts[1].loads, 1);
    ck_assert(r->frame->sessions == 0 && r->frame->session_messages == 1);
    rig_free(r);
}
END_TEST

START_TEST(logging_out_and_in_waits_until_the_last_save_is_durable)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    r->holds_batches = true;
    rig_command(r, v, "'drop': {'item': 'coins'}");
    ck_assert_str_eq(rig_do(r, v, "'logout': {}"), "");
    ck_assert_str_eq(viewer_error(v), "logged_out");
    v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    rig_tick(r, 3);
    ck_assert(v->updates == 0 && r->accounts[1].loads == 1);
    r->holds_batches = false;
    rig_tick(r, 2);
    ck_assert_uint_eq(coins_of(v), 0);
    rig_free(r);
}
END_TEST

START_TEST(an_answer_from_before_the_last_save_is_not_used)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    rig_do(r, v, "'logout': {}");
    v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    r->holds_questions = true;
    rig_tick(r, 1);
    uint64_t old_ticket = r->questions.items[0].ticket;
    const Bus__CharacterLoaded *old = rig_load(r, 1);
    r->holds_questions = false;
    rig_tick(r, 1);
    rig_command(r, v, "'drop': {'item': 'coins'}");
    rig_do(r, v, "'logout': {}");

    v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    r->holds_questions = true;
    rig_tick(r, 1);
    core_store_answer(r->core, r->now, old_ticket, &old->base, NULL, NULL);
    rig_tick(r, 1);
    ck_assert_uint_eq(v->updates, 0);
    r->holds_questions = false;
    rig_tick(r, 1);
    ck_assert_uint_eq(coins_of(v), 0);
    rig_free(r);
}
END_TEST

START_TEST(a_load_whose_answer_is_lost_is_asked_again_and_let_go_if_nobody_waits)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    viewer *patient = rig_open(r, GATEWAY, "PLAYER", 2, "");
    rig_load(r, 1);
    vector_clear(&r->questions);
    rig_close(r, v, false);
    rig_tick(r, 7);
    ck_assert(!r->accounts[1].held && !r->accounts[1].character && !presence_find(&r->core->sessions, 1));
    ck_assert_ptr_nonnull(patient->update->self);
    rig_free(r);
}
END_TEST

START_TEST(with_the_database_down_logins_are_refused_and_play_goes_on)
{
    rig *r = rig_new(NULL);
    viewer *playing = rig_enter(r, 1, FIELD(0, 0));
    r->holds_batches = r->holds_questions = true;
    call *told = rig_observe(r, 2, "");
    core_store_answer(r->core, r->now, r->questions.items[0].ticket, NULL, "database_unavailable", "down");
    ck_assert_str_eq(told->code, "database_unavailable");
    viewer *unanswered = rig_open(r, GATEWAY, "PLAYER", 3, "");
    call *unanswered_call = rig_post(r, 4, "'stop': {}");
    rig_tick(r, LOGIN_TIMEOUT_MS / RIG_TICK_MS);
    ck_assert(!unanswered->closed && !unanswered_call->answers);
    rig_tick(r, 1);
    ck_assert_str_eq(viewer_error(unanswered), "database_unavailable");
    ck_assert_str_eq(unanswered_call->code, "database_unavailable");
    core_store_down(r->core);
    ck_assert_str_eq(rig_observe(r, 5, "")->code, "database_unavailable");
    ck_assert_str_eq(rig_observe(r, 1, "")->code, "");
    ck_assert_str_eq(rig_do(r, playing, "'stop': {}"), "");
    rig_free(r);
}
END_TEST

START_TEST(a_final_refusal_is_passed_on_and_forgotten)
{
    rig *r = rig_new(NULL);
    call *asked = rig_observe(r, 1, "");
    core_store_answer(r->core, r->now, r->questions.items[0].ticket, NULL, "in_other_world",
                      "It is in world 2.");
    ck_assert_str_eq(asked->code, "in_other_world");
    ck_assert_str_eq(asked->message, "It is in world 2.");
    ck_assert_ptr_null(presence_find(&r->core->sessions, 1));
    rig_free(r);
}
END_TEST

/* The second ask takes the character, which its world has let go meanwhile, and the answer is lost. */
START_TEST(a_late_refusal_does_not_strand_a_character_that_a_later_ask_took)
{
    rig *r = rig_new(NULL);
    r->holds_questions = true;
    viewer *v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    while (r->questions.count < 2)
        rig_tick(r, 1);
    core_store_answer(r->core, r->now, r->questions.items[0].ticket, NULL, "in_other_world",
                      "It is in world 2.");
    rig_load(r, 1);
    vector_clear(&r->questions);
    r->holds_questions = false;
    rig_tick(r, 1);
    ck_assert_str_eq(viewer_error(v), "in_other_world");
    rig_tick(r, 7);
    ck_assert(!r->accounts[1].held && !presence_find(&r->core->sessions, 1));
    rig_free(r);
}
END_TEST

START_TEST(a_damaged_character_is_refused_and_left_as_it_is)
{
    rig *r = rig_new(NULL);
    rig_do(r, rig_enter(r, 1, FIELD(0, 0)), "'logout': {}");
    const Bus__Character *saved = r->accounts[1].character;
    saved->inventory[1]->slot = saved->inventory[0]->slot;
    call *asked = rig_observe(r, 1, "");
    rig_tick(r, 3);
    ck_assert_str_eq(asked->code, "damaged_character");
    ck_assert(r->accounts[1].character == saved && !r->accounts[1].held);
    rig_free(r);
}
END_TEST

START_TEST(a_restart_finishes_the_deaths_of_those_who_do_not_come_back)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    game_damage(core_game(r->core), v->update->self->id, 99);
    rig_tick(r, 1);
    ck_assert(r->accounts[1].lock && r->accounts[1].character->n_inventory == 0);
    rig_crash(r);
    rig_tick(r, 12);
    ck_assert(!r->accounts[1].lock && !r->accounts[1].held);
    ck_assert_uint_gt(r->accounts[1].character->n_inventory, 0);
    ck_assert_uint_eq(rig_audits(r, "DEATH_LOCK_RECONNECT_BLOCK"), 1);
    rig_free(r);
}
END_TEST

START_TEST(a_broken_link_holds_its_players_for_a_few_seconds)
{
    rig *r = rig_new(NULL);
    entity_id id = rig_enter(r, 1, FIELD(0, 0))->update->self->id;
    rig_enter(r, 2, FIELD(1, 0));
    rig_close(r, rig_enter(r, 3, FIELD(2, 0)), false);
    core_peer_down(r->core, GATEWAY);
    rig_tick(r, r->options.link_grace_ms / RIG_TICK_MS);
    ck_assert(rig_player(r, 2) && !rig_player(r, 3));
    viewer *back = rig_open(r, OTHER_GATEWAY, "PLAYER", 1, "");
    rig_tick(r, 1);
    ck_assert(back->update->snapshot && back->update->self->id == id);
    ck_assert_ptr_null(rig_player(r, 2));
    rig_free(r);
}
END_TEST

START_TEST(bans_mutes_and_revocations_reach_those_in_the_world)
{
    rig *r = rig_new(NULL);
    viewer *v[] = {rig_enter(r, 1, FIELD(0, 0)), rig_enter(r, 2, FIELD(1, 0)), rig_enter(r, 3, FIELD(2, 0))};
    r->accounts[1].standing.banned = r->accounts[2].standing.muted = true;
    r->accounts[3].standing.token_generation = r->accounts[4].standing.token_generation = 1;
    r->standings_version++;
    rig_tick(r, 1);
    ck_assert_str_eq(rig_observe(r, 1, "")->code, "banned");
    ck_assert_str_eq(rig_observe(r, 3, "")->code, "bad_token");
    call *outsider = rig_post(r, 4, "'drop': {'item': 'coins'}");
    ck_assert_str_eq(rig_do(r, v[1], "'chat': {'text': 'hello'}"), "muted");
    ck_assert_str_eq(viewer_error(v[0]), "banned");
    ck_assert_str_eq(viewer_error(v[2]), "bad_token");
    ck_assert_str_eq(outsider->code, "bad_token");
    ck_assert(!rig_player(r, 1) && !rig_player(r, 3) && !r->accounts[4].held);
    rig_free(r);
}
END_TEST

START_TEST(limits_and_maintenance_keep_newcomers_out)
{
    core_options options = core_default_options();
    options.max_players = options.max_spectators = 2;
    rig *r = rig_new(&options);
    rig_enter(r, 1, FIELD(0, 0));
    rig_send(r, GATEWAY, &pb__maintenance_request__descriptor, "{'on': true}");
    ck_assert_str_eq(rig_observe(r, 2, "")->code, "maintenance");
    ck_assert_str_eq(rig_observe(r, 1, "")->code, "");
    rig_tick(r, 1);
    ck_assert(r->report->closed);
    rig_send(r, GATEWAY, &pb__maintenance_request__descriptor, "{}");
    rig_enter(r, 2, FIELD(1, 0));
    ck_assert_str_eq(rig_observe(r, 3, "")->code, "world_full");

    viewer *v[3];
    for (size_t i = 0; i < COUNT_OF(v); i++)
        v[i] = rig_open(r, GATEWAY, "SPECTATOR", 0, "");
    viewer *impostor = rig_open(r, GATEWAY, "HOUSE", 9, "");
    rig_tick(r, 1);
    ck_assert(!v[1]->closed && v[2]->closed);
    ck_assert_str_eq(viewer_error(impostor), "bad_request");
    rig_free(r);
}
END_TEST

START_TEST(a_rush_of_logins_is_loaded_a_window_at_a_time)
{
    rig *r = rig_new(NULL);
    for (uint32_t account = 1; account < 200; account++)
        rig_open(r, GATEWAY, "PLAYER", account, "");
    ck_assert_uint_eq(r->questions.count, 128);
    rig_tick(r, 1);
    ck_assert_uint_eq(game_count(core_game(r->core), KIND_PLAYER), 199);
    rig_free(r);
}
END_TEST

SUITE("login", a_late_refusal_does_not_strand_a_character_that_a_later_ask_took,
      logging_in_on_two_gateways_at_once_makes_one_player,
      logging_out_and_in_waits_until_the_last_save_is_durable,
      an_answer_from_before_the_last_save_is_not_used,
      a_load_whose_answer_is_lost_is_asked_again_and_let_go_if_nobody_waits,
      with_the_database_down_logins_are_refused_and_play_goes_on, a_final_refusal_is_passed_on_and_forgotten,
      a_damaged_character_is_refused_and_left_as_it_is,
      a_restart_finishes_the_deaths_of_those_who_do_not_come_back,
      a_broken_link_holds_its_players_for_a_few_seconds, bans_mutes_and_revocations_reach_those_in_the_world,
      limits_and_maintenance_keep_newcomers_out, a_rush_of_logins_is_loaded_a_window_at_a_time)
