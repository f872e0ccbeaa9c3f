/* The keeper's storage in PostgreSQL. Each world has a connection to itself, which no query shares. */
#pragma once

#include "service/metrics.h"
#include "services/store/database.h"
#include "services/store/keeper.h"

typedef struct postgres_storage postgres_storage;

/* `url` and `registry` must outlive it. `registry` may be NULL. */
postgres_storage *postgres_storage_new(uv_loop_t *loop, const char *url, metrics *registry);
storage postgres_storage_ports(postgres_storage *p);
/* The keeper that hears the outcomes. */
void postgres_storage_serve(postgres_storage *p, keeper *k);
/* Abandons open transactions. Free the keeper afterwards. */
void postgres_storage_free(postgres_storage *p);

/* Adds a statement that reads every world's record, and passes its rows to keeper_survey(). */
size_t postgres_survey_add(script *s);
void postgres_survey_take(keeper *k, const PGresult *rows, uint64_t elapsed_ms);
