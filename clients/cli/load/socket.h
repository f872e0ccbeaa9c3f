/* A small client for a WebSocket without extensions, or for HTTP calls one after another. Thousands of them
 * share one read buffer. */
#pragma once

#include "clients/cli/load/tls.h"
#include "clients/cli/stack.h"

#include <uv.h>

enum {
    SOCKET_READ_BYTES = 256 << 10
};

/* Where sockets connect to. It must outlive them. */
typedef struct {
    struct sockaddr_storage address;
    tls_host *tls;    /* NULL for plain HTTP */
    buffer handshake; /* empty for HTTP calls */
    const char *base_path, *host;
    char *read_space; /* SOCKET_READ_BYTES */
} socket_target;

/* Fills in a zeroed target for each of the stack's gateways. A NULL subprotocol is for HTTP calls. Each is to
 * be freed even on failure, and before `memory`. */
bool socket_targets_find(const stack *s, const char *subprotocol, socket_target *out, region *memory,
                         problem *why);
void socket_target_free(socket_target *target);

typedef struct web_socket web_socket;

typedef struct {
    void (*opened)(void *context);
    /* A message, or the body of an answer. */
    void (*received)(void *context, const uint8_t *bytes, size_t size);
    /* The socket is gone by then. Not called after socket_close(). */
    void (*lost)(void *context, const char *why);
} socket_events;

web_socket *socket_open(uv_loop_t *loop, const socket_target *target, const socket_events *events,
                        void *context);
/* A socket that cannot take the message at once is lost, later. */
void socket_send(web_socket *s, bool binary, const void *bytes, size_t size);
/* A POST of `body`, or for NULL a GET. */
void socket_call(web_socket *s, const char *path, const char *bearer_token, const char *body);
/* Says goodbye, if it is open, and frees it. */
void socket_close(web_socket *s);
