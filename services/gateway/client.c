#include "services/gateway/client.h"

#include "protocol/wire.h"
#include "service/message_json.h"
#include "services/gateway/commands.h"
#include "services/gateway/limits.h"
#include "services/gateway/quota.h"
#include "tickstone/v1/update.pb-c.h"

enum {
    EARLY_COMMAND_BYTES = 4096,
    /* A client is closed once it has had this many seconds' worth of commands refused as too fast. */
    FLOOD_SECONDS = 5,
};

/* A message that is no update: `error`, and the same as a result if the command had an id. */
static void send_error(client *c, uint32_t command_id, const refusal *no)
{
    Pb__Error error = PB__ERROR__INIT;
    error.code = no->code;
    error.message = no->why.text;
    Pb__CommandResult result = PB__COMMAND_RESULT__INIT, *results = &result;
    result.id = command_id;
    result.error = &error;
    buffer *out = &c->all->message;
    outbox_begin(out);
    if (c->outbox.binary) {
        Pb__Update update = PB__UPDATE__INIT;
        update.error = &error;
        update.results = &results;
        update.n_results = command_id != 0;
        message_pack(&update.base, out);
    } else {
        buffer_append_text(out, "{\"error\":");
        message_to_json(&error.base, out);
        buffer_append_text(out, ",\"results\":[");
        if (command_id != 0)
            message_to_json(&result.base, out);
        buffer_append_text(out, "]}");
    }
    client_send(c);
}

void client_dismiss(client *c, close_cause cause, const refusal *no)
{
    send_error(c, 0, no);
    client_close(c, cause);
}

void client_leave(client *c)
{
    gateway *g = c->all->gateway;
    worlds_cancel_search(&c->search);
    session_end(g->sessions, &c->session, !c->said_goodbye);
    if (c->holds_spectator)
        limits_unseat_spectator(g->limits, c->origin.address);
    c->holds_spectator = false;
    buffer_free(&c->early);
}

static void deliver(void *context, joiner *frame, const Bus__Delivery *delivery)
{
    client *c = context;
    sockets *all = c->all;
    bool binary = c->outbox.binary;
    outbox_begin(&all->message);
    if (binary) {
        joiner_write_bytes(frame, delivery, &all->message);
    } else if (!joiner_write_json(frame, delivery, &all->message)) {
        refusal no;
        refuse(&no, "internal", "the world sent an update that cannot be read");
        log_error(all->gateway->log, "%s", no.why.text);
        client_dismiss(c, CLOSE_UNAVAILABLE, &no);
        return;
    }
    metric_add(all->updates[binary], 1);
    metric_add(all->update_bytes[binary], (double)outbox_payload_size(&all->message));
    client_send(c);
    if (delivery->closed)
        client_close(c, CLOSE_ENDED);
}

static void refuse_command(client *c, uint32_t id, const refusal *no)
{
    metric_add(c->all->bad_commands, 1);
    send_error(c, id, no);
}

static void pass_on(client *c, const Pb__Command *command)
{
    gateway *g = c->all->gateway;
    trace_id trace = trace_new();
    log_traced(g->log, LOG_LEVEL_DEBUG, trace, "command %u (%s) from \"%s\" by WebSocket", command->id,
               command_name(command), c->session.player.name);
    if (session_command(g->sessions, &c->session, command, trace)) {
        metric_add(c->all->commands, 1);
        return;
    }
    refusal no;
    refuse(&no, "unavailable", "world %u cannot be reached; send the command again", c->session.world->id);
    refuse_command(c, command->id, &no);
}

static void keep_for_later(client *c, const Pb__Command *command)
{
    if (c->early.size + protobuf_c_message_get_packed_size(&command->base) > EARLY_COMMAND_BYTES) {
        refusal no;
        refuse(&no, "unavailable", "too many commands before the first update");
        refuse_command(c, command->id, &no);
        return;
    }
    size_t mark = wire_open(&c->early, 1);
    message_pack(&command->base, &c->early);
    wire_close(&c->early, mark);
}

static void pass_on_early_commands(client *c)
{
    buffer early = c->early;
    c->early = (buffer){0};
    region memory = {0};
    wire_reader reader = wire_read(early.data, early.size);
    wire_field field;
    while (c->state == CLIENT_PLAYING && wire_next(&reader, &field))
        pass_on(c, message_unpack(&pb__command__descriptor, field.bytes, field.size, &memory, NULL));
    region_free(&memory);
    buffer_free(&early);
}

