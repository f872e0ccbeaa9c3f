/* What content says about items, spells, prayers, NPCs, stores, objects, kits and house agents. Defaults and
 * fallbacks are already applied. No text is NULL: an absent one is "". Their content owns all of it. */
#pragma once

#include "base/symbols.h"
#include "content/effects.h"
#include "content/rules.h"
#include "grid/tile.h"

typedef struct {
    symbol item;
    int32_t quantity;
} item_amount;

typedef LIST(item_amount) item_amounts;
typedef LIST(symbol) symbol_list;

typedef struct {
    int32_t attack[BONUS_COUNT];
    int32_t defense[BONUS_COUNT];
    int32_t strength, ranged_strength, prayer;
    int32_t magic_damage_thousandths;
} bonus_set;

typedef struct {
    attack_type attack; /* melee for a staff: a spell makes the attack magic */
    bonus_type bonus;
    uint32_t styles; /* 1 << combat_style */
    combat_style default_style;
    int32_t speed_ticks, reach, min_range;
    int32_t aggro_modifier_pct;
    bool two_handed;
    symbol ammo_type;      /* that it shoots or, in ammunition, that it is; SYMBOL_NONE for arrows */
    int32_t bow_tier;      /* it shoots arrows whose required_bow_tier is at most this */
    LIST(symbol) supplies; /* runes */
    special_definition special;
} weapon_definition;

typedef struct {
    symbol id; /* SYMBOL_NONE in the stand-ins for unknown items and bare hands */
    const char *name;
    int32_t value;
    bool stackable, tradeable;
    worn_slot slot;                    /* SLOT_NONE if it cannot be worn */
    int32_t requirements[SKILL_COUNT]; /* 0 for none */
    bonus_set bonuses;
    weapon_definition weapon;     /* if the slot is SLOT_WEAPON */
    int32_t required_bow_tier;    /* if the slot is SLOT_ARROWS */
    int32_t heal;                 /* food, if positive */
    int32_t prayer_xp_hundredths; /* bones, if positive */
    bool combo_food;              /* it has a timer of its own */
    symbol leaves;                /* of a potion: the same with one dose less */
    effect_list effects;          /* while it is worn, or else when it is eaten or drunk */
} item_definition;

static inline bool weapon_shoots(const weapon_definition *bow, const item_definition *arrows)
{
    return arrows->required_bow_tier <= bow->bow_tier && arrows->weapon.ammo_type == bow->ammo_type;
}

static inline bool item_is_potion(const item_definition *item)
{
    return item->effects.count > 0 && item->slot == SLOT_NONE && item->heal <= 0;
}

typedef struct {
    symbol id;
    const char *element;
    symbol tier; /* "strike", "bolt" */
    int32_t level, max_hit, xp_hundredths, speed_ticks, reach, aggro_modifier_pct;
    item_amounts runes;
    int32_t requirements[SKILL_COUNT]; /* beside `level`; 0 for none */
    bool on_self;                      /* it is no attack */
    bool opt_in;                       /* a kit set has it only by naming it */
    int32_t cooldown_ticks;
    effect_list effects;
} spell_definition;

/* False for NULL. */
static inline bool spell_is_attack(const spell_definition *spell)
{
    return spell && !spell->on_self;
}

/* A bit for each prayer, by its index. */
typedef uint64_t prayer_set;

#define PRAYER_BIT(index) ((prayer_set)1 << (index))

typedef struct {
    symbol id;
    /* Its place in content.prayers, below PRAYERS_MAX. Another content version may number it differently. */
    uint32_t index;
    prayer_set conflicts; /* always mutual */
    int32_t level, drain_effect;
    int32_t multiplier_pct[BOOST_COUNT]; /* 100 for no boost */
    int32_t magic_damage_thousandths;
    bool protects_item;
    bool overhead; /* it conflicts with every other that is */
    bool opt_in;   /* a kit set has it only by naming it */
    effect_list effects;
} prayer_definition;

/* Each drop is rolled by itself. */
typedef struct {
    symbol item;
    int32_t min_quantity, max_quantity;
    int32_t chance; /* of CHANCE_CERTAIN */
} drop_definition;

typedef enum {
    DIALOGUE_EFFECT_NONE,
    DIALOGUE_EFFECT_OPEN_BANK,
    DIALOGUE_EFFECT_OPEN_STORE
} dialogue_effect;

