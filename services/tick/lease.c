#include "protocol/saves.h"
#include "services/tick/state.h"

enum {
    OPEN_RETRY_MS = 200,
    OPEN_PATIENCE_MS = 2000,
    /* Bounds the memory of an outage, should the batches be far larger than usual. */
    UNCOMMITTED_BYTES_MAX = 256 << 20,
};

/* A ticket has the number of the ask above an account, which is 0 for OpenWorld. */
static void lease_ask(core *c)
{
    if (!c->store_is_up || !c->next_content || c->now.monotonic_ms < c->open_due_ms)
        return;
    Bus__OpenWorld request = BUS__OPEN_WORLD__INIT;
    request.world = c->options.world;
    request.incarnation = c->options.incarnation;
    request.address = c->options.address;
    request.lease_ms = c->options.lease_ms;
    c->open_due_ms = c->now.monotonic_ms + OPEN_PATIENCE_MS;
    c->ports.ask_store(c->ports.context, (uint64_t)++c->asks << 32, &request.base, 0);
}

static void game_phase_done(void *context, size_t which)
{
    measures_lap(context, PHASE_OF_GAME + which);
}

/* A record that cannot be read stays in the database as it is, where the ledger still counts it. */
static void restore_ground(core *c, const Bus__WorldOpened *opened)
{
    symbols *names = game_content(c->game)->symbols;
    problem why;
    for (size_t i = 0; i < opened->n_graves; i++) {
        grave_record record;
        if (!grave_from_message(names, opened->graves[i], &record, &why))
            log_error(c->log, "grave %llu is left out of the world: %s", (unsigned long long)record.key,
                      why.text);
        else if (record.contents.count)
            game_restore_grave(c->game, &record);
    }
    for (size_t i = 0; i < opened->n_ground_items; i++) {
        ground_record record;
        if (ground_item_from_message(names, opened->ground_items[i], &record, &why))
            game_restore_ground_item(c->game, &record);
        else
            log_error(c->log, "ground item %llu is left out of the world: %s", (unsigned long long)record.key,
                      why.text);
    }
}

static void open_world(core *c, const Bus__WorldOpened *opened)
{
    game_options options = {.content = c->next_content,
                            .tick = opened->tick,
                            .next_key = opened->next_key,
                            .phase_done = game_phase_done,
                            .context = c};
    c->ports.random_bytes(c->ports.context, options.key, sizeof options.key);
    c->game = game_new(&options);
    content_release(c->next_content);
    c->next_content = NULL;
    c->content_version = c->next_content_version;
    c->state = CORE_RUNNING;
    c->epoch = opened->epoch;
    c->opened_tick = c->commits.durable_tick = opened->tick;
    c->loaded_ms = c->now.monotonic_ms;
    duels_set_closed(c->game, c->maintenance);
    arena_take_ids(c, opened->duel_ids);
    restore_ground(c, opened);
    for (size_t i = 0; i < opened->n_locked_accounts; i++) {
        uint32_t account = opened->locked_accounts[i];
        presence *p = presence_find(c, account);
        if (!p && account) {
            p = presence_new(c, account, "");
            login_begin(c, p);
        }
        if (p)
            p->must_load = true;
    }
    log_info(c->log,
             "world %u is open in epoch %u after tick %u, with %zu graves, %zu ground items and %zu deaths "
             "to finish",
             c->options.world, c->epoch, opened->tick, opened->n_graves, opened->n_ground_items,
             opened->n_locked_accounts);
    logins_ask(c);
}

static void lease_take_answer(core *c, const Bus__WorldOpened *opened, const char *error_code,
                              const char *error_message)
{
    if (c->state != CORE_OPENING || !c->next_content)
        return;
    if (opened) {
        open_world(c, opened);
        return;
    }
    if (strcmp(error_code, "stale_epoch") == 0) {
        lease_lose(c, error_message);
        return;
    }
    const char *waiting_for = strcmp(error_code, "lease_held") == 0
                                  ? "another process's lease on the world to run out"
                              : strcmp(error_code, "database_unavailable") == 0 ? "the database"
                                                                                : "store";
    if (waiting_for != c->waiting_for)
        log_info(c->log, "cannot open world %u yet: %s", c->options.world, error_message);
    c->waiting_for = waiting_for;
    c->open_due_ms = c->now.monotonic_ms + OPEN_RETRY_MS;
}

void lease_lose(core *c, const char *why)
{
    if (c->state == CORE_FENCED || c->state == CORE_STOPPED)
        return;
    c->state = CORE_FENCED;
    log_error(c->log, "epoch %u of world %u is fenced, and the ticks after %u are undone: %s", c->epoch,
              c->options.world, c->commits.durable_tick, why);
}

