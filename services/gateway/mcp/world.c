/* The tools that play a character in the world. */
#include "service/message.h"
#include "services/gateway/mcp/call.h"
#include "services/gateway/mcp/view.h"
#include "text_view/text_view.h"

static void end_with_view(exchange *e)
{
    mcp_call *call = e->state;
    if (json_array_size(call->events) > 0)
        json_object_set(call->view, "events", call->events);
    if (json_array_size(call->refused) > 0)
        json_object_set(call->view, "refused", call->refused);
    mcp_end_with_json(e, json_incref(call->view));
}

static void got_last_duel(exchange *e, const bus_message *answer)
{
    const mcp_call *call = e->state;
    const Pb__DuelsResponse *history = answer->body;
    if (history->n_duels > 0)
        json_object_set_new(call->view, "lastDuel", mcp_view_duel(history->duels[0]));
    end_with_view(e);
}

/* A slow model can miss its duel's result, so give it the stored record. */
static void end_with_last_duel(exchange *e)
{
    const mcp_call *call = e->state;
    json_object_set_new(call->view, "note", json_string("You are neither queued nor in a duel."));
    Pb__DuelsRequest request = PB__DUELS_REQUEST__INIT;
    request.player = e->player.name;
    request.limit = 1;
    if (exchange_hold_query(e))
        exchange_ask(e, e->upstream->store, &request.base, &pb__duels_response__descriptor, got_last_duel);
}

static bool is_wait_over(const mcp_call *call, const Pb__Update *update)
{
    /* A player who has queued again is waiting for the next duel, not the one that is closing. */
    const Pb__Duel *duel = update->self && update->self->queued ? NULL : update->duel;
    switch (call->job.until) {
    case WAIT_TICKS:
        return update->tick >= call->first_tick + call->job.ticks;
    case WAIT_FIGHT:
        return duel && duel->phase >= PB__DUEL_PHASE__DUEL_PHASE_FIGHTING;
    case WAIT_RESULT:
        return duel && *duel->reason;
    default:
        return true;
    }
}

static bool is_in_fight(const Pb__Update *update)
{
    return update->self && update->duel && update->duel->phase == PB__DUEL_PHASE__DUEL_PHASE_FIGHTING;
}

/* The text leaves out events, since the view already has those of the whole wait. */
static void add_fight_text(json_t *view, const content *c, const Pb__Update *update)
{
    Pb__Update present = *update;
    present.n_events = present.n_results = 0;
    buffer text = {0};
    text_view_turn(&text, c, &present, NULL);
    json_object_set_new(view, "fight", json_string(buffer_text(&text)));
    buffer_free(&text);
}

/* Other commands of the list may have run, so refusals go in the view and the call succeeds. Consecutive
 * refusals with the same code list the valid ids only once. */
static void note_refusals(exchange *e, const Pb__Update *update)
{
    mcp_call *call = e->state;
    const Pb__CommandList *list = call->job.list;
    const char *last_code = "";
    call->refused = json_array();
    for (size_t i = 0; i < LESSER(call->results->n_results, list->n_commands); i++) {
        const Pb__Error *error = call->results->results[i]->error;
        if (!error)
            continue;
        const char *message = strcmp(error->code, last_code) == 0
                                  ? error->message
                                  : mcp_explain_refusal(replica_content(e->runtime->content), update,
                                                        list->commands[i], error, &e->memory);
        last_code = error->code;
        json_array_append_new(call->refused, json_pack("{s:i, s:s, s:s}", "place", (int)i, "code",
                                                       error->code, "message", message));
    }
}

static exchange_step observed;

static void observe(exchange *e, bool has_after, uint32_t after)
{
    Pb__ObserveRequest request = PB__OBSERVE_REQUEST__INIT;
    request.since_case = has_after ? PB__OBSERVE_REQUEST__SINCE_AFTER : PB__OBSERVE_REQUEST__SINCE__NOT_SET;
    request.after = after;
    ask_to_observe(e, &request, observed);
}

static void observed(exchange *e, const bus_message *answer)
{
    mcp_call *call = e->state;
    const Pb__Update *update = answer->body;
    mcp_view_add_events(call->events, update);
    if (call->results && !call->refused)
        note_refusals(e, update);
    if (!call->first_tick)
        call->first_tick = update->tick;
    bool over = is_wait_over(call, update);
    bool idle = call->job.until >= WAIT_FIGHT && !update->duel && !(update->self && update->self->queued);
    bool timed_out = mcp_time_left_ms(call) == 0 || e->runtime->closing;
    if (!over && !idle && !timed_out) {
        observe(e, true, update->tick);
        return;
    }
    call->view = mcp_view(update);
    if (is_in_fight(update) && replica_content(e->runtime->content))
        add_fight_text(call->view, replica_content(e->runtime->content), update);
    if (call->job.command && (call->job.command->action_case == PB__COMMAND__ACTION_JOIN_QUEUE ||
                              call->job.command->action_case == PB__COMMAND__ACTION_SET_PLAN))
        json_object_del(call->view, "nearby"); /* it is long, and these commands do not need it */
    if (idle) {
        end_with_last_duel(e);
        return;
    }
    if (!over)
        json_object_set_new(call->view, "timedOut", json_true());
    end_with_view(e);
}

