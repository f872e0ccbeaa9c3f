/* Gateways' calls to a match, and those that wait for its next turn. */
#include "services/duel/matches/private.h"

#include "protocol/wire.h"
#include "tickstone/v1/match_call.fields.h"

enum {
    LONG_POLL_MS = 10000,
    /* The gateway then sends the turn again if its client is still there. A host cannot tell that itself. */
    TURN_HELD_MS = 5000,
    WAITERS_PER_SIDE = 8,
    WAITING_SPECTATORS_MAX = 1024,
};

void calls_answer(hosted *h, bus_origin origin, int viewer, uint32_t after)
{
    match_host *host = h->host;
    buffer *out = &host->reply;
    buffer_clear(out);
    region_reset(&host->scratch);
    size_t mark = wire_open_long(out, MATCH_REPLY_UPDATE);
    bout_observe(&h->bout, viewer, after, &host->scratch, out);
    wire_close_long(out, mark);
    bus_reply_bytes(host->bus, origin, &pb__match_reply__descriptor, out->data, out->size);
}

static bool is_invitation(const hosted *h)
{
    return h->stage == HOSTED_INVITED || h->stage == HOSTED_STARTING;
}

static bool has_news(const hosted *h, const waiter *w)
{
    if (h->stage != HOSTED_FIGHTING)
        return h->stage == HOSTED_OVER;
    if (w->sent_turn)
        return h->bout.sides[w->viewer].sent_turn >= w->after && h->bout.sides[w->viewer].has_sent &&
               bout_asks(&h->bout, w->viewer);
    return w->saw_invited || h->bout.ticks > w->after;
}

/* False if it is to wait on. */
static bool serve(hosted *h, const waiter *w, uint64_t now_ms)
{
    bool has_waited = now_ms - w->since_ms >= (w->sent_turn ? TURN_HELD_MS : LONG_POLL_MS);
    if (has_news(h, w) || (has_waited && !w->sent_turn))
        calls_answer(h, w->origin, w->viewer, w->after);
    else if (!has_waited)
        return false;
    else if (h->stage == HOSTED_STORING && now_ms - h->since_ms >= TURN_HELD_MS)
        bus_fail(h->host->bus, w->origin, "database_unavailable",
                 "the fight is over, but its result is not yet stored; send the turn again");
    else
        bus_fail(h->host->bus, w->origin, "still_waiting", "the next turn has not come");
    return true;
}

void calls_serve_waiters(hosted *h, uint64_t now_ms)
{
    uint32_t kept = 0;
    vector_each (w, &h->waiters)
        if (!serve(h, w, now_ms))
            h->waiters.items[kept++] = *w;
    h->waiters.count = kept;
}

/* The oldest gives way, since its client is the likeliest to have gone. */
static void add_waiter(hosted *h, waiter added)
{
    uint32_t most = added.viewer == SPECTATOR ? WAITING_SPECTATORS_MAX : WAITERS_PER_SIDE, count = 0;
    for (uint32_t i = h->waiters.count; i-- > 0;) {
        if (h->waiters.items[i].viewer != added.viewer || ++count < most)
            continue;
        bus_fail(h->host->bus, h->waiters.items[i].origin, "too_many_calls",
                 "the limit is %u such calls waiting for one match", most);
        vector_remove(&h->waiters, i);
    }
    *vector_push(&h->waiters) = added;
}

static void observe(hosted *h, bus_origin origin, int viewer, const Pb__ObserveMatchRequest *request)
{
    if (request->since_case != PB__OBSERVE_MATCH_REQUEST__SINCE_AFTER) {
        calls_answer(h, origin, viewer,
                     viewer == SPECTATOR ? h->bout.ticks : h->bout.sides[viewer].sent_turn);
        return;
    }
    waiter w = {.origin = origin,
                .viewer = (uint8_t)viewer,
                .saw_invited = is_invitation(h),
                .after = request->after,
                .since_ms = clock_monotonic_ms()};
    if (!serve(h, &w, w.since_ms))
        add_waiter(h, w);
}

