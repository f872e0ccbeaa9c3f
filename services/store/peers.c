/* The state of the services, all of which connect to store. */
#include "service/message_json.h"
#include "services/store/state.h"

enum {
    INSTANCE_BYTES = 160
};

static void write_long_name(const Bus__PeerInfo *info, char out[INSTANCE_BYTES])
{
    snprintf(out, INSTANCE_BYTES, "%.128s.%08x", info->name, (unsigned)info->incarnation);
}

/* The containers of a scaled service share their settings, and so their name. The first to connect keeps it.
 * Two at one address are a process and its successor. */
static const char *instance_of(const bus *b, bus_peer peer, region *memory)
{
    const Bus__PeerInfo *info = bus_peer_info(b, peer);
    for (bus_peer p = bus_next_peer(b, BUS_NO_PEER); p != peer; p = bus_next_peer(b, p)) {
        const Bus__PeerInfo *earlier = bus_peer_info(b, p);
        if (strcmp(earlier->name, info->name) == 0 && strcmp(earlier->address, info->address) != 0) {
            char *name = region_new(memory, INSTANCE_BYTES, 1);
            write_long_name(info, name);
            return name;
        }
    }
    return info->name;
}

static Pb__ServiceStatus *status_of(const Bus__PeerInfo *info, const char *instance, region *memory)
{
    Pb__ServiceStatus *status = message_new(&pb__service_status__descriptor, memory);
    status->name = info->role;
    status->instance = instance;
    status->world = info->world;
    status->pid = info->pid;
    status->ready = info->ready;
    status->waiting_for = info->waiting_for;
    status->admin = info->admin_url;
    status->version = info->version;
    return status;
}

/* A tick process plays on, and calls itself ready, for as long as it has room for uncommitted ticks. */
static void add_stall(const store *st, Pb__ServiceStatus *status, region *memory)
{
    world_view view;
    problem stall;
    for (size_t i = 0;
         status->ready && strcmp(status->name, "tick") == 0 && coordinator_view(st->coordinator, i, &view);
         i++) {
        if (view.record.world == status->world && health_describe_stall(st, &view, &stall)) {
            status->ready = false;
            status->waiting_for = region_copy_text(memory, stall.text);
        }
    }
}

static void on_services(void *context, const bus_message *message)
{
    store *st = context;
    region memory = {0};
    VECTOR(Pb__ServiceStatus *) all = {0};
    Pb__ServiceStatus postgres = PB__SERVICE_STATUS__INIT;
    postgres.name = postgres.instance = "postgres";
    postgres.ready = st->responder.database_up;
    postgres.pid = st->responder.database_up ? st->postgres_pid : 0;
    postgres.waiting_for = st->responder.database_up ? "" : st->waiting_for.text;
    postgres.version = st->postgres_version;
    *vector_push(&all) = &postgres;
    const bus *b = st->responder.bus;
    *vector_push(&all) = status_of(bus_self(b), bus_self(b)->name, &memory);
    for (bus_peer p = bus_next_peer(b, BUS_NO_PEER); p != BUS_NO_PEER; p = bus_next_peer(b, p))
        *vector_push(&all) = status_of(bus_peer_info(b, p), instance_of(b, p, &memory), &memory);
    vector_each (each, &all)
        add_stall(st, *each, &memory);
    Pb__ServicesResponse answer = PB__SERVICES_RESPONSE__INIT;
    answer.services = all.items;
    answer.n_services = all.count;
    bus_reply(st->responder.bus, message->origin, &answer.base);
    vector_free(&all);
    region_free(&memory);
}

static bool answers_to(const Bus__PeerInfo *info, const char *instance)
{
    char long_name[INSTANCE_BYTES];
    write_long_name(info, long_name);
    return strcmp(info->name, instance) == 0 || strcmp(long_name, instance) == 0;
}

static bool is_wanted(const Bus__PeerInfo *info, const Pb__InspectRequest *request)
{
    const char *service_name = request->service;
    return (!service_name[0] || strcmp(info->role, service_name) == 0 || answers_to(info, service_name)) &&
           (!request->instance[0] || answers_to(info, request->instance)) &&
           (!request->world || !info->world || info->world == request->world);
}

/* The one of the lowest world, among those that fit. */
static bus_peer find_peer(const bus *b, const Pb__InspectRequest *request)
{
    bus_peer best = BUS_NO_PEER;
    for (bus_peer p = bus_next_peer(b, BUS_NO_PEER); p != BUS_NO_PEER; p = bus_next_peer(b, p)) {
        const Bus__PeerInfo *info = bus_peer_info(b, p);
        if (is_wanted(info, request) && (best == BUS_NO_PEER || info->world < bus_peer_info(b, best)->world))
            best = p;
    }
    return best;
}

typedef struct {
    bus *bus;
    bus_origin origin;
} relay;

static void on_inspected(void *context, const bus_message *answer)
{
    relay *r = context;
    if (answer->error_code)
        bus_fail(r->bus, r->origin, answer->error_code, "%s", answer->error_message);
    else
        bus_reply_bytes(r->bus, r->origin, &bus__inspect_answer__descriptor, answer->bytes, answer->size);
    free(r);
}

static void inspect_self(store *st, bus_origin origin, const json_t *query, buffer *text)
{
    inspect_failure failure;
    json_t *state = service_inspect(st->service, query, &failure);
    if (!state) {
        bus_fail(st->responder.bus, origin, failure.code, "%s", failure.why.text);
        return;
    }
    json_append_value(text, state);
    json_decref(state);
    Bus__InspectAnswer answer = BUS__INSPECT_ANSWER__INIT;
    answer.json = buffer_text(text);
    bus_reply(st->responder.bus, origin, &answer.base);
}

static void on_inspect(void *context, const bus_message *message)
{
    store *st = context;
    const Pb__InspectRequest *request = message->body;
    json_t *query = json_pack("{s:s*,s:s*}", "what", request->what[0] ? request->what : NULL, "key",
                              request->key[0] ? request->key : NULL);
    buffer text = {0};
    bus_peer peer = find_peer(st->responder.bus, request);
    if (is_wanted(bus_self(st->responder.bus), request)) {
        inspect_self(st, message->origin, query, &text);
    } else if (peer == BUS_NO_PEER) {
        bus_fail(st->responder.bus, message->origin, "not_found",
                 "no running service fits; `status` lists them");
    } else {
        json_append_value(&text, query);
        Bus__InspectRequest onward = BUS__INSPECT_REQUEST__INIT;
        onward.query_json = buffer_text(&text);
        relay *r = memory_copy(&(relay){st->responder.bus, message->origin}, sizeof(relay));
        bus_request(st->responder.bus, peer, &onward.base,
                    &(bus_call){.done = on_inspected, .context = r, .trace = message->origin.trace});
    }
    buffer_free(&text);
    json_decref(query);
}

void peers_serve(store *st)
{
    static const bus_handler HANDLERS[] = {
        {&pb__services_request__descriptor, on_services, false},
        {&pb__inspect_request__descriptor, on_inspect, false},
    };
    bus_handle(st->responder.bus, HANDLERS, COUNT_OF(HANDLERS), st);
}
