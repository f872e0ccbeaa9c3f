/* The clients' WebSockets: a hello, then commands in and one update a tick out. */
#pragma once

#include "services/gateway/limits/limits.h"
#include "services/gateway/upstream/upstream.h"

#define SUBPROTOCOL_PROTO "tickstone.v1.proto"
#define SUBPROTOCOL_JSON "tickstone.v1.json"

struct lws_protocols;
typedef struct websockets websockets;

websockets *websockets_new(runtime *r, limits *l, upstream *u);
/* After the HTTP server has closed the connections. */
void websockets_free(websockets *all);

/* For the HTTP server. */
const struct lws_protocols *websockets_protocols(const websockets *all, size_t *count);
/* Says who is behind the handshake that the HTTP server is about to finish. The text is copied. */
void websockets_expect(websockets *all, const char *peer, const char *address,
                       const operator_identity *operator);

/* Closes the connections that limits_allow() now refuses. */
void websockets_enforce_access(websockets *all);
/* Tells every client to reconnect, and closes it. */
void websockets_close_all(websockets *all);
size_t websockets_count(const websockets *all);
void websockets_measure(websockets *all);
/* A new object. */
json_t *websockets_inspect(const websockets *all);
