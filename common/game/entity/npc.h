/* An NPC's own state. game/npc decides what it does; combat and movement read its leash and its turn. */
#pragma once

#include "game/entity/body.h"
#include "grid/trail.h"

typedef enum {
    NPC_IDLE,
    NPC_ALERT,
    NPC_CHASE,
    NPC_COMBAT,
    NPC_RETURN,
} npc_phase;

/* What an NPC holds against one player. */
typedef struct {
    entity_id player;
    uint32_t active_tick; /* when either last attacked the other, or the NPC turned on the player */
    int64_t threat;       /* in hundredths of a point of damage; 0 once it has lost this target */
    int64_t damage;
} threat_entry;

/* In the order of first offence. */
typedef VECTOR(threat_entry) threat_table;

typedef struct {
    entity body;
    /* What every tick reads is one cache line. Like `body.at`, tiles here place the south-west one. */
    const npc_definition *definition;
    threat_table threats;
    tile home; /* its birthplace, except that a patrol's home is wherever it leaves its round */
    npc_phase phase;
    bool has_goal;
    bool moving;   /* it has stepped, and the end of that has not been announced */
    bool searched; /* for a way to its goal */
    bool patrols;
    uint32_t place; /* in the roster */
    uint32_t moved_round;
    uint32_t waits_until_tick; /* the end of an alert, or of a pause between strolls */
    uint32_t regenerates_tick;
    uint32_t known_attack_tick; /* its cooldown as last seen: a change means that it has attacked */
    int32_t stuck_ticks;

    tile goal;
    trail trail;
    uint32_t next_waypoint;
    tile birthplace;
    const spawn_definition *spawn; /* NULL for one that content did not ask for */
    effect_state effects;
} npc;

typedef VECTOR(npc *) npc_list;

static inline npc *entity_npc(entity *e)
{
    return (npc *)e;
}

static inline rect npc_body_at(const npc *n, tile at)
{
    return (rect){at.x, at.z, at.x + n->body.width - 1, at.z + n->body.depth - 1};
}

static inline int32_t npc_distance_from_home(const npc *n, rect body)
{
    return rect_distance(npc_body_at(n, n->home), body);
}

/* Whether an attacker on that tile is inside its leash. `e` must be an NPC. */
static inline bool npc_leash_holds(const entity *e, tile at)
{
    const npc *n = (const npc *)e;
    return npc_distance_from_home(n, rect_of_tile(at)) <= n->definition->leash_range;
}

/* Only an NPC that is in a safe area itself fights anyone there. */
static inline bool npc_can_fight(const npc *n, const entity *foe)
{
    return npc_leash_holds(&n->body, foe->at) && (foe->area != AREA_SAFE || n->body.area == AREA_SAFE);
}
