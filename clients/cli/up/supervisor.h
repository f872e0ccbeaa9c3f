/* Keeps a stack's processes running, and stops them in order. */
#pragma once

#include "base/vector.h"
#include "clients/cli/up/cluster.h"

#include <signal.h>

/* Stages stop in this order, so that each can still save through the next. */
typedef enum {
    STAGE_CLIENTS,
    STAGE_TICKS,
    STAGE_STORAGE,
    STAGE_DATABASE,
    STAGE_COUNT
} stop_stage;

typedef struct {
    const char *role, *instance;
    uint32_t world;
    stop_stage stage;
    bool needs_database; /* starts once the private cluster is ready */
    process_spec spec;

    pid_t pid; /* 0 while it is not running */
    uint32_t starts, quick_deaths;
    uint64_t started_ms, start_after_ms;
    bool was_ready;
} child;

typedef struct {
    VECTOR(child) children;
    VECTOR(const char *) gateway_urls;
    const char *data_dir;
    const cluster *cluster; /* NULL with an outside database */
    logger *log;
    uint64_t stop_timeout_ms; /* for each stage */
    void (*announce)(void *context);
    void *context;
    sigset_t signals;
} supervisor;

/* From here on SIGINT, SIGTERM and SIGHUP wait for supervisor_run(). */
void supervisor_hold_signals(supervisor *s);
/* Calls `announce` once all are ready. Returns the exit status after a signal, or after a child has refused
 * to start. No child is left running. */
int supervisor_run(supervisor *s);
