#include "game/rolls/rolls.h"

enum {
    THOUSAND = 1000
};

/* Which levels and prayers each type of attack draws on. A spell's damage is its own. */
static const struct {
    skill_type accuracy, strength;
    prayer_boost accuracy_boost, strength_boost;
} sources[ATTACK_TYPE_COUNT] = {
    [ATTACK_MELEE] = {SKILL_ATTACK, SKILL_STRENGTH, BOOST_ATTACK, BOOST_STRENGTH},
    [ATTACK_RANGED] = {SKILL_RANGED, SKILL_RANGED, BOOST_RANGED_ATTACK, BOOST_RANGED_STRENGTH},
    [ATTACK_MAGIC] = {.accuracy = SKILL_MAGIC, .accuracy_boost = BOOST_MAGIC_ATTACK},
};

static const attack_type attack_of_bonus[BONUS_COUNT] = {
    [BONUS_RANGED] = ATTACK_RANGED, [BONUS_MAGIC] = ATTACK_MAGIC};

static int64_t boosted(const combatant *who, skill_type which, prayer_boost boost)
{
    return (int64_t)who->levels[which] * (PERCENT + who->boosts_pct[boost]) / PERCENT;
}

static const style_rules *style_of(const content *c, const combatant *who)
{
    return &c->rules.attacks[who->type].styles[who->style];
}

/* The bounds keep the products of rolls_hit_chance() within 64 bits, whatever content says. */
static int32_t roll_of(const roll_rules *set, int64_t effective_level, int64_t bonus)
{
    int64_t roll = effective_level * (bonus + set->bonus_base);
    return (int32_t)CLAMPED(roll, -INT32_MAX, INT32_MAX);
}

int32_t rolls_attack(const content *c, const roll_rules *set, const combatant *who)
{
    int64_t level = boosted(who, sources[who->type].accuracy, sources[who->type].accuracy_boost);
    int32_t bonus = who->bonuses.attack[who->bonus];
    if (!who->is_player)
        return roll_of(set, level + set->npc_accuracy_base, set->npc_uses_attack_bonuses ? bonus : 0);
    return roll_of(set, level + set->player_accuracy_base[who->type] + style_of(c, who)->accuracy, bonus);
}

static int64_t player_defense_level(const roll_rules *set, const combatant *who, attack_type against)
{
    int64_t defense = boosted(who, SKILL_DEFENSE, BOOST_DEFENSE);
    if (against != ATTACK_MAGIC)
        return defense;
    int64_t magic_share = boosted(who, SKILL_MAGIC, BOOST_MAGIC_DEFENSE) * set->magic_defense_magic_pct;
    int64_t defense_share = defense * set->magic_defense_defense_pct;
    return set->magic_defense_floors_each ? magic_share / PERCENT + defense_share / PERCENT
                                          : (magic_share + defense_share) / PERCENT;
}

int32_t rolls_defense(const content *c, const roll_rules *set, const combatant *who, bonus_type against)
{
    attack_type type = attack_of_bonus[against];
    int32_t bonus = who->bonuses.defense[against];
    if (!who->is_player) {
        int64_t level = who->levels[type == ATTACK_MAGIC ? SKILL_MAGIC : SKILL_DEFENSE];
        return roll_of(set, level + set->npc_defense_base, bonus);
    }
    int64_t level = player_defense_level(set, who, type) + set->player_defense_base[type];
    if (set->style_defends[type])
        level += style_of(c, who)->defense + (who->style == STYLE_LONGRANGE ? set->longrange_defense : 0);
    return roll_of(set, level, bonus);
}

static int32_t spell_max_hit(const content *c, const roll_rules *set, const combatant *who)
{
    if (!who->spell)
        return 0;
    int32_t best = who->spell->max_hit;
    if (!set->spells_scale_in_tier || who->spell->tier == SYMBOL_NONE)
        return best;
    for (uint32_t i = 0; i < c->spells.count; i++) {
        const spell_definition *other = &c->spells.items[i];
        if (other->tier == who->spell->tier && other->level <= who->levels[SKILL_MAGIC])
            best = GREATER(best, other->max_hit);
    }
    return best;
}

static int64_t effective_strength(const content *c, const roll_rules *set, const combatant *who)
{
    skill_type which = sources[who->type].strength;
    prayer_boost boost = sources[who->type].strength_boost;
    int64_t level = boosted(who, which, boost);
    if (!who->is_player)
        return level + set->npc_strength_base;
    if (set->weak_prayer_pct != 0 && who->boosts_pct[boost] == set->weak_prayer_pct &&
        who->levels[which] <= set->weak_prayer_max_level)
        level = who->levels[which] + 1;
    return level + set->player_strength_base + style_of(c, who)->strength;
}

