/* Reading one duel, its replay, and the worlds. */
#include "services/store/history/history.h"
#include "services/store/history/replay_packing.h"
#include "tickstone/v1/http.pb-c.h"
#include "tickstone/v1/replay.pb-c.h"

static void on_duel_read(pending_request *r, const pipeline *s)
{
    const Pb__DuelRequest *request = r->request;
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0) {
        bus_fail(r->responder->bus, r->origin, "not_found", "no finished duel has the id %u", request->id);
        return;
    }
    problem why;
    const Pb__Duel *duel = duel_rows_read_record(rows, 0, 0, &r->memory, &why);
    if (duel)
        bus_reply(r->responder->bus, r->origin, &duel->base);
    else
        request_fail_damaged(r, &why);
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

void history_serve(history *h)
{
    static const bus_handler HANDLERS[] = {
        {&pb__duel_request__descriptor, on_duel, false},
        {&pb__replay_request__descriptor, on_replay, false},
        {&pb__worlds_request__descriptor, on_worlds, false},
    };
    bus_handle(h->responder->bus, HANDLERS, COUNT_OF(HANDLERS), h);
}
