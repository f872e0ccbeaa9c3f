/* The coordinator's queues and leases. The decisions themselves are in decisions.c. */
#include "services/store/commits/world_queue.h"

#include "base/text.h"

#include <assert.h>
#include <utlist.h>

enum {
    ACTIVE_MS = 5000 /* over twice the time after which a tick process sends a batch again */
};

static const struct {
    void (*plan)(coordinator *c, world_queue *q, job *j);
    void (*finish)(coordinator *c, world_queue *q, job *j, storage_outcome outcome);
} KINDS[] = {
    [JOB_OPEN] = {opening_plan, opening_finish},
    [JOB_BATCH] = {batch_plan, batch_finish},
    [JOB_LOAD] = {loads_plan, loads_finish},
    [JOB_FENCE] = {fence_plan, fence_finish},
    [JOB_NOTE] = {NULL, NULL},
};

coordinator *coordinator_new(const coordinator_ports *ports)
{
    coordinator *c = memory_new(1, sizeof(*c));
    c->ports = *ports;
    return c;
}

void coordinator_free(coordinator *c)
{
    if (!c)
        return;
    vector_each (each, &c->queues) {
        world_queue *q = *each;
        for (job *j = q->jobs, *next; j; j = next) {
            next = j->next;
            job_free(j);
        }
        free((char *)q->seen.address);
        free(q);
    }
    vector_free(&c->queues);
    free(c);
}

void coordinator_fail(coordinator *c, bus_origin origin, const char *code, const char *format, ...)
{
    problem why;
    TEXT_FORMAT_ARGUMENTS(why.text, format);
    c->ports.fail(c->ports.context, origin, code, why.text);
}

world_queue *world_queue_find(const coordinator *c, uint32_t world)
{
    vector_each (each, &c->queues)
        if ((*each)->seen.world == world)
            return *each;
    return NULL;
}

/* NULL if no world can have that number. */
static world_queue *queue_for(coordinator *c, uint32_t world)
{
    world_queue *q = world_queue_find(c, world);
    if (q || world == 0 || world > INT32_MAX || c->queues.count >= COORDINATOR_WORLDS_MAX)
        return q;
    q = memory_new(1, sizeof(*q));
    q->seen = (world_record){.world = world, .address = memory_copy_text("")};
    uint32_t place = c->queues.count;
    (void)vector_push(&c->queues);
    for (; place > 0 && c->queues.items[place - 1]->seen.world > world; place--)
        c->queues.items[place] = c->queues.items[place - 1];
    c->queues.items[place] = q;
    return q;
}

static bool same_moment(const world_record *a, const world_record *b)
{
    return a->epoch == b->epoch && a->tick == b->tick && a->state == b->state;
}

/* Takes in a record. Any change renews the lease, so a read that was overtaken can only lengthen it. */
static void queue_observe(world_queue *q, const world_record *record)
{
    if (same_moment(&q->seen, record))
        return;
    if (record->epoch != q->seen.epoch)
        q->offered_tick = 0;
    char *address = memory_copy_text(record->address);
    free((char *)q->seen.address);
    q->seen = *record;
    q->seen.address = address;
    q->silent_ms = q->stalled_ms = 0;
    q->failure.text[0] = '\0';
    if (record->epoch != q->rejected_epoch || record->tick >= q->rejected_tick)
        q->rejection.text[0] = '\0';
}

static void queue_follow(world_queue *q, const world_record *committed)
{
    q->revision = GREATER(q->revision, committed->revision);
    q->is_followed = true;
}

bool world_queue_lease_ran_out(const coordinator *c, const world_record *record)
{
    const world_queue *q = world_queue_find(c, record->world);
    return q && record->state == WORLD_OPEN && same_moment(&q->seen, record) &&
           q->silent_ms > record->lease_ms;
}

void coordinator_worlds_polled(coordinator *c, const world_record *records, size_t count, uint64_t elapsed_ms)
{
    /* Until now the worlds could not have renewed anything, so each lease starts afresh. */
    bool returned = !c->database_up || elapsed_ms > (uint64_t)COORDINATOR_POLL_MS * 4;
    c->database_up = true;
    for (size_t i = 0; i < count; i++) {
        world_queue *q = queue_for(c, records[i].world);
        if (!q)
            continue;
        uint64_t counted_ms = LESSER(elapsed_ms, (uint64_t)COORDINATOR_POLL_MS * 2);
        q->silent_ms = returned ? 0 : q->silent_ms + counted_ms;
        /* A transaction that has outlasted an outage is as late as the outage was long. */
        bool is_waiting = q->offered_tick > q->seen.tick && (!returned || q->busy);
        q->stalled_ms = is_waiting ? q->stalled_ms + (returned ? elapsed_ms : counted_ms) : 0;
        queue_observe(q, &records[i]);
    }
}

