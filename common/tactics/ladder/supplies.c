/* When to eat and drink, and what. */
#include "tactics/ladder/turn.h"

enum {
    LOW_PRAYER_POINTS = 8,
    WORTHWHILE_RESTORE_PCT = 10, /* of a level, which must have been drained */
    WORTHWHILE_BOOST_PCT = 60,   /* of a dose, which would be wasted on a level that is still high */
    DOSES_PER_RESTORE = 3,       /* of a healing potion that drains: one restore mends this many */
};

static int32_t missing_health(const turn *t)
{
    return t->view.self.max_hp - t->view.self.hp;
}

static int32_t healing_of(const turn *t, const item_definition *item)
{
    int32_t healing = item->heal;
    vector_each (e, &item->effects)
        if (e->type == EFFECT_HEAL || (e->type == EFFECT_BOOST && e->stats >> SKILL_CONSTITUTION & 1U))
            healing += effect_size(e, t->view.self.max_hp);
    return item->slot == SLOT_NONE ? healing : 0;
}

typedef enum {
    MEAL_FOOD,
    MEAL_POTION,
    MEAL_COMBO_FOOD,
    MEAL_COUNT /* in the order in which one tick can take them */
} meal;

static meal meal_of(const item_definition *item)
{
    if (item->heal <= 0)
        return MEAL_POTION;
    return item->combo_food ? MEAL_COMBO_FOOD : MEAL_FOOD;
}

/* Of each sort, what heals most. */
typedef struct {
    const item_definition *items[MEAL_COUNT];
    int32_t amounts[MEAL_COUNT]; /* 0 if it has none */
} best_healing;

static best_healing find_best_healing(const turn *t)
{
    best_healing heals = {0};
    for (size_t slot = 0; !t->view.terms.no_food && slot < INVENTORY_SLOTS_MAX; slot++) {
        const item_definition *item = content_item(t->content, t->view.inventory[slot].item);
        int32_t heal = healing_of(t, item);
        if (heal > heals.amounts[meal_of(item)]) {
            heals.items[meal_of(item)] = item;
            heals.amounts[meal_of(item)] = heal;
        }
    }
    return heals;
}

bool has_healing(const turn *t)
{
    best_healing heals = find_best_healing(t);
    return heals.amounts[MEAL_FOOD] || heals.amounts[MEAL_POTION] || heals.amounts[MEAL_COMBO_FOOD];
}

static void drink(turn *t, const item_definition *potion)
{
    order(&t->orders, (command){.kind = COMMAND_DRINK, .item = potion->id});
    t->view.ticks_until_drink = t->view.ticks_until_eat = t->content->rules.effects.drink_ticks;
    view_drink(&t->view, potion);
}

/* False if it has none, or must wait. */
static bool take(turn *t, const best_healing *heals, meal which)
{
    const fight_view *view = &t->view;
    const int32_t waits[MEAL_COUNT] = {view->ticks_until_eat, view->ticks_until_drink,
                                       view->ticks_until_combo_food};
    if (!heals->amounts[which] || waits[which] > 0)
        return false;
    if (which == MEAL_POTION)
        drink(t, heals->items[which]);
    else
        order(&t->orders, (command){.kind = COMMAND_EAT, .item = heals->items[which]->id});
    if (which == MEAL_COMBO_FOOD)
        t->view.ticks_until_drink = t->content->rules.effects.combo_food_ticks;
    t->view.self.hp =
        LESSER(view->self.hp + heals->amounts[which], GREATER(view->self.max_hp, view->self.hp));
    return true;
}

/* Whether what is on its way, or the opponent's next attack, could kill. */
static bool is_in_danger(const turn *t)
{
    const fight_view *view = &t->view;
    const talk_rules *limits = &t->content->rules.talk;
    int32_t planned_pct = t->plan->eat_below_pct;
    if (planned_pct &&
        view->self.hp * PERCENT <
            view->self.max_hp * CLAMPED(planned_pct, limits->plan_min_eat_pct, limits->plan_max_eat_pct))
        return true;
    bool may_be_struck = t->attack_odds[ATTACK_MELEE] > 0 || view->incoming_hidden;
    return view->self.hp <= view->incoming_damage + (may_be_struck ? t->opponent.max_hit : 0);
}

/* 1 << skill_type for those that its attacks and its defense use. */
static uint32_t stats_in_use(const turn *t)
{
    static const uint32_t OF_TYPE[ATTACK_TYPE_COUNT] = {1U << SKILL_ATTACK | 1U << SKILL_STRENGTH,
                                                        1U << SKILL_RANGED, 1U << SKILL_MAGIC};
    uint32_t stats = 1U << SKILL_DEFENSE;
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++)
        if (knows(t, KNOWS_SWITCHES) || type == t->view.self.attack)
            stats |= OF_TYPE[type];
    return stats;
}

/* The higher, the sooner it is drunk. */
typedef enum {
    NEED_NONE,
    NEED_BOOST,
    NEED_CURE,
    NEED_LEVELS,
    NEED_PRAYER
} need;

