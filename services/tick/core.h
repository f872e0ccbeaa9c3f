/* All of the tick service but its sockets and clocks: messages and time go in, and messages come out through
 * a table of functions. The service, the simulator and the benchmark all drive this.
 *
 *     core_set_content(), core_store_up()    it asks store for the world, again at each tick until it has it
 *     core_receive(), core_store_answer()    at any time between ticks
 *     core_tick()                            once a tick
 *
 * The same calls with the same random bytes give the same messages. No port may call back into the core. */
#pragma once

#include "service/inspect.h"
#include "services/tick/context/context.h"

typedef struct core core;

/* World 1, with the service's defaults, but on one thread. */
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
void core_store_answer(core *c, core_time now, uint64_t request_id, const ProtobufCMessage *answer,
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
bool core_is_under_maintenance(const core *c);
uint32_t core_epoch(const core *c);
uint32_t core_current_tick(const core *c);
uint32_t core_durable_tick(const core *c);
/* NULL until the world is open. For tests and benchmarks, which may set a scene between ticks. */
game *core_game(core *c);

/* New objects for /inspect, as service_hooks describes them. */
json_t *core_inspect(core *c);
json_t *core_inspect_part(core *c, const char *what, const char *key, inspect_failure *failure);
/* Sets the gauges. */
void core_measure(core *c);
