#include "services/tick/commit/pending.h"

#include "protocol/wire.h"
#include "tickstone/bus/v1/store.fields.h"

/* Enough for steady work to allocate nothing, without keeping the memory of an outage or of one huge batch.
 */
enum {
    SPARES_MAX = 4,
    SPARE_UNUSED_BYTES_MAX = 8 << 20
};

void pending_free(pending_batches *queue)
{
    vector_each (batch, &queue->batches)
        buffer_free(batch);
    vector_each (batch, &queue->spare)
        buffer_free(batch);
    vector_free(&queue->batches);
    vector_free(&queue->spare);
}

static void send_more(pending_batches *queue)
{
    uint32_t window = queue->probing ? 1 : COMMITS_IN_FLIGHT_MAX;
    while (queue->sent < LESSER(window, queue->batches.count)) {
        /* Each send carries the current durable tick, from which store can tell that the database has lost
         * commits. */
        buffer *batch = &queue->batches.items[queue->sent];
        size_t sealed_size = batch->size;
        wire_uint(batch, BATCH_DURABLE_TICK, queue->durable_tick);
        bool sent = queue->send(queue->context, batch->data, batch->size);
        batch->size = sealed_size;
        if (!sent)
            return;
        queue->sent++;
    }
}

buffer *pending_begin(pending_batches *queue)
{
    buffer *batch = vector_push(&queue->batches);
    if (queue->spare.count)
        *batch = queue->spare.items[--queue->spare.count];
    buffer_clear(batch);
    return batch;
}

void pending_seal(pending_batches *queue, uint64_t now_ms)
{
    queue->bytes += queue->batches.items[queue->batches.count - 1].size;
    if (queue->batches.count == 1)
        queue->due_ms = now_ms + COMMIT_TIMEOUT_MS;
    send_more(queue);
}

bool pending_acknowledge(pending_batches *queue, uint32_t durable_tick, uint64_t now_ms)
{
    if (durable_tick <= queue->durable_tick || durable_tick - queue->durable_tick > queue->batches.count)
        return false;
    for (; queue->durable_tick < durable_tick; queue->durable_tick++) {
        buffer batch = queue->batches.items[0];
        vector_remove(&queue->batches, 0);
        queue->bytes -= batch.size;
        queue->sent -= queue->sent > 0;
        if (queue->spare.count < SPARES_MAX && batch.capacity - batch.size <= SPARE_UNUSED_BYTES_MAX)
            *vector_push(&queue->spare) = batch;
        else
            buffer_free(&batch);
    }
    /* Whatever followed a batch that failed was turned away for the gap. */
    if (queue->probing)
        queue->sent = 0;
    queue->probing = false;
    queue->due_ms = now_ms + COMMIT_TIMEOUT_MS;
    send_more(queue);
    return true;
}

void pending_mark_lost(pending_batches *queue, uint64_t now_ms, uint32_t delay_ms)
{
    if (queue->batches.count == 0)
        return;
    queue->probing = true;
    queue->due_ms = LESSER(queue->due_ms, now_ms + delay_ms);
}

bool pending_resend(pending_batches *queue, uint64_t now_ms)
{
    if (queue->batches.count == 0 || now_ms < queue->due_ms)
        return false;
    queue->probing = true;
    queue->sent = 0;
    queue->due_ms = now_ms + COMMIT_TIMEOUT_MS;
    send_more(queue);
    return true;
}
