/* The game's events as the protocol's Event. */
#pragma once

#include "base/buffer.h"
#include "base/region.h"
#include "game/types/types.h"
#include "protocol/change.h"
#include "tickstone/v1/event.pb-c.h"

/* Appends an Event as `field` of the message that is being written. */
void event_write(buffer *out, uint32_t field, const symbols *names, uint32_t tick, const event *e);
/* The same with no tick, and without those fields of its kind. */
void event_write_without(buffer *out, uint32_t field, const symbols *names, const event *e,
                         field_set left_out);

/* As in JSON: "entityDamaged". NULL for a number that is no kind of event. */
const char *event_name(event_kind kind);
