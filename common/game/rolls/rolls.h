/* The arithmetic of combat, for both rule sets: the game, `tickstone calc` and the tactics all call this. */
#pragma once

#include "base/random.h"
#include "base/vector.h"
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
    uint8_t type;     /* attack_type */
    uint8_t bonus;    /* bonus_type */
    uint8_t style;    /* combat_style: one of the two autocast styles while a spell is chosen */
    bool has_effects; /* its gear, prayers, spell or special name any */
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
/* The damage of a plain hit, from a number drawn evenly from 0..max_hit. */
int32_t rolls_damage(const game_rules *r, const combat_profile *profile, int32_t drawn);

int32_t rolls_hit_delay_ticks(const game_rules *r, attack_type type, int32_t distance);
int32_t rolls_flight_ms(const game_rules *r, attack_type type, int32_t delay_ticks);
int32_t rolls_retaliation_ticks(const game_rules *r, int32_t speed_ticks);

int32_t rolls_level_for_xp(const game_rules *r, uint64_t xp_hundredths);
uint64_t rolls_xp_for_level(const game_rules *r, int32_t level);
int32_t rolls_combat_level(const game_rules *r, const int32_t levels[SKILL_COUNT]);

/* What a player brings to a fight. */
typedef struct {
    const int32_t *levels;        /* SKILL_COUNT of them: the current ones */
    const item_amount *equipment; /* SLOT_COUNT of them */
    combat_style style;           /* the weapon's default is used if it lacks this one */
    symbol autocast;
    bool defensive_autocast;
    prayer_set prayers;
    bool special;         /* the attack is the weapon's special one, if it has any and no spell is cast */
    bool overrides_bonus; /* a melee attack uses `bonus` in place of the weapon's own */
    bonus_type bonus;
} loadout;

/* `wanted` if the weapon has that style, else its default. */
combat_style weapon_style(const weapon_definition *weapon, combat_style wanted);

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

/* The rolls of a kit set's fights. `set` may be NULL. */
static inline const roll_rules *rolls_of_kit_set(const content *c, const kit_set_definition *set)
{
    return set && set->rule_set < RULE_SET_COUNT ? &c->rules.sets[set->rule_set] : &c->rules.rolls;
}

/* The prayer of the lowest index in a set that is not empty. */
static inline const prayer_definition *prayers_first(const content *c, prayer_set prayers)
{
    return &c->prayers.items[__builtin_ctzll(prayers)];
}

/* Effects: effects.c. */

typedef struct {
    effect_list effects;
    symbol id;  /* of the item, spell, prayer or NPC that names them */
    bool held;  /* they are in force between attacks too */
    bool fires; /* they take part in the coming attack, as a staff's do not in a spell */
} effect_source;

/* A fighter with every list of effects that is in force on it. It points into content. */
typedef struct {
    bool is_player;
    combat_profile profile;
    int32_t levels[SKILL_COUNT]; /* current; filled in only if there are sources */
    uint32_t count;
    effect_source sources[SLOT_COUNT + PRAYERS_MAX + 2]; /* the two are a spell and a special attack */
} armament;

/* With no effects. */
void armament_plain(armament *out, bool is_player, const combat_profile *profile);
/* `profile` is that of the same loadout, or of the same NPC. */
void armament_of_loadout(armament *out, const content *c, const loadout *gear, const combat_profile *profile);
void armament_of_npc(armament *out, const content *c, const npc_definition *definition,
                     const combat_profile *profile);
void armament_add(armament *a, effect_source source);

/* Whether it holds all the time, as a protection prayer or a ring of recoil does. */
static inline bool effect_stands(const effect_source *source, const effect_definition *e)
{
    return source->held && e->ticks == 0 && (e->type == EFFECT_REFLECT || e->type == EFFECT_PROTECT);
}

/* Whether it takes part in the coming attack. */
bool effect_fires(const armament *a, const effect_source *source, const effect_definition *e);
/* The share of a hit that one protect effect stops, and that the best of a fighter's standing ones does. */
int32_t effect_protection_pct(const effect_definition *e, attack_type type, bool from_player);
int32_t armament_protection_pct(const armament *a, attack_type type, bool from_player);
/* Its amount, plus its percentage of `basis`. */
int32_t effect_size(const effect_definition *e, int32_t basis);
/* A stat after a boost, drain, restore or heal of that size. `lowest` is as far as a drain goes. */
int32_t effect_stat_after(effect_type type, int32_t size, int32_t current, int32_t base, int32_t lowest);

/* Attacks: plan.c. The step rolls from a plan, and the distribution is worked out from the same plan. */

/* One way to roll a hit. */
typedef struct {
    int32_t chance; /* of CHANCE_CERTAIN, that a rare one is used */
    int32_t attack_roll, defense_roll;
    chance accuracy;
    int32_t least, max_hit; /* the draw is between these; a miss deals `least` */
    int32_t extra;          /* added to the draw */
    int32_t min_hit, most;  /* and the sum is held between these */
} hit_roll;

enum {
    RARE_ROLLS_MAX = 4 /* one from each list that an attack can draw on */
};

/* All that decides the damage of one attack on one target. */
typedef struct {
    attack_type type;
    int32_t hits;
    bool cascades;
    int32_t protection_pct; /* taken off each hit */
    hit_roll usual;
    uint32_t rare_count;
    hit_roll rare[RARE_ROLLS_MAX]; /* for each hit, the first whose chance comes up replaces `usual` */
} attack_plan;

/* Whom an attack strikes, and how often. */
typedef struct {
    int32_t hits;
    bool cascades;
    int32_t radius, targets; /* 0 and 1 without an area */
} attack_shape;

attack_shape attack_shape_of(const armament *attacker);
void attack_plan_make(attack_plan *out, const content *c, const roll_rules *set, const armament *attacker,
                      const combat_profile *defender, int32_t protection_pct);
/* One player's attack on another, whose protection prayers count. */
attack_plan attack_plan_of_loadouts(const content *c, const roll_rules *set, const loadout *attacker,
                                    const loadout *defender);

typedef struct {
    int32_t damage;
    bool did_hit; /* it was accurate, or does damage all the same */
} rolled_hit;

/* Fills in `plan->hits` of them. */
void attack_roll(const attack_plan *plan, random_stream *r, rolled_hit out[HITS_MAX]);

/* The chance of each total damage, from 0 to the highest that is possible. No rule reads these floats. */
typedef VECTOR(double) damage_distribution;

/* Replaces what `out` held. It starts zeroed, and the caller frees it with vector_free(). */
void attack_distribution(const attack_plan *plan, damage_distribution *out);
double distribution_mean(const damage_distribution *d);
/* The chance of at least that much. */
double distribution_at_least(const damage_distribution *d, int32_t damage);
