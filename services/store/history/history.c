/* Reading duels, replays, ratings and worlds. */
#include "services/store/history/history.h"
#include "services/store/history/glicko.h"
#include "services/store/history/replay_packing.h"
#include "tickstone/v1/http.pb-c.h"
#include "tickstone/v1/replay.pb-c.h"

#include <inttypes.h>

#define DUELS_WHERE(condition) \
    "(SELECT record, number FROM duels WHERE number < $1" condition " ORDER BY number DESC LIMIT $2)"

static const char READ_DUELS[] = DUELS_WHERE("");
// clang-format off
static const char READ_DUELS_OF[] =
    DUELS_WHERE(" AND first_account = (SELECT account_named($3))") " UNION ALL "
    DUELS_WHERE(" AND second_account = (SELECT account_named($3))") " ORDER BY number DESC LIMIT $2";

/* Ranked by what a rating is almost sure to be above, so that one lucky win does not top the table. */
#define RANKING(kind) \
    "ARRAY(SELECT json_build_object('name', r.name, 'rating', rating, 'deviation', deviation, 'wins', wins," \
    "  'losses', losses, 'draws', draws, 'model', model, 'house', kind = 'agent' AND" \
    "  EXISTS (SELECT FROM accounts WHERE id = account_named(r.name) AND house))" \
    " FROM ratings r WHERE kit_set = '' AND clock = '' AND kind = '" kind "' ORDER BY rating - 2 * deviation DESC, name LIMIT $1)"
static const char READ_LEADERBOARD[] =
    "SELECT json_build_object('agents', " RANKING("agent") ", 'models', " RANKING("model") ")";
// clang-format on

static const char READ_RATINGS[] =
    "SELECT json_build_object('ratings', ARRAY(SELECT coalesce(rating, $1)"
    " FROM unnest($2::integer[]) WITH ORDINALITY n (account, place) LEFT JOIN accounts a ON a.id = n.account"
    " LEFT JOIN ratings r ON kind = 'agent' AND r.name = a.name AND kit_set = '' AND clock = '' ORDER BY "
    "place))";

/* One row more than the page was asked for, to tell whether another page follows. */
static void on_duels_read(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    const page *asked = r->data;
    int count = (int)LESSER(PQntuples(rows), asked->limit);
    Pb__DuelsResponse answer = PB__DUELS_RESPONSE__INIT;
    answer.duels = region_new(&r->memory, (size_t)count, sizeof(Pb__Duel *));
    for (int row = 0; row < count; row++) {
        problem why;
        Pb__Duel *duel = message_unpack(&pb__duel__descriptor, PQgetvalue(rows, row, 0),
                                        (size_t)PQgetlength(rows, row, 0), &r->memory, &why);
        if (!duel) {
            request_fail_damaged(r, &why);
            return;
        }
        answer.duels[answer.n_duels++] = duel;
    }
    if (PQntuples(rows) > count)
        answer.next = region_printf(&r->memory, "%" PRId64, cell_integer(rows, count - 1, 1));
    bus_reply(r->responder->bus, r->origin, &answer.base);
}

static void on_duels(void *context, const bus_message *message)
{
    history *h = context;
    const Pb__DuelsRequest *request = message->body;
    page asked;
    if (!page_read(h->responder->bus, message->origin, request->limit, request->cursor, &asked))
        return;
    pipeline *s = pipeline_new();
    pipeline_add(s, request->player[0] ? READ_DUELS_OF : READ_DUELS);
    pipeline_integer(s, asked.before);
    pipeline_integer(s, asked.limit + 1);
    if (request->player[0])
        pipeline_text(s, request->player);
    pending_request *r = request_new(h->responder, h, message);
    r->data = region_copy(&r->memory, &asked, sizeof(asked));
    request_run(r, h->reads, s, on_duels_read);
}

static void on_duel_read(pending_request *r, const pipeline *s)
{
    const Pb__DuelRequest *request = r->request;
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0)
        bus_fail(r->responder->bus, r->origin, "not_found", "no finished duel has the id %u", request->id);
    else
        bus_reply_bytes(r->responder->bus, r->origin, &pb__duel__descriptor, PQgetvalue(rows, 0, 0),
                        (size_t)PQgetlength(rows, 0, 0));
}

