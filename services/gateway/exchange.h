/* One HTTP request on its way through the gateway. Each function that answers also frees the exchange, as
 * does the client's leaving; what it has asked of other services is then cancelled. */
#pragma once

#include "service/token.h"
#include "services/gateway/address.h"
#include "services/gateway/limits.h"
#include "services/gateway/routes.h"
#include "services/gateway/worlds.h"

#define MEDIA_JSON "application/json"

typedef struct exchanges exchanges;
typedef struct exchange exchange;

/* `answer` is a success, and is valid until this returns. */
typedef void exchange_step(exchange *e, const bus_message *answer);

struct exchange {
    gateway *gateway;
    http_request *request;
    const route *route; /* NULL for a page */
    const void *input;  /* of the route's request type */
    region memory;
    trace_id trace;
    char address[ADDRESS_TEXT_BYTES];
    bool is_operator;
    token_claims player; /* account 0 until authenticated */

    /* For a handler's own use. */
    void *state;
    void (*cleanup)(exchange *e);
    /* Takes another service's refusal, or its silence. It must answer; by default with exchange_fail(). */
    void (*failed)(exchange *e, const char *code, const char *message);

    /* Private. */
    uint64_t began_ns;
    bool holds_connection, holds_call, holds_query;
    world_search search;
    uint64_t request_id;
    const ProtobufCMessage *question;
    bus_call call;
    exchange_step *next_step;
};

exchanges *exchanges_new(gateway *g);
/* After the HTTP server has closed the connections. */
void exchanges_free(exchanges *all);
size_t exchanges_count(const exchanges *all);

exchange *exchange_new(gateway *g, http_request *request);
/* For one whose request has been ended in another way. */
void exchange_free(exchange *e);

/* These refuse the request, and return false, if it is not allowed. */
bool exchange_admit(exchange *e);
bool exchange_take(exchange *e, limit_kind kind, const char *who);
/* Store and world answer everyone from one queue, of which an address may have only a part. */
bool exchange_hold_query(exchange *e);
bool exchange_authenticate(exchange *e);

void exchange_answer(exchange *e, unsigned status, const char *media_type, const void *body, size_t size);
void exchange_answer_message(exchange *e, unsigned status, const ProtobufCMessage *message);
/* Takes the reference to `value`. */
void exchange_answer_json(exchange *e, unsigned status, json_t *value);
void exchange_fail(exchange *e, const char *code, const char *format, ...) PRINTF_LIKE(3, 4);
void exchange_refuse(exchange *e, const refusal *no);

/* Asks another service. The exchange may be gone when these return. */
void exchange_ask(exchange *e, bus_peer peer, const ProtobufCMessage *question,
                  const ProtobufCMessageDescriptor *answer_type, exchange_step *next);
/* Asks the world `wanted`; for 0, that of the character `name`, or of the exchange's player, or the first.
 * `question` and `name` must live as long as the exchange. */
void exchange_ask_world(exchange *e, uint32_t wanted, const char *name, const ProtobufCMessage *question,
                        const ProtobufCMessageDescriptor *answer_type, exchange_step *next);
/* The step that passes the answer on to the client. */
exchange_step exchange_relay;
