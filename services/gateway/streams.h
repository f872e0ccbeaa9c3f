/* The featured duel of each world, as a snapshot and as server-sent events. Every gateway always spectates
 * and keeps the same recent ticks, so a viewer can resume on any of them. */
#pragma once

#include "services/gateway/exchange.h"

typedef struct streams streams;

streams *streams_new(gateway *g);
void streams_free(streams *all);
/* Begins to spectate a world. */
void streams_follow(streams *all, world *w);
void streams_close_all(streams *all);
size_t streams_viewer_count(const streams *all);

void streams_handle_state(exchange *e);
void streams_handle_events(exchange *e);
