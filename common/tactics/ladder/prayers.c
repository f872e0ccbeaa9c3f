/* The offensive prayers for an attack, and the overhead against the opponent's. */
#include "tactics/ladder/turn.h"

enum {
    OVERHEAD_WORTH_EXPONENT = 3
};

int32_t protection_pct_of(const prayer_definition *prayer, attack_type type)
{
    const effect_definition *e = effects_find(prayer->effects, EFFECT_PROTECT);
    return e ? effect_protection_pct(e, type, true) : 0;
}

attack_type protected_type(const content *c, prayer_set prayers)
{
    for (; prayers; prayers &= prayers - 1) {
        const effect_definition *e = effects_find(prayers_first(c, prayers)->effects, EFFECT_PROTECT);
        for (attack_type type = 0; e && type < ATTACK_TYPE_COUNT; type++)
            if (effect_protection_pct(e, type, true) > 0)
                return type;
    }
    return (attack_type)NO_ATTACK_TYPE;
}

/* NULL if the fight has none. */
static const prayer_definition *best_protection(const turn *t, attack_type type)
{
    const prayer_definition *best = NULL;
    vector_each (prayer, &t->content->prayers)
        if (prayer->effects.count &&
            protection_pct_of(prayer, type) > (best ? protection_pct_of(best, type) : 0) &&
            view_can_pray(&t->view, t->content, prayer))
            best = prayer;
    return best;
}

double protection_share(const turn *t, attack_type type)
{
    const prayer_definition *best = best_protection(t, type);
    return best ? (double)protection_pct_of(best, type) / PERCENT : 0;
}

static bool can_pray(const turn *t)
{
    bool is_planned_off = t->plan->has_prayer && !t->plan->prayer;
    return !t->view.terms.no_prayer && t->view.prayer_points > 0 && !is_planned_off;
}

static prayer_set planned_prayer(const turn *t)
{
    const prayer_definition *prayer =
        t->plan->has_prayer ? content_prayer(t->content, t->plan->prayer) : NULL;
    return prayer && view_can_pray(&t->view, t->content, prayer) ? PRAYER_BIT(prayer->index) : 0;
}

prayer_set offensive_prayers(const turn *t, attack_type type)
{
    if (!knows(t, KNOWS_BOOSTS) || !can_pray(t))
        return 0;
    return add_prayers_for(&t->view, t->content, type, planned_prayer(t));
}

/* The overhead changes only in a tick in which an attack can come, so that it gives away nothing about the
 * bot's next guess. */
static const prayer_definition *choose_overhead(turn *t)
{
    double worth[ATTACK_TYPE_COUNT];
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++)
        worth[type] = t->who->shunned_overheads >> type & 1U ? 0 : t->attack_odds[type];
    attack_type type = choose_by_worth(t->random, worth, OVERHEAD_WORTH_EXPONENT);
    if (type == (attack_type)NO_ATTACK_TYPE)
        type = protected_type(t->content, t->view.self.prayers);
    return type == (attack_type)NO_ATTACK_TYPE ? NULL : best_protection(t, type);
}

void order_prayers_for(turn *t, attack_type type)
{
    prayer_set wanted = offensive_prayers(t, type);
    if (knows(t, KNOWS_OVERHEADS) && can_pray(t) && !has_status(&t->view.self, STATUS_UNPROTECT)) {
        const prayer_definition *overhead = choose_overhead(t);
        if (overhead && !(overhead->conflicts & wanted))
            wanted |= PRAYER_BIT(overhead->index);
    }
    order_prayer_set(&t->orders, &t->view, t->content, wanted);
}
