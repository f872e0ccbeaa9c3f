/* An attack's plan: making it from a fighter's effects, rolling it, and its exact distribution. */
#include "game/rolls/rolls.h"

#include <assert.h>

enum {
    MAX_HIT_LIMIT = 100000, /* keeps a run of factors within 32 bits; no hit comes near it */
    /* When every hit of a cascade misses, its last two deal 1 each, this often. */
    GRAZE_CHANCES = 2,
    GRAZE_OUTCOMES = 3,
    GRAZE_HITS = 2,
};

/* Making. */

attack_shape attack_shape_of(const armament *attacker)
{
    attack_shape shape = {.hits = 1, .targets = 1};
    for (const effect_source *source = attacker->sources; source < attacker->sources + attacker->count;
         source++) {
        vector_each (e, &source->effects) {
            if (e->type == EFFECT_HITS && e->count > shape.hits && effect_fires(attacker, source, e)) {
                shape.hits = e->count;
                shape.cascades = e->cascades;
            } else if (e->type == EFFECT_AREA && effect_fires(attacker, source, e)) {
                shape.radius = GREATER(shape.radius, e->radius);
                shape.targets = GREATER(shape.targets, e->targets);
            }
        }
    }
    return shape;
}

static int32_t scaled(int32_t value, factor by, int32_t limit)
{
    int64_t product = (int64_t)value * by.thousandths / ((int64_t)FACTOR_UNITS * by.divisor);
    return (int32_t)CLAMPED(product, -limit, limit);
}

typedef struct {
    const content *content;
    const roll_rules *set;
    const armament *attacker;
    const combat_profile *defender;
} planning;

static int32_t max_hit_from_ammunition(const planning *p, int32_t level_bonus)
{
    int32_t strength = content_item(p->content, p->attacker->profile.arrow)->bonuses.ranged_strength;
    int32_t roll = (p->attacker->levels[SKILL_RANGED] + level_bonus) * (strength + p->set->bonus_base);
    return GREATER((roll + p->set->max_hit_rounding) / p->set->max_hit_divisor, 0);
}

static void change_roll(const planning *p, const effect_definition *e, hit_roll *roll)
{
    bool was_certain = roll->accuracy.numerator == roll->accuracy.denominator;
    if (e->ammo_level_bonus)
        roll->max_hit = max_hit_from_ammunition(p, e->ammo_level_bonus);
    if (e->against != BONUS_COUNT)
        roll->defense_roll = p->defender->defense_rolls[e->against];
    roll->attack_roll = scaled(roll->attack_roll, e->accuracy, INT32_MAX);
    roll->max_hit = scaled(roll->max_hit, e->damage, MAX_HIT_LIMIT);
    roll->accuracy = was_certain || e->always_hits
                         ? (chance){1, 1}
                         : rolls_hit_chance(p->set, roll->attack_roll, roll->defense_roll);
    roll->extra += effect_size(e, e->of >= BASIS_SKILL ? p->attacker->levels[e->of - BASIS_SKILL] : 0);
    roll->least = GREATER(roll->least, e->least);
    if (e->most)
        roll->most = LESSER(roll->most, e->most);
}

/* The rare rolls build on the usual one, so they come in a second pass. */
static void apply_rolls(const planning *p, attack_plan *plan, bool rare)
{
    const armament *a = p->attacker;
    for (const effect_source *source = a->sources; source < a->sources + a->count; source++) {
        vector_each (e, &source->effects) {
            if (e->type != EFFECT_ROLL || (e->chance != CHANCE_CERTAIN) != rare ||
                !effect_fires(a, source, e))
                continue;
            hit_roll *roll = &plan->usual;
            if (rare) {
                assert(plan->rare_count < RARE_ROLLS_MAX);
                roll = &plan->rare[plan->rare_count++];
                *roll = plan->usual;
                roll->chance = e->chance;
            }
            change_roll(p, e, roll);
        }
    }
}

