/* Messages between services: protobuf over ZeroMQ, on the service's loop.
 *
 * A service may listen, and may connect to any number of others. Either side sends, asks and answers in the
 * same way. Between a peer's `up` and `down` its messages arrive in order and without gaps, except those
 * whose send returned false. Whenever one side sees `down` the other does too, so `up` is the place to resend
 * state. Nothing blocks, and no callback runs inside a call to these functions. */
#pragma once

#include "base/text.h"
#include "service/log.h"
#include "service/message.h"
#include "tickstone/bus/v1/envelope.pb-c.h"

typedef struct bus bus;

/* Safe to keep after the peer has gone, since numbers are not reused. A link made with bus_connect() keeps
 * its number through restarts of the other side; a peer that connects to us gets a new one at each `up`. */
typedef uint32_t bus_peer;
enum {
    BUS_NO_PEER = 0,
    BUS_MESSAGE_MAX_BYTES = 256 << 20,
    BUS_HAND_OVER_BYTES = 64 << 10,
    BUS_REQUEST_TIMEOUT_MS = 5000
};

/* The codes with which the bus itself fails a request. */
#define BUS_UNAVAILABLE "unavailable" /* the link is down or full, or went down before the answer */
#define BUS_TIMEOUT "timeout"
#define BUS_BAD_MESSAGE "bad_message" /* no handler for the type, or bytes that do not unpack */

/* Where an answer goes. Copy it to answer later: if the asker has gone by then, the answer is dropped. */
typedef struct {
    bus_peer peer;
    uint64_t conversation;
    uint64_t request_id; /* 0 if no answer is wanted */
    trace_id trace;
    char operator_name[ACCOUNT_NAME_MAX + 1]; /* empty unless an operator is asking */
} bus_origin;

/* A message or an answer. Its pointers are valid until the callback returns; see message_copy(). */
typedef struct {
    bus_origin origin;
    const void *body;     /* the unpacked message; NULL if raw bytes were asked for, or on an error */
    const uint8_t *bytes; /* the body as it was sent */
    size_t size;
    const char *error_code; /* answers only: NULL on success */
    const char *error_message;
} bus_message;

typedef void bus_function(void *context, const bus_message *message);

typedef struct {
    const ProtobufCMessageDescriptor *type;
    bus_function *handle;
    bool raw; /* skip unpacking */
} bus_handler;

/* Adds handlers. Each module may add its own, with its own context. The table must outlive the bus. */
void bus_handle(bus *b, const bus_handler *table, size_t count, void *context);

/* Any may be NULL. `info` is valid until the callback returns. */
typedef struct {
    void (*up)(void *context, bus_peer peer, const Bus__PeerInfo *info);
    void (*changed)(void *context, bus_peer peer, const Bus__PeerInfo *info); /* such as its readiness */
    void (*down)(void *context, bus_peer peer, const Bus__PeerInfo *info);
    void *context;
} bus_watcher;

/* Adds a watcher of every peer and link. It is copied. */
void bus_watch(bus *b, const bus_watcher *watcher);

/* Limits the time spent on one link's messages before the loop serves its other sockets. Use it where a flood
 * on one link must not delay another. */
void bus_limit_turns(bus *b, uint32_t turn_ms);

/* Starts a link that reconnects by itself. An address is "ipc:NAME", a socket in the stack's private folder,
 * or "tcp://HOST:PORT", secured with CURVE. BUS_NO_PEER if the address is malformed. */
bus_peer bus_connect(bus *b, const char *address, problem *why);
/* Ends a link. Its open requests fail; watchers are not called. */
void bus_disconnect(bus *b, bus_peer peer);

bool bus_is_up(const bus *b, bus_peer peer);
bool bus_is_ready(const bus *b, bus_peer peer);
/* NULL while the peer is down. Valid until control returns to the loop. */
const Bus__PeerInfo *bus_peer_info(const bus *b, bus_peer peer);
/* Steps through the peers and links that are up: start from BUS_NO_PEER, which also marks the end. */
bus_peer bus_next_peer(const bus *b, bus_peer after);
/* What this service tells its peers, its own `address` included. */
const Bus__PeerInfo *bus_self(const bus *b);
/* Peers hear of a change at once. */
void bus_set_maintenance(bus *b, bool on);

/* False, and counted, if the peer is down or its queue is full. The bytes are copied. */
bool bus_send(bus *b, bus_peer peer, const ProtobufCMessage *message, trace_id trace);
bool bus_send_bytes(bus *b, bus_peer peer, const ProtobufCMessageDescriptor *type, const void *bytes,
                    size_t size, trace_id trace);
/* The same without a copy, for a body of BUS_HAND_OVER_BYTES or more. The bus may then keep the bytes, and
 * leave `body` empty. */
bool bus_send_buffer(bus *b, bus_peer peer, const ProtobufCMessageDescriptor *type, buffer *body);

typedef struct {
    const ProtobufCMessageDescriptor *answer_type; /* NULL for raw bytes of any type */
    bus_function *done;                            /* called exactly once, unless cancelled; may be NULL */
    void *context;
    uint32_t timeout_ms; /* 0 for BUS_REQUEST_TIMEOUT_MS */
    trace_id trace;
} bus_call;

/* Gives an id for bus_cancel(). If the peer is down, `done` hears so on the next turn of the loop. Requests
 * that are open when the service stops fail before service_run() returns. */
uint64_t bus_request(bus *b, bus_peer peer, const ProtobufCMessage *message, const bus_call *call);
uint64_t bus_request_bytes(bus *b, bus_peer peer, const ProtobufCMessageDescriptor *type, const void *bytes,
                           size_t size, const bus_call *call);
/* As bus_request(), on behalf of the operator of that name; with "", of none. */
uint64_t bus_request_for(bus *b, const char *operator_name, bus_peer peer, const ProtobufCMessage *message,
                         const bus_call *call);
/* `done` will not be called. Does nothing if it has been. */
void bus_cancel(bus *b, uint64_t request_id);

/* These do nothing, and return false, if no answer is wanted or the asker has gone. */
bool bus_reply(bus *b, bus_origin origin, const ProtobufCMessage *answer);
bool bus_reply_bytes(bus *b, bus_origin origin, const ProtobufCMessageDescriptor *type, const void *bytes,
                     size_t size);
bool bus_fail(bus *b, bus_origin origin, const char *code, const char *format, ...) PRINTF_LIKE(4, 5);
