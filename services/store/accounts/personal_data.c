/* Every table that holds something about a player: how an export finds its rows, and what an erasure does to
 * them. A new table that names an account needs a row here, and a system test holds that. */
#include "service/message_json.h"
#include "services/store/accounts/state.h"

enum {
    EXPORT_PAGE_ROWS = 10000 /* of each table */
};

// clang-format off
/* In every statement, $1 is the account. */
#define NAME "(SELECT name FROM accounts WHERE id = $1)"
#define BY_ID "account_id = $1"
#define IN_DUEL "$1 IN (first_account, second_account)"
#define AUDITED "lower(player COLLATE \"C\") = lower(" NAME " COLLATE \"C\")"

/* One page of a table's rows as a JSON array, less the columns in `hidden`, and whether the page is full. */
#define EXPORT(table, rows, order, hidden) \
    table, "SELECT coalesce(json_agg(to_jsonb(t) - '{" hidden "}'::text[] ORDER BY " order "), '[]'), count(*) = $2" \
    " FROM (SELECT * FROM " table " WHERE " rows " ORDER BY " order " LIMIT $2 OFFSET $2 * $3::bigint) t"
#define EXPORT_AND_DELETE(table, rows, order, hidden) \
    {EXPORT(table, rows, order, hidden), "DELETE FROM " table " WHERE " rows}

/* An erasure goes down the list, so a table comes before those that it refers to. */
static const struct {
    const char *table, *export;
    const char *erase; /* NULL if the rows stay */
} TABLES[] = {
    EXPORT_AND_DELETE("stashes", BY_ID, "kind", ""),
    EXPORT_AND_DELETE("receipts", BY_ID, "account_id", ""),
    EXPORT_AND_DELETE("escrows", BY_ID, "duel", ""),
    EXPORT_AND_DELETE("death_locks", "player_id = $1", "player_id", ""),
    EXPORT_AND_DELETE("graves", BY_ID, "world, key", ""),
    EXPORT_AND_DELETE("ground_items", "owner_account = $1", "world, key", ""),
    EXPORT_AND_DELETE("characters", BY_ID, "account_id", ""),
    EXPORT_AND_DELETE("account_addresses", BY_ID, "account_id", ""),
    /* Other players' rows name it only by id. */
    EXPORT_AND_DELETE("item_moves", BY_ID, "id", ""),
    EXPORT_AND_DELETE("matches", IN_DUEL, "id", "record"),
    EXPORT_AND_DELETE("match_counts", BY_ID, "minute", ""),
    EXPORT_AND_DELETE("vouches", BY_ID, "model", ""),
    /* A duel is the opponent's too, and its commitment covers both names. Records and replays are public. */
    {EXPORT("duels", IN_DUEL, "number", "record"), NULL},
    {EXPORT("audit_events", AUDITED, "id", "operator"),
     "UPDATE audit_events SET player = erased_name($1), details = details - 'reason' WHERE " AUDITED},
    /* No duel of the account can still be rated, so these need no lock. */
    EXPORT_AND_DELETE("ratings", "kind = 'agent' AND name = " NAME, "kit_set, clock", ""),
    {EXPORT("accounts", "id = $1", "id", "password_hash"),
     "UPDATE accounts SET name = erased_name(id), erasing = false, muted = false, created_at = erased_at,"
     " login_attempts = 0, login_attempts_since = erased_at, password_expires_at = NULL WHERE id = $1"},
};

/* Under world 0, which no tick writes to. */
static const char COUNT_ERASED_ITEMS[] =
    "INSERT INTO ledger AS l SELECT 0, item, 'erased', 0, sum(quantity) FROM"
    " (SELECT item, quantity FROM holdings WHERE account_id = $1"
    "  UNION ALL SELECT item, quantity FROM ground_items WHERE owner_account = $1) held WHERE quantity IS NOT NULL"
    " GROUP BY item ON CONFLICT (world, item, reason) DO UPDATE SET destroyed = l.destroyed + excluded.destroyed";

static const char AUDIT_ERASURE[] =
    "INSERT INTO audit_events (action, player) VALUES ('ACCOUNT_ERASED', erased_name($1))";