static void observe_now(exchange *e, exchange_step *next)
{
    ask_to_observe(e, &(Pb__ObserveRequest)PB__OBSERVE_REQUEST__INIT, next);
}

static void explain_refusal(exchange *e, const bus_message *answer)
{
    const mcp_call *call = e->state;
    mcp_fail(e, call->refusal->code,
             mcp_explain_refusal(replica_content(e->runtime->content), answer->body, call->job.command,
                                 call->refusal, &e->memory));
}

static void command_ran(exchange *e, const bus_message *answer)
{
    mcp_call *call = e->state;
    const Pb__CommandResult *result = answer->body;
    if (!result->error) {
        observe(e, true, result->tick - 1);
    } else if (mcp_has_choices(result->error->code)) {
        call->refusal = message_copy(&result->error->base, &e->memory);
        observe_now(e, explain_refusal);
    } else {
        mcp_fail(e, result->error->code, result->error->message);
    }
}

static void list_ran(exchange *e, const bus_message *answer)
{
    mcp_call *call = e->state;
    call->results = message_copy(answer->body, &e->memory);
    uint32_t tick = 1;
    for (size_t i = 0; i < call->results->n_results; i++)
        tick = GREATER(tick, call->results->results[i]->tick);
    observe(e, true, tick - 1);
}

/* Parsing the text needs the current state of the fight. */
static void run_command_text(exchange *e, const bus_message *answer)
{
    mcp_job *job = &((mcp_call *)e->state)->job;
    const Pb__Update *update = answer->body;
    problem why = {"outside a fight, command must be an object such as {\"move\":{\"x\":1,\"z\":2}}"};
    const Pb__TurnRequest *turn =
        is_in_fight(update) ? text_view_read(replica_content(e->runtime->content), update, job->command_text,
                                             strlen(job->command_text), &e->memory, &why)
                            : NULL;
    if (!turn) {
        mcp_fail(e, "bad_request", why.text);
        return;
    }
    job->until = WAIT_TICKS;
    job->ticks = turn->ticks - 1;
    Pb__CommandList list = PB__COMMAND_LIST__INIT;
    list.n_commands = turn->n_commands;
    list.commands = turn->commands;
    job->list = message_copy(&list.base, &e->memory);
    if (list.n_commands > 0)
        ask_to_run_list(e, job->list, list_ran);
    else
        observe(e, true, update->tick);
}

static void end_with_rules(exchange *e, const bus_message *answer)
{
    const Pb__Update *update = answer->body;
    const content *c = replica_content(e->runtime->content);
    if (!is_in_fight(update)) {
        mcp_fail(e, "not_fighting", "your character is in no fight; name a kitSet instead");
        return;
    }
    buffer text = {0};
    mcp_rules_write(&text, c, content_kit_set(c, symbols_find(c->symbols, update->duel->kit_set)), update);
    mcp_end_with_text(e, &text);
}

static void run_command(exchange *e, UNUSED const bus_message *answer)
{
    ask_to_run(e, ((mcp_call *)e->state)->job.command, command_ran);
}

static void checked_plan(exchange *e, const bus_message *answer)
{
    const Pb__Update *update = answer->body;
    if (update->self && update->self->plan) {
        run_command(e, NULL);
        return;
    }
    Pb__Command *command = message_new(&pb__command__descriptor, &e->memory);
    command->action_case = PB__COMMAND__ACTION_SET_PLAN;
    command->set_plan = message_new(&pb__set_plan__descriptor, &e->memory);
    command->set_plan->plan = message_new(&pb__plan__descriptor, &e->memory);
    command->set_plan->plan->approach = PB__APPROACH__APPROACH_BALANCED;
    ask_to_run(e, command, run_command);
}

void mcp_world_begin(exchange *e)
{
    mcp_call *call = e->state;
    const mcp_job *job = &call->job;
    call->events = json_array();
    if (job->ensure_plan)
        observe_now(e, checked_plan);
    else if (job->command_text)
        observe_now(e, run_command_text);
    else if (job->with_rules)
        observe_now(e, end_with_rules);
    else if (job->list)
        ask_to_run_list(e, job->list, list_ran);
    else if (job->command)
        run_command(e, NULL);
    else
        observe(e, job->has_after, job->after);
}
