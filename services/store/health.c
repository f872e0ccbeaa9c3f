/* Whether the database is there. It is polled all the time, and migrated each time that it appears. */
#include "base/text.h"
#include "services/store/state.h"

enum {
    /* A frozen database refuses nothing, so silence must count too, and sooner than a request's timeout. */
    SILENT_POLLS = 3000 / COORDINATOR_POLL_MS,
    LOCK_TIMEOUT_MS = 2000, /* shorter than that silence, so that a lock is reported as the cause */
    RETENTION_PERIOD_MS = 60000
};

static const char SILENT[] = "it does not answer";

/* A few at a time, so that turning the setting on after years holds nothing up. */
#define FORGET_REPLAYS(which)                                                             \
    "DELETE FROM replays WHERE duel IN (SELECT duel FROM replays WHERE $1 > 0 AND " which \
    " AND stored_at < now() - make_interval(hours => $1) LIMIT 20000)"

/* Any other encoding would reject a batch for one character that a player chose, and so stop its world. */
static const char CHECK_ENCODING[] = "DO $$ BEGIN IF getdatabaseencoding() NOT IN ('UTF8', 'SQL_ASCII') THEN"
                                     " RAISE 'its encoding is %: create the database with ENCODING UTF8', "
                                     "getdatabaseencoding(); END IF; END $$";

static const char CHECK_WRITABLE[] = "DO $$ BEGIN IF current_setting('transaction_read_only')::boolean THEN"
                                     " RAISE 'it is a standby, or read-only'; END IF; END $$";

/* The places of a poll's statements. */
enum {
    POLL_SCHEMA = 1,
    POLL_TIMELINE,
    POLL_WORLDS
};

static void mark_away(store *st, const char *cause)
{
    problem before = st->waiting_for;
    problem_set(&st->waiting_for, "postgres (%s)", cause);
    if (strcmp(before.text, st->waiting_for.text) != 0)
        log_warning(st->responder.log, "the database is unavailable: %s", cause);
    st->responder.database_up = false;
    coordinator_database_away(st->coordinator);
    database_server_close_idle(st->server);
}

static void on_replays_forgotten(void *context, const pipeline *s)
{
    const store *st = context;
    if (s->outcome == DATABASE_REJECTED)
        log_error(st->responder.log, "old replays cannot be removed: %s", s->why.text);
}

static void forget_replays(void *context)
{
    store *st = context;
    if (!st->responder.database_up || database_is_full(st->reports))
        return;
    pipeline *s = pipeline_new();
    pipeline_add(s, FORGET_REPLAYS("house_only"));
    pipeline_integer(s, st->options->house_replay_days * 24);
    pipeline_add(s, FORGET_REPLAYS("unrated_match"));
    pipeline_integer(s, st->options->unrated_replay_hours);
    database_run(st->reports, s, on_replays_forgotten, st);
}

/* False if the pipeline failed, or nothing more is to be done. */
static bool check(store *st, const pipeline *s)
{
    if (st->responder.stopping)
        return false;
    if (s->outcome == DATABASE_DONE)
        return true;
    st->migrated = false;
    mark_away(st, s->why.text);
    return false;
}

/* A newer store may have migrated the database under this one. */
static bool check_version(store *st, uint32_t found)
{
    if (found <= schema_version())
        return true;
    mark_away(st, "its schema is too new");
    service_fail(
        st->service,
        "the database has schema version %u, and this program knows only up to %u: upgrade Tickstone", found,
        schema_version());
    return false;
}

static void on_polled(void *context, const pipeline *s)
{
    store *st = context;
    st->polling = false;
    if (!check(st, s) || !check_version(st, schema_found(pipeline_result(s, POLL_SCHEMA))))
        return;
    uint32_t timeline = timeline_take(st->server, pipeline_result(s, POLL_TIMELINE));
    if (timeline != st->timeline && st->poll_ended_ms)
        log_warning(st->responder.log,
                    "the database was failed over or restored, and is now on timeline %u. Any world that it "
                    "has lost transactions of rolls back",
                    timeline);
    st->timeline = timeline;
    uint64_t now_ms = clock_monotonic_ms();
    postgres_poll_take(st->coordinator, pipeline_result(s, POLL_WORLDS), now_ms - st->poll_ended_ms);
    st->poll_ended_ms = now_ms;
    if (st->responder.database_up)
        return;
    log_info(st->responder.log, "PostgreSQL %s is up, with schema version %u", st->postgres_version,
             schema_version());
    st->responder.database_up = true;
    accounts_database_up(st->accounts);
    st->waiting_for.text[0] = '\0';
    if (st->options->house_replay_days > 0 || st->options->unrated_replay_hours > 0)
        timer_start(st->retention_timer, 0, RETENTION_PERIOD_MS);
}

