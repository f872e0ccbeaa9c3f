/* The duel service's links: it finds its world's tick process, has store reserve the house agents' names, and
 * hands each tick's report to the seats and the schedule. Its matches need none of that. */
#pragma once

#include "services/duel/matches/matches.h"
#include "services/duel/schedule.h"

typedef struct host host;

typedef struct {
    llm_settings llm;
    schedule_settings schedule;
    match_host_settings matches;
    int64_t house_agents;
    int64_t plan_timeout_ms;
} host_settings;

/* NULL if the settings are wrong. They must outlive it. */
host *host_new(service *s, const host_settings *settings, problem *why);
/* After service_run(). */
void host_free(host *h);

/* Service hooks, with the host as their context. */
const char *host_waiting_for(void *context);
json_t *host_inspect(void *context);
void host_measure(void *context);
void host_drain(void *context);
