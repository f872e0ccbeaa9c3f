/* A small WebSocket client, without extensions. Thousands of them share one read buffer. */
#pragma once

#include "clients/cli/load/tls.h"

#include <uv.h>

enum {
    SOCKET_READ_BYTES = 256 << 10
};

/* Where sockets connect to. It must outlive them. */
typedef struct {
    struct sockaddr_storage address;
    tls_host *tls; /* NULL for plain HTTP */
    buffer handshake;
    char *read_space; /* SOCKET_READ_BYTES, which the caller owns */
} socket_target;

/* `url` is such as "http://127.0.0.1:7380". `out` starts zeroed, and is to be freed even on failure. */
bool socket_target_find(const char *url, const char *subprotocol, const char *bearer_token,
                        socket_target *out, problem *why);
void socket_target_free(socket_target *target);

typedef struct web_socket web_socket;

typedef struct {
    void (*opened)(void *context);
    void (*received)(void *context, const uint8_t *bytes, size_t size);
    /* The socket is gone by then. Not called after socket_close(). */
    void (*lost)(void *context, const char *why);
} socket_events;

web_socket *socket_open(uv_loop_t *loop, const socket_target *target, const socket_events *events,
                        void *context);
/* A socket that cannot take the message at once is lost, later. */
void socket_send(web_socket *s, bool binary, const void *bytes, size_t size);
/* Says goodbye, if it is open, and frees it. */
void socket_close(web_socket *s);
