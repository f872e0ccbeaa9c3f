#include "services/store/database/pool.h"

#include "base/text.h"

#include <assert.h>
#include <sodium.h>
#include <utlist.h>

/* Plans are made for each call, since one kept from when a table was empty can be ruinous once it is full.
 * A commit must reach the disk before it is reported. A frozen store must not keep its locks. */
#define SETTINGS                                                                                             \
    "set_config('application_name', $1, true), set_config('statement_timeout', $2, true),"                   \
    " set_config('lock_timeout', $3, true), set_config('idle_in_transaction_session_timeout', '10s', true)," \
    " set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true),"             \
    " set_config('client_min_messages', 'error', true), set_config('work_mem', '32MB', true),"               \
    " set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)"

static const char SETUP_UNGUARDED[] = "SELECT " SETTINGS;
static const char SETUP_GUARDED[] =
    "SELECT " SETTINGS ", set_config('tickstone.operator', $5, true), require_timeline($4)";

enum {
    OPENING_STATEMENTS = 2 /* BEGIN, and the setup */
};

/* Connecting runs on the thread pool, since looking a host up blocks. It may outlive its connection. */
typedef struct attempt {
    uv_work_t work;
    connection *owner; /* NULL once that has gone */
    const char *url, *name;
    PGconn *link;
} attempt;

static void dispatch(void *context);

static void note_failure(pipeline *s, database_outcome outcome, const char *message)
{
    if (s->outcome != DATABASE_DONE)
        return;
    s->outcome = outcome;
    text_copy(s->why.text, sizeof(s->why.text), message);
    s->why.text[strcspn(s->why.text, "\n")] = '\0';
}

static void note_error(pipeline *s, const PGresult *result, bool is_its_own)
{
    /* Bad data, a broken constraint, a missing table or right, a limit, a trigger's own error. */
    static const char LASTING[][3] = {"21", "22", "23", "42", "44", "54", "P0"};
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    database_outcome outcome = DATABASE_AWAY;
    for (size_t i = 0; is_its_own && code && i < COUNT_OF(LASTING); i++)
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

void connection_drop(connection *c, const char *message)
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
    timer_stop(c->deadline);
    timer_start(c->pool->dispatcher, 0, 0);
    if (s)
        finish(s);
}

static void on_deadline(void *context)
{
    connection_drop(context, "PostgreSQL did not answer in time");
}

static void take_result(connection *c, PGresult *result)
{
    pipeline *s = c->running;
    ExecStatusType status = PQresultStatus(result);
    /* Negative for the statements that open a transaction, and past the last for its COMMIT. */
    int64_t index = (int64_t)c->received++ - (s->continues ? 0 : OPENING_STATEMENTS);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        note_error(s, result, index >= 0);
    } else if (index == -1 && !c->pool->options.unguarded) {
        s->timeline = (uint32_t)cell_integer(result, 0, PQnfields(result) - 1);
    } else if (index >= 0 && index < s->statements.count) {
        s->statements.items[index].result = result;
        return;
    }
    PQclear(result);
}

static void on_socket(uv_poll_t *poll, int status, int events);

static void flush(connection *c)
{
    int left = PQflush(c->link);
    if (left < 0)
        connection_drop(c, PQerrorMessage(c->link));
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
        timer_stop(c->deadline);
        /* Closing is the one sure way to end a failed transaction, and to leave a server that is read-only.
         */
        if (s->outcome != DATABASE_DONE)
            connection_drop(c, "");
        finish(s);
        dispatch(c->pool);
        return;
    }
}

static void on_socket(uv_poll_t *poll, int status, UNUSED int events)
{
    connection *c = poll->data;
    c->unheard_checks = 0;
    if (!PQconsumeInput(c->link) || status < 0) {
        connection_drop(c, status < 0 ? "the connection to PostgreSQL broke" : PQerrorMessage(c->link));
        return;
    }
    flush(c);
    if (c->link)
        read_results(c);
}

static bool send_statement(connection *c, const statement *s)
{
    return PQsendQueryParams(c->link, s->sql, s->count, NULL, s->values, s->sizes, s->formats, 1);
}

