/* Who is connected: the peers, their sessions, and each account's presence from its wish to enter until its
 * last save is durable. */
#pragma once

#include "protocol/self.h"
#include "services/tick/commit/commit.h"
#include "services/tick/sessions/form.h"
#include "tickstone/bus/v1/tick.pb-c.h"

#include <uthash.h>

enum {
    LOGIN_TIMEOUT_MS = 4000,       /* with no character loading, before those who wait are refused */
    WORLD_OPEN_TIMEOUT_MS = 15000, /* a session waits this long for the world to open */
    WAITERS_MAX = 64,              /* of one player */
};

/* A rectangle of zones that holds nothing. */
#define NO_ZONES RECT_EMPTY

#define NOT_PILOTED ((client_error){"not_piloted", "That player is not fighting by a standing plan."})

typedef struct presence presence;
typedef struct peer peer;

/* One stream of updates. */
typedef struct {
    presence *presence; /* NULL for a spectator, and once it has ended */
    uint32_t number;
    bool compact, zones;
    update_form form;
    bool needs_snapshot;
    bool ended;            /* `pending_fields` has its final error, and it is freed after the next frame */
    rect view;             /* of zones, as last sent */
    id_list extras;        /* the entities last sent apart from the zones' chunks */
    buffer pending_fields; /* Update fields for its next delivery: results, an error */
    buffer last_self;      /* with deltas: see self_write_change() */
    uint32_t grid_version, content_serial; /* of the zone flags last sent */
    rect flags_view;
    uint32_t crowd_size;
    id_list crowd;   /* the players last sent */
    uint32_t slot;   /* among its peer's */
    uint32_t serial; /* never used again, unlike the number */
    Bus__SessionRole role;
    uint32_t token_generation;
    uint64_t opened_ms;
    uint32_t watched_duel; /* a spectator's choice; with neither, the featured duel */
    bool watches_place;
    rect watched_tiles;
    peer *peer;
    UT_hash_handle hh;
} session;

/* A session's place in its peer's frames. The pointers beside it are as of the last frame, for prefetching
 * only. */
typedef struct {
    session *session; /* NULL once it has gone */
    const presence *presence;
    const player *player;
    uint32_t map_order;
} frame_slot;

/* A gateway or a duel process that is connected to this world. */
struct peer {
    bus_peer id;
    bool is_duel_service;
    uint32_t sequence, session_messages;
    session *sessions; /* by number */
    VECTOR(frame_slot) slots;
    size_t usual_frame_bytes;
    uint32_t empty_slots;
    uint32_t unsorted_count; /* sessions whose view has jumped since the slots were sorted */
};

/* An HTTP call that waits for a tick, or any command that waits for its player to enter. */
typedef struct {
    bus_origin origin;
    uint32_t session_serial; /* 0 for an HTTP call */
    uint32_t token_generation;
    uint64_t arrived_ms;
    buffer command; /* packed; unused by an observer */
    bool is_list;   /* `command` is a CommandList */
    bool observes, has_after, zones;
    uint32_t after;
} waiter;

typedef enum {
    STAGE_WANTED,  /* it waits for its turn to be loaded */
    STAGE_LOADING, /* store has been asked, and may have assigned the character to this world even if no
                      answer came */
    STAGE_LOADED,  /* it enters with the next tick */
    STAGE_PLAYING,
    STAGE_RELEASING, /* it has left, and cannot be loaded again until its last save is durable */
} presence_stage;

/* What this process knows of one account, from the wish to enter until its last save is durable. */
struct presence {
    /* What every frame reads comes first. */
    const player *player; /* while it is playing */
    uint32_t self_round, changed_parts, changed_self;
    self_cache self;

    session *connection, *pilot;
    presence_stage stage;
    uint32_t account;
    uint32_t double_of; /* see Identity in the bus protocol */
    bool house;
    bool connected;         /* as the game was last told */
    bool has_reconnected;   /* a new connection calls off a logout */
    uint64_t held_until_ms; /* counts as connected, since its link broke */
    uint64_t polled_until_ms;
    journal *journal; /* of its events, while HTTP calls keep it present */
    UT_hash_handle hh;

    /* Of the current round. */
    uint32_t command_round, own_commands, pilot_commands;
    bool overrides_pilot;
    /* When it was last sent an observation over HTTP, and when the last one that it has answered was sent. */
    int64_t observed_unix_ms, answered_unix_ms;

