/* The gateway's settings, and the parts that it is made of. Each part reaches the others through this. */
#pragma once

#include "service/http.h"
#include "service/service.h"

typedef struct {
    const char *host;
    int64_t port;
    const char *three_dir;
    setting_list trusted_edges;
    setting_list mcp_origins;
    int64_t message_bytes;
    int64_t output_bytes;
    int64_t commands_per_second;
    int64_t requests_per_second;
    int64_t connections_per_address;
    int64_t registrations_per_hour;
    int64_t logins_per_minute;
    int64_t login_failures_per_minute;
    int64_t waiting_calls_per_account;
    int64_t queries_per_address;
    int64_t connections;
    int64_t spectators;
    int64_t spectators_per_address;
    int64_t hello_timeout_ms;
    int64_t silence_timeout_ms;
    int64_t world_timeout_ms;
    int64_t stream_delay_ticks;
    int64_t drain_grace_ms;
} gateway_options;

typedef struct gateway {
    const gateway_options *options;
    service *service;
    uv_loop_t *loop;
    metrics *metrics;
    bus *bus;
    logger *log;
    bus_peer store;
    bus_peer world_service;
    http_server *http;
    struct edge *edge;
    struct limits *limits;
    struct worlds *worlds;
    struct sessions *sessions;
    struct sockets *sockets;
    struct streams *streams;
    struct documents *documents;
    struct exchanges *exchanges;
    timer *drain_timer;
    bool closing; /* the drain's grace is over, and clients have been sent elsewhere */
} gateway;

/* NULL, with the cause, if a setting is wrong or the port is taken. `options` must outlive the result. */
gateway *gateway_new(service *s, const gateway_options *options, problem *why);
service_hooks gateway_hooks(gateway *g);
void gateway_free(gateway *g);
