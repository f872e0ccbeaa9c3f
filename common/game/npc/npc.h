/* NPCs: where they live, what they want, and whom they fight. */
#pragma once

#include "game/entity/entity.h"

typedef struct {
    npc_phase phase;
    const char *phase_name; /* "idle", "alert", "chase", "combat" or "return" */
    tile home;              /* of the body's south-west tile */
    int32_t leash_range;
    LIST(threat_entry) threats; /* the NPC's own, until the next step */
} npc_view;

/* `e` must be an NPC. */
npc_view npc_view_of(const entity *e);

/* For the game itself. None is called in a fight. */

/* Makes `g->npcs` and spawns the content's NPCs. */
void npcs_open(game *g);
void npcs_close(game *g);
/* `g->content` and `g->grid` are new. Each NPC's profile and shop must be set again. */
void npcs_reload(game *g);
/* The phase in which they choose targets and goals, and respawn. */
void npcs_think(game *g);
/* One more NPC, with its home centred on `at`. NULL if content has no such id. */
entity *npc_spawn(game *g, symbol id, tile at);
/* A hit or a miss has landed, the last one too. */
void npc_struck(game *g, entity *victim, player *attacker, int32_t damage, int32_t aggro_modifier_pct);
/* It is marked dead, occupies nothing and is out of combat: now its drops and its respawn. */
void npc_died(game *g, entity *victim);
/* One tick of its movement. */
void npc_move(game *g, npc *n);
