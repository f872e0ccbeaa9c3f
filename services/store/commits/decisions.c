/* Who may open a world, hold a character and commit a batch. */
#include "services/store/commits/world_queue.h"

#define FAULT_NONE BUS__COMMIT_FAULT__COMMIT_FAULT_UNSPECIFIED
#define FAULT_RETRY BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY
#define FAULT_REJECTED BUS__COMMIT_FAULT__COMMIT_FAULT_REJECTED
#define FAULT_FENCED BUS__COMMIT_FAULT__COMMIT_FAULT_FENCED

static bool is_current(const world_record *record, uint32_t epoch)
{
    return record->state == WORLD_OPEN && record->epoch == epoch;
}

static bool is_held_here(const transaction *t, const ownership *h)
{
    return h->world == t->world && h->epoch == t->found.epoch;
}

static void end_epoch(transaction *t, world_state state)
{
    t->settle = t->write_record = true;
    t->next.state = state;
}

static void audit_fencing(transaction *t, const char *cause)
{
    t->audit_action = "WORLD_FENCED";
    t->audit_message =
        region_printf(&t->memory, "epoch %u ended at tick %u: %s", t->found.epoch, t->found.tick, cause);
    t->audit_success = true;
}

static void fail_unavailable(coordinator *c, bus_origin origin, const transaction *t)
{
    coordinator_fail(c, origin, STORE_DATABASE_UNAVAILABLE, "the database is unavailable: %s", t->why.text);
}

static Bus__IdRange duel_ids(const transaction *t)
{
    Bus__IdRange range = BUS__ID_RANGE__INIT;
    range.first = t->first_duel_id;
    range.count = DUEL_IDS_PER_BLOCK;
    return range;
}

/* A world is told of a load or a commit only once it is committed, but a standby that is promoted may lack
 * it. */
static const char *find_loss(const world_queue *locked, const transaction *t, bool *is_certain)
{
    const world_record *found = &t->found;
    const Bus__Batch *b = t->batch;
    *is_certain = true;
    if (found->revision < locked->revision ||
        (b && is_current(found, b->epoch) && b->durable_tick > found->tick))
        return "the database has lost transactions that it had committed, as after a failover or a restore";
    *is_certain = false;
    /* A lost load leaves no trace in a batch, so a store that has just started cannot rule one out. */
    if (!locked->is_followed && found->state == WORLD_OPEN && found->timeline != t->timeline)
        return "the database was failed over or restored while store was down, and may have lost "
               "transactions";
    return NULL;
}

bool loss_plan(const world_queue *locked, job *j)
{
    transaction *t = &j->work;
    bool is_certain;
    const char *loss = find_loss(locked, t, &is_certain);
    if (!loss)
        return false;
    t->end_timeline = is_certain && t->found.timeline == t->timeline;
    end_epoch(t, WORLD_FENCED);
    audit_fencing(t, loss);
    j->loss = t->audit_message;
    j->fault = FAULT_FENCED;
    /* An opening is asked for again, and then finds the world free. */
    j->error_code = j->kind == JOB_OPEN ? "lease_held" : "stale_epoch";
    problem_set(&t->why, "%s", j->loss);
    return true;
}

void opening_plan(coordinator *c, UNUSED world_queue *q, job *j)
{
    transaction *t = &j->work;
    bool open = t->found.state == WORLD_OPEN;
    bool repeated = open && t->found.incarnation == j->open->incarnation;
    if (open && !repeated && !world_queue_lease_ran_out(c, &t->found)) {
        j->error_code = "lease_held";
        return;
    }
    t->read_world = t->take_duel_ids = t->write_record = true;
    if (repeated)
        return;
    if (open)
        audit_fencing(t, "its lease ran out and another process took the world");
    end_epoch(t, WORLD_OPEN);
    t->next.epoch = GREATER(t->found.epoch, t->timeline * NUMBERS_PER_TIMELINE) + 1;
    t->next.incarnation = j->open->incarnation;
    t->next.lease_ms = j->open->lease_ms;
    t->next.address = j->open->address;
}

void opening_finish(coordinator *c, world_queue *q, job *j, storage_outcome outcome)
{
    const transaction *t = &j->work;
    if (outcome != STORAGE_DONE) {
        fail_unavailable(c, j->origin, t);
        return;
    }
    if (j->loss) {
        coordinator_fail(c, j->origin, j->error_code, "%s", j->loss);
        return;
    }
    if (j->error_code) {
        coordinator_fail(c, j->origin, j->error_code, "another process holds world %u, under epoch %u",
                         t->world, t->found.epoch);
        return;
    }
    if (t->settle)
        log_info(c->ports.log, "world %u opens epoch %u after tick %u%s", t->world, t->next.epoch,
                 t->next.tick, t->audit_action ? "; the last epoch's lease ran out" : "");
    q->silent_ms = 0;
    Bus__IdRange ids = duel_ids(t);
    t->opened->epoch = t->next.epoch;
    t->opened->tick = t->next.tick;
    t->opened->duel_ids = &ids;
    c->ports.answer(c->ports.context, j->origin, &t->opened->base);
    t->opened->duel_ids = NULL;
}

