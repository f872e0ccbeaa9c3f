/* The little that a simulated player needs to know, read from updates without unpacking them. */
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "content/rules.h"

/* What simulated players use. The shipped starter kit has all of it. */
typedef enum {
    SUPPLY_SWORD,
    SUPPLY_BOW,
    SUPPLY_ARROWS,
    SUPPLY_AIR_RUNES,
    SUPPLY_MIND_RUNES,
    SUPPLY_FOOD,
    SUPPLY_BONES,
    SUPPLY_COUNT
} supply;

extern const char *const SUPPLY_IDS[SUPPLY_COUNT];

/* What players did, as the server's events and updates show it. */
typedef enum {
    DEED_STEPS,
    DEED_MELEE,
    DEED_RANGED,
    DEED_MAGIC,
    DEED_KILLS,
    DEED_MEALS,
    DEED_LOOTS,
    DEED_DEATHS,
    DEED_CHATS,
    DEED_COMMANDS,
    DEED_REFUSALS,
    DEED_COUNT
} deed;

typedef struct {
    uint32_t id;
    int32_t x, z;
    uint8_t kind, attack_type;
    bool is_mine; /* a grave or an item */
    bool is_prey; /* an NPC of the kind that the player hunts, or another player */
    bool is_dead;
    bool is_busy; /* it fights someone */
} sighted;

/* The inventory or the equipment, in the order of the update, which is what a splice counts by. */
typedef struct {
    uint32_t count;
    struct {
        supply supply; /* SUPPLY_COUNT for anything else */
        uint32_t quantity;
    } items[INVENTORY_SLOTS_MAX];
} stack_list;

typedef struct {
    /* Set these, and zero the rest. */
    char name[ACCOUNT_NAME_MAX + 1];
    const char *prey; /* an NPC's content id */

    uint32_t id, hp, max_hp, ticks_until_eat, area_type;
    int32_t x, z;
    bool dead, moving, attacking, casting;
    stack_list inventory, equipment;
    uint32_t carried[SUPPLY_COUNT], worn[SUPPLY_COUNT]; /* the totals of those lists */
    uint64_t carried_total;
    VECTOR(sighted) entities;
} view;

/* Of one message. */
typedef struct {
    uint32_t epoch, tick, tick_ms; /* `tick` is 0 in a message that is no update */
    double started_at_ms;
    bool snapshot;
    char error[160]; /* "code: message", or empty */
} news;

/* Applies a packed Update, and adds what the player did to `deeds`. False if it is malformed, or changes an
 * entity that is not in view. */
bool view_apply(view *v, const uint8_t *bytes, size_t size, news *out, uint64_t deeds[DEED_COUNT]);
