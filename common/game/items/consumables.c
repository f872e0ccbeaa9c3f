/* Items that are used up: food, potions and bones. */
#include "game/effects/effects.h"
#include "game/items/items.h"

refusal eat_check(const game *g, const player *p, const command *c)
{
    if (g->terms.no_food)
        return REFUSAL_DUEL_RULE;
    refusal why = inventory_check_holds(g, p, c->item, 1);
    if (why != ACCEPTED)
        return why;
    const item_definition *food = content_item(g->content, c->item);
    if (food->heal <= 0)
        return REFUSAL_NOT_FOOD;
    return tick_reached(g, food->combo_food ? p->next_combo_food_tick : p->next_meal_tick)
               ? ACCEPTED
               : REFUSAL_ALREADY_EATING;
}

static void hold_back(const game *g, uint32_t *next_tick, int32_t ticks)
{
    *next_tick = GREATER(*next_tick, g->now + (uint32_t)ticks);
}

void eat_apply(game *g, player *p, const command *c)
{
    const food_rules *rules = &g->rules->food;
    const effect_rules *combo = &g->rules->effects;
    const item_definition *food = content_item(g->content, c->item);
    entity *body = &p->body;
    int32_t heal = LESSER(food->heal, rules->max_heal);
    inventory_consume(g, p, c->item, 1, LEDGER_EATEN);
    hold_back(g, &p->next_meal_tick, food->combo_food ? combo->combo_food_ticks : rules->eat_ticks);
    if (food->combo_food) {
        hold_back(g, &p->next_drink_tick, combo->combo_food_ticks);
        hold_back(g, &p->next_combo_food_tick, combo->combo_food_ticks);
    }
    if (!tick_reached(g, body->next_attack_tick))
        body->next_attack_tick +=
            (uint32_t)(food->combo_food ? combo->combo_food_attack_delay_ticks : rules->attack_delay_ticks);
    event *e = event_public(g, EVENT_ATE, body, ENTITY_NONE);
    e->ate.item = c->item;
    e->ate.healed = CLAMPED(body->max_hp - body->hp, 0, heal);
    entity_heal(g, body, heal);
    effects_consume(g, p, food->effects, food->id);
}

refusal drink_check(const game *g, const player *p, const command *c)
{
    if (g->terms.no_food)
        return REFUSAL_DUEL_RULE;
    refusal why = inventory_check_holds(g, p, c->item, 1);
    if (why != ACCEPTED)
        return why;
    if (!item_is_potion(content_item(g->content, c->item)))
        return REFUSAL_NOT_POTION;
    return tick_reached(g, p->next_drink_tick) ? ACCEPTED : REFUSAL_ALREADY_DRINKING;
}

void drink_apply(game *g, player *p, const command *c)
{
    const item_definition *potion = content_item(g->content, c->item);
    int32_t slot = inventory_find(p, potion->id);
    inventory_consume(g, p, potion->id, 1, LEDGER_DRUNK);
    if (potion->leaves)
        ledger_count_use(g, p, potion->leaves, LEDGER_DRUNK,
                         slots_add(g, p->character.inventory, potion->leaves, 1, slot));
    hold_back(g, &p->next_drink_tick, g->rules->effects.drink_ticks);
    hold_back(g, &p->next_meal_tick, g->rules->effects.drink_ticks);
    event_public(g, EVENT_DRANK, &p->body, ENTITY_NONE)->ate.item = potion->id;
    effects_consume(g, p, potion->effects, potion->id);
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
