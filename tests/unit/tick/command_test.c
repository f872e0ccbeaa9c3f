#include "tests/unit/tick/rig.h"

static int64_t carried(const rig *r, const char *item)
{
    return scene_carried(rig_player(r, 1), item);
}

static const Pb__Update *update_of(const call *c)
{
    ck_assert_msg(c->body, "no answer, or %s", c->code);
    return c->body;
}

START_TEST(a_purchase_sent_twice_with_one_id_is_made_once)
{
    static const char *const BUY = "'id': 5, 'buy': {'item': 'shrimp'}";
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    entity *keeper = npc_spawn(core_game(r->core), scene_symbol("shopkeeper"), FIELD(1, 0));
    keeper->shop = scene_symbol("general_store");
    rig_give(r, 1, "coins", 1000);
    rig_do(r, v, "'interact': {'target': %u, 'option': 'store'}", keeper->id);
    ck_assert_str_eq(v->update->self->session->store->id, "general_store");
    int64_t before = carried(r, "shrimp");

    call *beside = rig_post(r, 1, BUY);
    ck_assert_str_eq(rig_do(r, v, "%s", BUY), "");
    const Pb__CommandResult *first = beside->body;
    ck_assert(first->ok && !first->repeated && v->update->results[0]->repeated);
    rig_crash(r);
    call *again = rig_post(r, 1, BUY);
    rig_tick(r, 1);
    const Pb__CommandResult *second = again->body;
    ck_assert(second->ok && second->repeated && second->tick == first->tick && second->epoch == 1);
    ck_assert_int_eq(carried(r, "shrimp"), before + 1);
    rig_free(r);
}
END_TEST

START_TEST(a_command_that_was_rolled_back_runs_again)
{
    static const char *const DROP = "'id': 5, 'drop': {'item': 'coins', 'quantity': 1}";
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    int64_t before = carried(r, "coins");
    r->holds_batches = true;
    rig_do(r, v, "%s", DROP);
    rig_crash(r);
    call *again = rig_post(r, 1, DROP);
    rig_tick(r, 1);
    ck_assert(!((const Pb__CommandResult *)again->body)->repeated);
    ck_assert_int_eq(carried(r, "coins"), before - 1);
    rig_free(r);
}
END_TEST

START_TEST(a_receipt_is_for_one_content_and_lasts_a_limited_time_and_count)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    ck_assert_str_eq(rig_do(r, v, "'id': 1, 'eat': {'item': 'lobster'}"), "no_item");
    rig_give(r, 1, "lobster", 1);
    ck_assert_str_eq(rig_do(r, v, "'id': 1, 'eat': {'item': 'lobster'}"), "no_item");
    ck_assert_str_eq(rig_do(r, v, "'id': 1, 'eat': {'item': 'shrimp'}"), "");
    r->now.unix_ms += (int64_t)RECEIPT_LASTS_S * 1000;
    rig_tick(r, 3);
    ck_assert_str_eq(rig_do(r, v, "'id': 1, 'eat': {'item': 'lobster'}"), "");

    for (uint32_t id = 1; id <= RECEIPTS_SAVED_MAX + 1; id++)
        rig_do(r, v, "'id': %u, 'swapSlots': {'first': 0, 'second': 1}", id);
    for (uint32_t id = 2; id > 0; id--) {
        rig_do(r, v, "'id': %u, 'swapSlots': {'first': 0, 'second': 1}", id);
        ck_assert_int_eq(v->update->results[0]->repeated, id == 2);
    }
    rig_free(r);
}
END_TEST

START_TEST(commands_past_the_limit_of_a_tick_are_refused_in_order)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    uint32_t limit = r->options.commands_per_tick;
    for (uint32_t id = 1; id <= limit + 1; id++)
        rig_command(r, v, "'id': %u, %s", id, id == 2 ? "'hello': {}" : "'stop': {}");
    rig_tick(r, 1);
    ck_assert_uint_eq(v->update->n_results, limit + 1);
    for (uint32_t id = 1; id <= limit + 1; id++) {
        ck_assert_uint_eq(v->update->results[id - 1]->id, id);
        ck_assert_str_eq(result_code(v->update->results[id - 1]), id == 2      ? "bad_command"
                                                                  : id > limit ? "too_many_commands"
                                                                               : "");
    }
    for (uint32_t i = 0; i < 2000; i++)
        rig_command(r, v, "'stop': {}");
    ck_assert_uint_eq(r->core->inputs.queued.count, QUEUED_PER_PLAYER_MAX);
    rig_tick(r, 1);
    ck_assert_uint_lt(v->update->n_results, 1000);
    ck_assert_str_eq(result_code(v->update->results[v->update->n_results - QUEUED_PER_PLAYER_MAX]), "");
    ck_assert_str_eq(rig_do(r, v, "'stop': {}"), "");
    rig_free(r);
}
END_TEST

