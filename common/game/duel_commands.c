/* Which part of the duels answers a command: the queue, a challenge, or a parked player's fight. */
#include "game/duel_state.h"

static bool is_fighting(const player *p)
{
    return p->duel.duel && p->duel.duel->phase == DUEL_PHASE_FIGHTING;
}

static refusal set_nonce_check(UNUSED const game *g, const player *p, const command *c)
{
    const duel *d = p->duel.duel;
    if (!d)
        return REFUSAL_NOT_IN_DUEL;
    /* A nonce that the server knew before it committed would prove nothing. */
    if (d->phase != DUEL_PHASE_ANNOUNCEMENT && d->phase != DUEL_PHASE_COUNTDOWN)
        return REFUSAL_WRONG_PHASE;
    if (d->fighters[p->duel.side].nonce[0])
        return REFUSAL_NONCE_SET;
    return c->text && *c->text && duel_text_is_plain(c->text, DUEL_NONCE_MAX) ? ACCEPTED : REFUSAL_BAD_NONCE;
}

static void set_nonce_apply(UNUSED game *g, player *p, const command *c)
{
    duel_fighter *fighter = &p->duel.duel->fighters[p->duel.side];
    text_copy(fighter->nonce, sizeof(fighter->nonce), c->text);
}

static refusal set_plan_check(const game *g, UNUSED const player *p, const command *c)
{
    const duel_plan *plan = &c->plan;
    if (!c->on)
        return ACCEPTED;
    if ((uint32_t)plan->approach >= APPROACH_COUNT ||
        (plan->has_style && (uint32_t)plan->style >= STYLE_COUNT))
        return REFUSAL_BAD_COMMAND;
    if (plan->has_prayer && plan->prayer && !content_prayer(g->content, plan->prayer))
        return REFUSAL_UNKNOWN_PRAYER;
    return ACCEPTED;
}

static void set_plan_apply(game *g, player *p, const command *c)
{
    const talk_rules *r = &g->content->rules.talk;
    p->duel.has_plan = c->on;
    p->duel.plan = c->on ? c->plan : (duel_plan){0};
    if (p->duel.plan.eat_below_pct)
        p->duel.plan.eat_below_pct =
            CLAMPED(p->duel.plan.eat_below_pct, r->plan_min_eat_pct, r->plan_max_eat_pct);
}

/* The commands that are not listed are the fight's. */
static const struct {
    refusal (*check)(const game *g, const player *p, const command *c);
    void (*apply)(game *g, player *p, const command *c);
} HANDLERS[COMMAND_KIND_COUNT] = {
    [COMMAND_JOIN_QUEUE] = {join_queue_check, join_queue_apply},
    [COMMAND_LEAVE_QUEUE] = {leave_queue_check, leave_queue_apply},
    [COMMAND_CHALLENGE] = {challenge_check, challenge_apply},
    [COMMAND_SET_DUEL_RULES] = {set_duel_rules_check, set_duel_rules_apply},
    [COMMAND_SET_STAKE] = {set_stake_check, set_stake_apply},
    [COMMAND_ACCEPT_DUEL] = {accept_duel_check, accept_duel_apply},
    [COMMAND_DECLINE_DUEL] = {decline_duel_check, decline_duel_apply},
    [COMMAND_SET_NONCE] = {set_nonce_check, set_nonce_apply},
    [COMMAND_SET_PLAN] = {set_plan_check, set_plan_apply},
};

refusal duels_check(const game *g, const player *p, const command *c)
{
    if ((uint32_t)c->kind >= COMMAND_KIND_COUNT)
        return REFUSAL_BAD_COMMAND;
    if (HANDLERS[c->kind].check)
        return HANDLERS[c->kind].check(g, p, c);
    if (is_fighting(p))
        return fight_check(p->duel.duel->fight, p->duel.side, c);
    if (!p->duel.duel)
        return REFUSAL_NOT_IN_DUEL;
    return fight_takes(c->kind) ? REFUSAL_NOT_FIGHTING : REFUSAL_IN_DUEL;
}

void duels_apply(game *g, player *p, const command *c)
{
    if (HANDLERS[c->kind].apply)
        HANDLERS[c->kind].apply(g, p, c);
    else
        fight_command(p->duel.duel->fight, p->duel.side, c);
}

static uint64_t bit_if(bool legal, command_kind kind)
{
    return (uint64_t)legal << kind;
}

uint64_t duels_legal_commands(UNUSED const game *g, const player *p)
{
    const duel *d = p->duel.duel;
    uint64_t legal = bit_if(true, COMMAND_SET_PLAN) | bit_if(p->duel.queued, COMMAND_LEAVE_QUEUE);
    if (!d)
        return legal | bit_if(true, COMMAND_JOIN_QUEUE) |
               bit_if(!p->house && duels_player_is_free(p), COMMAND_CHALLENGE) |
               bit_if(p->duel.challenges || p->duel.challenging, COMMAND_DECLINE_DUEL);
    if (duel_is_negotiating(d))
        return legal | bit_if(true, COMMAND_SET_DUEL_RULES) | bit_if(true, COMMAND_ACCEPT_DUEL) |
               bit_if(true, COMMAND_DECLINE_DUEL) | bit_if(d->phase != DUEL_PHASE_RULES, COMMAND_SET_STAKE);
    if (is_fighting(p))
        return legal | fight_legal_commands(d->fight, p->duel.side, UINT64_MAX);
    bool committed = d->phase == DUEL_PHASE_ANNOUNCEMENT || d->phase == DUEL_PHASE_COUNTDOWN;
    return legal | bit_if(true, COMMAND_CHAT) | bit_if(d->phase == DUEL_PHASE_WAITING, COMMAND_DECLINE_DUEL) |
           bit_if(committed && !d->fighters[p->duel.side].nonce[0], COMMAND_SET_NONCE) |
           bit_if(d->phase == DUEL_PHASE_RESULT, COMMAND_JOIN_QUEUE);
}
