/* What every service shares: settings, a libuv loop, logs, metrics, secrets, the bus, the admin port and a
 * clean stop.
 *
 *     int main(int argc, char **argv)
 *     {
 *         options o = {0};
 *         service *s = service_new(&SPEC, &o, argc, argv);
 *         thing *t = thing_new(s, &o);
 *         service_run(s, &(service_hooks){.context = t, .waiting_for = thing_waiting_for});
 *         thing_free(t);
 *         return service_finish(s);
 *     }
 */
#pragma once

#include "service/bus.h"
#include "service/inspect.h"
#include "service/metrics.h"
#include "service/secrets.h"
#include "service/settings.h"
#include "service/timer.h"

enum {
    EXIT_USAGE = 2
};

typedef struct service service;

typedef struct {
    const char *role;    /* "tick" */
    const char *summary; /* a sentence for --help */
    const setting *settings;
    size_t setting_count;
    bool listens;   /* others connect to it; adds --bus-listen and --bus-advertise */
    bool per_world; /* adds --world, and the default name is such as "tick-1" */
    /* Many copies may run at once, so the default name has the host and process id. With `per_world`, that
     * applies only to --world 0. */
    bool replicated;
    uint32_t drain_timeout_ms; /* the default of --drain-timeout-ms; 0 for 10 s */
} service_spec;

/* Any may be NULL. */
typedef struct {
    void *context;
    /* NULL when ready; otherwise what the service waits for, such as "store". Called ten times a second. */
    const char *(*waiting_for)(void *context);
    /* A new object for /inspect. The key "service" is added to it, with the name, settings, peers and
     * metrics. */
    json_t *(*inspect)(void *context);
    /* A new object for /inspect?what=WHAT&key=KEY, or NULL with `failure`. An absent key is "". */
    json_t *(*inspect_part)(void *context, const char *what, const char *key, inspect_failure *failure);
    /* Sets gauges, just before metrics are read. */
    void (*measure)(void *context);
    /* SIGTERM or SIGINT has come. The loop and the bus keep running until service_stop(), the drain timeout
     * or a second signal. Without this hook the service stops at once. */
    void (*drain)(void *context);
} service_hooks;

/* Fills `values` through the spec's table, and opens the admin port and the bus. Ends the process after
 * --help or --version, on wrong usage, or if it cannot start. The spec and values must outlive the service.
 */
service *service_new(const service_spec *spec, void *values, int argc, char **argv);
/* Runs the loop until the service stops. After it returns, no hook or bus callback is called. */
void service_run(service *s, const service_hooks *hooks);
/* Lets closing handles and thread-pool work finish, frees the service, and gives the exit status. Free your
 * timers and uv_close() your handles first. */
int service_finish(service *s);

bool service_is_draining(const service *s);
/* Ends service_run() with status 0. */
void service_stop(service *s);
/* Logs the cause and ends service_run() with status 1. Before service_run(), makes that return at once. */
void service_fail(service *s, const char *format, ...) PRINTF_LIKE(2, 3);

/* A link to "store" or "world", at --store-address or --world-address. Asking again gives the same link. */
bus_peer service_connect(service *s, const char *role);

/* The service owns all of these. */
uv_loop_t *service_loop(service *s);
bus *service_bus(service *s);
logger *service_log(service *s);
metrics *service_metrics(service *s);
const secrets *service_secrets(const service *s);
const char *service_name(const service *s);
uint32_t service_world(const service *s); /* 0 unless per_world */
/* NULL when ready. "shutdown" while draining. */
const char *service_waiting_for(service *s);
/* What /inspect answers: a new object, or NULL with `failure`. `query` is an object of strings, or NULL. */
json_t *service_inspect(service *s, const json_t *query, inspect_failure *failure);