START_TEST(commands_sent_before_the_snapshot_wait_for_it)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_open(r, GATEWAY, "PLAYER", 1, "");
    ck_assert_str_eq(rig_do(r, v, "'move': {'x': 1}"), "");
    ck_assert(v->update->snapshot && v->update->self->x == 1);
    rig_free(r);
}
END_TEST

START_TEST(a_players_own_command_wins_over_its_pilots_for_that_tick)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    viewer *early = rig_open(r, DUEL_SERVICE, "PILOT", 1, "");
    rig_do(r, v, "'setPlan': {'plan': {'approach': 'APPROACH_AGGRESSIVE'}}");
    ck_assert_str_eq(viewer_error(early), "not_piloted");
    entity_id opponent = rig_start_duel(r, v, 2)->update->self->id;
    ck_assert(r->report->n_piloted == 1 && r->report->piloted[0]->account == 1 && r->report->n_duels == 1);
    viewer *pilot = rig_open(r, DUEL_SERVICE, "PILOT", 1, "");
    while (v->update->duel->phase != PB__DUEL_PHASE__DUEL_PHASE_FIGHTING)
        rig_tick(r, 1);

    rig_command(r, pilot, "'attack': {'target': %u}", opponent);
    rig_do(r, v, "'stop': {}");
    ck_assert_str_eq(result_code(pilot->update->results[0]), "overridden");
    rig_command(r, v, "'chat': {'text': 'go on'}");
    ck_assert_str_eq(rig_do(r, pilot, "'attack': {'target': %u}", opponent), "");
    ck_assert(v->update->self->target->attacking);
    ck_assert_str_eq(rig_do(r, pilot, "'forfeit': {}"), "not_piloted");
    rig_do(r, v, "'setPlan': {}");
    rig_tick(r, 1);
    ck_assert(pilot->closed && !v->closed);
    rig_free(r);
}
END_TEST

START_TEST(an_http_player_stays_for_a_minute_and_while_queued)
{
    rig *r = rig_new(NULL);
    rig_observe(r, 1, "");
    rig_post(r, 2, "'joinQueue': {'model': 'm'}");
    rig_tick(r, 100);
    ck_assert_ptr_nonnull(rig_player(r, 1));
    rig_tick(r, 1);
    ck_assert_ptr_null(rig_player(r, 1));
    rig_tick(r, 100);
    ck_assert(r->report->n_queue == 1 && r->report->queue[0]->account == 2 &&
              r->report->queue[0]->waited_ticks == 200);
    ck_assert_str_eq(r->report->queue[0]->wishes->model, "m");
    rig_free(r);
}
END_TEST

START_TEST(a_poll_waits_for_a_later_tick_and_has_100_ticks_of_events)
{
    rig *r = rig_new(NULL);
    call *first = rig_observe(r, 1, "");
    rig_tick(r, 1);
    uint32_t start = update_of(first)->tick;
    const char *after = region_printf(&r->memory, ", 'after': %u", start);
    call *waiting = rig_observe(r, 1, after);
    ck_assert_uint_eq(waiting->answers, 0);
    for (uint32_t ticks = 1; ticks <= 3 * JOURNAL_TICKS; ticks++) {
        rig_post(r, 1, "'chat': {'text': 'hello'}");
        rig_tick(r, 1);
        const Pb__Update *update = update_of(rig_observe(r, 1, after));
        uint32_t chats = 0;
        for (size_t i = 0; i < update->n_events; i++)
            chats += update->events[i]->kind_case == PB__EVENT__KIND_CHAT;
        ck_assert(chats == LESSER(ticks, JOURNAL_TICKS) && update->gap == (ticks > JOURNAL_TICKS));
    }
    ck_assert_uint_eq(update_of(waiting)->tick, start + 1);

    call *far = rig_observe(r, 1, ", 'after': 9999");
    rig_tick(r, LONG_POLL_MS / RIG_TICK_MS);
    ck_assert_uint_eq(far->answers, 0);
    rig_tick(r, 1);
    ck_assert_uint_eq(update_of(far)->n_events, 0);
    for (uint32_t i = 0; i <= WAITERS_MAX; i++)
        ck_assert_str_eq(rig_observe(r, 1, ", 'after': 9999")->code,
                         i < WAITERS_MAX ? "" : "too_many_commands");
    rig_free(r);
}
END_TEST

