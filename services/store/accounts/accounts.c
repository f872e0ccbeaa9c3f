/* Making accounts, and finding their characters. */
#include "services/store/accounts/state.h"
#include "tickstone/v1/http.pb-c.h"

#include <strings.h>

enum {
    NAMES_MAX = 10000
};

static const char FIND_NAME_IN_THE_WAY[] =
    "SELECT $1::text, name_in_the_way($1) WHERE name_in_the_way($1) IS NOT NULL";

/* Testing for the name first keeps a failure from using up an id. */
static const char REGISTER[] =
    "WITH made AS (INSERT INTO accounts AS a (name, password_hash) SELECT $1, $2"
    "  WHERE name_in_the_way($1) IS NULL ON CONFLICT DO NOTHING RETURNING " CLAIM_COLUMNS "),"
    " audited AS (INSERT INTO audit_events (action, player)"
    "  SELECT 'OPERATOR_ACCOUNT', name FROM made WHERE acting_operator() <> '') TABLE made";

/* Makes all the accounts or none. If a name is not free, returns it and the name that blocks it. With `reuse`
 * ($1), a name may be an existing player's, and may be given twice. */
// clang-format off
static const char CREATE_ACCOUNTS[] =
    "WITH asked AS MATERIALIZED (SELECT n.name, place, a.id IS NULL AS is_new,"
    "  CASE WHEN a.id IS NULL THEN name_in_the_way(n.name) WHEN house OR NOT $1 THEN a.name END AS other"
    "  FROM unnest($2::text[]) WITH ORDINALITY n (name, place) LEFT JOIN accounts a ON a.id = account_named(n.name)),"
    " taken AS (SELECT name, other FROM asked WHERE other IS NOT NULL"
    "  UNION ALL SELECT max(name), min(name) FROM asked WHERE is_new GROUP BY name_key(name)"
    "  HAVING count(DISTINCT lower(name COLLATE \"C\")) > 1 OR (NOT $1 AND count(*) > 1)),"
    " made AS (INSERT INTO accounts (name) SELECT name FROM asked WHERE is_new AND NOT EXISTS (TABLE taken)"
    "  ORDER BY place ON CONFLICT DO NOTHING RETURNING name),"
    " audited AS (INSERT INTO audit_events (action, player) SELECT 'OPERATOR_ACCOUNT', name FROM made"
    "  UNION ALL SELECT DISTINCT 'OPERATOR_ACCOUNT_TOKEN', name FROM asked WHERE NOT is_new AND NOT EXISTS (TABLE taken))"
    " SELECT * FROM taken LIMIT 1";
// clang-format on

static const char READ_CLAIMS[] =
    "SELECT " CLAIM_COLUMNS " FROM unnest($1::text[]) WITH ORDINALITY n (name, place)"
    " JOIN accounts a ON a.id = account_named(n.name) AND NOT house ORDER BY place";

/* Only the exact name blocks a house agent. Otherwise a player could keep one out by registering a
 * look-alike. */
static const char RESERVE_HOUSE[] =
    "INSERT INTO accounts (name, house) SELECT name, true FROM unnest($1::text[]) n (name)"
    " WHERE account_named(name) IS NULL ON CONFLICT DO NOTHING";

static const char READ_HOUSE[] =
    "SELECT json_build_object('accounts', ARRAY(SELECT coalesce(id, 0) FROM unnest($1::text[]) WITH "
    "ORDINALITY"
    " n (name, place) LEFT JOIN accounts ON id = account_named(n.name) AND house ORDER BY place))";

pipeline *accounts_pipeline(const char *sql)
{
    pipeline *s = pipeline_new();
    s->lock_timeout_ms = ACCOUNT_LOCK_TIMEOUT_MS;
    pipeline_add(s, sql);
    return s;
}

void accounts_fail_unknown(const pending_request *r)
{
    bus_fail(r->responder->bus, r->origin, "not_found", NO_SUCH_PLAYER);
}

