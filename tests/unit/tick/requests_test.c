/* Requests of operators, the duel service and gateways that are rare, or wrong. */
#include "tests/unit/tick/rig.h"

static const char *answer_to(rig *r, const call *c)
{
    rig_tick(r, 2);
    ck_assert_uint_eq(c->answers, 1);
    return c->body ? "" : c->code;
}

#define ask(r, from, type, ...) answer_to(r, rig_send(r, from, &type##__descriptor, __VA_ARGS__))

START_TEST(an_operator_sets_levels_changes_objects_and_kicks)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    ck_assert_str_eq(ask(r, GATEWAY, pb__level_request, "{'name': 'p1', 'level': 40}"), "bad_request");
    ck_assert_str_eq(
        ask(r, GATEWAY, pb__level_request, "{'name': 'p1', 'skill': 'SKILL_MAGIC', 'level': 40}"), "");
    ck_assert_int_eq(rig_player(r, 1)->levels[SKILL_MAGIC], 40);
    ck_assert_str_eq(ask(r, GATEWAY, pb__give_request, "{'name': 'p2', 'item': 'coins', 'quantity': 1}"),
                     "not_found");
    ck_assert_str_eq(ask(r, GATEWAY, pb__object_request, "{'action': 'paint'}"), "bad_request");
    ck_assert_str_eq(ask(r, GATEWAY, pb__object_request, "{'action': 'deplete', 'id': 999999}"),
                     "unknown_target");
    ck_assert_str_eq(
        ask(r, GATEWAY, pb__object_request, "{'action': 'remove', 'id': %u}", v->update->self->id),
        "wrong_target");
    ck_assert_str_eq(ask(r, GATEWAY, pb__kick_request, "{'name': 'p1', 'reason': 'Tea'}"), "");
    ck_assert(v->closed && viewer_was_sent(v, "disconnected you: Tea") &&
              rig_audits(r, "OPERATOR_KICK") == 1);
    rig_free(r);
}
END_TEST

START_TEST(the_duel_service_cancels_a_duel_and_cannot_start_one_with_nobody)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    ck_assert_str_eq(ask(r, DUEL_SERVICE, bus__start_duel, "{'entrants': [{'account': 1}]}"), "bad_command");
    ck_assert_str_eq(ask(r, DUEL_SERVICE, bus__start_duel, "{'entrants': [{'account': 1}, {'account': 9}]}"),
                     "not_in_world");
    rig_start_duel(r, v, 2);
    uint32_t id = v->update->duel->id;
    const Pb__Update *seen = rig_observe(r, 1, ", 'zones': true")->body;
    ck_assert_uint_ge(seen->n_zones, 9);
    ck_assert_str_eq(ask(r, DUEL_SERVICE, bus__cancel_duel, "{'id': %u, 'why': 'stuck'}", id), "");
    ck_assert(!v->update->duel && rig_audits(r, "DUEL_CANCELLED") == 1);
    ck_assert_str_eq(ask(r, DUEL_SERVICE, bus__cancel_duel, "{'id': %u}", id), "unknown_duel");
    rig_free(r);
}
END_TEST

START_TEST(a_call_without_a_proper_identity_or_of_no_known_type_is_refused)
{
    rig *r = rig_new(NULL);
    ck_assert_str_eq(ask(r, GATEWAY, bus__observe, "{}"), "bad_token");
    ck_assert_str_eq(ask(r, GATEWAY, bus__observe, "{'identity': {'account': 1, 'name': '<b>'}}"),
                     "bad_token");
    ck_assert_str_eq(ask(r, GATEWAY, pb__tile, "{}"), "bad_message");
    ck_assert_str_eq(rig_do(r, rig_enter(r, 1, FIELD(0, 0)), "'challenge': {'name': 'nobody'}"),
                     "not_in_world");
    rig_free(r);
}
END_TEST

START_TEST(a_session_number_that_is_opened_for_another_account_starts_afresh)
{
    rig *r = rig_new(NULL);
    viewer *v = rig_enter(r, 1, FIELD(0, 0));
    rig_send(r, GATEWAY, &bus__open_session__descriptor,
             "{'session': %u, 'role': 'SESSION_ROLE_PLAYER', 'identity': {'account': 2, 'name': 'p2'}}",
             v->session);
    rig_tick(r, 3);
    ck_assert_str_eq(v->update->self->name, "p2");
    rig_free(r);
}
END_TEST

