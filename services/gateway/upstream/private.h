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

/* match_hosts.c */

match_hosts *match_hosts_new(upstream *u);
void match_hosts_free(match_hosts *all);
/* The ready host with the most room, for a new match. BUS_NO_PEER if none is ready. */
bus_peer match_hosts_choose(match_hosts *all);
/* BUS_NO_PEER unless store has listed that address, and the link is up. */
bus_peer match_hosts_at(const match_hosts *all, const char *address);
/* Where a match was last found, or the only host. BUS_NO_PEER if store must be asked. */
bus_peer match_hosts_guess(const match_hosts *all, uint32_t id);
void match_hosts_remember(match_hosts *all, uint32_t id, bus_peer host);
/* Counts a question to store, unless the account has too many open. Each that is counted must be ended. */
bool match_hosts_begin_lookup(match_hosts *all, uint32_t account);
void match_hosts_end_lookup(match_hosts *all, uint32_t account);
