#include "protocol/commands.h"
#include "protocol/values.h"
#include "services/tick/state.h"

/* With this much waiting for a session's next update, further refusals are not told. */
enum {
    NOTES_BYTES_MAX = 32 << 10
};

enum {
    TRACES_PER_BATCH_MAX = 64
};

static const denial TOO_MANY = {"too_many_commands",
                                "You have sent more commands in one tick than the world takes."};

static const uint64_t PILOT_COMMANDS =
    COMMAND_BIT(COMMAND_MOVE) | COMMAND_BIT(COMMAND_ATTACK) | COMMAND_BIT(COMMAND_STOP) |
    COMMAND_BIT(COMMAND_EAT) | COMMAND_BIT(COMMAND_EQUIP) | COMMAND_BIT(COMMAND_UNEQUIP) |
    COMMAND_BIT(COMMAND_SET_STYLE) | COMMAND_BIT(COMMAND_SET_AUTOCAST) | COMMAND_BIT(COMMAND_SET_PRAYER) |
    COMMAND_BIT(COMMAND_SET_RUN) | COMMAND_BIT(COMMAND_SET_AUTO_RETALIATE);

typedef struct {
    uint32_t id, epoch, tick;
    bool repeated;
    denial denied;
} result;

static void write_result(buffer *out, const result *r)
{
    uint8_t *at = wire_put_uint(buffer_reserve(out, (size_t)5 * WIRE_FIELD_MAX), 1, r->id);
    at = wire_put_uint(wire_put_uint(at, 2, r->tick), 3, !r->denied.code);
    wire_commit(out, wire_put_uint(wire_put_uint(at, 5, r->repeated), 6, r->epoch));
    if (r->denied.code)
        error_write(out, 4, r->denied.code, r->denied.message);
}

static void answer_session(session *s, const result *r)
{

    size_t mark = wire_open(&s->notes, UPDATE_RESULTS);
    write_result(&s->notes, r);
    wire_close(&s->notes, mark);
}

static void answer_call(core *c, bus_origin origin, const result *r)
{
    buffer_clear(&c->reply);
    write_result(&c->reply, r);
    c->ports.reply(c->ports.context, origin, &pb__command_result__descriptor, c->reply.data, c->reply.size);
}

void orders_answer_now(core *c, session *from, bus_origin origin, uint32_t id, denial why)
{
    result r = {id, c->epoch, core_current_tick(c), false, why};
    if (!from)
        answer_call(c, origin, &r);
    else if (from->notes.size < NOTES_BYTES_MAX)
        answer_session(from, &r);
    else
        metric_add(c->measures.commands_dropped, 1);
}

static void hold(core *c, presence *p, session *from, bus_origin origin, const Pb__Command *message)
{
    if (p->waiters.count >= WAITERS_MAX) {
        orders_answer_now(c, from, origin, message->id, TOO_MANY);
        return;
    }
    waiter *w = vector_push(&p->waiters);
    *w = (waiter){.origin = origin,
                  .session_serial = from ? from->serial : 0,
                  .token_generation = from ? from->token_generation : p->caller_generation,
                  .arrived_ms = c->now.monotonic_ms};
    message_pack(&message->base, &w->command);
}

static denial read_command(core *c, order *o, const Pb__Command *message)
{
    const content *current = game_content(c->game);
    refusal refused = command_from_message(current, message, &c->inputs, &o->command, NULL);
    if (refused == ACCEPTED)
        return (denial){0};
    denial why = denial_of(refused);
    /* The search for a near name is slow, so only the first few mistakes of a tick get one. */
    if (refused == REFUSAL_BAD_COMMAND || c->hints_left) {
        problem detail;
        c->hints_left -= refused != REFUSAL_BAD_COMMAND;
        command_from_message(current, message, &c->inputs, &o->command, &detail);
        why.message = region_copy_text(&c->inputs, detail.text);
    }
    return why;
}

static denial prepare(core *c, order *o, const Pb__Command *message)
{
    presence *p = o->presence;
    denial why = read_command(c, o, message);
    if (why.code)
        return why;
    command *asked = &o->command;
    bool fights = PILOT_COMMANDS >> asked->kind & 1;
    if (o->from_pilot && !fights)
        return (denial){"not_piloted", "A pilot can only fight."};
    if (asked->kind == COMMAND_CHAT && p->muted)
        return (denial){"muted", "You are muted."};
    if (asked->kind == COMMAND_CHALLENGE && !asked->target && *asked->text) {
        const presence *named = presence_named(c, asked->text);
        if (!named)
            return denial_of(REFUSAL_NOT_IN_WORLD);
        asked->target = named->player->body.id;
    }
    asked->player = p->player->body.id;
    p->overrides_pilot |= fights && !o->from_pilot;
    if (o->id && !o->from_pilot && !p->house) {
        buffer_clear(&c->scratch);
        message_pack(&message->base, &c->scratch);
        o->fingerprint = receipt_fingerprint(c->scratch.data, c->scratch.size);
        o->has_receipt = true;
    }
    return (denial){0};
}

