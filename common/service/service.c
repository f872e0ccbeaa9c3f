#include "service/service_private.h"

#include "base/text.h"
#include "service/variables.h"

#include <assert.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    PULSE_MS = 100,
    STALL_MS = 2000,
    WAITING_COMPARED_BYTES = 100, /* the bus keeps only the start of a long reason */
    QUIET_WAIT_MS = 1500,         /* a wait that is shorter is an ordinary start, and not logged */
    /* libwebsockets sizes its tables by this limit, which containers often set to a billion. */
    DESCRIPTORS_MAX = 262144,
};

static const int STOP_SIGNALS[] = {SIGTERM, SIGINT};

const char *service_waiting_for(service *s)
{
    if (s->is_draining || s->is_stopped)
        return "shutdown";
    return s->hooks.waiting_for ? s->hooks.waiting_for(s->hooks.context) : NULL;
}

static void publish_readiness(service *s)
{
    const char *what = service_waiting_for(s);
    const Bus__PeerInfo *self = bus_self(s->bus);
    uint64_t now_ms = clock_monotonic_ms();
    if (what && strncmp(what, self->waiting_for, WAITING_COMPARED_BYTES) != 0) {
        s->waiting_since_ms = now_ms;
        s->has_logged_waiting = false;
    }
    if (what && !s->has_logged_waiting && !s->is_draining && now_ms - s->waiting_since_ms >= QUIET_WAIT_MS) {
        log_info(s->log, "waiting for %s", what);
        s->has_logged_waiting = true;
    }
    if (!what && !self->ready)
        log_info(s->log, "ready");
    bus_set_waiting_for(s->bus, what);
}

static void on_pulse(void *context)
{
    service *s = context;
    uint64_t now_ms = clock_monotonic_ms();
    uint64_t delay_ms = now_ms - LESSER(now_ms, s->last_pulse_ms + PULSE_MS);
    s->last_pulse_ms = now_ms;
    metric_observe(s->loop_delay, (double)delay_ms / 1e3);
    if (delay_ms >= STALL_MS)
        log_warning(s->log, "the loop stood still for %" PRIu64 " ms", delay_ms);
    publish_readiness(s);
}

static void on_drain_deadline(void *context)
{
    service *s = context;
    log_warning(s->log, "stopping with work unfinished, after %" PRId64 " ms (--drain-timeout-ms)",
                s->options.drain_timeout_ms);
    service_stop(s);
}

static void begin_drain(service *s)
{
    if (s->is_draining || s->is_stopped)
        return;
    s->is_draining = true;
    log_debug(s->log, "stopping");
    publish_readiness(s);
    timer_start(s->drain_deadline, (uint64_t)s->options.drain_timeout_ms, 0);
    if (s->hooks.drain)
        s->hooks.drain(s->hooks.context);
    else
        service_stop(s);
}

static void on_signal(uv_signal_t *handle, int number UNUSED)
{
    service *s = handle->data;
    if (s->is_draining)
        service_stop(s);
    else
        begin_drain(s);
}

void service_stop(service *s)
{
    /* uv_stop() is called only while service_run() is running. At any other time it would cut short a later
     * run of the loop. */
    if (!s->is_stopped && timer_is_running(s->pulse))
        uv_stop(&s->loop);
    s->is_stopped = true;
}

void service_fail(service *s, const char *format, ...)
{
    char cause[2048];
    TEXT_FORMAT_ARGUMENTS(cause, format);
    log_error(s->log, "%s", cause);
    s->exit_status = EXIT_FAILURE;
    service_stop(s);
}

static logger *open_log(const common_options *o)
{
    log_level level = LOG_LEVEL_DEBUG;
    while (strcmp(log_level_name(level), o->log_level) != 0)
        level++;
    return logger_new(o->name, level, log_format_is_json(o->log_format), stderr);
}

static void log_unknown_variable(void *context, const char *message)
{
    log_warning(context, "%s", message);
}

static void prepare_process(void)
{
    signal(SIGPIPE, SIG_IGN);
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = LESSER(descriptors.rlim_max, DESCRIPTORS_MAX);
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
}

static bool load_secrets(service *s, problem *why)
{
    const char *token = s->options.operator_token;
    if (token && (strlen(token) < OPERATOR_TOKEN_MIN || strlen(token) > OPERATOR_TOKEN_MAX))
        return problem_set(why, "--operator-token must have %d to %d characters", OPERATOR_TOKEN_MIN,
                           OPERATOR_TOKEN_MAX);
    if (!secrets_load(s->options.secrets_dir, &s->secrets, why))
        return false;
    if (token)
        memcpy(s->secrets.operator_token, token, strlen(token) + 1);
    return true;
}

