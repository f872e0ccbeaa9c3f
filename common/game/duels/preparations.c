/* What a player can settle before a fight: its nonce, and a standing plan. */
#include "game/duels/private.h"

refusal set_nonce_check(UNUSED const game *g, const player *p, const command *c)
{
    if (!p->duel.duel)
        return REFUSAL_NOT_IN_DUEL;
    const match *m = &p->duel.duel->match;
    if (!match_takes_nonces(m))
        return REFUSAL_WRONG_PHASE;
    if (m->sides[p->duel.side].nonce[0])
        return REFUSAL_NONCE_SET;
    return c->text && *c->text && duel_text_is_plain(c->text, DUEL_NONCE_MAX) ? ACCEPTED : REFUSAL_BAD_NONCE;
}

void set_nonce_apply(UNUSED game *g, player *p, const command *c)
{
    match_side *own = &p->duel.duel->match.sides[p->duel.side];
    text_copy(own->nonce, sizeof(own->nonce), c->text);
}

refusal set_plan_check(const game *g, UNUSED const player *p, const command *c)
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

void set_plan_apply(game *g, player *p, const command *c)
{
    const talk_rules *r = &g->content->rules.talk;
    p->duel.has_plan = c->on;
    p->duel.plan = c->on ? c->plan : (duel_plan){0};
    if (p->duel.plan.eat_below_pct)
        p->duel.plan.eat_below_pct =
            CLAMPED(p->duel.plan.eat_below_pct, r->plan_min_eat_pct, r->plan_max_eat_pct);
}