void orders_submit(core *c, presence *p, session *from, bus_origin origin, const Pb__Command *message)
{
    if (!p->player) {
        hold(c, p, from, origin, message);
        return;
    }
    if (p->order_round != c->round + 1) {
        p->order_round = c->round + 1;
        p->own_orders = p->pilot_orders = 0;
        p->overrides_pilot = false;
    }
    bool from_pilot = from && from == p->pilot;
    uint32_t count = from_pilot ? ++p->pilot_orders : ++p->own_orders;
    if (count > ORDERS_PER_TICK_MAX) {
        orders_answer_now(c, from, origin, message->id, TOO_MANY);
        return;
    }
    order *o = vector_push(&c->orders);
    o->presence = p;
    o->origin = origin;
    o->session_serial = from ? from->serial : 0;
    o->from_pilot = from_pilot;
    o->id = message->id;
    o->denied = count > c->options.commands_per_tick ? TOO_MANY : prepare(c, o, message);
}

void orders_release_waiting(core *c, presence *p)
{
    uint32_t kept = 0;
    vector_each (w, &p->waiters) {
        if (w->observes) {
            p->waiters.items[kept++] = *w;
            continue;
        }
        session *from = p->connection && p->connection->serial == w->session_serial ? p->connection : NULL;
        const Pb__Command *message =
            message_unpack(&pb__command__descriptor, w->command.data, w->command.size, &c->inputs, NULL);
        if (message && (from || !w->session_serial))
            orders_submit(c, p, from, w->origin, message);
        buffer_free(&w->command);
    }
    p->waiters.count = kept;
}

static uint32_t unix_seconds(const core *c)
{
    return (uint32_t)(c->now.unix_ms / 1000);
}

static receipt *find_receipt(const core *c, const order *o)
{
    return receipts_find(&o->presence->receipts, o->command.kind, o->id, o->fingerprint, unix_seconds(c));
}

/* A receipt is made before its command runs, so that a repeat within the tick finds it. */
static void check_receipt(core *c, order *o)
{
    const receipt *found = find_receipt(c, o);
    o->repeated = found != NULL;
    o->receipt = found ? *found : (receipt){o->id,           o->fingerprint, c->epoch, game_tick(c->game) + 1,
                                            unix_seconds(c), ACCEPTED};
    if (!found)
        receipts_add(&o->presence->receipts, o->command.kind, &o->receipt);
}

void orders_choose(core *c)
{
    denial standstill = core_standstill(c);
    vector_clear(&c->commands);
    vector_each (o, &c->orders) {
        if (o->denied.code)
            continue;
        if (standstill.code)
            o->denied = standstill;
        else if (o->from_pilot && (!o->presence->player->body.parked || !o->presence->player->duel.has_plan))
            o->denied = NOT_PILOTED;
        else if (o->from_pilot && o->presence->overrides_pilot)
            o->denied = (denial){"overridden", "The player gave its own command in this tick."};
        else if (o->has_receipt)
            check_receipt(c, o);
        if (!o->denied.code && !o->repeated)
            *vector_push(&c->commands) = o->command;
    }
}

static result conclude(core *c, const order *o, uint32_t *next_result)
{
    result r = {o->id, c->epoch, core_current_tick(c), o->repeated, o->denied};
    if (o->denied.code)
        return r;
    if (!c->output) {
        r.denied = core_standstill(c);
    } else if (o->repeated) {
        /* The first may have run in this tick, and only now have its outcome. */
        const receipt *found = find_receipt(c, o);
        const receipt *first = found ? found : &o->receipt;
        r = (result){o->id, first->epoch, first->tick, true, denial_of((refusal)first->outcome)};
    } else {
        refusal outcome = c->output->results.items[(*next_result)++];
        receipt *made = outcome != ACCEPTED && o->has_receipt ? find_receipt(c, o) : NULL;
        if (made)
            made->outcome = (uint16_t)outcome;
        r.denied = denial_of(outcome);
    }
    return r;
}

/* So that store and duel can log what comes of a command. */
static void pass_trace_on(core *c, const order *o, uint32_t *traces)
{
    if (o->command.kind == COMMAND_JOIN_QUEUE)
        o->presence->queue_trace = o->origin.trace;
    if (o->origin.trace && ++*traces <= TRACES_PER_BATCH_MAX)
        batch_trace(c, o->origin.trace);
}

void orders_answer(core *c)
{
    uint32_t traces = 0;
    uint32_t next_result = 0;
    uint32_t refused = 0;
    bool logged = log_enabled(c->log, LOG_LEVEL_DEBUG);
    vector_each (o, &c->orders) {
        result r = conclude(c, o, &next_result);
        refused += r.denied.code != NULL;
        if (logged)
            log_traced(c->log, LOG_LEVEL_DEBUG, o->origin.trace, "command %u of %s (%s) at tick %u: %s%s",
                       o->id, o->presence->name, o->command.player ? command_name(o->command.kind) : "unread",
                       r.tick, r.denied.code ? r.denied.code : "ok", r.repeated ? ", repeated" : "");
        if (logged && !r.denied.code && !r.repeated)
            pass_trace_on(c, o, &traces);
        session *s = o->from_pilot ? o->presence->pilot : o->presence->connection;
        if (!o->session_serial)
            answer_call(c, o->origin, &r);
        else if (s && s->serial == o->session_serial)
            answer_session(s, &r);
    }
    metric_add(c->measures.commands_accepted, c->orders.count - refused);
    metric_add(c->measures.commands_refused, refused);
    vector_clear(&c->orders);
}
