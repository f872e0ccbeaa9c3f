/* The one table of HTTP routes. Dispatch and the OpenAPI description both read it. */
#pragma once

#include "service/message.h"

struct exchange;

typedef enum {
    ACCESS_ANYONE,
    ACCESS_PLAYER,
    ACCESS_OPERATOR,
} route_access;

typedef enum {
    ANSWERED_BY_GATEWAY,
    ANSWERED_BY_STORE,
    ANSWERED_BY_WORLD,
    /* That of the request's `world`, or of the player that its `name` or the token gives. */
    ANSWERED_BY_TICK,
} route_answerer;

typedef struct {
    const char *method;
    const char *path; /* a segment such as {id} fills that field of the request */
    const char *operation;
    route_access access;
    route_answerer answerer;
    /* The query of a GET or the body of a POST, and the answer. NULL for none, or for free-form JSON. */
    const ProtobufCMessageDescriptor *request, *answer;
    const char *summary;

    /* The rest is optional. Without `handle`, the request goes to the answerer as it is. */
    void (*handle)(struct exchange *e);
    bool reads_own_body;
    bool is_json_rpc;       /* some of its errors have that protocol's shape */
    const char *media_type; /* if not JSON */
    unsigned status;        /* of success, if not 200 */
    uint32_t timeout_ms;
    size_t body_limit_bytes; /* if not the setting */
} route;

const route *routes_all(size_t *count);

enum {
    ROUTE_TEXT_BYTES = 64
};

typedef struct {
    char name[ROUTE_TEXT_BYTES]; /* of the path's parameter; empty if it has none */
    char value[ROUTE_TEXT_BYTES];
    char allowed[ROUTE_TEXT_BYTES]; /* without a match, the methods that the path does have */
} route_match;

/* NULL if there is none. HEAD finds a GET route. */
const route *routes_find(const char *method, const char *path, route_match *match);
