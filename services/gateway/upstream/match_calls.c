/* A call to a match, from any transport. Every call but `create` is safe to send again, so the gateway does
 * that itself while a host is away. */
#include "services/gateway/upstream/private.h"

#include "tickstone/bus/v1/matches.pb-c.h"

enum {
    /* Longer than a host holds a call, or waits for store. */
    ANSWER_TIMEOUT_MS = 25000,
    RETRY_MS = 200,
    /* Longer than the lease after which store cancels a dead host's matches. */
    PATIENCE_MS = 15000,
    EVENT_BYTES = 64,
    SUMMARY_BYTES = 256,
};

static void send_call(void *context);

bool match_call_is_public(const Pb__MatchCall *call)
{
    return call->call_case == PB__MATCH_CALL__CALL_WATCH ||
           call->call_case == PB__MATCH_CALL__CALL_LIST_RUNNING;
}

size_t match_reply_weight(const Pb__MatchReply *reply)
{
    if (reply->reply_case == PB__MATCH_REPLY__REPLY_UPDATE)
        return reply->update->n_events * EVENT_BYTES;
    return reply->reply_case == PB__MATCH_REPLY__REPLY_LIST ? reply->list->n_matches * SUMMARY_BYTES : 0;
}

static uint32_t match_id_of(const Pb__MatchCall *call)
{
    switch (call->call_case) {
    case PB__MATCH_CALL__CALL_ACCEPT:
        return call->accept->id;
    case PB__MATCH_CALL__CALL_DECLINE:
        return call->decline->id;
    case PB__MATCH_CALL__CALL_TURN:
        return call->turn->id;
    case PB__MATCH_CALL__CALL_OBSERVE:
        return call->observe->id;
    case PB__MATCH_CALL__CALL_WATCH:
        return call->watch->id;
    default:
        return 0;
    }
}

static void end_request(match_call *c)
{
    c->request_id = 0;
    if (c->holds_lookup)
        match_hosts_end_lookup(c->upstream->match_hosts, c->player->account_id);
    c->holds_lookup = false;
}

void match_call_cancel(match_call *c)
{
    if (c->request_id)
        bus_cancel(c->upstream->runtime->bus, c->request_id);
    end_request(c);
    timer_free(c->retry_timer);
    c->retry_timer = NULL;
}

static void finish(match_call *c, const Pb__MatchReply *reply)
{
    match_call_cancel(c);
    c->done(c->context, reply);
}

static void fail(match_call *c, const char *code, const char *message)
{
    Pb__Error error = PB__ERROR__INIT;
    error.code = code;
    error.message = message;
    Pb__MatchReply reply = PB__MATCH_REPLY__INIT;
    reply.reply_case = PB__MATCH_REPLY__REPLY_ERROR;
    reply.error = &error;
    finish(c, &reply);
}

static bool send_away_if_closing(match_call *c)
{
    if (!c->upstream->runtime->closing)
        return false;
    fail(c, "reconnect", "this gateway is stopping; send the call again");
    return true;
}

/* `obstacle` is for the client, if it lasts. */
static void retry(match_call *c, const char *obstacle)
{
    if (send_away_if_closing(c))
        return;
    uint64_t now_ms = clock_monotonic_ms();
    if (!c->give_up_ms)
        c->give_up_ms = now_ms + PATIENCE_MS;
    if (now_ms >= c->give_up_ms) {
        fail(c, "unavailable", obstacle);
        return;
    }
    if (!c->retry_timer)
        c->retry_timer = timer_new(c->upstream->runtime->loop, send_call, c);
    timer_start(c->retry_timer, RETRY_MS, 0);
}

static void ask(match_call *c, bus_peer peer, const ProtobufCMessage *question,
                const ProtobufCMessageDescriptor *answer_type, bus_function *done)
{
    c->request_id = bus_request(c->upstream->runtime->bus, peer, question,
                                &(bus_call){answer_type, done, c, ANSWER_TIMEOUT_MS, c->trace});
}

static uint32_t asking_account(const match_call *c)
{
    return match_call_is_public(c->call) ? 0 : c->player->account_id;
}

static void pass_on(match_call *c, bus_peer peer, bus_function *done)
{
    Bus__MatchRequest request = BUS__MATCH_REQUEST__INIT;
    request.account = asking_account(c);
    request.id = match_id_of(c->call);
    request.call = (Pb__MatchCall *)c->call;
    ask(c, peer, &request.base, &pb__match_reply__descriptor, done);
}

/* Otherwise the call is tried again later. */
static bool begin_lookup(match_call *c)
{
    c->holds_lookup = match_hosts_begin_lookup(c->upstream->match_hosts, c->player->account_id);
    if (c->holds_lookup)
        return true;
    retry(c, "too many of these calls are waiting for the database");
    return false;
}

static bool failed_with(const bus_message *answer, const char *code)
{
    return answer->error_code && strcmp(answer->error_code, code) == 0;
}

