/* The edges of the core's queues, lists and waits. */
#include "tests/unit/tick/rig.h"

/* A tick that begins exactly this long after the last. */
static void tick_after(rig *r, uint64_t elapsed_ms)
{
    r->now.monotonic_ms += elapsed_ms - RIG_TICK_MS;
    rig_tick(r, 1);
}

START_TEST(at_most_65536_actions_wait_for_a_tick)
{
    static const char *const KICK = "{'name': 'nobody'}";
    rig *r = rig_new(NULL);
    call *last = NULL;
    for (int i = 0; i < 65536; i++)
        last = rig_send(r, GATEWAY, &pb__kick_request__descriptor, "%s", KICK);
    ck_assert_uint_eq(last->answers, 0);
    ck_assert_str_eq(rig_send(r, GATEWAY, &pb__kick_request__descriptor, "%s", KICK)->code, "busy");
    rig_tick(r, 1);
    ck_assert_str_eq(last->code, "not_found");
    ck_assert_uint_eq(rig_send(r, GATEWAY, &pb__kick_request__descriptor, "%s", KICK)->answers, 0);
    rig_free(r);
}
END_TEST

START_TEST(the_world_pauses_at_256_mib_of_uncommitted_ticks)
{
    for (int over = 0; over <= 1; over++) {
        rig *r = rig_new(NULL);
        pending_batches *log = &r->core->commit.pending;
        r->holds_batches = true;
        rig_tick(r, 1);
        ck_assert_uint_eq(log->bytes, log->batches.items[0].size);
        /* Stands for the rest of a huge batch. */
        log->bytes = (256 << 20) - 1 + over;
        rig_tick(r, 1);
        ck_assert_int_eq(core_get_state(r->core), over ? CORE_PAUSED : CORE_RUNNING);
        r->holds_batches = false;
        rig_tick(r, 1);
        ck_assert_int_eq(core_get_state(r->core), CORE_RUNNING);
        rig_free(r);
    }
}
END_TEST

START_TEST(refusals_past_32_kib_are_counted_and_not_told)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_open(r, GATEWAY, "SPECTATOR", 0, "");
    rig_do(r, v, "'stop': {}");
    /* Each has a tag and a length before it. */
    size_t result_bytes = protobuf_c_message_get_packed_size(&v->update->results[0]->base) + 2;
    size_t told = ((32 << 10) + result_bytes - 1) / result_bytes;
    for (size_t over = 0; over <= 1; over++) {
        for (size_t i = 0; i < told + over; i++)
            rig_command(r, v, "'stop': {}");
        rig_tick(r, 1);
        ck_assert_uint_eq(v->update->n_results, told);
        ck_assert_double_eq(metric_value(r->core->ctx.measures.commands_dropped), (double)over);
    }
    rig_free(r);
}
END_TEST

START_TEST(the_first_16_mistakes_of_a_tick_get_a_suggestion)
{
    rig *r = rig_new(NULL);
    viewer *v[] = {rig_enter(r, 1, FIELD(0, 0)), rig_enter(r, 2, FIELD(1, 0))};
    for (int i = 0; i < 17; i++)
        rig_command(r, v[i / 10], "'eat': {'item': 'lobstr'}");
    rig_tick(r, 1);
    ck_assert_ptr_nonnull(strstr(v[1]->update->results[5]->error->message, "lobster"));
    ck_assert_ptr_null(strstr(v[1]->update->results[6]->error->message, "lobster"));
    rig_free(r);
}
END_TEST

static bool is_remembered(rig *r, viewer *v, uint32_t id)
{
    rig_do(r, v, "'id': %u, 'stop': {}", id);
    return v->update->results[0]->repeated;
}

START_TEST(an_id_is_remembered_for_10_minutes_among_the_last_32)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    for (uint32_t id = 1; id <= 33; id++)
        ck_assert(!is_remembered(r, v, id));
    ck_assert(is_remembered(r, v, 2) && !is_remembered(r, v, 1));
    r->now.unix_ms += 600000 - RIG_TICK_MS;
    ck_assert(is_remembered(r, v, 1));
    r->now.unix_ms += 1000 - RIG_TICK_MS;
    ck_assert(!is_remembered(r, v, 1));
    rig_free(r);
}
END_TEST

