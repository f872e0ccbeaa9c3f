/* The clients' WebSockets: a hello, then commands in and one update a tick out. */
#pragma once

#include "services/gateway/gateway.h"

#define SUBPROTOCOL_PROTO "tickstone.v1.proto"
#define SUBPROTOCOL_JSON "tickstone.v1.json"

typedef struct sockets sockets;

sockets *sockets_new(gateway *g);
/* After the HTTP server has closed the connections. */
void sockets_free(sockets *all);

/* For the HTTP server, whose context must be the gateway. */
const struct lws_protocols *sockets_protocols(size_t *count);
/* Says who is behind the handshake that the HTTP server is about to finish. The text is copied. */
void sockets_expect(sockets *all, const char *peer, const char *address, bool is_operator);

/* Tells every client to reconnect, and closes it. */
void sockets_close_all(sockets *all);
size_t sockets_count(const sockets *all);
void sockets_measure(sockets *all);
/* A new object. */
json_t *sockets_inspect(const sockets *all);
