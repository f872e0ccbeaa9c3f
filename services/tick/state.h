/* The core's state, and what its files call in one another. Private to the service and its tests.
 *
 * Between two ticks nothing in the game moves: whatever arrives waits for the next tick's start. So an answer
 * given between ticks agrees with the last frame. */
#pragma once

#include "game/duel.h"
#include "protocol/self.h"
#include "protocol/wire.h"
#include "services/tick/commits.h"
#include "services/tick/core.h"
#include "services/tick/fields.h"
#include "services/tick/journal.h"
#include "services/tick/mail.h"
#include "services/tick/mirror.h"
#include "services/tick/receipts.h"
#include "tickstone/bus/v1/store.pb-c.h"
#include "tickstone/bus/v1/tick.pb-c.h"

#include <assert.h>
#include <uthash.h>

enum {
    LOGIN_PATIENCE_MS = 4000,    /* with no character loading, before those who wait are refused */
    OPENING_PATIENCE_MS = 15000, /* a session waits this long for the world to open */
    LONG_POLL_MS = 10000,
    VIEW_TILES_MIN = 10, /* no attack reaches farther */
    VIEW_TILES_MAX = 40,
    COMMANDS_PER_TICK_MAX = 32,
    ORDERS_PER_TICK_MAX = 64, /* of one player; past this, refusals do not keep their place */
    WAITERS_MAX = 64,         /* of one player */
    TIMINGS_KEPT = 600,
    PHASES_MAX = 24,
};

/* Why something is turned down. `code` is NULL if it is not. */
typedef struct {
    const char *code, *message;
} denial;

#define DATABASE_UNAVAILABLE          \
    ((denial){"database_unavailable", \
              "Nobody can enter the world while the database is unavailable. Try again shortly."})
#define REVOKED ((denial){"bad_token", "This token has been revoked. Log in again."})
#define NOT_PILOTED ((denial){"not_piloted", "That player is not fighting by a standing plan."})

typedef struct presence presence;
typedef struct peer peer;

