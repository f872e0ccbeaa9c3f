/* What the files at the top of the store service share. */
#pragma once

#include "services/store/accounts/accounts.h"
#include "services/store/history/history.h"
#include "services/store/storage/storage.h"
#include "services/store/store.h"

struct store {
    service *service;
    responder responder;
    const store_options *options;
    coordinator *coordinator;
    postgres_storage *storage;
    /* Apart, so that a slow audit delays no login, and neither delays a commit. */
    database *health, *logins, *reads, *reports;
    accounts *accounts;
    history history;
    timer *drain_timer;
    uint64_t drain_began_ms;

    timer *poll_timer, *retention_timer;
    bool migrated, polling;
    uint32_t unanswered_polls;
    uint64_t poll_ended_ms;
    problem waiting_for; /* while the database is not up */
    char postgres_version[32];
    uint32_t postgres_pid; /* 0 if store may not read it */
};

/* Each adds its handlers to the bus. */
void peers_serve(store *st);
void content_versions_serve(store *st);

/* Starts watching the database: migrations, the poll of worlds, and the retention of replays. */
void health_start(store *st);
