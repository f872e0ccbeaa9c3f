/* Opening the world, holding its lease, and pausing it when store falls behind. */
#include "protocol/saves.h"
#include "services/tick/commit/commit.h"

enum {
    OPEN_RETRY_MS = 200,
    OPEN_TIMEOUT_MS = 2000,
    /* Bounds the memory of an outage, should the batches be far larger than usual. */
    UNCOMMITTED_BYTES_MAX = 256 << 20,
};

void commit_open(commit_state *commit, tick_context *ctx)
{
    *commit =
        (commit_state){.ctx = ctx, .pending = {.send = ctx->ports.commit, .context = ctx->ports.context}};
}

void commit_close(commit_state *commit)
{
    pending_free(&commit->pending);
    buffer_free(&commit->batch_fields);
}

/* A request id has the request's number in its high half, and the account in its low half. For OpenWorld the
 * account is 0. */
static void lease_ask(commit_state *commit)
{
    if (!commit->ctx->store_is_up || !commit->ctx->next_content ||
        commit->ctx->now.monotonic_ms < commit->open_due_ms)
        return;
    Bus__OpenWorld request = BUS__OPEN_WORLD__INIT;
    request.world = commit->ctx->options.world;
    request.incarnation = commit->ctx->options.incarnation;
    request.address = commit->ctx->options.address;
    request.lease_ms = commit->ctx->options.lease_ms;
    commit->open_due_ms = commit->ctx->now.monotonic_ms + OPEN_TIMEOUT_MS;
    commit->ctx->ports.request_from_store(
        commit->ctx->ports.context, (uint64_t)++commit->ctx->last_request_number << 32, &request.base, 0);
}

static void game_phase_done(void *context, size_t which)
{
    measures_lap(context, PHASE_OF_GAME + which);
}

/* A record that cannot be read stays in the database as it is, where the ledger still counts it. */
static void restore_ground(commit_state *commit, const Bus__WorldOpened *opened)
{
    symbols *names = game_content(commit->ctx->game)->symbols;
    problem why;
    for (size_t i = 0; i < opened->n_graves; i++) {
        grave_record record;
        if (!grave_from_message(names, opened->graves[i], &record, &why))
            log_error(commit->ctx->log, "grave %llu is left out of the world: %s",
                      (unsigned long long)record.key, why.text);
        else if (record.contents.count)
            game_restore_grave(commit->ctx->game, &record);
    }
    for (size_t i = 0; i < opened->n_ground_items; i++) {
        ground_record record;
        if (ground_item_from_message(names, opened->ground_items[i], &record, &why))
            game_restore_ground_item(commit->ctx->game, &record);
        else
            log_error(commit->ctx->log, "ground item %llu is left out of the world: %s",
                      (unsigned long long)record.key, why.text);
    }
    game_rescue_ground(commit->ctx->game, NULL);
    for (size_t i = 0; i < opened->n_spawn_waits; i++) {
        const Bus__SpawnWait *wait = opened->spawn_waits[i];
        game_restore_spawn_wait(
            commit->ctx->game,
            (spawn_wait){symbols_add(names, wait->item), tile_clamped(wait->x, wait->z), wait->returns_tick});
    }
}

static void open_world(commit_state *commit, const Bus__WorldOpened *opened)
{
    game_options options = {.content = commit->ctx->next_content,
                            .tick = opened->tick,
                            .next_key = opened->next_key,
                            .phase_done = game_phase_done,
                            .max_fights = commit->ctx->options.max_fights,
                            .workers = commit->ctx->workers,
                            .context = commit->ctx};
    commit->ctx->ports.random_bytes(commit->ctx->ports.context, options.key, sizeof options.key);
    commit->ctx->game = game_new(&options);
    content_release(commit->ctx->next_content);
    commit->ctx->next_content = NULL;
    commit->ctx->content_version = commit->ctx->next_content_version;
    commit->ctx->state = CORE_RUNNING;
    commit->ctx->epoch = opened->epoch;
    commit->ctx->opened_tick = commit->pending.durable_tick = opened->tick;
    duels_set_maintenance(commit->ctx->game, commit->ctx->maintenance);
    duel_ids_take(commit, opened->duel_ids);
    restore_ground(commit, opened);
    log_info(commit->ctx->log,
             "world %u is open in epoch %u after tick %u, with %zu graves, %zu ground items and %zu deaths "
             "to finish",
             commit->ctx->options.world, commit->ctx->epoch, opened->tick, opened->n_graves,
             opened->n_ground_items, opened->n_locked_accounts);
}

bool lease_take_answer(commit_state *commit, const Bus__WorldOpened *opened, const char *error_code,
                       const char *error_message)
{
    if (commit->ctx->state != CORE_OPENING || !commit->ctx->next_content)
        return false;
    if (opened) {
        open_world(commit, opened);
        return true;
    }
    if (strcmp(error_code, "stale_epoch") == 0) {
        lease_lose(commit, error_message);
        return false;
    }
    const char *waiting_for = strcmp(error_code, "lease_held") == 0
                                  ? "another process's lease on the world to run out"
                              : strcmp(error_code, "database_unavailable") == 0 ? "the database"
                                                                                : "store";
    if (waiting_for != commit->waiting_for)
        log_info(commit->ctx->log, "cannot open world %u yet: %s", commit->ctx->options.world, error_message);
    commit->waiting_for = waiting_for;
    commit->open_due_ms = commit->ctx->now.monotonic_ms + OPEN_RETRY_MS;
    return false;
}