START_TEST(a_batch_has_64_traces)
{
    FILE *nowhere = fopen("/dev/null", "w");
    core_options options = core_default_options();
    options.log = logger_new("tick", LOG_LEVEL_DEBUG, true, nowhere);
    rig *r = rig_new(&options);
    viewer *v[7];
    for (uint32_t i = 0; i < COUNT_OF(v); i++)
        v[i] = rig_enter(r, i + 1, FIELD((int32_t)i, 0));
    Bus__SessionCommand sent = BUS__SESSION_COMMAND__INIT;
    sent.command = &(Pb__Command)PB__COMMAND__INIT;
    sent.command->action_case = PB__COMMAND__ACTION_STOP;
    sent.command->stop = &(Pb__Stop)PB__STOP__INIT;
    for (trace_id count = 64; count <= 65; count++) {
        for (trace_id trace = 1; trace <= count; trace++) {
            sent.session = v[trace % COUNT_OF(v)]->session;
            core_receive(r->core, r->now, (bus_origin){.peer = GATEWAY, .trace = trace}, &sent.base);
        }
        rig_tick(r, 1);
        const Bus__Batch *batch = r->committed.items[r->committed.count - 1];
        ck_assert_uint_eq(batch->n_traces, 64);
        ck_assert_uint_eq(batch->traces[63], 64);
    }
    rig_free(r);
    logger_free(options.log);
    fclose(nowhere);
}
END_TEST

/* `total` is 0 for a list that has none. */
static void assert_listed(rig *r, const char *what, const char *key, const char *list, size_t listed,
                          json_int_t total)
{
    json_t *answer = core_inspect_part(r->core, what, key, &(inspect_failure){0});
    ck_assert_uint_eq(json_array_size(json_object_get(answer, list)), listed);
    ck_assert_int_eq(json_integer_value(json_object_get(answer, "total")), total);
    json_decref(answer);
}

START_TEST(inspect_lists_1000_players_2000_entities_and_600_ticks)
{
    rig *r = rig_new(NULL);
    rig_tick(r, 598);
    for (size_t ticks = 599; ticks <= 601; ticks++, rig_tick(r, 1))
        assert_listed(r, "timings", "", "ticks", LESSER(ticks, 600), 0);
    for (uint32_t count = 1; count <= 1001; count++) {
        rig_open(r, GATEWAY, "PLAYER", count, "");
        if (count >= 1000)
            assert_listed(r, "players", "", "players", 1000, count);
    }
    for (int32_t count = 1; count <= 2001; count++) {
        npc_spawn(core_game(r->core), scene_symbol("dummy"), FIELD(count % 50 - 25, count / 50 - 25));
        if (count < 2000)
            continue;
        assert_listed(r, "map", "1000,1000,1063,1063", "entities", 2000, count);
        assert_listed(r, "npc", "dummy", "npcs", 2000, 0);
    }
    rig_free(r);
}
END_TEST

static const Pb__TailResponse *tail_chat(rig *r, uint32_t after)
{
    return rig_send(r, GATEWAY, &pb__tail_request__descriptor, "{'kinds': 'chat', 'after': %u}", after)->body;
}

static void say(rig *r, const char *text, int times)
{
    command chat = {.kind = COMMAND_CHAT, .player = rig_player(r, 1)->body.id, .text = text};
    for (int i = 0; i < times; i++)
        if (game_command(core_game(r->core), &chat) != ACCEPTED)
            ck_abort_msg("chat %d was refused", i);
    rig_tick(r, 1);
}

