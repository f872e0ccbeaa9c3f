/* Store's decisions, without SQL, sockets or clocks: the order of commits, leases and fencing, and which
 * world holds which character. The service and the simulator both run this.
 *
 * Each world's requests run one at a time, in the order in which they came. Safety rests only on facts read
 * under lock, so it holds with any number of stores; leases decide only how soon a silent world is replaced.
 */
#pragma once

#include "service/bus.h"
#include "services/store/transaction.h"

enum {
    KEEPER_WORLDS_MAX = 256,
    KEEPER_BATCHES_MAX = 256,           /* waiting, for each world */
    KEEPER_BATCH_BYTES_MAX = 256 << 20, /* likewise */
    KEEPER_REQUESTS_MAX = 20000,        /* likewise, for loads and openings */
    KEEPER_LOADS_PER_TRANSACTION = 250,
    KEEPER_SURVEY_MS = 250
};

#define STORE_DATABASE_UNAVAILABLE "database_unavailable"
#define STORE_BUSY "busy"

typedef struct keeper keeper;

/* No port may call back into the keeper. */
typedef struct {
    void *context;
    /* A Committed goes to the batch's sender, whether or not that was a request. */
    void (*answer)(void *context, bus_origin origin, const ProtobufCMessage *message);
    void (*refuse)(void *context, bus_origin origin, const char *code, const char *message);
    storage storage;
    logger *log; /* may be NULL */
} keeper_ports;

/* It starts with the database counted as away. */
keeper *keeper_new(const keeper_ports *ports);
/* Answers nothing, as in a crash. Storage must have let go of its transactions. */
void keeper_free(keeper *k);

/* None of these keeps its argument. */
void keeper_open_world(keeper *k, bus_origin origin, const Bus__OpenWorld *request);
void keeper_load_character(keeper *k, bus_origin origin, const Bus__LoadCharacter *request);
void keeper_commit(keeper *k, bus_origin origin, const void *packed_batch, size_t size);

/* Storage's answers. */
void keeper_examined(keeper *k, transaction *t, storage_outcome outcome);
void keeper_applied(keeper *k, transaction *t, storage_outcome outcome);

/* Every world's record, read about each KEEPER_SURVEY_MS. This is the only clock that leases have. They start
 * afresh after a gap, so none runs out because store or the database was away or frozen. */
void keeper_survey(keeper *k, const world_record *records, size_t count, uint64_t elapsed_ms);
/* Until the next survey, requests are refused at once. */
void keeper_database_away(keeper *k);

typedef struct {
    world_record record; /* as last seen; the keeper owns the address until its next call */
    bool alive;          /* open, and its lease is running */
    uint64_t silent_ms;
    size_t waiting_batches, waiting_bytes, waiting_requests;
    const char *rejection; /* why its next batch is refused, or NULL */
} world_view;

/* False past the last. Worlds come in the order of their numbers. */
bool keeper_view(const keeper *k, size_t index, world_view *out);
bool keeper_world_is_alive(const keeper *k, uint32_t world);
