/* The duel service: it finds its world's tick process, has store reserve the house agents' names, and hands
 * each tick's report to the fighters and the schedule. It also hosts matches, which need none of that. */
#pragma once

#include "services/duel/matches/matches.h"
#include "services/duel/schedule.h"

typedef struct duel_service duel_service;

typedef struct {
    llm_settings llm;
    schedule_settings schedule;
    match_host_settings matches;
    int64_t house_agents;
    int64_t plan_timeout_ms;
} duel_settings;

/* NULL if the settings are wrong. They must outlive it. */
duel_service *duel_service_new(service *s, const duel_settings *settings, problem *why);
/* After service_run(). */
void duel_service_free(duel_service *d);

/* Service hooks, with the duel_service as their context. */
const char *duel_service_waiting_for(void *context);
json_t *duel_service_inspect(void *context);
void duel_service_measure(void *context);
void duel_service_drain(void *context);
