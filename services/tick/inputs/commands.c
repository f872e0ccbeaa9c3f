/* Players' commands, from their arrival to their results. */
#include "protocol/commands.h"
#include "base/burst.h"
#include "protocol/values.h"
#include "services/tick/inputs/inputs.h"
#include "tickstone/v1/update.fields.h"

/* With this much waiting for a session's next update, further refusals are not told. */
enum {
    PENDING_FIELDS_BYTES_MAX = 32 << 10
};

enum {
    TRACES_PER_BATCH_MAX = 64,
    HINTS_PER_TICK = 16,
};

static const client_error TOO_MANY = {"too_many_commands",
                                      "You have sent more commands in one tick than the world takes."};

static const Pb__Command NOTHING = PB__COMMAND__INIT;

typedef struct {
    uint32_t id, epoch, tick;
    bool repeated;
    client_error error;
} result;

static void write_result(buffer *out, const result *r)
{
    uint8_t *at = wire_put_uint(buffer_reserve(out, (size_t)5 * WIRE_FIELD_MAX), COMMAND_RESULT_ID, r->id);
    at = wire_put_uint(wire_put_uint(at, COMMAND_RESULT_TICK, r->tick), COMMAND_RESULT_OK, !r->error.code);
    wire_commit(out, wire_put_uint(wire_put_uint(at, COMMAND_RESULT_REPEATED, r->repeated),
                                   COMMAND_RESULT_EPOCH, r->epoch));
    if (r->error.code)
        error_write(out, COMMAND_RESULT_ERROR, r->error.code, r->error.message);
}

static void answer_session(session *s, const result *r)
{
    size_t mark = wire_open(&s->pending_fields, UPDATE_RESULTS);
    write_result(&s->pending_fields, r);
    wire_close(&s->pending_fields, mark);
}

static void answer_call(input_state *inputs, bus_origin origin, const result *r)
{
    buffer_clear(&inputs->ctx->reply);
    write_result(&inputs->ctx->reply, r);
    inputs->ctx->ports.reply(inputs->ctx->ports.context, origin, &pb__command_result__descriptor,
                             inputs->ctx->reply.data, inputs->ctx->reply.size);
}

/* The answer to a command that never reaches a tick. `from` is NULL for an HTTP call, here and below. */
static void answer_now(input_state *inputs, session *from, bus_origin origin, uint32_t id, client_error why)
{
    result r = {id, inputs->ctx->epoch, context_tick(inputs->ctx), false, why};
    if (!from)
        answer_call(inputs, origin, &r);
    else if (from->pending_fields.size < PENDING_FIELDS_BYTES_MAX)
        answer_session(from, &r);
    else
        metric_add(inputs->ctx->measures.commands_dropped, 1);
}

/* Adds to the answer that `list_results` is gathering, and sends that with the list's last result. */
static void answer_in_list(input_state *inputs, bus_origin origin, const result *r, bool is_last)
{
    buffer *gathered = &inputs->list_results;
    size_t mark = wire_open(gathered, COMMAND_RESULTS_RESULTS);
    write_result(gathered, r);
    wire_close(gathered, mark);
    if (!is_last)
        return;
    inputs->ctx->ports.reply(inputs->ctx->ports.context, origin, &pb__command_results__descriptor,
                             gathered->data, gathered->size);
    buffer_clear(gathered);
}

/* `message` is a Command or a CommandList. False if too many wait already. */
static bool hold(input_state *inputs, presence *p, session *from, bus_origin origin,
                 const ProtobufCMessage *message)
{
    if (p->waiters.count >= WAITERS_MAX)
        return false;
    waiter *w = vector_push(&p->waiters);
    *w = (waiter){.origin = origin,
                  .session_serial = from ? from->serial : 0,
                  .token_generation = from ? from->token_generation : p->caller_generation,
                  .arrived_ms = inputs->ctx->now.monotonic_ms,
                  .is_list = message->descriptor == &pb__command_list__descriptor};
    message_pack(message, &w->command);
    return true;
}

static client_error read_command(input_state *inputs, queued_command *o, const Pb__Command *message)
{
    const content *current = game_content(inputs->ctx->game);
    refusal refused = command_from_message(current, message, &inputs->texts, &o->command, NULL);
    if (refused == ACCEPTED)
        return (client_error){0};
    client_error why = error_of(refused);
    /* The search for a near name is slow, so only the first few mistakes of a tick get one. */
    if (refused == REFUSAL_BAD_COMMAND || inputs->hints_given < HINTS_PER_TICK) {
        problem detail;
        inputs->hints_given += refused != REFUSAL_BAD_COMMAND;
        command_from_message(current, message, &inputs->texts, &o->command, &detail);
        why.message = region_copy_text(&inputs->texts, detail.text);
    }
    return why;
}

