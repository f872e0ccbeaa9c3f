#include "services/tick/commits.h"

/* Enough for steady work to allocate nothing, without keeping the memory of an outage. */
enum {
    SPARES_MAX = 4
};

void commits_free(commits *log)
{
    vector_each (batch, &log->pending)
        buffer_free(batch);
    vector_each (batch, &log->spare)
        buffer_free(batch);
    vector_free(&log->pending);
    vector_free(&log->spare);
}

static void send_more(commits *log)
{
    uint32_t window = log->probing ? 1 : COMMITS_IN_FLIGHT_MAX;
    while (log->sent < LESSER(window, log->pending.count)) {
        const buffer *batch = &log->pending.items[log->sent];
        if (!log->send(log->context, batch->data, batch->size))
            return;
        log->sent++;
    }
}

buffer *commits_begin(commits *log)
{
    buffer *batch = vector_push(&log->pending);
    if (log->spare.count)
        *batch = log->spare.items[--log->spare.count];
    buffer_clear(batch);
    return batch;
}

void commits_seal(commits *log, uint64_t now_ms)
{
    log->pending_bytes += log->pending.items[log->pending.count - 1].size;
    if (log->pending.count == 1)
        log->due_ms = now_ms + COMMIT_PATIENCE_MS;
    send_more(log);
}

bool commits_acknowledge(commits *log, uint32_t durable_tick, uint64_t now_ms)
{
    if (durable_tick <= log->durable_tick || durable_tick - log->durable_tick > log->pending.count)
        return false;
    for (; log->durable_tick < durable_tick; log->durable_tick++) {
        buffer batch = log->pending.items[0];
        vector_remove(&log->pending, 0);
        log->pending_bytes -= batch.size;
        log->sent -= log->sent > 0;
        if (log->spare.count < SPARES_MAX)
            *vector_push(&log->spare) = batch;
        else
            buffer_free(&batch);
    }
    /* Whatever followed a batch that failed was turned away for the gap. */
    if (log->probing)
        log->sent = 0;
    log->probing = false;
    log->due_ms = now_ms + COMMIT_PATIENCE_MS;
    send_more(log);
    return true;
}

void commits_doubt(commits *log, uint64_t now_ms, uint32_t delay_ms)
{
    if (log->pending.count == 0)
        return;
    log->probing = true;
    log->due_ms = LESSER(log->due_ms, now_ms + delay_ms);
}

bool commits_resend(commits *log, uint64_t now_ms)
{
    if (log->pending.count == 0 || now_ms < log->due_ms)
        return false;
    log->probing = true;
    log->sent = 0;
    log->due_ms = now_ms + COMMIT_PATIENCE_MS;
    send_more(log);
    return true;
}
