/* Items that are used up: food and bones. */
#include "game/effects/effects.h"
#include "game/items/items.h"

refusal eat_check(const game *g, const player *p, const command *c)
{
    if (g->terms.no_food)
        return REFUSAL_DUEL_RULE;
    refusal why = inventory_check_holds(g, p, c->item, 1);
    if (why != ACCEPTED)
        return why;
    if (content_item(g->content, c->item)->heal <= 0)
        return REFUSAL_NOT_FOOD;
    return !tick_reached(g, p->next_meal_tick) ? REFUSAL_ALREADY_EATING : ACCEPTED;
}

void eat_apply(game *g, player *p, const command *c)
{
    const food_rules *rules = &g->rules->food;
    entity *body = &p->body;
    int32_t heal = LESSER(content_item(g->content, c->item)->heal, rules->max_heal);
    inventory_consume(g, p, c->item, 1, LEDGER_EATEN);
    p->next_meal_tick = g->now + (uint32_t)rules->eat_ticks;
    if (!tick_reached(g, body->next_attack_tick))
        body->next_attack_tick += (uint32_t)rules->attack_delay_ticks;
    event *e = event_public(g, EVENT_ATE, body, ENTITY_NONE);
    e->ate.item = c->item;
    e->ate.healed = LESSER(heal, body->max_hp - body->hp);
    entity_set_health(g, body, body->hp + heal);
}

refusal bury_check(const game *g, const player *p, const command *c)
{
    refusal why = inventory_check_holds(g, p, c->item, 1);
    if (why != ACCEPTED)
        return why;
    if (content_item(g->content, c->item)->prayer_xp_hundredths <= 0)
        return REFUSAL_NOT_BONES;
    return !tick_reached(g, p->next_burial_tick) ? REFUSAL_ALREADY_BURYING : ACCEPTED;
}

void bury_apply(game *g, player *p, const command *c)
{
    inventory_consume(g, p, c->item, 1, LEDGER_BURIED);
    p->next_burial_tick = g->now + (uint32_t)g->rules->prayer.bury_ticks;
    skill_add_xp(g, p, SKILL_PRAYER, (uint64_t)content_item(g->content, c->item)->prayer_xp_hundredths);
}