void coordinator_database_away(coordinator *c)
{
    c->database_up = false;
}

bool coordinator_world_is_alive(const coordinator *c, uint32_t world)
{
    const world_queue *q = world_queue_find(c, world);
    return q && q->seen.state == WORLD_OPEN && !world_queue_lease_ran_out(c, &q->seen);
}

bool coordinator_view(const coordinator *c, size_t index, world_view *out)
{
    if (index >= c->queues.count)
        return false;
    const world_queue *q = c->queues.items[index];
    *out = (world_view){.record = q->seen,
                        .alive = coordinator_world_is_alive(c, q->seen.world),
                        .silent_ms = q->silent_ms,
                        .waiting_batches = q->waiting_batches,
                        .waiting_bytes = q->waiting_bytes,
                        .waiting_requests = q->waiting_requests,
                        .rejection = q->rejection.text[0] ? q->rejection.text : NULL,
                        .active =
                            q->seen.state == WORLD_OPEN && q->offered_tick > 0 && q->silent_ms < ACTIVE_MS};
    if (out->active && q->stalled_ms >= COORDINATOR_STALL_MS)
        out->stall = q->failure.text[0] ? q->failure.text : "PostgreSQL has not finished the last";
    return true;
}

job *job_new(job_kind kind, uint32_t world)
{
    job *j = memory_new(1, sizeof(*j));
    j->kind = kind;
    j->work.asker = j->work.world = world;
    return j;
}

void job_free(job *j)
{
    region_free(&j->work.memory);
    vector_free(&j->loads);
    free(j);
}

static size_t job_requests(const job *j)
{
    return j->loads.count + (j->kind == JOB_OPEN);
}

static void queue_count(world_queue *q, const job *j)
{
    q->waiting_batches += j->kind == JOB_BATCH;
    q->waiting_bytes += j->batch_bytes;
    q->waiting_requests += job_requests(j);
}

/* The queue owns a job while it is in the queue. */
static void queue_append(world_queue *q, job *j)
{
    assert(!q->jobs || q->jobs->previous);
    DL_APPEND2(q->jobs, j, previous, next);
    queue_count(q, j);
}

void world_queue_prepend(world_queue *q, job *j)
{
    assert(!q->busy);
    DL_PREPEND2(q->jobs, j, previous, next);
    queue_count(q, j);
}

void world_queue_remove(world_queue *q, job *j)
{
    DL_DELETE2(q->jobs, j, previous, next);
    q->waiting_batches -= j->kind == JOB_BATCH;
    q->waiting_bytes -= j->batch_bytes;
    q->waiting_requests -= job_requests(j);
}

static void queue_advance(coordinator *c, world_queue *q)
{
    if (q->busy || !q->jobs)
        return;
    job *j = q->jobs;
    transaction *t = &j->work;
    if (j->kind == JOB_BATCH)
        batch_list_ownerships(j);
    if (j->kind == JOB_LOAD) {
        t->may_take = true;
        t->ownership_count = j->loads.count;
        t->ownerships = region_new(&t->memory, t->ownership_count, sizeof(ownership));
        for (size_t i = 0; i < t->ownership_count; i++)
            t->ownerships[i].account = j->loads.items[i].account;
    }
    q->busy = true;
    c->ports.storage.examine(c->ports.storage.context, t);
}

static world_queue *queue_of(const coordinator *c, const transaction *t)
{
    world_queue *q = world_queue_find(c, t->asker);
    assert(q && q->busy && &q->jobs->work == t);
    return q;
}

void coordinator_examined(coordinator *c, transaction *t, storage_outcome outcome)
{
    if (outcome != STORAGE_DONE) {
        coordinator_applied(c, t, outcome);
        return;
    }
    world_queue *q = queue_of(c, t);
    world_queue *locked = world_queue_find(c, t->world);
    job *j = q->jobs;
    queue_observe(locked, &t->found);
    t->next = t->found;
    if (!loss_plan(locked, j)) {
        queue_follow(locked, &t->found);
        if (KINDS[j->kind].plan)
            KINDS[j->kind].plan(c, q, j);
    }
    if (t->write_record) {
        t->next.revision = GREATER(t->found.revision, locked->revision) + 1;
        t->next.timeline = t->timeline;
    }
    c->ports.storage.apply(c->ports.storage.context, t);
}

