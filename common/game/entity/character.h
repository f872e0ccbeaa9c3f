/* What outlives a process: characters, death locks, graves and the items on the ground. */
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "content/content.h"
#include "content/pile.h"
#include "game/entity/status.h"

enum {
    PRAYER_UNITS = 1000000000, /* to a point */
};

typedef VECTOR(item_amount) item_list;

/* An empty slot is zeroed. In a player, `position` and `hp` are as of the last save: see its body. */
typedef struct {
    tile position;
    int32_t hp;
    combat_style style; /* one of the weapon's, even while a spell is chosen */
    uint64_t prayer_units;
    symbol autocast;
    bool defensive_autocast, running, auto_retaliate;
    uint64_t xp_hundredths[SKILL_COUNT];
    item_amount inventory[INVENTORY_SLOTS_MAX];
    item_amount equipment[SLOT_COUNT];
    item_list bank;   /* in the order of deposit; a place in the list is a slot */
    item_list claims; /* what found no room in the inventory or the bank */
    effect_state effects;
    VECTOR(symbol) chosen_once; /* the `once` ids of the responses that it has chosen */
    bool had_way_home;          /* at its last save, a way led from it to the starter's spawn */
} character;

/* Starting levels, full health and prayer, the starter town, and no items. */
character character_new(const content *c);
/* Sets the XP at which a level begins, and fills health and prayer. */
void character_set_level(character *ch, const content *c, skill_type which, int32_t level);
/* Frees its lists. */
void character_free(character *ch);

/* Holds a dead player's kept items until the respawn hands them back. */
typedef struct {
    uint64_t grave_key; /* 0 if no grave was made */
    uint64_t age_ms;    /* when it was loaded, for the audit event */
    tile position;
    bool in_wilderness;
    bool recovered;
    item_pile dropped; /* only a record: the grave or the ground holds these */
    item_pile kept;
    char killed_by[KILLER_NAME_BYTES];
} death_lock;

static inline const char *death_lock_zone_type(const death_lock *lock)
{
    return lock->in_wilderness ? "wilderness" : "safe_area";
}

enum {
    GRAVE_MESSAGE_BYTES = ACCOUNT_NAME_MAX + KILLER_NAME_BYTES + 32
};

typedef struct {
    uint64_t key;
    uint32_t account;
    char name[ACCOUNT_NAME_MAX + 1];
    char message[GRAVE_MESSAGE_BYTES];
    tile position;
    uint32_t expires_tick;
    item_pile contents; /* empty once the grave has gone */
} grave_record;

/* Whose something is. It outlasts the player's stay in the world. */
typedef struct {
    uint32_t account; /* 0 for nobody */
    char name[ACCOUNT_NAME_MAX + 1];
} item_owner;

typedef struct {
    uint64_t key;
    item_amount stack; /* the quantity is 0 once the item has gone */
    tile position;
    item_owner owner;
    uint32_t source;      /* the account that dropped or lost it, or 0 */
    uint32_t public_tick; /* 0 if it was never the owner's alone. Read it by ground_public_tick(). */
    uint32_t expires_tick;
} ground_record;

/* An item has been taken from its spawn, which stays empty until that tick. */
typedef struct {
    symbol item;
    tile at;
    uint32_t returns_tick;
} spawn_wait;