typedef struct {
    const char *text;
    int32_t next; /* a place in the NPC's dialogue, or -1 to end it */
    dialogue_effect effect;
    item_amounts gives, takes;
    bool teleports;
    tile teleport;
    symbol once; /* a character may choose one response with this id, one time; or SYMBOL_NONE */
} dialogue_response;

typedef struct {
    const char *id, *text;
    LIST(dialogue_response) responses;
} dialogue_node;

typedef enum {
    AGGRESSION_PASSIVE,
    AGGRESSION_AGGRESSIVE,
    AGGRESSION_LEVEL_GATED,
    AGGRESSION_ALWAYS
} aggression_type;

enum {
    SERVICE_BANK = 1 << 0,
    SERVICE_STORE = 1 << 1
};

typedef struct {
    symbol id;
    const char *name;
    int32_t level;
    int32_t levels[SKILL_COUNT]; /* constitution is its hitpoints */
    bonus_set bonuses;           /* ranged_strength is its own, without its arrow's */
    int32_t size;

    bool attackable, retaliates;
    aggression_type aggression;
    int32_t max_level; /* of those whom AGGRESSION_LEVEL_GATED attacks */
    int32_t aggro_range, leash_range;
    attack_type attack;
    bonus_type bonus;
    symbol spell, arrow;
    effect_list effects; /* as if it wore them */
    int32_t speed_ticks, reach, respawn_ticks;
    symbol pack;           /* NPCs of one pack share threat; SYMBOL_NONE for a loner */
    int32_t wander_radius; /* 0 stands still when idle */

    LIST(drop_definition) drops;
    uint32_t services;
    symbol store;                 /* a spawn may name another */
    LIST(dialogue_node) dialogue; /* empty if it does not talk */
    int32_t dialogue_entry;
} npc_definition;

enum {
    STOCK_UNLIMITED = -1
};

typedef struct {
    symbol item;
    int32_t price;
    int32_t stock;         /* or STOCK_UNLIMITED */
    int32_t restock_ticks; /* for one unit; 0 never restocks */
} shop_ware;

typedef struct {
    symbol id;
    const char *name;
    bool buys;
    int32_t buy_pct; /* of an item's value */
    LIST(shop_ware) offers;
} shop_definition;

typedef enum {
    OBJECT_SCENERY,
    OBJECT_BANK,
    OBJECT_ALTAR,
    OBJECT_RESOURCE
} object_use;

/* A station (bank booth, altar, anvil) or a resource (tree, rock). */
typedef struct {
    symbol id;
    const char *name;
    object_use use;
    int32_t width, depth;
    bool solid;
    int32_t respawn_ticks; /* once depleted */
} object_definition;

/* One way to equip a role. */
typedef struct {
    symbol id;
    int32_t weight;
    int32_t levels[SKILL_COUNT];
    item_amounts worn;    /* the role's and this loadout's together; one to a slot */
    item_amounts carried; /* likewise; they fit an inventory. Weapons and arrows here are swaps. */
    combat_style style;
    symbol spell; /* to autocast, or SYMBOL_NONE */
    symbol set;   /* the kit set that it is in */
} kit_definition;

typedef struct {
    symbol id; /* "melee", "ranged", "mage" */
    int32_t weight;
    LIST(kit_definition) kits; /* at least one */
} role_definition;

typedef struct {
    symbol id;
    int32_t weight;              /* how often the schedule uses it; 0 for never */
    int32_t house_weight;        /* the same between two house agents; 0 for `weight` */
    LIST(role_definition) roles; /* at least one */
    rule_set rule_set;           /* RULE_SET_COUNT for the world's */
    bool hidden_rolls;           /* only the attacker learns a projectile's damage before it lands */
    bool names_prayers, names_spells;
    symbol_list prayers, spells; /* read them through the two functions below */
} kit_set_definition;

/* Whether a fighter with a kit of this set may use it. With NULL, for one's own gear, all may be used. */
bool kit_set_has_prayer(const kit_set_definition *set, const prayer_definition *prayer);
bool kit_set_has_spell(const kit_set_definition *set, const spell_definition *spell);

typedef enum {
    TAUNT_OWN_LOW,
    TAUNT_OPPONENT_LOW,
    TAUNT_AMBIENT,
    TAUNT_POOL_COUNT
} taunt_pool;
typedef LIST(char *const) taunt_lines;

typedef struct {
    symbol id;
    const char *name; /* a valid account name, unique without regard to case */
    const char *bio, *style;
    const char *provider, *model; /* "" for the operator's default */
    tactics_rules tactics;
    taunt_lines taunts[TAUNT_POOL_COUNT]; /* its own, or else the shared pool */
} agent_definition;
