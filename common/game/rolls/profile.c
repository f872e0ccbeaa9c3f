/* Builds a combat profile from a player's loadout or an NPC's definition. */
#include "game/rolls/rolls.h"

/* In place, since copying a struct that was just written field by field stalls the processor. */
static inline __attribute__((always_inline)) void set_rolls(const content *c, const roll_rules *set,
                                                            const combatant *who, combat_profile *profile)
{
    profile->type = who->type;
    profile->bonus = who->bonus;
    profile->style = who->style;
    profile->attack_roll = rolls_attack(c, set, who);
    profile->max_hit = rolls_max_hit(c, set, who);
    profile->min_hit = rolls_min_hit(set, who, profile->max_hit);
    profile->spell = who->spell ? who->spell->id : SYMBOL_NONE;
#pragma GCC unroll 8
    for (bonus_type against = 0; against < BONUS_COUNT; against++)
        profile->defense_rolls[against] = rolls_defense(c, set, who, against);
}

combat_profile profile_of_combatant(const content *c, const roll_rules *set, const combatant *who)
{
    combat_profile profile = {0};
    set_rolls(c, set, who, &profile);
    return profile;
}

/* Each of these two gives whether any of them has effects. */
static bool add_worn_bonuses(const content *c, const item_amount *equipment, bonus_set *sum)
{
    bool has_effects = false;
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (equipment[slot].item == SYMBOL_NONE)
            continue;
        const item_definition *item = content_item(c, equipment[slot].item);
        const bonus_set *own = &item->bonuses;
        for (bonus_type i = 0; i < BONUS_COUNT; i++) {
            sum->attack[i] += own->attack[i];
            sum->defense[i] += own->defense[i];
        }
        sum->strength += own->strength;
        sum->ranged_strength += own->ranged_strength;
        sum->prayer += own->prayer;
        sum->magic_damage_thousandths += own->magic_damage_thousandths;
        has_effects |= item->effects.count > 0;
    }
    return has_effects;
}

static bool add_best_boosts(const content *c, prayer_set prayers, combatant *who)
{
    bool has_effects = false;
    int32_t magic_damage_thousandths = 0;
    for (; prayers; prayers &= prayers - 1) {
        const prayer_definition *prayer = prayers_first(c, prayers);
        for (prayer_boost i = 0; i < BOOST_COUNT; i++)
            who->boosts_pct[i] = GREATER(who->boosts_pct[i], prayer->multiplier_pct[i] - PERCENT);
        magic_damage_thousandths = GREATER(magic_damage_thousandths, prayer->magic_damage_thousandths);
        has_effects |= prayer->effects.count > 0;
    }
    who->bonuses.magic_damage_thousandths += magic_damage_thousandths;
    return has_effects;
}

combat_style weapon_style(const weapon_definition *weapon, combat_style wanted)
{
    return wanted < STYLE_COUNT && (weapon->styles >> wanted & 1U) ? wanted : weapon->default_style;
}

__attribute__((flatten)) combat_profile profile_of_loadout(const content *c, const roll_rules *set,
                                                           const loadout *gear)
{
    const weapon_definition *weapon = content_weapon(c, gear->equipment[SLOT_WEAPON].item);
    const spell_definition *spell = content_spell(c, gear->autocast);
    combatant who = {.is_player = true, .spell = spell};
    who.type = spell ? ATTACK_MAGIC : weapon->attack;
    who.bonus = spell ? BONUS_MAGIC : weapon->bonus;
    if (spell)
        who.style = gear->defensive_autocast ? STYLE_DEFENSIVE_AUTOCAST : STYLE_AUTOCAST;
    else
        who.style = weapon_style(weapon, gear->style);
    for (skill_type i = 0; i < SKILL_COUNT; i++)
        who.levels[i] = gear->levels[i];
    if (gear->overrides_bonus && who.type == ATTACK_MELEE)
        who.bonus = gear->bonus;
    bool has_effects = spell ? spell->effects.count > 0 : gear->special;
    has_effects |= add_worn_bonuses(c, gear->equipment, &who.bonuses);
    has_effects |= add_best_boosts(c, gear->prayers, &who);

    const attack_rules *attack = &c->rules.attacks[who.type];
    const style_rules *style = &attack->styles[who.style];
    int32_t speed_ticks = (spell ? spell->speed_ticks : weapon->speed_ticks) + style->speed_ticks;
    int32_t reach = (spell ? spell->reach : weapon->reach) + style->reach;
    combat_profile profile = {0};
    set_rolls(c, set, &who, &profile);
    profile.speed_ticks = GREATER(speed_ticks, 1);
    profile.reach = CLAMPED(reach, 1, attack->max_reach);
    profile.min_range = spell ? 0 : weapon->min_range;
    profile.aggro_modifier_pct = spell ? spell->aggro_modifier_pct : weapon->aggro_modifier_pct;
    profile.arrow = who.type == ATTACK_RANGED ? gear->equipment[SLOT_ARROWS].item : SYMBOL_NONE;
    profile.prayer_bonus = who.bonuses.prayer;
    profile.has_effects = has_effects;
    return profile;
}

combat_profile profile_of_npc(const content *c, const roll_rules *set, const npc_definition *definition)
{
    combatant who = {.type = definition->attack, .bonus = definition->bonus, .bonuses = definition->bonuses};
    for (skill_type i = 0; i < SKILL_COUNT; i++)
        who.levels[i] = definition->levels[i];
    symbol arrow = who.type == ATTACK_RANGED ? definition->arrow : SYMBOL_NONE;
    who.arrow_strength = content_item(c, arrow)->bonuses.ranged_strength;
    if (who.type == ATTACK_MAGIC) {
        who.spell = content_spell(c, definition->spell);
        who.style = STYLE_AUTOCAST;
    }
    combat_profile profile = profile_of_combatant(c, set, &who);
    profile.speed_ticks = definition->speed_ticks;
    profile.reach = definition->reach;
    profile.aggro_modifier_pct = PERCENT;
    profile.arrow = arrow;
    profile.has_effects = definition->effects.count > 0 || content_item(c, arrow)->effects.count > 0 ||
                          (who.spell && who.spell->effects.count > 0);
    return profile;
}
