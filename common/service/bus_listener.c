/* The listening side: a ROUTER socket, and for TCP the check of each peer's key. */
#include "service/bus_private.h"

#include <fcntl.h>
#include <sodium.h>
#include <sys/file.h>
#include <unistd.h>
#include <zmq.h>

enum {
    PEERS_MAX = 1024,
    KEEPALIVE_IDLE_S = 60
};

static bus_contact *find_conversation(const bus *b, uint64_t conversation)
{
    for (uint32_t i = 0; i < b->contacts.count; i++) {
        bus_contact *c = b->contacts.items[i];
        if (!c->is_link && c->is_up && c->conversation == conversation)
            return c;
    }
    return NULL;
}

/* When a service restarts or reconnects, watchers must see `down` for the old connection before `up` for the
 * new. */
static void drop_earlier_connections(bus *b, const Bus__Heartbeat *opening)
{
    for (uint32_t i = 0; i < b->contacts.count; i++) {
        bus_contact *c = b->contacts.items[i];
        if (c->is_link || !c->is_up)
            continue;
        if (c->conversation == opening->replaces)
            bus_contact_down(b, c, "it connected again");
        else if (strcmp(c->info->name, opening->info->name) == 0 &&
                 bus_send_heartbeat(b, c, false) == EHOSTUNREACH)
            bus_contact_down(b, c, "it started again");
    }
}

static void accept_new_peer(bus *b, bus_frame route, const Bus__Envelope *envelope, bus_frame body)
{
    bus_contact newcomer = {.conversation = envelope->session, .route_size = route.size};
    memcpy(newcomer.route, route.bytes, route.size);
    const Bus__Heartbeat *heartbeat =
        bus_envelope_is(envelope, &bus__heartbeat__descriptor)
            ? message_unpack(&bus__heartbeat__descriptor, body.bytes, body.size, &b->scratch, NULL)
            : NULL;
    if (!heartbeat || !heartbeat->opening || !heartbeat->info || b->contacts.count >= PEERS_MAX) {
        if (!bus_envelope_is(envelope, &bus__goodbye__descriptor))
            bus_send_goodbye(b, &newcomer);
        return;
    }
    drop_earlier_connections(b, heartbeat);
    /* This fails if the peer has already timed out and hung up. */
    if (bus_send_heartbeat(b, &newcomer, false) != 0)
        return;
    bus_contact *c = bus_contact_add(b);
    newcomer.id = c->id;
    *c = newcomer;
    bus_deliver(b, c, envelope, body);
}

void bus_listener_receive(bus *b, void *owner UNUSED, const bus_frame *frames, size_t count)
{
    const Bus__Envelope *envelope = bus_read_envelope(b, frames + 1, count - 1);
    if (!envelope || frames[0].size > BUS_ROUTE_MAX_BYTES)
        return;
    bus_contact *c = find_conversation(b, envelope->session);
    /* A conversation on a new connection may have lost messages between the two. */
    if (c && (c->route_size != frames[0].size || memcmp(c->route, frames[0].bytes, c->route_size) != 0)) {
        bus_contact_down(b, c, "its connection broke");
        c = NULL;
    }
    if (c)
        bus_deliver(b, c, envelope, frames[2]);
    else
        accept_new_peer(b, frames[0], envelope, frames[2]);
}

/* ZeroMQ's authentication protocol (RFC 27). `owner` is where the socket itself is kept. */
static void on_key_check(bus *b, void *owner, const bus_frame *frames, size_t count)
{
    enum {
        VERSION,
        REQUEST_ID,
        DOMAIN,
        ADDRESS,
        IDENTITY,
        MECHANISM,
        KEY,
        FRAME_COUNT
    };
    bool is_known =
        count == FRAME_COUNT && frames[KEY].size == SECRET_KEY_BYTES &&
        sodium_memcmp(frames[KEY].bytes, b->options.secrets->bus_public_key, SECRET_KEY_BYTES) == 0;
    if (!is_known)
        log_warning(b->options.log, "refused a bus connection from %.*s: its key is not known",
                    (int)frames[ADDRESS].size, (const char *)frames[ADDRESS].bytes);
    const bus_frame answer[] = {
        frames[VERSION], frames[REQUEST_ID], {is_known ? "200" : "400", 3, NULL}, {0}, {0}, {0}};
    bus_socket_send(owner, answer, COUNT_OF(answer));
}