static void relay(void *context, const bus_message *answer)
{
    match_call *c = context;
    end_request(c);
    if (answer->error_code)
        fail(c, answer->error_code, answer->error_message);
    else
        finish(c, answer->body);
}

static void on_created(void *context, const bus_message *answer)
{
    match_call *c = context;
    const Pb__MatchReply *reply = answer->body;
    if (reply && reply->reply_case == PB__MATCH_REPLY__REPLY_CREATED)
        match_hosts_remember(c->upstream->match_hosts, reply->created->id, answer->origin.peer);
    end_request(c);
    if (failed_with(answer, "not_hosting"))
        retry(c, answer->error_message);
    else
        relay(c, answer);
}

/* What is left of a match that its host no longer has. */
static void finish_with_record(match_call *c, Pb__Duel *record)
{
    bool is_about_invitation = c->call->call_case == PB__MATCH_CALL__CALL_ACCEPT ||
                               c->call->call_case == PB__MATCH_CALL__CALL_DECLINE;
    if (is_about_invitation) {
        fail(c, "not_invited", "the invitation is no longer open");
        return;
    }
    Pb__MatchState state = PB__MATCH_STATE__INIT;
    state.id = record->id;
    state.turn = record->fight_ticks;
    state.over = true;
    Pb__Update update = PB__UPDATE__INIT;
    update.tick = record->fight_ticks;
    update.snapshot = true;
    update.content_version = record->content_version;
    update.duel = record;
    update.match = &state;
    Pb__MatchReply reply = PB__MATCH_REPLY__INIT;
    reply.reply_case = PB__MATCH_REPLY__REPLY_UPDATE;
    reply.update = &update;
    finish(c, &reply);
}

static void on_answered_by_listed_host(void *context, const bus_message *answer);

static void on_found(void *context, const bus_message *answer)
{
    match_call *c = context;
    const Bus__MatchFound *found = answer->body;
    end_request(c);
    bus_peer host = found ? match_hosts_at(c->upstream->match_hosts, found->address) : BUS_NO_PEER;
    if (!found && error_status(answer->error_code) != 503) {
        fail(c, answer->error_code, answer->error_message);
    } else if (found && found->duel) {
        finish_with_record(c, found->duel);
    } else if (host != BUS_NO_PEER) {
        match_hosts_remember(c->upstream->match_hosts, match_id_of(c->call), host);
        pass_on(c, host, on_answered_by_listed_host);
    } else {
        retry(c, found ? "the match's host cannot be reached; send the call again" : answer->error_message);
    }
}

static void find(match_call *c)
{
    Bus__FindMatch request = BUS__FIND_MATCH__INIT;
    request.id = match_id_of(c->call);
    request.account = asking_account(c);
    if (begin_lookup(c))
        ask(c, c->upstream->store, &request.base, &bus__match_found__descriptor, on_found);
}

static void take_hosts_answer(match_call *c, const bus_message *answer, bool was_guess)
{
    end_request(c);
    if (failed_with(answer, "still_waiting")) {
        c->give_up_ms = 0;
        if (!send_away_if_closing(c))
            send_call(c);
    } else if (!failed_with(answer, "not_found") && !failed_with(answer, BUS_UNAVAILABLE)) {
        relay(c, answer);
    } else if (was_guess) {
        find(c);
    } else {
        retry(c, "the match's host cannot be reached; send the call again");
    }
}

static void on_answered_by_guessed_host(void *context, const bus_message *answer)
{
    take_hosts_answer(context, answer, true);
}

static void on_answered_by_listed_host(void *context, const bus_message *answer)
{
    take_hosts_answer(context, answer, false);
}

static void send_call(void *context)
{
    match_call *c = context;
    match_hosts *hosts = c->upstream->match_hosts;
    bus_peer host;
    switch (c->call->call_case) {
    case PB__MATCH_CALL__CALL__NOT_SET:
        fail(c, "bad_request", "the call asks nothing, such as {\"create\":{\"opponent\":\"bot:house\"}}");
        break;
    case PB__MATCH_CALL__CALL_LIST:
    case PB__MATCH_CALL__CALL_LIST_RUNNING:
        if (begin_lookup(c))
            pass_on(c, c->upstream->store, relay);
        break;
    case PB__MATCH_CALL__CALL_CREATE:
        if ((host = match_hosts_choose(hosts)) != BUS_NO_PEER)
            pass_on(c, host, on_created);
        else
            retry(c, "no host of matches is running");
        break;
    default:
        if ((host = match_hosts_guess(hosts, match_id_of(c->call))) != BUS_NO_PEER)
            pass_on(c, host, on_answered_by_guessed_host);
        else
            find(c);
    }
}

void match_call_start(upstream *u, match_call *c)
{
    c->upstream = u;
    if (c->player->account_id || match_call_is_public(c->call))
        send_call(c);
    else
        fail(c, "bad_token", "playing needs an account's token");
}
