/* What the coordinator's files share: a world's queue of jobs, and what is known of its lease. */
#pragma once

#include "base/vector.h"
#include "services/store/commits/commits.h"

typedef enum {
    JOB_OPEN,
    JOB_BATCH,
    JOB_LOAD,
    JOB_FENCE,
    JOB_NOTE /* only an audit event */
} job_kind;

typedef struct {
    bus_origin origin;
    uint32_t account;
    bool for_operator;
    bool may_retry; /* once only, so that a load cannot go round for ever */
} load;

typedef struct job {
    transaction work; /* first, so that a transaction leads back to its job */
    job_kind kind;
    struct job *previous, *next;
    bus_origin origin;
    uint32_t epoch;             /* the asker's; for a fence, the one to end */
    const Bus__OpenWorld *open; /* in the transaction's memory */
    size_t batch_bytes;
    VECTOR(load) loads;
    /* The decision, told once the transaction has ended. */
    const char *loss; /* what the database has lost of the world; if set, the job only ends its epoch */
    const char *error_code;
    Bus__CommitFault fault;
} job;

typedef struct {
    world_record seen; /* owns its address */
    uint64_t silent_ms;
    /* The highest revision known to have been committed, once `is_followed`. Polls do not count, since they
     * may be overtaken. */
    uint64_t revision;
    bool is_followed;
    uint32_t offered_tick; /* the highest of seen's epoch */
    uint64_t stalled_ms;   /* for which that has been above seen's tick, with no commit */
    problem failure;       /* why the last batch was not committed; empty if it was */
    job *jobs;             /* a utlist; the first is with storage while `busy` */
    bool busy;
    size_t waiting_batches, waiting_bytes, waiting_requests;
    uint32_t rejected_epoch, rejected_tick;
    problem rejection; /* empty unless the next batch was rejected */
} world_queue;

struct coordinator {
    coordinator_ports ports;
    bool database_up;
    VECTOR(world_queue *) queues; /* by world */
};

/* NULL if there is none. */
world_queue *world_queue_find(const coordinator *c, uint32_t world);
/* Whether `record` is open, and known to have been silent for its whole lease. */
bool world_queue_lease_ran_out(const coordinator *c, const world_record *record);

job *job_new(job_kind kind, uint32_t world);
void job_free(job *j);
void world_queue_prepend(world_queue *q, job *j);
void world_queue_remove(world_queue *q, job *j);

/* Comes before the job's own plan. True if it has taken that plan's place, since the database has lost, or
 * may have lost, what the world was told. */
bool loss_plan(const world_queue *locked, job *j);

/* For each kind of job: `plan` turns facts into a plan; `finish` answers, after the job has left the queue.
 */
void opening_plan(coordinator *c, world_queue *q, job *j);
void opening_finish(coordinator *c, world_queue *q, job *j, storage_outcome outcome);
void fence_plan(coordinator *c, world_queue *q, job *j);
void fence_finish(coordinator *c, world_queue *q, job *j, storage_outcome outcome);
void loads_plan(coordinator *c, world_queue *q, job *j);
void loads_finish(coordinator *c, world_queue *q, job *j, storage_outcome outcome);
void batch_plan(coordinator *c, world_queue *q, job *j);
void batch_finish(coordinator *c, world_queue *q, job *j, storage_outcome outcome);

/* Lists the characters that the job's batch touches. */
void batch_list_ownerships(job *j);
/* Tells a batch's sender where its epoch stands, as far as the queue knows. */
void batch_answer(coordinator *c, const world_queue *q, const job *j, Bus__CommitFault fault,
                  const char *message);
void coordinator_fail(coordinator *c, bus_origin origin, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