void attack_plan_make(attack_plan *out, const content *c, const roll_rules *set, const armament *attacker,
                      const combat_profile *defender, int32_t protection_pct)
{
    const combat_profile *profile = &attacker->profile;
    int32_t defense_roll = defender->defense_rolls[profile->bonus];
    out->type = profile->type;
    out->hits = 1;
    out->cascades = false;
    out->protection_pct = protection_pct;
    out->rare_count = 0;
    out->usual = (hit_roll){.chance = CHANCE_CERTAIN,
                            .attack_roll = profile->attack_roll,
                            .defense_roll = defense_roll,
                            .accuracy = rolls_hit_chance(set, profile->attack_roll, defense_roll),
                            .max_hit = profile->max_hit,
                            .min_hit = profile->min_hit,
                            .most = c->rules.combat.max_damage};
    if (attacker->count == 0)
        return;
    attack_shape shape = attack_shape_of(attacker);
    out->hits = shape.hits;
    out->cascades = shape.cascades;
    planning p = {c, set, attacker, defender};
    apply_rolls(&p, out, false);
    /* A cascade has one draw for all its hits, which no rare roll replaces. */
    if (!out->cascades)
        apply_rolls(&p, out, true);
}

attack_plan attack_plan_of_loadouts(const content *c, const roll_rules *set, const loadout *attacker,
                                    const loadout *defender)
{
    combat_profile attack = profile_of_loadout(c, set, attacker);
    combat_profile defense = profile_of_loadout(c, set, defender);
    armament arms;
    armament_of_loadout(&arms, c, defender, &defense);
    int32_t protection_pct = armament_protection_pct(&arms, attack.type, true);
    armament_of_loadout(&arms, c, attacker, &attack);
    attack_plan plan = {0};
    attack_plan_make(&plan, c, set, &arms, &defense, protection_pct);
    return plan;
}

/* From a draw to damage. Rolling and the distribution share these. */

typedef struct {
    int32_t low, count;
} draws;

static int32_t dealt(const attack_plan *plan, const hit_roll *roll, int32_t damage)
{
    return LESSER(damage, roll->most) * (PERCENT - plan->protection_pct) / PERCENT;
}

static draws draws_of_hit(const hit_roll *roll)
{
    return (draws){roll->least, GREATER(roll->max_hit - roll->least, 0) + 1};
}

static int32_t damage_of_hit(const attack_plan *plan, const hit_roll *roll, int32_t drawn)
{
    return dealt(plan, roll, GREATER(drawn + roll->extra, roll->min_hit));
}

static draws draws_of_cascade(const attack_plan *plan, int32_t misses)
{
    int32_t max_hit = plan->usual.max_hit;
    return (draws){max_hit * (plan->hits - misses) / plan->hits + plan->usual.extra, GREATER(max_hit, 1)};
}

/* Each hit is half the one before, and the last is one more than the one before it. */
static int32_t damage_in_cascade(const attack_plan *plan, int32_t misses, int32_t drawn, int32_t place)
{
    if (place < misses)
        return 0;
    bool is_last = place == plan->hits - 1;
    return dealt(plan, &plan->usual,
                 is_last ? (drawn >> (place - misses)) + 1 : drawn >> (place - misses + 1));
}

/* Rolling. */

static bool passes(random_stream *r, chance odds)
{
    return random_below_wide(r, odds.denominator) < odds.numerator;
}

static int32_t draw(random_stream *r, draws from)
{
    return from.low + (int32_t)random_below(r, (uint32_t)from.count);
}

static rolled_hit roll_one(const attack_plan *plan, random_stream *r)
{
    const hit_roll *roll = &plan->usual;
    for (uint32_t i = 0; i < plan->rare_count && roll == &plan->usual; i++)
        if ((int32_t)random_below(r, CHANCE_CERTAIN) < plan->rare[i].chance)
            roll = &plan->rare[i];
    if (!passes(r, roll->accuracy))
        return (rolled_hit){dealt(plan, roll, roll->least), roll->least > 0};
    return (rolled_hit){damage_of_hit(plan, roll, draw(r, draws_of_hit(roll))), true};
}

static void roll_cascade(const attack_plan *plan, random_stream *r, rolled_hit *out)
{
    int32_t misses = 0;
    while (misses < plan->hits && !passes(r, plan->usual.accuracy))
        out[misses++] = (rolled_hit){0};
    if (misses < plan->hits) {
        int32_t drawn = draw(r, draws_of_cascade(plan, misses));
        for (int32_t place = misses; place < plan->hits; place++)
            out[place] = (rolled_hit){damage_in_cascade(plan, misses, drawn, place), true};
    } else if (passes(r, (chance){GRAZE_CHANCES, GRAZE_OUTCOMES})) {
        for (int32_t place = plan->hits - GRAZE_HITS; place < plan->hits; place++)
            out[place] = (rolled_hit){dealt(plan, &plan->usual, 1), true};
    }
}

