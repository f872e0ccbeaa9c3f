/* Duels, their terms and plans, to and from the protocol's messages. Messages live in `memory`. */
#pragma once

#include "base/region.h"
#include "game/game.h"
#include "tickstone/v1/duel.pb-c.h"

/* What anyone may see of a duel that has not closed. `viewer` is a player's id, or ENTITY_NONE. The caller
 * sets `world`. */
Pb__Duel *duel_message(const game *g, const duel *d, entity_id viewer, region *memory);
/* The same, for a fight that needs no world. */
Pb__Duel *duel_fight_message(const match *from, const fight *f, entity_id viewer, region *memory);
/* A finished duel for the store, with its outcome and its secret. Never for a client. */
Pb__Duel *duel_record_message(const match *from, const fight *f, region *memory);

Pb__DuelRules *duel_terms_message(const duel_terms *terms, region *memory);
/* NULL bans nothing. False for a slot that does not exist. */
bool duel_terms_read(const Pb__DuelRules *message, duel_terms *out);

Pb__Plan *duel_plan_message(const duel_plan *plan, const symbols *table, region *memory);
/* NULL gives a zeroed plan. A value that does not exist is kept as one that the game refuses. */
duel_plan duel_plan_read(const Pb__Plan *message, const symbols *table);
