/* What the files of game/combat share. */
#pragma once

#include "game/combat/combat.h"
#include "game/effects/effects.h"

enum {
    ATTACK_DISTANCE_MAX = ROUTE_WINDOW / 2 /* a target that is farther away is out of reach */
};

/* Whether it may aim at that entity, its supplies apart. */
refusal attack_check_target(const game *g, const player *p, entity_id target);
/* Whether safe areas, the wilderness and an NPC target's leash let it attack from that tile. */
bool attack_ground_allows(const game *g, const entity *attacker, tile from, const entity *target);
/* Takes the target, on its own order. */
void attack_order(game *g, player *p, entity_id target);
/* Rolls an attack that may be made, on its target and on any others in its area, and pays for it. */
void attack_launch(game *g, entity *attacker, entity *target);
void spell_spend_runes(game *g, player *p, const spell_definition *spell);

/* What follows from a hit that has landed and dealt `damage`: damage returned, the hit's own effects, and the
 * target's answers. `attacker` may be NULL. */
typedef struct {
    entity *attacker, *target;
    const hit *hit;
    const hit_effect *effects; /* hit->effect_count of them */
    int32_t damage;
    npc_hit_handler *on_npc_hit;
} landing;

void landing_finish(game *g, const landing *l);
