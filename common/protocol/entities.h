/* What anyone nearby can see of an entity, as the protocol's Entity. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"
#include "tickstone/v1/update.pb-c.h"

/* Appends an Entity as `field` of the message that is being written. */
void entity_write(buffer *out, uint32_t field, const game *g, const entity *e);
/* The same as a struct that lives in `memory`. */
Pb__Entity *entity_to_message(const game *g, const entity *e, region *memory);
