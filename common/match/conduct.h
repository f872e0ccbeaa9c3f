/* Who really decided for one side of a duel, tick by tick: the fighter itself, a plan, or the house tactics
 * with no plan to follow. */
#pragma once

#include "match/terms.h"

/* The model that a house agent's record names when no language model had a part. */
#define HOUSE_TACTICS_MODEL "house-tactics"

enum {
    CONDUCT_PLANS_MAX = 16 /* later ones are only counted */
};

typedef struct {
    uint32_t tick; /* of the fight, from 0 */
    duel_plan plan;
} used_plan;

/* Begin with a zeroed one. The three counts of ticks add up to the fight's. */
typedef struct {
    uint32_t own_ticks, plan_ticks, house_ticks;
    uint32_t decisions; /* ticks in which the fighter gave a command of its own */
    uint64_t thinking_ms;
    uint32_t plan_count;
    used_plan plans[CONDUCT_PLANS_MAX];

    duel_plan last_plan;
    bool has_decided; /* in the coming tick */
} side_conduct;

/* The fighter has given a command that steers the coming tick. */
void conduct_note_decision(side_conduct *c, uint32_t thinking_ms);
/* Call it once for each tick of the fight. `standing` is what the house tactics follow for this side, or NULL
 * if they do not fight for it. */
void conduct_end_tick(side_conduct *c, const duel_plan *standing);

/* Whether anything but the house tactics had a part in the fight. */
static inline bool conduct_shows_influence(const side_conduct *c)
{
    return c->decisions > 0 || c->plan_ticks > 0;
}
