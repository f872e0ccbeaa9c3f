/* The arithmetic of combat, for both rule sets: the game, `tickstone calc` and the tactics all call this. */
#pragma once

#include "content/content.h"

enum {
    PERCENT = 100,
    XP_UNITS = 100, /* to a point */
};

/* Everything about a fighter that its rolls depend on. */
typedef struct {
    bool is_player;
    attack_type type;
    bonus_type bonus; /* which of its attack bonuses counts */
    combat_style style;
    int32_t levels[SKILL_COUNT];
    int32_t boosts_pct[BOOST_COUNT]; /* 5 for a prayer of +5% */
    bonus_set bonuses;
    int32_t arrow_strength;        /* of an NPC's arrow; a player's is among its bonuses */
    const spell_definition *spell; /* for magic; may be NULL */
} combatant;

/* How a fighter attacks and defends as it stands. */
typedef struct {
    uint8_t type;  /* attack_type */
    uint8_t bonus; /* bonus_type */
    uint8_t style; /* combat_style: one of the two autocast styles while a spell is chosen */
    int32_t speed_ticks, reach, min_range;
    int32_t attack_roll, min_hit, max_hit;
    int32_t defense_rolls[BONUS_COUNT];
    int32_t aggro_modifier_pct, prayer_bonus;
    symbol spell, arrow;
} combat_profile;

typedef struct {
    uint64_t numerator, denominator;
} chance;

/* `set` is c->rules.rolls, or another of c->rules.sets. Rolls are as the formulas give them, negative too. */
int32_t rolls_attack(const content *c, const roll_rules *set, const combatant *who);
int32_t rolls_defense(const content *c, const roll_rules *set, const combatant *who, bonus_type against);
int32_t rolls_max_hit(const content *c, const roll_rules *set, const combatant *who);
/* The least damage of an attack that hits. */
int32_t rolls_min_hit(const roll_rules *set, const combatant *who, int32_t max_hit);
chance rolls_hit_chance(const roll_rules *set, int32_t attack_roll, int32_t defense_roll);
/* The damage of a hit, from a number drawn evenly from 0..max_hit. */
int32_t rolls_damage(const game_rules *r, const combat_profile *profile, int32_t drawn);

int32_t rolls_hit_delay_ticks(const game_rules *r, attack_type type, int32_t distance);
int32_t rolls_flight_ms(const game_rules *r, attack_type type, int32_t delay_ticks);
int32_t rolls_retaliation_ticks(const game_rules *r, int32_t speed_ticks);

int32_t rolls_level_for_xp(const game_rules *r, uint64_t xp_hundredths);
uint64_t rolls_xp_for_level(const game_rules *r, int32_t level);
int32_t rolls_combat_level(const game_rules *r, const int32_t levels[SKILL_COUNT]);

/* What a player brings to a fight. */
typedef struct {
    const int32_t *levels;        /* SKILL_COUNT of them */
    const item_amount *equipment; /* SLOT_COUNT of them */
    combat_style style;           /* the weapon's default is used if it lacks this one */
    symbol autocast;
    bool defensive_autocast;
    uint32_t prayers; /* 1 << index */
} loadout;

/* `wanted` if the weapon has that style, else its default. */
combat_style weapon_style(const weapon_definition *weapon, combat_style wanted);
static inline bool weapon_shoots(const weapon_definition *bow, const item_definition *arrows)
{
    return arrows->required_bow_tier <= bow->bow_tier;
}

static inline bool weapon_supplies(const weapon_definition *weapon, symbol rune)
{
    for (uint32_t i = 0; i < weapon->supplies.count; i++)
        if (weapon->supplies.items[i] == rune)
            return true;
    return false;
}

static inline bool levels_allow(const int32_t levels[SKILL_COUNT], const item_definition *item)
{
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        if (levels[which] < item->requirements[which])
            return false;
    return true;
}

/* Only the rolls: speed, reach and the rest are left 0. */
combat_profile profile_of_combatant(const content *c, const roll_rules *set, const combatant *who);
combat_profile profile_of_loadout(const content *c, const roll_rules *set, const loadout *gear);
combat_profile profile_of_npc(const content *c, const roll_rules *set, const npc_definition *definition);