static void enter(void *context, world *w, const refusal *no)
{
    client *c = context;
    if (!w) {
        client_dismiss(c, strcmp(no->code, "unavailable") == 0 ? CLOSE_UNAVAILABLE : CLOSE_REFUSED, no);
        return;
    }
    c->state = CLIENT_PLAYING;
    session_open(c->all->gateway->sessions, &c->session, w);
    if (c->early.size > 0)
        pass_on_early_commands(c);
}

static bool check_hello(client *c, const Pb__Command *command, refusal *no)
{
    gateway *g = c->all->gateway;
    if (command->action_case != PB__COMMAND__ACTION_HELLO)
        return refuse(no, "no_hello", "the first message must be a hello, not %s", command_name(command));
    if (*command->hello->token == '\0') {
        if (c->origin.is_operator)
            return true;
        if (g->options->stream_delay_ticks > 0)
            return refuse(no, "forbidden", "spectators see this server with a delay, at /v1/stream/events");
        c->holds_spectator = limits_seat_spectator(g->limits, c->origin.address, no);
        return c->holds_spectator;
    }
    problem why;
    if (!token_check(service_secrets(g->service), command->hello->token, clock_unix_ms() / 1000,
                     &c->session.player, &why))
        return refuse(no, "bad_token", "%s", why.text);
    return true;
}

static void greet(client *c, const Pb__Command *command)
{
    worlds *all = c->all->gateway->worlds;
    refusal no;
    if (!check_hello(c, command, &no)) {
        client_dismiss(c, CLOSE_REFUSED, &no);
        return;
    }
    c->session.compact = command->hello->compact;
    c->session.zones = command->hello->zones;
    c->session.deliver = deliver;
    c->session.context = c;
    c->state = CLIENT_ROUTING;
    if (!c->session.player.account_id) {
        enter(c, worlds_choose(all, command->hello->world, &no), &no);
        return;
    }
    c->search = (world_search){.wanted = command->hello->world,
                               .account = c->session.player.account_id,
                               .found = enter,
                               .context = c};
    worlds_search(all, &c->search);
}

/* An account has one rate for all its transports. Spectators share that of their address, which can be no
 * account's name. */
static bool within_rate(client *c, size_t size, refusal *no)
{
    limits *l = c->all->gateway->limits;
    const char *who = c->session.player.account_id ? c->session.player.name : c->origin.address;
    if (!limits_take(l, LIMIT_COMMANDS, who, no))
        return false;
    limits_charge(l, LIMIT_COMMANDS, who, size);
    return true;
}

static bool is_flooding(client *c)
{
    rate tolerated = {(uint64_t)c->all->gateway->options->commands_per_second * FLOOD_SECONDS,
                      (uint64_t)FLOOD_SECONDS * 1000};
    return rate_take(&c->refusals_full_at_ns, tolerated, clock_monotonic_ns()) != 0;
}

/* A short one is still read, so that the refusal can name its id. */
static void refuse_as_too_fast(client *c, const void *bytes, size_t size, const refusal *no)
{
    uint32_t id = 0;
    refusal other;
    if (size < LIMIT_UNIT_BYTES)
        command_read(bytes, size, c->outbox.binary, &c->all->scratch, &id, &other);
    refuse_command(c, id, no);
    if (is_flooding(c))
        client_close(c, CLOSE_FLOOD);
}

void client_take_message(client *c, const void *bytes, size_t size)
{
    region_reset(&c->all->scratch);
    refusal no;
    if (c->state != CLIENT_GREETING && !within_rate(c, size, &no)) {
        refuse_as_too_fast(c, bytes, size, &no);
        return;
    }
    uint32_t id;
    const Pb__Command *command = command_read(bytes, size, c->outbox.binary, &c->all->scratch, &id, &no);
    if (c->state == CLIENT_GREETING) {
        limits_charge(c->all->gateway->limits, LIMIT_REQUESTS, c->origin.address, size);
        if (command)
            greet(c, command);
        else
            client_dismiss(c, CLOSE_REFUSED, &no);
    } else if (!command || !command_check_playable(command, &no)) {
        refuse_command(c, id, &no);
    } else if (c->state == CLIENT_ROUTING) {
        keep_for_later(c, command);
    } else {
        pass_on(c, command);
    }
}
