#include "replay/replay.h"
#include "tests/unit/tick/rig.h"

static void say_committed(rig *r, const char *fault)
{
    rig_send(r, 0, &bus__committed__descriptor,
             "{'epoch': %u, 'durableTick': %u, 'fault': 'COMMIT_FAULT_%s', 'message': 'no'}", r->epoch,
             r->durable_tick, fault);
}

START_TEST(the_world_pauses_at_100_uncommitted_ticks_and_catches_up)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    uint32_t durable_tick = r->durable_tick;
    r->holds_batches = true;
    rig_tick(r, 100);
    ck_assert(!v->update->paused && v->update->tick == durable_tick + 100);
    ck_assert_str_eq(rig_do(r, v, "'stop': {}"), "paused");
    call *action = rig_send(r, GATEWAY, &pb__damage_request__descriptor, "{'name': 'p1', 'amount': 1}");
    call *poll = rig_observe(r, 1, ", 'after': 9999");
    rig_tick(r, 50);
    ck_assert(v->update->paused && v->update->tick == durable_tick + 100 &&
              v->update->durable_tick == durable_tick);
    ck_assert_str_eq(action->code, "paused");
    ck_assert(((const Pb__Update *)poll->body)->paused);
    ck_assert_ptr_nonnull(core_waiting_for(r->core));

    vector_clear(&r->batches);
    r->holds_batches = false;
    rig_tick(r, 6);
    ck_assert(!v->update->paused && r->durable_tick == v->update->tick &&
              r->durable_tick > durable_tick + 100);
    ck_assert_uint_eq(rig_audits(r, "DEATH_PERSIST_DESYNC"), 1);
    ck_assert_uint_eq(rig_audits(r, "DEATH_PERSIST_RETRY_QUEUE_FULL"), 1);
    rig_free(r);
}
END_TEST

START_TEST(a_lost_batch_is_sent_again_and_a_death_waits_for_it)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    game_damage(core_game(r->core), v->update->self->id, 99);
    r->holds_batches = true;
    rig_tick(r, 20);
    ck_assert(v->update->self->dead);
    vector_clear(&r->batches);
    r->holds_batches = false;
    core_store_up(r->core, r->now);
    rig_tick(r, 1);
    ck_assert(!v->update->self->dead);
    ck_assert_uint_eq(r->committed.count, v->update->tick);
    rig_free(r);
}
END_TEST

START_TEST(a_rejected_batch_is_reported_and_never_skipped)
{
    char *text = NULL;
    size_t size = 0;
    FILE *lines = open_memstream(&text, &size);
    core_options options = core_default_options();
    options.log = logger_new("tick", LOG_LEVEL_ERROR, true, lines);
    rig *r = rig_new(&options);
    r->holds_batches = true;
    rig_tick(r, 1);
    say_committed(r, "REJECTED");
    vector_clear(&r->batches);
    rig_tick(r, 10);
    ck_assert_uint_gt(r->batches.count, 1);
    vector_each (batch, &r->batches)
        ck_assert_uint_eq((*batch)->tick, r->durable_tick + 1);
    json_t *overview = core_inspect(r->core);
    ck_assert_str_eq(json_string_value(json_object_get(overview, "rejectedBatch")), "no");
    json_decref(overview);
    rig_free(r);
    logger_free(options.log);
    fclose(lines);
    ck_assert(strstr(text, "REJECTS the batch of tick 2") && strstr(text, "DEATH_PERSIST_DESYNC"));
    free(text);
}
END_TEST

START_TEST(a_fenced_process_does_nothing_more)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    rig_send(r, 0, &bus__committed__descriptor, "{'epoch': 9, 'fault': 'COMMIT_FAULT_FENCED'}");
    ck_assert_int_eq(core_get_state(r->core), CORE_RUNNING);
    say_committed(r, "FENCED");
    uint32_t updates = v->updates;
    r->holds_batches = true;
    rig_tick(r, 10);
    ck_assert(core_get_state(r->core) == CORE_FENCED && v->updates == updates && r->batches.count == 0);
    rig_free(r);
}
END_TEST

START_TEST(a_snapshot_after_a_crash_says_how_far_the_world_rolled_back)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    r->holds_batches = true;
    rig_tick(r, 5);
    uint32_t durable_tick = v->update->durable_tick;
    rig_crash(r);
    v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    rig_tick(r, 1);
    ck_assert(v->update->epoch == 2 && v->update->rolled_back_to == durable_tick &&
              v->update->tick == durable_tick + 1);
    rig_free(r);
}
END_TEST

