#include "services/tick/host.h"

#include "base/vector.h"
#include "replica/replica.h"
#include "tickstone/bus/v1/store.pb-c.h"

#include <sodium.h>

enum {
    NS_PER_MS = 1000000,
    /* While the world is opening or closing, it is looked at this often however long a tick is. */
    OPEN_CLOSE_POLL_MS = 50,
    STORE_ANSWER_TIMEOUT_MS = 30000,
};

/* A request to store that has no answer yet. */
typedef struct {
    host *host;
    uint64_t request_id;
} store_request;

struct host {
    service *service;
    bus *bus;
    bus_peer store;
    core *core;
    replica *replica;
    timer *clock;
    uint64_t tick_ns, due_ns;
    VECTOR(bus_handler) handlers;
};

static core_time time_now(void)
{
    return (core_time){clock_monotonic_ms(), clock_unix_ms()};
}

static void end_if_over(host *h)
{
    if (core_get_state(h->core) == CORE_FENCED)
        service_fail(h->service, "another process has taken over world %u", service_world(h->service));
    else if (core_get_state(h->core) == CORE_STOPPED)
        service_stop(h->service);
}

static bool send_to_peer(void *context, bus_peer peer, const ProtobufCMessageDescriptor *type, buffer *body)
{
    return bus_send_buffer(((host *)context)->bus, peer, type, body);
}

static void reply(void *context, bus_origin origin, const ProtobufCMessageDescriptor *type, const void *bytes,
                  size_t size)
{
    bus_reply_bytes(((host *)context)->bus, origin, type, bytes, size);
}

static void fail(void *context, bus_origin origin, const char *code, const char *message)
{
    bus_fail(((host *)context)->bus, origin, code, "%s", message);
}

static bool commit(void *context, const void *bytes, size_t size)
{
    host *h = context;
    return bus_send_bytes(h->bus, h->store, &bus__batch__descriptor, bytes, size, 0);
}

static void take_store_answer(void *context, const bus_message *message)
{
    store_request asked = *(store_request *)context;
    free(context);
    core_store_answer(asked.host->core, time_now(), asked.request_id, message->body, message->error_code,
                      message->error_message);
    end_if_over(asked.host);
}

static void request_from_store(void *context, uint64_t request_id, const ProtobufCMessage *request,
                               trace_id trace)
{
    host *h = context;
    store_request *asked = memory_new(1, sizeof *asked);
    *asked = (store_request){h, request_id};
    bool opens = request->descriptor == &bus__open_world__descriptor;
    bus_request(h->bus, h->store, request,
                &(bus_call){.answer_type =
                                opens ? &bus__world_opened__descriptor : &bus__character_loaded__descriptor,
                            .done = take_store_answer,
                            .context = asked,
                            .timeout_ms = STORE_ANSWER_TIMEOUT_MS,
                            .trace = trace});
}

static void random_bytes(UNUSED void *context, uint8_t *bytes, size_t size)
{
    randombytes_buf(bytes, size);
}

static uint64_t measure_ns(UNUSED void *context)
{
    return clock_monotonic_ns();
}

static void take_message(void *context, const bus_message *message)
{
    host *h = context;
    const ProtobufCMessage *body = message->body;
    if (body->descriptor == &bus__committed__descriptor && message->origin.peer != h->store)
        return;
    core_receive(h->core, time_now(), message->origin, body);
    bus_set_maintenance(h->bus, core_is_under_maintenance(h->core));
    end_if_over(h);
}

static void peer_up(void *context, bus_peer peer, const Bus__PeerInfo *info)
{
    host *h = context;
    bool is_duel = strcmp(info->role, "duel") == 0;
    if (peer == h->store)
        core_store_up(h->core, time_now());
    else if (is_duel || strcmp(info->role, "gateway") == 0)
        core_peer_up(h->core, peer, is_duel);
}

static void peer_down(void *context, bus_peer peer, UNUSED const Bus__PeerInfo *info)
{
    host *h = context;
    if (peer == h->store)
        core_store_down(h->core);
    else
        core_peer_down(h->core, peer);
}

static void take_content(void *context, const content *next, uint32_t version)
{
    core_set_content(((host *)context)->core, next, version);
}

/* Each deadline is the last plus one tick, never the time now plus one, so that ticks do not drift. A tick
 * that is a little late is followed at once by the next; after a longer stall the missed ones are not made
 * up, since players could not answer a burst. */
static void run_tick(void *context)
{
    host *h = context;
    core_tick(h->core, time_now());
    end_if_over(h);
    uint64_t now_ns = clock_monotonic_ns();
    core_state state = core_get_state(h->core);
    if (state == CORE_RUNNING || state == CORE_PAUSED) {
        h->due_ns += h->tick_ns;
        if (now_ns > h->due_ns) {
            core_count_late_tick(h->core);
            h->due_ns += (now_ns - h->due_ns) / h->tick_ns * h->tick_ns;
        }
    } else {
        h->due_ns = now_ns + (uint64_t)OPEN_CLOSE_POLL_MS * NS_PER_MS;
    }
    timer_start_at(h->clock, h->due_ns);
}

static const char *waiting_for(void *context)
{
    return core_waiting_for(((host *)context)->core);
}

static json_t *inspect(void *context)
{
    return core_inspect(((host *)context)->core);
}

static json_t *inspect_part(void *context, const char *what, const char *key, inspect_failure *failure)
{
    return core_inspect_part(((host *)context)->core, what, key, failure);
}

static void measure(void *context)
{
    core_measure(((host *)context)->core);
}

static void drain(void *context)
{
    host *h = context;
    core_stop(h->core, time_now());
    h->due_ns = clock_monotonic_ns();
    timer_start_at(h->clock, h->due_ns);
}

host *host_new(service *s, core_options options)
{
    host *h = memory_new(1, sizeof *h);
    h->service = s;
    h->bus = service_bus(s);
    h->store = service_connect(s, "store");
    options.world = service_world(s);
    options.incarnation = bus_self(h->bus)->incarnation;
    options.address = bus_self(h->bus)->address;
    options.log = service_log(s);
    options.metrics = service_metrics(s);
    h->core = core_new(&options, &(core_ports){h, send_to_peer, reply, fail, commit, request_from_store,
                                               random_bytes, measure_ns});

    for (size_t i = 0; core_message_type(i); i++)
        *vector_push(&h->handlers) = (bus_handler){core_message_type(i), take_message, false};
    bus_handle(h->bus, h->handlers.items, h->handlers.count, h);
    bus_watch(h->bus, &(bus_watcher){.up = peer_up, .down = peer_down, .context = h});
    h->replica = replica_new(s, false, take_content, h);

    h->tick_ns = (uint64_t)options.tick_ms * NS_PER_MS;
    h->due_ns = clock_monotonic_ns();
    h->clock = timer_new(service_loop(s), run_tick, h);
    timer_start_at(h->clock, h->due_ns);
    return h;
}

service_hooks host_hooks(host *h)
{
    return (service_hooks){h, waiting_for, inspect, inspect_part, measure, drain};
}

void host_free(host *h)
{
    uint32_t tick = core_current_tick(h->core);
    uint32_t durable_tick = core_durable_tick(h->core);
    if (tick > durable_tick && core_get_state(h->core) != CORE_FENCED)
        log_error(service_log(h->service),
                  "stopping with ticks %u to %u uncommitted: the world will go on from tick %u",
                  durable_tick + 1, tick, durable_tick);
    timer_free(h->clock);
    core_free(h->core);
    replica_free(h->replica);
    vector_free(&h->handlers);
    free(h);
}
