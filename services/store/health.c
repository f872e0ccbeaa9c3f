/* Whether the database is there. It is migrated each time that it appears, and polled from then on. */
#include "base/text.h"
#include "services/store/state.h"

enum {
    /* A frozen database refuses nothing, so silence must count too, and sooner than a request's timeout. */
    SILENCE_MS = 3000,
    RETENTION_PERIOD_MS = 60000
};

/* A few at a time, so that turning the setting on after years holds nothing up. */
static const char FORGET_REPLAYS[] =
    "DELETE FROM replays WHERE duel IN (SELECT duel FROM replays"
    " WHERE house_only AND stored_at < now() - make_interval(days => $1) LIMIT 5000)";

/* Any other encoding would reject a batch for one character that a player chose, and so stop its world. */
static const char CHECK_ENCODING[] = "DO $$ BEGIN IF getdatabaseencoding() NOT IN ('UTF8', 'SQL_ASCII') THEN"
                                     " RAISE 'its encoding is %: create the database with ENCODING UTF8', "
                                     "getdatabaseencoding(); END IF; END $$";

static void mark_away(store *st, const char *cause)
{
    problem before = st->waiting_for;
    problem_set(&st->waiting_for, "postgres (%s)", cause);
    if (strcmp(before.text, st->waiting_for.text) != 0)
        log_warning(st->responder.log, "the database is unavailable: %s", cause);
    st->responder.database_up = false;
    coordinator_database_away(st->coordinator);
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
    pipeline_add(s, FORGET_REPLAYS);
    pipeline_integer(s, st->options->house_replay_days);
    database_run(st->reports, s, on_replays_forgotten, st);
}

/* False if the pipeline failed, or nothing more is to be done. */
static bool check(store *st, const pipeline *s)
{
    st->polling = false;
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
    if (!check(st, s) || !check_version(st, schema_found(s)))
        return;
    uint64_t now_ms = clock_monotonic_ms();
    postgres_poll_take(st->coordinator, pipeline_result(s, 0), now_ms - st->poll_ended_ms);
    st->poll_ended_ms = now_ms;
    if (st->responder.database_up)
        return;
    log_info(st->responder.log, "PostgreSQL %s is up, with schema version %u", st->postgres_version,
             schema_version());
    st->responder.database_up = true;
    st->waiting_for.text[0] = '\0';
    if (st->options->house_replay_days > 0)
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
    if (!check(st, s) || !check_version(st, schema_found(s)))
        return;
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
    poll_worlds(st);
}

static void poll_worlds(void *context)
{
    store *st = context;
    if (st->polling) {
        /* Counted in firings, since by the clock it may be store that was frozen. */
        if (++st->unanswered_polls == SILENCE_MS / COORDINATOR_POLL_MS)
            mark_away(st, st->migrated ? "it does not answer" : "connecting and migrating");
        return;
    }
    st->polling = true;
    st->unanswered_polls = 0;
    pipeline *s = pipeline_new();
    if (st->migrated) {
        postgres_poll_add(s);
        schema_read_version(s);
    } else {
        pipeline_add(s, "SELECT split_part(current_setting('server_version'), ' ', 1),"
                        " current_setting('fsync')::boolean, current_setting('is_superuser')::boolean");
        pipeline_add(s, CHECK_ENCODING);
        schema_migrate(s);
    }
    database_run(st->health, s, st->migrated ? on_polled : on_migrated, st);
}

void health_start(store *st)
{
    uv_loop_t *loop = service_loop(st->service);
    problem_set(&st->waiting_for, "postgres");
    st->retention_timer = timer_new(loop, forget_replays, st);
    st->poll_timer = timer_new(loop, poll_worlds, st);
    timer_start(st->poll_timer, 0, COORDINATOR_POLL_MS);
}
