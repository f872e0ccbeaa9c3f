/* What both kinds of load share: a loop that Ctrl-C ends early, and a record of latencies. */
#pragma once

#include "base/memory.h"

#include <jansson.h>
#include <uv.h>

typedef struct {
    uv_signal_t handles[2];
} stop_signals;

/* SIGINT and SIGTERM stop the loop. */
void load_loop_open(uv_loop_t *loop, stop_signals *signals);
/* After every other handle has been closed. */
void load_loop_close(uv_loop_t *loop, stop_signals *signals);

enum {
    LATENCY_STEPS_PER_MS = 10,
    LATENCY_STEPS = 20000 * LATENCY_STEPS_PER_MS
};

/* Begin with a zeroed one. */
typedef struct {
    uint64_t count;
    uint32_t steps[LATENCY_STEPS];
} latencies;

void latencies_add(latencies *all, double ms);
/* A new object with p50, p99 and max. */
json_t *latencies_describe(const latencies *all);
