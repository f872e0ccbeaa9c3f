/* One WebSocket client, as connection.c (the connection), client.c (the conversation) and calls.c (matches)
 * share it. */
#pragma once

#include "services/gateway/websocket/outbox.h"
#include "services/gateway/websocket/websocket.h"

typedef enum {
    CLIENT_GREETING, /* has yet to say hello */
    CLIENT_ROUTING,  /* store is being asked for its world */
    CLIENT_PLAYING,
    CLIENT_CALLING, /* it is in no world, and sends calls to matches */
    CLIENT_CLOSING,
} client_state;

/* Why the gateway closes a connection. Each has a close status, and is counted. */
typedef enum {
    CLOSE_REFUSED, /* a bad hello, or a limit on entering */
    CLOSE_ENDED,   /* by the world: replaced, kicked, logged out */
    CLOSE_NO_HELLO,
    CLOSE_TOO_LARGE,
    CLOSE_FLOOD,
    CLOSE_SILENT,
    CLOSE_SLOW,
    CLOSE_BROKEN,
    CLOSE_UNAVAILABLE,
    CLOSE_DRAINING,
    CLOSE_CAUSE_COUNT
} close_cause;

typedef struct {
    char peer[ADDRESS_TEXT_BYTES];
    char address[ADDRESS_TEXT_BYTES];
    bool is_operator;
    operator_identity operator;
} client_origin;

typedef struct client {
    websockets *all;
    struct client *prev, *next;
    client_state state;
    close_cause cause;
    outbox outbox;
    session session;
    world_search search;
    client_origin origin;
    bool holds_connection, holds_spectator, pinged, said_goodbye, sent_close;
    uint64_t since_ms; /* when it connected, or began to close */
    uint64_t heard_ms;
    uint64_t flood_full_at_ns;
    buffer incoming; /* the pieces of an unfinished message */
    buffer early;    /* commands that came while routing */
    struct open_call *calls;
    uint32_t call_count;
} client;

struct websockets {
    runtime *runtime;
    limits *limits;
    upstream *upstream;
    struct lws_protocols *protocols;
    client *clients;
    size_t count;
    client_origin expected;
    timer *sweep_timer;
    buffer message;                       /* each outgoing one in turn */
    region scratch;                       /* each incoming one in turn */
    metric *updates[2], *update_bytes[2]; /* by `binary` */
    metric *commands, *bad_commands;
    metric *closes[CLOSE_CAUSE_COUNT];
};

/* connection.c */

/* Sends `all->message`. */
void client_send(client *c);
/* Lets go of the session, and closes the connection once its output has gone. */
void client_close(client *c, close_cause cause);

/* client.c */

void client_take_message(client *c, const void *bytes, size_t size);
/* Sends the error, then closes. */
void client_dismiss(client *c, close_cause cause, const client_error *error);
/* Ends the session or the search for its world. */
void client_leave(client *c);

/* calls.c */

/* Answers the hello of a client that has come for matches. */
void calls_greet(client *c, uint32_t id);
void calls_take_message(client *c, const void *bytes, size_t size);
void calls_cancel_all(client *c);
