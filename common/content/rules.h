/* Every figure of the game's rules, as content/rules.yaml sets them. Distances are in tiles. */
#pragma once

#include "content/vocabulary.h"

/* What content can ask for at most, so that live state can have a fixed size. */
enum {
    LEVEL_MAX = 99,
    INVENTORY_SLOTS_MAX = 28,
    BANK_SLOTS_MAX = 480,
    PRAYERS_MAX = 64,
    CHALLENGES_MAX = 100,
};

/* The constants in which the rule sets differ. A base is added to a boosted level to give the effective one.
 */
typedef struct {
    int32_t player_accuracy_base[ATTACK_TYPE_COUNT];
    int32_t player_strength_base;
    int32_t player_defense_base[ATTACK_TYPE_COUNT]; /* by the type of the attack */
    bool style_defends[ATTACK_TYPE_COUNT];          /* the style's defense bonus counts against this type */
    int32_t longrange_defense;                      /* longrange's defense bonus, added to its style's */
    int32_t magic_defense_magic_pct, magic_defense_defense_pct;
    bool magic_defense_floors_each; /* each share is floored, not their sum */
    /* A strength prayer of exactly this percentage gives +1 at levels up to this one; 0 for none. */
    int32_t weak_prayer_pct, weak_prayer_max_level;
    int32_t npc_accuracy_base, npc_strength_base, npc_defense_base;
    bool npc_uses_attack_bonuses; /* otherwise only its arrow's strength counts */
    bool spells_scale_in_tier;
    int32_t player_min_hit;
    bool negative_rolls_count; /* otherwise they are 0 */
    int32_t bonus_base;        /* 64 */
    int32_t max_hit_rounding, max_hit_divisor;
} roll_rules;

typedef struct {
    int32_t accuracy, strength, defense; /* added to effective levels */
    int32_t speed_ticks, reach;          /* added to the weapon's */
    int32_t xp_hundredths[SKILL_COUNT];  /* for each point of damage */
} style_rules;

/* A hit lands after delay_base_ticks + (delay_offset + distance) / delay_divisor; a divisor of 0 leaves the
 * second term out. */
typedef struct {
    int32_t delay_base_ticks, delay_offset, delay_divisor;
    int32_t launch_ms;
    int32_t max_reach;
    style_rules styles[STYLE_COUNT];
} attack_rules;

/* What a weapon of a type has unless it says otherwise. */
typedef struct {
    attack_type attack;
    bonus_type bonus;
    uint32_t styles; /* 1 << combat_style */
    combat_style default_style;
    int32_t speed_ticks, reach;
    bool two_handed;
} weapon_rules;

typedef struct {
    int32_t walk_steps, run_steps;
    int32_t pass_through_ticks;
} movement_rules;

typedef struct {
    int32_t max_damage;
    int32_t max_hit_delay_ticks, min_flight_ms;
    int32_t timeout_ticks;
    int32_t retaliate_divisor, retaliate_extra_ticks; /* ceil(speed / divisor) + extra */
    int32_t emote_early_ticks;                        /* an attack emote is held for speed less this */
    int32_t linger_ticks;                             /* the longest that combat holds a departed player */
    int32_t regeneration_ticks, regeneration_hitpoints;
    int32_t spell_reach, spell_speed_ticks;
} combat_rules;

/* Combat level = (base_weight * (defense + constitution + prayer / prayer_divisor) + offense_weight *
 * max(attack + strength, ranged * distance_pct / 100, magic * distance_pct / 100)) / 1000. */
typedef struct {
    int32_t start_levels[SKILL_COUNT];
    int32_t max_xp;
    LIST(int32_t) level_xp; /* whole XP; items[0] is for level 1, and the count is the highest level */
    int32_t base_weight_thousandths, offense_weight_thousandths, prayer_divisor, distance_pct;
} skill_rules;

typedef struct {
    int32_t eat_ticks, attack_delay_ticks, max_heal;
} food_rules;

