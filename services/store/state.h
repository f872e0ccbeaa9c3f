/* What the files at the top of the store service share. */
#pragma once

#include "services/store/accounts/accounts.h"
#include "services/store/history/history.h"
#include "services/store/moves/moves.h"
#include "services/store/storage/storage.h"
#include "services/store/store.h"

struct store {
    service *service;
    responder responder;
    const store_options *options;
    coordinator *coordinator;
    postgres_storage *storage;
    database_server *server;
    watchdog *watchdog;
    /* Apart, so that a slow audit delays no login, and neither delays a commit. */
    database *health, *migrations, *logins, *reads, *reports;
    accounts *accounts;
    history history;
    item_history *item_history;
    match_results *match_results;
    match_directory *match_directory;
    timer *drain_timer;
    uint64_t drain_began_ms;

    timer *poll_timer, *retention_timer;
    bool migrated, migrating, polling;
    uint32_t timeline;
    uint32_t unanswered_polls, migrating_polls;
    uint64_t poll_ended_ms;
    problem waiting_for; /* while the database is not up */
    problem stall;       /* what health_waiting_for() last gave */
    char postgres_version[32];
    uint32_t postgres_pid; /* 0 if store may not read it */
};

/* Each adds its handlers to the bus. */
void peers_serve(store *st);
void content_versions_serve(store *st);
void assets_serve(store *st);

/* Starts watching the database: migrations, the poll of worlds, and the retention of replays. */
void health_start(store *st);
/* NULL while store is ready: the database is up, and some world can commit, unless none is trying to. */
const char *health_waiting_for(store *st);
/* False unless the world's commits have stalled. */
bool health_describe_stall(const store *st, const world_view *view, problem *out);
