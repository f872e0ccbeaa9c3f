/* The connections: their opening, messages, timeouts and closing, through libwebsockets. */
#include "services/gateway/websocket/client.h"

#include "service/http.h"

#include <libwebsockets.h>
#include <sys/socket.h>
#include <utlist.h>

enum {
    SWEEP_EVERY_MS = 500,
    CLOSING_TIMEOUT_MS = 2000,
    /* libwebsockets keeps this much for each connection. Longer messages come in pieces. */
    RECEIVE_BYTES = 512,
    SEND_AT_ONCE_BYTES = 1 << 20,
    PROTOCOL_COUNT = 2,
    STATUS_RESTART = 1012,
    STATUS_TRY_AGAIN = 1013,
};

static const struct {
    const char *name;
    int status; /* 0 to cut the connection, since nobody is reading */
} CAUSES[CLOSE_CAUSE_COUNT] = {
    [CLOSE_REFUSED] = {"refused", LWS_CLOSE_STATUS_POLICY_VIOLATION},
    [CLOSE_ENDED] = {"ended", LWS_CLOSE_STATUS_NORMAL},
    [CLOSE_NO_HELLO] = {"no_hello", LWS_CLOSE_STATUS_POLICY_VIOLATION},
    [CLOSE_TOO_LARGE] = {"too_large", LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE},
    [CLOSE_FLOOD] = {"flood", LWS_CLOSE_STATUS_POLICY_VIOLATION},
    [CLOSE_SILENT] = {"silent", 0},
    [CLOSE_SLOW] = {"slow", 0},
    [CLOSE_BROKEN] = {"broken", 0},
    [CLOSE_UNAVAILABLE] = {"unavailable", STATUS_TRY_AGAIN},
    [CLOSE_DRAINING] = {"draining", STATUS_RESTART},
};

/* The client is freed later, by the loop, so this is safe in the middle of a fan-out. */
static void cut(client *c)
{
    shutdown(lws_get_socket_fd(c->outbox.connection), SHUT_RDWR);
    lws_set_timeout(c->outbox.connection, PENDING_TIMEOUT_KILLED_BY_PARENT, LWS_TO_KILL_ASYNC);
}

void client_close(client *c, close_cause cause)
{
    if (c->state == CLIENT_CLOSING)
        return;
    log_debug(c->all->runtime->log, "closing the WebSocket of \"%s\" at %s: %s", c->session.player.name,
              c->origin.address, CAUSES[cause].name);
    client_leave(c);
    c->state = CLIENT_CLOSING;
    c->cause = cause;
    c->since_ms = clock_monotonic_ms();
    metric_add(c->all->closes[cause], 1);
    if (CAUSES[cause].status) {
        lws_callback_on_writable(c->outbox.connection);
    } else {
        outbox_free(&c->outbox);
        cut(c);
    }
}

void client_send(client *c)
{
    if (c->state == CLIENT_CLOSING)
        return;
    outbox_result result = outbox_send(&c->outbox, &c->all->message);
    if (result != OUTBOX_SENT)
        client_close(c, result == OUTBOX_FULL ? CLOSE_SLOW : CLOSE_BROKEN);
}

static void dismiss_for_drain(client *c)
{
    client_error error;
    error_set(&error, "reconnect", "this gateway is stopping; connect again to resume");
    client_dismiss(c, CLOSE_DRAINING, &error);
}

static void opened(websockets *all, client *c, struct lws *connection)
{
    runtime *r = all->runtime;
    *c = (client){.all = all, .origin = all->expected};
    c->since_ms = c->heard_ms = clock_monotonic_ms();
    c->outbox = (outbox){.connection = connection,
                         .binary = strcmp(lws_get_protocol(connection)->name, SUBPROTOCOL_PROTO) == 0,
                         .limit_bytes = (size_t)r->options->output_bytes};
    DL_APPEND(all->clients, c);
    all->count++;
    int kernel_bytes = (int)LESSER(r->options->output_bytes, HTTP_KERNEL_SEND_BYTES);
    setsockopt(lws_get_socket_fd(connection), SOL_SOCKET, SO_SNDBUF, &kernel_bytes, sizeof(kernel_bytes));
    limits_release_socket(c->all->limits, c->origin.peer);
    client_error error;
    if (!c->origin.is_operator) {
        c->holds_connection = limits_open_connection(c->all->limits, c->origin.address, &error);
        if (!c->holds_connection)
            client_dismiss(c, CLOSE_REFUSED, &error);
    }
}

static void closed(client *c)
{
    websockets *all = c->all;
    client_leave(c);
    if (c->holds_connection)
        limits_close_connection(all->limits, c->origin.address);
    limits_readmit_socket(all->limits, c->origin.peer);
    DL_DELETE(all->clients, c);
    all->count--;
    outbox_free(&c->outbox);
    buffer_free(&c->incoming);
    c->all = NULL;
}

