/* A command's link to a stack's database, for SQL and for running pg_dump and pg_restore on it. */
#pragma once

#include "clients/cli/backup/archive.h"
#include "clients/cli/cli.h"
#include "clients/cli/up/cluster.h"

#include <libpq-fe.h>

/* Where a stack keeps what it stores. */
typedef struct {
    const char *data_dir, *secrets_dir, *database_url, *postgres_bin;
} storage_options;

/* The rows for a struct whose member `storage` is those. */
#define STORAGE_SETTINGS(type)                                                      \
    SETTING_TEXT(type, storage.data_dir, "data-dir", "DIR", CLI_DEFAULT_DATA_DIR,   \
                 "The folder for the database and secrets"),                        \
        SETTING_TEXT(type, storage.secrets_dir, "secrets-dir", "DIR", NULL,         \
                     "The secrets folder, if not DATA_DIR/secrets"),                \
        SETTING_SECRET(type, storage.database_url, "database-url", "URL",           \
                       "A PostgreSQL database, in place of the data folder's own"), \
        SETTING_TEXT(type, storage.postgres_bin, "postgres-bin", "DIR", NULL,       \
                     "Where PostgreSQL's programs are, if not found")

const char *storage_secrets_folder(const storage_options *o, region *memory);

/* Start from one that has only `options` and `memory`, and close it whether or not it opened. */
typedef struct {
    const storage_options *options;
    region *memory;
    const char *url;
    PGconn *connection;
    cluster cluster;
    pid_t server;  /* of a private cluster that the link started, or 0 */
    pid_t program; /* pg_dump or pg_restore while it runs, or 0 */
} database_link;

bool link_connect(database_link *l, const char *url, problem *why);
/* Starts the private cluster in a folder, after making it if there is none, and connects to it. */
bool link_start_cluster(database_link *l, const char *folder, problem *why);
void link_close(database_link *l);

/* The first cell of a statement's result, or "" if it has none; NULL if it fails. `values` ends with NULL. */
const char *link_ask(database_link *l, const char *sql, const char *const *values, problem *why);
/* Records an audit event about a backup file, with its summary or else the failure. */
bool link_audit(database_link *l, const char *action, const char *file, const archive_summary *summary,
                const char *failure, problem *why);

/* Starts pg_dump or pg_restore on the database. `words` has its name and flags, and ends with NULL. A
 * descriptor may be 0 for none. Its messages go to our stderr. */
bool link_start_program(database_link *l, const char *const *words, int input_fd, int results_fd,
                        problem *why);
/* Whether that program succeeded. */
bool link_await_program(database_link *l, const char *name, problem *why);