void attack_roll(const attack_plan *plan, random_stream *r, rolled_hit out[HITS_MAX])
{
    if (plan->cascades)
        roll_cascade(plan, r, out);
    else
        for (int32_t i = 0; i < plan->hits; i++)
            out[i] = roll_one(plan, r);
}

/* The distribution. */

static void add_outcome(damage_distribution *d, int32_t damage, double share)
{
    if (share <= 0)
        return;
    while (d->count <= (uint32_t)damage)
        *vector_push(d) = 0;
    d->items[damage] += share;
}

static double share_of(chance odds)
{
    return (double)odds.numerator / (double)odds.denominator;
}

static void add_roll(const attack_plan *plan, const hit_roll *roll, double share, damage_distribution *out)
{
    double accuracy = share_of(roll->accuracy);
    draws from = draws_of_hit(roll);
    add_outcome(out, dealt(plan, roll, roll->least), share * (1 - accuracy));
    for (int32_t drawn = from.low; drawn < from.low + from.count; drawn++)
        add_outcome(out, damage_of_hit(plan, roll, drawn), share * accuracy / from.count);
}

static void add_one_hit(const attack_plan *plan, damage_distribution *out)
{
    double left = 1;
    for (uint32_t i = 0; i < plan->rare_count; i++) {
        double share = left * plan->rare[i].chance / CHANCE_CERTAIN;
        add_roll(plan, &plan->rare[i], share, out);
        left -= share;
    }
    add_roll(plan, &plan->usual, left, out);
}

static void add_cascade(const attack_plan *plan, damage_distribution *out)
{
    double accuracy = share_of(plan->usual.accuracy);
    double left = 1;
    for (int32_t misses = 0; misses < plan->hits; misses++) {
        draws from = draws_of_cascade(plan, misses);
        for (int32_t drawn = from.low; drawn < from.low + from.count; drawn++) {
            int32_t total = 0;
            for (int32_t place = 0; place < plan->hits; place++)
                total += damage_in_cascade(plan, misses, drawn, place);
            add_outcome(out, total, left * accuracy / from.count);
        }
        left *= 1 - accuracy;
    }
    add_outcome(out, GRAZE_HITS * dealt(plan, &plan->usual, 1), left * GRAZE_CHANCES / GRAZE_OUTCOMES);
    add_outcome(out, 0, left * (GRAZE_OUTCOMES - GRAZE_CHANCES) / GRAZE_OUTCOMES);
}

static void add_several_hits(const attack_plan *plan, damage_distribution *out)
{
    damage_distribution one = {0};
    damage_distribution before = {0};
    add_one_hit(plan, &one);
    add_outcome(out, 0, 1);
    for (int32_t hit = 0; hit < plan->hits; hit++) {
        damage_distribution emptied = before;
        before = *out;
        *out = emptied;
        vector_clear(out);
        for (uint32_t i = 0; i < before.count; i++)
            for (uint32_t j = 0; j < one.count; j++)
                add_outcome(out, (int32_t)(i + j), before.items[i] * one.items[j]);
    }
    vector_free(&one);
    vector_free(&before);
}

void attack_distribution(const attack_plan *plan, damage_distribution *out)
{
    vector_clear(out);
    if (plan->cascades)
        add_cascade(plan, out);
    else if (plan->hits > 1)
        add_several_hits(plan, out);
    else
        add_one_hit(plan, out);
}

double distribution_mean(const damage_distribution *d)
{
    double mean = 0;
    for (uint32_t damage = 0; damage < d->count; damage++)
        mean += damage * d->items[damage];
    return mean;
}

double distribution_at_least(const damage_distribution *d, int32_t damage)
{
    double share = 0;
    for (uint32_t i = (uint32_t)GREATER(damage, 0); i < d->count; i++)
        share += d->items[i];
    return LESSER(share, 1);
}
