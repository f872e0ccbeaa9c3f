/* Finds what no time-out would find soon enough, by looking at pg_stat_activity from a connection that works.
 *
 * A proxy can acknowledge TCP while nothing gets through. Store then waits for an answer that the server is
 * not working on, and the server waits for store, with the transaction's locks held. A slow statement is told
 * from that by the server being busy with it. */
#include "services/store/database/pool.h"

enum {
    PERIOD_MS = 500,
    /* More than one, since an answer may be on its way just as the server is seen idle. */
    UNHEARD_CHECKS_MAX = 4
};

#define SESSIONS                                                                                    \
    "(SELECT *, application_name LIKE 'tickstone %' AS ours FROM pg_stat_activity WHERE datname = " \
    "current_database())"

static const char READ_WORKING[] = "SELECT application_name::text FROM " SESSIONS
                                   " s WHERE ours AND wait_event_type IS DISTINCT FROM 'Client'";

/* PostgreSQL's own limit on idle transactions does not count one that is cut off in the middle of a pipeline.
 * A session that is running a statement is never ended: it may be an operator's VACUUM, or a migration. */
// clang-format off
static const char END_BLOCKERS[] =
    "WITH sessions AS MATERIALIZED " SESSIONS ","
    " waits AS (SELECT unnest(pg_blocking_pids(pid)) AS pid, application_name LIKE 'tickstone commits%' AS of_commit"
    "  FROM sessions WHERE ours AND wait_event_type = 'Lock'),"
    " blockers AS (SELECT pid, bool_or(of_commit) AS of_commit FROM waits GROUP BY pid),"
    " judged AS (SELECT pid, application_name, of_commit, state_change < now() - interval '3 s'"
    "  AND (usename = current_user OR current_setting('is_superuser')::boolean)"
    "  AND CASE WHEN NOT ours THEN $1 AND of_commit AND state = 'idle in transaction'"
    "   ELSE wait_event_type = 'Client' AND (of_commit IS NOT NULL"
    "    OR (backend_xid IS NOT NULL AND state_change < now() - interval '10 s')) END AS is_due"
    "  FROM sessions LEFT JOIN blockers USING (pid))"
    " SELECT pid, application_name::text, CASE WHEN is_due THEN pg_terminate_backend(pid) END"
    " FROM judged WHERE is_due OR of_commit";
// clang-format on

struct watchdog {
    database *pool;
    logger *log;
    bool ends_idle_blockers, checking, was_rejected;
    timer *timer;
    problem blocker;
};

static bool is_listed(const PGresult *names, const char *name)
{
    for (int row = 0; row < PQntuples(names); row++)
        if (strcmp(cell_text(names, row, 0), name) == 0)
            return true;
    return false;
}

static void drop_unheard(const watchdog *w, database *d, const PGresult *working)
{
    for (connection *c = d->connections; c < d->connections + d->options.connections; c++) {
        c->unheard_checks = c->running && !is_listed(working, c->name) ? c->unheard_checks + 1 : 0;
        if (c->unheard_checks < UNHEARD_CHECKS_MAX)
            continue;
        log_warning(w->log, "the connection \"%s\" has gone silent, and is replaced", c->name);
        connection_drop(c, "the connection to PostgreSQL went silent");
    }
}

static void on_checked(void *context, const pipeline *s)
{
    watchdog *w = context;
    w->checking = false;
    w->blocker.text[0] = '\0';
    if (s->outcome == DATABASE_REJECTED && !w->was_rejected)
        log_warning(w->log, "silent connections and idle sessions cannot be looked for: %s", s->why.text);
    w->was_rejected = s->outcome == DATABASE_REJECTED;
    if (s->outcome != DATABASE_DONE)
        return;
    const PGresult *blockers = pipeline_last_result(s);
    for (int row = 0; row < PQntuples(blockers); row++) {
        problem_set(&w->blocker, "PostgreSQL session %d (%s)", (int)cell_integer(blockers, row, 0),
                    cell_text(blockers, row, 1));
        if (cell_integer(blockers, row, 2))
            log_warning(w->log, "%s was ended, since it sat idle with locks that store needs",
                        w->blocker.text);
    }
    /* By index, since a pipeline that fails may lead to a new pool. */
    const database_server *server = w->pool->server;
    for (size_t i = 0; i < server->pools.count; i++)
        drop_unheard(w, server->pools.items[i], pipeline_result(s, 0));
}

static void check(void *context)
{
    watchdog *w = context;
    if (w->checking)
        return;
    w->checking = true;
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_WORKING);
    pipeline_add(s, END_BLOCKERS);
    pipeline_integer(s, w->ends_idle_blockers);
    database_run(w->pool, s, on_checked, w);
}

watchdog *watchdog_new(database *pool, logger *log, bool ends_idle_blockers)
{
    watchdog *w = memory_new(1, sizeof(*w));
    *w = (watchdog){.pool = pool,
                    .log = log,
                    .ends_idle_blockers = ends_idle_blockers,
                    .timer = timer_new(pool->server->loop, check, w)};
    timer_start(w->timer, PERIOD_MS, PERIOD_MS);
    return w;
}

void watchdog_free(watchdog *w)
{
    timer_free(w->timer);
    free(w);
}

const char *watchdog_blocker(const watchdog *w)
{
    return w->blocker.text[0] ? w->blocker.text : NULL;
}
