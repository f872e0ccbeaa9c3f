/* PostgreSQL on the loop: a few connections behind one bounded queue. A script's statements are prepared on
 * first use, take parameters only, and go out in one round trip. Connections are made when there is work, so
 * a lost one is replaced by the next script. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "base/region.h"
#include "base/vector.h"
#include "services/store/transaction.h"

#include <libpq-fe.h>
#include <uv.h>

enum {
    STEP_PARAMETERS_MAX = 20
};

/* The first keys of every advisory lock, and the second of each. The schema has the fourth, for standings. */
#define LOCK_MIGRATIONS "pg_advisory_xact_lock(7380, 1)"
#define LOCK_TAKING "pg_advisory_xact_lock(7380, 2)"
#define LOCK_RATINGS "pg_advisory_xact_lock(7380, 3)"
#define LOCK_CONTENT "pg_advisory_xact_lock(7380, 5)"

typedef struct {
    const char *sql;
    int count;
    const char *values[STEP_PARAMETERS_MAX];
    int sizes[STEP_PARAMETERS_MAX];
    int formats[STEP_PARAMETERS_MAX];
    PGresult *result; /* in binary form */
} step;

typedef struct script script;
/* Called once, never from inside database_run(). The script and its results are freed when it returns. */
typedef void script_function(void *context, const script *s);

/* One transaction, unless it has its own BEGIN. */
struct script {
    VECTOR(step) steps;
    region memory;
    /* It carries on the transaction that the script before it left open. Run it from that one's callback, on
     * a database of one connection. */
    bool continues;
    storage_outcome outcome;
    char code[6]; /* SQLSTATE, if the server refused it */
    problem why;
    script_function *done;
    void *context;
    script *previous, *next;
};

script *script_new(void);
/* Adds a statement and gives its index. `sql` is known by its address, so it must be a constant. */
size_t script_add(script *s, const char *sql);
/* Each gives the last statement its next parameter, which is copied. NULL text is NULL. */
void script_text(script *s, const char *text);
void script_integer(script *s, int64_t value);
void script_real(script *s, double value);
void script_bytes(script *s, const void *bytes, size_t size);
const PGresult *script_result(const script *s, size_t index);
void script_free(script *s);

typedef struct database database;

typedef struct {
    const char *url;  /* must outlive the database, as must `name` */
    const char *name; /* shown in pg_stat_activity */
    uint32_t connections;
    uint32_t queue_limit;
    uint32_t timeout_ms; /* a script that takes longer fails, and its connection is dropped */
} database_options;

database *database_new(uv_loop_t *loop, const database_options *options);
/* Every script that is left fails first. */
void database_free(database *d);
/* Takes the script. The caller asks database_is_full() first. */
void database_run(database *d, script *s, script_function *done, void *context);
bool database_is_full(const database *d);
size_t database_waiting(const database *d);
