/* What the pools and their watchdog share. */
#pragma once

#include "service/timer.h"
#include "services/store/database/database.h"

typedef struct {
    database *pool;
    struct attempt *attempt;
    PGconn *link;
    uv_poll_t *poll;
    timer *deadline;
    /* Its application_name during a transaction. A pooler hides process ids, so this is how it is found. */
    char name[64];
    pipeline *running;
    uint32_t received;
    uint32_t unheard_checks; /* in a row, at which the server was doing nothing for `running` */
} connection;

struct database {
    database_server *server;
    database_options options;
    connection *connections;
    pipeline *queue;
    size_t waiting;
    timer *dispatcher;
};

struct database_server {
    uv_loop_t *loop;
    const char *url;
    VECTOR(database *) pools;
    uint32_t timeline;        /* the highest that has been seen */
    uint32_t wanted_timeline; /* above that while a new one is due */
};

/* Closes it, and fails its pipeline with `message`. */
void connection_drop(connection *c, const char *message);