/* The time since the player's last observation, counted only for its first command after it. A connection
 * gets an observation in every tick. */
static uint32_t take_thinking_ms(const input_state *inputs, presence *p, bool over_connection)
{
    int64_t observed_ms = over_connection ? inputs->ctx->round_unix_ms : p->observed_unix_ms;
    if (observed_ms <= p->answered_unix_ms)
        return 0;
    p->answered_unix_ms = observed_ms;
    return (uint32_t)CLAMPED(inputs->ctx->now.unix_ms - observed_ms, 0, INT32_MAX);
}

static client_error prepare(input_state *inputs, queued_command *o, const Pb__Command *message)
{
    presence *p = o->presence;
    client_error why = read_command(inputs, o, message);
    if (why.code)
        return why;
    command *asked = &o->command;
    bool fights = command_has(asked->kind, STEERS);
    if (o->from_pilot && !fights)
        return (client_error){"not_piloted", "A pilot can only fight."};
    if (asked->kind == COMMAND_CHAT && p->muted)
        return (client_error){"muted", "You are muted."};
    if (asked->kind == COMMAND_CHALLENGE && !asked->target && *asked->text) {
        const presence *named = presence_named(inputs->sessions, asked->text);
        if (!named)
            return error_of(REFUSAL_NOT_IN_WORLD);
        asked->target = named->player->body.id;
    }
    asked->player = p->player->body.id;
    asked->piloted = o->from_pilot;
    if (!o->from_pilot && (fights || asked->kind == COMMAND_SET_PLAN))
        asked->thinking_ms = take_thinking_ms(inputs, p, o->session_serial != 0);
    p->overrides_pilot |= fights && !o->from_pilot;
    if (o->id && !o->from_pilot && !p->house) {
        buffer_clear(&inputs->ctx->scratch);
        message_pack(&message->base, &inputs->ctx->scratch);
        o->fingerprint = receipt_fingerprint(inputs->ctx->scratch.data, inputs->ctx->scratch.size);
        o->has_receipt = true;
    }
    return (client_error){0};
}

static void begin_round(const input_state *inputs, presence *p)
{
    if (p->command_round == inputs->ctx->round + 1)
        return;
    p->command_round = inputs->ctx->round + 1;
    p->own_commands = p->pilot_commands = 0;
    p->overrides_pilot = false;
}

static void submit(input_state *inputs, presence *p, session *from, bus_origin origin,
                   const Pb__Command *message)
{
    if (!p->player) {
        if (!hold(inputs, p, from, origin, &message->base))
            answer_now(inputs, from, origin, message->id, TOO_MANY);
        return;
    }
    begin_round(inputs, p);
    bool from_pilot = from && from == p->pilot;
    uint32_t count = from_pilot ? ++p->pilot_commands : ++p->own_commands;
    if (count > QUEUED_PER_PLAYER_MAX) {
        answer_now(inputs, from, origin, message->id, TOO_MANY);
        return;
    }
    queued_command *o = vector_push(&inputs->queued);
    o->presence = p;
    o->origin = origin;
    o->session_serial = from ? from->serial : 0;
    o->from_pilot = from_pilot;
    o->id = message->id;
    o->error = count > inputs->ctx->options.commands_per_tick ? TOO_MANY : prepare(inputs, o, message);
}

/* False if the list can be neither queued whole nor held. */
static bool queue_list(input_state *inputs, presence *p, bus_origin origin, const Pb__CommandList *list)
{
    if (!p->player)
        return hold(inputs, p, NULL, origin, &list->base);
    begin_round(inputs, p);
    if (p->own_commands + list->n_commands > QUEUED_PER_PLAYER_MAX)
        return false;
    for (size_t i = 0; i < list->n_commands; i++) {
        submit(inputs, p, NULL, origin, list->commands[i]);
        queued_command *o = &inputs->queued.items[inputs->queued.count - 1];
        o->in_list = true;
        o->ends_list = i + 1 == list->n_commands;
    }
    return true;
}

static void submit_list(input_state *inputs, presence *p, bus_origin origin, const Pb__CommandList *list)
{
    if (queue_list(inputs, p, origin, list))
        return;
    for (size_t i = 0; i < list->n_commands; i++) {
        result r = {list->commands[i]->id, inputs->ctx->epoch, context_tick(inputs->ctx), false, TOO_MANY};
        answer_in_list(inputs, origin, &r, i + 1 == list->n_commands);
    }
}

