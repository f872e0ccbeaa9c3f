/* What changes a fighter's stats: levels and XP, health, prayers, the effects that content names, and the
 * combat profile that follows from them and from its gear. Items, combat and duels act on a fighter through
 * these. */
#pragma once

#include "game/state/state.h"

/* Sets the hitpoints of the living, from 1 up to the maximum and any boost of it, with the event if they
 * change. */
void entity_set_health(game *g, entity *e, int32_t hp);
/* Up to the maximum. */
void entity_heal(game *g, entity *e, int32_t amount);
/* Brings a dead or living fighter to full health and out of combat, with no cooldown. Makes no event. */
void entity_revive(game *g, entity *e);
/* Fills hitpoints and prayer points. Health above the maximum stays. */
void player_restore(game *g, player *p);
/* One tick of regeneration and prayer drain. */
void effects_timers_run(game *g, player *p);

/* Works out the profile and the prayer drain again, from what they depend on. */
void player_refresh(game *g, player *p);
/* The same for a player or an NPC. */
void entity_refresh(game *g, entity *e);
/* Chooses a spell for its next attack alone, or with SYMBOL_NONE drops that. */
void player_set_casting(game *g, player *p, symbol spell);
/* Drops a single cast whose target it has left. */
void player_review_casting(game *g, player *p);
/* Whether the duel, the kit set and its current levels let it cast the spell. */
refusal spell_allowed(const game *g, const player *p, const spell_definition *spell);

/* Effects. */

/* Fills in the lists of effects that are in force on a player or an NPC. */
void entity_armament(const game *g, const entity *e, armament *out);
int32_t entity_best_protection_pct(const game *g, const entity *e, attack_type type, bool from_player);

/* The share of such a hit that it stops. */
static inline int32_t entity_protection_pct(const game *g, const entity *e, attack_type type,
                                            bool from_player)
{
    return e->affected || e->profile.has_effects ? entity_best_protection_pct(g, e, type, from_player) : 0;
}

typedef struct {
    entity_id holder;
    symbol source;  /* the item, spell, prayer or NPC that names the effect */
    int32_t damage; /* of the hit that set it off */
} effect_cause;

/* Rolls the effect's chance, and returns whether it takes place. */
bool effect_roll_chance(game *g, const effect_definition *effect);
/* A copy of the effect with any share of the holder's level turned into a fixed amount. */
effect_definition effect_resolve_size(const effect_definition *effect, const entity *holder);
/* `effect` comes from effect_resolve_size(), and is not one that shapes an attack. Nothing happens to a NULL
 * or dead recipient. */
void effect_apply(game *g, entity *recipient, const effect_definition *effect, const effect_cause *cause);
/* Applies the effects of food, a potion or a spell on oneself. */
void effects_consume(game *g, player *p, effect_list effects, symbol source);
/* Does nothing if it is off. */
void status_end(game *g, entity *e, status_type type);
/* Brings its levels and energy to rest and ends its statuses, with no event. */
void effects_clear(game *g, entity *e);
/* Starts the timers of the effects that a character was saved with. */
void effects_resume(game *g, player *p);

typedef void status_damage_handler(game *g, entity *e, status_type cause, int32_t damage);
/* One tick of every status, current level and special energy. It visits only those who have any. */
void effects_count_down(game *g, status_damage_handler *on_damage);

int32_t special_energy_of(const player *p);
/* Pays for the weapon's special attack, and disarms it. */
void special_spend(game *g, player *p);
void spell_start_cooldown(game *g, player *p, int32_t ticks);

/* Skills and prayers. */

/* Works out the levels again from the XP, and all that depends on them. */
void skills_refresh(game *g, player *p);
/* With its events. In a fight the level stays as it is. */
void skill_add_xp(game *g, player *p, skill_type which, uint64_t hundredths);
/* Hitpoints and prayer points rise with their levels, and never exceed them. */
void skill_set_level(game *g, player *p, skill_type which, int32_t level);

void prayers_set(game *g, player *p, prayer_set prayers);
/* Switches off the prayers that its level, its statuses or each other no longer allow. */
void prayers_review(game *g, player *p);
uint64_t prayer_drain_rate(const game *g, const player *p);
void prayer_drain(game *g, player *p);
/* Within 0 and its level. With none left, its prayers go off. */
void prayer_add_points(game *g, player *p, int32_t points);
void prayer_refill(game *g, player *p);
bool prayer_protects_item(const game *g, const player *p);

static inline uint64_t prayer_full_units(const player *p)
{
    return (uint64_t)p->levels[SKILL_PRAYER] * PRAYER_UNITS;
}

COMMAND_HANDLERS(set_prayer);
COMMAND_HANDLERS(set_style);
COMMAND_HANDLERS(set_autocast);
COMMAND_HANDLERS(set_special);
