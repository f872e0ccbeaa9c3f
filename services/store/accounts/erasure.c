/* Erasing an account, in two steps. The request closes it: it is banned, and loses its password and tokens.
 * Its world then lets the character go by the usual rules, so that erasing is no way out of a fight or a
 * stake. Once no running world or match holds anything of it, one transaction removes its rows. A restart
 * loses neither step. */
#include "services/store/accounts/state.h"
#include "tickstone/v1/account.pb-c.h"

enum {
    RETRY_MS = 100, /* while someone waits for an answer */
    PATIENCE_MS = 10000
};

// clang-format off
#define CLOSE(which_account, action) \
    "WITH changed AS (UPDATE accounts SET erased_at = now(), erasing = true, banned = true, banned_until = NULL," \
    "  muted_until = NULL, password_hash = NULL, token_generation = next_generation(token_generation)" \
    "  WHERE " which_account " RETURNING id, name)" AUDIT_CHANGED("'" action "'") " SELECT id FROM changed"

static const char CLOSE_OWN[] = CLOSE("id = $1 AND password_hash = $2", "ERASE_REQUESTED");
/* Asking again for one that is being erased waits for it again. */
static const char CLOSE_NAMED[] = CLOSE("id = account_named($1) AND NOT house", "OPERATOR_ERASE")
    " UNION ALL SELECT id FROM accounts WHERE erasing AND lower(name COLLATE \"C\") = lower($1 COLLATE \"C\")";

#define WORLDS_WITH_BELONGINGS(account) \
    "(SELECT world FROM graves WHERE account_id = " account \
    " UNION ALL SELECT world FROM ground_items WHERE owner_account = " account ")"
/* The result of a match that is still open would rate the account under its name. */
#define IS_FREE(account) \
    "NOT EXISTS (SELECT FROM matches WHERE state <> 'lapsed' AND " account " IN (first_account, second_account)) AND " \
    "NOT EXISTS (SELECT FROM characters WHERE account_id = " account " AND epoch IS NOT NULL) AND NOT EXISTS" \
    " (SELECT FROM worlds WHERE state = 'open' AND id IN " WORLDS_WITH_BELONGINGS(account) ")"
#define CHOSEN "nullif(current_setting('tickstone.erasing'), '')::integer"

/* A world may be taking the character, or opening with its grave, at this moment. So one account is chosen, then
 * all that such a world would lock is locked, and then it is looked at again. */
static const char *const CHOOSE[] = {
    "SELECT set_config('tickstone.erasing', coalesce((SELECT id::text FROM accounts a WHERE erasing AND "
    IS_FREE("a.id") " ORDER BY random() LIMIT 1 FOR UPDATE SKIP LOCKED), ''), true)",
    "SELECT FROM worlds WHERE state <> 'open' AND id IN " WORLDS_WITH_BELONGINGS(CHOSEN) " ORDER BY id FOR UPDATE",
    "SELECT FROM characters WHERE account_id = " CHOSEN " AND epoch IS NULL FOR UPDATE",
    "SELECT id FROM accounts a WHERE id = " CHOSEN " AND " IS_FREE("a.id"),
};
// clang-format on

typedef struct {
    bus_origin origin;
    int64_t account;
    uint64_t deadline_ms;
    bool is_covered; /* the round under way began after its account was closed */
} asker;

struct erasures {
    accounts *accounts;
    database *database;
    timer *timer;
    VECTOR(asker) askers;
    bool is_busy, erases_one;
};

static bool has_account(const PGresult *rows, int64_t account)
{
    for (int row = 0; row < PQntuples(rows); row++)
        if (cell_integer(rows, row, 0) == account)
            return true;
    return false;
}

/* `unfinished` is NULL if the round failed. */
static void end_round(erasures *all, const PGresult *unfinished)
{
    uint32_t kept = 0;
    vector_each (each, &all->askers) {
        Pb__EraseResponse answer = PB__ERASE_RESPONSE__INIT;
        answer.finished = unfinished && each->is_covered && !has_account(unfinished, each->account);
        if (answer.finished || clock_monotonic_ms() >= each->deadline_ms)
            access_answer_in_force(all->accounts, each->origin, &answer.base);
        else
            all->askers.items[kept++] = *each;
    }
    all->askers.count = kept;
    all->is_busy = false;
    if (kept > 0 || (unfinished && all->erases_one))
        timer_start(all->timer, unfinished && all->erases_one ? 0 : RETRY_MS, 0);
}

