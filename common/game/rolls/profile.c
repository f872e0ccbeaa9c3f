#include "game/rolls/rolls.h"

combat_profile profile_of_combatant(const content *c, const roll_rules *set, const combatant *who)
{
    combat_profile profile = {
        .type = who->type,
        .bonus = who->bonus,
        .style = who->style,
        .attack_roll = rolls_attack(c, set, who),
        .max_hit = rolls_max_hit(c, set, who),
        .spell = who->spell ? who->spell->id : SYMBOL_NONE,
    };
    profile.min_hit = rolls_min_hit(set, who, profile.max_hit);
    for (bonus_type against = 0; against < BONUS_COUNT; against++)
        profile.defense_rolls[against] = rolls_defense(c, set, who, against);
    return profile;
}

static void add_worn_bonuses(const content *c, const item_amount *equipment, bonus_set *sum)
{
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (equipment[slot].item == SYMBOL_NONE)
            continue;
        const bonus_set *own = &content_item(c, equipment[slot].item)->bonuses;
        for (bonus_type i = 0; i < BONUS_COUNT; i++) {
            sum->attack[i] += own->attack[i];
            sum->defense[i] += own->defense[i];
        }
        sum->strength += own->strength;
        sum->ranged_strength += own->ranged_strength;
        sum->prayer += own->prayer;
    }
}

static void add_best_boosts(const content *c, uint32_t prayers, int32_t boosts_pct[BOOST_COUNT])
{
    for (; prayers; prayers &= prayers - 1) {
        const prayer_definition *prayer = &c->prayers.items[__builtin_ctz(prayers)];
        for (prayer_boost i = 0; i < BOOST_COUNT; i++)
            boosts_pct[i] = GREATER(boosts_pct[i], prayer->multiplier_pct[i] - PERCENT);
    }
}

combat_style weapon_style(const weapon_definition *weapon, combat_style wanted)
{
    return wanted < STYLE_COUNT && (weapon->styles >> wanted & 1U) ? wanted : weapon->default_style;
}

combat_profile profile_of_loadout(const content *c, const roll_rules *set, const loadout *gear)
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
    add_worn_bonuses(c, gear->equipment, &who.bonuses);
    add_best_boosts(c, gear->prayers, who.boosts_pct);

    const attack_rules *attack = &c->rules.attacks[who.type];
    const style_rules *style = &attack->styles[who.style];
    int32_t speed_ticks = (spell ? spell->speed_ticks : weapon->speed_ticks) + style->speed_ticks;
    int32_t reach = (spell ? spell->reach : weapon->reach) + style->reach;
    combat_profile profile = profile_of_combatant(c, set, &who);
    profile.speed_ticks = GREATER(speed_ticks, 1);
    profile.reach = CLAMPED(reach, 1, attack->max_reach);
    profile.min_range = spell ? 0 : weapon->min_range;
    profile.aggro_modifier_pct = spell ? spell->aggro_modifier_pct : weapon->aggro_modifier_pct;
    profile.arrow = who.type == ATTACK_RANGED ? gear->equipment[SLOT_ARROWS].item : SYMBOL_NONE;
    profile.prayer_bonus = who.bonuses.prayer;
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
    return profile;
}
