/* Keeps a world's arenas busy: starts duels, and cancels any that are stuck. */
#pragma once

#include "services/duel/fighters.h"

typedef struct schedule schedule;

typedef struct {
    int64_t house_duels; /* at most so many between two house agents at once */
    int64_t house_wait_ticks;
} schedule_settings;

/* The settings must outlive it. */
schedule *schedule_new(service *owner, bus_peer store, const schedule_settings *settings);
/* After service_run(). */
void schedule_free(schedule *s);

/* Once a tick. Gives how many doubles of house agents it needs, with those that it has just paired. */
uint32_t schedule_follow(schedule *s, bus_peer tick, const Bus__ArenaReport *report, const content *c,
                         const idle_agents *house);
/* Adds the queue and the duels, as last reported, to an object. */
void schedule_inspect(const schedule *s, json_t *into);