/* False if the round is over. */
static bool check(erasures *all, const pipeline *s)
{
    const responder *from = all->accounts->options.responder;
    if (from->stopping)
        return false;
    if (s->outcome == DATABASE_REJECTED)
        log_error(from->log, "an account cannot be erased: %s", s->why.text);
    if (s->outcome != DATABASE_DONE)
        end_round(all, NULL);
    return s->outcome == DATABASE_DONE;
}

static void tell_worlds_to_forget(bus *b, uint32_t account)
{
    Bus__ForgetAccount message = BUS__FORGET_ACCOUNT__INIT;
    message.account = account;
    for (bus_peer p = BUS_NO_PEER; (p = bus_next_peer(b, p));)
        if (strcmp(bus_peer_info(b, p)->role, "tick") == 0)
            bus_send(b, p, &message.base, 0);
}

static void on_erased(void *context, const pipeline *s)
{
    erasures *all = context;
    if (!check(all, s))
        return;
    const PGresult *unfinished = pipeline_last_result(s);
    for (int row = 0; row < PQntuples(unfinished); row++)
        tell_worlds_to_forget(all->accounts->bus, (uint32_t)cell_integer(unfinished, row, 0));
    end_round(all, unfinished);
}

static void on_chosen(void *context, const pipeline *chosen)
{
    erasures *all = context;
    if (!check(all, chosen))
        return;
    pipeline *s = pipeline_new();
    s->continues = true;
    all->erases_one = PQntuples(pipeline_last_result(chosen)) > 0;
    if (all->erases_one)
        personal_data_erase(s, cell_integer(pipeline_last_result(chosen), 0, 0));
    pipeline_add(s, "SELECT id FROM accounts WHERE erasing");
    database_run(all->database, s, on_erased, all);
}

static void begin_round(void *context)
{
    erasures *all = context;
    all->is_busy = true;
    vector_each (each, &all->askers)
        each->is_covered = true;
    pipeline *s = accounts_pipeline(CHOOSE[0]);
    s->stays_open = true;
    for (size_t i = 1; i < COUNT_OF(CHOOSE); i++)
        pipeline_add(s, CHOOSE[i]);
    database_run(all->database, s, on_chosen, all);
}

void erasures_resume(erasures *all)
{
    if (!all->is_busy)
        timer_start(all->timer, 0, 0);
}

static void on_closed(pending_request *r, const pipeline *s)
{
    accounts *a = r->owner;
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0) {
        (r->data ? passwords_fail_wrong : accounts_fail_unknown)(r);
        return;
    }
    *vector_push(&a->erasures->askers) = (asker){.origin = r->origin,
                                                 .account = cell_integer(rows, 0, 0),
                                                 .deadline_ms = clock_monotonic_ms() + PATIENCE_MS};
    access_refresh(a);
    erasures_resume(a->erasures);
}

static void close_own(pending_request *r)
{
    passwords_run_if_unchanged(r, CLOSE_OWN, on_closed);
}

static void on_erase_own(void *context, const bus_message *message)
{
    const Bus__EraseOwnAccount *request = message->body;
    passwords_check(context, message, "", request->identity, request->password, close_own);
}

static void on_erase_named(void *context, const bus_message *message)
{
    accounts *a = context;
    pipeline *s = accounts_pipeline(CLOSE_NAMED);
    pipeline_text(s, ((const Pb__ErasePlayerRequest *)message->body)->name);
    request_run(request_new(a->options.responder, a, message), a->options.database, s, on_closed);
}

erasures *erasures_new(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&bus__erase_own_account__descriptor, on_erase_own, false},
        {&pb__erase_player_request__descriptor, on_erase_named, false},
    };
    erasures *all = memory_new(1, sizeof(*all));
    all->accounts = a;
    all->database = database_new(a->options.server, &(database_options){.name = "tickstone erasures",
                                                                        .connections = 1,
                                                                        .queue_limit = 1,
                                                                        .timeout_ms = 120000});
    all->timer = timer_new(service_loop(a->options.service), begin_round, all);
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
    return all;
}

void erasures_free(erasures *all)
{
    database_free(all->database);
    timer_free(all->timer);
    vector_free(&all->askers);
    free(all);
}
