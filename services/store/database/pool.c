#include "services/store/database/database.h"

#include "base/text.h"
#include "service/timer.h"

#include <assert.h>
#include <utlist.h>

/* Plans are made for each call, since one kept from when a table was empty can be ruinous once it is full.
 * A commit must reach the disk before it is reported. A frozen store must not keep its locks. */
static const char SETUP[] =
    "SELECT set_config('plan_cache_mode', 'force_custom_plan', false), set_config('jit', 'off', false),"
    " set_config('default_transaction_isolation', 'read committed', false),"
    " set_config('client_min_messages', 'error', false), set_config('work_mem', '32MB', false),"
    " set_config('idle_in_transaction_session_timeout', '10s', false),"
    " set_config('statement_timeout', $1, false),"
    " set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)";

/* What the next result on the wire belongs to. */
typedef struct {
    const char *prepares; /* the statement that it prepares, or NULL */
    statement *statement; /* NULL if its rows are not wanted */
} expectation;

typedef struct connection connection;

/* Connecting runs on the thread pool, since looking a host up blocks. It may outlive its connection. */
typedef struct {
    uv_work_t work;
    connection *owner; /* NULL once that has gone */
    database_options options;
    PGconn *link;
} attempt;

struct connection {
    database *pool;
    attempt *attempt;
    PGconn *link;
    uv_poll_t *poll;
    timer *deadline;
    bool is_set_up;
    VECTOR(const char *) prepared;
    pipeline *running;
    VECTOR(expectation) expected;
    uint32_t received;
};

struct database {
    uv_loop_t *loop;
    database_options options;
    connection *connections;
    pipeline *queue;
    size_t waiting;
    timer *dispatcher;
};

static void dispatch(void *context);

static void note_failure(pipeline *s, database_outcome outcome, const char *message)
{
    if (s->outcome != DATABASE_DONE)
        return;
    s->outcome = outcome;
    text_copy(s->why.text, sizeof(s->why.text), message);
    s->why.text[strcspn(s->why.text, "\n")] = '\0';
}

static void note_error(pipeline *s, const PGresult *result)
{
    /* Bad data, a broken constraint, a missing table or right, a limit, a trigger's own error. */
    static const char LASTING[][3] = {"21", "22", "23", "42", "44", "54", "P0"};
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    database_outcome outcome = DATABASE_AWAY;
    for (size_t i = 0; code && i < COUNT_OF(LASTING); i++)
        if (strncmp(code, LASTING[i], 2) == 0)
            outcome = DATABASE_REJECTED;
    note_failure(s, outcome, message ? message : PQresultErrorMessage(result));
}

static void finish(pipeline *s)
{
    s->done(s->context, s);
    pipeline_free(s);
}

static pipeline *take_next(database *d)
{
    pipeline *s = d->queue;
    DL_DELETE2(d->queue, s, previous, next);
    d->waiting--;
    return s;
}

/* Those that their callbacks add get an attempt of their own. */
static void fail_queue(database *d, const char *message)
{
    for (size_t left = d->waiting; left > 0; left--) {
        pipeline *s = take_next(d);
        note_failure(s, DATABASE_AWAY, message);
        finish(s);
    }
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

static void drop(connection *c, const char *message)
{
    pipeline *s = c->running;
    if (s)
        note_failure(s, DATABASE_AWAY, message);
    if (c->poll)
        uv_close((uv_handle_t *)c->poll, free_handle);
    PQfinish(c->link);
    c->link = NULL;
    c->poll = NULL;
    c->running = NULL;
    c->is_set_up = false;
    vector_clear(&c->prepared);
    timer_stop(c->deadline);
    timer_start(c->pool->dispatcher, 0, 0);
    if (s)
        finish(s);
}

static void on_deadline(void *context)
{
    drop(context, "PostgreSQL did not answer in time");
}

static void take_result(connection *c, PGresult *result)
{
    ExecStatusType status = PQresultStatus(result);
    expectation e = c->received < c->expected.count ? c->expected.items[c->received++] : (expectation){0};
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        note_error(c->running, result);
    } else if (e.prepares) {
        *vector_push(&c->prepared) = e.prepares;
    } else if (e.statement) {
        e.statement->result = result;
        return;
    }
    PQclear(result);
}

