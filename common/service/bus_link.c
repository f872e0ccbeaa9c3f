/* The connecting side. Each attempt has a new socket and a new conversation, so nothing that was queued for
 * one incarnation of a service reaches the next. */
#include "service/bus_private.h"

#include "base/text.h"

#include <inttypes.h>
#include <zmq.h>

enum {
    CONNECT_BEATS = 3,
    RETRY_MS = 50,
    ATTEMPTS_BEFORE_WARNING = 5
};
enum {
    HANDSHAKE_FAILED = ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                       ZMQ_EVENT_HANDSHAKE_FAILED_AUTH
};

typedef struct {
    uv_getaddrinfo_t request;
    bus *bus;
    bus_peer link;
} lookup;

static void on_message(bus *b, void *owner, const bus_frame *frames, size_t count)
{
    bus_contact *link = owner;
    const Bus__Envelope *envelope = bus_read_envelope(b, frames, count);
    if (envelope && envelope->session == link->conversation)
        bus_deliver(b, link, envelope, frames[1]);
}

static void on_event(bus *b, void *owner, const bus_frame *frames, size_t count UNUSED)
{
    bus_contact *link = owner;
    uint16_t event;
    memcpy(&event, frames[0].bytes, sizeof(event));
    if (event == ZMQ_EVENT_CONNECTED) {
        link->is_connected = true;
        return;
    }
    if ((event & HANDSHAKE_FAILED) && link->address.is_tcp)
        log_warning(b->options.log,
                    "%s:%u refused the bus handshake; both sides need the same bus-key secret",
                    link->address.host, link->address.port);
    link->is_lost = true;
    link->dealer->may_have_input = true;
    bus_work_soon(b);
}

static void dial(bus *b, bus_contact *link, const char *endpoint)
{
    text_copy(link->endpoint, sizeof(link->endpoint), endpoint);
    link->silent_beats = 0;
    link->conversation = trace_new();
    link->dealer = bus_socket_open(b, ZMQ_DEALER, on_message, link);
    link->monitor = bus_socket_open(b, ZMQ_PAIR, on_event, link);
    char events[64];
    snprintf(events, sizeof(events), "inproc://events-%" PRIx64, link->conversation);
    bool opened = link->dealer && link->monitor &&
                  zmq_socket_monitor(link->dealer->zmq, events,
                                     ZMQ_EVENT_CONNECTED | ZMQ_EVENT_DISCONNECTED | HANDSHAKE_FAILED) == 0 &&
                  zmq_connect(link->monitor->zmq, events) == 0;
    if (opened && link->address.is_tcp) {
        const secrets *keys = b->options.secrets;
        zmq_setsockopt(link->dealer->zmq, ZMQ_CURVE_SERVERKEY, keys->bus_public_key, SECRET_KEY_BYTES);
        zmq_setsockopt(link->dealer->zmq, ZMQ_CURVE_PUBLICKEY, keys->bus_public_key, SECRET_KEY_BYTES);
        zmq_setsockopt(link->dealer->zmq, ZMQ_CURVE_SECRETKEY, keys->bus_secret_key, SECRET_KEY_BYTES);
        bus_socket_set(link->dealer, ZMQ_IPV6, strchr(endpoint, '[') != NULL);
    }
    if (opened)
        bus_socket_set(link->dealer, ZMQ_RECONNECT_IVL, RETRY_MS);
    if (!opened || zmq_connect(link->dealer->zmq, endpoint) != 0) {
        log_warning(b->options.log, "cannot connect to %s: %s", link->address.host, zmq_strerror(errno));
        bus_link_hang_up(link, 0);
        return;
    }
    bus_send_heartbeat(b, link, true);
}

/* Looking up a service that is down can take many seconds to fail, and most services come back at the same
 * address. */
static void dial_last_endpoint(bus *b, bus_contact *link)
{
    if (link->dealer || !*link->last_endpoint)
        return;
    link->uses_last_endpoint = true;
    dial(b, link, link->last_endpoint);
}

bool bus_link_accept(bus_contact *link, const Bus__PeerInfo *info)
{
    /* The address may have passed to another holder of the bus key. */
    if (link->uses_last_endpoint &&
        (strcmp(info->role, link->info->role) != 0 || info->world != link->info->world)) {
        *link->last_endpoint = '\0';
        bus_link_hang_up(link, 0);
        return false;
    }
    text_copy(link->last_endpoint, sizeof(link->last_endpoint), link->endpoint);
    return true;
}

