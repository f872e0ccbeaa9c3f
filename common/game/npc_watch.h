/* Where the players are, coarsely and afresh in each tick: NPCs far from all of them are never looked at, and
 * the others look for prey only in zones that have some. Private. */
#pragma once

#include "game/state.h"

/* Two zones by two. */
typedef struct {
    uint32_t visited_round; /* when it last held a player */
    uint32_t watched_round; /* when a player was last near it */
    uint32_t prey_zones;    /* a bit for each; stale unless visited in this round */
} watch_cell;

typedef struct {
    watch_cell *cells;
    rect bounds; /* in cells */
    int32_t radius_cells;
    uint32_t round;
    VECTOR(tile) watched_zones;
} npc_watch;

/* For a new or changed world. Every tile within `distance` of a player will be in a watched zone. */
void watch_reset(npc_watch *w, rect world, int32_t distance);
void watch_update(npc_watch *w, const game *g);
/* Whether a living player who is outside safe areas was in the zone at the last update. */
bool watch_has_prey(const npc_watch *w, tile zone);
void watch_free(npc_watch *w);
