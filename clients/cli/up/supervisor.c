#include "clients/cli/up/supervisor.h"

#include "base/file.h"
#include "clients/cli/local.h"
#include "clients/cli/stack.h"
#include "service/message_json.h"
#include "service/timer.h"

#include <limits.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BUSY_WAIT_MS = 25,
    IDLE_WAIT_MS = 1000,
    RESTART_FIRST_MS = 100,
    RESTART_LONGEST_MS = 5000,
    STEADY_MS = 5000, /* a child that lived this long is started again at once */
    DATABASE_FIRST_TRIES = 10,
    ORPHAN_WAIT_MS = 5000,
};

typedef struct {
    supervisor *s;
    bool has_announced, is_stopping;
    stop_stage stage;           /* the one that is being stopped */
    uint64_t stage_deadline_ms; /* 0 until that stage has been signalled */
    int exit_status;
} run;

void supervisor_hold_signals(supervisor *s)
{
    static const int HELD[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    /* Under nohup, a hang-up is not a request to stop. */
    bool ignores_hang_up = signal(SIGHUP, SIG_DFL) == SIG_IGN;
    sigemptyset(&s->signals);
    for (size_t i = 0; i < COUNT_OF(HELD); i++)
        if (HELD[i] != SIGHUP || !ignores_hang_up)
            sigaddset(&s->signals, HELD[i]);
    sigprocmask(SIG_BLOCK, &s->signals, NULL);
    signal(SIGHUP, ignores_hang_up ? SIG_IGN : SIG_DFL);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
}

static void record_path(const supervisor *s, char out[PATH_MAX])
{
    snprintf(out, PATH_MAX, "%s/" STACK_RECORD_FILE, s->data_dir);
}

static void write_record(const supervisor *s)
{
    json_t *gateways = json_array(), *children = json_array();
    for (uint32_t i = 0; i < s->gateway_urls.count; i++)
        json_array_append_new(gateways, json_string(s->gateway_urls.items[i]));
    for (const child *c = s->children.items; c < s->children.items + s->children.count; c++)
        json_array_append_new(children, json_pack("{ss ss si si si}", "name", c->role, "instance",
                                                  c->instance, "world", (int)c->world, "pid", (int)c->pid,
                                                  "restarts", (int)GREATER(c->starts, 1) - 1));
    json_t *record = json_pack("{si so so ss*}", "pid", (int)getpid(), "gateways", gateways, "children",
                               children, "databaseUrl", s->cluster ? s->cluster->url : NULL);
    buffer text = {0};
    json_append_value(&text, record);
    char path[PATH_MAX];
    record_path(s, path);
    problem why;
    if (!file_replace(path, text.data, text.size, 0644, &why))
        log_warning(s->log, "%s", why.text);
    buffer_free(&text);
    json_decref(record);
}

static void begin_stop(run *r, int exit_status)
{
    r->exit_status |= exit_status;
    r->is_stopping = true;
}

static bool is_database_ready(const supervisor *s)
{
    for (const child *c = s->children.items; c < s->children.items + s->children.count; c++)
        if (c->stage == STAGE_DATABASE)
            return c->pid && cluster_is_ready(s->cluster->folder, c->pid);
    return true;
}

/* Store and the database are still restarted during a stop, until the ticks have saved through them. */
static bool is_wanted(const run *r, const child *c)
{
    return !r->is_stopping || (r->has_announced && r->stage <= STAGE_TICKS && c->stage > STAGE_TICKS);
}

/* Returns whether any child still waits for its start. */
static bool start_those_due(run *r)
{
    supervisor *s = r->s;
    bool has_started = false, has_waiting = false;
    vector_each (c, &s->children) {
        if (c->pid || !is_wanted(r, c))
            continue;
        if (clock_monotonic_ms() < c->start_after_ms ||
            (c->needs_database && !c->starts && !is_database_ready(s))) {
            has_waiting = true;
            continue;
        }
        char url_path[PATH_MAX];
        local_admin_url_path(s->data_dir, c->instance, url_path);
        unlink(url_path);
        problem why;
        c->pid = process_start(&c->spec, &why);
        c->started_ms = clock_monotonic_ms();
        c->starts += c->pid != 0;
        has_started = true;
        if (!c->pid) {
            log_error(s->log, "%s", why.text);
            c->start_after_ms = c->started_ms + RESTART_LONGEST_MS;
            if (!r->has_announced)
                begin_stop(r, EXIT_FAILURE);
        }
    }
    if (has_started)
        write_record(s);
    return has_waiting;
}

static void on_child_exit(run *r, child *c, int status)
{
    supervisor *s = r->s;
    problem end;
    process_describe_end(status, &end);
    c->pid = 0;
    write_record(s);
    if (!is_wanted(r, c)) {
        /* A child that has only just started has no handler yet. */
        if (status != 0 && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM)) {
            log_error(s->log, "%s %s while stopping", c->instance, end.text);
            r->exit_status = EXIT_FAILURE;
        }
        return;
    }
    bool is_database = c->stage == STAGE_DATABASE;
    /* The server of a stack that was killed may still be on its way out. */
    bool may_recover = is_database && c->starts < DATABASE_FIRST_TRIES && s->cluster->had_pid_file;
    bool refused = WIFEXITED(status) && status != 0 && !r->has_announced && !may_recover;
    if (refused) {
        if (is_database)
            cluster_show_log(s->cluster, s->log);
        log_error(s->log, "%s could not start: it %s, for the reason above", c->instance, end.text);
        begin_stop(r, EXIT_FAILURE);
        return;
    }
    uint64_t now_ms = clock_monotonic_ms();
    c->quick_deaths = now_ms - c->started_ms < STEADY_MS ? LESSER(c->quick_deaths + 1, 10) : 0;
    c->start_after_ms =
        now_ms + LESSER((RESTART_FIRST_MS << c->quick_deaths) - RESTART_FIRST_MS, RESTART_LONGEST_MS);
    log_warning(s->log, "%s %s; starting it again", c->instance, end.text);
}

