/* The effects on a player or an NPC, as the protocol shows them. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"

/* Appends an Effect as `field` for each of its statuses. */
void statuses_write(buffer *out, uint32_t field, const game *g, const entity *e);
/* Appends the fields of an Entity that tell its effects, current levels and energy. */
void entity_effects_write(buffer *out, const game *g, const entity *e);
