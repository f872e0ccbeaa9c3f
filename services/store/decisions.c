/* Who may open a world, hold a character and commit a batch. */
#include "services/store/lane.h"

#define FAULT_NONE BUS__COMMIT_FAULT__COMMIT_FAULT_UNSPECIFIED
#define FAULT_RETRY BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY
#define FAULT_REJECTED BUS__COMMIT_FAULT__COMMIT_FAULT_REJECTED
#define FAULT_FENCED BUS__COMMIT_FAULT__COMMIT_FAULT_FENCED

static bool is_current(const world_record *record, uint32_t epoch)
{
    return record->state == WORLD_OPEN && record->epoch == epoch;
}

static bool is_held_here(const transaction *t, const holding *h)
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
    t->audit_message = region_printf(&t->memory, "epoch %u ended at tick %u: its lease ran out and %s",
                                     t->found.epoch, t->found.tick, cause);
    t->audit_success = true;
}

static void refuse_unavailable(keeper *k, bus_origin origin, const transaction *t)
{
    keeper_refuse(k, origin, STORE_DATABASE_UNAVAILABLE, "the database is unavailable: %s", t->why.text);
}

static Bus__IdRange duel_ids(const transaction *t)
{
    Bus__IdRange range = BUS__ID_RANGE__INIT;
    range.first = t->first_duel_id;
    range.count = DUEL_IDS_PER_BLOCK;
    return range;
}

void opening_plan(keeper *k, UNUSED lane *l, job *j)
{
    transaction *t = &j->work;
    bool open = t->found.state == WORLD_OPEN;
    bool repeated = open && t->found.incarnation == j->open->incarnation;
    if (open && !repeated && !lane_lease_ran_out(k, &t->found)) {
        j->error_code = "lease_held";
        return;
    }
    t->read_world = t->take_duel_ids = true;
    if (repeated)
        return;
    if (open)
        audit_fencing(t, "another process took the world");
    end_epoch(t, WORLD_OPEN);
    t->next.epoch++;
    t->next.incarnation = j->open->incarnation;
    t->next.lease_ms = j->open->lease_ms;
    t->next.address = j->open->address;
}

void opening_finish(keeper *k, lane *l, job *j, storage_outcome outcome)
{
    const transaction *t = &j->work;
    if (outcome != STORAGE_DONE) {
        refuse_unavailable(k, j->origin, t);
        return;
    }
    if (j->error_code) {
        keeper_refuse(k, j->origin, j->error_code, "another process holds world %u, under epoch %u", t->world,
                      t->found.epoch);
        return;
    }
    if (t->write_record)
        log_info(k->ports.log, "world %u opens epoch %u after tick %u%s", t->world, t->next.epoch,
                 t->next.tick, t->audit_action ? "; the last epoch's lease ran out" : "");
    l->silent_ms = 0;
    Bus__IdRange ids = duel_ids(t);
    t->opened->epoch = t->next.epoch;
    t->opened->tick = t->next.tick;
    t->opened->duel_ids = &ids;
    k->ports.answer(k->ports.context, j->origin, &t->opened->base);
    t->opened->duel_ids = NULL;
}

void fence_plan(keeper *k, UNUSED lane *l, job *j)
{
    transaction *t = &j->work;
    if (!is_current(&t->found, j->epoch) || !lane_lease_ran_out(k, &t->found))
        return;
    end_epoch(t, WORLD_FENCED);
    audit_fencing(t, "another world asked for one of its characters");
}

void fence_finish(keeper *k, UNUSED lane *l, job *j, storage_outcome outcome)
{
    if (outcome == STORAGE_DONE && j->work.settle)
        log_warning(k->ports.log, "world %u is fenced: %s", j->work.world, j->work.audit_message);
}

void loads_plan(UNUSED keeper *k, UNUSED lane *l, job *j)
{
    transaction *t = &j->work;
    if (!is_current(&t->found, j->epoch)) {
        j->error_code = "stale_epoch";
        return;
    }
    /* One that is already ours is given even when banned: only its world can let it go. */
    for (holding *h = t->holdings; h < t->holdings + t->holding_count; h++)
        h->take = h->exists && (is_held_here(t, h) || (h->epoch == 0 && !h->banned));
}

/* Puts a fence for the holder at the head of the queue, unless one is there. */
static void queue_fence(lane *l, const holding *h)
{
    for (const job *queued = l->jobs; queued && queued->kind == JOB_FENCE; queued = queued->next)
        if (queued->work.world == h->world)
            return;
    job *fence = job_new(JOB_FENCE, l->seen.world);
    fence->work.world = h->world;
    fence->epoch = h->epoch;
    lane_prepend(l, fence);
}

