/* The keeper's queues and leases. The decisions themselves are in decisions.c. */
#include "services/store/lane.h"

#include "base/text.h"

#include <assert.h>
#include <utlist.h>

static const struct {
    void (*plan)(keeper *k, lane *l, job *j);
    void (*finish)(keeper *k, lane *l, job *j, storage_outcome outcome);
} KINDS[] = {
    [JOB_OPEN] = {opening_plan, opening_finish},
    [JOB_BATCH] = {batch_plan, batch_finish},
    [JOB_LOAD] = {loads_plan, loads_finish},
    [JOB_FENCE] = {fence_plan, fence_finish},
    [JOB_NOTE] = {NULL, NULL},
};

keeper *keeper_new(const keeper_ports *ports)
{
    keeper *k = memory_new(1, sizeof(*k));
    k->ports = *ports;
    return k;
}

void keeper_free(keeper *k)
{
    if (!k)
        return;
    vector_each (each, &k->lanes) {
        lane *l = *each;
        for (job *j = l->jobs, *next; j; j = next) {
            next = j->next;
            job_free(j);
        }
        free((char *)l->seen.address);
        free(l);
    }
    vector_free(&k->lanes);
    free(k);
}

void keeper_refuse(keeper *k, bus_origin origin, const char *code, const char *format, ...)
{
    problem why;
    TEXT_FORMAT_ARGUMENTS(why.text, format);
    k->ports.refuse(k->ports.context, origin, code, why.text);
}

lane *lane_find(const keeper *k, uint32_t world)
{
    vector_each (each, &k->lanes)
        if ((*each)->seen.world == world)
            return *each;
    return NULL;
}

/* NULL if no world can have that number. */
static lane *lane_for(keeper *k, uint32_t world)
{
    lane *l = lane_find(k, world);
    if (l || world == 0 || world > INT32_MAX || k->lanes.count >= KEEPER_WORLDS_MAX)
        return l;
    l = memory_new(1, sizeof(*l));
    l->seen = (world_record){.world = world, .address = memory_copy_text("")};
    uint32_t place = k->lanes.count;
    (void)vector_push(&k->lanes);
    for (; place > 0 && k->lanes.items[place - 1]->seen.world > world; place--)
        k->lanes.items[place] = k->lanes.items[place - 1];
    k->lanes.items[place] = l;
    return l;
}

static bool same_moment(const world_record *a, const world_record *b)
{
    return a->epoch == b->epoch && a->tick == b->tick && a->state == b->state;
}

/* Takes in a record. Any change renews the lease, so a read that was overtaken can only lengthen it. */
static void lane_observe(lane *l, const world_record *record)
{
    if (same_moment(&l->seen, record))
        return;
    char *address = memory_copy_text(record->address);
    free((char *)l->seen.address);
    l->seen = *record;
    l->seen.address = address;
    l->silent_ms = 0;
    if (record->epoch != l->rejected_epoch || record->tick >= l->rejected_tick)
        l->rejection.text[0] = '\0';
}

bool lane_lease_ran_out(const keeper *k, const world_record *record)
{
    const lane *l = lane_find(k, record->world);
    return l && record->state == WORLD_OPEN && same_moment(&l->seen, record) &&
           l->silent_ms > record->lease_ms;
}

void keeper_survey(keeper *k, const world_record *records, size_t count, uint64_t elapsed_ms)
{
    /* Until now the worlds could not have renewed anything, so each lease starts afresh. */
    bool returned = !k->database_up || elapsed_ms > (uint64_t)KEEPER_SURVEY_MS * 4;
    k->database_up = true;
    for (size_t i = 0; i < count; i++) {
        lane *l = lane_for(k, records[i].world);
        if (!l)
            continue;
        l->silent_ms = returned ? 0 : l->silent_ms + LESSER(elapsed_ms, (uint64_t)KEEPER_SURVEY_MS * 2);
        lane_observe(l, &records[i]);
    }
}

void keeper_database_away(keeper *k)
{
    k->database_up = false;
}

bool keeper_world_is_alive(const keeper *k, uint32_t world)
{
    const lane *l = lane_find(k, world);
    return l && l->seen.state == WORLD_OPEN && !lane_lease_ran_out(k, &l->seen);
}

bool keeper_view(const keeper *k, size_t index, world_view *out)
{
    if (index >= k->lanes.count)
        return false;
    const lane *l = k->lanes.items[index];
    *out = (world_view){.record = l->seen,
                        .alive = keeper_world_is_alive(k, l->seen.world),
                        .silent_ms = l->silent_ms,
                        .waiting_batches = l->waiting_batches,
                        .waiting_bytes = l->waiting_bytes,
                        .waiting_requests = l->waiting_requests,
                        .rejection = l->rejection.text[0] ? l->rejection.text : NULL};
    return true;
}

