#include "match/conduct.h"

void conduct_note_decision(side_conduct *c, uint32_t thinking_ms)
{
    c->has_decided = true;
    c->thinking_ms += thinking_ms;
}

/* With no approach set, the tactics take the balanced one. */
static duel_approach approach_of(const duel_plan *plan)
{
    return plan->approach == APPROACH_UNSET ? APPROACH_BALANCED : plan->approach;
}

static bool plans_agree(const duel_plan *a, const duel_plan *b)
{
    return approach_of(a) == approach_of(b) && a->eat_below_pct == b->eat_below_pct &&
           a->has_style == b->has_style && (!a->has_style || a->style == b->style) &&
           a->has_prayer == b->has_prayer && (!a->has_prayer || a->prayer == b->prayer);
}

static void follow_plan(side_conduct *c, const duel_plan *plan)
{
    if (!plans_agree(plan, &c->last_plan)) {
        if (c->plan_count < CONDUCT_PLANS_MAX)
            c->plans[c->plan_count] = (used_plan){c->own_ticks + c->plan_ticks + c->house_ticks, *plan};
        c->plan_count++;
        c->last_plan = *plan;
    }
    c->plan_ticks++;
}

void conduct_end_tick(side_conduct *c, const duel_plan *standing)
{
    if (c->has_decided || !standing)
        c->own_ticks++;
    else if (plans_agree(standing, &(duel_plan){0}))
        c->house_ticks++;
    else
        follow_plan(c, standing);
    c->decisions += c->has_decided;
    c->has_decided = false;
}
