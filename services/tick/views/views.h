/* What clients are shown. A view is of the world, by zones, or of one fight: a player who is away sees its
 * fight, and a spectator the one that it follows.
 *
 * Worker threads share the zones' pages, and then the frames. Which thread does what changes no byte. */
#pragma once

#include "services/tick/sessions/sessions.h"
#include "services/tick/views/inboxes.h"
#include "services/tick/views/zones.h"

enum {
    VIEW_TILES_MIN = 10, /* no attack reaches farther */
    VIEW_TILES_MAX = 40,
    FRAME_SESSIONS_MAX = 1024,
    LONG_POLL_MS = 10000,
};

typedef struct view_writer view_writer;

/* Some of a peer's sessions, and this round's frame for them. */
typedef struct {
    peer *to;
    uint32_t first_slot, end_slot;
    uint32_t sequence;
    uint32_t ended_count;    /* of the sessions whose final error it has */
    uint32_t unsorted_count; /* see `peer` */
    buffer bytes;
} peer_frame;

typedef struct {
    tick_context *ctx;
    const commit_state *commit;
    session_state *sessions;

    looks looks;
    zone_views *zones;
    inboxes inboxes;
    inboxes player_events; /* while there are crowds: each player's public events */
    buffer header;
    buffer listed_duels; /* Update.duels, for spectators */
    journal *tail;
    uint64_t tail_asked_ms;

    VECTOR(view_writer *) writers; /* one for each thread */
    VECTOR(peer_frame) frames;     /* of the coming wave; those beyond `frame_count` only keep their room */
    uint32_t frame_count;
} view_state;

void views_open(view_state *views, session_state *sessions);
void views_close(view_state *views);

/* In each round, in this order, after the step if there was one. */
void views_advance(view_state *views);
void tail_record(view_state *views);
void frames_send(view_state *views);
/* Keeps this tick's events for each player who uses HTTP, and answers those who waited for it. */
void polls_serve(view_state *views);
/* The queue and the running duels, for the duel service. */
void report_send(view_state *views);

/* An Observe, a TailRequest and a RunningDuelsRequest. */
void polls_take_observe(view_state *views, bus_origin origin, const void *message);
void tail_answer(view_state *views, bus_origin origin, const void *message);
void running_answer(view_state *views, bus_origin origin, const void *message);
