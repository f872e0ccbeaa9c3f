#include "services/gateway/gateway.h"

#include "services/gateway/dispatch.h"
#include "services/gateway/documents.h"
#include "services/gateway/edge.h"
#include "services/gateway/exchange.h"
#include "services/gateway/limits.h"
#include "services/gateway/sessions.h"
#include "services/gateway/sockets.h"
#include "services/gateway/streams.h"

#include <stdlib.h>

enum {
    DRAIN_CHECK_MS = 25
};

static const char *waiting_for(void *context)
{
    gateway *g = context;
    if (!bus_is_ready(g->bus, g->store))
        return "store";
    return worlds_any_ready(g->worlds) ? NULL : "tick";
}

static json_t *inspect(void *context)
{
    gateway *g = context;
    return json_pack("{s:i, s:o, s:o, s:I, s:I, s:o, s:o}", "port", (int)http_server_port(g->http), "worlds",
                     worlds_inspect(g->worlds), "webSockets", sockets_inspect(g->sockets), "streamViewers",
                     (json_int_t)streams_viewer_count(g->streams), "openRequests",
                     (json_int_t)exchanges_count(g->exchanges), "limits", limits_inspect(g->limits),
                     "trustedEdges", edge_inspect(g->edge));
}

static void measure(void *context)
{
    gateway *g = context;
    metrics *registry = g->metrics;
    metric_set(metrics_gauge(registry, "tickstone_gateway_open_requests", NULL, "Unanswered HTTP requests"),
               (double)exchanges_count(g->exchanges));
    metric_set(metrics_gauge(registry, "tickstone_gateway_stream_viewers", NULL, "Open event streams"),
               (double)streams_viewer_count(g->streams));
    sockets_measure(g->sockets);
}

/* Requests that are under way are answered first, since the edge will not send a POST again. */
static void continue_drain(void *context)
{
    gateway *g = context;
    if (!g->closing) {
        g->closing = true;
        http_server_stop_listening(g->http);
        sockets_close_all(g->sockets);
        streams_close_all(g->streams);
    } else if (sockets_count(g->sockets) == 0 && exchanges_count(g->exchanges) == 0) {
        service_stop(g->service);
    }
}

static void drain(void *context)
{
    gateway *g = context;
    timer_start(g->drain_timer, (uint64_t)g->options->drain_grace_ms, DRAIN_CHECK_MS);
}

static bool admit(void *context, const char *address)
{
    return limits_admit_socket(((gateway *)context)->limits, address);
}

static void release(void *context, const char *address)
{
    limits_release_socket(((gateway *)context)->limits, address);
}

static http_server *listen_for_clients(gateway *g, problem *why)
{
    http_options options = {
        .host = g->options->host,
        .port = (uint16_t)g->options->port,
        .body_limit_bytes = (size_t)g->options->message_bytes,
        .body_limit = dispatch_body_limit,
        .handle = dispatch_request,
        .context = g,
        .log = g->log,
        .allow_upgrade = dispatch_upgrade,
        .admit = admit,
        .release = release,
    };
    options.websocket_protocols = sockets_protocols(&options.websocket_protocol_count);
    return http_server_new(g->loop, &options, why);
}

gateway *gateway_new(service *s, const gateway_options *options, problem *why)
{
    edge *trusted = edge_new(service_loop(s), &options->trusted_edges, why);
    if (!trusted)
        return NULL;
    gateway *g = memory_new(1, sizeof(*g));
    *g = (gateway){.options = options, .service = s, .bus = service_bus(s), .log = service_log(s)};
    g->loop = service_loop(s);
    g->metrics = service_metrics(s);
    g->edge = trusted;
    g->store = service_connect(s, "store");
    g->world_service = service_connect(s, "world");
    g->limits = limits_new(g);
    g->sessions = sessions_new(g);
    g->streams = streams_new(g);
    g->worlds = worlds_new(g);
    g->sockets = sockets_new(g);
    g->documents = documents_new(g);
    g->exchanges = exchanges_new(g);
    g->drain_timer = timer_new(service_loop(s), continue_drain, g);
    g->http = listen_for_clients(g, why);
    if (!g->http) {
        gateway_free(g);
        return NULL;
    }
    log_info(g->log, "serving clients at http://%s:%u", options->host, http_server_port(g->http));
    return g;
}

service_hooks gateway_hooks(gateway *g)
{
    return (service_hooks){
        .context = g, .waiting_for = waiting_for, .inspect = inspect, .measure = measure, .drain = drain};
}

void gateway_free(gateway *g)
{
    timer_free(g->drain_timer);
    if (g->http)
        http_server_free(g->http);
    exchanges_free(g->exchanges);
    documents_free(g->documents);
    sockets_free(g->sockets);
    streams_free(g->streams);
    sessions_free(g->sessions);
    worlds_free(g->worlds);
    limits_free(g->limits);
    edge_free(g->edge);
    free(g);
}