START_TEST(the_tail_has_the_words_and_phases_of_a_pair_that_waits)
{
    core_options options = core_default_options();
    options.max_fights = 1;
    rig *r = rig_new(&options);
    viewer *pair[] = {rig_enter(r, 1, FIELD(0, 0)), rig_enter(r, 2, FIELD(1, 0))};
    rig_start_duel(r, rig_enter(r, 3, FIELD(2, 0)), 4);
    rig_send(r, GATEWAY, &pb__tail_request__descriptor, "{}");
    rig_do(r, pair[0], "'challenge': {'name': 'p2'}");
    rig_do(r, pair[1], "'challenge': {'name': 'p1'}");
    for (int step = 0; step < 6; step++)
        rig_do(r, pair[step % 2], "'acceptDuel': {'revision': %u}", pair[0]->update->duel->revision);
    rig_do(r, pair[0], "'chat': {'text': 'Soon.'}");
    const Pb__TailResponse *tail = rig_send(r, GATEWAY, &pb__tail_request__descriptor,
                                            "{'player': 'p1', 'kinds': 'chat,duel', 'after': 1}")
                                       ->body;
    ck_assert_str_eq(tail->events[tail->n_events - 1]->chat->text, "Soon.");
    ck_assert_int_eq(tail->events[tail->n_events - 2]->duel->phase, PB__DUEL_PHASE__DUEL_PHASE_WAITING);
    rig_free(r);
}
END_TEST

START_TEST(a_character_that_nobody_waits_for_any_more_is_let_go)
{
    rig *r = rig_new(NULL);
    core_store_answer(r->core, r->now, 7, &rig_load(r, 7)->base, NULL, NULL);
    ck_assert(r->accounts[7].held);
    rig_tick(r, 10);
    ck_assert(!r->accounts[7].held);
    rig_free(r);
}
END_TEST

START_TEST(a_world_that_is_not_open_has_no_tail_and_gives_up_on_a_stale_epoch)
{
    rig *r = rig_new(NULL);
    rig_restart_unopened(r);
    ck_assert_str_eq(rig_send(r, GATEWAY, &pb__tail_request__descriptor, "{}")->code, "unavailable");
    core_store_answer(r->core, r->now, r->questions.items[0].ticket, NULL, "stale_epoch", "lost");
    ck_assert_int_eq(core_get_state(r->core), CORE_FENCED);
    ck_assert_str_eq(core_waiting_for(r->core), "shutdown");
    rig_free(r);
}
END_TEST

static void assert_inspected(rig *r, const char *what, entity_id id, const char *part)
{
    inspect_failure failure = {0};
    json_t *answer =
        core_inspect_part(r->core, what, id ? region_printf(&r->memory, "%u", id) : "", &failure);
    char *text = json_dumps(answer, 0);
    ck_assert_msg(text && strstr(text, part), "%s: %s", what, text ? text : failure.why.text);
    free(text);
    json_decref(answer);
}

START_TEST(entities_are_inspected_by_id_and_the_map_begins_in_town)
{
    rig *r = rig_new(NULL);
    entity_id id = rig_enter(r, 1, FIELD(0, 0))->update->self->id;
    ck_assert_str_eq(ask(r, GATEWAY, pb__damage_request, "{'name': 'p1', 'amount': 99}"), "");
    assert_inspected(r, "player", id, "keptItems");
    assert_inspected(r, "npc", npc_spawn(core_game(r->core), scene_symbol("dummy"), FIELD(3, 0))->id,
                     "Dummy");
    assert_inspected(r, "map", ENTITY_NONE, "Bank clerk");
    rig_free(r);
}
END_TEST

START_TEST(a_spectator_who_asks_for_zones_gets_its_arenas)
{
    rig *r = rig_new(NULL);
    rig_start_duel(r, rig_enter(r, 1, FIELD(0, 0)), 2);
    viewer *v = rig_open(r, GATEWAY, "SPECTATOR", 0, ", 'zones': true");
    rig_tick(r, 1);
    ck_assert(v->update->duel && v->update->n_zones >= 9);
    rig_free(r);
}
END_TEST

SUITE("requests", a_character_that_nobody_waits_for_any_more_is_let_go,
      a_world_that_is_not_open_has_no_tail_and_gives_up_on_a_stale_epoch,
      entities_are_inspected_by_id_and_the_map_begins_in_town, a_spectator_who_asks_for_zones_gets_its_arenas,
      an_operator_sets_levels_changes_objects_and_kicks,
      the_duel_service_cancels_a_duel_and_cannot_start_one_with_nobody,
      a_call_without_a_proper_identity_or_of_no_known_type_is_refused,
      a_session_number_that_is_opened_for_another_account_starts_afresh,
      the_tail_has_the_words_and_phases_of_a_pair_that_waits)
