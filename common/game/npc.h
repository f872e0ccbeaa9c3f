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

/* These take an NPC. */
npc_phase npc_phase_of(const entity *e);
/* "idle", "alert", "chase", "combat" or "return". */
const char *npc_state_name(const entity *e);
/* In hundredths of a point of damage; 0 if it has nothing against that player. */
int64_t npc_threat_of(const entity *e, entity_id who);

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
