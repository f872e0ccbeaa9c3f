/* A player's life in a world: entering and leaving, saves, what a death costs, and what an operator can do.
 */
#pragma once

#include "game/entity/entity.h"

enum {
    GAME_SAVE_TICKS = 50
};

typedef struct {
    uint32_t account;
    const char *name;
    const character *character; /* copied; NULL makes a new one, with the starter kit unless `house` */
    const death_lock *lock;     /* copied; if not NULL, that death is finished */
    bool house;
    void *host;
} player_arrival;

/* The host sees to it that no account is in the world twice. */
entity_id game_enter(game *g, const player_arrival *arrival);
/* The player leaves at the end of the first step in which no combat, death or duel holds it: see `departed`.
 */
void game_disconnect(game *g, entity_id id);
/* Calls that off, or a logout. */
void game_reconnect(game *g, entity_id id);
/* For a clean stop: the player leaves at once, even in combat or dead. Duels must have been closed. */
void game_evict(game *g, entity_id id);
/* Has the coming step save the character. */
void game_save(game *g, entity_id id);

/* Operator actions. The host audits them. */

/* What the inventory cannot hold goes to the bank, and the rest to the claims. */
refusal game_give(game *g, entity_id id, symbol item, int64_t quantity);
refusal game_set_level(game *g, entity_id id, skill_type which, int64_t level);
refusal game_teleport(game *g, entity_id id, tile to);
refusal game_damage(game *g, entity_id id, int64_t damage);

/* For the rest of the game. */

/* The last phase: regeneration, prayer, combat, respawns, windows, leaving and saving, for every player. */
void players_timers_run(game *g);
/* What follows from the death of a player or an NPC in a world. */
void world_death(game *g, entity *victim, const char *killed_by);
/* Brings it in line with a new content version. */
void player_reload(game *g, player *p, const content *old);

COMMAND_HANDLERS(logout);
