/* Whether the database is there. It is migrated each time that it appears, and surveyed from then on. */
#include "base/text.h"
#include "services/store/schema.h"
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
        log_warning(st->log, "the database is unavailable: %s", cause);
    st->database_up = false;
    keeper_database_away(st->keeper);
}

static void on_replays_forgotten(void *context, const script *s)
{
    const store *st = context;
    if (s->outcome == STORAGE_REFUSED)
        log_error(st->log, "old replays cannot be removed: %s", s->why.text);
}

static void forget_replays(void *context)
{
    store *st = context;
    if (!st->database_up || database_is_full(st->reports))
        return;
    script *s = script_new();
    script_add(s, FORGET_REPLAYS);
    script_integer(s, st->options->house_replay_days);
    database_run(st->reports, s, on_replays_forgotten, st);
}

/* False if the script failed, or nothing more is to be done. */
static bool check(store *st, const script *s)
{
    st->surveying = false;
    if (st->stopping)
        return false;
    if (s->outcome == STORAGE_DONE)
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

static void on_surveyed(void *context, const script *s)
{
    store *st = context;
    if (!check(st, s) || !check_version(st, schema_found(s)))
        return;
    uint64_t now_ms = clock_monotonic_ms();
    postgres_survey_take(st->keeper, script_result(s, 0), now_ms - st->survey_ended_ms);
    st->survey_ended_ms = now_ms;
    if (st->database_up)
        return;
    log_info(st->log, "PostgreSQL %s is up, with schema version %u", st->postgres_version, schema_version());
    st->database_up = true;
    st->waiting_for.text[0] = '\0';
    if (st->options->house_replay_days > 0)
        timer_start(st->retention_timer, 0, RETENTION_PERIOD_MS);
}

static void on_pid_read(void *context, const script *s)
{
    store *st = context;
    st->postgres_pid = s->outcome == STORAGE_DONE ? (uint32_t)cell_integer(call_rows(s), 0, 0) : 0;
}

static void survey(void *context);

static void on_migrated(void *context, const script *s)
{
    store *st = context;
    if (!check(st, s) || !check_version(st, schema_found(s)))
        return;
    st->migrated = true;
    const PGresult *server = script_result(s, 0);
    text_copy(st->postgres_version, sizeof(st->postgres_version), cell_text(server, 0, 0));
    if (!cell_integer(server, 0, 1))
        log_warning(st->log, "PostgreSQL runs without fsync: a power cut can lose durable ticks");
    if (cell_integer(server, 0, 2)) {
        script *pid = script_new();
        script_add(pid, "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)::integer");
        database_run(st->health, pid, on_pid_read, st);
    }
    survey(st);
}

static void survey(void *context)
{
    store *st = context;
    if (st->surveying) {
        /* Counted in firings, since by the clock it may be store that was frozen. */
        if (++st->unanswered_surveys == SILENCE_MS / KEEPER_SURVEY_MS)
            mark_away(st, st->migrated ? "it does not answer" : "connecting and migrating");
        return;
    }
    st->surveying = true;
    st->unanswered_surveys = 0;
    script *s = script_new();
    if (st->migrated) {
        postgres_survey_add(s);
        schema_read_version(s);
    } else {
        script_add(s, "SELECT split_part(current_setting('server_version'), ' ', 1),"
                      " current_setting('fsync')::boolean, current_setting('is_superuser')::boolean");
        script_add(s, CHECK_ENCODING);
        schema_migrate(s);
    }
    database_run(st->health, s, st->migrated ? on_surveyed : on_migrated, st);
}

void health_start(store *st)
{
    uv_loop_t *loop = service_loop(st->service);
    problem_set(&st->waiting_for, "postgres");
    st->retention_timer = timer_new(loop, forget_replays, st);
    st->survey_timer = timer_new(loop, survey, st);
    timer_start(st->survey_timer, 0, KEEPER_SURVEY_MS);
}
