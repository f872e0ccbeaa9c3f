/* NPCs: where they live, what they want, and whom they fight. */
#pragma once

#include "game/entity.h"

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
    int64_t threat;       /* in hundredths of a point of damage; 0 once forgiven */
    int64_t damage;
} grudge;

typedef struct {
    npc_phase phase;
    const char *phase_name; /* "idle", "alert", "chase", "combat" or "return" */
    tile home;              /* of the body's south-west tile */
    int32_t leash_range;
    LIST(grudge) grudges; /* the NPC's own, until the next step */
} npc_view;

/* `e` must be an NPC. */
npc_view npc_view_of(const entity *e);

/* For the game itself. None is called in a fight. */

/* Makes `g->npcs` and spawns the content's NPCs. */
void npcs_open(game *g);
void npcs_close(game *g);
/* `g->content` and `g->grid` are new. Each NPC's profile and store must be set again. */
void npcs_reload(game *g, const content *old);
/* The phase in which they choose targets and goals, and respawn. */
void npcs_think(game *g);
/* One more NPC, with its home centred on `at`. NULL if content has no such id. */
entity *npc_spawn(game *g, symbol id, tile at);
/* A hit or a miss has landed, the last one too. */
void npc_struck(game *g, entity *victim, player *attacker, int32_t damage, int32_t aggro_modifier_pct);
/* It is marked dead, occupies nothing and is out of combat: now its drops and its respawn. */
void npc_died(game *g, entity *victim);
/* Whether an attacker on that tile is inside its leash. */
bool npc_leash_holds(const entity *e, tile at);
