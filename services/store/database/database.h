/* PostgreSQL on the loop: a few connections behind one bounded queue. A pipeline's statements are prepared on
 * first use, take parameters only, and go out in one round trip. Connections are made when there is work, so
 * a lost one is replaced by the next pipeline. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "base/region.h"
#include "base/vector.h"

#include <libpq-fe.h>
#include <protobuf-c/protobuf-c.h>
#include <uv.h>

enum {
    STATEMENT_PARAMETERS_MAX = 20
};

/* The first keys of every advisory lock, and the second of each. The schema has the fourth, for standings. */
#define LOCK_MIGRATIONS "pg_advisory_xact_lock(7380, 1)"
#define LOCK_TAKING "pg_advisory_xact_lock(7380, 2)"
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

/* One transaction, unless it has its own BEGIN. */
struct pipeline {
    VECTOR(statement) statements;
    region memory;
    /* It carries on the transaction that the pipeline before it left open. Run it from that one's callback,
     * on a database of one connection. */
    bool continues;
    database_outcome outcome;
    problem why;
    pipeline_function *done;
    void *context;
    pipeline *previous, *next;
};

pipeline *pipeline_new(void);
/* Adds a statement and gives its index. `sql` is known by its address, so it must be a constant. */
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

typedef struct database database;

typedef struct {
    const char *url;  /* must outlive the database, as must `name` */
    const char *name; /* shown in pg_stat_activity */
    uint32_t connections;
    uint32_t queue_limit;
    uint32_t timeout_ms; /* a pipeline that takes longer fails, and its connection is dropped */
} database_options;

database *database_new(uv_loop_t *loop, const database_options *options);
/* Every pipeline that is left fails first. */
void database_free(database *d);
/* Takes the pipeline. The caller asks database_is_full() first. */
void database_run(database *d, pipeline *s, pipeline_function *done, void *context);
bool database_is_full(const database *d);
size_t database_waiting(const database *d);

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

/* The numbered migrations are compiled in. */

/* Adds statements that apply those that the database lacks, under a lock, and then read its version. They
 * change nothing in a database that is newer than the program. */
void schema_migrate(pipeline *s);
void schema_read_version(pipeline *s);
/* The database's version, from a pipeline that ended with one of those. */
uint32_t schema_found(const pipeline *s);
/* The version that this program knows. */
uint32_t schema_version(void);
