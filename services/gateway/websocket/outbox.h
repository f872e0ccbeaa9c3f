/* Writes messages to one WebSocket, in order, with a bounded queue behind it. This is the only place that
 * writes outside libwebsockets' writable callback. */
#pragma once

#include "base/buffer.h"

struct lws;

/* Zero it and set the first part. */
typedef struct {
    struct lws *connection;
    bool binary;
    size_t limit_bytes;

    buffer queue;
    size_t taken; /* how much of the queue has gone out */
} outbox;

typedef enum {
    OUTBOX_SENT, /* or queued */
    OUTBOX_FULL,
    OUTBOX_BROKEN,
} outbox_result;

/* Empties `message` but for room for the WebSocket header. Append the payload to it. */
void outbox_begin(buffer *message);
size_t outbox_payload_size(const buffer *message);
outbox_result outbox_send(outbox *box, buffer *message);
/* For the writable callback. False if the connection is broken. */
bool outbox_flush(outbox *box);
/* Nothing waits, here or in libwebsockets. */
bool outbox_is_empty(const outbox *box);
/* Three quarters of its limit are used. */
bool outbox_is_nearly_full(const outbox *box);
/* Does nothing while output waits, since a ping would only wait behind it. */
void outbox_ping(outbox *box);
/* For when it is empty. `reason` is at most 100 bytes. False if the connection is broken. */
bool outbox_send_close(outbox *box, uint16_t status, const char *reason);
void outbox_free(outbox *box);