void lease_lose(commit_state *commit, const char *why)
{
    if (commit->ctx->state == CORE_FENCED || commit->ctx->state == CORE_STOPPED)
        return;
    commit->ctx->state = CORE_FENCED;
    log_error(commit->ctx->log, "epoch %u of world %u is fenced, and the ticks after %u are undone: %s",
              commit->ctx->epoch, commit->ctx->options.world, commit->pending.durable_tick, why);
}

static void record_failure(commit_state *commit, const char *action, const char *reason)
{
    uint32_t deaths = 0;
    uint32_t count;
    const player *const *players = game_players(commit->ctx->game, &count);
    for (uint32_t i = 0; i < count; i++)
        deaths += players[i]->locked;
    log_error(commit->ctx->log, "%s: %u ticks after %u are uncommitted, and %u players wait to respawn: %s",
              action, commit->pending.batches.count, commit->pending.durable_tick, deaths, reason);
    char clean[sizeof commit->rejection];
    text_copy(clean, sizeof clean, reason);
    batch_audit(commit, action, NULL, false,
                json_pack("{s:s, s:I, s:I, s:I, s:I}", "failureReason", clean, "durableTick",
                          (json_int_t)commit->pending.durable_tick, "queueSize",
                          (json_int_t)commit->pending.batches.count, "deaths", (json_int_t)deaths,
                          "timestamp", (json_int_t)commit->ctx->now.unix_ms));
}

/* Once for each outage. */
static void record_desync(commit_state *commit, const char *reason)
{
    if (!commit->desync_recorded)
        record_failure(commit, "DEATH_PERSIST_DESYNC", reason);
    commit->desync_recorded = true;
}

static void take_progress(commit_state *commit)
{
    *commit->rejection = '\0';
    if (commit->pending.batches.count <= 1) {
        if (commit->desync_recorded || commit->pause_recorded)
            log_info(commit->ctx->log, "the database has caught up, at tick %u",
                     commit->pending.durable_tick);
        commit->desync_recorded = commit->pause_recorded = false;
    }
    if (commit->ctx->state == CORE_STOPPING && commit->pending.batches.count == 0) {
        commit->ctx->state = CORE_STOPPED;
        log_info(commit->ctx->log, "world %u is saved and closed at tick %u", commit->ctx->options.world,
                 commit->pending.durable_tick);
    }
}

static void take_rejection(commit_state *commit, const char *message)
{
    text_copy(commit->rejection, sizeof commit->rejection, *message ? message : "no reason was given");
    metric_add(commit->ctx->measures.batches_rejected, 1);
    log_error(commit->ctx->log,
              "the database REJECTS the batch of tick %u, and nothing is saved until it takes it: %s",
              commit->pending.durable_tick + 1, commit->rejection);
    record_desync(commit, commit->rejection);
    pending_mark_lost(&commit->pending, commit->ctx->now.monotonic_ms, COMMIT_TIMEOUT_MS);
}

static void take_fault(commit_state *commit, const Bus__Committed *committed)
{
    if (committed->fault == BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY) {
        record_desync(commit, committed->message);
        pending_mark_lost(&commit->pending, commit->ctx->now.monotonic_ms, COMMIT_RETRY_MS);
    } else if (committed->fault == BUS__COMMIT_FAULT__COMMIT_FAULT_REJECTED &&
               committed->durable_tick == commit->pending.durable_tick) {
        take_rejection(commit, committed->message);
    }
}

bool lease_take_committed(commit_state *commit, const Bus__Committed *committed)
{
    if (!commit->ctx->game || committed->epoch != commit->ctx->epoch || commit->ctx->state == CORE_FENCED ||
        commit->ctx->state == CORE_STOPPED)
        return false;
    if (committed->fault == BUS__COMMIT_FAULT__COMMIT_FAULT_FENCED) {
        lease_lose(commit, committed->message);
        return false;
    }
    if (pending_acknowledge(&commit->pending, committed->durable_tick, commit->ctx->now.monotonic_ms))
        take_progress(commit);
    duel_ids_take(commit, committed->duel_ids);
    if (commit->pending.batches.count > 0)
        take_fault(commit, committed);
    return true;
}

void lease_review(commit_state *commit)
{
    if (commit->ctx->state == CORE_OPENING)
        lease_ask(commit);
    if (commit->ctx->state != CORE_RUNNING && commit->ctx->state != CORE_PAUSED &&
        commit->ctx->state != CORE_STOPPING)
        return;
    const char *silence = commit->ctx->store_is_up ? "store has not answered" : "store cannot be reached";
    if (pending_resend(&commit->pending, commit->ctx->now.monotonic_ms)) {
        metric_add(commit->ctx->measures.batch_resends, 1);
        record_desync(commit, silence);
    }
    if (commit->ctx->state == CORE_STOPPING)
        return;
    bool full = commit->pending.batches.count >= commit->ctx->options.uncommitted_ticks ||
                commit->pending.bytes >= UNCOMMITTED_BYTES_MAX;
    if (full && !commit->pause_recorded) {
        record_desync(commit, silence);
        record_failure(commit, "DEATH_PERSIST_RETRY_QUEUE_FULL",
                       *commit->rejection ? commit->rejection : "the world is paused");
        commit->pause_recorded = true;
    }
    commit->ctx->state = full ? CORE_PAUSED : CORE_RUNNING;
}