static void release_waiting(input_state *inputs, presence *p)
{
    uint32_t kept = 0;
    vector_each (w, &p->waiters) {
        if (w->observes) {
            p->waiters.items[kept++] = *w;
            continue;
        }
        session *from = p->connection && p->connection->serial == w->session_serial ? p->connection : NULL;
        const void *message =
            message_unpack(w->is_list ? &pb__command_list__descriptor : &pb__command__descriptor,
                           w->command.data, w->command.size, &inputs->texts, NULL);
        if (message && w->is_list)
            submit_list(inputs, p, w->origin, message);
        else if (message && (from || !w->session_serial))
            submit(inputs, p, from, w->origin, message);
        buffer_free(&w->command);
    }
    p->waiters.count = kept;
}

void commands_release_waiting(input_state *inputs)
{
    vector_each (p, &inputs->sessions->entered)
        release_waiting(inputs, *p);
}

static client_error watch(input_state *inputs, session *s, const Pb__Command *message)
{
    if (message->action_case != PB__COMMAND__ACTION_WATCH)
        return (client_error){"spectator",
                              "A spectator can only send watch. Say hello with a token to play."};
    const Pb__Watch *wish = message->watch;
    if (wish->duel && !(inputs->ctx->game && duels_find(inputs->ctx->game, wish->duel)))
        return (client_error){"not_found", "No duel with that id is running."};
    s->watched_duel = wish->duel;
    s->watches_place = !wish->duel && wish->place;
    if (s->watches_place)
        s->watched_tiles = rect_grown(rect_of_tile(tile_clamped(wish->place->x, wish->place->z)),
                                      (int32_t)inputs->ctx->options.view_tiles);
    return (client_error){0};
}

void commands_take_from_session(input_state *inputs, bus_origin origin, const void *message)
{
    const Bus__SessionCommand *request = message;
    const Pb__Command *asked = request->command ? request->command : &NOTHING;
    session *s = sessions_find(inputs->sessions, origin.peer, request->session);
    if (!s || s->ended)
        return;
    uint32_t place = inputs->queued.count;
    if (s->presence)
        submit(inputs, s->presence, s, origin, asked);
    else
        answer_now(inputs, s, origin, asked->id, watch(inputs, s, asked));
    if (s->role == BUS__SESSION_ROLE__SESSION_ROLE_HOUSE && place < inputs->queued.count)
        inputs->queued.items[place].command.thinking_ms = request->thinking_ms;
}

void commands_take_from_call(input_state *inputs, bus_origin origin, const void *message)
{
    const Bus__RunCommand *request = message;
    presence *p = presence_admit_call(inputs->sessions, origin, request->identity);
    if (!p)
        return;
    submit(inputs, p, NULL, origin, request->command ? request->command : &NOTHING);
    if (p->stage == STAGE_LOADED)
        presence_enforce(inputs->sessions, p);
}

void commands_take_list(input_state *inputs, bus_origin origin, const void *message)
{
    const Bus__RunCommandList *request = message;
    if (!request->list || request->list->n_commands == 0) {
        inputs->ctx->ports.reply(inputs->ctx->ports.context, origin, &pb__command_results__descriptor, "", 0);
        return;
    }
    presence *p = presence_admit_call(inputs->sessions, origin, request->identity);
    if (!p)
        return;
    submit_list(inputs, p, origin, request->list);
    if (p->stage == STAGE_LOADED)
        presence_enforce(inputs->sessions, p);
}

static uint32_t unix_seconds(const input_state *inputs)
{
    return (uint32_t)(inputs->ctx->now.unix_ms / 1000);
}

static receipt *find_receipt(const input_state *inputs, const queued_command *o)
{
    return receipts_find(&o->presence->receipts, o->command.kind, o->id, o->fingerprint,
                         unix_seconds(inputs));
}

/* A receipt is made before its command runs, so that a repeat within the tick finds it. */
static void check_receipt(input_state *inputs, queued_command *o)
{
    const receipt *found = find_receipt(inputs, o);
    o->repeated = found != NULL;
    o->receipt = found ? *found : (receipt){o->id,
                                            o->fingerprint,
                                            inputs->ctx->epoch,
                                            game_tick(inputs->ctx->game) + 1,
                                            unix_seconds(inputs),
                                            ACCEPTED};
    if (!found)
        receipts_add(&o->presence->receipts, o->command.kind, &o->receipt);
}

/* In two stages, since the second needs a pointer that the first has loaded. */
PREFETCHER void prefetch_receipts_ahead(const input_state *inputs, const queued_command *o)
{
    if (inputs->queued.items + inputs->queued.count - o <= PREFETCH_STRIDE)
        return;
    const presence *far = o[PREFETCH_STRIDE].presence;
    const queued_command *near = &o[PREFETCH_STRIDE / 2];
    prefetch_bytes(&far->receipts, sizeof far->receipts);
    if (near->has_receipt)
        receipts_prefetch(&near->presence->receipts, near->command.kind);
}