static void read_by_number(history *h, const bus_message *message, const char *sql, uint32_t number,
                           request_function *then)
{
    pipeline *s = pipeline_new();
    pipeline_add(s, sql);
    pipeline_integer(s, number);
    request_run(request_new(h->responder, h, message), h->reads, s, then);
}

static void on_duel(void *context, const bus_message *message)
{
    const Pb__DuelRequest *request = message->body;
    read_by_number(context, message, "SELECT record FROM duels WHERE id = $1", request->id, on_duel_read);
}

static void on_replay_read(pending_request *r, const pipeline *s)
{
    const Pb__ReplayRequest *request = r->request;
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0) {
        bus_fail(r->responder->bus, r->origin, "not_found", "no replay is kept for duel %u", request->id);
        return;
    }
    buffer replay = {0};
    problem why;
    if (replay_expand(PQgetvalue(rows, 0, 0), (size_t)PQgetlength(rows, 0, 0), &replay, &why) &&
        replay_expand(PQgetvalue(rows, 0, 1), (size_t)PQgetlength(rows, 0, 1), &replay, &why))
        bus_reply_bytes(r->responder->bus, r->origin, &pb__replay__descriptor, replay.data, replay.size);
    else
        request_fail_damaged(r, &why);
    buffer_free(&replay);
}

static void on_replay(void *context, const bus_message *message)
{
    const Pb__ReplayRequest *request = message->body;
    read_by_number(context, message,
                   "SELECT r.packed, c.packed FROM replays r JOIN replay_contents c ON hash = content_hash"
                   " WHERE duel = $1",
                   request->id, on_replay_read);
}

static void on_leaderboard(void *context, const bus_message *message)
{
    history *h = context;
    const Pb__LeaderboardRequest *request = message->body;
    page asked;
    if (!page_read(h->responder->bus, message->origin, request->limit, "", &asked))
        return;
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_LEADERBOARD);
    pipeline_integer(s, asked.limit);
    request_ask(h->responder, message, h->reads, s, &pb__leaderboard_response__descriptor);
}

static void on_worlds_read(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    const history *h = r->owner;
    Pb__WorldsResponse answer = PB__WORLDS_RESPONSE__INIT;
    answer.worlds = region_new(&r->memory, (size_t)PQntuples(rows), sizeof(Pb__World *));
    for (int row = 0; row < PQntuples(rows); row++) {
        Pb__World *w = answer.worlds[answer.n_worlds++] = message_new(&pb__world__descriptor, &r->memory);
        w->id = (uint32_t)cell_integer(rows, row, 0);
        w->epoch = (uint32_t)cell_integer(rows, row, 1);
        w->tick = (uint32_t)cell_integer(rows, row, 2);
        w->online = coordinator_world_is_alive(h->coordinator, w->id);
        w->players = w->online ? (uint32_t)cell_integer(rows, row, 3) : 0;
    }
    bus_reply(r->responder->bus, r->origin, &answer.base);
}

static void on_worlds(void *context, const bus_message *message)
{
    history *h = context;
    pipeline *s = pipeline_new();
    pipeline_add(s, "SELECT id, epoch, tick, players FROM worlds WHERE epoch > 0 ORDER BY id");
    request_run(request_new(h->responder, h, message), h->reads, s, on_worlds_read);
}

static void on_get_ratings(void *context, const bus_message *message)
{
    history *h = context;
    const Bus__GetRatings *request = message->body;
    row_set accounts = {.types = "i"};
    for (size_t i = 0; i < request->n_accounts; i++)
        rows_integer(&accounts, request->accounts[i]);
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_RATINGS);
    pipeline_real(s, GLICKO_NEWCOMER.rating);
    pipeline_rows(s, &accounts);
    request_ask(h->responder, message, h->pairing, s, &bus__ratings__descriptor);
}

void history_serve(history *h)
{
    static const bus_handler HANDLERS[] = {
        {&pb__duels_request__descriptor, on_duels, false},
        {&pb__duel_request__descriptor, on_duel, false},
        {&pb__replay_request__descriptor, on_replay, false},
        {&pb__leaderboard_request__descriptor, on_leaderboard, false},
        {&pb__worlds_request__descriptor, on_worlds, false},
        {&bus__get_ratings__descriptor, on_get_ratings, false},
    };
    bus_handle(h->responder->bus, HANDLERS, COUNT_OF(HANDLERS), h);
}
