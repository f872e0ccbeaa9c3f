/* PostgreSQL on the loop: pools of a few connections, each behind one bounded queue. A pipeline's statements
 * take parameters only, and go out in one round trip. Connections are made when there is work, so a lost one
 * is replaced by the next pipeline. Nothing is kept in a session between transactions, so a pooler may stand
 * in between. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "base/region.h"
#include "base/vector.h"
#include "service/log.h"

#include <libpq-fe.h>
#include <protobuf-c/protobuf-c.h>
#include <uv.h>

enum {
    STATEMENT_PARAMETERS_MAX = 20
};

/* The first keys of every advisory lock, and the second of each. The schema has the fourth, for standings. */
#define LOCK_MIGRATIONS "pg_advisory_xact_lock(7380, 1)"
#define LOCK_NAMES "pg_advisory_xact_lock(7380, 2)"
#define LOCK_RATINGS "pg_advisory_xact_lock(7380, 3)"
#define LOCK_CONTENT "pg_advisory_xact_lock(7380, 5)"

typedef struct {
    const char *sql;
    int count;
    const char *values[STATEMENT_PARAMETERS_MAX];
    int sizes[STATEMENT_PARAMETERS_MAX];
    int formats[STATEMENT_PARAMETERS_MAX];
    PGresult *result; /* in binary form */
} statement;

typedef enum {
    DATABASE_DONE,
    DATABASE_AWAY,    /* worth trying again; it may or may not have been committed */
    DATABASE_REJECTED /* nothing was changed, and the same would be rejected again */
} database_outcome;

typedef struct pipeline pipeline;
/* Called once, never from inside database_run(). The pipeline and its results are freed when it returns. */
typedef void pipeline_function(void *context, const pipeline *s);

/* One transaction, or one part of it. */
struct pipeline {
    VECTOR(statement) statements;
    region memory;
    /* One that stays open is followed, from its callback and on a pool of one connection, by one that
     * continues. */
    bool stays_open, continues;
    uint32_t lock_timeout_ms;  /* the longest wait for any one lock; 0 for the pool's time-out */
    const char *operator_name; /* whom its audit events name; NULL for nobody */
    uint32_t timeline;         /* that it ran on, unless it continues or its pool is unguarded */
    database_outcome outcome;
    problem why;
    pipeline_function *done;
    void *context;
    pipeline *previous, *next;
};

pipeline *pipeline_new(void);
/* Adds a statement and gives its index. `sql` is not copied. */
size_t pipeline_add(pipeline *s, const char *sql);
/* Each gives the last statement its next parameter, which is copied. NULL text is NULL. */
void pipeline_text(pipeline *s, const char *text);
void pipeline_integer(pipeline *s, int64_t value);
void pipeline_real(pipeline *s, double value);
void pipeline_bytes(pipeline *s, const void *bytes, size_t size);
const PGresult *pipeline_result(const pipeline *s, size_t index);
/* The rows of the last statement. */
const PGresult *pipeline_last_result(const pipeline *s);
void pipeline_free(pipeline *s);

/* The writable server that a URL leads to, which a failover changes. */
typedef struct database_server database_server;

/* `url` must outlive it. */
database_server *database_server_new(uv_loop_t *loop, const char *url);
/* After its pools. */
void database_server_free(database_server *server);
/* Closes the connections that are not in use, which may have fared as one that has just failed. */
void database_server_close_idle(database_server *server);

/* A pool. */
typedef struct database database;

typedef struct {
    const char *name; /* shown in pg_stat_activity; it starts with "tickstone ", and must outlive the pool */
    uint32_t connections;
    uint32_t queue_limit;
    uint32_t timeout_ms; /* a pipeline that takes longer fails, and its connection is dropped */
    bool unguarded; /* its pipelines need neither the schema nor a writable server on the current timeline */
} database_options;

database *database_new(database_server *server, const database_options *options);
/* Every pipeline that is left fails first. */
void database_free(database *d);
/* Takes the pipeline. The caller asks database_is_full() first. */
void database_run(database *d, pipeline *s, pipeline_function *done, void *context);
bool database_is_full(const database *d);
size_t database_waiting(const database *d);
/* Fails the pipelines that are running, and closes every connection. */
void database_disconnect(database *d, const char *message);

/* Replaces connections that have gone silent, and ends sessions that sit on locks. */
typedef struct watchdog watchdog;

/* `pool` is unguarded, and its owner notices when it goes silent itself. Sessions of other programs are ended
 * only with `ends_idle_blockers`. */
watchdog *watchdog_new(database *pool, logger *log, bool ends_idle_blockers);
/* After its pool. */
void watchdog_free(watchdog *w);
/* A session whose lock a commit was last seen waiting for, or NULL. */
const char *watchdog_blocker(const watchdog *w);

/* A timeline is a stretch of the database's life in which it has lost no commit. Guarded pipelines fail from
 * the end of one until the next has been begun. */

/* Adds a statement, for an unguarded pool, that begins a timeline if one is due. Gives its index. */
size_t timeline_follow(pipeline *s, const database_server *server);
/* Takes that statement's committed result, and gives the timeline. */
uint32_t timeline_take(database_server *server, const PGresult *followed);
/* Commits of that timeline have turned out to be lost. */
void timeline_end(database_server *server, uint32_t timeline);

/* Values travel in PostgreSQL's binary form: cells of a result, and arrays that carry many rows as one
 * parameter. */

/* A NULL cell gives 0, false or "". Integers are of any width, and a boolean is one. */
int64_t cell_integer(const PGresult *rows, int row, int column);
double cell_real(const PGresult *rows, int row, int column);
/* For text and json, but not jsonb. The result owns it. */
const char *cell_text(const PGresult *rows, int row, int column);
/* A message from a cell that holds its JSON, in `memory`. */
void *cell_message(const PGresult *rows, int row, int column, const ProtobufCMessageDescriptor *type,
                   region *memory, problem *why);

/* Rows for unnest(), gathered as one array for each column. */
typedef struct {
    const char *types; /* a letter a column: i integer, l bigint, b boolean, t text, y bytea */
    buffer columns[STATEMENT_PARAMETERS_MAX];
    size_t next_column;
    size_t count;
    buffer scratch;
} row_set;

/* Each fills the next column; after the last, a new row begins. Start from `(row_set){.types = "it"}`. */
void rows_integer(row_set *r, int64_t value);
void rows_text(row_set *r, const char *text);
void rows_bytes(row_set *r, const void *bytes, size_t size);

/* An array within a row goes in a text column as a literal, which the statement casts. Elements go between
 * begin and end, and a NULL text or a `rows_list_null` is NULL. */
void rows_list_begin(row_set *r);
void rows_list_integer(row_set *r, uint64_t value);
void rows_list_text(row_set *r, const char *text);
void rows_list_null(row_set *r);
void rows_list_end(row_set *r);

/* Makes the columns the next parameters of the pipeline's last statement, and frees the rows. */
void pipeline_rows(pipeline *s, row_set *r);
/* Gives the pipeline's last statement a text[] as its next parameter. */
void pipeline_texts(pipeline *s, const char *const *texts, size_t count);
/* For rows that are not to be used after all. */
void rows_free(row_set *r);

/* The numbered migrations are compiled in. */

/* Adds statements that apply those that the database lacks, under a lock, and then read its version. They
 * change nothing in a database that is newer than the program. */
void schema_migrate(pipeline *s);
void schema_read_version(pipeline *s);
/* The database's version, from the last statement of one of those. */
uint32_t schema_found(const PGresult *version);
/* The version that this program knows. */
uint32_t schema_version(void);