/* Successive attempts go round the name's addresses, IPv4 first. */
static const struct addrinfo *choose_address(const struct addrinfo *found, uint32_t attempt)
{
    for (;;)
        for (int wants_ipv4 = 1; wants_ipv4 >= 0; wants_ipv4--)
            for (const struct addrinfo *a = found; a; a = a->ai_next)
                if ((a->ai_family == AF_INET) == wants_ipv4 && attempt-- == 0)
                    return a;
}

static void dial_found(bus *b, bus_contact *link, const struct addrinfo *found)
{
    const struct addrinfo *chosen = choose_address(found, link->attempts - 1);
    char ip[INET6_ADDRSTRLEN], endpoint[BUS_ADDRESS_BYTES];
    uv_ip_name(chosen->ai_addr, ip, sizeof(ip));
    snprintf(endpoint, sizeof(endpoint), chosen->ai_family == AF_INET ? "tcp://%s:%u" : "tcp://[%s]:%u", ip,
             link->address.port);
    if (link->dealer && strcmp(endpoint, link->endpoint) == 0) {
        link->uses_last_endpoint = false;
        return;
    }
    bus_link_hang_up(link, 0);
    dial(b, link, endpoint);
}

static void on_resolved(uv_getaddrinfo_t *request, int status, struct addrinfo *found)
{
    lookup *l = request->data;
    bus_contact *link = l->bus->is_stopped ? NULL : bus_contact_find(l->bus, l->link);
    if (link)
        link->is_resolving = false;
    bool is_wanted = link && !link->is_up;
    if (is_wanted && status == 0 && found) {
        dial_found(l->bus, link, found);
    } else if (is_wanted) {
        if (link->attempts >= ATTEMPTS_BEFORE_WARNING)
            log_warning(l->bus->options.log, "cannot find the host %s: %s", link->address.host,
                        uv_strerror(status));
        dial_last_endpoint(l->bus, link);
    }
    uv_freeaddrinfo(found);
    free(l);
}

void bus_link_attempt(bus *b, bus_contact *link)
{
    link->attempts++;
    if (!link->address.is_tcp) {
        char endpoint[BUS_ADDRESS_BYTES];
        problem why;
        if (bus_ipc_endpoint(b, link->address.host, endpoint, &why))
            dial(b, link, endpoint);
        else
            log_warning(b->options.log, "%s", why.text);
        return;
    }
    if (link->is_resolving)
        return;
    /* ZeroMQ would look the name up on its one I/O thread, and a slow answer would stall every other link. */
    lookup *l = memory_new(1, sizeof(*l));
    *l = (lookup){.request.data = l, .bus = b, .link = link->id};
    bus_resolver *resolve = b->options.resolve ? b->options.resolve : uv_getaddrinfo;
    link->is_resolving = resolve(b->options.loop, &l->request, on_resolved, link->address.host, NULL,
                                 &(struct addrinfo){.ai_socktype = SOCK_STREAM}) == 0;
    if (!link->is_resolving)
        free(l);
}

void bus_link_hang_up(bus_contact *link, int linger_ms)
{
    /* A monitor whose reader has gone would block ZeroMQ's I/O thread at the next event. */
    if (link->dealer && link->dealer->zmq)
        zmq_socket_monitor(link->dealer->zmq, NULL, 0);
    bus_socket_close(link->dealer, linger_ms);
    bus_socket_close(link->monitor, 0);
    link->dealer = link->monitor = NULL;
    link->is_connected = link->is_lost = link->uses_last_endpoint = false;
    link->silent_beats = 0;
}

void bus_link_beat(bus *b, bus_contact *link)
{
    if (link->dealer && link->address.is_tcp && !link->is_connected && link->silent_beats >= CONNECT_BEATS)
        bus_link_hang_up(link, 0);
    if (link->is_resolving)
        dial_last_endpoint(b, link);
    else if (!link->dealer || link->uses_last_endpoint)
        bus_link_attempt(b, link);
}

bus_peer bus_connect(bus *b, const char *address, problem *why)
{
    bus_address parsed;
    if (!bus_address_read(address, &parsed, why))
        return BUS_NO_PEER;
    bus_contact *link = bus_contact_add(b);
    link->is_link = true;
    link->address = parsed;
    bus_link_attempt(b, link);
    return link->id;
}

void bus_disconnect(bus *b, bus_peer peer)
{
    bus_contact *link = bus_contact_find(b, peer);
    if (!link || !link->is_link)
        return;
    if (link->is_up) {
        bus_send_goodbye(b, link);
        metric_add(b->peers_up, -1);
    }
    bus_link_hang_up(link, link->is_up ? BUS_LINGER_MS : 0);
    link->is_up = false;
    link->is_removed = true;
    bus_requests_mark_failed(b, peer);
    bus_work_soon(b);
}