static void reap(run *r)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        vector_each (c, &r->s->children)
            if (c->pid == pid)
                on_child_exit(r, c, status);
}

static bool are_all_ready(supervisor *s)
{
    vector_each (c, &s->children) {
        if (!c->was_ready && c->pid)
            c->was_ready = local_probe(s->data_dir, c->role, c->instance, c->pid).is_ready;
        if (!c->was_ready)
            return false;
    }
    return true;
}

static void ask_to_stop(const child *c)
{
    /* SIGCONT wakes a frozen child. It goes first, since LeakSanitizer pauses an exiting process, and a later
     * SIGCONT would undo that. */
    kill(c->pid, SIGCONT);
    /* SIGINT is PostgreSQL's fast shutdown. */
    kill(c->pid, c->stage == STAGE_DATABASE ? SIGINT : SIGTERM);
}

/* Moves through the stages as each empties. Returns whether all have. */
static bool advance_stop(run *r)
{
    for (; r->stage < STAGE_COUNT; r->stage++, r->stage_deadline_ms = 0) {
        bool is_new = r->stage_deadline_ms == 0, is_empty = true;
        if (is_new)
            r->stage_deadline_ms = clock_monotonic_ms() + r->s->stop_timeout_ms;
        vector_each (c, &r->s->children) {
            if (!c->pid || c->stage != r->stage)
                continue;
            is_empty = false;
            if (is_new)
                ask_to_stop(c);
            else if (clock_monotonic_ms() >= r->stage_deadline_ms)
                kill(c->pid, SIGKILL);
        }
        if (!is_empty)
            return false;
    }
    return true;
}

static void take_signal(run *r, uint64_t wait_ms)
{
    struct timespec wait = {(time_t)(wait_ms / 1000), (long)(wait_ms % 1000) * 1000000};
    siginfo_t info;
    int number = sigtimedwait(&r->s->signals, &info, &wait);
    if (number <= 0 || number == SIGCHLD)
        return;
    if (!r->is_stopping) {
        log_info(r->s->log, "saving and stopping");
        begin_stop(r, EXIT_SUCCESS);
    } else if (number == SIGINT && info.si_code == SI_KERNEL) {
        /* Only from the keyboard: wrappers such as make and sudo pass one signal on as two. */
        log_warning(r->s->log, "stopping at once; what was not yet durable is undone");
        vector_each (c, &r->s->children)
            if (c->pid && c->stage != STAGE_DATABASE)
                kill(c->pid, SIGKILL);
    }
}

/* The workers of a database server that was killed become our children, and exit by themselves. */
static void await_orphans(supervisor *s)
{
    uint64_t deadline_ms = clock_monotonic_ms() + ORPHAN_WAIT_MS;
    while (waitpid(-1, NULL, WNOHANG) >= 0 && clock_monotonic_ms() < deadline_ms)
        sigtimedwait(&s->signals, NULL, &(struct timespec){.tv_nsec = BUSY_WAIT_MS * 1000000L});
}

int supervisor_run(supervisor *s)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    run r = {.s = s};
    take_signal(&r, 0);
    while (!r.is_stopping || !advance_stop(&r)) {
        bool has_waiting = start_those_due(&r);
        if (!r.has_announced && !r.is_stopping && are_all_ready(s)) {
            r.has_announced = true;
            s->announce(s->context);
        }
        take_signal(&r, has_waiting || r.is_stopping || !r.has_announced ? BUSY_WAIT_MS : IDLE_WAIT_MS);
        reap(&r);
    }
    await_orphans(s);
    char path[PATH_MAX];
    record_path(s, path);
    unlink(path);
    return r.exit_status;
}