/* One stream of updates. */
typedef struct {
    presence *presence; /* NULL for a spectator, and once it has ended */
    uint32_t number;
    bool compact, zones;
    bool needs_snapshot;
    bool ended;                            /* `notes` has its last words, and it goes with the next frame */
    rect view;                             /* of zones, as last sent */
    VECTOR(entity_id) extras;              /* the entities last sent in its own part */
    buffer notes;                          /* Update fields for its next delivery: results, an error */
    uint32_t grid_version, content_serial; /* of the zone flags last sent */
    uint32_t seat;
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

/* A session's turn in its peer's frames. The pointers beside it are as of its last turn, for prefetching
 * only. */
typedef struct {
    session *session; /* NULL once it has gone */
    const presence *presence;
    const player *player;
    uint32_t map_order;
} seat;

struct peer {
    bus_peer id;
    bool is_duel_service;
    uint32_t sequence, session_messages;
    session *sessions; /* by number */
    VECTOR(seat) seats;
    uint32_t empty_seats;
};

/* An HTTP call that waits for a tick, or any command that waits for its player to enter. */
typedef struct {
    bus_origin origin;
    uint32_t session_serial; /* 0 for an HTTP call */
    uint32_t token_generation;
    uint64_t arrived_ms;
    buffer command; /* packed; unused by an observer */
    bool observes, has_after, zones;
    uint32_t after;
} waiter;

typedef enum {
    STAGE_WANTED,  /* it waits for its turn to be loaded */
    STAGE_LOADING, /* store has been asked, and may hold the character for us whatever we have heard */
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
    bool house;
    bool connected;         /* as the game was last told */
    bool is_back;           /* a new connection calls off a logout */
    uint64_t held_until_ms; /* counts as connected, since its link broke */
    uint64_t polled_until_ms;
    journal *journal; /* of its events, while HTTP calls keep it present */
    UT_hash_handle hh;

    /* Of the current round. */
    uint32_t order_round, own_orders, pilot_orders;
    bool overrides_pilot;

    VECTOR(waiter) waiters;
    receipts receipts;

    uint32_t token_generation;
    uint32_t polled_generation,
        caller_generation; /* of the newest token in an HTTP call, and of the latest */
    bool banned, muted;
    bool standing_is_news; /* it came with a commit while the character was loading */

    bool must_load;     /* with nobody waiting: to finish a death, or to let go of what store may hold */
    bool in_flight;     /* it counts among the loads under way */
    uint32_t first_ask; /* answers to earlier asks may be from before its last save */
    uint32_t last_ask;
    uint64_t asked_ms;
    uint32_t release_tick;
    trace_id trace, queue_trace; /* of its login, and of its last joinQueue */
    struct arrival *arrival;     /* while it is loaded */

    char name[ACCOUNT_NAME_MAX + 1];
    char folded_name[ACCOUNT_NAME_MAX + 1];
    UT_hash_handle by_name;
};

/* A command for the coming tick, or its refusal, which keeps its place among the results. */
typedef struct {
    presence *presence;
    bus_origin origin;
    uint32_t session_serial; /* 0 for an HTTP call */
    bool from_pilot, has_receipt, repeated;
    receipt receipt;
    uint32_t id, fingerprint;
    denial denied;
    command command;
} order;

typedef void message_function(core *c, bus_origin origin, const void *message);

/* A request that changes the game, and so waits for the next tick's start. */
typedef struct {
    bus_origin origin;
    message_function *handle;
    const void *message;
} errand;

/* An operator's action that is done, and is answered once its tick is durable. */
typedef struct {
    bus_origin origin;
    uint32_t tick;
    entity_id made;
} promise;

typedef enum {
    PHASE_INPUTS,
    PHASE_BATCH,
    PHASE_VIEWS,
    PHASE_FRAMES,
    PHASE_TOTAL,
    PHASE_OF_GAME
} phase;

typedef struct {
    uint32_t tick, microseconds, players;
} timing;

typedef struct {
    metrics *own_registry;
    metric *phases[PHASES_MAX];
    metric *late_ticks, *commands_accepted, *commands_refused, *commands_dropped, *logins, *logins_refused;
    metric *batch_bytes, *batch_resends, *batches_rejected, *frame_bytes, *frames_lost;
    uint64_t began_ns, lap_ns;
    uint64_t last_ns[PHASES_MAX];
    timing recent[TIMINGS_KEPT];
    uint64_t timed_ticks;
} measures;

struct core {
    core_options options;
    core_ports ports;
    logger *log;
    core_state state;
    core_time now;

    const content *next_content; /* NULL once it is the game's */
    uint32_t next_content_version, content_version, content_serial;

    game *game;
    const game_output *output; /* NULL in a round without a step */
    mirror *mirror;
    uint32_t round; /* counts calls of core_tick() */
    int64_t round_unix_ms;
    uint32_t epoch, opened_tick;
    bool stop_wanted, maintenance;

    bool store_is_up;
    uint32_t asks; /* numbers the requests to store */
    uint64_t open_due_ms;
    const char *waiting_for; /* by what store last said of OpenWorld */
    commits commits;
    bool desync_recorded, pause_recorded;
    char rejection[512]; /* what store said of a batch that it will not take; empty if none */
    buffer batch_fields; /* for the next batch: audit events and released accounts */
    uint64_t standings_version;
    uint32_t next_duel_id, duel_ids_end;

    VECTOR(peer *) peers;
    uint32_t session_serial, spectators;

    presence *presences;      /* by account */
    presence *names;          /* those who are playing, by folded name */
    VECTOR(uint32_t) to_load; /* accounts, from `next_load` on */
    uint32_t next_load, loads_in_flight;
    uint64_t loaded_ms; /* when a character last came */
    VECTOR(presence *) arrivals;
    VECTOR(presence *) pollers; /* those with a journal, as of this round */

    VECTOR(order) orders;
    VECTOR(command) commands;
    uint32_t hints_left;
    VECTOR(errand) errands;
    VECTOR(promise) promises;
    region inputs; /* of orders and errands */

    mail mail;
    buffer header;
    buffer arena_duels; /* Update.duels, for spectators */
    journal *tail;
    uint64_t tail_asked_ms;

    /* For use within one call. */
    buffer frame, reply, scratch, watched_duel;
    chunk_list chunks;
    VECTOR(const entity *) extras;
    region memory;

    measures measures;
};

static inline const symbols *core_symbols(const core *c)
{
    return game_content(c->game)->symbols;
}

/* core.c */
void core_reply(core *c, bus_origin origin, const ProtobufCMessage *answer);
void core_deny(core *c, bus_origin origin, denial why);
denial denial_of(refusal why);
/* Why nothing can be done in the world just now, if that is so. */
denial core_standstill(const core *c);

/* lease.c: opening the world, commits, and what store says of them. */
void lease_take_committed(core *c, bus_origin origin, const void *message);
void lease_lose(core *c, const char *why);
/* Sends overdue batches again, and pauses or resumes the world. */
void lease_review(core *c);

/* batch.c */
void batch_commit(core *c, bool closing);
/* For the next batch. Takes over `details`, an object. `name` may be NULL. */
void batch_audit(core *c, const char *action, const char *name, bool success, json_t *details);

/* Has store log the next batch's commit under this trace. */
void batch_trace(core *c, trace_id trace);
/* Has the next batch let go of a character that never entered. */
void batch_release(core *c, uint32_t account);

/* presence.c: who is connected, and when a player leaves. */
presence *presence_find(const core *c, uint32_t account);
/* NULL unless it is playing. Letter case does not matter. */
presence *presence_named(const core *c, const char *name);
/* NULL for anything but a player. */
presence *presence_of(const entity *e);
presence *presence_new(core *c, uint32_t account, const char *name);
void presence_free(core *c, presence *p);
/* Finds it, or begins to bring it into the world. NULL, with `why`, if it may not enter. */
presence *presence_admit(core *c, const Bus__Identity *who, bool house, trace_id trace, denial *why);
void presence_begin_play(core *c, presence *p, const player *entered);
/* Those for which `is_due` holds, or all if it is NULL. */
void presence_refuse_waiters(core *c, presence *p, denial why,
                             bool (*is_due)(const core *, const presence *, const waiter *));
/* Ends its connection and its HTTP calls. */
void presence_turn_away(core *c, presence *p, denial why);
/* Turns away whatever its standing no longer allows. */
void presence_enforce(core *c, presence *p);
void presence_take_standing(core *c, const Bus__Standing *standing);
/* Before a step: tells the game who is connected, and moves logins on. It may free those who are not playing.
 */
void presence_review(core *c, presence *p);
void presences_review(core *c);
/* After a step. */
void presences_see_off(core *c);

/* logins.c: from the wish to enter to the first tick in the world. */
void login_begin(core *c, presence *p);
void login_take_answer(core *c, uint64_t ticket, const Bus__CharacterLoaded *loaded, const char *error_code,
                       const char *error_message);
/* For one that is not playing. It may be freed. */
void login_review(core *c, presence *p);
void login_forget(core *c, presence *p);
void logins_ask(core *c);
void logins_enter(core *c);

/* sessions.c */
void sessions_take_open(core *c, bus_origin origin, const void *message);
void sessions_take_end(core *c, bus_origin origin, const void *message);
void sessions_take_command(core *c, bus_origin origin, const void *message);
/* Its next delivery is its last. `s` may be NULL. */
void session_end(core *c, session *s, denial why);
void session_free(core *c, session *s);

/* orders.c: commands, from their arrival to their results. */
/* `from` is NULL for an HTTP call. */
void orders_submit(core *c, presence *p, session *from, bus_origin origin, const Pb__Command *message);
/* Submits those that waited for the player to enter. */
void orders_release_waiting(core *c, presence *p);
/* Fills `commands` with those that are to run. */
void orders_choose(core *c);
/* Without a step, each is refused. */
void orders_answer(core *c);
/* The answer to a command that never reaches a tick. */
void orders_answer_now(core *c, session *from, bus_origin origin, uint32_t id, denial why);

/* polls.c: players who use HTTP. */
void polls_take_observe(core *c, bus_origin origin, const void *message);
void polls_take_command(core *c, bus_origin origin, const void *message);
/* Keeps this tick's events for each, and answers those who waited for it. */
void polls_serve(core *c);

/* view.c: what one player or spectator is shown. */
/* Begins a round, after the step if there was one. */
void views_advance(core *c);
/* In tiles. */
rect view_of_arena(const duel *d);
/* In zones. */
rect view_of_player(const core *c, const player *p);
/* Fills `extras` with what concerns the player and is not among what `view` shows. */
void view_gather_extras(core *c, const presence *p, rect view);
/* These append Update fields. */
void view_write_header(const core *c, buffer *out);
void view_write_snapshot_mark(const core *c, buffer *out);
void view_write_self(core *c, presence *p, bool only_changes, buffer *out);
void view_write_own_events(core *c, const presence *p, rect view, buffer *out);
/* `d` may be NULL. */
void view_write_duel(core *c, uint32_t field, const duel *d, entity_id viewer, buffer *out);
void view_write_arena_duels(core *c, uint32_t field, buffer *out);
/* The flags of the zones in `view`, but for those in `known` that have not changed since `grid_version`. */
void view_write_zones(const core *c, rect view, rect known, uint32_t known_version, buffer *out);

/* frames.c */
void frames_send(core *c);

/* arena.c: what the duel service asks and is told. */
void arena_supply_tickets(core *c);
bool arena_wants_ids(const core *c);
void arena_take_ids(core *c, const Bus__IdRange *ids);
void arena_report(core *c);
message_function arena_start_duel, arena_feature_duel, arena_cancel_duel;

/* operator.c */
message_function operator_give, operator_level, operator_teleport, operator_damage, operator_kick,
    operator_object, operator_maintenance;
/* Answers the actions that have become durable. */
void operator_keep_promises(core *c);

/* tail.c */
void tail_record(core *c);
void tail_answer(core *c, bus_origin origin, const void *message);

/* measures.c */
void measures_open(core *c);
void measures_begin(core *c);
/* Ends the phase that began with the last lap. */
void measures_lap(core *c, size_t which);
void measures_end(core *c);
const char *measures_phase_name(size_t which);
