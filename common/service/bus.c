#include "service/bus_private.h"

#include "base/text.h"

#include <assert.h>
#include <unistd.h>
#include <zmq.h>

bus_contact *bus_contact_add(bus *b)
{
    bus_contact *c = memory_new(1, sizeof(*c));
    c->id = ++b->last_peer;
    *vector_push(&b->contacts) = c;
    return c;
}

bus_contact *bus_contact_find(const bus *b, bus_peer id)
{
    for (uint32_t i = 0; i < b->contacts.count; i++)
        if (b->contacts.items[i]->id == id && !b->contacts.items[i]->is_removed)
            return b->contacts.items[i];
    return NULL;
}

static void contact_free(bus_contact *c)
{
    region_free(&c->info_memory);
    buffer_free(&c->packed_info);
    free(c);
}

/* Does the work that must not run inside a caller's own call: reading messages, and telling watchers that a
 * peer is down. */
static void on_soon(uv_idle_t *handle)
{
    bus *b = handle->data;
    uv_idle_stop(handle);
    for (uint32_t i = 0; i < b->sockets.count; i++)
        if (b->sockets.items[i]->may_have_input)
            bus_socket_drain(b->sockets.items[i]);
    for (uint32_t i = 0; i < b->contacts.count; i++) {
        bus_contact *c = b->contacts.items[i];
        /* Messages that came before the connection closed are read first. */
        if (c->is_lost && !c->is_removed && !(c->is_link ? c->dealer : b->router)->may_have_input)
            bus_contact_down(b, c, "the connection closed");
    }
    for (uint32_t i = b->contacts.count; i-- > 0;) {
        if (b->contacts.items[i]->is_removed) {
            contact_free(b->contacts.items[i]);
            vector_remove(&b->contacts, i);
        }
    }
}

void bus_work_soon(bus *b)
{
    if (!b->is_stopped)
        uv_idle_start(&b->soon, on_soon);
}

/* Silence is counted in this process's own beats, so that a pause here does not make its peers time out. */
static void on_beat(void *context)
{
    bus *b = context;
    bus_free_idle_buffers(b);
    for (uint32_t i = 0; i < b->contacts.count; i++) {
        bus_contact *c = b->contacts.items[i];
        if (c->is_removed)
            continue;
        if (++c->silent_beats > b->options.timeout_ms / BUS_BEAT_MS) {
            if (c->is_up && !c->is_link)
                bus_send_goodbye(b, c);
            bus_contact_down(b, c, "it has gone silent");
        } else if (c->is_up && c->is_lost) {
            bus_contact_down(b, c, "the connection closed");
        } else if (c->is_up) {
            bus_send_heartbeat(b, c, false);
        }
        if (c->is_link && !c->is_up && !c->is_removed)
            bus_link_beat(b, c);
    }
}

static void add_metrics(bus *b, metrics *m)
{
    static const char MESSAGES[] = "tickstone_bus_messages_total", BYTES[] = "tickstone_bus_bytes_total",
                      DROPPED[] = "tickstone_bus_dropped_total";
    b->sent = metrics_counter(m, MESSAGES, "direction=\"out\"", "Bus messages, heartbeats included");
    b->received = metrics_counter(m, MESSAGES, "direction=\"in\"", "");
    b->sent_bytes = metrics_counter(m, BYTES, "direction=\"out\"", "Bytes of bus messages");
    b->received_bytes = metrics_counter(m, BYTES, "direction=\"in\"", "");
    b->dropped_down =
        metrics_counter(m, DROPPED, "reason=\"down\"", "Bus messages that were not sent or taken");
    b->dropped_full = metrics_counter(m, DROPPED, "reason=\"full\"", "");
    b->refused = metrics_counter(m, DROPPED, "reason=\"bad\"", "");
    b->timeouts =
        metrics_counter(m, "tickstone_bus_timeouts_total", NULL, "Requests that got no answer in time");
    b->downs = metrics_counter(m, "tickstone_bus_downs_total", NULL, "Times that a peer went down");
    b->peers_up = metrics_gauge(m, "tickstone_bus_peers", NULL, "Peers that are up");
}

bus *bus_new(const bus_options *options)
{
    bus *b = memory_new(1, sizeof(*b));
    *b = (bus){.options = *options, .zmq = zmq_ctx_new(), .folder_fd = -1, .lock_fd = -1};
    b->options.self.address = b->address;
    b->options.self.waiting_for = b->waiting_for;
    b->options.self.incarnation = trace_new();
    uv_idle_init(options->loop, &b->soon);
    b->soon.data = b;
    b->beat = timer_new(options->loop, on_beat, b);
    b->expiry = timer_new(options->loop, bus_requests_expire, b);
    timer_start(b->beat, BUS_BEAT_MS, BUS_BEAT_MS);
    add_metrics(b, options->metrics);
    bus_set_waiting_for(b, "start");
    return b;
}