static void on_socket(uv_poll_t *poll, int status, int events);

static void flush(connection *c)
{
    int left = PQflush(c->link);
    if (left < 0)
        drop(c, PQerrorMessage(c->link));
    else
        uv_poll_start(c->poll, UV_READABLE | (left ? UV_WRITABLE : 0), on_socket);
}

static void read_results(connection *c)
{
    /* A NULL ends each statement's results. Two in a row mean that no more are coming. */
    for (int nulls = 0; c->running && nulls < 2 && !PQisBusy(c->link);) {
        PGresult *result = PQgetResult(c->link);
        nulls = result ? 0 : nulls + 1;
        if (!result)
            continue;
        if (PQresultStatus(result) != PGRES_PIPELINE_SYNC) {
            take_result(c, result);
            continue;
        }
        PQclear(result);
        pipeline *s = c->running;
        c->running = NULL;
        c->is_set_up |= s->outcome == DATABASE_DONE;
        timer_stop(c->deadline);
        /* Closing is the one sure way to end a failed transaction, and failures are rare. */
        if (s->outcome != DATABASE_DONE && PQtransactionStatus(c->link) != PQTRANS_IDLE)
            drop(c, "");
        finish(s);
        dispatch(c->pool);
        return;
    }
}

static void on_socket(uv_poll_t *poll, int status, UNUSED int events)
{
    connection *c = poll->data;
    if (!PQconsumeInput(c->link) || status < 0) {
        drop(c, status < 0 ? "the connection to PostgreSQL broke" : PQerrorMessage(c->link));
        return;
    }
    flush(c);
    if (c->link)
        read_results(c);
}

static bool is_prepared(const connection *c, const char *sql)
{
    vector_each (each, &c->prepared)
        if (*each == sql)
            return true;
    vector_each (each, &c->expected)
        if (each->prepares == sql)
            return true;
    return false;
}

static bool send_statement(connection *c, statement *s, bool keep_rows)
{
    char name[24];
    (void)snprintf(name, sizeof(name), "%p", (const void *)s->sql);
    if (!is_prepared(c, s->sql)) {
        vector_push(&c->expected)->prepares = s->sql;
        if (!PQsendPrepare(c->link, name, s->sql, 0, NULL))
            return false;
    }
    vector_push(&c->expected)->statement = keep_rows ? s : NULL;
    return PQsendQueryPrepared(c->link, name, s->count, s->values, s->sizes, s->formats, 1);
}

static void start(connection *c, pipeline *s)
{
    c->running = s;
    c->received = 0;
    vector_clear(&c->expected);
    if (s->continues != (PQtransactionStatus(c->link) == PQTRANS_INTRANS)) {
        drop(c, "the connection to PostgreSQL was lost in mid-transaction");
        return;
    }
    bool sent = true;
    if (!c->is_set_up) {
        const char *timeout = region_printf(&s->memory, "%u", c->pool->options.timeout_ms);
        sent = send_statement(c, &(statement){.sql = SETUP, .count = 1, .values = {timeout}}, false);
    }
    vector_each (each, &s->statements)
        sent = sent && send_statement(c, each, true);
    if (!sent || !PQpipelineSync(c->link)) {
        drop(c, PQerrorMessage(c->link));
        return;
    }
    timer_start(c->deadline, c->pool->options.timeout_ms, 0);
    flush(c);
    /* libpq reads while it waits to write, so the answer may be in already. */
    if (c->link)
        read_results(c);
}

