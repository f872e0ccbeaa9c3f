/* tickstone up: a whole stack in the foreground. */
#include "base/file.h"
#include "base/share.h"
#include "clients/cli/local.h"
#include "clients/cli/stack.h"
#include "clients/cli/up/supervisor.h"
#include "service/http.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *data_dir, *host, *database_url, *postgres_bin, *log_format;
    int64_t port, gateways, worlds, match_hosts, tick_ms, stop_timeout_ms;
    setting_list content, postgres_settings, without;
} options;

static const setting SETTINGS[] = {
    SETTING_TEXT(options, data_dir, "data-dir", "DIR", CLI_DEFAULT_DATA_DIR,
                 "The folder for the database and secrets"),
    SETTING_INTEGER(options, port, "port", "7380", 1, 65535,
                    "The first gateway's port; the others take the next"),
    SETTING_TEXT(options, host, "host", "ADDRESS", "127.0.0.1", "Where the gateways listen"),
    SETTING_INTEGER(options, gateways, "gateways", "1", 1, 64, "How many gateways to run"),
    SETTING_INTEGER(options, worlds, "worlds", "1", 1, 64, "How many worlds to run"),
    SETTING_INTEGER(options, match_hosts, "match-hosts", "0", 0, 64,
                    "How many more duel processes to run, which only host matches"),
    SETTING_INTEGER(options, tick_ms, "tick-ms", "600", 1, 60000, "The length of a tick"),
    SETTING_LIST(options, content, "content", "DIR", "Content to lay over the shipped set"),
    SETTING_SECRET(options, database_url, "database-url", "URL",
                   "A PostgreSQL database, in place of a private one"),
    SETTING_TEXT(options, postgres_bin, "postgres-bin", "DIR", NULL,
                 "Where initdb and postgres are, if not found"),
    SETTING_LIST(options, postgres_settings, "postgres-setting", "NAME=VALUE",
                 "A setting of the private server"),
    SETTING_LIST(options, without, "without", "SERVICE",
                 "A service to leave out, such as one to run in a debugger"),
    SETTING_INTEGER(options, stop_timeout_ms, "stop-timeout-ms", "40000", 100, 3600000,
                    "How long a service may take to stop before it is killed"),
    SETTING_CHOICE(options, log_format, "log-format", "auto|json|text", "auto",
                   "auto is text on a terminal, and otherwise JSON"),
};

typedef struct {
    const options *options;
    bool lenient;
    region *memory;
    char data_dir[PATH_MAX], programs[PATH_MAX];
    cluster cluster;
    supervisor supervisor;
} plan;

typedef VECTOR(const char *) words;