const char *accounts_make_token(pending_request *r, const PGresult *rows, int row)
{
    accounts *a = r->owner;
    token_claims claims = {.account_id = (uint32_t)cell_integer(rows, row, 0),
                           .generation = (uint32_t)cell_integer(rows, row, 1),
                           .expires_unix_s =
                               clock_unix_ms() / 1000 + a->options.settings.token_days * SECONDS_PER_DAY};
    text_copy(claims.name, sizeof(claims.name), cell_text(rows, row, 2));
    char *token = region_new(&r->memory, TOKEN_TEXT_BYTES, 1);
    token_make(service_secrets(a->options.service), TOKEN_ACCOUNT, &claims, token);
    return token;
}

static void answer_token(pending_request *r, const PGresult *rows)
{
    Pb__TokenResponse answer = PB__TOKEN_RESPONSE__INIT;
    answer.token = accounts_make_token(r, rows, 0);
    bus_reply(r->responder->bus, r->origin, &answer.base);
}

/* Takes a name and the one in its way, if there is such a row. On false, it has answered with an error. */
static bool check_free(pending_request *r, const PGresult *taken)
{
    if (PQntuples(taken) == 0)
        return true;
    const char *name = cell_text(taken, 0, 0), *other = cell_text(taken, 0, 1);
    if (strcasecmp(name, other) == 0)
        bus_fail(r->responder->bus, r->origin, "name_taken", "the name \"%s\" is taken", name);
    else
        bus_fail(r->responder->bus, r->origin, "name_taken",
                 "the name \"%s\" is too like \"%s\", which is taken", name, other);
    return false;
}

/* Old accounts may have look-alike names, so no unique index can refuse new ones. Instead, transactions that
 * make accounts take turns under a lock. */
static pipeline *begin_making_accounts(void)
{
    pipeline *s = pipeline_new();
    pipeline_add(s, "SELECT " LOCK_NAMES);
    return s;
}

/* On false, it has answered with an error. */
static bool check_names(accounts *a, bus_origin origin, const char *const *names, size_t count)
{
    problem why;
    if (count > NAMES_MAX) {
        bus_fail(a->bus, origin, "bad_request", "at most %d accounts can be made at once", NAMES_MAX);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!text_check_account_name(names[i], &why)) {
            bus_fail(a->bus, origin, "bad_name", "%s", why.text);
            return false;
        }
    }
    return true;
}

static void on_registered(pending_request *r, const pipeline *s)
{
    if (!check_free(r, pipeline_result(s, 1)))
        return;
    if (PQntuples(pipeline_last_result(s)) > 0)
        answer_token(r, pipeline_last_result(s));
    else
        bus_fail(r->responder->bus, r->origin, "name_taken", "the name has just been taken");
}

static void on_password_hashed(void *context, hash_outcome outcome, const char *hash)
{
    pending_request *r = context;
    accounts *a = r->owner;
    const Pb__RegisterRequest *request = r->request;
    if (!passwords_check_outcome(r, outcome))
        return;
    pipeline *s = begin_making_accounts();
    pipeline_add(s, FIND_NAME_IN_THE_WAY);
    pipeline_text(s, request->name);
    pipeline_add(s, REGISTER);
    pipeline_text(s, request->name);
    pipeline_text(s, hash);
    request_run(r, a->options.database, s, on_registered);
}

static void on_name_looked_up(pending_request *r, const pipeline *s)
{
    accounts *a = r->owner;
    const Pb__RegisterRequest *request = r->request;
    if (check_free(r, pipeline_last_result(s)) && passwords_check_hasher(r->owner, r->origin)) {
        r->goes_on = true;
        hasher_run(a->hasher, request->password, NULL, on_password_hashed, r);
    }
}

static void on_register(void *context, const bus_message *message)
{
    accounts *a = context;
    const Pb__RegisterRequest *request = message->body;
    if (!check_names(a, message->origin, &request->name, 1) ||
        !passwords_check_new(a, message->origin, request->password, ""))
        return;
    pipeline *s = pipeline_new();
    pipeline_add(s, FIND_NAME_IN_THE_WAY);
    pipeline_text(s, request->name);
    request_run(request_new(a->options.responder, a, message), a->options.database, s, on_name_looked_up);
}

