/* A player's own state and errands: stance, skills, food, prayer and sessions. Private. */
#pragma once

#include "game/items.h"

/* Works out the profile and the prayer drain again, from what they depend on. */
void player_refresh(game *g, player *p);
/* Ends its walk, its errand and its attack. */
void player_halt(game *g, player *p);
/* Fills hitpoints and prayer points. */
void player_restore(game *g, player *p);
/* One tick of it. */
void player_regenerate(game *g, player *p);
/* Whether a player may be put on the tile: it is walkable and in no arena. */
bool player_can_stand(const game *g, tile at);
void player_begin_leaving(game *g, player *p);
/* Frees what it points to. */
void player_release(player *p);
/* Brings it in line with a new content version. */
void player_reload(game *g, player *p, const content *old);
/* Regeneration, prayer, combat, respawn, session, leaving and saving, for every player. */
void players_timers_run(game *g);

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

/* Does nothing if none is open. */
void session_close(game *g, player *p, close_reason why);
/* Closes a session whose target has gone or is too far away. */
void session_review(game *g, player *p);

/* An errand is done from a tile where reach_object() holds for its target's body. Until then movement takes
 * the player towards `errand.target`, and calls errand_abandon() if it can get no nearer. */
void errand_abandon(game *g, player *p, refusal why);
/* The phase in which those who have arrived do what they came for. */
void errands_finish(game *g);

/* The two halves of game_command(), for all but duel commands, whether or not the player is parked. */
refusal command_check(const game *g, const player *p, const command *c);
/* Fills in `g->open_commands`. */
void commands_open(game *g);

COMMAND_HANDLERS(eat);
COMMAND_HANDLERS(bury);
COMMAND_HANDLERS(set_prayer);
COMMAND_HANDLERS(set_style);
COMMAND_HANDLERS(set_autocast);
COMMAND_HANDLERS(interact);
COMMAND_HANDLERS(choose);
COMMAND_HANDLERS(close_session);
