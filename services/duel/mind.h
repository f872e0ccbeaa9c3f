/* A house agent's use of its model during a fight: taunts and plans, one request at a time, never waited for.
 */
#pragma once

#include "replica/replica.h"
#include "services/duel/llm/llm.h"
#include "tactics/tactics.h"
#include "tickstone/v1/command.pb-c.h"
#include "tickstone/v1/update.pb-c.h"

typedef struct mind mind;

/* What all minds share. It must outlive them. */
typedef struct {
    llm *models;
    const replica *content;
    uint32_t plan_timeout_ms; /* 0 asks for no plans */
    metric *scripted_taunts, *model_taunts;
} mind_shared;

/* Sends the agent's command: a taunt, or for the duel's record a plan and the time that its model took. */
typedef void mind_command_function(void *context, Pb__Command *order, uint32_t thinking_ms);

mind *mind_new(const mind_shared *shared, mind_command_function *send, void *context);
/* Only once its requests can no longer call back: while it is not asking, or after llm_free(). */
void mind_free(mind *m);
bool mind_is_asking(const mind *m);

/* Call with each of the agent's updates, once `view` has taken it in. */
void mind_observe(mind *m, symbol agent, const Pb__Update *update, const fight_view *view);
/* The model's plan for the present fight, or NULL. Valid until control returns to the loop. */
const Pb__Plan *mind_plan(const mind *m);
/* Adds its last taunt and its plan to an object. */
void mind_inspect(const mind *m, json_t *into);