void commands_choose(input_state *inputs)
{
    client_error unavailable = context_unavailable_error(inputs->ctx);
    vector_clear_after_burst(&inputs->commands);
    vector_each (o, &inputs->queued) {
        prefetch_receipts_ahead(inputs, o);
        if (o->error.code)
            continue;
        if (unavailable.code)
            o->error = unavailable;
        else if (o->from_pilot && !presence_is_piloted(o->presence))
            o->error = NOT_PILOTED;
        else if (o->from_pilot && o->presence->overrides_pilot)
            o->error = (client_error){"overridden", "The player gave its own command in this tick."};
        else if (o->from_pilot && duels_owner_keeps(o->presence->player, o->command.kind))
            o->error = (client_error){"overridden", "The player has made that choice itself in this fight."};
        else if (o->has_receipt)
            check_receipt(inputs, o);
        if (!o->error.code && !o->repeated)
            *vector_push(&inputs->commands) = o->command;
    }
}

static result conclude(input_state *inputs, const queued_command *o, uint32_t *next_result)
{
    result r = {o->id, inputs->ctx->epoch, context_tick(inputs->ctx), o->repeated, o->error};
    if (o->error.code)
        return r;
    if (!inputs->ctx->output) {
        r.error = context_unavailable_error(inputs->ctx);
    } else if (o->repeated) {
        /* The first may have run in this tick, and only now have its outcome. */
        const receipt *found = find_receipt(inputs, o);
        const receipt *first = found ? found : &o->receipt;
        r = (result){o->id, first->epoch, first->tick, true, error_of((refusal)first->outcome)};
    } else {
        refusal outcome = inputs->ctx->output->results.items[(*next_result)++];
        receipt *made = outcome != ACCEPTED && o->has_receipt ? find_receipt(inputs, o) : NULL;
        if (made)
            made->outcome = (uint16_t)outcome;
        r.error = error_of(outcome);
    }
    return r;
}

/* So that store and duel can log what comes of a command. */
static void pass_trace_on(input_state *inputs, const queued_command *o, uint32_t *traces)
{
    if (o->command.kind == COMMAND_JOIN_QUEUE)
        o->presence->queue_trace = o->origin.trace;
    if (o->origin.trace && ++*traces <= TRACES_PER_BATCH_MAX)
        batch_trace(inputs->commit, o->origin.trace);
}

PREFETCHER void prefetch_sessions_ahead(const input_state *inputs, const queued_command *o)
{
    if (inputs->queued.items + inputs->queued.count - o <= PREFETCH_STRIDE)
        return;
    __builtin_prefetch(&o[PREFETCH_STRIDE].presence->connection);
    prefetch_bytes(o[PREFETCH_STRIDE / 2].presence->connection, offsetof(session, role));
    const session *next = o[2].presence->connection;
    if (next)
        __builtin_prefetch(next->pending_fields.data);
}

void commands_answer(input_state *inputs)
{
    uint32_t traces = 0;
    uint32_t next_result = 0;
    uint32_t refused = 0;
    bool logged = log_enabled(inputs->ctx->log, LOG_LEVEL_DEBUG);
    vector_each (o, &inputs->queued) {
        prefetch_sessions_ahead(inputs, o);
        result r = conclude(inputs, o, &next_result);
        refused += r.error.code != NULL;
        if (logged)
            log_traced(inputs->ctx->log, LOG_LEVEL_DEBUG, o->origin.trace,
                       "command %u of %s (%s) at tick %u: %s%s", o->id, o->presence->name,
                       o->command.player ? command_name(o->command.kind) : "unread", r.tick,
                       r.error.code ? r.error.code : "ok", r.repeated ? ", repeated" : "");
        if (logged && !r.error.code && !r.repeated)
            pass_trace_on(inputs, o, &traces);
        session *s = o->from_pilot ? o->presence->pilot : o->presence->connection;
        if (o->in_list)
            answer_in_list(inputs, o->origin, &r, o->ends_list);
        else if (!o->session_serial)
            answer_call(inputs, o->origin, &r);
        else if (s && s->serial == o->session_serial)
            answer_session(s, &r);
    }
    metric_add(inputs->ctx->measures.commands_accepted, inputs->queued.count - refused);
    metric_add(inputs->ctx->measures.commands_refused, refused);
    vector_clear_after_burst(&inputs->queued);
}
