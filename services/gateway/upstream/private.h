/* What the worlds and their sessions need of each other. */
#pragma once

#include "services/gateway/upstream/upstream.h"

worlds *worlds_new(upstream *u);
void worlds_free(worlds *all);
world *worlds_by_link(const worlds *all, bus_peer link);

sessions *sessions_new(upstream *u);
void sessions_free(sessions *all);
void sessions_link_up(sessions *all, world *w);
size_t sessions_count(const world *w);