#define BEGIN_EXPORT(which_account, action) \
    "WITH found AS (SELECT id, name FROM accounts WHERE " which_account "), audited AS" \
    " (INSERT INTO audit_events (action, player) SELECT '" action "', name FROM found WHERE $1::bigint = 0)" \
    " SELECT id, name, rfc3339(now()) FROM found"

static const char BEGIN_OWN_EXPORT[] = BEGIN_EXPORT("id = $2 AND token_generation <= $3", "ACCOUNT_EXPORTED");
static const char BEGIN_NAMED_EXPORT[] = BEGIN_EXPORT("id = account_named($2)", "OPERATOR_EXPORT");
// clang-format on

static void add_for_account(pipeline *s, const char *sql, int64_t account)
{
    pipeline_add(s, sql);
    pipeline_integer(s, account);
}

void personal_data_erase(pipeline *s, int64_t account)
{
    add_for_account(s, COUNT_ERASED_ITEMS, account);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        if (TABLES[i].erase)
            add_for_account(s, TABLES[i].erase, account);
    add_for_account(s, AUDIT_ERASURE, account);
}

typedef struct {
    uint32_t page;
    const char *name, *time;
} export;

static void on_exported(pending_request *r, const pipeline *s)
{
    const export *asked = r->data;
    buffer json = {0};
    bool has_more = false;
    buffer_append_text(&json, "{\"name\":");
    json_append_string(&json, asked->name);
    buffer_printf(&json, ",\"exportedAt\":\"%s\",\"tables\":{", asked->time);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        buffer_printf(&json, "%s\"%s\":", i ? "," : "", TABLES[i].table);
        buffer_append_text(&json, cell_text(pipeline_result(s, i), 0, 0));
        has_more |= cell_integer(pipeline_result(s, i), 0, 1) != 0;
    }
    buffer_append_text(&json, "}");
    if (has_more)
        buffer_printf(&json, ",\"nextPage\":%u", asked->page + 1);
    buffer_append_text(&json, "}\n");
    Bus__ExportedPage answer = BUS__EXPORTED_PAGE__INIT;
    answer.json = buffer_text(&json);
    bus_reply(r->responder->bus, r->origin, &answer.base);
    buffer_free(&json);
}

static void on_export_begun(pending_request *r, const pipeline *begun)
{
    accounts *a = r->owner;
    export *asked = r->data;
    const PGresult *found = pipeline_last_result(begun);
    if (PQntuples(found) == 0) {
        accounts_fail_unknown(r);
        return;
    }
    asked->name = region_copy_text(&r->memory, cell_text(found, 0, 1));
    asked->time = region_copy_text(&r->memory, cell_text(found, 0, 2));
    pipeline *s = pipeline_new();
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        add_for_account(s, TABLES[i].export, cell_integer(found, 0, 0));
        pipeline_integer(s, EXPORT_PAGE_ROWS);
        pipeline_integer(s, asked->page);
    }
    request_run(r, a->exports, s, on_exported);
}

static pipeline *begin_export(const char *sql, uint32_t page_number)
{
    pipeline *s = accounts_pipeline(sql);
    pipeline_integer(s, page_number);
    return s;
}

static void run_export(accounts *a, const bus_message *message, pipeline *s, uint32_t page_number)
{
    pending_request *r = request_new(a->options.responder, a, message);
    r->data = region_copy(&r->memory, &(export){.page = page_number}, sizeof(export));
    request_run(r, a->exports, s, on_export_begun);
}

static void on_export_own(void *context, const bus_message *message)
{
    const Bus__ExportOwnAccount *request = message->body;
    pipeline *s = begin_export(BEGIN_OWN_EXPORT, request->page);
    pipeline_integer(s, request->identity ? request->identity->account : 0);
    pipeline_integer(s, request->identity ? request->identity->token_generation : 0);
    run_export(context, message, s, request->page);
}

static void on_export_named(void *context, const bus_message *message)
{
    const Pb__ExportPlayerRequest *request = message->body;
    pipeline *s = begin_export(BEGIN_NAMED_EXPORT, request->page);
    pipeline_text(s, request->name);
    run_export(context, message, s, request->page);
}

void personal_data_serve(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&bus__export_own_account__descriptor, on_export_own, false},
        {&pb__export_player_request__descriptor, on_export_named, false},
    };
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
}
