/* Letting a match open or start, within the limits. */
#include "services/store/matches/private.h"

#include <inttypes.h>

/* The first statement of each leaves the match's id in a setting, for the second to describe it. */
#define ADMIT(call) \
    "SELECT obstacle, set_config('tickstone.match', coalesce(match_id, 0)::text, true) FROM " call

static const char OPEN[] = ADMIT("open_match($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)");
static const char START[] = ADMIT("start_match($1, $2, $3, $4)");

static const char DESCRIBE[] =
    "SELECT json_build_object('id', min(m.id), 'names', json_agg(name ORDER BY place),"
    " 'standings', json_agg(" STANDING
    " ORDER BY place), 'othersRunning', greatest(max(matches_of(a.id)) - 1, 0))"
    " FROM matches m, unnest(ARRAY[first_account, second_account]) WITH ORDINALITY s (account, place)"
    " JOIN accounts a ON a.id = s.account WHERE m.id = current_setting('tickstone.match')::bigint";

#define LIMIT(field) .is_limit = true, .setting = offsetof(match_settings, field)

static const struct {
    const char *name, *code, *message;
    bool is_limit;
    size_t setting;
} OBSTACLES[] = {
    {"no_opponent", "unknown_opponent", .message = "no account that can play has that name"},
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

static pipeline *begin_admission(const match_directory *d, const char *sql, uint32_t account)
{
    pipeline *s = pipeline_new();
    pipeline_add(s, sql);
    pipeline_integer(s, account);
    pipeline_integer(s, d->options.settings.account_at_once);
    pipeline_integer(s, d->options.settings.account_hourly);
    return s;
}

static void on_admitted(pending_request *r, const pipeline *s)
{
    if (!refuse_for_obstacle(r, pipeline_result(s, 0)))
        request_answer_json(r, s);
}

static void finish_admission(match_directory *d, const bus_message *message, pipeline *s)
{
    pipeline_add(s, DESCRIBE);
    pending_request *r = request_new(d->options.responder, d, message);
    r->answer_type = &bus__match_opened__descriptor;
    request_run(r, d->changes, s, on_admitted);
}

static void on_open(void *context, const bus_message *message)
{
    match_directory *d = context;
    const Bus__OpenMatch *request = message->body;
    if (!request->record || request->record->n_fighters != 2) {
        bus_fail(d->bus, message->origin, BUS_BAD_MESSAGE, "a match needs a record with two fighters");
        return;
    }
    pipeline *s = begin_admission(d, OPEN, request->account);
    pipeline_integer(s, d->options.settings.all_at_once);
    pipeline_integer(s, d->options.settings.all_hourly);
    pipeline_text(s, request->opponent);
    pipeline_integer(s, (int64_t)hosts_hear(d, message)->incarnation);
    pipeline_integer(s, request->turn_ms);
    pipeline_integer(s, request->bank_ms);
    buffer record = {0};
    message_pack(&request->record->base, &record);
    pipeline_bytes(s, record.data, record.size);
    buffer_free(&record);
    finish_admission(d, message, s);
}

static void on_start(void *context, const bus_message *message)
{
    const Bus__StartMatch *request = message->body;
    pipeline *s = begin_admission(context, START, request->account);
    pipeline_integer(s, request->id);
    finish_admission(context, message, s);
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
        {&bus__start_match__descriptor, on_start, false},
        {&bus__lapse_match__descriptor, on_lapse, false},
    };
    bus_handle(d->bus, HANDLERS, COUNT_OF(HANDLERS), d);
}
