/* Eating and regeneration. */
#include "game/combat.h"
#include "game/player.h"

refusal eat_check(const game *g, const player *p, const command *c)
{
    refusal why = inventory_check_holds(g, p, c->item, 1);
    if (why != ACCEPTED)
        return why;
    if (content_item(g->content, c->item)->heal <= 0)
        return REFUSAL_NOT_FOOD;
    if (g->bans.no_food)
        return REFUSAL_DUEL_RULE;
    return g->now < p->next_meal_tick ? REFUSAL_ALREADY_EATING : ACCEPTED;
}

void eat_apply(game *g, player *p, const command *c)
{
    const food_rules *rules = &g->rules->food;
    entity *body = &p->body;
    int32_t heal = LESSER(content_item(g->content, c->item)->heal, rules->max_heal);
    inventory_consume(g, p, c->item, 1, LEDGER_EATEN);
    p->next_meal_tick = g->now + (uint32_t)rules->eat_ticks;
    if (g->now < body->next_attack_tick)
        body->next_attack_tick += (uint32_t)rules->attack_delay_ticks;
    event *e = event_public(g, EVENT_ATE, body, ENTITY_NONE);
    e->ate.item = c->item;
    e->ate.healed = LESSER(heal, body->max_hp - body->hp);
    entity_set_health(g, body, body->hp + heal);
}

void player_regenerate(game *g, player *p)
{
    const combat_rules *rules = &g->rules->combat;
    bool recovering = !p->body.in_combat && p->body.hp < p->body.max_hp;
    if (recovering && g->now < p->regenerate_tick)
        return;
    if (recovering)
        entity_set_health(g, &p->body, p->body.hp + rules->regeneration_hitpoints);
    p->regenerate_tick = g->now + (uint32_t)rules->regeneration_ticks;
}
