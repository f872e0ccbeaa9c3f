/* The vocabulary of effects that items, spells, prayers and NPC attacks name. docs/effects.md says what each
 * does. An effect holds no pointer, so a copy of one outlives its content. */
#pragma once

#include "base/symbols.h"
#include "content/vocabulary.h"

enum {
    EFFECTS_MAX = 8, /* in one list */
    HITS_MAX = 8,    /* of one attack on one target */
    AREA_TARGETS_MAX = 25,
    FACTOR_UNITS = 1000,
};

typedef enum {
    /* These shape an attack. */
    EFFECT_ROLL,
    EFFECT_HITS,
    EFFECT_AREA,
    /* These act on a fighter. */
    EFFECT_BOOST,
    EFFECT_DRAIN,
    EFFECT_RESTORE,
    EFFECT_HEAL,
    EFFECT_FREEZE,
    EFFECT_POISON,
    EFFECT_VENOM,
    EFFECT_CURE,
    EFFECT_REFLECT,
    EFFECT_PROTECT,
    EFFECT_UNPROTECT,
    EFFECT_TYPE_COUNT
} effect_type;

/* What an effect's percentage is of. BASIS_SKILL + a skill_type is the holder's level in that skill. */
typedef enum {
    BASIS_BASE,
    BASIS_CURRENT,
    BASIS_DAMAGE,
    BASIS_SKILL
} effect_basis;

typedef enum {
    TO_USUAL, /* helpful effects go to the holder, and harmful ones to its opponent */
    TO_SELF,
    TO_OPPONENT
} effect_recipient;

typedef enum {
    WHEN_HIT,   /* an attack of the holder's hits; or, for what is consumed, at once */
    WHEN_STRUCK /* the holder is hurt */
} effect_trigger;

/* A value times `thousandths`, over FACTOR_UNITS * `divisor`, rounded down. */
typedef struct {
    int32_t thousandths, divisor;
} factor;

typedef struct {
    effect_type type;
    int32_t chance; /* of CHANCE_CERTAIN */
    effect_trigger when;
    effect_recipient to;
    int32_t health_pct;       /* it needs the holder's health to be at most this; 0 for any */
    symbol ammo, except_ammo; /* it needs this to be shot, or anything else */

    /* Its size is `amount`, plus `percent` of the basis. */
    int32_t amount, percent;
    effect_basis of;
    uint32_t stats; /* 1 << skill_type */
    int32_t ticks;

    uint32_t from; /* protect: 1 << attack_type */
    int32_t npc_percent;

    factor accuracy, damage; /* roll */
    bonus_type against;      /* BONUS_COUNT for the attack's own */
    int32_t least, most;     /* 0 for no limit */
    int32_t ammo_level_bonus;
    bool always_hits;

    bool cascades; /* hits */
    int32_t count;
    int32_t radius, targets; /* area */
} effect_definition;

typedef LIST(effect_definition) effect_list;

/* A weapon's special attack. */
typedef struct {
    int32_t energy; /* 0 if it has none */
    bool instant;   /* it neither needs nor sets the cooldown */
    effect_list effects;
} special_definition;

/* In the order of its enum, and ends with NULL. */
extern const char *const effect_type_names[];

static inline bool effect_shapes_attack(const effect_definition *e)
{
    return e->type <= EFFECT_AREA;
}

static inline bool effect_is_for_holder(const effect_definition *e)
{
    const uint32_t harmful = 1U << EFFECT_DRAIN | 1U << EFFECT_FREEZE | 1U << EFFECT_POISON |
                             1U << EFFECT_VENOM | 1U << EFFECT_UNPROTECT;
    return e->to == TO_USUAL ? !(harmful >> e->type & 1U) : e->to == TO_SELF;
}

/* The first of that type in the list, or NULL. */
static inline const effect_definition *effects_find(effect_list list, effect_type type)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i].type == type)
            return &list.items[i];
    return NULL;
}