static bool send_opening(connection *c, pipeline *s)
{
    const database_options *options = &c->pool->options;
    statement setup = {.sql = options->unguarded ? SETUP_UNGUARDED : SETUP_GUARDED,
                       .count = options->unguarded ? 3 : 5,
                       .values = {c->name, region_printf(&s->memory, "%u", options->timeout_ms),
                                  region_printf(&s->memory, "%u", s->lock_timeout_ms),
                                  region_printf(&s->memory, "%u", c->pool->server->wanted_timeline),
                                  s->operator_name ? s->operator_name : ""}};
    return send_statement(c, &(statement){.sql = "BEGIN ISOLATION LEVEL READ COMMITTED"}) &&
           send_statement(c, &setup);
}

static void start(connection *c, pipeline *s)
{
    c->running = s;
    c->received = c->unheard_checks = 0;
    if (s->continues != (PQtransactionStatus(c->link) == PQTRANS_INTRANS)) {
        connection_drop(c, "the connection to PostgreSQL was lost in mid-transaction");
        return;
    }
    bool sent = s->continues || send_opening(c, s);
    vector_each (each, &s->statements)
        sent = sent && send_statement(c, each);
    sent = sent && (s->stays_open || send_statement(c, &(statement){.sql = "COMMIT"}));
    if (!sent || !PQpipelineSync(c->link)) {
        connection_drop(c, PQerrorMessage(c->link));
        return;
    }
    timer_start(c->deadline, c->pool->options.timeout_ms, 0);
    flush(c);
    /* libpq reads while it waits to write, so the answer may be in already. */
    if (c->link)
        read_results(c);
}

static PGconn *connect_to(const attempt *a, const char *target)
{
    /* The URL comes last, so that its own parameters win. */
    const char *const keys[] = {"application_name", "target_session_attrs", "connect_timeout",
                                "keepalives_idle",  "keepalives_interval",  "tcp_user_timeout",
                                "dbname",           "client_encoding",      NULL};
    const char *const values[] = {a->name, target, "3", "5", "2", "10000", a->url, "UTF8", NULL};
    return PQconnectdbParams(keys, values, 1);
}

static void connect_in_background(uv_work_t *work)
{
    attempt *a = work->data;
    a->link = connect_to(a, "read-write");
    /* PgBouncer greets every client as the first server that it met would, even once that has been promoted.
     * Each transaction checks for itself. */
    if (PQstatus(a->link) != CONNECTION_OK && strstr(PQerrorMessage(a->link), "session is read-only")) {
        PQfinish(a->link);
        a->link = connect_to(a, "any");
    }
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
        uv_poll_init(c->pool->server->loop, poll, PQsocket(link)) != 0) {
        free(poll);
        if (!has_link(c->pool))
            fail_queue(c->pool, PQerrorMessage(link));
        PQfinish(link);
        return;
    }
    PQsetNoticeProcessor(link, ignore_notice, NULL);
    (void)snprintf(c->name, sizeof(c->name), "%s %08x", c->pool->options.name, randombytes_random());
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
    *a = (attempt){.work.data = a, .owner = unused, .url = d->server->url, .name = d->options.name};
    uv_queue_work(d->server->loop, &a->work, connect_in_background, on_connected);
}

database_server *database_server_new(uv_loop_t *loop, const char *url)
{
    return memory_copy(&(database_server){.loop = loop, .url = url}, sizeof(database_server));
}

void database_server_free(database_server *server)
{
    assert(server->pools.count == 0);
    vector_free(&server->pools);
    free(server);
}

void database_server_close_idle(database_server *server)
{
    vector_each (each, &server->pools) {
        database *d = *each;
        for (connection *c = d->connections; c < d->connections + d->options.connections; c++)
            if (!c->running && PQtransactionStatus(c->link) == PQTRANS_IDLE)
                connection_drop(c, "");
    }
}

void database_disconnect(database *d, const char *message)
{
    for (connection *c = d->connections; c < d->connections + d->options.connections; c++)
        connection_drop(c, message);
}

database *database_new(database_server *server, const database_options *options)
{
    uv_loop_t *loop = server->loop;
    database *d = memory_new(1, sizeof(*d));
    d->server = server;
    *vector_push(&server->pools) = d;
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
        connection_drop(c, "store is stopping");
        timer_free(c->deadline);
    }
    while (d->queue)
        fail_queue(d, "store is stopping");
    uint32_t place = 0;
    while (d->server->pools.items[place] != d)
        place++;
    vector_remove(&d->server->pools, place);
    timer_free(d->dispatcher);
    free(d->connections);
    free(d);
}

void database_run(database *d, pipeline *s, pipeline_function *done, void *context)
{
    assert(s->statements.count > 0 || s->continues);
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