START_TEST(a_journal_drops_old_ticks_to_stay_within_its_bytes)
{
    journal *j = journal_new(7);
    const uint8_t *bytes;
    size_t size;
    for (int tick = 8; tick < 30; tick++) {
        buffer_printf(&j->bytes, "%02d", tick);
        journal_seal(j, 6);
    }
    ck_assert(journal_since(j, 26, &bytes, &size) && size == 6 && memcmp(bytes, "272829", size) == 0);
    ck_assert(!journal_since(j, 25, &bytes, &size) && size == 6);
    buffer_append_text(&j->bytes, "too much");
    journal_seal(j, 6);
    ck_assert(!journal_since(j, 29, &bytes, &size) && size == 0);
    journal_free(j);
}
END_TEST

START_TEST(inspect_answers_each_subject_and_explains_bad_keys)
{
    static const struct {
        const char *what, *key, *outcome; /* a field of the answer, or the code of the refusal */
    } cases[] = {
        {"players", "P", "players"},
        {"timings", "", "ticks"},
        {"player", "p1", "bank"},
        {"player", "p9", "not_found"},
        {"player", "", "bad_request"},
        {"npc", "goblin", "npcs"},
        {"npc", "0", "not_found"},
        {"npc", "", "bad_request"},
        {"zone", "-3,4", "flags"},
        {"zone", "1", "bad_request"},
        {"duel", "1000", "fighters"},
        {"duel", "7", "not_found"},
        {"duel", "x", "bad_request"},
        {"map", "0,0,255,255", "entities"},
        {"map", "0,0,256,0", "bad_request"},
        {"map", "0,0,1,99999999999999999999", "bad_request"},
        {"weather", "", "bad_request"},
        {"", "p1", "bad_request"},
    };
    rig *r = rig_new(NULL);
    rig_start_duel(r, rig_enter(r, 1, FIELD(0, 0)), 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        inspect_failure failure = {0};
        json_t *answer = core_inspect_part(r->core, cases[i].what, cases[i].key, &failure);
        ck_assert_msg(answer ? json_object_get(answer, cases[i].outcome) != NULL
                             : strcmp(failure.code, cases[i].outcome) == 0 && *failure.why.text,
                      "case %zu", i);
        json_decref(answer);
    }
    rig_free(r);
}
END_TEST

START_TEST(tail_records_once_asked_and_filters)
{
    rig *r = rig_new(NULL);
    viewer *v[] = {rig_enter(r, 1, FIELD(0, 0)), rig_enter(r, 2, FIELD(1, 0))};
    rig_send(r, GATEWAY, &pb__tail_request__descriptor, "{}");
    rig_command(r, v[0], "'chat': {'text': 'one'}");
    rig_command(r, v[1], "'eat': {'item': 'shrimp'}");
    rig_do(r, v[1], "'chat': {'text': 'two'}");
    const Pb__TailResponse *tail =
        rig_send(r, GATEWAY, &pb__tail_request__descriptor, "{'player': 'p2', 'kinds': 'kill,chat'}")->body;
    ck_assert(tail->n_events == 1 && tail->n_names == 1 && !tail->gap && tail->tick == v[0]->update->tick);
    ck_assert_str_eq(tail->events[0]->chat->text, "two");
    ck_assert_str_eq(tail->names[0]->name, "p2");
    ck_assert_ptr_nonnull(strstr(
        rig_send(r, GATEWAY, &pb__tail_request__descriptor, "{'kinds': 'chatt'}")->message, "\"chat\""));
    rig_tick(r, 30);
    ck_assert_ptr_null(r->core->views.tail);
    rig_free(r);
}
END_TEST

SUITE("command", a_purchase_sent_twice_with_one_id_is_made_once, a_command_that_was_rolled_back_runs_again,
      a_receipt_is_for_one_content_and_lasts_a_limited_time_and_count,
      commands_past_the_limit_of_a_tick_are_refused_in_order, commands_sent_before_the_snapshot_wait_for_it,
      a_players_own_command_wins_over_its_pilots_for_that_tick,
      an_http_player_stays_for_a_minute_and_while_queued,
      a_poll_waits_for_a_later_tick_and_has_100_ticks_of_events,
      a_journal_drops_old_ticks_to_stay_within_its_bytes, inspect_answers_each_subject_and_explains_bad_keys,
      tail_records_once_asked_and_filters)
