#include "services/gateway/websocket/outbox.h"

#include <libwebsockets.h>

/* In the queue, a message's size is kept in the room that its header will take. */
_Static_assert(LWS_PRE >= sizeof(size_t), "no room for a queued message's size");

void outbox_begin(buffer *message)
{
    buffer_clear(message);
    memset(buffer_reserve(message, LWS_PRE), 0, LWS_PRE);
    message->size = LWS_PRE;
}

size_t outbox_payload_size(const buffer *message)
{
    return message->size - LWS_PRE;
}

bool outbox_is_empty(const outbox *box)
{
    return box->queue.size == 0 && !lws_partial_buffered(box->connection);
}

bool outbox_is_nearly_full(const outbox *box)
{
    return box->queue.size - box->taken > box->limit_bytes / 4 * 3;
}

/* libwebsockets asks that writes wait for its writable callback, which costs two epoll_ctl calls and a turn
 * of the loop for each message. A write at any other time is sound as long as it holds nothing back from the
 * last one: what the socket does not take, it keeps and sends by itself. */
static bool write_now(outbox *box, uint8_t *payload, size_t size)
{
    return lws_write(box->connection, payload, size, box->binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) >= 0;
}

outbox_result outbox_send(outbox *box, buffer *message)
{
    size_t size = outbox_payload_size(message);
    if (outbox_is_empty(box))
        return write_now(box, message->data + LWS_PRE, size) ? OUTBOX_SENT : OUTBOX_BROKEN;
    if (box->queue.size - box->taken + message->size > box->limit_bytes)
        return OUTBOX_FULL;
    memcpy(message->data, &size, sizeof(size));
    buffer_append(&box->queue, message->data, message->size);
    lws_callback_on_writable(box->connection);
    return OUTBOX_SENT;
}

bool outbox_flush(outbox *box)
{
    while (box->taken < box->queue.size && !lws_partial_buffered(box->connection)) {
        uint8_t *entry = box->queue.data + box->taken;
        size_t size;
        memcpy(&size, entry, sizeof(size));
        box->taken += LWS_PRE + size;
        if (!write_now(box, entry + LWS_PRE, size))
            return false;
    }
    if (box->taken == box->queue.size) {
        outbox_free(box);
        return true;
    }
    if (box->taken > box->queue.size / 2) {
        buffer_consume(&box->queue, box->taken);
        box->taken = 0;
    }
    lws_callback_on_writable(box->connection);
    return true;
}

void outbox_ping(outbox *box)
{
    uint8_t frame[LWS_PRE + 1] = {0};
    if (outbox_is_empty(box))
        lws_write(box->connection, frame + LWS_PRE, 1, LWS_WRITE_PING);
}

/* On libuv, libwebsockets 4.1 drops the connection before it has sent the frame of lws_close_reason(), so the
 * frame is written as raw bytes. */
bool outbox_send_close(outbox *box, uint16_t status, const char *reason)
{
    enum {
        FINAL_CLOSE = 0x88,
        REASON_MAX_BYTES = 100
    };
    size_t length = strnlen(reason, REASON_MAX_BYTES);
    uint8_t frame[LWS_PRE + 4 + REASON_MAX_BYTES] = {
        [LWS_PRE] = FINAL_CLOSE, (uint8_t)(2 + length), (uint8_t)(status >> 8), (uint8_t)status};
    memcpy(frame + LWS_PRE + 4, reason, length);
    return lws_write(box->connection, frame + LWS_PRE, 4 + length, LWS_WRITE_HTTP) >= 0;
}

void outbox_free(outbox *box)
{
    buffer_free(&box->queue);
    box->taken = 0;
}