void fence_plan(coordinator *c, UNUSED world_queue *q, job *j)
{
    transaction *t = &j->work;
    if (!is_current(&t->found, j->epoch) || !world_queue_lease_ran_out(c, &t->found))
        return;
    end_epoch(t, WORLD_FENCED);
    audit_fencing(t, "its lease ran out and another world asked for one of its characters");
}

void fence_finish(coordinator *c, UNUSED world_queue *q, job *j, storage_outcome outcome)
{
    if (outcome == STORAGE_DONE && j->work.settle && !j->loss)
        log_warning(c->ports.log, "world %u is fenced: %s", j->work.world, j->work.audit_message);
}

void loads_plan(UNUSED coordinator *c, UNUSED world_queue *q, job *j)
{
    transaction *t = &j->work;
    if (!is_current(&t->found, j->epoch)) {
        j->error_code = "stale_epoch";
        problem_set(&t->why, "epoch %u of world %u is over", j->epoch, t->world);
        return;
    }
    /* One that is already ours is given even when banned: only its world can let it go. */
    for (ownership *h = t->ownerships; h < t->ownerships + t->ownership_count; h++) {
        h->banned &= !j->loads.items[h - t->ownerships].for_operator;
        h->take = h->exists && (is_held_here(t, h) || (h->epoch == 0 && !h->banned && !h->locked));
        t->write_record |= h->take;
    }
}

/* Puts a fence for the holder at the head of the queue, unless one is there. */
static void prepend_fence(world_queue *q, const ownership *h)
{
    for (const job *queued = q->jobs; queued && queued->kind == JOB_FENCE; queued = queued->next)
        if (queued->work.world == h->world)
            return;
    job *fence = job_new(JOB_FENCE, q->seen.world);
    fence->work.world = h->world;
    fence->epoch = h->epoch;
    world_queue_prepend(q, fence);
}

void loads_finish(coordinator *c, world_queue *q, job *j, storage_outcome outcome)
{
    const transaction *t = &j->work;
    job *again = NULL;
    for (size_t i = 0; i < j->loads.count; i++) {
        const load *asked = &j->loads.items[i];
        const ownership *h = &t->ownerships[i];
        const world_queue *holder = world_queue_find(c, h->world);
        if (outcome != STORAGE_DONE) {
            fail_unavailable(c, asked->origin, t);
        } else if (j->error_code) {
            coordinator_fail(c, asked->origin, j->error_code, "%s", t->why.text);
        } else if (h->take && !h->loaded) {
            log_error(c->ports.log, "account %u has a row that cannot be read: %s", h->account, t->why.text);
            fail_unavailable(c, asked->origin, t);
        } else if (h->take) {
            c->ports.answer(c->ports.context, asked->origin, &h->loaded->base);
        } else if (!h->exists) {
            coordinator_fail(c, asked->origin, "bad_token", "the token's account does not exist");
        } else if (h->banned) {
            coordinator_fail(c, asked->origin, "banned", "this account is banned");
        } else if (asked->may_retry && (h->locked || (holder && !coordinator_world_is_alive(c, h->world)))) {
            /* A lock is often only that of another world which is taking it at this moment. */
            if (!again) {
                again = job_new(JOB_LOAD, t->asker);
                again->epoch = j->epoch;
                world_queue_prepend(q, again);
            }
            *vector_push(&again->loads) = (load){
                .origin = asked->origin, .account = asked->account, .for_operator = asked->for_operator};
            q->waiting_requests++;
            if (!h->locked)
                prepend_fence(q, h);
        } else if (h->locked) {
            coordinator_fail(
                c, asked->origin, "character_locked",
                "the character is being changed in the database, perhaps by an operator; try again shortly");
        } else {
            coordinator_fail(c, asked->origin, "in_other_world", "the character is in world %u", h->world);
        }
    }
}

void batch_list_ownerships(job *j)
{
    transaction *t = &j->work;
    const Bus__Batch *b = t->batch;
    t->ownership_count = b->n_characters + b->n_death_locks + b->n_escrows + b->n_released_accounts;
    ownership *h = t->ownerships = region_new(&t->memory, t->ownership_count, sizeof(ownership));
    for (size_t i = 0; i < b->n_characters; i++)
        (h++)->account = b->characters[i]->account;
    for (size_t i = 0; i < b->n_death_locks; i++)
        (h++)->account = b->death_locks[i]->account;
    for (size_t i = 0; i < b->n_escrows; i++)
        (h++)->account = b->escrows[i]->account;
    for (size_t i = 0; i < b->n_released_accounts; i++)
        (h++)->account = b->released_accounts[i];
}