static void take_turn(hosted *h, bus_origin origin, int side, const Pb__TurnRequest *turn)
{
    uint64_t now_ms = clock_monotonic_ms();
    bout_error error;
    if (is_invitation(h)) {
        bus_fail(h->host->bus, origin, "not_accepted", "match %u has yet to be accepted", turn->id);
    } else if (h->stage == HOSTED_FIGHTING && !bout_take_turn(&h->bout, side, turn, now_ms, &error)) {
        bus_fail(h->host->bus, origin, error.code, "%s", error.why.text);
    } else {
        metric_add(h->host->turns, 1);
        add_waiter(
            h, (waiter){origin, (uint8_t)side, .sent_turn = true, .after = turn->turn, .since_ms = now_ms});
        hosted_advance(h);
    }
}

static void accept_match(hosted *h, bus_origin origin, int side, const Pb__AcceptMatchRequest *request)
{
    bus *b = h->host->bus;
    bout_error error;
    if (side == 0)
        bus_fail(b, origin, "forbidden", "match %u is for your opponent to accept", request->id);
    else if (!bout_check_model(request->model, &error))
        bus_fail(b, origin, error.code, "%s", error.why.text);
    else if (h->stage == HOSTED_INVITED)
        hosted_accept(h, origin, request->model);
    else if (h->stage == HOSTED_STARTING)
        add_waiter(h, (waiter){origin, (uint8_t)side, .saw_invited = true, .since_ms = clock_monotonic_ms()});
    else if (h->stage == HOSTED_FIGHTING)
        calls_answer(h, origin, side, h->bout.sides[side].sent_turn);
    else
        bus_fail(b, origin, "not_invited", "the invitation is no longer open");
}

static void decline_match(hosted *h, bus_origin origin, int side)
{
    if (h->stage != HOSTED_INVITED) {
        bus_fail(h->host->bus, origin, "not_invited",
                 "the invitation is no longer open; a turn with `forfeit` ends a match that has begun");
        return;
    }
    add_waiter(h, (waiter){origin, (uint8_t)side, .since_ms = clock_monotonic_ms()});
    hosted_cancel(h);
}

/* -1 for an account that has no part in it. */
static int viewer_of(const hosted *h, uint32_t account)
{
    for (int side = 0; account && side < DUEL_SIDES; side++)
        if (h->bout.match.sides[side].account == account)
            return side;
    return account ? -1 : SPECTATOR;
}

void calls_take(void *context, const bus_message *message)
{
    match_host *host = context;
    const Bus__MatchRequest *request = message->body;
    const Pb__MatchCall *call = request->call;
    bus_origin origin = message->origin;
    if (!call || !request->account != (call->call_case == PB__MATCH_CALL__CALL_WATCH)) {
        bus_fail(host->bus, origin, BUS_BAD_MESSAGE, "only `watch` comes without an account");
        return;
    }
    if (call->call_case == PB__MATCH_CALL__CALL_CREATE) {
        hosted_create(host, origin, request->account, call->create);
        return;
    }
    hosted *h = match_host_find(host, request->id);
    int viewer = h ? viewer_of(h, request->account) : -1;
    if (!h)
        bus_fail(host->bus, origin, "not_found", "this host does not have match %u", request->id);
    else if (viewer < 0)
        bus_fail(host->bus, origin, "forbidden", "you have no part in match %u", request->id);
    else if (call->call_case == PB__MATCH_CALL__CALL_TURN)
        take_turn(h, origin, viewer, call->turn);
    else if (call->call_case == PB__MATCH_CALL__CALL_OBSERVE)
        observe(h, origin, viewer, call->observe);
    else if (call->call_case == PB__MATCH_CALL__CALL_WATCH)
        observe(h, origin, viewer, call->watch);
    else if (call->call_case == PB__MATCH_CALL__CALL_ACCEPT)
        accept_match(h, origin, viewer, call->accept);
    else
        decline_match(h, origin, viewer);
}
