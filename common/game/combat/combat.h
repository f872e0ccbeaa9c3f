/* The one attack path of players and NPCs: taking a target, launching, landing and dying. */
#pragma once

#include "game/state/state.h"

/* Whether `attacker` may have `target` as its target, wherever it stands. Supplies are not looked at. */
refusal attack_allowed(const game *g, const entity *attacker, const entity *target);
/* Whether it sees a player or an NPC from where it stands, at any distance. */
bool attack_has_sight(const game *g, const entity *attacker, const entity *target);
/* Whether an attack would reach if the attacker's south-west tile were `from`. It checks range, walls, sight,
 * the borders of safe areas and an NPC target's leash. It ignores the minimum range, which only delays an
 * attack. */
bool attack_reaches(const game *g, const entity *attacker, tile from, const entity *target);
/* Whether it reaches from where it stands, and is outside its minimum range. */
bool attack_can_launch(const game *g, const entity *attacker, const entity *target);
/* attack_reaches() from where it stands, for the step: it remembers the line of sight for later questions. */
bool attack_reaches_now(game *g, entity *attacker, const entity *target);
/* Whether the player has the level, arrows or runes for its usual attack, and the duel allows that attack. A
 * pending single cast is ignored. */
refusal attack_supplied(const game *g, const player *p);
/* The same for one cast of a spell. */
refusal spell_supplied(const game *g, const player *p, const spell_definition *spell);

/* attack_engage() for one who was struck: its first attack waits for the retaliation delay. */
void attack_retaliate(game *g, entity *struck, const entity *attacker);
/* Puts the entity in combat, or restarts its combat timer. */
void combat_enter(game *g, entity *e, entity_id opponent);
/* Ends its combat at once, and drops the hits on their way to it. */
void combat_leave(game *g, entity *e);
/* Leaves it with no hitpoints and no effects, out of combat, and holding no tile. */
void entity_lay_dead(game *g, entity *e);

/* What follows in a world from a hit on an NPC, and from a death. A fight has neither, and passes NULL. */
typedef void npc_hit_handler(game *g, entity *victim, player *attacker, int32_t damage,
                             int32_t aggro_modifier_pct);
typedef void death_handler(game *g, entity *victim, const char *killed_by);

/* Applies damage, and gives how much was taken. If that leaves no hitpoints, deaths_resolve() does the rest.
 * `attacker` may be NULL. */
int32_t hit_apply(game *g, entity *attacker, entity *target, const hit *h, npc_hit_handler *on_npc_hit);

/* Phases. Every attack is launched before any lands, and every hit lands before anyone dies, so the order of
 * the fighters decides nothing between them. */
void statuses_run(game *g);
void attacks_launch(game *g);
void hits_land(game *g, npc_hit_handler *on_npc_hit);
void deaths_resolve(game *g, death_handler *on_death);

/* Timers, for one fighter or for the NPCs that have any. */
void combat_timers_run(game *g, entity *e);
void combat_timers_run_npcs(game *g);

COMMAND_HANDLERS(attack);
COMMAND_HANDLERS(cast);
void set_auto_retaliate_apply(game *g, player *p, const command *c);

/* The player who has dealt `p` the most damage since `p` was last out of combat, or the earliest on a tie.
 * That player may since have died or left. The account is 0 if there is none. */
item_owner player_worst_assailant(const player *p);
