/* The fixed vocabulary of the game, with the names that content files and messages use for it. */
#pragma once

#include "base/memory.h"

/* A list that its content owns. vector_each() loops over one. */
#define LIST(type)         \
    struct {               \
        const type *items; \
        uint32_t count;    \
    }

/* Chances are in millionths. */
enum {
    CHANCE_CERTAIN = 1000000
};

typedef enum {
    SKILL_ATTACK,
    SKILL_STRENGTH,
    SKILL_DEFENSE,
    SKILL_CONSTITUTION,
    SKILL_RANGED,
    SKILL_MAGIC,
    SKILL_PRAYER,
    SKILL_COUNT
} skill_type;

typedef enum {
    SLOT_WEAPON,
    SLOT_SHIELD,
    SLOT_HELMET,
    SLOT_BODY,
    SLOT_LEGS,
    SLOT_BOOTS,
    SLOT_GLOVES,
    SLOT_CAPE,
    SLOT_AMULET,
    SLOT_RING,
    SLOT_ARROWS,
    SLOT_COUNT,
    SLOT_NONE = SLOT_COUNT
} worn_slot;

typedef enum {
    ATTACK_MELEE,
    ATTACK_RANGED,
    ATTACK_MAGIC,
    ATTACK_TYPE_COUNT
} attack_type;

/* Which attack bonus meets which defense bonus. */
typedef enum {
    BONUS_STAB,
    BONUS_SLASH,
    BONUS_CRUSH,
    BONUS_RANGED,
    BONUS_MAGIC,
    BONUS_COUNT
} bonus_type;

/* The two autocast styles are in force when a spell is chosen; no weapon lists them. */
typedef enum {
    STYLE_ACCURATE,
    STYLE_AGGRESSIVE,
    STYLE_DEFENSIVE,
    STYLE_CONTROLLED,
    STYLE_RAPID,
    STYLE_LONGRANGE,
    STYLE_AUTOCAST,
    STYLE_DEFENSIVE_AUTOCAST,
    STYLE_COUNT
} combat_style;

typedef enum {
    WEAPON_UNARMED,
    WEAPON_DAGGER,
    WEAPON_SWORD,
    WEAPON_LONGSWORD,
    WEAPON_SCIMITAR,
    WEAPON_MACE,
    WEAPON_AXE,
    WEAPON_TWO_HAND_SWORD,
    WEAPON_SPEAR,
    WEAPON_HALBERD,
    WEAPON_BOW,
    WEAPON_CROSSBOW,
    WEAPON_STAFF,
    WEAPON_WAND,
    WEAPON_TYPE_COUNT
} weapon_type;

/* What a prayer can raise. */
typedef enum {
    BOOST_ATTACK,
    BOOST_STRENGTH,
    BOOST_DEFENSE,
    BOOST_RANGED_ATTACK,
    BOOST_RANGED_STRENGTH,
    BOOST_MAGIC_ATTACK,
    BOOST_MAGIC_DEFENSE,
    BOOST_COUNT
} prayer_boost;

typedef enum {
    RULE_SET_HYPERSCAPE,
    RULE_SET_OSRS,
    RULE_SET_COUNT
} rule_set;

/* Each table is in the order of its enum and ends with NULL. */
extern const char *const skill_names[];
extern const char *const worn_slot_names[];
extern const char *const attack_type_names[];
extern const char *const bonus_type_names[];
extern const char *const combat_style_names[];
extern const char *const weapon_type_names[];
extern const char *const rule_set_names[];

/* The place of `name` in such a table, or -1. Ignores letter case, '_', '-' and spaces, and takes other usual
 * spellings, such as "defence" and "hitpoints". */
int term_find(const char *const *names, const char *name);
/* Those other spellings, from 0 up; NULL after the last. */
const char *term_synonym(size_t index);
/* Whether two names are the same but for letter case, '_', '-', spaces and the spelling of "defense". */
bool term_same(const char *a, const char *b);