static void tell_peers(bus *b)
{
    for (uint32_t i = 0; i < b->contacts.count; i++)
        if (b->contacts.items[i]->is_up)
            bus_send_heartbeat(b, b->contacts.items[i], false);
}

void bus_set_waiting_for(bus *b, const char *what)
{
    char text[sizeof(b->waiting_for)];
    text_copy(text, sizeof(text), what ? what : "");
    if (b->options.self.ready == !what && strcmp(text, b->waiting_for) == 0)
        return;
    text_copy(b->waiting_for, sizeof(b->waiting_for), text);
    b->options.self.ready = !what;
    tell_peers(b);
}

void bus_set_maintenance(bus *b, bool on)
{
    if ((bool)b->options.self.maintenance == on)
        return;
    b->options.self.maintenance = on;
    tell_peers(b);
}

void bus_handle(bus *b, const bus_handler *table, size_t count, void *context)
{
    for (const bus_handler *handler = table; handler < table + count; handler++) {
        bus_handler_entry *entry;
        HASH_FIND_STR(b->handlers, handler->type->name, entry);
        assert(!entry);
        entry = region_new(&b->memory, 1, sizeof(*entry));
        *entry =
            (bus_handler_entry){.type_name = handler->type->name, .handler = handler, .context = context};
        HASH_ADD_KEYPTR(hh, b->handlers, entry->type_name, strlen(entry->type_name), entry);
    }
}

void bus_watch(bus *b, const bus_watcher *watcher)
{
    *vector_push(&b->watchers) = *watcher;
}

const Bus__PeerInfo *bus_peer_info(const bus *b, bus_peer peer)
{
    const bus_contact *c = bus_contact_find(b, peer);
    return c && c->is_up ? c->info : NULL;
}

bool bus_is_up(const bus *b, bus_peer peer)
{
    return bus_peer_info(b, peer) != NULL;
}

bool bus_is_ready(const bus *b, bus_peer peer)
{
    const Bus__PeerInfo *info = bus_peer_info(b, peer);
    return info && info->ready;
}

bus_peer bus_next_peer(const bus *b, bus_peer after)
{
    for (uint32_t i = 0; i < b->contacts.count; i++)
        if (b->contacts.items[i]->id > after && b->contacts.items[i]->is_up)
            return b->contacts.items[i]->id;
    return BUS_NO_PEER;
}

const Bus__PeerInfo *bus_self(const bus *b)
{
    return &b->options.self;
}

void bus_stop(bus *b)
{
    if (b->is_stopped)
        return;
    b->is_stopped = true;
    uv_idle_stop(&b->soon);
    timer_stop(b->beat);
    timer_stop(b->expiry);
    /* A callback may ask again, and that request must fail too. */
    enum {
        ROUNDS_MAX = 8
    };
    for (int round = 0; round < ROUNDS_MAX && b->requests; round++) {
        bus_requests_mark_failed(b, BUS_NO_PEER);
        bus_requests_expire(b);
    }
}

void bus_close(bus *b)
{
    bus_stop(b);
    for (uint32_t i = 0; i < b->contacts.count; i++) {
        bus_contact *c = b->contacts.items[i];
        if (c->is_up)
            bus_send_goodbye(b, c);
        if (c->is_link)
            bus_link_hang_up(c, c->is_up ? BUS_LINGER_MS : 0);
        c->is_up = false;
    }
    for (uint32_t i = 0; i < b->sockets.count; i++)
        bus_socket_close(b->sockets.items[i], BUS_LINGER_MS);
    uv_close((uv_handle_t *)&b->soon, NULL);
    timer_free(b->beat);
    timer_free(b->expiry);
}

void bus_free(bus *b)
{
    while (zmq_ctx_term(b->zmq) != 0 && errno == EINTR)
        continue;
    if (b->lock_fd >= 0)
        close(b->lock_fd);
    if (b->folder_fd >= 0)
        close(b->folder_fd);
    bus_requests_free(b);
    for (uint32_t i = 0; i < b->contacts.count; i++)
        contact_free(b->contacts.items[i]);
    HASH_CLEAR(hh, b->handlers);
    vector_free(&b->contacts);
    vector_free(&b->sockets);
    vector_free(&b->watchers);
    region_free(&b->memory);
    region_free(&b->scratch);
    for (size_t i = 0; i < BUS_LENT_BUFFERS; i++)
        buffer_free(&b->lent_buffers[i].bytes);
    buffer_free(&b->envelope);
    buffer_free(&b->body);
    free(b);
}
