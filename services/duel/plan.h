/* Asking a model for a plan, and taking from its answer only what the fighter was offered. */
#pragma once

#include "base/region.h"
#include "services/duel/taunt.h"
#include "tickstone/v1/update.pb-c.h"

/* A new object that gives, for each of a plan's named choices, the values open to this fighter. */
json_t *plan_choices(const content *c, const kit_set_definition *set, const Pb__Self *self);

/* The caller releases it. `opponent_attack` is "melee", "ranged" or "magic". */
llm_prompt plan_prompt(const content *c, const fight_summary *fight, const Pb__Self *self, const char *phase,
                       const char *opponent_attack, json_t *choices);

/* The plan lives in `memory`. NULL if the answer has none, or a value that was not offered. Safe on any text.
 */
Pb__Plan *plan_from_answer(const talk_rules *rules, const json_t *choices, const char *answer, region *memory,
                           problem *why);
