/* Letting a match open or start, within the limits. Admissions take turns under one lock, so those that have
 * waited go in one transaction, and share its wait for the disk. */
#include "services/store/matches/private.h"

#include <inttypes.h>

static const char OPEN[] = "SELECT * FROM open_match($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
static const char START[] = "SELECT * FROM start_match($1, $2, $3, $4)";

enum {
    WAITING_MAX = 4096,
    GROUP_MAX = 64,
};

#define LIMIT(field) .is_limit = true, .setting = offsetof(match_settings, field)

static const struct {
    const char *name, *code, *message;
    bool is_limit;
    size_t setting;
} OBSTACLES[] = {
    {"no_opponent", "unknown_opponent",
     .message = "no account that can play has that name; a bot's name begins with \"bot:\""},
    {"oneself", "bad_opponent", .message = "a match needs two different accounts"},
    {"lapsed", "not_invited", .message = "the invitation is no longer open"},
    {"account_at_once", "too_many_matches", "matches at once for one account", LIMIT(account_at_once)},
    {"all_at_once", "too_many_matches", "matches at once on this server", LIMIT(all_at_once)},
    {"account_hourly", "rate_limited", "matches an hour for one account", LIMIT(account_hourly)},
    {"all_hourly", "rate_limited", "matches an hour on this server", LIMIT(all_hourly)},
};

/* If the first cell of `rows` names an obstacle, answers with its error and returns true. */
static bool refuse_for_obstacle(pending_request *r, const PGresult *rows)
{
    const match_directory *d = r->owner;
    for (size_t i = 0; i < COUNT_OF(OBSTACLES); i++) {
        if (strcmp(OBSTACLES[i].name, cell_text(rows, 0, 0)) != 0)
            continue;
        const int64_t *limit = (const int64_t *)((const char *)&d->options.settings + OBSTACLES[i].setting);
        if (OBSTACLES[i].is_limit)
            bus_fail(d->bus, r->origin, OBSTACLES[i].code, "the limit is %" PRId64 " %s", *limit,
                     OBSTACLES[i].message);
        else
            bus_fail(d->bus, r->origin, OBSTACLES[i].code, "%s", OBSTACLES[i].message);
        return true;
    }
    return false;
}

static void add_admission(const match_directory *d, pipeline *s, const char *sql, uint32_t account)
{
    pipeline_add(s, sql);
    pipeline_integer(s, account);
    pipeline_integer(s, d->options.settings.account_at_once);
    pipeline_integer(s, d->options.settings.account_hourly);
}

static void add_opening(const match_directory *d, pipeline *s, const Bus__OpenMatch *request, uint64_t host)
{
    add_admission(d, s, OPEN, request->account);
    pipeline_integer(s, d->options.settings.all_at_once);
    pipeline_integer(s, d->options.settings.all_hourly);
    pipeline_text(s, request->opponent);
    pipeline_integer(s, (int64_t)host);
    pipeline_integer(s, request->turn_ms);
    pipeline_integer(s, request->bank_ms);
    buffer record = {0};
    message_pack(&request->record->base, &record);
    pipeline_bytes(s, record.data, record.size);
    buffer_free(&record);
}

static void answer(pending_request *r, const PGresult *row)
{
    if (refuse_for_obstacle(r, row))
        return;
    problem why;
    const ProtobufCMessage *opened =
        cell_message(row, 0, 1, &bus__match_opened__descriptor, &r->memory, &why);
    if (opened)
        bus_reply(r->responder->bus, r->origin, opened);
    else
        request_fail_damaged(r, &why);
}

static void begin_group(match_directory *d);

static void end_group(void *context, const pipeline *s)
{
    match_directory *d = context;
    const responder *from = d->options.responder;
    if (from->stopping)
        return;
    if (s->outcome != DATABASE_DONE)
        log_error(from->log, "admitting %u matches failed: %s", d->group_size, s->why.text);
    for (uint32_t i = 0; i < d->group_size; i++) {
        pending_request *r = d->admissions.items[i].request;
        if (s->outcome == DATABASE_DONE)
            answer(r, pipeline_result(s, i));
        else
            responder_fail_unavailable(from, r->origin);
        request_free(r);
    }
    d->admissions.count -= d->group_size;
    memmove(d->admissions.items, d->admissions.items + d->group_size,
            d->admissions.count * sizeof(admission));
    d->group_size = 0;
    begin_group(d);
}

static void begin_group(match_directory *d)
{
    if (d->group_size > 0 || d->admissions.count == 0)
        return;
    d->group_size = LESSER(d->admissions.count, GROUP_MAX);
    pipeline *s = pipeline_new();
    for (const admission *each = d->admissions.items; each < d->admissions.items + d->group_size; each++) {
        const ProtobufCMessage *request = each->request->request;
        if (request->descriptor == &bus__open_match__descriptor) {
            add_opening(d, s, (const Bus__OpenMatch *)request, each->host);
        } else {
            add_admission(d, s, START, ((const Bus__StartMatch *)request)->account);
            pipeline_integer(s, ((const Bus__StartMatch *)request)->id);
        }
    }
    database_run(d->admitting, s, end_group, d);
}

/* Matches belong to no world, so they are held back only once every world is. */
static bool is_under_maintenance(const bus *b)
{
    bool has_world = false;
    for (bus_peer p = bus_next_peer(b, BUS_NO_PEER); p != BUS_NO_PEER; p = bus_next_peer(b, p)) {
        const Bus__PeerInfo *info = bus_peer_info(b, p);
        if (strcmp(info->role, "tick") != 0)
            continue;
        if (!info->maintenance)
            return false;
        has_world = true;
    }
    return has_world;
}

static void admit(void *context, const bus_message *message)
{
    match_directory *d = context;
    uint64_t host = hosts_hear(d, message)->incarnation;
    if (is_under_maintenance(d->bus)) {
        bus_fail(d->bus, message->origin, "maintenance",
                 "no match begins while the server is under maintenance");
    } else if (!d->options.responder->database_up) {
        responder_fail_unavailable(d->options.responder, message->origin);
    } else if (d->admissions.count == WAITING_MAX) {
        responder_fail_busy(d->options.responder, message->origin, "matches");
    } else {
        *vector_push(&d->admissions) = (admission){request_new(d->options.responder, d, message), host};
        begin_group(d);
    }
}

static void on_open(void *context, const bus_message *message)
{
    const Bus__OpenMatch *request = message->body;
    if (request->record && request->record->n_fighters == DUEL_FIGHTERS)
        admit(context, message);
    else
        bus_fail(((match_directory *)context)->bus, message->origin, BUS_BAD_MESSAGE,
                 "a match needs a record with two fighters");
}

static void on_lapse(void *context, const bus_message *message)
{
    match_directory *d = context;
    const Bus__LapseMatch *request = message->body;
    pipeline *s = pipeline_new();
    pipeline_add(s, "WITH lapsed AS (UPDATE matches SET state = 'lapsed' WHERE id = $1)"
                    " SELECT json_build_object('id', $1::bigint)");
    pipeline_integer(s, request->id);
    request_ask(d->options.responder, message, d->changes, s, &bus__lapse_match__descriptor);
}

void admission_serve(match_directory *d)
{
    static const bus_handler HANDLERS[] = {
        {&bus__open_match__descriptor, on_open, false},
        {&bus__start_match__descriptor, admit, false},
        {&bus__lapse_match__descriptor, on_lapse, false},
    };
    bus_handle(d->bus, HANDLERS, COUNT_OF(HANDLERS), d);
}
