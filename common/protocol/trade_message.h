/* A player's trade and its requests to trade, as the protocol's messages. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"

/* Each appends messages as `field` of the one that is being written, or nothing if the player has none. */
void trade_write(buffer *out, uint32_t field, const player *p);
void trade_requests_write(buffer *out, uint32_t field, const player *p);
