/* The part that every entity has, and the two kinds that add only a record to it. */
#pragma once

#include "game/entity/character.h"
#include "game/rolls/rolls.h"
#include "game/types/types.h"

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
    PART_STANCE = 1 << 5, /* profile, autocast, prayers, running, auto-retaliate, what effects allow */
    PART_WINDOW = 1 << 6, /* which one is open, or what it shows */
    PART_BANK = 1 << 7,
    PART_CLAIMS = 1 << 8,
    PART_PROGRESS = 1 << 9, /* a character's `chosen_once` and `had_way_home` */
    PART_ALL = (1 << 10) - 1,
};

/* The last line of sight that a fighter tried from where it stood. Zeroed, it has none. */
typedef struct {
    uint32_t grid_version;
    int16_t from_x, from_z, to_x, to_z;
    uint8_t target_width;
    bool clear;
} sight_cache;

/* Each kind's own struct begins with this. From `hp` on it is mostly for players and NPCs. Fields are grouped
 * by who reads them, since a full world's step mostly waits for memory: see prefetch.h. */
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
    bool present;  /* false once it has gone, while an NPC waits to respawn, and while a player is away */
    bool dead;
    bool in_combat;
    bool awake : 1; /* an NPC that is in the list of those with combat timers */
    bool destroyed : 1;
    bool strikes_at_once : 1; /* its coming attack is a special one that needs no cooldown */
    bool affected : 1;        /* it is in the list of those whose effects run */
    symbol content_id;        /* of an NPC, item or object */
    uint32_t changed_parts;   /* PART_*, in this tick; it is among the tick's changes unless this is 0 */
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
    sight_cache sight;
    combat_profile profile;
    struct {
        entity_id target;
        uint32_t life;
        int32_t damage;
    } tally;            /* of the damage to its latest victim */
    symbol shop;        /* that an NPC keeps */
    uint16_t occupancy; /* the flags that it holds on the grid */
    struct entity *zone_next, *zone_previous;
} entity;

/* NULL unless it has a target that is in the world. The pointer is safe to follow whatever has become of the
 * target, since an entity's memory is only ever used again for another. */
static inline entity *entity_target(const entity *e)
{
    entity *last = e->last_target;
    return e->target != ENTITY_NONE && last && last->id == e->target && last->present ? last : NULL;
}

typedef struct {
    entity body;
    grave_record record;
} grave;

typedef struct {
    entity body;
    ground_record record;
} ground_item;

/* Each is NULL for NULL and for another kind. */
static inline const grave *as_grave(const entity *e)
{
    return e && e->kind == KIND_GRAVE ? (const grave *)e : NULL;
}

static inline const ground_item *as_ground_item(const entity *e)
{
    return e && e->kind == KIND_ITEM ? (const ground_item *)e : NULL;
}

/* It lies at its spawn. It is not stored, and the ledger does not count it until it is taken. */
static inline bool ground_item_is_spawned(const ground_item *item)
{
    return item->record.key == 0;
}

static inline rect entity_body(const entity *e)
{
    return (rect){e->at.x, e->at.z, e->at.x + e->width - 1, e->at.z + e->depth - 1};
}

static inline int32_t entity_distance(const entity *a, const entity *b)
{
    return rect_distance(entity_body(a), entity_body(b));
}