static bool listen_on_tcp(bus *b, const char *text, bus_address *address, problem *why)
{
    bus_socket *key_check = bus_socket_open(b, ZMQ_REP, on_key_check, NULL);
    if (!key_check || zmq_bind(key_check->zmq, "inproc://zeromq.zap.01") != 0)
        return problem_set(why, "cannot check the keys of bus peers: %s", zmq_strerror(errno));
    key_check->owner = key_check;
    bus_socket_set(b->router, ZMQ_CURVE_SERVER, 1);
    bus_socket_set(b->router, ZMQ_IPV6, strchr(address->host, ':') != NULL);
    /* Frees the connection of a host that has vanished. */
    bus_socket_set(b->router, ZMQ_TCP_KEEPALIVE, 1);
    bus_socket_set(b->router, ZMQ_TCP_KEEPALIVE_IDLE, KEEPALIVE_IDLE_S);
    zmq_setsockopt(b->router->zmq, ZMQ_ZAP_DOMAIN, "bus", 3);
    if (zmq_setsockopt(b->router->zmq, ZMQ_CURVE_SECRETKEY, b->options.secrets->bus_secret_key,
                       SECRET_KEY_BYTES) != 0)
        return problem_set(why, "this libzmq has no CURVE, which a TCP bus needs");
    if (zmq_bind(b->router->zmq, text) != 0)
        return problem_set(why, "cannot listen on %s: %s", text, zmq_strerror(errno));

    char bound[BUS_ADDRESS_BYTES];
    zmq_getsockopt(b->router->zmq, ZMQ_LAST_ENDPOINT, bound, &(size_t){sizeof(bound)});
    if (strcmp(address->host, "*") == 0 || strcmp(address->host, "0.0.0.0") == 0 ||
        strcmp(address->host, "::") == 0) {
        gethostname(address->host, sizeof(address->host) - 1);
        snprintf(b->address, sizeof(b->address), "tcp://%s%.6s", address->host, strrchr(bound, ':'));
    } else {
        memcpy(b->address, bound, sizeof(bound));
    }
    return true;
}

static bool listen_on_ipc(bus *b, const char *name, problem *why)
{
    char endpoint[BUS_ADDRESS_BYTES], lock_name[BUS_ADDRESS_BYTES];
    if (!bus_ipc_endpoint(b, name, endpoint, why))
        return false;
    /* ZeroMQ would take the socket from a running service without a word. */
    snprintf(lock_name, sizeof(lock_name), "%s.lock", name);
    b->lock_fd = openat(b->folder_fd, lock_name, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (b->lock_fd >= 0 && flock(b->lock_fd, LOCK_EX | LOCK_NB) != 0)
        return problem_set(
            why, "another process is already running as %s in %s; stop it, or give this one another --name",
            name, b->options.socket_folder);
    if (b->lock_fd < 0 || zmq_bind(b->router->zmq, endpoint) != 0)
        return problem_set(why, "cannot listen in %s: %s", b->options.socket_folder, zmq_strerror(errno));
    snprintf(b->address, sizeof(b->address), "ipc:%s", name);
    return true;
}

bool bus_listen(bus *b, const char *address, const char *advertised, problem *why)
{
    bus_address parsed, unused;
    if (!bus_address_read(address, &parsed, why) ||
        (advertised && !bus_address_read(advertised, &unused, why)))
        return false;
    b->router = bus_socket_open(b, ZMQ_ROUTER, bus_listener_receive, NULL);
    if (!b->router)
        return problem_set(why, "cannot make a bus socket: %s", zmq_strerror(errno));
    bus_socket_set(b->router, ZMQ_ROUTER_MANDATORY, 1);
    if (!(parsed.is_tcp ? listen_on_tcp(b, address, &parsed, why) : listen_on_ipc(b, parsed.host, why)))
        return false;
    if (advertised)
        snprintf(b->address, sizeof(b->address), "%s", advertised);
    return true;
}