job *job_new(job_kind kind, uint32_t world)
{
    job *j = memory_new(1, sizeof(*j));
    j->kind = kind;
    j->work.lane = j->work.world = world;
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

static void lane_count(lane *l, const job *j)
{
    l->waiting_batches += j->kind == JOB_BATCH;
    l->waiting_bytes += j->batch_bytes;
    l->waiting_requests += job_requests(j);
}

/* The lane owns a job while it is in the queue. */
static void lane_append(lane *l, job *j)
{
    assert(!l->jobs || l->jobs->previous);
    DL_APPEND2(l->jobs, j, previous, next);
    lane_count(l, j);
}

void lane_prepend(lane *l, job *j)
{
    assert(!l->busy);
    DL_PREPEND2(l->jobs, j, previous, next);
    lane_count(l, j);
}

void lane_remove(lane *l, job *j)
{

    DL_DELETE2(l->jobs, j, previous, next);
    l->waiting_batches -= j->kind == JOB_BATCH;
    l->waiting_bytes -= j->batch_bytes;
    l->waiting_requests -= job_requests(j);
}

static void lane_advance(keeper *k, lane *l)
{
    if (l->busy || !l->jobs)
        return;
    job *j = l->jobs;
    transaction *t = &j->work;
    if (j->kind == JOB_BATCH)
        batch_list_holdings(j);
    if (j->kind == JOB_LOAD) {
        t->may_take = true;
        t->holding_count = j->loads.count;
        t->holdings = region_new(&t->memory, t->holding_count, sizeof(holding));
        for (size_t i = 0; i < t->holding_count; i++)
            t->holdings[i].account = j->loads.items[i].account;
    }
    l->busy = true;
    k->ports.storage.examine(k->ports.storage.context, t);
}

static lane *lane_of(const keeper *k, const transaction *t)
{
    lane *l = lane_find(k, t->lane);
    assert(l && l->busy && &l->jobs->work == t);
    return l;
}

void keeper_examined(keeper *k, transaction *t, storage_outcome outcome)
{
    if (outcome != STORAGE_DONE) {
        keeper_applied(k, t, outcome);
        return;
    }
    lane *l = lane_of(k, t);
    lane_observe(lane_find(k, t->world), &t->found);
    t->next = t->found;
    if (KINDS[l->jobs->kind].plan)
        KINDS[l->jobs->kind].plan(k, l, l->jobs);
    k->ports.storage.apply(k->ports.storage.context, t);
}

void keeper_applied(keeper *k, transaction *t, storage_outcome outcome)
{
    lane *l = lane_of(k, t);
    job *j = l->jobs;
    l->busy = false;
    lane_remove(l, j);
    if (outcome == STORAGE_DONE && t->write_record)
        lane_observe(lane_find(k, t->world), &t->next);
    if (KINDS[j->kind].finish)
        KINDS[j->kind].finish(k, l, j, outcome);
    job_free(j);
    lane_advance(k, l);
}

/* NULL, after a refusal, if the request cannot be queued. */
static lane *admit(keeper *k, bus_origin origin, uint32_t world)
{
    lane *l = lane_for(k, world);
    if (!l)
        keeper_refuse(k, origin, "bad_request", "world %u is out of range, or one more than the limit of %d",
                      world, KEEPER_WORLDS_MAX);
    else if (!k->database_up)
        keeper_refuse(k, origin, STORE_DATABASE_UNAVAILABLE,
                      "the database is unavailable; try again shortly");
    else if (l->waiting_requests >= KEEPER_REQUESTS_MAX)
        keeper_refuse(k, origin, STORE_BUSY, "too many players are entering world %u; try again shortly",
                      world);
    else
        return l;
    return NULL;
}

void keeper_open_world(keeper *k, bus_origin origin, const Bus__OpenWorld *request)
{
    lane *l = admit(k, origin, request->world);
    if (!l)
        return;
    job *j = job_new(JOB_OPEN, request->world);
    j->origin = origin;
    j->open = message_copy(&request->base, &j->work.memory);
    lane_append(l, j);
    lane_advance(k, l);
}

void keeper_load_character(keeper *k, bus_origin origin, const Bus__LoadCharacter *request)
{
    lane *l = admit(k, origin, request->world);
    if (!l)
        return;
    /* Loads that arrive together share a transaction. */
    job *j = l->jobs ? l->jobs->previous : NULL;
    if (!j || j == l->jobs || j->kind != JOB_LOAD || j->epoch != request->epoch ||
        j->loads.count >= KEEPER_LOADS_PER_TRANSACTION) {
        j = job_new(JOB_LOAD, request->world);
        j->epoch = request->epoch;
        lane_append(l, j);
    }
    *vector_push(&j->loads) = (load){.origin = origin, .account = request->account, .may_fence = true};
    l->waiting_requests++;
    lane_advance(k, l);
}

static job *waiting_copy(const lane *l, const Bus__Batch *batch)
{
    for (job *j = l->jobs; j; j = j->next)
        if (j->kind == JOB_BATCH && j->epoch == batch->epoch && j->work.batch->tick == batch->tick)
            return j;
    return NULL;
}

void keeper_commit(keeper *k, bus_origin origin, const void *packed_batch, size_t size)
{
    job *j = job_new(JOB_BATCH, 0);
    problem why;
    const Bus__Batch *batch =
        message_unpack(&bus__batch__descriptor, packed_batch, size, &j->work.memory, &why);
    lane *l = batch ? lane_for(k, batch->world) : NULL;
    if (!l) {
        log_error(k->ports.log, "a batch cannot be read: %s", batch ? "no such world" : why.text);
        keeper_refuse(k, origin, BUS_BAD_MESSAGE, "the batch cannot be read");
        job_free(j);
        return;
    }
    j->origin = origin;
    j->epoch = batch->epoch;
    j->batch_bytes = size;
    j->work.lane = j->work.world = batch->world;
    j->work.batch = batch;
    if (batch->epoch == l->seen.epoch)
        l->silent_ms = 0;

    job *copy = waiting_copy(l, batch);
    if (copy) {
        copy->origin = origin;
    } else if (!k->database_up) {
        batch_answer(k, l, j, BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY, "the database is unavailable");
    } else if (l->waiting_batches >= KEEPER_BATCHES_MAX ||
               (l->waiting_batches > 0 && l->waiting_bytes + size > KEEPER_BATCH_BYTES_MAX)) {
        batch_answer(k, l, j, BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY, "store's queue is full");
    } else {
        lane_append(l, j);
        lane_advance(k, l);
        return;
    }
    job_free(j);
}
