/* What each engine's replays hold. Messages gain fields over time, so today's encoding of a fight is cut down
 * to the fields that its engine had, and only then stored or compared. Private. */
#pragma once

#include "base/buffer.h"

#include <protobuf-c/protobuf-c.h>

/* Appends a packed message as `field` of the one that is being written, without the fields that came after
 * `engine`. An event of a later kind is left out. `packed` must be well-formed, and must not lie in `out`. */
void encoding_write(uint32_t engine, const ProtobufCMessageDescriptor *type, const uint8_t *packed,
                    size_t size, uint32_t field, buffer *out);
