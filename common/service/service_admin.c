/* How a service shows itself: the admin port, and the same over the bus. */
#include "service/service_private.h"

#include "base/file.h"
#include "service/message_json.h"

#include <sys/resource.h>
#include <unistd.h>

static void set_gauge(service *s, const char *name, const char *help, double value)
{
    metric_set(metrics_gauge(s->metrics, name, NULL, help), value);
}

static void measure(service *s)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    metric_set(metrics_counter(s->metrics, "process_cpu_seconds_total", NULL, "Processor time used"),
               (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    size_t resident_bytes = 0;
    uv_resident_set_memory(&resident_bytes);
    set_gauge(s, "process_resident_memory_bytes", "Memory in use", (double)resident_bytes);
    set_gauge(s, "process_start_time_seconds", "When the process started",
              (double)bus_self(s->bus)->started_unix_ms / 1e3);
    set_gauge(s, "tickstone_ready", "1 when the service is ready", service_waiting_for(s) == NULL);
    if (s->hooks.measure)
        s->hooks.measure(s->hooks.context);
}

static json_t *overview(service *s)
{
    json_t *state = s->hooks.inspect ? s->hooks.inspect(s->hooks.context) : json_object();
    measure(s);
    json_t *self = message_to_json_value(&bus_self(s->bus)->base), *peers = json_array();
    for (bus_peer peer = BUS_NO_PEER; (peer = bus_next_peer(s->bus, peer));)
        json_array_append_new(peers, message_to_json_value(&bus_peer_info(s->bus, peer)->base));
    json_object_set_new(self, "settings", settings_to_json(s->groups, COUNT_OF(s->groups)));
    json_object_set_new(self, "peers", peers);
    json_object_set_new(self, "metrics", metrics_to_json(s->metrics));
    json_object_set_new(state, "service", self);
    return state;
}

json_t *service_inspect(service *s, const json_t *query, inspect_failure *failure)
{
    const char *what = "", *key = "";
    if (query && json_unpack((json_t *)query, "{s?s, s?s !}", "what", &what, "key", &key) != 0)
        return inspect_fail(failure, INSPECT_MALFORMED, "/inspect takes only `what` and `key`");
    if (!*what && !*key)
        return overview(s);
    if (!s->hooks.inspect_part)
        return inspect_fail(failure, INSPECT_MALFORMED,
                            "%s has only its overview; players, NPCs, zones and duels are inspected at tick",
                            s->options.name);
    return s->hooks.inspect_part(s->hooks.context, what, key, failure);
}

static void answer_health(service *s UNUSED, http_request *request)
{
    static const char BODY[] = "{\"alive\":true}\n";
    http_respond(request, 200, "application/json", BODY, strlen(BODY));
}

static void answer_readiness(service *s, http_request *request)
{
    const char *what = service_waiting_for(s);
    buffer body = {0};
    buffer_printf(&body, "{\"ready\":%s,\"waitingFor\":", what ? "false" : "true");
    json_append_string(&body, what);
    buffer_append_text(&body, "}\n");
    http_respond(request, what ? 503 : 200, "application/json", body.data, body.size);
    buffer_free(&body);
}

static void answer_metrics(service *s, http_request *request)
{
    buffer body = {0};
    measure(s);
    metrics_append_text(s->metrics, &body);
    http_respond(request, 200, "text/plain; version=0.0.4; charset=utf-8", body.data, body.size);
    buffer_free(&body);
}

static void answer_inspect(service *s, http_request *request)
{
    operator_identity asker;
    if (!operators_identify(s, http_bearer_token(request), &asker)) {
        http_add_header(request, "WWW-Authenticate", "Bearer");
        http_respond_error(request, 401, "unauthorized",
                           "this needs the operator's token, which `tickstone secrets token` prints");
        return;
    }
    inspect_failure failure = {0};
    json_t *state = service_inspect(s, request->query, &failure);
    if (state)
        http_respond_json(request, 200, state);
    else
        http_respond_error(request, failure.http_status, failure.code, "%s", failure.why.text);
    json_decref(state);
}

static const struct {
    const char *path;
    void (*answer)(service *s, http_request *request);
} ROUTES[] = {
    {"/healthz", answer_health},
    {"/readyz", answer_readiness},
    {"/metrics", answer_metrics},
    {"/inspect", answer_inspect},
};

static void on_request(void *context, http_request *request)
{
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0) {
        http_add_header(request, "Allow", "GET, HEAD");
        http_respond_error(request, 405, "method_not_allowed", "an admin port takes only GET");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        if (strcmp(request->path, ROUTES[i].path) == 0) {
            ROUTES[i].answer(context, request);
            return;
        }
    }
    http_respond_error(request, 404, "not_found",
                       "an admin port has /healthz, /readyz, /metrics and /inspect");
}

const char *service_open_admin_port(service *s, problem *why)
{
    const common_options *o = &s->options;
    http_options options = {.host = o->admin_host,
                            .port = (uint16_t)o->admin_port,
                            .body_limit_bytes = 1024,
                            .handle = on_request,
                            .context = s,
                            .log = s->log};
    s->admin = http_server_new(&s->loop, &options, why);
    if (!s->admin) {
        problem_set(why, "%s (--admin-port)", why->text);
        return NULL;
    }
    char host[256] = "";
    if (strcmp(o->admin_host, "0.0.0.0") == 0 || strcmp(o->admin_host, "::") == 0)
        gethostname(host, sizeof(host) - 1);
    else
        snprintf(host, sizeof(host), strchr(o->admin_host, ':') ? "[%s]" : "%s", o->admin_host);
    const char *url = region_printf(&s->memory, "http://%s:%u", host, http_server_port(s->admin));
    return !o->admin_url_file || file_replace(o->admin_url_file, url, strlen(url), 0644, why) ? url : NULL;
}

static void on_inspect_request(void *context, const bus_message *message)
{
    service *s = context;
    const Bus__InspectRequest *request = message->body;
    inspect_failure failure = {0};
    json_t *query = json_loads(request->query_json, 0, NULL);
    json_t *state = service_inspect(s, query, &failure);
    if (state) {
        buffer text = {0};
        json_append_value(&text, state);
        Bus__InspectAnswer answer = BUS__INSPECT_ANSWER__INIT;
        answer.json = buffer_text(&text);
        bus_reply(s->bus, message->origin, &answer.base);
        buffer_free(&text);
    } else {
        bus_fail(s->bus, message->origin, failure.code, "%s", failure.why.text);
    }
    json_decref(state);
    json_decref(query);
}

static const bus_handler HANDLERS[] = {
    {.type = &bus__inspect_request__descriptor, .handle = on_inspect_request},
};

void service_answer_peers(service *s)
{
    bus_handle(s->bus, HANDLERS, COUNT_OF(HANDLERS), s);
}
