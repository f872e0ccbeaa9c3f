/* What the files of this folder share. */
#pragma once

#include "services/gateway/http/http.h"

typedef struct exchanges exchanges;
typedef struct cache cache;
typedef struct documents documents;
typedef struct streams streams;

struct http_api {
    runtime *runtime;
    limits *limits;
    upstream *upstream;
    websockets *websockets;
    route_table routes;
    http_server *server;
    exchanges *exchanges;
    cache *cache;
    documents *documents;
    streams *streams;
};

/* dispatch.c has the HTTP server's callbacks. `context` is the http_api. */

void dispatch_request(void *context, http_request *request);
bool dispatch_upgrade(void *context, http_request *request);
void dispatch_add_headers(void *context, http_request *request);
size_t dispatch_body_limit(void *context, http_request *request);

/* exchange.c */

exchanges *exchanges_new(metrics *registry);
/* After the HTTP server has closed the connections. */
void exchanges_free(exchanges *all);
size_t exchanges_count(const exchanges *all);
/* Ends the long polls of matches, which could outlast a stop. A waiting turn soon ends by itself. */
void exchanges_end_match_polls(exchanges *all);

exchange *exchange_new(http_api *api, http_request *request);
/* For one whose request has been ended in another way. */
void exchange_free(exchange *e);

/* These answer with an error, and return false, if the request is not allowed. */
bool exchange_admit(exchange *e);
bool exchange_take(exchange *e, limit_kind kind, const char *who);
void exchange_answer_shared(exchange *e, const char *media_type, http_shared_body shared);
/* How much longer another service may take over it. Never 0. */
uint32_t exchange_time_left_ms(const exchange *e);
void exchange_answer_message(exchange *e, unsigned status, const ProtobufCMessage *message);
/* The step that passes the answer on to the client. */
exchange_step exchange_relay;

/* handlers.c */

void handle_by_passing_on(exchange *e);

/* documents.c */

documents *documents_new(http_api *api);
void documents_free(documents *all);

/* streams.c */

streams *streams_new(runtime *r, upstream *u);
void streams_free(streams *all);
void streams_close_all(streams *all);
size_t streams_viewer_count(const streams *all);