typedef struct {
    int32_t drink_ticks, combo_food_ticks, combo_food_attack_delay_ticks;
    int32_t level_drift_ticks; /* between two steps of a current level towards its base */
    int32_t special_energy, energy_ticks, energy_gain;
    int32_t freeze_immunity_ticks;
    int32_t poison_ticks, poison_divisor; /* its damage is the severity over the divisor, rounded up */
    int32_t venom_first_damage, venom_rise, venom_max_damage;
} effect_rules;

/* Points drained a tick = the sum of drain effects / (drain_base + drain_per_bonus * prayer bonus). */
typedef struct {
    int32_t drain_base, drain_per_bonus;
    int32_t bury_ticks;
} prayer_rules;

typedef struct {
    /* Defaults, which npc_definition already has filled in. */
    int32_t speed_ticks, reach, respawn_ticks, wander_radius;
    int32_t aggro_range, always_aggro_range, boss_aggro_range;
    int32_t leash_range, derived_leash_factor, derived_leash_min;

    int32_t aggressive_level_factor;
    int32_t alert_ticks, lose_target_ticks;
    int32_t stuck_ticks; /* without progress towards home, before it is reset there */
    int32_t wander_pause_min_ticks, wander_pause_max_ticks;
    int32_t miss_threat_hundredths; /* a hit adds damage * aggro_modifier_pct */
    int32_t pack_share_pct, pack_range;
    int32_t drop_owned_ticks, drop_lasts_ticks;
} npc_rules;

typedef struct {
    int32_t inventory_slots, bank_slots, max_stack;
    int32_t dropped_owned_ticks, dropped_lasts_ticks; /* of what a player drops */
    int32_t session_distance;                         /* farther than this closes a bank, store or dialogue */
    int32_t chat_characters;
} item_rules;

typedef struct {
    int32_t kept_items, wilderness_kept_items, protected_items;
    int32_t respawn_ticks;
    int32_t grave_ticks, grave_spill_ticks;
    int32_t wilderness_owned_ticks, wilderness_lasts_ticks;
} death_rules;

typedef struct {
    int32_t challenge_ticks, negotiation_ticks; /* the second is for each of rules, stakes and confirm */
    int32_t countdown_ticks, limit_ticks, disconnect_ticks;
    int32_t waiting_ticks;  /* the longest wait for an arena */
    int32_t max_challenges; /* pending for one player */
    int32_t start_distance;
    int32_t announcement_ticks, result_ticks, gap_ticks;
    int32_t free_arenas, free_house_agents; /* that house-only duels leave */
} duel_rules;

/* What a house agent may set for itself. */
typedef struct {
    int32_t desperate_pct, finishing_pct, opening_ticks;
    int32_t eat_pct, desperate_eat_pct, finishing_eat_pct; /* the last two are added: +15 and -10 */
    int32_t keep_alive_ticks;
    int32_t keep_distance; /* that ranged and mage try to hold */
    int32_t prayer_pct;    /* prays while its own health is at most this; 0 never prays */
    bool swaps_weapons;
} tactics_rules;

typedef struct {
    int32_t plan_gap_ticks, plan_min_eat_pct, plan_max_eat_pct;
    LIST(int32_t) taunt_health_pcts;
    int32_t ambient_min_ticks, ambient_max_ticks;
    int32_t taunt_gap_ms, taunt_timeout_ms;
    int32_t taunt_asked_characters, taunt_max_characters, taunt_tokens, taunt_temperature_pct;
} talk_rules;

typedef struct {
    rule_set set;
    roll_rules rolls; /* a copy of sets[set] */
    roll_rules sets[RULE_SET_COUNT];
    int32_t tick_ms; /* the nominal length, for flight times and times that content gives in ms */
    attack_rules attacks[ATTACK_TYPE_COUNT];
    weapon_rules weapons[WEAPON_TYPE_COUNT];
    movement_rules movement;
    combat_rules combat;
    skill_rules skills;
    food_rules food;
    prayer_rules prayer;
    effect_rules effects;
    npc_rules npcs;
    item_rules items;
    death_rules death;
    duel_rules duels;
    tactics_rules tactics;
    talk_rules talk;
} game_rules;
