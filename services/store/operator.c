/* The operator's requests: moderation, audits, and the state of the services. */
#include "service/message_json.h"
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

static Pb__ServiceStatus *status_of(const Bus__PeerInfo *info, region *memory)
{
    Pb__ServiceStatus *status = message_new(&pb__service_status__descriptor, memory);
    status->name = info->role;
    status->instance = info->name;
    status->world = info->world;
    status->pid = info->pid;
    status->ready = info->ready;
    status->waiting_for = info->waiting_for;
    status->admin = info->admin_url;
    status->version = info->version;
    return status;
}

static void on_services(void *context, const bus_message *message)
{
    store *st = context;
    region memory = {0};
    VECTOR(Pb__ServiceStatus *) all = {0};
    Pb__ServiceStatus postgres = PB__SERVICE_STATUS__INIT;
    postgres.name = postgres.instance = "postgres";
    postgres.ready = st->database_up;
    postgres.pid = st->database_up ? st->postgres_pid : 0;
    postgres.waiting_for = st->database_up ? "" : st->waiting_for.text;
    postgres.version = st->postgres_version;
    *vector_push(&all) = &postgres;
    *vector_push(&all) = status_of(bus_self(st->bus), &memory);
    for (bus_peer p = bus_next_peer(st->bus, BUS_NO_PEER); p != BUS_NO_PEER; p = bus_next_peer(st->bus, p))
        *vector_push(&all) = status_of(bus_peer_info(st->bus, p), &memory);
    Pb__ServicesResponse answer = PB__SERVICES_RESPONSE__INIT;
    answer.services = all.items;
    answer.n_services = all.count;
    bus_reply(st->bus, message->origin, &answer.base);
    vector_free(&all);
    region_free(&memory);
}

static bool is_wanted(const Bus__PeerInfo *info, const Pb__InspectRequest *request)
{
    const char *service_name = request->service;
    return (!service_name[0] || strcmp(info->role, service_name) == 0 ||
            strcmp(info->name, service_name) == 0) &&
           (!request->instance[0] || strcmp(info->name, request->instance) == 0) &&
           (!request->world || !info->world || info->world == request->world);
}

/* The one of the lowest world, among those that fit. */
static bus_peer find_peer(const bus *b, const Pb__InspectRequest *request)
{
    bus_peer best = BUS_NO_PEER;
    for (bus_peer p = bus_next_peer(b, BUS_NO_PEER); p != BUS_NO_PEER; p = bus_next_peer(b, p)) {
        const Bus__PeerInfo *info = bus_peer_info(b, p);
        if (is_wanted(info, request) && (best == BUS_NO_PEER || info->world < bus_peer_info(b, best)->world))
            best = p;
    }
    return best;
}

typedef struct {
    bus *bus;
    bus_origin origin;
} relay;

static void on_inspected(void *context, const bus_message *answer)
{
    relay *r = context;
    if (answer->error_code)
        bus_fail(r->bus, r->origin, answer->error_code, "%s", answer->error_message);
    else
        bus_reply_bytes(r->bus, r->origin, &bus__inspect_answer__descriptor, answer->bytes, answer->size);
    free(r);
}

static void inspect_self(store *st, bus_origin origin, const json_t *query, buffer *text)
{
    problem why;
    json_t *state = service_inspect(st->service, query, &why);
    if (!state) {
        bus_fail(st->bus, origin, "not_found", "%s", why.text);
        return;
    }
    json_append_value(text, state);
    json_decref(state);
    Bus__InspectAnswer answer = BUS__INSPECT_ANSWER__INIT;
    answer.json = buffer_text(text);
    bus_reply(st->bus, origin, &answer.base);
}

static void on_inspect(void *context, const bus_message *message)
{
    store *st = context;
    const Pb__InspectRequest *request = message->body;
    json_t *query = json_pack("{s:s*,s:s*}", "what", request->what[0] ? request->what : NULL, "key",
                              request->key[0] ? request->key : NULL);
    buffer text = {0};
    bus_peer peer = find_peer(st->bus, request);
    if (is_wanted(bus_self(st->bus), request)) {
        inspect_self(st, message->origin, query, &text);
    } else if (peer == BUS_NO_PEER) {
        bus_fail(st->bus, message->origin, "not_found", "no running service fits; `status` lists them");
    } else {
        json_append_value(&text, query);
        Bus__InspectRequest onward = BUS__INSPECT_REQUEST__INIT;
        onward.query_json = buffer_text(&text);
        relay *r = memory_copy(&(relay){st->bus, message->origin}, sizeof(relay));
        bus_request(st->bus, peer, &onward.base,
                    &(bus_call){.done = on_inspected, .context = r, .trace = message->origin.trace});
    }
    buffer_free(&text);
    json_decref(query);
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
        {&pb__services_request__descriptor, on_services, false},
        {&pb__inspect_request__descriptor, on_inspect, false},
    };
    bus_handle(st->bus, HANDLERS, COUNT_OF(HANDLERS), st);
}