static void connect_in_background(uv_work_t *work)
{
    attempt *a = work->data;
    /* The URL comes last, so that its own parameters win. */
    const char *const keys[] = {
        "application_name", "connect_timeout", "keepalives_idle", "keepalives_interval",
        "tcp_user_timeout", "dbname",          "client_encoding", NULL};
    const char *const values[] = {a->options.name, "3", "5", "2", "10000", a->options.url, "UTF8", NULL};
    a->link = PQconnectdbParams(keys, values, 1);
}

static void ignore_notice(UNUSED void *context, UNUSED const char *message)
{
}

static bool has_link(const database *d)
{
    for (uint32_t i = 0; i < d->options.connections; i++)
        if (d->connections[i].link)
            return true;
    return false;
}

static void on_connected(uv_work_t *work, UNUSED int status)
{
    attempt *a = work->data;
    connection *c = a->owner;
    PGconn *link = a->link;
    free(a);
    if (!c) {
        PQfinish(link);
        return;
    }
    c->attempt = NULL;
    uv_poll_t *poll = memory_new(1, sizeof(*poll));
    if (PQstatus(link) != CONNECTION_OK || PQsetnonblocking(link, 1) != 0 || !PQenterPipelineMode(link) ||
        uv_poll_init(c->pool->loop, poll, PQsocket(link)) != 0) {
        free(poll);
        if (!has_link(c->pool))
            fail_queue(c->pool, PQerrorMessage(link));
        PQfinish(link);
        return;
    }
    PQsetNoticeProcessor(link, ignore_notice, NULL);
    c->link = link;
    c->poll = poll;
    poll->data = c;
    uv_poll_start(poll, UV_READABLE, on_socket);
    dispatch(c->pool);
}

static void dispatch(void *context)
{
    database *d = context;
    connection *end = d->connections + d->options.connections;
    for (connection *c = d->connections; c < end && d->queue; c++)
        if (c->link && !c->running)
            start(c, take_next(d));
    /* One attempt at a time, so that a database that hangs cannot fill the thread pool. */
    connection *unused = NULL;
    for (connection *c = d->connections; c < end; c++) {
        if (c->attempt)
            return;
        if (!c->link && !unused)
            unused = c;
    }
    if (!d->queue || !unused)
        return;
    attempt *a = unused->attempt = memory_new(1, sizeof(*a));
    *a = (attempt){.work.data = a, .owner = unused, .options = d->options};
    uv_queue_work(d->loop, &a->work, connect_in_background, on_connected);
}

database *database_new(uv_loop_t *loop, const database_options *options)
{
    database *d = memory_new(1, sizeof(*d));
    d->loop = loop;
    d->options = *options;
    d->dispatcher = timer_new(loop, dispatch, d);
    d->connections = memory_new(options->connections, sizeof(connection));
    for (connection *c = d->connections; c < d->connections + options->connections; c++) {
        c->pool = d;
        c->deadline = timer_new(loop, on_deadline, c);
    }
    return d;
}

void database_free(database *d)
{
    if (!d)
        return;
    for (connection *c = d->connections; c < d->connections + d->options.connections; c++) {
        if (c->attempt) {
            c->attempt->owner = NULL;
            uv_cancel((uv_req_t *)&c->attempt->work);
        }
        drop(c, "store is stopping");
        timer_free(c->deadline);
        vector_free(&c->prepared);
        vector_free(&c->expected);
    }
    while (d->queue)
        fail_queue(d, "store is stopping");
    timer_free(d->dispatcher);
    free(d->connections);
    free(d);
}

void database_run(database *d, pipeline *s, pipeline_function *done, void *context)
{
    assert(s->statements.count > 0);
    s->done = done;
    s->context = context;
    DL_APPEND2(d->queue, s, previous, next);
    d->waiting++;
    timer_start(d->dispatcher, 0, 0);
}

bool database_is_full(const database *d)
{
    return d->waiting >= d->options.queue_limit;
}

size_t database_waiting(const database *d)
{
    return d->waiting;
}
