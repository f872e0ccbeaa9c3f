/* A WebSocket that has come for matches: MatchCall in, MatchReply out. */
#include "services/gateway/websocket/client.h"

#include "service/message_json.h"

#include <utlist.h>

enum {
    OPEN_CALLS_MAX = 1024,
    /* A call is kept until it is answered. No host would take a longer one. */
    CALL_BYTES_MAX = 16 << 10,
};

typedef struct open_call {
    client *client;
    struct open_call *prev, *next;
    match_call call;
    region memory;
    bool holds_spectator;
} open_call;

static void send_reply(client *c, uint32_t id, Pb__MatchReply reply)
{
    reply.id = id;
    outbox_begin(&c->all->message);
    if (c->outbox.binary)
        message_pack(&reply.base, &c->all->message);
    else
        message_to_json(&reply.base, &c->all->message);
    client_send(c);
}

static void send_error(client *c, uint32_t id, const client_error *error)
{
    Pb__Error sent = PB__ERROR__INIT;
    sent.code = error->code;
    sent.message = error->why.text;
    Pb__MatchReply reply = PB__MATCH_REPLY__INIT;
    reply.reply_case = PB__MATCH_REPLY__REPLY_ERROR;
    reply.error = &sent;
    send_reply(c, id, reply);
}

void calls_greet(client *c, uint32_t id)
{
    send_reply(c, id, (Pb__MatchReply)PB__MATCH_REPLY__INIT);
}

static void close_call(open_call *open)
{
    client *c = open->client;
    match_call_cancel(&open->call);
    if (open->holds_spectator)
        limits_remove_spectator(c->all->limits, c->origin.address);
    DL_DELETE(c->calls, open);
    c->call_count--;
    region_free(&open->memory);
    free(open);
}

void calls_cancel_all(client *c)
{
    open_call *open, *following;
    DL_FOREACH_SAFE(c->calls, open, following)
    close_call(open);
}

static void on_reply(void *context, const Pb__MatchReply *reply)
{
    open_call *open = context;
    client *c = open->client;
    uint32_t id = open->call.call->id;
    limits_charge(c->all->limits, LIMIT_MATCH_CALLS, c->origin.address, match_reply_weight(reply));
    /* First, since sending may close the connection, and with it every call. */
    close_call(open);
    /* Hundreds of observations can fall due together, and be more than may wait for even a prompt reader.
     * Each can be asked for again, and the rest of the outbox has room to say so to every open call. */
    if (reply->reply_case == PB__MATCH_REPLY__REPLY_UPDATE && outbox_is_nearly_full(&c->outbox)) {
        client_error error;
        error_set(&error, "busy", "too many replies wait to be read; send the call again");
        send_error(c, id, &error);
    } else {
        send_reply(c, id, *reply);
    }
}

static bool admit(open_call *open, size_t size, client_error *error)
{
    client *c = open->client;
    if (c->call_count > OPEN_CALLS_MAX)
        return error_set(error, "too_many_calls", "the limit is %d open calls on a connection",
                         OPEN_CALLS_MAX);
    if (size > CALL_BYTES_MAX)
        return error_set(error, "too_large", "the limit is %d bytes in a call", CALL_BYTES_MAX);
    if (!match_call_is_public(open->call.call) || c->origin.is_operator)
        return true;
    open->holds_spectator = limits_add_live_spectator(c->all->limits, c->origin.address, error);
    return open->holds_spectator;
}

/* A short one is still read, so that the error can name its id. */
static void reject_as_too_fast(client *c, const void *bytes, size_t size, const client_error *error)
{
    uint32_t id = 0;
    const Pb__MatchCall *call = size >= LIMIT_UNIT_BYTES
                                    ? NULL
                                    : client_message_read(&pb__match_call__descriptor, bytes, size,
                                                          c->outbox.binary, &c->all->scratch, &id, NULL);
    send_error(c, call ? call->id : id, error);
    if (limits_is_flooding(c->all->limits, &c->flood_full_at_ns))
        client_close(c, CLOSE_FLOOD);
}

void calls_take_message(client *c, const void *bytes, size_t size)
{
    client_error error;
    if (!limits_take(c->all->limits, LIMIT_MATCH_CALLS, c->origin.address, &error)) {
        reject_as_too_fast(c, bytes, size, &error);
        return;
    }
    limits_charge(c->all->limits, LIMIT_MATCH_CALLS, c->origin.address, size);
    open_call *open = memory_new(1, sizeof(*open));
    open->client = c;
    DL_APPEND(c->calls, open);
    c->call_count++;
    uint32_t id = 0;
    error.code = "bad_request";
    const Pb__MatchCall *call = client_message_read(&pb__match_call__descriptor, bytes, size,
                                                    c->outbox.binary, &open->memory, &id, &error.why);
    open->call = (match_call){
        .player = &c->session.player, .call = call, .trace = trace_new(), .done = on_reply, .context = open};
    if (call && admit(open, size, &error)) {
        match_call_start(c->all->upstream, &open->call);
        return;
    }
    id = call ? call->id : id;
    close_call(open);
    send_error(c, id, &error);
}