static bool is_listed(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static const char *const *finish_words(words *w, region *memory)
{
    *vector_push(w) = NULL;
    const char *const *copy = region_copy(memory, w->items, w->count * sizeof(*w->items));
    vector_free(w);
    return copy;
}

/* `own` has the flags that only this service takes. Other settings reach it through the environment. */
static void add_service(plan *p, child c, words own)
{
    const options *o = p->options;
    region *memory = p->memory;
    char url_path[PATH_MAX];
    local_admin_url_path(p->data_dir, c.instance, url_path);
    words arguments = {0}, variables = {0};
    *vector_push(&arguments) = region_printf(memory, "%s/tickstone-%s", p->programs, c.role);
    *vector_push(&arguments) = region_printf(memory, "--data-dir=%s", p->data_dir);
    *vector_push(&arguments) = region_printf(memory, "--name=%s", c.instance);
    *vector_push(&arguments) = region_printf(memory, "--admin-url-file=%s", url_path);
    if (c.world)
        *vector_push(&arguments) = region_printf(memory, "--world=%" PRIu32, c.world);
    vector_each (word, &own)
        *vector_push(&arguments) = *word;
    vector_free(&own);

    /* One value of these cannot suit several processes. */
    static const char *const REMOVED[] = {"TICKSTONE_ADMIN_PORT",    "TICKSTONE_BUS_LISTEN",
                                          "TICKSTONE_BUS_ADVERTISE", "TICKSTONE_STORE_ADDRESS",
                                          "TICKSTONE_WORLD_ADDRESS", "TICKSTONE_DATABASE_URL"};
    for (size_t i = 0; i < COUNT_OF(REMOVED); i++)
        *vector_push(&variables) = REMOVED[i];
    *vector_push(&variables) = region_printf(memory, "TICKSTONE_TICK_MS=%" PRId64, o->tick_ms);
    *vector_push(&variables) = region_printf(memory, "TICKSTONE_LOG_FORMAT=%s", o->log_format);
    if (c.needs_database)
        *vector_push(&variables) = region_printf(memory, "TICKSTONE_DATABASE_URL=%s",
                                                 o->database_url ? o->database_url : p->cluster.url);

    /* If we are killed there is no one to stop them in order, and being killed loses nothing durable. */
    c.spec = (process_spec){.arguments = finish_words(&arguments, memory),
                            .variables = finish_words(&variables, memory),
                            .orphan_signal = SIGKILL};
    if (!is_listed(o->without.items, o->without.count, c.role))
        *vector_push(&p->supervisor.children) = c;
}

static void add_children(plan *p)
{
    const options *o = p->options;
    region *memory = p->memory;
    if (!o->database_url)
        *vector_push(&p->supervisor.children) = (child){
            .role = "postgres", .instance = "postgres", .stage = STAGE_DATABASE, .spec = p->cluster.server};
    add_service(p,
                (child){.role = "store", .instance = "store", .stage = STAGE_STORAGE, .needs_database = true},
                (words){0});

    words content = {0};
    for (size_t i = 0; i < o->content.count; i++)
        *vector_push(&content) = region_printf(memory, "--content=%s", o->content.items[i]);
    if (p->lenient)
        *vector_push(&content) = "--lenient";
    add_service(p, (child){.role = "world", .instance = "world", .stage = STAGE_STORAGE}, content);

    for (uint32_t world = 1; world <= o->worlds; world++) {
        const char *tick = region_printf(memory, "tick-%" PRIu32, world),
                   *duel = region_printf(memory, "duel-%" PRIu32, world);
        add_service(p, (child){.role = "tick", .instance = tick, .world = world, .stage = STAGE_TICKS},
                    (words){0});
        add_service(p, (child){.role = "duel", .instance = duel, .world = world, .stage = STAGE_CLIENTS},
                    (words){0});
    }

    for (int64_t i = 1; i <= o->match_hosts; i++) {
        words own = {0};
        *vector_push(&own) = "--world=0";
        const char *instance = region_printf(memory, "matches-%" PRId64, i);
        add_service(p, (child){.role = "duel", .instance = instance, .stage = STAGE_CLIENTS}, own);
    }

    bool is_anywhere = strcmp(o->host, "0.0.0.0") == 0 || strcmp(o->host, "::") == 0;
    const char *host = is_anywhere            ? "127.0.0.1"
                       : strchr(o->host, ':') ? region_printf(memory, "[%s]", o->host)
                                              : o->host;
    for (int64_t i = 0; i < o->gateways; i++) {
        words own = {0};
        *vector_push(&own) = region_printf(memory, "--host=%s", o->host);
        *vector_push(&own) = region_printf(memory, "--port=%" PRId64, o->port + i);
        const char *instance = region_printf(memory, "gateway-%" PRId64, i);
        add_service(p, (child){.role = "gateway", .instance = instance, .stage = STAGE_CLIENTS}, own);
        *vector_push(&p->supervisor.gateway_urls) =
            region_printf(memory, "http://%s:%" PRId64, host, o->port + i);
    }
}

/* The lock is held until the process ends. */
static bool claim_data_dir(plan *p, problem *why)
{
    const char *given = p->options->data_dir;
    if (!file_make_folders(region_printf(p->memory, "%s/" LOCAL_RUN_FOLDER, given), 0755, why))
        return false;
    if (!realpath(given, p->data_dir))
        return problem_set(why, "cannot use the data folder %s: %s", given, strerror(errno));
    return stack_claim(given, why) >= 0;
}

/* Before anything starts, so that the cause is the only message. */
static bool check_ports(const options *o, problem *why)
{
    uv_loop_t loop;
    uv_loop_init(&loop);
    bool are_free = true;
    for (int64_t port = o->port; are_free && port < o->port + o->gateways; port++) {
        http_server *server =
            http_server_new(&loop, &(http_options){.host = o->host, .port = (uint16_t)port}, why);
        are_free = server != NULL;
        http_server_free(server);
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return are_free || problem_set(why, "%s; choose another with --port", why->text);
}

static void announce(void *context)
{
    const plan *p = context;
    const char *url = p->supervisor.gateway_urls.items[0];
    const char *where = strcmp(p->options->data_dir, CLI_DEFAULT_DATA_DIR) == 0
                            ? ""
                            : region_printf(p->memory, " --data-dir %s", p->options->data_dir);
    printf(
        "\nTickstone is running. Ctrl-C saves and stops it.\n\n"
        "  Watch and play     %s/\n"
        "  Register an agent  curl %s/v1/accounts -d '{\"name\":\"ada\",\"password\":\"choose your own\"}'\n"
        "  Finished duels     curl %s/v1/duels\n"
        "  Look inside        %s status%s\n\n",
        url, url, url, program_invocation_name, where);
    fflush(stdout);
}

static bool check_usage(const options *o, problem *why)
{
    if (o->port + o->gateways - 1 > UINT16_MAX)
        return problem_set(why, "the last gateway's port would be above 65535");
    for (size_t i = 0; i < o->without.count; i++)
        if (!is_listed(STACK_ROLES, STACK_ROLE_COUNT, o->without.items[i]))
            return problem_set(why, "--without takes store, world, tick, duel or gateway, not \"%s\"",
                               o->without.items[i]);
    for (size_t i = 0; i < o->content.count; i++) {
        struct stat status;
        if (stat(o->content.items[i], &status) != 0 || !S_ISDIR(status.st_mode))
            return problem_set(why, "--content: %s is not a folder", o->content.items[i]);
    }
    return true;
}

static int run(const cli_call *call)
{
    const options *o = call->options;
    problem why;
    if (!check_usage(o, &why))
        return cli_wrong_usage("%s", why.text);

    plan p = {.options = o, .lenient = call->lenient, .memory = call->memory};
    supervisor *s = &p.supervisor;
    *s = (supervisor){.data_dir = p.data_dir,
                      .cluster = o->database_url ? NULL : &p.cluster,
                      .log = logger_new("up", LOG_LEVEL_INFO, log_format_is_json(o->log_format), stderr),
                      .stop_timeout_ms = (uint64_t)o->stop_timeout_ms,
                      .announce = announce,
                      .context = &p};
    supervisor_hold_signals(s);
    bool is_prepared = share_program_folder(p.programs, &why) && claim_data_dir(&p, &why) &&
                       check_ports(o, &why) &&
                       (o->database_url || cluster_prepare(&p.cluster, p.data_dir, o->postgres_bin,
                                                           o->postgres_settings, s->log, call->memory, &why));
    if (is_prepared)
        add_children(&p);
    int status = is_prepared ? supervisor_run(s) : cli_fail("%s", why.text);
    vector_free(&s->children);
    vector_free(&s->gateway_urls);
    logger_free(s->log);
    return status;
}

CLI_COMMAND(
    up, .name = "up", .summary = "Run every service, and a private PostgreSQL",
    .details = "A process that dies is started again. Ctrl-C or SIGTERM saves and stops all. Any other\n"
               "TICKSTONE_* variable is passed on to the services: see `tickstone-tick --help` and the like.",
    CLI_SETTINGS(options, SETTINGS), .reads_content = true, .run = run);
