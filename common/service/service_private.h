/* What service.c, service_settings.c and service_admin.c share. */
#pragma once

#include "base/vector.h"
#include "service/bus_setup.h"
#include "service/http.h"
#include "service/operators.h"

/* The settings that every service has, besides its own. */
typedef struct {
    const char *data_dir, *secrets_dir, *operator_token, *name;
    const char *admin_host, *admin_url_file, *log_level, *log_format;
    const char *store_address, *world_address, *bus_listen, *bus_advertise;
    int64_t world, admin_port, bus_timeout_ms, bus_queue_limit, drain_timeout_ms;
} common_options;

enum {
    SERVICE_SETTING_GROUPS = 5
};

struct service {
    const service_spec *spec;
    common_options options;
    setting_group groups[SERVICE_SETTING_GROUPS];
    region memory;
    service_hooks hooks;
    secrets secrets;
    logger *log;
    metrics *metrics;
    bus *bus;
    bus_peer store_link, world_link;
    http_server *admin;
    struct {
        VECTOR(operator_identity) named;
        bool are_known;
        void (*take_access)(void *context, const Bus__AccessLists *lists);
        void *context;
    } operators;

    uv_loop_t loop;
    uv_signal_t signals[2];
    timer *pulse, *drain_deadline;
    uint64_t last_pulse_ms, waiting_since_ms;
    bool has_logged_waiting, is_draining, is_stopped;
    int exit_status;
    metric *loop_delay;
};

/* Ends the process after --help or --version, or on wrong usage. */
void service_read_settings(service *s, void *values, int argc, char **argv);
/* Opens the admin port, and gives its URL, or NULL. */
const char *service_open_admin_port(service *s, problem *why);
/* Adds the request that every service answers over the bus. */
void service_answer_peers(service *s);
/* Asks store for the named operators whenever the link to it comes up. */
void operators_follow_store(service *s);