void loads_finish(keeper *k, lane *l, job *j, storage_outcome outcome)
{
    const transaction *t = &j->work;
    job *again = NULL;
    for (size_t i = 0; i < j->loads.count; i++) {
        const load *asked = &j->loads.items[i];
        const holding *h = &t->holdings[i];
        const lane *holder = lane_find(k, h->world);
        if (outcome != STORAGE_DONE) {
            refuse_unavailable(k, asked->origin, t);
        } else if (j->error_code) {
            keeper_refuse(k, asked->origin, j->error_code, "epoch %u of world %u is over", j->epoch,
                          t->world);
        } else if (h->take && !h->loaded) {
            log_error(k->ports.log, "account %u has a row that cannot be read: %s", h->account, t->why.text);
            refuse_unavailable(k, asked->origin, t);
        } else if (h->take) {
            k->ports.answer(k->ports.context, asked->origin, &h->loaded->base);
        } else if (!h->exists) {
            keeper_refuse(k, asked->origin, "bad_token", "the token's account does not exist");
        } else if (h->banned) {
            keeper_refuse(k, asked->origin, "banned", "this account is banned");
        } else if (asked->may_fence && holder && !keeper_world_is_alive(k, h->world)) {
            if (!again) {
                again = job_new(JOB_LOAD, t->lane);
                again->epoch = j->epoch;
                lane_prepend(l, again);
            }
            *vector_push(&again->loads) = (load){.origin = asked->origin, .account = asked->account};
            l->waiting_requests++;
            queue_fence(l, h);
        } else {
            keeper_refuse(k, asked->origin, "in_other_world", "the character is in world %u", h->world);
        }
    }
}

void batch_list_holdings(job *j)
{
    transaction *t = &j->work;
    const Bus__Batch *b = t->batch;
    t->holding_count = b->n_characters + b->n_death_locks + b->n_escrows + b->n_released_accounts;
    holding *h = t->holdings = region_new(&t->memory, t->holding_count, sizeof(holding));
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
    if (b->durable_tick > found->tick) {
        problem_set(&t->why, "the database has gone back from tick %u to tick %u", b->durable_tick,
                    found->tick);
        return FAULT_FENCED;
    }
    if (b->tick != found->tick + 1) {
        problem_set(&t->why, "batch %u is missing", found->tick + 1);
        return FAULT_RETRY;
    }
    for (const holding *h = t->holdings; h < t->holdings + t->holding_count; h++) {
        if (!is_held_here(t, h)) {
            problem_set(&t->why, "it changes account %u, which this world does not hold", h->account);
            return FAULT_REJECTED;
        }
    }
    return FAULT_NONE;
}

void batch_plan(UNUSED keeper *k, UNUSED lane *l, job *j)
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

void batch_answer(keeper *k, const lane *l, const job *j, Bus__CommitFault fault, const char *message)
{
    const transaction *t = &j->work;
    Bus__IdRange ids = duel_ids(t);
    Bus__Committed answer = BUS__COMMITTED__INIT;
    answer.epoch = j->epoch;
    /* Under another epoch, the ticks of the same numbers are not the sender's. */
    answer.durable_tick = l->seen.epoch == j->epoch ? l->seen.tick : 0;
    answer.fault = fault;
    answer.message = message;
    answer.standings_version = t->batch->standings_version;
    if (fault == FAULT_NONE && t->write_batch) {
        answer.duel_ids = t->take_duel_ids ? &ids : NULL;
        answer.standings = t->standings;
        answer.n_standings = t->standing_count;
        answer.standings_version = GREATER(answer.standings_version, t->standings_version);
    }
    k->ports.answer(k->ports.context, j->origin, &answer.base);
}

static void report_rejection(keeper *k, lane *l, const job *j)
{
    const Bus__Batch *b = j->work.batch;
    bool first = !l->rejection.text[0];
    l->rejected_epoch = b->epoch;
    l->rejected_tick = b->tick;
    problem_set(&l->rejection, "batch %u of world %u was rejected: %s", b->tick, b->world, j->work.why.text);
    log_error(k->ports.log,
              "%s. Nothing after it can be saved: mend the cause, or restart the world to roll back",
              l->rejection.text);
    if (!first)
        return;
    job *note = job_new(JOB_NOTE, b->world);
    note->work.audit_action = "BATCH_REJECTED";
    note->work.audit_message = region_copy_text(&note->work.memory, l->rejection.text);
    lane_prepend(l, note);
}

void batch_finish(keeper *k, lane *l, job *j, storage_outcome outcome)
{
    const transaction *t = &j->work;
    Bus__CommitFault fault = j->fault;
    if (outcome != STORAGE_DONE)
        fault = outcome == STORAGE_REFUSED ? FAULT_REJECTED : FAULT_RETRY;
    if (fault == FAULT_REJECTED)
        report_rejection(k, l, j);
    batch_answer(k, l, j, fault, fault == FAULT_NONE ? "" : t->why.text);
    if (outcome == STORAGE_DONE) {
        for (size_t i = 0; t->write_batch && i < t->batch->n_traces; i++)
            log_traced(k->ports.log, LOG_LEVEL_DEBUG, t->batch->traces[i], "tick %u of world %u is committed",
                       t->batch->tick, t->world);
        return;
    }
    /* Later batches cannot commit before this one, and the sender will send them again. */
    for (job *later = l->jobs, *next; later; later = next) {
        next = later->next;
        if (later->kind == JOB_BATCH && later->epoch == j->epoch &&
            later->work.batch->tick > t->batch->tick) {
            lane_remove(l, later);
            job_free(later);
        }
    }
}
