/* Store's decisions, without SQL, sockets or clocks: the order of commits, leases and fencing, and which
 * world holds which character. The service and the simulator both run this.
 *
 * Each world's requests run one at a time, in the order in which they came. Safety rests only on facts read
 * under lock, so it holds with any number of stores; leases decide only how soon a silent world is replaced.
 * An epoch goes on only while the database has all that the world was told is in it.
 */
#pragma once

#include "service/bus.h"
#include "services/store/commits/transaction.h"

enum {
    COORDINATOR_WORLDS_MAX = 256,
    COORDINATOR_BATCHES_MAX = 256,           /* waiting, for each world */
    COORDINATOR_BATCH_BYTES_MAX = 256 << 20, /* likewise */
    COORDINATOR_REQUESTS_MAX = 20000,        /* likewise, for loads and openings */
    COORDINATOR_LOADS_PER_TRANSACTION = 250,
    COORDINATOR_POLL_MS = 250,
    COORDINATOR_STALL_MS = 3000 /* without a commit, while the world asks for one */
};

#define STORE_DATABASE_UNAVAILABLE "database_unavailable"
#define STORE_BUSY "busy"

typedef struct coordinator coordinator;

/* No port may call back into the coordinator. */
typedef struct {
    void *context;
    /* A Committed goes to the batch's sender, whether or not that was a request. */
    void (*answer)(void *context, bus_origin origin, const ProtobufCMessage *message);
    void (*fail)(void *context, bus_origin origin, const char *code, const char *message);
    storage storage;
    logger *log; /* may be NULL */
} coordinator_ports;

/* It starts with the database counted as away. */
coordinator *coordinator_new(const coordinator_ports *ports);
/* Answers nothing, as in a crash. Storage must have let go of its transactions. */
void coordinator_free(coordinator *c);

/* None of these keeps its argument. */
void coordinator_open_world(coordinator *c, bus_origin origin, const Bus__OpenWorld *request);
void coordinator_load_character(coordinator *c, bus_origin origin, const Bus__LoadCharacter *request);
void coordinator_commit(coordinator *c, bus_origin origin, const void *packed_batch, size_t size);

/* Storage's answers. */
void coordinator_examined(coordinator *c, transaction *t, storage_outcome outcome);
void coordinator_applied(coordinator *c, transaction *t, storage_outcome outcome);

/* Every world's record, read about each COORDINATOR_POLL_MS. This is the only clock that leases have. They
 * start afresh after a gap, so none runs out because store or the database was away or frozen. */
void coordinator_worlds_polled(coordinator *c, const world_record *records, size_t count,
                               uint64_t elapsed_ms);
/* Until the next poll, requests are refused at once. */
void coordinator_database_away(coordinator *c);

typedef struct {
    world_record record; /* as last seen; the coordinator owns the address until its next call */
    bool alive;          /* open, and its lease is running */
    uint64_t silent_ms;
    size_t waiting_batches, waiting_bytes, waiting_requests;
    const char *rejection; /* why its next batch is rejected, or NULL */
    bool active;           /* it is open, and has lately sent batches */
    const char *stall;     /* why they have not been committed for COORDINATOR_STALL_MS, or NULL */
} world_view;

/* False past the last. Worlds come in the order of their numbers. */
bool coordinator_view(const coordinator *c, size_t index, world_view *out);
bool coordinator_world_is_alive(const coordinator *c, uint32_t world);
