/* Turns a spectator's updates into the featured duel's whole state at each tick. */
#pragma once

#include "base/buffer.h"
#include "tickstone/v1/update.pb-c.h"

/* The players in view. A zeroed one is empty. */
typedef struct {
    struct seen_player *players;
} featured;

/* Applies the update, and appends that tick's StreamState as JSON. */
void featured_advance(featured *view, const Pb__Update *update, buffer *out);
void featured_free(featured *view);
