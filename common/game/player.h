/* A player's own state and errands: stance, skills, food, prayer and sessions. Private. */
#pragma once

#include "game/items.h"

/* Works out the profile, the combat level and the prayer drain again, from what they depend on. */
void player_refresh(game *g, player *p);
/* Ends its walk, its errand and its attack. */
void player_halt(game *g, player *p);
/* Fills hitpoints and prayer points. */
void player_restore(game *g, player *p);
/* Removes it from the world, with its last save. */
void player_remove(game *g, player *p);
/* Frees what it points to. */
void player_release(player *p);
/* Brings it in line with a new content version. */
void player_reload(game *g, player *p, const content *old);
/* Regeneration, prayer, combat, respawn, session, leaving and saving, for every player. */
void players_timers_run(game *g);

/* With its events. In a fight the level stays as it is. */
void skill_add_xp(game *g, player *p, skill_type which, uint64_t hundredths);
/* Hitpoints and prayer points rise with their levels, and never exceed them. */
void skill_set_level(game *g, player *p, skill_type which, int32_t level);

void prayers_set(game *g, player *p, uint32_t prayers);
void prayer_drain(game *g, player *p);
void prayer_refill(game *g, player *p);
bool prayer_protects_item(const game *g, const player *p);

/* Does nothing if none is open. */
void session_close(game *g, player *p, close_reason why);
/* Closes a session whose target has gone or is too far away. */
void session_review(game *g, player *p);

/* An errand is done from a tile where reach_object() holds for its target's body. Until then movement takes
 * the player towards `errand.target`, and calls errand_abandon() if it can get no nearer. */
void errand_abandon(game *g, player *p, refusal why);
/* The phase in which those who have arrived do what they came for. */
void errands_finish(game *g);
/* The phase that takes a step's commands. */
void commands_take(game *g, const command *commands, size_t count);

COMMAND_HANDLERS(eat);
COMMAND_HANDLERS(bury);
COMMAND_HANDLERS(set_prayer);
COMMAND_HANDLERS(set_style);
COMMAND_HANDLERS(set_autocast);
COMMAND_HANDLERS(interact);
COMMAND_HANDLERS(choose);
COMMAND_HANDLERS(close_session);