START_TEST(tail_answers_with_5000_events_and_records_for_15_s)
{
    rig *r = rig_new(NULL);
    rig_enter(r, 1, FIELD(0, 0));
    uint32_t start = tail_chat(r, 0)->tick;
    for (int over = 0; over <= 1; over++) {
        say(r, "a", over ? 1 : 5000);
        const Pb__TailResponse *tail = tail_chat(r, start);
        ck_assert_uint_eq(tail->n_events, 5000);
        ck_assert_int_eq(tail->gap, over);
    }
    for (int over = 0; over <= 1; over++) {
        tick_after(r, 14999 + over);
        ck_assert_uint_eq(tail_chat(r, start)->n_events, over ? 0 : 5000);
    }
    rig_free(r);
}
END_TEST

/* Whether a tick whose events take this many bytes is kept. */
static bool keeps(rig *r, journal *j, size_t size)
{
    uint32_t before = core_current_tick(r->core);
    memset(buffer_reserve(&j->bytes, size), 0, size);
    j->bytes.size += size;
    rig_tick(r, 1);
    const uint8_t *bytes;
    return journal_since(j, before, &bytes, &size);
}

START_TEST(events_are_kept_up_to_256_kib_for_a_player_and_16_mib_for_tail)
{
    rig *r = rig_new(NULL);
    rig_enter(r, 1, FIELD(0, 0));
    rig_observe(r, 1, "");
    journal *own = presence_find(&r->core->sessions, 1)->journal;
    ck_assert(keeps(r, own, 256 << 10) && !keeps(r, own, (256 << 10) + 1));
    tail_chat(r, 0);
    ck_assert(keeps(r, r->core->views.tail, 16 << 20) && !keeps(r, r->core->views.tail, (16 << 20) + 1));
    rig_free(r);
}
END_TEST

START_TEST(a_session_waits_15_s_for_the_world_to_open)
{
    rig *r = rig_new(NULL);
    rig_restart_unopened(r);
    viewer *v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    tick_after(r, 14999);
    ck_assert(!v->closed);
    tick_after(r, 1);
    ck_assert_str_eq(viewer_error(v), "unavailable");
    rig_free(r);
}
END_TEST

START_TEST(a_player_is_shown_96_of_its_own_things_that_a_crowd_hides)
{
    core_options options = core_default_options();
    options.zone_crowd = 2;
    rig *r = rig_new(&options);
    viewer *owner = rig_enter(r, 1, FIELD(0, 0));
    viewer *other = rig_enter(r, 2, FIELD(1, 0));
    item_amount bones = {scene_symbol("bones"), 1};
    for (uint32_t count = 1; count <= 8 + 97; count++) {
        ground_create_drop(core_game(r->core), FIELD(2, 0), bones, rig_player(r, 1));
        if (count < 8 + 96)
            continue;
        rig_tick(r, 1);
        ck_assert_uint_eq(other->entities.count, 2 + 8);
        ck_assert_uint_eq(owner->entities.count, 2 + 8 + 96);
    }
    rig_free(r);
}
END_TEST

START_TEST(the_duel_service_is_told_of_the_whole_queue)
{
    rig *r = rig_new(NULL);
    for (uint32_t count = 1; count <= 257; count++) {
        rig_post(r, count, "'joinQueue': {}");
        if (count < 256)
            continue;
        rig_tick(r, 1);
        ck_assert(rig_player(r, count)->duel.queued);
        ck_assert_uint_eq(r->report->n_queue, count);
        ck_assert_uint_eq(r->report->queue[255]->account, 256);
    }
    rig_free(r);
}
END_TEST

SUITE("limits", the_first_16_mistakes_of_a_tick_get_a_suggestion, at_most_65536_actions_wait_for_a_tick,
      the_world_pauses_at_256_mib_of_uncommitted_ticks, refusals_past_32_kib_are_counted_and_not_told,
      an_id_is_remembered_for_10_minutes_among_the_last_32, a_batch_has_64_traces,
      inspect_lists_1000_players_2000_entities_and_600_ticks,
      tail_answers_with_5000_events_and_records_for_15_s,
      events_are_kept_up_to_256_kib_for_a_player_and_16_mib_for_tail,
      a_session_waits_15_s_for_the_world_to_open, a_player_is_shown_96_of_its_own_things_that_a_crowd_hides,
      the_duel_service_is_told_of_the_whole_queue)
