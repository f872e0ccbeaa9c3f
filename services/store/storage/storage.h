/* The coordinator's storage in PostgreSQL. Each world has a connection to itself, which no query shares. */
#pragma once

#include "service/metrics.h"
#include "services/store/commits/commits.h"
#include "services/store/database/database.h"

typedef struct postgres_storage postgres_storage;

/* `server` and `registry` must outlive it. `registry` may be NULL. */
postgres_storage *postgres_storage_new(database_server *server, metrics *registry);
storage postgres_storage_ports(postgres_storage *p);
/* The coordinator that hears the outcomes. */
void postgres_storage_serve(postgres_storage *p, coordinator *c);
/* Abandons open transactions. Free the coordinator afterwards. */
void postgres_storage_free(postgres_storage *p);

/* Adds a statement that reads every world's record, and passes its rows to coordinator_worlds_polled(). */
size_t postgres_poll_add(pipeline *s);
void postgres_poll_take(coordinator *c, const PGresult *rows, uint64_t elapsed_ms);
