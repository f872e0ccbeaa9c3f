/* The batches that store has not yet acknowledged, and when to send them. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"

enum {
    COMMITS_IN_FLIGHT_MAX = 32,
    COMMIT_TIMEOUT_MS = 2000, /* without progress, before sending again */
    COMMIT_RETRY_MS = 200,    /* after store has asked for that */
};

/* Starts zeroed, with `durable_tick`, `send` and `context` set. */
typedef struct {
    VECTOR(buffer) batches; /* from the tick after `durable_tick` on */
    VECTOR(buffer) spare;
    size_t bytes;
    uint32_t durable_tick;
    uint32_t sent;   /* how many of `batches` are on their way */
    bool probing;    /* after a failure only the oldest is sent, until it gets through */
    uint64_t due_ms; /* when to send again if nothing is heard */
    bool (*send)(void *context, const void *bytes, size_t size);
    void *context;
} pending_batches;

void pending_free(pending_batches *queue);
/* An empty buffer for the next tick's batch. Fill it, then call pending_seal(). */
buffer *pending_begin(pending_batches *queue);
void pending_seal(pending_batches *queue, uint64_t now_ms);
/* False unless it is progress: a tick that was pending. */
bool pending_acknowledge(pending_batches *queue, uint32_t durable_tick, uint64_t now_ms);
/* What was sent may be lost. Sending starts again from the oldest, within `delay_ms`. */
void pending_mark_lost(pending_batches *queue, uint64_t now_ms, uint32_t delay_ms);
/* Sends again if that is due, and says whether it was. */
bool pending_resend(pending_batches *queue, uint64_t now_ms);
