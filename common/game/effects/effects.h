/* What changes a fighter's stats: levels and XP, health, prayers, and the combat profile that follows from
 * them and from its gear. Items, combat and duels act on a fighter through these. */
#pragma once

#include "game/state/state.h"

/* Sets the hitpoints of the living, within 1..max_hp, with the event if they change. */
void entity_set_health(game *g, entity *e, int32_t hp);
/* Brings a dead or living fighter to full health and out of combat, with no cooldown. Makes no event. */
void entity_revive(game *g, entity *e);
/* Fills hitpoints and prayer points. */
void player_restore(game *g, player *p);
/* One tick of regeneration and prayer drain. */
void effects_timers_run(game *g, player *p);

/* Works out the profile and the prayer drain again, from what they depend on. */
void player_refresh(game *g, player *p);

/* Works out the levels again from the XP, and all that depends on them. */
void skills_refresh(game *g, player *p);
/* With its events. In a fight the level stays as it is. */
void skill_add_xp(game *g, player *p, skill_type which, uint64_t hundredths);
/* Hitpoints and prayer points rise with their levels, and never exceed them. */
void skill_set_level(game *g, player *p, skill_type which, int32_t level);

void prayers_set(game *g, player *p, uint32_t prayers);
/* Switches off the prayers that its level or each other no longer allow. */
void prayers_review(game *g, player *p);
uint64_t prayer_drain_rate(const game *g, const player *p);
void prayer_drain(game *g, player *p);
void prayer_refill(game *g, player *p);
bool prayer_protects_item(const game *g, const player *p);

static inline uint64_t prayer_full_units(const player *p)
{
    return (uint64_t)p->levels[SKILL_PRAYER] * PRAYER_UNITS;
}

COMMAND_HANDLERS(set_prayer);
COMMAND_HANDLERS(set_style);
COMMAND_HANDLERS(set_autocast);
