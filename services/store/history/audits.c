/* What the operator audits: the item ledger, death locks and audit events. */
#include "services/store/history/history.h"

/* One statement, so one snapshot. */
static const char READ_LEDGER[] =
    "SELECT json_build_object('exact', coalesce(bool_and(difference = 0), true), 'items', coalesce(json_agg("
    " json_build_object('item', item, 'created', created::text, 'destroyed', destroyed::text,"
    "  'held', held::text, 'difference', difference::text) ORDER BY item), '[]')) FROM item_audit";

static const char READ_EVENTS[] =
    "WITH found AS (SELECT *, row_number() OVER (ORDER BY id DESC) AS place FROM"
    "  (SELECT * FROM audit_events WHERE id < $1 AND ($3 = '' OR action = $3)"
    "   AND ($5 = '' OR (operator <> '' AND lower(operator COLLATE \"C\") = lower($5 COLLATE \"C\")))"
    "   AND ($4 = '' OR lower(player COLLATE \"C\") = lower($4 COLLATE \"C\")) ORDER BY id DESC LIMIT $2 + "
    "1) f)"
    " SELECT json_build_object('events', ARRAY(SELECT json_build_object('at', rfc3339(at), 'action', action,"
    "  'operator', operator,"
    "  'player', player, 'world', world, 'tick', tick, 'success', success, 'details', details::text)"
    "  FROM found WHERE place <= $2 ORDER BY place),"
    " 'next', coalesce((SELECT id::text FROM found WHERE place = $2 AND (SELECT count(*) FROM found) > $2), "
    "''))";

static const char READ_LOCKS[] = "SELECT json_build_object('locks', ARRAY(SELECT death_lock_message(l)"
                                 " FROM death_locks l ORDER BY created_at LIMIT 1000))";

static void report(history *h, const bus_message *message, const char *sql,
                   const ProtobufCMessageDescriptor *answer_type)
{
    pipeline *s = pipeline_new();
    pipeline_add(s, sql);
    request_ask(h->responder, message, h->reports, s, answer_type);
}

static void on_ledger(void *context, const bus_message *message)
{
    report(context, message, READ_LEDGER, &pb__ledger_response__descriptor);
}

static void on_death_locks(void *context, const bus_message *message)
{
    report(context, message, READ_LOCKS, &pb__death_locks_response__descriptor);
}

static void on_audit_events(void *context, const bus_message *message)
{
    history *h = context;
    const Pb__AuditEventsRequest *request = message->body;
    page asked;
    if (!page_read(h->responder->bus, message->origin, request->limit, request->cursor, &asked))
        return;
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_EVENTS);
    pipeline_integer(s, asked.before);
    pipeline_integer(s, asked.limit);
    pipeline_text(s, request->action);
    pipeline_text(s, request->player);
    pipeline_text(s, request->operator_);
    request_ask(h->responder, message, h->reports, s, &pb__audit_events_response__descriptor);
}

void audits_serve(history *h)
{
    static const bus_handler HANDLERS[] = {
        {&pb__ledger_request__descriptor, on_ledger, false},
        {&pb__death_locks_request__descriptor, on_death_locks, false},
        {&pb__audit_events_request__descriptor, on_audit_events, false},
    };
    bus_handle(h->responder->bus, HANDLERS, COUNT_OF(HANDLERS), h);
}
