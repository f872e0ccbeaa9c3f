/* What every part of the tick service shares: its options, the game, the time, its metrics, and its ports,
 * which are the functions through which it reaches the outside. A round is one call of core_tick(), and has a
 * step unless the world is paused or not open. Between two rounds nothing in the game moves: whatever arrives
 * waits for the next. So an answer given between rounds agrees with the last frame. */
#pragma once

#include "base/workers.h"
#include "game/game.h"
#include "protocol/wire.h"
#include "service/bus.h"
#include "service/metrics.h"
#include "services/tick/context/journal.h"

#include <assert.h>

enum {
    TIMINGS_KEPT = 600,
    PHASES_MAX = 24,
};

/* Bytes are valid until the port returns. Only `measure_ns` may be NULL. No worker thread calls a port. */
typedef struct {
    void *context;
    /* A Frame or an ArenaReport. False if it could not be sent. It may leave `body` empty. */
    bool (*send)(void *context, bus_peer peer, const ProtobufCMessageDescriptor *type, buffer *body);
    void (*reply)(void *context, bus_origin origin, const ProtobufCMessageDescriptor *type, const void *bytes,
                  size_t size);
    void (*fail)(void *context, bus_origin origin, const char *code, const char *message);
    /* A packed Batch, for store. Its Committed comes in through core_receive(). False if it was not sent. */
    bool (*commit)(void *context, const void *bytes, size_t size);
    /* OpenWorld or LoadCharacter. The answer may be lost, late or repeated: the core asks again by itself. */
    void (*request_from_store)(void *context, uint64_t request_id, const ProtobufCMessage *request,
                               trace_id trace);
    /* For the game's seed and for duel secrets. */
    void (*random_bytes)(void *context, uint8_t *bytes, size_t size);
    /* Times the phases of a tick, for metrics. Nothing that the core does depends on it. */
    uint64_t (*measure_ns)(void *context);
} core_ports;

typedef struct {
    uint32_t world;
    uint64_t incarnation;
    const char *address; /* where peers reach this process; copied */
    uint32_t tick_ms;
    uint32_t lease_ms;
    uint32_t max_players;
    uint32_t max_spectators;
    uint32_t max_fights;        /* that run at once */
    uint32_t uncommitted_ticks; /* the world pauses at this many */
    uint32_t commands_per_tick; /* for each player */
    uint32_t view_tiles;
    uint32_t zone_crowd;    /* the most entities that one zone shows */
    uint32_t link_grace_ms; /* a player whose connection broke is held this long before it counts */
    uint32_t presence_ms;   /* an HTTP call counts as being connected for this long */
    uint32_t threads;       /* that share a tick's work, the caller's among them; no message depends on it */
    logger *log;            /* may be NULL */
    metrics *metrics;       /* may be NULL; both must outlive the tick_context */
} core_options;

typedef struct {
    uint64_t monotonic_ms;
    int64_t unix_ms;
} core_time;

typedef enum {
    CORE_OPENING, /* it lacks content or the lease */
    CORE_RUNNING,
    CORE_PAUSED,   /* too many ticks are uncommitted */
    CORE_STOPPING, /* the last batch is not yet durable */
    CORE_STOPPED,
    CORE_FENCED /* another process has the world: this one must end */
} core_state;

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

typedef struct {
    core_options options;
    core_ports ports;
    logger *log;
    workers *workers;
    core_state state;
    core_time now;
    bool stop_wanted, maintenance, store_is_up;
    uint32_t last_request_number; /* numbers the requests to store */

    game *game;                /* NULL until the world is open */
    const game_output *output; /* NULL in a round without a step */
    uint32_t round;            /* counts calls of core_tick() */
    int64_t round_unix_ms;
    uint32_t epoch, opened_tick;
    const content *next_content; /* NULL once it is the game's */
    uint32_t next_content_version, content_version, content_serial;

    /* For use within one call. */
    buffer reply, scratch;
    region memory;

    measures measures;
} tick_context;

void context_open(tick_context *ctx, const core_options *options, const core_ports *ports);
void context_close(tick_context *ctx);

static inline const symbols *context_symbols(const tick_context *ctx)
{
    return game_content(ctx->game)->symbols;
}

/* The last tick that was run; 0 until the world is open. */
static inline uint32_t context_tick(const tick_context *ctx)
{
    return ctx->game ? game_tick(ctx->game) : 0;
}

/* What a client is told of something that failed. `code` is NULL if nothing did. */
typedef struct {
    const char *code, *message;
} client_error;

client_error error_of(refusal why);
/* Why nothing can be done in the world just now, if that is so. */
client_error context_unavailable_error(const tick_context *ctx);
void context_reply(tick_context *ctx, bus_origin origin, const ProtobufCMessage *answer);
void context_fail(tick_context *ctx, bus_origin origin, client_error why);

void measures_open(tick_context *ctx);
void measures_begin(tick_context *ctx);
/* Ends the phase that began with the last lap. */
void measures_lap(tick_context *ctx, size_t which);
void measures_end(tick_context *ctx);
const char *measures_phase_name(size_t which);

metrics *measures_registry(const tick_context *ctx);