static void on_pid_read(void *context, const pipeline *s)
{
    store *st = context;
    st->postgres_pid =
        s->outcome == DATABASE_DONE ? (uint32_t)cell_integer(pipeline_last_result(s), 0, 0) : 0;
}

static void poll_worlds(void *context);

static void on_migrated(void *context, const pipeline *s)
{
    store *st = context;
    st->migrating = false;
    if (!check(st, s) || !check_version(st, schema_found(pipeline_last_result(s))))
        return;
    database_disconnect(st->migrations, "");
    st->migrated = true;
    const PGresult *server = pipeline_result(s, 0);
    text_copy(st->postgres_version, sizeof(st->postgres_version), cell_text(server, 0, 0));
    if (!cell_integer(server, 0, 1))
        log_warning(st->responder.log, "PostgreSQL runs without fsync: a power cut can lose durable ticks");
    if (cell_integer(server, 0, 2)) {
        pipeline *pid = pipeline_new();
        pipeline_add(pid, "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)::integer");
        database_run(st->health, pid, on_pid_read, st);
    }
    if (!st->polling)
        poll_worlds(st);
}

/* The migration may take long, so it has a connection of its own. */
static void on_probed(void *context, const pipeline *probe)
{
    store *st = context;
    st->polling = false;
    if (!check(st, probe) || st->migrated || st->migrating)
        return;
    st->migrating = true;
    pipeline *s = pipeline_new();
    pipeline_add(s, "SELECT split_part(current_setting('server_version'), ' ', 1),"
                    " current_setting('fsync')::boolean, current_setting('is_superuser')::boolean");
    pipeline_add(s, CHECK_ENCODING);
    schema_migrate(s);
    database_run(st->migrations, s, on_migrated, st);
}

static void poll_worlds(void *context)
{
    store *st = context;
    /* Count polls rather than time, so that a freeze of store itself does not count against the database. */
    st->migrating_polls = st->migrating ? st->migrating_polls + 1 : 0;
    if (st->migrating_polls == SILENT_POLLS)
        mark_away(st, "its schema is being migrated");
    if (st->polling) {
        if (++st->unanswered_polls % SILENT_POLLS == 0) {
            mark_away(st, SILENT);
            database_disconnect(st->health, SILENT);
        }
        return;
    }
    st->polling = true;
    st->unanswered_polls = 0;
    pipeline *s = pipeline_new();
    s->lock_timeout_ms = LOCK_TIMEOUT_MS;
    pipeline_add(s, CHECK_WRITABLE);
    if (st->migrated) {
        schema_read_version(s);
        timeline_follow(s, st->server);
        postgres_poll_add(s);
    }
    database_run(st->health, s, st->migrated ? on_polled : on_probed, st);
}

bool health_describe_stall(const store *st, const world_view *view, problem *out)
{
    const char *blocker = watchdog_blocker(st->watchdog);
    if (view->stall && blocker && !view->rejection)
        problem_set(out, "commits of world %u (%s holds a lock)", view->record.world, blocker);
    else if (view->stall)
        problem_set(out, "commits of world %u (%s)", view->record.world, view->stall);
    return view->stall != NULL;
}

/* Gateways are not ready while store is not, so one stalled world must not speak for the rest. */
const char *health_waiting_for(store *st)
{
    if (!st->responder.database_up)
        return st->waiting_for.text;
    const char *stall = NULL;
    world_view view;
    for (size_t i = 0; coordinator_view(st->coordinator, i, &view); i++) {
        if (health_describe_stall(st, &view, &st->stall))
            stall = st->stall.text;
        else if (view.active)
            return NULL;
    }
    return stall;
}

void health_start(store *st)
{
    uv_loop_t *loop = service_loop(st->service);
    problem_set(&st->waiting_for, "postgres");
    st->retention_timer = timer_new(loop, forget_replays, st);
    st->poll_timer = timer_new(loop, poll_worlds, st);
    timer_start(st->poll_timer, 0, COORDINATOR_POLL_MS);
}
