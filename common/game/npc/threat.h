/* What an NPC holds against each player, and the damage that each has done to it. */
#pragma once

#include "game/state/state.h"

/* Makes room for a few, so that an ordinary fight allocates nothing. The owner calls vector_free(). */
void threat_open(threat_table *table);
/* NULL if there is none. */
threat_entry *threat_find(const threat_table *table, entity_id who);
/* Valid until the table next changes. */
threat_entry *threat_find_or_add(threat_table *table, entity_id who);
/* Forgets players who are dead, gone or away in a duel. `owner` is the NPC. */
void threat_prune(const game *g, const entity *owner, threat_table *table);
/* Who has done the most damage; the earliest on a tie. NULL if nobody has done any. */
const player *threat_top_damager(const game *g, const threat_table *table);