static need need_for(const turn *t, const effect_definition *e, skill_type skill)
{
    int32_t base = t->view.levels[skill];
    int32_t current = view_stat(&t->view, skill);
    if (e->type == EFFECT_RESTORE && skill == SKILL_PRAYER)
        return current <= LESSER(LOW_PRAYER_POINTS, base / 2) && !t->view.terms.no_prayer ? NEED_PRAYER
                                                                                          : NEED_NONE;
    if (!(stats_in_use(t) >> skill & 1U))
        return NEED_NONE;
    if (e->type == EFFECT_RESTORE)
        return (base - current) * PERCENT >= base * WORTHWHILE_RESTORE_PCT ? NEED_LEVELS : NEED_NONE;
    int32_t gain = view_stat_after(&t->view, e, skill) - current;
    return gain > 0 && gain * PERCENT >= effect_size(e, base) * WORTHWHILE_BOOST_PCT ? NEED_BOOST : NEED_NONE;
}

static need need_of_potion(const turn *t, const item_definition *item)
{
    need most = NEED_NONE;
    if (!item_is_potion(item) || healing_of(t, item) > 0)
        return most;
    vector_each (e, &item->effects) {
        if (e->type == EFFECT_CURE &&
            (has_status(&t->view.self, STATUS_POISON) || has_status(&t->view.self, STATUS_VENOM)))
            most = GREATER(most, NEED_CURE);
        for (uint32_t stats = e->type == EFFECT_DRAIN ? 0 : e->stats; stats; stats &= stats - 1) {
            need wanted = need_for(t, e, (skill_type)__builtin_ctz(stats));
            most = GREATER(most, wanted);
        }
    }
    return most;
}

static void drink_if_needed(turn *t)
{
    if (!knows(t, KNOWS_BOOSTS) || t->view.ticks_until_drink > 0 || t->view.terms.no_food)
        return;
    const item_definition *best = NULL;
    need most = NEED_NONE;
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        const item_definition *item = content_item(t->content, t->view.inventory[slot].item);
        need wanted = need_of_potion(t, item);
        if (wanted > most) {
            best = item;
            most = wanted;
        }
    }
    if (best)
        drink(t, best);
}

/* A healing potion lowers levels, so it comes last, and its doses are drunk together before one restore. */
static bool wants_healing_potion(const turn *t, const best_healing *heals)
{
    const effect_definition *drain =
        heals->amounts[MEAL_POTION] ? effects_find(heals->items[MEAL_POTION]->effects, EFFECT_DRAIN) : NULL;
    if (!drain)
        return missing_health(t) >= heals->amounts[MEAL_POTION];
    if (heals->amounts[MEAL_FOOD] || heals->amounts[MEAL_COMBO_FOOD] || !knows(t, KNOWS_BOOSTS))
        return false;
    skill_type skill = (skill_type)(31 - __builtin_clz(drain->stats));
    int32_t doses_drunk =
        -t->view.self.boosts[skill] * 2 / GREATER(effect_size(drain, t->view.levels[skill]), 1);
    if (doses_drunk <= 0)
        return missing_health(t) >= heals->amounts[MEAL_POTION] * DOSES_PER_RESTORE;
    return doses_drunk < 2 * DOSES_PER_RESTORE - 1 && missing_health(t) > 0;
}

void order_food_and_potions(turn *t)
{
    best_healing heals = find_best_healing(t);
    bool combines = knows(t, KNOWS_FINISHES);
    /* Food delays only a cooldown that is running, so in the tick of an attack it costs nothing. */
    bool is_free = t->view.ticks_until_attack == 0;
    bool ate = (is_in_danger(t) || (is_free && missing_health(t) >= heals.amounts[MEAL_FOOD])) &&
               take(t, &heals, MEAL_FOOD);
    if (ate && !combines)
        return;

    bool has_combo_food = heals.amounts[MEAL_COMBO_FOOD] > 0 && t->view.ticks_until_combo_food == 0;
    bool is_enough = has_combo_food &&
                     (!combines || t->view.self.hp + heals.amounts[MEAL_COMBO_FOOD] > t->opponent.max_hit);
    bool drank =
        ((is_in_danger(t) && !is_enough) || wants_healing_potion(t, &heals)) && take(t, &heals, MEAL_POTION);
    if (drank && !combines)
        return;

    /* Combo food is kept for danger while there is other food. */
    bool wants_combo_food = is_in_danger(t) || (is_free && !heals.amounts[MEAL_FOOD] &&
                                                missing_health(t) >= heals.amounts[MEAL_COMBO_FOOD]);
    if (!(wants_combo_food && take(t, &heals, MEAL_COMBO_FOOD)))
        drink_if_needed(t);
}

void order_self_spells(turn *t)
{
    if (t->view.ticks_until_self_spell > 0 || has_status(&t->view.self, STATUS_REFLECT) ||
        t->view.terms.no_attack[ATTACK_MAGIC])
        return;
    const weapon_definition *held = content_weapon(t->content, t->view.self.gear[SLOT_WEAPON]);
    vector_each (spell, &t->content->spells) {
        if (spell->on_self && effects_find(spell->effects, EFFECT_REFLECT) &&
            view_can_cast(&t->view, t->content, spell, held)) {
            order(&t->orders, (command){.kind = COMMAND_CAST, .spell = spell->id});
            view_spend_runes(&t->view, t->content, spell);
            return;
        }
    }
}