    VECTOR(waiter) waiters;
    VECTOR(waiter) operator_actions; /* packed OfflineActions, which wait for the character */
    receipts receipts;

    uint32_t token_generation;
    uint32_t polled_generation, caller_generation; /* the highest token generation of any HTTP call, and that
                                                      of the most recent one */
    bool banned, muted;
    bool standing_is_news; /* it came with a commit while the character was loading */

    bool must_load; /* with nobody waiting: to finish a death, or to let go of what store may hold */
    bool in_flight; /* it counts among the loads under way */
    uint32_t first_request_number; /* answers to earlier requests may predate its last save */
    uint32_t last_request_number;
    uint64_t asked_ms;
    uint32_t release_tick;
    trace_id trace, queue_trace; /* of its login, and of its last joinQueue */
    struct arrival *arrival;     /* while it is loaded */

    char name[ACCOUNT_NAME_MAX + 1];
    char folded_name[ACCOUNT_NAME_MAX + 1];
    UT_hash_handle by_name;
};

typedef struct {
    tick_context *ctx;
    commit_state *commit;

    VECTOR(peer *) peers;
    uint32_t session_serial, spectators;
    uint32_t form_counts[FORM_COUNT]; /* of sessions */

    presence *presences;      /* by account */
    presence *names;          /* those who are playing, by folded name */
    VECTOR(uint32_t) to_load; /* accounts, from `next_load` on */
    uint32_t next_load, loads_in_flight;
    uint64_t loaded_ms; /* when a character last came */
    VECTOR(presence *) arrivals;
    VECTOR(presence *) entered; /* in this round */
    VECTOR(presence *) pollers; /* those with a journal, as of this round */
} session_state;

void sessions_close(session_state *sessions);

/* Peers and their sessions. */

void sessions_peer_up(session_state *sessions, bus_peer id, bool is_duel_service);
void sessions_peer_down(session_state *sessions, bus_peer id);
void sessions_take_open(session_state *sessions, bus_origin origin, const void *message);
void sessions_take_end(session_state *sessions, bus_origin origin, const void *message);
/* NULL if the peer has none of that number. */
session *sessions_find(const session_state *sessions, bus_peer from, uint32_t number);
/* Its next delivery is its last. `s` may be NULL. */
void session_end(session_state *sessions, session *s, client_error why);
void session_free(session_state *sessions, session *s);

/* Presences. */

presence *presence_find(const session_state *sessions, uint32_t account);
/* NULL unless it is playing. Letter case does not matter. */
presence *presence_named(const session_state *sessions, const char *name);
/* NULL for anything but a player of the world. */
presence *presence_of(const entity *e);
/* Finds it, or begins to bring it into the world. NULL, with `why`, if it may not enter. */
presence *presence_admit(session_state *sessions, const Bus__Identity *who, bool house, trace_id trace,
                         client_error *why);
/* The same for an HTTP call, which keeps it connected for a while. NULL if the call has been answered with an
 * error. */
presence *presence_admit_call(session_state *sessions, bus_origin origin, const Bus__Identity *who);
/* Finds it, or loads it for an operator, even under a ban or maintenance. The caller adds to its
 * `operator_actions` unless it is playing. NULL if the request has been answered with an error. */
presence *presence_admit_operator(session_state *sessions, bus_origin origin, const Bus__Identity *who);
/* Whether the duel service may fight for it. */
bool presence_is_piloted(const presence *p);
/* Ends its connection and its HTTP calls. */
void presence_turn_away(session_state *sessions, presence *p, client_error why);
/* Turns away whatever its standing no longer allows. */
void presence_enforce(session_state *sessions, presence *p);
void presence_take_standing(session_state *sessions, const Bus__Standing *standing);
/* Before a step: tells the game who is connected, and moves logins on. It may free those who are not playing.
 */
void presence_review(session_state *sessions, presence *p);
void presences_review(session_state *sessions);
/* After a step. */
void presences_release_departed(session_state *sessions);

/* Logins. */

/* The world has opened: loads those who wait, and those whose deaths are to be finished. */
void logins_open(session_state *sessions, const Bus__WorldOpened *opened);
void login_take_answer(session_state *sessions, uint64_t request_id, const Bus__CharacterLoaded *loaded,
                       const char *error_code, const char *error_message);
/* Before a step: lets the loaded characters in, and lists them in `entered`. */
void logins_enter(session_state *sessions);
