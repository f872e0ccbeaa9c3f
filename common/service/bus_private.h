/* What the bus's files share. bus.c has start, stop and the heartbeat timer, bus_conversation.c messages,
 * bus_request.c open requests, bus_link.c the connecting side, bus_listener.c the listening side, and
 * bus_socket.c ZeroMQ on libuv. */
#pragma once

#include "base/vector.h"
#include "service/bus_setup.h"
#include "service/timer.h"

#include <stdatomic.h>
#include <uthash.h>

enum {
    BUS_BEAT_MS = 500,
    BUS_LINGER_MS = 500,
    BUS_FRAMES_MAX = 8,
    BUS_ADDRESS_BYTES = 320,
    BUS_ROUTE_MAX_BYTES = 255,
};

typedef struct {
    const void *bytes;
    size_t size;
    buffer *owner; /* of the bytes, if it may be exchanged for a spare one; else NULL */
} bus_frame;

/* A body that is lent to ZeroMQ, to be sent without a copy. Once it is sent, the buffer is a spare. */
typedef struct {
    buffer bytes;
    atomic_bool in_flight; /* cleared on any of ZeroMQ's threads */
    uint32_t idle_beats;
} bus_lent_buffer;

enum {
    BUS_LENT_BUFFERS = 256, /* a full world sends a large frame for each 1,024 players at once */
    BUS_LENT_IDLE_BEATS = 20
};

typedef struct bus_socket bus_socket;
typedef void bus_receiver(bus *b, void *owner, const bus_frame *frames, size_t count);

struct bus_socket {
    bus *bus;
    void *zmq; /* NULL once closed */
    uv_poll_t poll;
    bool may_have_input;
    bus_receiver *receive;
    void *owner;
};

typedef struct {
    bool is_tcp;
    char host[256]; /* or the name of an ipc socket */
    uint16_t port;
} bus_address;

/* A link of ours, or a peer that has connected to us. */
typedef struct {
    bus_peer id;
    bool is_link, is_up;
    bool is_lost;    /* its connection has gone; watchers hear on the next turn */
    bool is_removed; /* freed on the next turn, when no caller holds it */
    uint64_t conversation;
    uint32_t silent_beats;
    Bus__PeerInfo *info;
    region info_memory;
    buffer packed_info; /* to tell whether a heartbeat has news */

    /* A peer's ZeroMQ routing id. */
    uint8_t route[BUS_ROUTE_MAX_BYTES];
    size_t route_size;

    /* A link's own. */
    bus_address address;
    bus_socket *dealer, *monitor;
    bool is_resolving, is_connected;
    bool uses_last_endpoint; /* this attempt dials `last_endpoint`, since the host's look-up is slow or has
                                failed */
    char endpoint[BUS_ADDRESS_BYTES];      /* of this attempt */
    char last_endpoint[BUS_ADDRESS_BYTES]; /* where it was last up, or "" */
    uint32_t attempts;
    uint64_t last_conversation;
} bus_contact;

typedef struct {
    const char *type_name;
    const bus_handler *handler;
    void *context;
    UT_hash_handle hh;
} bus_handler_entry;

typedef struct bus_open_request bus_open_request;

struct bus {
    bus_options options;
    void *zmq;
    int folder_fd, lock_fd;
    bus_socket *router;
    char address[BUS_ADDRESS_BYTES];
    char waiting_for[256];
    bool is_stopped;

    VECTOR(bus_socket *) sockets;
    VECTOR(bus_contact *) contacts; /* in order of id */
    VECTOR(bus_watcher) watchers;
    bus_handler_entry *handlers;
    bus_open_request *requests;
    bus_peer last_peer;
    uint64_t last_request_id;
    uint64_t next_expiry_ms;

    uv_idle_t soon;
    uint32_t turn_ms; /* 0 for no limit */
    timer *beat, *expiry;
    region memory;  /* for the bus's whole life */
    region scratch; /* for one incoming message */
    buffer envelope, body;
    bus_lent_buffer lent_buffers[BUS_LENT_BUFFERS];
    metric *sent, *sent_bytes, *received, *received_bytes, *dropped_down, *dropped_full, *refused, *timeouts,
        *peers_up, *downs;
};

/* bus_socket.c */
bool bus_address_read(const char *text, bus_address *out, problem *why);
/* The ZeroMQ endpoint of an ipc address. */
bool bus_ipc_endpoint(bus *b, const char *name, char out[BUS_ADDRESS_BYTES], problem *why);
/* NULL if the process is out of descriptors. */
bus_socket *bus_socket_open(bus *b, int type, bus_receiver *receive, void *owner);
void bus_socket_set(bus_socket *s, int option, int value);
/* 0, or an errno. */
int bus_socket_send(bus_socket *s, const bus_frame *frames, size_t count);
/* Frees the spares that have not been wanted for a while, such as those left by a peer that froze. */
void bus_free_idle_buffers(bus *b);
void bus_socket_drain(bus_socket *s);
void bus_socket_close(bus_socket *s, int linger_ms);

/* bus.c */
void bus_work_soon(bus *b);
bus_contact *bus_contact_add(bus *b);
bus_contact *bus_contact_find(const bus *b, bus_peer id);

/* bus_conversation.c */
/* The envelope and body of an incoming message; NULL, and counted, if they are not that. */
const Bus__Envelope *bus_read_envelope(bus *b, const bus_frame *frames, size_t count);
bool bus_envelope_is(const Bus__Envelope *envelope, const ProtobufCMessageDescriptor *type);
int bus_send_heartbeat(bus *b, bus_contact *c, bool opening);
void bus_send_goodbye(bus *b, bus_contact *c);
bool bus_send_envelope(bus *b, bus_peer peer, Bus__Envelope *envelope, bus_frame body);
/* Takes a message of the contact's conversation. The first heartbeat brings the contact up. */
void bus_deliver(bus *b, bus_contact *c, const Bus__Envelope *envelope, bus_frame body);
/* Ends the conversation. A link then tries again; a peer is forgotten. `cause` is NULL after a goodbye. */
void bus_contact_down(bus *b, bus_contact *c, const char *cause);

/* bus_request.c */
void bus_requests_answer(bus *b, const bus_contact *c, const Bus__Envelope *envelope, bus_frame body);
/* Marks a peer's open requests as failed, or with BUS_NO_PEER all of them. Their callbacks run at the next
 * bus_requests_expire(). */
void bus_requests_mark_failed(bus *b, bus_peer peer);
void bus_requests_expire(void *context);
void bus_requests_free(bus *b);

/* bus_link.c */
void bus_link_attempt(bus *b, bus_contact *link);
/* Checks the first heartbeat of an attempt. If the last endpoint now leads to another service, it hangs up
 * and returns false. */
bool bus_link_accept(bus_contact *link, const Bus__PeerInfo *info);
void bus_link_hang_up(bus_contact *link, int linger_ms);
/* Gives up an attempt that has taken too long, and starts one if there is none. */
void bus_link_beat(bus *b, bus_contact *link);

/* bus_listener.c */
bus_receiver bus_listener_receive;