START_TEST(an_operators_action_is_audited_saved_and_then_answered)
{
    rig *r = rig_new(NULL);
    rig_enter(r, 1, FIELD(0, 0));
    r->holds_batches = true;
    call *moved =
        rig_send(r, GATEWAY, &pb__teleport_request__descriptor, "{'name': 'P1', 'x': 1040.7, 'z': 1041}");
    call *nowhere = rig_send(r, GATEWAY, &pb__teleport_request__descriptor, "{'name': 'p1', 'x': 'NaN'}");
    call *nobody = rig_send(r, GATEWAY, &pb__damage_request__descriptor, "{'name': 'p2'}");
    call *misspelt = rig_send(r, GATEWAY, &pb__give_request__descriptor,
                              "{'name': 'p1', 'item': 'lobstre', 'quantity': 1}");
    rig_tick(r, 2);
    ck_assert_uint_eq(moved->answers, 0);
    ck_assert_str_eq(nowhere->code, "bad_request");
    ck_assert_str_eq(nobody->code, "not_found");
    ck_assert_ptr_nonnull(strstr(misspelt->message, "\"lobster\""));
    r->holds_batches = false;
    rig_run_store(r);
    ck_assert_uint_eq(((const Pb__ActionResponse *)moved->body)->tick, r->durable_tick - 1);
    ck_assert_int_eq(r->accounts[1].character->x, 1040);
    ck_assert_uint_eq(rig_audits(r, "OPERATOR_TELEPORT"), 1);
    rig_free(r);
}
END_TEST

START_TEST(a_duels_secret_is_shown_only_once_its_result_and_replay_are_durable)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    rig_start_duel(r, v, 2);
    while (v->update->duel->phase != PB__DUEL_PHASE__DUEL_PHASE_FIGHTING)
        rig_tick(r, 1);
    r->holds_batches = true;
    ck_assert_str_eq(rig_do(r, v, "'forfeit': {}"), "");
    const Bus__FinishedDuel *finished = r->batches.items[0]->duels[0];
    rig_tick(r, 3);
    json_t *overview = core_inspect(r->core);
    char *shown = json_dumps(overview, 0);
    ck_assert(strstr(shown, finished->duel->commitment) && !strstr(shown, finished->duel->secret));
    ck_assert(!viewer_was_sent(v, finished->duel->secret));
    r->holds_batches = false;
    rig_tick(r, 1);
    ck_assert_str_eq(v->update->duel->secret, finished->duel->secret);
    ck_assert(finished->accounts[0] == 1 && finished->accounts[1] == 2 && finished->duel->world == 1);
    problem why;
    const Pb__Replay *replay = replay_read(finished->replay.data, finished->replay.len, &r->memory, &why);
    ck_assert_int_eq(replay_verify(replay, finished->duel->commitment, &why), REPLAY_VERIFIED);
    free(shown);
    json_decref(overview);
    rig_free(r);
}
END_TEST

START_TEST(a_clean_stop_cancels_duels_saves_everyone_and_closes)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(3, 4));
    rig_start_duel(r, v, 2);
    rig_open(r, GATEWAY, "PLAYER", 3, "");
    rig_run_store(r);
    r->holds_batches = true;
    core_stop(r->core, r->now);
    rig_tick(r, 3);
    ck_assert_int_eq(core_get_state(r->core), CORE_STOPPING);
    ck_assert_str_eq(rig_observe(r, 1, "")->code, "shutting_down");
    r->holds_batches = false;
    rig_run_store(r);
    ck_assert_int_eq(core_get_state(r->core), CORE_STOPPED);
    const Bus__Batch *last = r->committed.items[r->committed.count - 1];
    ck_assert(last->closing && last->n_duels == 0 && !r->accounts[1].held && !r->accounts[3].held &&
              !v->closed);
    ck_assert_int_eq(r->accounts[1].character->x, FIELD(3, 4).x);
    rig_free(r);
}
END_TEST

SUITE("commit", the_world_pauses_at_100_uncommitted_ticks_and_catches_up,
      a_lost_batch_is_sent_again_and_a_death_waits_for_it, a_rejected_batch_is_reported_and_never_skipped,
      a_fenced_process_does_nothing_more, a_snapshot_after_a_crash_says_how_far_the_world_rolled_back,
      an_operators_action_is_audited_saved_and_then_answered,
      a_duels_secret_is_shown_only_once_its_result_and_replay_are_durable,
      a_clean_stop_cancels_duels_saves_everyone_and_closes)