static void record_failure(core *c, const char *action, const char *reason)
{
    uint32_t deaths = 0;
    for (presence *p = c->presences; p; p = p->hh.next)
        deaths += p->player && p->player->locked;
    log_error(c->log, "%s: %u ticks after %u are uncommitted, and %u players wait to respawn: %s", action,
              c->commits.pending.count, c->commits.durable_tick, deaths, reason);
    char clean[sizeof c->rejection];
    text_copy(clean, sizeof clean, reason);
    batch_audit(c, action, NULL, false,
                json_pack("{s:s, s:I, s:I, s:I, s:I}", "failureReason", clean, "durableTick",
                          (json_int_t)c->commits.durable_tick, "queueSize",
                          (json_int_t)c->commits.pending.count, "deaths", (json_int_t)deaths, "timestamp",
                          (json_int_t)c->now.unix_ms));
}

/* Once for each outage. */
static void record_desync(core *c, const char *reason)
{
    if (!c->desync_recorded)
        record_failure(c, "DEATH_PERSIST_DESYNC", reason);
    c->desync_recorded = true;
}

static void take_progress(core *c)
{
    *c->rejection = '\0';
    if (c->commits.pending.count <= 1) {
        if (c->desync_recorded || c->pause_recorded)
            log_info(c->log, "the database has caught up, at tick %u", c->commits.durable_tick);
        c->desync_recorded = c->pause_recorded = false;
    }
    operator_keep_promises(c);
    if (c->state == CORE_STOPPING && c->commits.pending.count == 0) {
        c->state = CORE_STOPPED;
        log_info(c->log, "world %u is saved and closed at tick %u", c->options.world,
                 c->commits.durable_tick);
    }
}

static void take_rejection(core *c, const char *message)
{
    text_copy(c->rejection, sizeof c->rejection, *message ? message : "no reason was given");
    metric_add(c->measures.batches_rejected, 1);
    log_error(c->log, "the database REJECTS the batch of tick %u, and nothing is saved until it takes it: %s",
              c->commits.durable_tick + 1, c->rejection);
    record_desync(c, c->rejection);
    commits_doubt(&c->commits, c->now.monotonic_ms, COMMIT_PATIENCE_MS);
}

void lease_take_committed(core *c, UNUSED bus_origin origin, const void *message)
{
    const Bus__Committed *committed = message;
    if (!c->game || committed->epoch != c->epoch || c->state == CORE_FENCED || c->state == CORE_STOPPED)
        return;
    if (committed->fault == BUS__COMMIT_FAULT__COMMIT_FAULT_FENCED) {
        lease_lose(c, committed->message);
        return;
    }
    if (commits_acknowledge(&c->commits, committed->durable_tick, c->now.monotonic_ms))
        take_progress(c);
    arena_take_ids(c, committed->duel_ids);
    if (committed->standings_version > c->standings_version) {
        c->standings_version = committed->standings_version;
        for (size_t i = 0; i < committed->n_standings; i++)
            presence_take_standing(c, committed->standings[i]);
    }
    if (c->commits.pending.count == 0)
        return;
    if (committed->fault == BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY) {
        record_desync(c, committed->message);
        commits_doubt(&c->commits, c->now.monotonic_ms, COMMIT_RETRY_MS);
    } else if (committed->fault == BUS__COMMIT_FAULT__COMMIT_FAULT_REJECTED &&
               committed->durable_tick == c->commits.durable_tick) {
        take_rejection(c, committed->message);
    }
}

void lease_review(core *c)
{
    if (c->state == CORE_OPENING)
        lease_ask(c);
    if (c->state != CORE_RUNNING && c->state != CORE_PAUSED && c->state != CORE_STOPPING)
        return;
    const char *silence = c->store_is_up ? "store has not answered" : "store cannot be reached";
    if (commits_resend(&c->commits, c->now.monotonic_ms)) {
        metric_add(c->measures.batch_resends, 1);
        record_desync(c, silence);
    }
    if (c->state == CORE_STOPPING)
        return;
    bool full = c->commits.pending.count >= c->options.uncommitted_ticks ||
                c->commits.pending_bytes >= UNCOMMITTED_BYTES_MAX;
    if (full && !c->pause_recorded) {
        record_desync(c, silence);
        record_failure(c, "DEATH_PERSIST_RETRY_QUEUE_FULL",
                       *c->rejection ? c->rejection : "the world is paused");
        c->pause_recorded = true;
    }
    c->state = full ? CORE_PAUSED : CORE_RUNNING;
}

void core_store_up(core *c, core_time now)
{
    c->now = now;
    c->store_is_up = true;
    c->open_due_ms = 0;
    commits_doubt(&c->commits, now.monotonic_ms, 0);
    lease_review(c);
}

void core_store_down(core *c)
{
    c->store_is_up = false;
}

void core_store_answer(core *c, core_time now, uint64_t ticket, const ProtobufCMessage *answer,
                       const char *error_code, const char *error_message)
{
    c->now = now;
    bool opens = (uint32_t)ticket == 0;
    assert(!answer || answer->descriptor ==
                          (opens ? &bus__world_opened__descriptor : &bus__character_loaded__descriptor));
    if (opens)
        lease_take_answer(c, (const Bus__WorldOpened *)answer, error_code, error_message);
    else
        login_take_answer(c, ticket, (const Bus__CharacterLoaded *)answer, error_code, error_message);
}