/* `t->why` says more of any fault. */
static Bus__CommitFault batch_fault(transaction *t)
{
    const Bus__Batch *b = t->batch;
    const world_record *found = &t->found;
    /* A world that stopped cleanly may not have heard that it did. */
    if (found->epoch == b->epoch && found->state != WORLD_FENCED && b->tick <= found->tick)
        return FAULT_NONE;
    if (!is_current(found, b->epoch)) {
        problem_set(&t->why, "epoch %u of world %u is over", b->epoch, b->world);
        return FAULT_FENCED;
    }

    if (b->tick != found->tick + 1) {
        problem_set(&t->why, "batch %u is missing", found->tick + 1);
        return FAULT_RETRY;
    }
    for (const ownership *h = t->ownerships; h < t->ownerships + t->ownership_count; h++) {
        if (!is_held_here(t, h)) {
            problem_set(&t->why, "it changes account %u, which this world does not hold", h->account);
            return FAULT_REJECTED;
        }
    }
    return FAULT_NONE;
}

void batch_plan(UNUSED coordinator *c, UNUSED world_queue *q, job *j)
{
    transaction *t = &j->work;
    j->fault = batch_fault(t);
    if (j->fault != FAULT_NONE || t->batch->tick <= t->found.tick)
        return;
    t->write_batch = t->write_record = true;
    t->next.tick = t->batch->tick;
    t->take_duel_ids = t->batch->wants_duel_ids;
    if (t->batch->closing)
        end_epoch(t, WORLD_CLOSED);
}

void batch_answer(coordinator *c, const world_queue *q, const job *j, Bus__CommitFault fault,
                  const char *message)
{
    const transaction *t = &j->work;
    Bus__IdRange ids = duel_ids(t);
    Bus__Committed answer = BUS__COMMITTED__INIT;
    answer.epoch = j->epoch;
    /* Under another epoch, the ticks of the same numbers are not the sender's. */
    answer.durable_tick = q->seen.epoch == j->epoch ? q->seen.tick : 0;
    answer.fault = fault;
    answer.message = message;
    answer.standings_version = t->batch->standings_version;
    if (fault == FAULT_NONE && t->write_batch) {
        answer.duel_ids = t->take_duel_ids ? &ids : NULL;
        answer.standings = t->standings;
        answer.n_standings = t->standing_count;
        answer.standings_version = GREATER(answer.standings_version, t->standings_version);
    }
    c->ports.answer(c->ports.context, j->origin, &answer.base);
}

static void report_rejection(coordinator *c, world_queue *q, const job *j)
{
    const Bus__Batch *b = j->work.batch;
    bool first = !q->rejection.text[0];
    q->rejected_epoch = b->epoch;
    q->rejected_tick = b->tick;
    problem_set(&q->rejection, "batch %u of world %u was rejected: %s", b->tick, b->world, j->work.why.text);
    log_error(c->ports.log,
              "%s. Nothing after it can be saved: mend the cause, or restart the world to roll back",
              q->rejection.text);
    if (!first)
        return;
    job *note = job_new(JOB_NOTE, b->world);
    note->work.audit_action = "BATCH_REJECTED";
    note->work.audit_message = region_copy_text(&note->work.memory, q->rejection.text);
    world_queue_prepend(q, note);
}

void batch_finish(coordinator *c, world_queue *q, job *j, storage_outcome outcome)
{
    const transaction *t = &j->work;
    Bus__CommitFault fault = j->fault;
    if (outcome != STORAGE_DONE)
        fault = outcome == STORAGE_REJECTED ? FAULT_REJECTED : FAULT_RETRY;
    if (fault == FAULT_RETRY || fault == FAULT_REJECTED)
        q->failure = t->why;
    if (fault == FAULT_REJECTED)
        report_rejection(c, q, j);
    batch_answer(c, q, j, fault, fault == FAULT_NONE ? "" : t->why.text);
    if (outcome == STORAGE_DONE) {
        for (size_t i = 0; t->write_batch && i < t->batch->n_traces; i++)
            log_traced(c->ports.log, LOG_LEVEL_DEBUG, t->batch->traces[i], "tick %u of world %u is committed",
                       t->batch->tick, t->world);
        return;
    }
    /* Later batches cannot commit before this one, and the sender will send them again. */
    for (job *later = q->jobs, *next; later; later = next) {
        next = later->next;
        if (later->kind == JOB_BATCH && later->epoch == j->epoch &&
            later->work.batch->tick > t->batch->tick) {
            world_queue_remove(q, later);
            job_free(later);
        }
    }
}
