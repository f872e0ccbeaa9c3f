/* The sessions through which this service fights: one for each house agent, one for each double that lets an
 * agent fight another duel meanwhile, and one for each fighter who has a standing plan. They get the updates,
 * and send the commands, that any client does. */
#pragma once

#include "services/duel/mind.h"
#include "tickstone/bus/v1/tick.pb-c.h"

typedef struct fighter_sessions fighter_sessions;

/* A house agent, as the schedule needs to know it. */
typedef struct {
    uint32_t account;
    uint32_t double_number; /* 0 for the agent itself */
    const char *model;      /* for the leaderboard */
    uint32_t idle_ticks;
} idle_agent;

typedef VECTOR(idle_agent) idle_agents;

/* `shared` must outlive it. */
fighter_sessions *fighters_new(service *s, const mind_shared *shared);
/* After llm_free(). */
void fighters_free(fighter_sessions *all);

/* Marks every house agent to leave once it is out of its duel, unless fighters_keep_house_agent() names it
 * again. */
void fighters_dismiss_house_agents(fighter_sessions *all);
void fighters_keep_house_agent(fighter_sessions *all, uint32_t account, const agent_definition *agent);

/* The link to the tick process has come up: every session is to be opened on it. */
void fighters_connect(fighter_sessions *all, bus_peer tick);
/* Once a tick: opens and ends sessions, and opens again any that have gone quiet. */
void fighters_follow(fighter_sessions *all, const Bus__ArenaReport *report);

/* Brings doubles into the world until so many are there, or on their way, that have not yet fought. Each
 * leaves after its duel, or if it gets none. */
void fighters_call_doubles(fighter_sessions *all, uint32_t count);

/* Appends those who are in the world and in no duel. Their text is valid until control returns to the loop.
 */
void fighters_list_idle(const fighter_sessions *all, idle_agents *out);
/* A new array. */
json_t *fighters_inspect(const fighter_sessions *all);
