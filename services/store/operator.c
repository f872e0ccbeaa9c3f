/* The operator's requests: moderation and audits. */
#include "services/store/paging.h"

enum {
    REASON_MAX_BYTES = 1024
};

#define MODERATE(change)                                                                           \
    "WITH changed AS (UPDATE accounts SET " change " WHERE id = account_named($1) RETURNING name)" \
    " INSERT INTO audit_events (action, player, details)"                                          \
    " SELECT $2, name, jsonb_build_object('reason', $3::text) FROM changed RETURNING '{}'::text"

static const char BAN[] = MODERATE("banned = $2 = 'OPERATOR_BAN'");
static const char MUTE[] = MODERATE("muted = $2 = 'OPERATOR_MUTE'");
static const char REVOKE[] = MODERATE("token_generation = token_generation + 1");

/* One statement, so one snapshot. */
static const char READ_LEDGER[] =
    "SELECT json_build_object('exact', coalesce(bool_and(difference = 0), true), 'items', coalesce(json_agg("
    " json_build_object('item', item, 'created', created::text, 'destroyed', destroyed::text,"
    "  'held', held::text, 'difference', difference::text) ORDER BY item), '[]')) FROM item_audit";

static const char READ_EVENTS[] =
    "WITH found AS (SELECT *, row_number() OVER (ORDER BY id DESC) AS place FROM"
    "  (SELECT * FROM audit_events WHERE id < $1 AND ($3 = '' OR action = $3)"
    "   AND ($4 = '' OR lower(player COLLATE \"C\") = lower($4 COLLATE \"C\")) ORDER BY id DESC LIMIT $2 + "
    "1) f)"
    " SELECT json_build_object('events', ARRAY(SELECT json_build_object('at', rfc3339(at), 'action', action,"
    "  'player', player, 'world', world, 'tick', tick, 'success', success, 'details', details::text)"
    "  FROM found WHERE place <= $2 ORDER BY place),"
    " 'next', coalesce((SELECT id::text FROM found WHERE place = $2 AND (SELECT count(*) FROM found) > $2), "
    "''))";

static const char READ_LOCKS[] = "SELECT json_build_object('locks', ARRAY(SELECT death_lock_message(l)"
                                 " FROM death_locks l ORDER BY created_at LIMIT 1000))";

static void moderate(store *st, const bus_message *message, const char *sql, const char *action,
                     const char *name, const char *reason)
{
    if (strlen(reason) > REASON_MAX_BYTES) {
        bus_fail(st->bus, message->origin, "bad_request", "a reason has at most %d bytes", REASON_MAX_BYTES);
        return;
    }
    script *s = script_new();
    script_add(s, sql);
    script_text(s, name);
    script_text(s, action);
    script_text(s, reason);
    call *c = call_new(st, message);
    c->answer_type = &pb__action_response__descriptor;
    c->error_code = "not_found";
    c->error_message = "no account has that name";
    call_run(c, st->accounts, s, call_answer_json);
}

static void on_ban(void *context, const bus_message *message)
{
    const Pb__BanRequest *request = message->body;
    moderate(context, message, BAN, request->lift ? "OPERATOR_UNBAN" : "OPERATOR_BAN", request->name,
             request->reason);
}

static void on_mute(void *context, const bus_message *message)
{
    const Pb__MuteRequest *request = message->body;
    moderate(context, message, MUTE, request->lift ? "OPERATOR_UNMUTE" : "OPERATOR_MUTE", request->name,
             request->reason);
}

static void on_revoke(void *context, const bus_message *message)
{
    const Pb__RevokeRequest *request = message->body;
    moderate(context, message, REVOKE, "OPERATOR_REVOKE", request->name, "");
}

static void report(store *st, const bus_message *message, const char *sql,
                   const ProtobufCMessageDescriptor *answer_type)
{
    script *s = script_new();
    script_add(s, sql);
    call_ask(st, message, st->reports, s, answer_type);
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
    store *st = context;
    const Pb__AuditEventsRequest *request = message->body;
    page asked;
    if (!page_read(st, message->origin, request->limit, request->cursor, &asked))
        return;
    script *s = script_new();
    script_add(s, READ_EVENTS);
    script_integer(s, asked.before);
    script_integer(s, asked.limit);
    script_text(s, request->action);
    script_text(s, request->player);
    call_ask(st, message, st->reports, s, &pb__audit_events_response__descriptor);
}

void operator_serve(store *st)
{
    static const bus_handler HANDLERS[] = {
        {&pb__ban_request__descriptor, on_ban, false},
        {&pb__mute_request__descriptor, on_mute, false},
        {&pb__revoke_request__descriptor, on_revoke, false},
        {&pb__ledger_request__descriptor, on_ledger, false},
        {&pb__death_locks_request__descriptor, on_death_locks, false},
        {&pb__audit_events_request__descriptor, on_audit_events, false},
    };
    bus_handle(st->bus, HANDLERS, COUNT_OF(HANDLERS), st);
}
