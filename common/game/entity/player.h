/* A player in a world, or its copy in a fight. */
#pragma once

#include "game/entity/body.h"
#include "game/entity/mover.h"
#include "game/entity/trade.h"

typedef enum {
    WINDOW_NONE,
    WINDOW_BANK,
    WINDOW_SHOP,
    WINDOW_DIALOGUE,
    WINDOW_TRADE
} window_kind;

/* An open bank, shop, dialogue or trade. The protocol calls the first three a Session. */
typedef struct {
    window_kind kind;
    entity_id target;
    symbol shop;
    uint32_t node; /* of the target's dialogue */
} player_window;

/* A player who has hurt this one, and by how much. */
typedef struct {
    item_owner who;
    int64_t damage;
} assailant;

/* A player's part in duels. None of it is saved. */
typedef struct {
    struct duel *duel;     /* NULL outside one */
    const player *fighter; /* its copy in the duel's fight, for as long as it is away */
    uint8_t side;
    bool from_safety; /* it went away from a safe area, so the duel may heal it and move it */
    bool queued;
    bool has_plan;
    bool challenging;    /* it waits for another's answer */
    uint32_t challenges; /* how many wait for this player's answer */
    duel_plan plan;

    uint32_t queued_tick;
    uint32_t queue_place; /* from 1; 0 outside the queue */
    symbol wished_role, wished_kit_set;
    char model[DUEL_MODEL_MAX + 1];

    duel_reason quit; /* of a fighter: why it loses in the coming tick */
} player_duel;

struct player {
    entity body;
    uint64_t prayer_drain_units; /* each tick */
    uint32_t unsaved;            /* PART_* that differ from the last save */
    uint32_t save_tick, regenerate_tick;
    bool save_now;
    bool house;       /* it owns no items and is never saved */
    bool leaving;     /* it goes when combat ends, or at `leave_tick` */
    bool logging_out; /* it is leaving by its own command, and is still connected */
    player_window window;
    /* A pickUp, loot or interact that waits for it to get there, unless `target` is ENTITY_NONE. */
    struct {
        entity_id target;
        command_kind kind;
        symbol item;
        uint32_t quantity;
        interact_option option;
    } errand;
    uint32_t next_meal_tick;

    mover mover;

    game *game;         /* the one that holds it */
    void *host;         /* the host's own; the game never reads it */
    prayer_set prayers; /* in its game's content */
    uint32_t next_burial_tick, next_drink_tick, next_combo_food_tick;
    symbol casting; /* a spell for its next attack alone */
    bool special_armed;
    uint32_t first_incoming, incoming_tick; /* see player_incoming() */
    uint32_t account;
    uint32_t damage_dealt; /* since it entered */
    bool locked, lock_changed;
    char name[ACCOUNT_NAME_MAX + 1];

    int32_t levels[SKILL_COUNT];
    uint32_t leave_tick;
    character character;
    death_lock *lock; /* means something only while `locked` */
    uint32_t lock_tick, respawn_tick;
    uint32_t next_travel_tick;
    player_trade trade;
    player_duel duel;
    VECTOR(assailant)
    assailants; /* players who have hurt it since it was last out of combat, earliest first */
};

/* NULL for NULL and for another kind. */
static inline const player *as_player(const entity *e)
{
    return e && e->kind == KIND_PLAYER ? (const player *)e : NULL;
}

/* Nobody for NULL, and for a house agent. */
static inline item_owner player_as_owner(const player *p)
{
    item_owner owner = {0};
    if (p && !p->house) {
        owner.account = p->account;
        memcpy(owner.name, p->name, sizeof owner.name);
    }
    return owner;
}

/* A part of a point counts as one. */
static inline int32_t player_prayer_points(const player *p)
{
    return (int32_t)((p->character.prayer_units + PRAYER_UNITS - 1) / PRAYER_UNITS);
}

/* Whether its coming attack is its weapon's special one. */
static inline bool player_attacks_specially(const player *p)
{
    return p->body.profile.has_effects && p->special_armed && p->body.profile.type != ATTACK_MAGIC;
}

static inline int64_t player_carried(const player *p, symbol item)
{
    return slots_count(p->character.inventory, INVENTORY_SLOTS_MAX, item);
}

/* It has left the world for a duel. Nothing there finds it, and `body.at` is where it will come back. */
static inline bool player_is_away(const player *p)
{
    return !p->body.present && !p->body.destroyed;
}

/* Whom to show as `self`: its fighter while it is away, which has the same id and a game of its own. */
static inline const player *player_avatar(const player *p)
{
    return p->duel.fighter ? p->duel.fighter : p;
}
