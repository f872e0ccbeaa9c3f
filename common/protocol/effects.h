/* The effects on a player or an NPC, as the protocol shows them and as a save keeps them. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"
#include "tickstone/bus/v1/store.pb-c.h"

/* Appends an Effect as `field` for each of its statuses. */
void statuses_write(buffer *out, uint32_t field, const game *g, const entity *e);
/* Appends the fields of an Entity that tell its effects, current levels and energy. */
void entity_effects_write(buffer *out, const game *g, const entity *e);

/* Appends a SavedEffects as `field`. */
void saved_effects_write(buffer *out, uint32_t field, const symbols *names, const effect_state *state);
/* `message` may be NULL. Figures are held to their ranges, and a status of an unknown type is left out. */
effect_state saved_effects_read(const symbols *names, const Bus__SavedEffects *message);