static void on_accounts_created(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    if (!check_free(r, pipeline_result(s, 1)))
        return;
    Pb__CreateAccountsResponse answer = PB__CREATE_ACCOUNTS_RESPONSE__INIT;
    answer.tokens = region_new(&r->memory, (size_t)PQntuples(rows), sizeof(char *));
    for (int row = 0; row < PQntuples(rows); row++)
        answer.tokens[answer.n_tokens++] = accounts_make_token(r, rows, row);
    bus_reply(r->responder->bus, r->origin, &answer.base);
}

static void on_create_accounts(void *context, const bus_message *message)
{
    accounts *a = context;
    const Pb__CreateAccountsRequest *request = message->body;
    if (!check_names(a, message->origin, request->names, request->n_names))
        return;
    pipeline *s = begin_making_accounts();
    pipeline_add(s, CREATE_ACCOUNTS);
    pipeline_integer(s, request->reuse);
    pipeline_texts(s, request->names, request->n_names);
    pipeline_add(s, READ_CLAIMS);
    pipeline_texts(s, request->names, request->n_names);
    request_run(request_new(a->options.responder, a, message), a->options.database, s, on_accounts_created);
}

static void on_reserve_house(void *context, const bus_message *message)
{
    accounts *a = context;
    const Bus__ReserveHouseAccounts *request = message->body;
    if (!check_names(a, message->origin, request->names, request->n_names))
        return;
    pipeline *s = begin_making_accounts();
    pipeline_add(s, RESERVE_HOUSE);
    pipeline_texts(s, request->names, request->n_names);
    pipeline_add(s, READ_HOUSE);
    pipeline_texts(s, request->names, request->n_names);
    request_ask(a->options.responder, message, a->options.database, s, &bus__house_accounts__descriptor);
}

static void on_located(pending_request *r, const pipeline *s)
{
    accounts *a = r->owner;
    const PGresult *rows = pipeline_last_result(s);
    Bus__CharacterLocated answer = BUS__CHARACTER_LOCATED__INIT;
    if (PQntuples(rows) > 0) {
        answer.last_world = (uint32_t)cell_integer(rows, 0, 0);
        if (cell_integer(rows, 0, 1) != 0 &&
            coordinator_world_is_alive(a->options.coordinator, answer.last_world))
            answer.world = answer.last_world;
    }
    bus_reply(r->responder->bus, r->origin, &answer.base);
}

static void on_locate(void *context, const bus_message *message)
{
    accounts *a = context;
    const Bus__LocateCharacter *request = message->body;
    pipeline *s = pipeline_new();
    pipeline_add(s, "SELECT world, epoch FROM characters"
                    " WHERE account_id = coalesce(nullif($1::bigint, 0), account_named($2))");
    pipeline_integer(s, request->account);
    pipeline_text(s, request->name);
    request_run(request_new(a->options.responder, a, message), a->options.database, s, on_located);
}

accounts *accounts_new(const accounts_options *options)
{
    static const bus_handler HANDLERS[] = {
        {&pb__register_request__descriptor, on_register, false},
        {&pb__create_accounts_request__descriptor, on_create_accounts, false},
        {&bus__reserve_house_accounts__descriptor, on_reserve_house, false},
        {&bus__locate_character__descriptor, on_locate, false},
    };
    accounts *a = memory_new(1, sizeof(*a));
    *a = (accounts){.options = *options,
                    .bus = options->responder->bus,
                    .hasher = hasher_new(service_loop(options->service),
                                         (size_t)options->settings.password_memory_kib << 10)};
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
    a->access = access_new(a);
    a->erasures = erasures_new(a);
    a->exports = database_new(options->server, &(database_options){.name = "tickstone exports",
                                                                   .connections = 1,
                                                                   .queue_limit = 8,
                                                                   .timeout_ms = 25000});
    passwords_serve(a);
    moderation_serve(a);
    operator_tokens_serve(a);
    personal_data_serve(a);
    player_reports_serve(a);
    return a;
}

void accounts_free(accounts *a)
{
    hasher_free(a->hasher);
    database_free(a->exports);
    erasures_free(a->erasures);
    access_free(a->access);
    free(a);
}

size_t accounts_waiting_passwords(const accounts *a)
{
    return hasher_waiting(a->hasher);
}

void accounts_database_up(accounts *a)
{
    access_refresh(a);
}
