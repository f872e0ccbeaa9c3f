/* What the store service's files share. */
#pragma once

#include "services/store/postgres_storage.h"
#include "services/store/store.h"
#include "services/store/values.h"

typedef struct hasher hasher;

struct store {
    service *service;
    bus *bus;
    logger *log;
    const store_options *options;
    keeper *keeper;
    postgres_storage *storage;
    /* Apart, so that a slow audit delays no login, and neither delays a commit. */
    database *health, *accounts, *reads, *reports;
    hasher *hasher;
    timer *drain_timer;
    uint64_t drain_began_ms;
    bool stopping;

    timer *survey_timer, *retention_timer;
    bool migrated, surveying, database_up;
    uint32_t unanswered_surveys;
    uint64_t survey_ended_ms;
    problem waiting_for; /* while the database is not up */
    char postgres_version[32];
    uint32_t postgres_pid; /* 0 if store may not read it */
};

/* A request that waits for the database. */
typedef struct call call;
typedef void call_function(call *c, const script *s);

struct call {
    store *store;
    bus_origin origin;
    const void *request; /* a copy */
    region memory;
    call_function *then;
    bool goes_on;
    const ProtobufCMessageDescriptor *answer_type; /* for call_answer_json() */
    const char *error_code, *error_message;        /* likewise, for when there is no row */
    void *data;                                    /* the handler's own, in `memory` */
};

call *call_new(store *st, const bus_message *message);
/* Takes the script. `then` runs if it succeeds; otherwise the asker hears why. After `then` the call is
 * freed, unless that ran another script or set `goes_on`. */
void call_run(call *c, database *d, script *s, call_function *then);
void call_free(call *c);
/* Answers with the `answer_type` whose JSON is the last statement's first cell. */
void call_answer_json(call *c, const script *s);
/* The whole of a request whose script always gives such a cell. */
void call_ask(store *st, const bus_message *message, database *d, script *s,
              const ProtobufCMessageDescriptor *answer_type);
/* Logs, and answers, that a stored row does not fit its message. */
void call_refuse_damaged(call *c, const problem *why);
/* The rows of the last statement. */
const PGresult *call_rows(const script *s);

/* Each adds its handlers to the bus. */
void accounts_serve(store *st);
void history_serve(store *st);
void operator_serve(store *st);
void peers_serve(store *st);
void versions_serve(store *st);

/* Starts watching the database: migrations, the survey of worlds, and the retention of replays. */
void health_start(store *st);
