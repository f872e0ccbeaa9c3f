/* HTTP POSTs through libcurl, on the service's loop. They follow no redirect and read a bounded answer. */
#pragma once

#include "base/buffer.h"

#include <uv.h>

enum {
    TRANSPORT_ANSWER_MAX_BYTES = 256 << 10
};

typedef struct transport transport;
typedef struct transport_request transport_request;

/* Valid until the callback returns. */
typedef struct {
    const char *failure; /* NULL if the whole answer came, whatever its status */
    bool timed_out;
    long status;
    uint64_t retry_after_ms; /* 0 if the server named none */
    const buffer *body;
} transport_answer;

typedef void transport_function(void *context, const transport_answer *answer);

transport *transport_new(uv_loop_t *loop);
/* Drops open requests without calling back. The loop must run once more, to close the sockets' handles. */
void transport_free(transport *t);

typedef struct {
    const char *url;
    bool is_direct;             /* it goes through no proxy, whatever the environment says */
    const char *const *headers; /* ends with NULL */
    const char *body;
    uint64_t timeout_ms;
    transport_function *done; /* called once, never from inside transport_post() */
    void *context;
} transport_message;

/* `message` is copied. The result is valid until `done` is called. */
transport_request *transport_post(transport *t, const transport_message *message);
/* Hangs up. `done` is not called. */
void transport_cancel(transport *t, transport_request *r);