static void heard(client *c)
{
    c->heard_ms = clock_monotonic_ms();
    c->pinged = false;
}

static void received(client *c, const void *bytes, size_t size)
{
    if (c->state == CLIENT_CLOSING)
        return;
    heard(c);
    struct lws *connection = c->outbox.connection;
    size_t limit = (size_t)c->all->runtime->options->message_bytes;
    if (lws_remaining_packet_payload(connection) > limit ||
        c->incoming.size + size + lws_remaining_packet_payload(connection) > limit) {
        client_error error;
        error_set(&error, "too_large", "the limit is %zu bytes in a message", limit);
        client_dismiss(c, CLOSE_TOO_LARGE, &error);
    } else if (!lws_is_final_fragment(connection)) {
        buffer_append(&c->incoming, bytes, size);
    } else if (c->incoming.size == 0) {
        client_take_message(c, size ? bytes : "", size);
    } else {
        buffer_append(&c->incoming, bytes, size);
        client_take_message(c, c->incoming.data, c->incoming.size);
        buffer_free(&c->incoming);
    }
}

/* False to close the connection. */
static bool writable(client *c)
{
    if (!outbox_flush(&c->outbox))
        return false;
    if (c->state != CLIENT_CLOSING || c->sent_close || c->said_goodbye)
        return true;
    if (!CAUSES[c->cause].status)
        return false;
    if (!outbox_is_empty(&c->outbox)) {
        lws_callback_on_writable(c->outbox.connection);
        return true;
    }
    c->sent_close = true;
    return outbox_send_close(&c->outbox, (uint16_t)CAUSES[c->cause].status, CAUSES[c->cause].name);
}

/* False if this answers the gateway's own close frame, and so needs no answer. */
static bool peer_closed(client *c)
{
    c->said_goodbye = true;
    client_leave(c);
    outbox_free(&c->outbox);
    c->state = CLIENT_CLOSING;
    c->since_ms = clock_monotonic_ms();
    return !c->sent_close;
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size)
{
    client *c = user;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        opened(lws_get_protocol(connection)->user, c, connection);
        return 0;
    case LWS_CALLBACK_RECEIVE:
        received(c, in, size);
        return 0;
    case LWS_CALLBACK_RECEIVE_PONG:
        heard(c);
        return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        return peer_closed(c) ? 0 : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return writable(c) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        if (c && c->all)
            closed(c);
        return 0;
    default:
        return 0;
    }
}

static struct lws_protocols protocol_named(const char *name, websockets *all)
{
    return (struct lws_protocols){.name = name,
                                  .callback = on_event,
                                  .per_session_data_size = sizeof(client),
                                  .rx_buffer_size = RECEIVE_BYTES,
                                  .user = all,
                                  .tx_packet_size = SEND_AT_ONCE_BYTES};
}

const struct lws_protocols *websockets_protocols(const websockets *all, size_t *count)
{
    *count = PROTOCOL_COUNT;
    return all->protocols;
}

void websockets_expect(websockets *all, const char *peer, const char *address,
                       const operator_identity *operator)
{
    text_copy(all->expected.peer, sizeof(all->expected.peer), peer);
    text_copy(all->expected.address, sizeof(all->expected.address), address);
    all->expected.is_operator = *operator->name != '\0';
    all->expected.operator= * operator;
}

static void check_times(client *c, const gateway_options *options, uint64_t now_ms)
{
    const world *w = c->session.world;
    int64_t age_ms = (int64_t)(now_ms - c->since_ms), silent_ms = (int64_t)(now_ms - c->heard_ms);
    client_error error;
    if (c->state == CLIENT_CLOSING) {
        if (age_ms > CLOSING_TIMEOUT_MS)
            cut(c);
    } else if (c->state == CLIENT_GREETING && age_ms > options->hello_timeout_ms) {
        error_set(&error, "no_hello", "no hello came within %lld ms", (long long)options->hello_timeout_ms);
        client_dismiss(c, CLOSE_NO_HELLO, &error);
    } else if (w && w->down_since_ms &&
               (int64_t)(now_ms - GREATER(w->down_since_ms, c->since_ms)) > options->world_timeout_ms) {
        error_set(&error, "unavailable", "world %u is down", w->id);
        client_dismiss(c, CLOSE_UNAVAILABLE, &error);
    } else if (c->pinged && silent_ms > options->silence_timeout_ms) {
        client_close(c, CLOSE_SILENT);
    } else if (!c->pinged && silent_ms > options->silence_timeout_ms / 4) {
        /* If the loop was held up, the client still gets its time to answer. */
        c->heard_ms = now_ms - (uint64_t)options->silence_timeout_ms / 4;
        c->pinged = true;
        outbox_ping(&c->outbox);
    }
}