int32_t rolls_max_hit(const content *c, const roll_rules *set, const combatant *who)
{
    bool uses_bonuses = who->is_player || set->npc_uses_attack_bonuses;
    if (who->type == ATTACK_MAGIC) {
        int32_t base = spell_max_hit(c, set, who);
        return GREATER(base + (uses_bonuses ? base * who->bonuses.magic_damage_thousandths / THOUSAND : 0),
                       0);
    }
    int64_t bonus = 0;
    if (uses_bonuses)
        bonus = who->type == ATTACK_RANGED ? who->bonuses.ranged_strength : who->bonuses.strength;
    if (who->type == ATTACK_RANGED)
        bonus += who->arrow_strength;
    int64_t roll = roll_of(set, effective_strength(c, set, who), bonus);
    return (int32_t)GREATER((roll + set->max_hit_rounding) / set->max_hit_divisor, 0);
}

int32_t rolls_min_hit(const roll_rules *set, const combatant *who, int32_t max_hit)
{
    return who->is_player ? LESSER(set->player_min_hit, max_hit) : 0;
}

static chance contest(int64_t attack, int64_t defense)
{
    if (attack > defense)
        return (chance){(uint64_t)(2 * attack - defense), (uint64_t)(2 * (attack + 1))};
    return (chance){(uint64_t)attack, (uint64_t)(2 * (defense + 1))};
}

static int64_t counted_roll(const roll_rules *set, int32_t roll)
{
    if (roll >= 0)
        return roll;
    return set->negative_rolls_count ? LESSER(roll + 2, 0) : 0;
}

chance rolls_hit_chance(const roll_rules *set, int32_t attack_roll, int32_t defense_roll)
{
    int64_t attack = counted_roll(set, attack_roll);
    int64_t defense = counted_roll(set, defense_roll);
    if (attack < 0)
        return defense < 0 ? contest(-defense, -attack) : (chance){0, 1};
    if (defense >= 0)
        return contest(attack, defense);
    uint64_t outcomes = (uint64_t)((1 - defense) * (attack + 1));
    return (chance){outcomes - 1, outcomes};
}

int32_t rolls_hit_delay_ticks(const game_rules *r, attack_type type, int32_t distance)
{
    const attack_rules *attack = &r->attacks[type];
    int32_t ticks = attack->delay_base_ticks;
    if (attack->delay_divisor > 0)
        ticks += (attack->delay_offset + distance) / attack->delay_divisor;
    return LESSER(ticks, r->combat.max_hit_delay_ticks);
}

int32_t rolls_flight_ms(const game_rules *r, attack_type type, int32_t delay_ticks)
{
    int64_t flight_ms = (int64_t)delay_ticks * r->tick_ms - r->attacks[type].launch_ms;
    return (int32_t)CLAMPED(flight_ms, r->combat.min_flight_ms, INT32_MAX);
}

int32_t rolls_retaliation_ticks(const game_rules *r, int32_t speed_ticks)
{
    int32_t divisor = r->combat.retaliate_divisor;
    return (speed_ticks + divisor - 1) / divisor + r->combat.retaliate_extra_ticks;
}

uint64_t rolls_xp_for_level(const game_rules *r, int32_t level)
{
    int32_t highest = (int32_t)r->skills.level_xp.count;
    return (uint64_t)r->skills.level_xp.items[CLAMPED(level, 1, highest) - 1] * XP_UNITS;
}

int32_t rolls_level_for_xp(const game_rules *r, uint64_t xp_hundredths)
{
    int32_t low = 1;
    int32_t high = (int32_t)r->skills.level_xp.count;
    while (low < high) {
        int32_t middle = (low + high + 1) / 2;
        if (rolls_xp_for_level(r, middle) <= xp_hundredths)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int32_t rolls_combat_level(const game_rules *r, const int32_t levels[SKILL_COUNT])
{
    const skill_rules *skills = &r->skills;
    int64_t base =
        levels[SKILL_DEFENSE] + levels[SKILL_CONSTITUTION] + levels[SKILL_PRAYER] / skills->prayer_divisor;
    int64_t close = levels[SKILL_ATTACK] + levels[SKILL_STRENGTH];
    int64_t distant =
        (int64_t)GREATER(levels[SKILL_RANGED], levels[SKILL_MAGIC]) * skills->distance_pct / PERCENT;
    return (int32_t)((skills->base_weight_thousandths * base +
                      skills->offense_weight_thousandths * GREATER(close, distant)) /
                     THOUSAND);
}

int32_t rolls_damage(const game_rules *r, const combat_profile *profile, int32_t drawn)
{
    return LESSER(GREATER(drawn, profile->min_hit), r->combat.max_damage);
}
