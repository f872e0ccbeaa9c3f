/* What the HTTP server's files share. http_server.c has connections, http_request.c reading, http_answer.c
 * writing, and http_websocket.c the hand-over to libwebsockets.
 *
 * libwebsockets 4.1 is not given plain HTTP: it takes no chunked bodies, and does not read a socket while its
 * answer is awaited, so it cannot tell that a long poll's client has gone. */
#pragma once

#include "base/region.h"
#include "base/vector.h"
#include "service/http.h"
#include "service/timer.h"

enum {
    HTTP_READ_BYTES = 65536,
    HTTP_IDLE_MS = 75000
};

typedef enum {
    HTTP_READING,
    HTTP_HANDLING,
    HTTP_STREAMING,
    HTTP_FLUSHING,
    HTTP_LINGERING, /* closing with input unread would reset the connection, and lose the answer */
    HTTP_CLOSED,
} http_phase;

typedef struct {
    const char *name, *value;
} http_field;

/* One request and its answer. */
typedef struct {
    region memory;
    json_t *query;
    buffer target, field_name, field_value, body, answer_headers, unsent_head;
    VECTOR(http_field) fields;
    size_t head_bytes, line_count, body_limit_bytes;
    bool has_begun, has_value, has_head, is_whole, wants_websocket, keeps_alive;
    unsigned error_status;
    problem error;
    http_shared_body unsent; /* the part of a shared body that is still to go */
    void (*abandoned)(void *context);
    void *abandoned_context;
} http_exchange;

typedef struct http_connection {
    http_request request; /* first, so that a request leads to its connection */
    http_exchange exchange;
    http_server *server;
    struct http_connection *prev, *next;
    uv_tcp_t socket;
    uv_shutdown_t shutdown;
    timer *deadline;
    struct http_parser *parser; /* by pointer, since its header and that of libwebsockets clash */
    http_phase phase;
    bool is_admitted, is_queued;
    struct http_connection *earlier, *later; /* in the queue */
    uint32_t open_writes;
    buffer input;
    char address[INET6_ADDRSTRLEN];
} http_connection;

struct http_server {
    http_options options;
    uv_loop_t *loop;
    uv_tcp_t listener;
    uint16_t port;
    bool is_listening, is_freed;
    uint32_t open_handles;
    http_connection *connections;
    http_connection *queue; /* those with work that did not fit in a turn of the loop */
    uv_idle_t next_turn;
    uint64_t spent_ns; /* on work, since the loop last got a turn to itself */
    struct http_websockets *websockets;
    char read_space[HTTP_READ_BYTES];
};

static inline http_connection *http_connection_of(const http_request *request)
{
    return (http_connection *)request;
}

/* http_server.c */
/* Starts the connection's timeout, with extra time to transfer `bytes`. */
void http_set_deadline(http_connection *c, size_t bytes);
/* Takes the bytes. When the last write of an answer is done, the connection moves on. */
void http_write(http_connection *c, buffer *bytes);
/* Reads the input, or sends the next slice of a shared body: now, or when the connection's turn comes. */
void http_schedule(http_connection *c);
void http_close(http_connection *c);

/* http_request.c */
void http_exchange_begin(http_connection *c);
void http_exchange_free(http_exchange *x);
/* Parses what has come in, and acts on the request once it is whole. */
void http_read_input(http_connection *c);

/* http_websocket.c */
bool http_websockets_start(http_server *server, problem *why);
void http_websockets_adopt(http_connection *c);
void http_websockets_stop(http_server *server);