static bool open_ports(service *s, problem *why)
{
    const common_options *o = &s->options;
    bus_options options = {.loop = &s->loop,
                           .log = s->log,
                           .metrics = s->metrics,
                           .secrets = &s->secrets,
                           .socket_folder = region_printf(&s->memory, "%s/bus", o->data_dir),
                           .timeout_ms = (uint32_t)o->bus_timeout_ms,
                           .queue_limit = (uint32_t)o->bus_queue_limit,
                           .self = BUS__PEER_INFO__INIT};
    options.self.role = s->spec->role;
    options.self.name = o->name;
    options.self.world = (uint32_t)o->world;
    options.self.version = TICKSTONE_VERSION;
    options.self.pid = (uint32_t)getpid();
    options.self.started_unix_ms = clock_unix_ms();
    options.self.admin_url = service_open_admin_port(s, why);
    if (!options.self.admin_url)
        return false;
    s->bus = bus_new(&options);
    service_answer_peers(s);
    operators_follow_store(s);
    return !s->spec->listens || bus_listen(s->bus, o->bus_listen, o->bus_advertise, why);
}

service *service_new(const service_spec *spec, void *values, int argc, char **argv)
{
    service *s = memory_new(1, sizeof(*s));
    s->spec = spec;
    service_read_settings(s, values, argc, argv);
    prepare_process();
    s->log = open_log(&s->options);
    variables_warn_of_unknown(log_unknown_variable, s->log);
    s->metrics = metrics_new();
    s->loop_delay = metrics_histogram(s->metrics, "tickstone_loop_delay_seconds", NULL,
                                      "How late a timer fires, taken ten times a second", NULL, 0);
    metric_set(
        metrics_gauge(s->metrics, "tickstone_build_info",
                      region_printf(&s->memory, "role=\"%s\",version=\"" TICKSTONE_VERSION "\"", spec->role),
                      "Always 1; the labels name the role and the version"),
        1);

    uv_loop_init(&s->loop);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_signal_init(&s->loop, &s->signals[i]);
        s->signals[i].data = s;
        uv_signal_start(&s->signals[i], on_signal, STOP_SIGNALS[i]);
    }
    s->pulse = timer_new(&s->loop, on_pulse, s);
    s->drain_deadline = timer_new(&s->loop, on_drain_deadline, s);
    problem why;
    if (!load_secrets(s, &why) || !open_ports(s, &why)) {
        service_fail(s, "%s", why.text);
        exit(service_finish(s));
    }
    log_info(s->log, "started version " TICKSTONE_VERSION ", admin port at %s", bus_self(s->bus)->admin_url);
    return s;
}

bus_peer service_connect(service *s, const char *role)
{
    bool is_store = strcmp(role, "store") == 0;
    assert(is_store || strcmp(role, "world") == 0);
    bus_peer *link = is_store ? &s->store_link : &s->world_link;
    problem why;
    if (!*link && !(*link = bus_connect(
                        s->bus, is_store ? s->options.store_address : s->options.world_address, &why))) {
        service_fail(s, "--%s-address: %s", role, why.text);
        s->exit_status = EXIT_USAGE;
    }
    return *link;
}

void service_run(service *s, const service_hooks *hooks)
{
    if (!s->is_stopped) {
        s->hooks = hooks ? *hooks : (service_hooks){0};
        s->last_pulse_ms = s->waiting_since_ms = clock_monotonic_ms();
        timer_start(s->pulse, 0, PULSE_MS);
        uv_run(&s->loop, UV_RUN_DEFAULT);
    }
    timer_stop(s->pulse);
    timer_stop(s->drain_deadline);
    s->hooks = (service_hooks){0};
    bus_stop(s->bus);
}

static void close_leaked_handle(uv_handle_t *handle, void *context)
{
    if (uv_is_closing(handle))
        return;
    log_warning(service_log(context), "a %s handle was left open", uv_handle_type_name(handle->type));
    uv_close(handle, NULL);
}

int service_finish(service *s)
{
    http_server_free(s->admin);
    if (s->bus)
        bus_close(s->bus);
    timer_free(s->pulse);
    timer_free(s->drain_deadline);
    /* Closing these restores the default action, and a late signal must not turn a clean stop into a kill. */
    sigset_t late;
    sigemptyset(&late);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        sigaddset(&late, STOP_SIGNALS[i]);
        pthread_sigmask(SIG_BLOCK, &late, NULL);
        uv_close((uv_handle_t *)&s->signals[i], NULL);
        signal(STOP_SIGNALS[i], SIG_IGN);
    }
    uv_walk(&s->loop, close_leaked_handle, s);
    uv_run(&s->loop, UV_RUN_DEFAULT);
    if (s->bus)
        bus_free(s->bus);
    uv_loop_close(&s->loop);

    int status = s->exit_status;
    if (status == EXIT_SUCCESS)
        log_info(s->log, "stopped");
    sodium_memzero(&s->secrets, sizeof(s->secrets));
    vector_free(&s->operators.named);
    logger_free(s->log);
    metrics_free(s->metrics);
    region_free(&s->memory);
    free(s);
    return status;
}

bool service_is_draining(const service *s)
{
    return s->is_draining;
}

uv_loop_t *service_loop(service *s)
{
    return &s->loop;
}

bus *service_bus(service *s)
{
    return s->bus;
}

logger *service_log(service *s)
{
    return s->log;
}

metrics *service_metrics(service *s)
{
    return s->metrics;
}

const secrets *service_secrets(const service *s)
{
    return &s->secrets;
}

const char *service_name(const service *s)
{
    return s->options.name;
}

uint32_t service_world(const service *s)
{
    return (uint32_t)s->options.world;
}
