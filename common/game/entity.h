/* The things in a world, for reading. The game owns them, and only common/game writes them. An entity never
 * moves in memory, but its memory is used again from the second step after it has gone: keep ids, not
 * pointers. The one exception is `last_target`, which is checked against an id. */
#pragma once

#include "game/character.h"
#include "game/event.h"
#include "game/movement_state.h"
#include "game/rolls.h"

typedef struct game game;

/* No two entities that are in a world at once have the same low bits in their ids, and these stay small. */
enum {
    ENTITY_SLOT_BITS = 22,
    ENTITY_SLOT_MASK = (1 << ENTITY_SLOT_BITS) - 1
};

/* What of an entity changed in a tick. All but the first are private parts of a player. */
enum {
    PART_LOOK = 1 << 0,  /* anything that others can see */
    PART_STATS = 1 << 1, /* hitpoints, whole prayer points */
    PART_INVENTORY = 1 << 2,
    PART_EQUIPMENT = 1 << 3,
    PART_SKILLS = 1 << 4,
    PART_STANCE = 1 << 5,  /* profile, autocast, prayers, running, auto-retaliate */
    PART_SESSION = 1 << 6, /* which one is open, or what it shows */
    PART_BANK = 1 << 7,
    PART_CLAIMS = 1 << 8,
    PART_ALL = (1 << 9) - 1,
};

/* The last line of sight that a fighter tried from where it stood. Zeroed, it has none. */
typedef struct {
    uint32_t grid_version;
    int16_t from_x, from_z, to_x, to_z;
    uint8_t target_width;
    bool clear;
} sighting;

/* Each kind's own struct begins with this. From `hp` on it is mostly for players and NPCs. Fields are grouped
 * by who reads them, since a full world's step mostly waits for memory: see game/fetch.h. */
typedef struct entity {
    /* The first cache line has all that others look at in every tick. */
    entity_id id;
    entity_id target;           /* what it follows and attacks */
    struct entity *last_target; /* read it through entity_target() */
    tile at;                    /* the south-west tile of the body */
    uint8_t kind;               /* entity_kind */
    uint8_t width, depth;
    uint8_t area;  /* area_kind at `at` */
    uint8_t emote; /* emote */
    bool present;  /* false once it has gone, and while a dead NPC waits to respawn */
    bool dead;
    bool in_combat;
    /* A player who waits, out of everything's reach, while a copy of it fights a duel. It stands where the
     * copy does. */
    bool parked;
    bool awake : 1; /* an NPC that is in the list of those with combat timers */
    bool destroyed : 1;
    symbol content_id;     /* of an NPC, item or object */
    uint32_t change_index; /* one more than its place among this tick's changes; 0 if it has none */
    int32_t hp;
    int32_t combat_level;
    uint32_t life; /* counts deaths and escapes, so that a hit meant for an earlier life is dropped */
    uint32_t next_attack_tick; /* the one cooldown */
    uint32_t retaliation_tick; /* a struck fighter's answer waits for this */
    uint32_t combat_ends_tick;

    uint32_t emote_ends_tick;
    uint32_t engaged_tick; /* when it last took a target */
    int32_t max_hp;
    entity_id facing;
    uint32_t list_index; /* among the players, the awake NPCs, or the graves and ground items */
    sighting sight;
    combat_profile profile;
    struct {
        entity_id target;
        uint32_t life;
        int32_t damage;
    } tally;            /* of the damage to its latest victim */
    symbol store;       /* that an NPC keeps */
    uint16_t occupancy; /* the flags that it holds on the grid */
    struct entity *zone_next, *zone_previous;
} entity;

/* NULL unless it has a target that is in the world. The pointer is safe to follow whatever has become of the
 * target, since an entity's memory is only ever used again for another. */
static inline entity *entity_target(const entity *e)
{
    entity *last = e->last_target;
    return last && last->id == e->target && last->present ? last : NULL;
}

typedef enum {
    SESSION_NONE,
    SESSION_BANK,
    SESSION_STORE,
    SESSION_DIALOGUE
} session_kind;

typedef struct {
    session_kind kind;
    entity_id target;
    symbol store;
    uint32_t node; /* of the target's dialogue */
} player_session;

typedef struct {
    entity body;
    uint64_t prayer_drain_units; /* each tick */
    uint32_t unsaved;            /* PART_* that differ from the last save */
    uint32_t save_tick, regenerate_tick;
    bool save_now;
    bool house;       /* it owns no items and is never saved */
    bool leaving;     /* it goes when combat ends, or at `leave_tick` */
    bool logging_out; /* it is leaving by its own command, and is still connected */
    player_session session;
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

    game *game;       /* the one that holds it */
    void *host;       /* the host's own; the game never reads it */
    uint32_t prayers; /* 1 << index, in its game's content */
    uint32_t next_burial_tick;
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
    player_duel duel;
} player;

typedef struct {
    entity body;
    grave_record record;
} grave;

typedef struct {
    entity body;
    ground_record record;
} ground_item;

/* Each is NULL for NULL and for another kind. For NPCs and objects, see game/npc.h and game/object.h. */
static inline const player *as_player(const entity *e)
{
    return e && e->kind == KIND_PLAYER ? (const player *)e : NULL;
}

static inline const grave *as_grave(const entity *e)
{
    return e && e->kind == KIND_GRAVE ? (const grave *)e : NULL;
}

static inline const ground_item *as_ground_item(const entity *e)
{
    return e && e->kind == KIND_ITEM ? (const ground_item *)e : NULL;
}

static inline rect entity_body(const entity *e)
{
    return (rect){e->at.x, e->at.z, e->at.x + e->width - 1, e->at.z + e->depth - 1};
}

static inline int32_t entity_distance(const entity *a, const entity *b)
{
    return rect_distance(entity_body(a), entity_body(b));
}

/* A part of a point counts as one. */
static inline int32_t player_prayer_points(const player *p)
{
    return (int32_t)((p->character.prayer_units + PRAYER_UNITS - 1) / PRAYER_UNITS);
}