static void sweep(void *context)
{
    websockets *all = context;
    uint64_t now_ms = clock_monotonic_ms();
    for (client *c = all->clients; c; c = c->next)
        check_times(c, all->runtime->options, now_ms);
}

websockets *websockets_new(runtime *r, limits *l, upstream *u)
{
    websockets *all = memory_new(1, sizeof(*all));
    metrics *registry = r->metrics;
    *all = (websockets){.runtime = r, .limits = l, .upstream = u};
    all->protocols = memory_new(PROTOCOL_COUNT, sizeof(*all->protocols));
    all->protocols[0] = protocol_named(SUBPROTOCOL_JSON, all);
    all->protocols[1] = protocol_named(SUBPROTOCOL_PROTO, all);
    for (int binary = 0; binary < 2; binary++) {
        const char *labels = binary ? "encoding=\"proto\"" : "encoding=\"json\"";
        all->updates[binary] =
            metrics_counter(registry, "tickstone_gateway_updates_total", labels, "Updates sent to clients");
        all->update_bytes[binary] = metrics_counter(registry, "tickstone_gateway_update_bytes_total", labels,
                                                    "Bytes of updates sent to clients");
    }
    all->commands = metrics_counter(registry, "tickstone_gateway_commands_total", "result=\"passed\"",
                                    "Commands from WebSockets");
    all->bad_commands = metrics_counter(registry, "tickstone_gateway_commands_total", "result=\"refused\"",
                                        "Commands from WebSockets");
    for (size_t cause = 0; cause < CLOSE_CAUSE_COUNT; cause++) {
        char labels[64];
        snprintf(labels, sizeof(labels), "cause=\"%s\"", CAUSES[cause].name);
        all->closes[cause] = metrics_counter(registry, "tickstone_gateway_closed_total", labels,
                                             "WebSockets that the gateway closed");
    }
    int64_t shortest_ms = LESSER(r->options->hello_timeout_ms, r->options->silence_timeout_ms);
    uint64_t every_ms = (uint64_t)LESSER(SWEEP_EVERY_MS, shortest_ms / 4);
    all->sweep_timer = timer_new(r->loop, sweep, all);
    timer_start(all->sweep_timer, every_ms, every_ms);
    return all;
}

void websockets_free(websockets *all)
{
    timer_free(all->sweep_timer);
    buffer_free(&all->message);
    region_free(&all->scratch);
    free(all->protocols);
    free(all);
}

void websockets_enforce_access(websockets *all)
{
    client_error error;
    for (client *c = all->clients; c; c = c->next)
        if (!limits_allow(all->limits, c->origin.address, &c->origin.operator, & c->session.player, &error))
            client_dismiss(c, CLOSE_ENDED, &error);
}

void websockets_close_all(websockets *all)
{
    for (client *c = all->clients; c; c = c->next)
        dismiss_for_drain(c);
}

size_t websockets_count(const websockets *all)
{
    return all->count;
}

typedef struct {
    json_int_t players, spectators, others, json, behind, queued_bytes;
} census;

static census take_census(const websockets *all)
{
    census counts = {0};
    for (const client *c = all->clients; c; c = c->next) {
        if (c->state != CLIENT_PLAYING && c->state != CLIENT_CALLING)
            counts.others++;
        else if (c->session.player.account_id)
            counts.players++;
        else
            counts.spectators++;
        counts.json += !c->outbox.binary;
        counts.behind += !outbox_is_empty(&c->outbox);
        counts.queued_bytes += (json_int_t)(c->outbox.queue.size - c->outbox.taken);
    }
    return counts;
}

void websockets_measure(websockets *all)
{
    static const char NAME[] = "tickstone_gateway_websockets", HELP[] = "Open WebSockets";
    metrics *registry = all->runtime->metrics;
    census counts = take_census(all);
    metric_set(metrics_gauge(registry, NAME, "role=\"player\"", HELP), (double)counts.players);
    metric_set(metrics_gauge(registry, NAME, "role=\"spectator\"", HELP), (double)counts.spectators);
    metric_set(metrics_gauge(registry, NAME, "role=\"none\"", HELP), (double)counts.others);
    metric_set(metrics_gauge(registry, "tickstone_gateway_queued_bytes", NULL,
                             "Output that waits for clients to read it"),
               (double)counts.queued_bytes);
}

json_t *websockets_inspect(const websockets *all)
{
    census counts = take_census(all);
    json_t *closes = json_object();
    for (size_t cause = 0; cause < CLOSE_CAUSE_COUNT; cause++)
        json_object_set_new(closes, CAUSES[cause].name,
                            json_integer((json_int_t)metric_value(all->closes[cause])));
    return json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:o}", "players", counts.players, "spectators",
                     counts.spectators, "openingOrClosing", counts.others, "json", counts.json, "behind",
                     counts.behind, "queuedBytes", counts.queued_bytes, "closed", closes);
}