void coordinator_applied(coordinator *c, transaction *t, storage_outcome outcome)
{
    world_queue *q = queue_of(c, t);
    job *j = q->jobs;
    q->busy = false;
    world_queue_remove(q, j);
    if (outcome == STORAGE_DONE && t->write_record) {
        world_queue *locked = world_queue_find(c, t->world);
        queue_observe(locked, &t->next);
        queue_follow(locked, &t->next);
    }
    if (outcome == STORAGE_DONE && j->loss)
        log_error(c->ports.log, "world %u is fenced: %s", t->world, j->loss);
    if (KINDS[j->kind].finish)
        KINDS[j->kind].finish(c, q, j, outcome);
    job_free(j);
    queue_advance(c, q);
}

/* NULL, after an error, if the request cannot be queued. */
static world_queue *admit(coordinator *c, bus_origin origin, uint32_t world)
{
    world_queue *q = queue_for(c, world);
    if (!q)
        coordinator_fail(c, origin, "bad_request",
                         "world %u is out of range, or one more than the limit of %d", world,
                         COORDINATOR_WORLDS_MAX);
    else if (!c->database_up)
        coordinator_fail(c, origin, STORE_DATABASE_UNAVAILABLE,
                         "the database is unavailable; try again shortly");
    else if (q->waiting_requests >= COORDINATOR_REQUESTS_MAX)
        coordinator_fail(c, origin, STORE_BUSY, "too many players are entering world %u; try again shortly",
                         world);
    else
        return q;
    return NULL;
}

void coordinator_open_world(coordinator *c, bus_origin origin, const Bus__OpenWorld *request)
{
    world_queue *q = admit(c, origin, request->world);
    if (!q)
        return;
    job *j = job_new(JOB_OPEN, request->world);
    j->origin = origin;
    j->open = message_copy(&request->base, &j->work.memory);
    queue_append(q, j);
    queue_advance(c, q);
}

void coordinator_load_character(coordinator *c, bus_origin origin, const Bus__LoadCharacter *request)
{
    world_queue *q = admit(c, origin, request->world);
    if (!q)
        return;
    /* Loads that arrive together share a transaction. */
    job *j = q->jobs ? q->jobs->previous : NULL;
    if (!j || j == q->jobs || j->kind != JOB_LOAD || j->epoch != request->epoch ||
        j->loads.count >= COORDINATOR_LOADS_PER_TRANSACTION) {
        j = job_new(JOB_LOAD, request->world);
        j->epoch = request->epoch;
        queue_append(q, j);
    }
    *vector_push(&j->loads) = (load){.origin = origin,
                                     .account = request->account,
                                     .for_operator = request->for_operator,
                                     .may_retry = true};
    q->waiting_requests++;
    queue_advance(c, q);
}

static job *waiting_copy(const world_queue *q, const Bus__Batch *batch)
{
    for (job *j = q->jobs; j; j = j->next)
        if (j->kind == JOB_BATCH && j->epoch == batch->epoch && j->work.batch->tick == batch->tick)
            return j;
    return NULL;
}

void coordinator_commit(coordinator *c, bus_origin origin, const void *packed_batch, size_t size)
{
    job *j = job_new(JOB_BATCH, 0);
    problem why;
    const Bus__Batch *batch =
        message_unpack(&bus__batch__descriptor, packed_batch, size, &j->work.memory, &why);
    world_queue *q = batch ? queue_for(c, batch->world) : NULL;
    if (!q) {
        log_error(c->ports.log, "a batch cannot be read: %s", batch ? "no such world" : why.text);
        coordinator_fail(c, origin, BUS_BAD_MESSAGE, "the batch cannot be read");
        job_free(j);
        return;
    }
    j->origin = origin;
    j->epoch = batch->epoch;
    j->batch_bytes = size;
    j->work.asker = j->work.world = batch->world;
    j->work.batch = batch;
    if (batch->epoch == q->seen.epoch) {
        q->silent_ms = 0;
        q->offered_tick = GREATER(q->offered_tick, batch->tick);
    }

    job *copy = waiting_copy(q, batch);
    if (copy) {
        copy->origin = origin;
    } else if (!c->database_up) {
        batch_answer(c, q, j, BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY, "the database is unavailable");
    } else if (q->waiting_batches >= COORDINATOR_BATCHES_MAX ||
               (q->waiting_batches > 0 && q->waiting_bytes + size > COORDINATOR_BATCH_BYTES_MAX)) {
        batch_answer(c, q, j, BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY, "store's queue is full");
    } else {
        queue_append(q, j);
        queue_advance(c, q);
        return;
    }
    job_free(j);
}
