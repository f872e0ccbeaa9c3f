/* The one attack path of players and NPCs: taking a target, launching, landing and dying. Private. */
#pragma once

#include "game/state.h"

/* Whether `attacker` may have `target` as its target, wherever it stands. Supplies are not looked at. */
refusal attack_allowed(const game *g, const entity *attacker, const entity *target);
/* Whether it sees a player or an NPC from where it stands, at any distance. */
bool attack_has_sight(const game *g, const entity *attacker, const entity *target);
/* Whether it would reach with its body's south-west tile at `from`: range, walls, sight, the borders of safe
 * areas and an NPC target's leash. A minimum range only holds fire, so it is not looked at. */
bool attack_reaches(const game *g, const entity *attacker, tile from, const entity *target);
/* Whether it reaches from where it stands, and is outside its minimum range. */
bool attack_can_launch(const game *g, const entity *attacker, const entity *target);
/* Whether a player has the level, arrows or runes for its attack, and the duel's leave to use it. */
refusal attack_supplied(const game *g, const player *p);

/* Takes a target, or another one. The cooldown stays as it is. */
void attack_engage(game *g, entity *attacker, const entity *target);
/* The same, for one who was struck: its first attack waits for the retaliation delay. */
void attack_retaliate(game *g, entity *struck, const entity *attacker);
/* Drops the target and the facing. Combat still runs out by itself. */
void attack_disengage(game *g, entity *e);
/* Starts its combat, or puts off the end. */
void combat_enter(game *g, entity *e, entity_id opponent);
/* Ends its combat at once, and drops the hits on their way to it. */
void combat_leave(game *g, entity *e);

/* ENTITY_NONE clears the facing. Makes an event only for a change. */
void entity_face(game *g, entity *e, entity_id target);
void entity_set_emote(game *g, entity *e, emote shown);
/* For idle, walk and run, which give way to an attack's emote and to death's. */
void entity_set_gait(game *g, entity *e, emote gait);
/* Sets the hitpoints of the living, within 1..max_hp, with the event if they change. */
void entity_set_health(game *g, entity *e, int32_t hp);
/* Brings a dead or living fighter to full health and out of combat, with no cooldown. Makes no event. */
void entity_revive(game *g, entity *e);

/* Applies damage. If that leaves no hitpoints, deaths_resolve() does the rest. `attacker` may be NULL. */
void hit_apply(game *g, entity *attacker, entity *target, const hit *h);

refusal attack_check(const game *g, const player *p, const command *c);
void attack_apply(game *g, player *p, const command *c);

/* Phases. */
void attacks_launch(game *g);
void hits_land(game *g);
void deaths_resolve(game *g);

/* Timers, for one fighter or for the NPCs that have any. */
void combat_timers_run(game *g, entity *e);
void combat_timers_run_npcs(game *g);
/* Takes an NPC off the list of those with timers. */
void npc_sleep(game *g, entity *e);
/* Respawns a dead player once its time has come and its lock is stored. */
void death_timers_run(game *g, player *p);
/* Has a player who entered with a lock finish that death. */
void death_recover(game *g, player *p, const death_lock *lock);
/* Splits what a character wears and carries into the `keep` most valuable units and the rest. */
void death_split(const content *c, const character *ch, int32_t keep, item_pile *kept, item_pile *dropped);
