/* The bus between the tick processes and store, which loses, repeats and delays, and the ports of both. It is
 * worse than the real one, which keeps order and repeats nothing: here only requests are never overtaken. */
#include "tests/sim/sim.h"

#include <inttypes.h>

core_time sim_time(const sim *s)
{
    return (core_time){.monotonic_ms = s->now_ms, .unix_ms = 1700000000000 + (int64_t)s->now_ms};
}

host *host_with_id(sim *s, uint32_t id)
{
    for (host *h = s->hosts; h < s->hosts + HOSTS; h++)
        if (h->core && h->id == id)
            return h;
    return NULL;
}

bool host_is_awake(const host *h)
{
    return h->core && h->sim->now_ms >= h->frozen_until_ms;
}

bool store_is_awake(const sim *s)
{
    return s->coordinator && s->now_ms >= s->store_frozen_until_ms;
}

void network_send(sim *s, letter l, const void *bytes, size_t size)
{
    /* A tick process takes the refusal of its last load as final, and asks again only under a new ticket. */
    bool may_repeat = l.type != &bus__load_character__descriptor;
    uint32_t copies = 1 + (may_repeat && happens(s, s->weather.repeat)) - happens(s, s->weather.loss);
    note(s, LOST_MESSAGES, copies == 0);
    note(s, REPEATED_MESSAGES, copies == 2);
    if (copies != 1)
        log_debug(s->log, "%s %" PRIx64 " %s process %u is %s", l.type ? l.type->short_name : "refusal",
                  l.ticket, l.for_store ? "from" : "for", l.host_id, copies ? "repeated" : "lost");
    host *sender = l.for_store ? host_with_id(s, l.host_id) : NULL;
    while (copies-- > 0) {
        l.due_ms = s->now_ms + (happens(s, s->weather.delay) ? roll(s, TICK_MS * 6) : 0);
        if (sender)
            l.due_ms = GREATER(l.due_ms, sender->in_order_ms);
        if (sender && l.type != &bus__batch__descriptor)
            sender->in_order_ms = l.due_ms;
        letter *posted = vector_push(&s->letters);
        *posted = l;
        buffer_append(&posted->bytes, bytes, size);
    }
}

static void send_message(sim *s, letter l, const ProtobufCMessage *message)
{
    buffer packed = {0};
    message_pack(message, &packed);
    l.type = message->descriptor;
    network_send(s, l, packed.data, packed.size);
    buffer_free(&packed);
}

static const void *unpack(sim *s, const ProtobufCMessageDescriptor *type, const void *bytes, size_t size)
{
    problem why;
    const void *message = message_unpack(type, bytes, size, &s->scratch, &why);
    if (message)
        return message;
    fail(s, "a %s cannot be read: %s", type->short_name, why.text);
    return message_new(type, &s->scratch);
}

static void deliver_to_store(sim *s, const letter *l)
{
    bus_origin origin = {.peer = l->host_id, .request_id = l->ticket};
    if (l->type == &bus__batch__descriptor)
        coordinator_commit(s->coordinator, origin, l->bytes.data, l->bytes.size);
    else if (l->type == &bus__open_world__descriptor)
        coordinator_open_world(s->coordinator, origin, unpack(s, l->type, l->bytes.data, l->bytes.size));
    else
        coordinator_load_character(s->coordinator, origin, unpack(s, l->type, l->bytes.data, l->bytes.size));
}

static void deliver_to_host(sim *s, host *h, letter *l)
{
    const ProtobufCMessage *message = l->type ? unpack(s, l->type, l->bytes.data, l->bytes.size) : NULL;
    if (l->type == &bus__committed__descriptor)
        core_receive(h->core, sim_time(s), (bus_origin){0}, message);
    else
        core_store_answer(h->core, sim_time(s), l->ticket, message, message ? NULL : buffer_text(&l->bytes),
                          message ? NULL : "refused");
}

void network_step(sim *s)
{
    /* Delivering posts more, which wait for the next step. */
    uint32_t count = s->letters.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->letters.count; i++) {
        letter l = s->letters.items[i];
        host *h = host_with_id(s, l.host_id);
        bool gone = l.for_store ? !s->coordinator : !h;
        if (i >= count ||
            (!gone && (l.due_ms > s->now_ms || !(l.for_store ? store_is_awake(s) : host_is_awake(h))))) {
            s->letters.items[kept++] = l;
            continue;
        }
        if (!gone && l.for_store)
            deliver_to_store(s, &l);
        else if (!gone)
            deliver_to_host(s, h, &l);
        buffer_free(&l.bytes);
    }
    s->letters.count = kept;
}

static void coordinator_answers(void *context, bus_origin origin, const ProtobufCMessage *message)
{
    sim *s = context;
    const Bus__Committed *committed = (const Bus__Committed *)message;
    if (message->descriptor == &bus__committed__descriptor &&
        committed->fault == BUS__COMMIT_FAULT__COMMIT_FAULT_REJECTED &&
        strcmp(committed->message, "simulated") != 0)
        fail(s, "store rejected a batch: %s", committed->message);
    send_message(s, (letter){.host_id = origin.peer, .ticket = origin.request_id}, message);
}

static void coordinator_fails(void *context, bus_origin origin, const char *code, UNUSED const char *message)
{
    network_send(context, (letter){.host_id = origin.peer, .ticket = origin.request_id}, code, strlen(code));
}

coordinator_ports network_coordinator_ports(sim *s)
{
    return (coordinator_ports){s, coordinator_answers, coordinator_fails, database_storage(s), s->log};
}

static bool core_sends(void *context, UNUSED bus_peer peer, const ProtobufCMessageDescriptor *type,
                       buffer *body)
{
    sim *s = ((host *)context)->sim;
    if (type == &bus__frame__descriptor)
        check_frame(s, context, unpack(s, type, body->data, body->size));
    return true;
}

/* A bot's requests carry its account as their id. */
static void core_replies(void *context, bus_origin origin, const ProtobufCMessageDescriptor *type,
                         const void *bytes, size_t size)
{
    host *h = context;
    if (type == &pb__action_response__descriptor)
        check_action(h->sim, h, unpack(h->sim, type, bytes, size));
    else if (type == &pb__command_result__descriptor)
        check_purchase(h->sim, h, (uint32_t)origin.request_id, unpack(h->sim, type, bytes, size));
}

static void core_fails(UNUSED void *context, UNUSED bus_origin origin, UNUSED const char *code,
                       UNUSED const char *message)
{
}

static bool core_commits(void *context, const void *bytes, size_t size)
{
    host *h = context;
    for (size_t i = 0; i < size; i++)
        h->sim->digest = h->sim->digest * 1099511628211U + ((const uint8_t *)bytes)[i];
    if (h->linked)
        network_send(h->sim, (letter){.host_id = h->id, .for_store = true, .type = &bus__batch__descriptor},
                     bytes, size);
    return h->linked;
}

static void core_asks(void *context, uint64_t ticket, const ProtobufCMessage *request, UNUSED trace_id trace)
{
    host *h = context;
    if (h->linked)
        send_message(h->sim, (letter){.host_id = h->id, .for_store = true, .ticket = ticket}, request);
}

static void core_draws(void *context, uint8_t *bytes, size_t size)
{
    random_fill(&((host *)context)->sim->random, bytes, size);
}

core_ports network_core_ports(host *h)
{
    return (core_ports){.context = h,
                        .send = core_sends,
                        .reply = core_replies,
                        .fail = core_fails,
                        .commit = core_commits,
                        .request_from_store = core_asks,
                        .random_bytes = core_draws};
}
