/* What one address, account or gateway may have or do, by the settings. Each refusal is counted. */
#pragma once

#include "services/gateway/errors.h"
#include "services/gateway/gateway.h"

typedef struct limits limits;

typedef enum {
    /* Rates. */
    LIMIT_REQUESTS,
    LIMIT_COMMANDS,
    LIMIT_REGISTRATIONS,
    LIMIT_LOGINS,
    LIMIT_LOGIN_FAILURES,
    /* Counts. */
    LIMIT_CONNECTIONS,
    LIMIT_ADDRESS_CONNECTIONS,
    LIMIT_WAITING_CALLS,
    LIMIT_QUERIES,
    LIMIT_SPECTATORS,
    LIMIT_ADDRESS_SPECTATORS,
    LIMIT_COUNT
} limit_kind;

enum {
    LIMIT_UNIT_BYTES = 1024
};

limits *limits_new(gateway *g);
void limits_free(limits *l);

/* Takes one from a rate, or adds one to a count. `who` is an address or a name; "" for the whole gateway. */
bool limits_take(limits *l, limit_kind kind, const char *who, refusal *no);
/* Reading a message costs by its size, so each whole LIMIT_UNIT_BYTES of one counts as another against a
 * rate. */
void limits_charge(limits *l, limit_kind kind, const char *who, size_t bytes);
/* Undoes limits_take(). Each count that was taken must be given back. */
void limits_give_back(limits *l, limit_kind kind, const char *who);

/* Both counts of connections at once: that of the address and that of the gateway. */
bool limits_open_connection(limits *l, const char *address, refusal *no);
void limits_close_connection(limits *l, const char *address);

/* The same for the two counts of spectators. */
bool limits_seat_spectator(limits *l, const char *address, refusal *no);
void limits_unseat_spectator(limits *l, const char *address);

/* TCP connections that are not WebSockets are counted apart, and at twice the limit, so that a client
 * normally meets the limit that can explain itself. The trusted edge has no such limit. */
bool limits_admit_socket(limits *l, const char *peer);
void limits_release_socket(limits *l, const char *peer);
/* Counts a socket again, whatever the limit: a WebSocket that is about to be released. */
void limits_readmit_socket(limits *l, const char *peer);

/* A new object. */
json_t *limits_inspect(const limits *l);
