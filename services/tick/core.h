/* All of the tick service but its sockets and clocks: messages and time go in, and messages come out through
 * a table of functions. The service, the simulator and the benchmark all drive this.
 *
 *     core_set_content(), core_store_up()    it asks store for the world, again at each tick until it has it
 *     core_receive(), core_store_answer()    at any time between ticks
 *     core_tick()                            once a tick
 *
 * The same calls with the same random bytes give the same messages. No port may call back into the core. */
#pragma once

#include "content/content.h"
#include "service/bus.h"
#include "service/inspect.h"
#include "service/metrics.h"

typedef struct core core;
struct game;

/* Bytes are valid until the port returns. Only `measure_ns` may be NULL. */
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
    void (*ask_store)(void *context, uint64_t ticket, const ProtobufCMessage *request, trace_id trace);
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
    uint32_t uncommitted_ticks; /* the world pauses at this many */
    uint32_t commands_per_tick; /* for each player */
    uint32_t view_tiles;
    uint32_t zone_crowd;    /* the most entities that one zone shows */
    uint32_t link_grace_ms; /* a player whose connection broke is held this long before it counts */
    uint32_t presence_ms;   /* an HTTP call counts as being connected for this long */
    logger *log;            /* may be NULL */
    metrics *metrics;       /* may be NULL; both must outlive the core */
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

/* World 1, with the service's defaults. */
core_options core_default_options(void);
core *core_new(const core_options *options, const core_ports *ports);
/* Saves and sends nothing, as in a crash. */
void core_free(core *c);

/* Takes effect before the next tick. The core retains `next`. Every version must share one symbol table. */
void core_set_content(core *c, const content *next, uint32_t version);

/* The link to store has come up, so anything sent before may be lost; or it has gone down. */
void core_store_up(core *c, core_time now);
void core_store_down(core *c);
/* `answer` is a WorldOpened or a CharacterLoaded. With NULL, the code and message say why there is none. */
void core_store_answer(core *c, core_time now, uint64_t ticket, const ProtobufCMessage *answer,
                       const char *error_code, const char *error_message);

/* A gateway or, with `is_duel_service`, the duel service. A peer's number is not used again. */
void core_peer_up(core *c, bus_peer id, bool is_duel_service);
void core_peer_down(core *c, bus_peer id);

/* The kinds of message that core_receive() takes. NULL past the last. */
const ProtobufCMessageDescriptor *core_message_type(size_t index);
/* Keeps nothing of `message`. */
void core_receive(core *c, core_time now, bus_origin origin, const ProtobufCMessage *message);

/* Runs a tick if the world is open and not paused; in any case, sends frames and sends again what is overdue.
 */
void core_tick(core *c, core_time now);
/* Counts a tick that began a whole tick late or took longer than one. */
void core_count_late_tick(core *c);

/* Cancels duels, saves everyone and gives up the lease. Keep calling core_tick() until CORE_STOPPED. */
void core_stop(core *c, core_time now);

core_state core_get_state(const core *c);
/* NULL when players can enter and play. */
const char *core_waiting_for(const core *c);
uint32_t core_epoch(const core *c);
uint32_t core_current_tick(const core *c);
uint32_t core_durable_tick(const core *c);
/* NULL until the world is open. For tests and benchmarks, which may set a scene between ticks. */
struct game *core_game(core *c);

/* New objects for /inspect, as service_hooks describes them. */
json_t *core_inspect(core *c);
json_t *core_inspect_part(core *c, const char *what, const char *key, inspect_failure *failure);
/* Sets the gauges. */
void core_measure(core *c);
