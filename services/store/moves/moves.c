#include "services/store/moves/moves.h"

#include "service/timer.h"
#include "tickstone/v1/item_history.pb-c.h"

enum {
    REMOVAL_PERIOD_MS = 60000,
    /* Between removals while more is due, so that a year's backlog leaves the disk to the commits. */
    REMOVAL_PAUSE_MS = 100
};

/* One row more than the page is found, to tell whether another page follows. */
// clang-format off
#define READ_MOVES(condition) \
    "WITH found AS (SELECT m, row_number() OVER (ORDER BY (m).id DESC) AS place FROM" \
    "  (SELECT m FROM item_moves m WHERE account_id = (SELECT account_named($1)) AND id < $2" condition \
    "   ORDER BY id DESC LIMIT $3 + 1) f)" \
    " SELECT json_build_object('moves', ARRAY(SELECT item_move_message(m) FROM found WHERE place <= $3 ORDER BY place)," \
    "  'next', coalesce((SELECT (m).id::text FROM found WHERE place = $3 AND (SELECT count(*) FROM found) > $3), ''))" \
    " WHERE account_named($1) IS NOT NULL"
// clang-format on

static const char READ_ALL_ITEMS[] = READ_MOVES("");
static const char READ_ONE_ITEM[] = READ_MOVES(" AND item = $4");

/* It takes no lock that a commit's INSERT needs, as dropping a partition would. */
static const char REMOVE_OLD[] =
    "WITH gone AS (DELETE FROM item_moves WHERE ctid = ANY (ARRAY(SELECT ctid FROM item_moves"
    "  WHERE at < now() - make_interval(days => $1) ORDER BY at LIMIT $2)) RETURNING 1)"
    " SELECT count(*) FROM gone";

struct item_history {
    const responder *responder;
    database *reports;
    int64_t retention_days;
    timer *removal_timer;
};

void item_history_read(pipeline *s, const char *name, const char *item, page asked)
{
    /* The planner expects an average player, and would read and sort all the rows of a busy one. */
    pipeline_add(s, "SET LOCAL enable_bitmapscan = off");
    pipeline_add(s, item[0] ? READ_ONE_ITEM : READ_ALL_ITEMS);
    pipeline_text(s, name);
    pipeline_integer(s, asked.before);
    pipeline_integer(s, asked.limit);
    if (item[0])
        pipeline_text(s, item);
}

void item_history_remove_old(pipeline *s, int64_t retention_days)
{
    pipeline_add(s, REMOVE_OLD);
    pipeline_integer(s, retention_days);
    pipeline_integer(s, ITEM_HISTORY_REMOVAL_ROWS);
}

static void on_item_moves(void *context, const bus_message *message)
{
    const item_history *h = context;
    const Pb__ItemMovesRequest *request = message->body;
    page asked;
    if (!request->name[0]) {
        bus_fail(h->responder->bus, message->origin, "bad_request", "`name` is needed");
        return;
    }
    if (!page_read(h->responder->bus, message->origin, request->limit, request->cursor, &asked))
        return;
    pipeline *s = pipeline_new();
    item_history_read(s, request->name, request->item, asked);
    pending_request *r = request_new(h->responder, NULL, message);
    r->answer_type = &pb__item_moves_response__descriptor;
    r->error_code = "not_found";
    r->error_message = "no account has that name";
    request_run(r, h->reports, s, request_answer_json);
}

static void on_removed(void *context, const pipeline *s)
{
    item_history *h = context;
    if (s->outcome == DATABASE_REJECTED)
        log_error(h->responder->log, "old item history cannot be removed: %s", s->why.text);
    bool more_is_due = s->outcome == DATABASE_DONE &&
                       cell_integer(pipeline_last_result(s), 0, 0) == ITEM_HISTORY_REMOVAL_ROWS;
    timer_start(h->removal_timer, more_is_due ? REMOVAL_PAUSE_MS : REMOVAL_PERIOD_MS, 0);
}

static void remove_old(void *context)
{
    item_history *h = context;
    if (!h->responder->database_up || database_is_full(h->reports)) {
        timer_start(h->removal_timer, REMOVAL_PAUSE_MS, 0);
        return;
    }
    pipeline *s = pipeline_new();
    item_history_remove_old(s, h->retention_days);
    database_run(h->reports, s, on_removed, h);
}

item_history *item_history_new(uv_loop_t *loop, const responder *from, database *reports,
                               int64_t retention_days)
{
    static const bus_handler HANDLERS[] = {{&pb__item_moves_request__descriptor, on_item_moves, false}};
    item_history *h = memory_new(1, sizeof *h);
    *h = (item_history){from, reports, retention_days, timer_new(loop, remove_old, h)};
    bus_handle(from->bus, HANDLERS, COUNT_OF(HANDLERS), h);
    if (retention_days > 0)
        timer_start(h->removal_timer, 0, 0);
    return h;
}

void item_history_free(item_history *h)
{
    timer_free(h->removal_timer);
    free(h);
}
