/* The direct write, against the real libwebsockets and a real socket whose reader stalls. */
#include "base/random.h"
#include "service/http.h"
#include "services/gateway/websocket/outbox.h"
#include "tests/unit/support/suite.h"

#include <arpa/inet.h>
#include <libwebsockets.h>
#include <unistd.h>

typedef struct {
    uv_loop_t loop;
    http_server *server;
    outbox box;
    int reader;
    buffer received, message;
    uint32_t sent_count, received_count;
} rig;

static int on_event(struct lws *connection, enum lws_callback_reasons reason, UNUSED void *user,
                    UNUSED void *in, UNUSED size_t size)
{
    rig *r = lws_get_protocol(connection)->user;
    if (reason == LWS_CALLBACK_ESTABLISHED) {
        r->box.connection = connection;
        setsockopt(lws_get_socket_fd(connection), SOL_SOCKET, SO_SNDBUF, &(int){32768}, sizeof(int));
    }
    return reason == LWS_CALLBACK_SERVER_WRITEABLE && !outbox_flush(&r->box) ? -1 : 0;
}

static void read_some(rig *r, size_t most)
{
    ssize_t count = recv(r->reader, buffer_reserve(&r->received, most), most, MSG_DONTWAIT);
    r->received.size += count > 0 ? (size_t)count : 0;
    uv_run(&r->loop, UV_RUN_NOWAIT);
}

static void rig_start(rig *r, size_t limit_bytes)
{
    struct lws_protocols protocol = {
        .user = r, .name = "test", .callback = on_event, .tx_packet_size = 1 << 20};
    static const char HANDSHAKE[] =
        "GET / HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: test\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    *r = (rig){.box = {.binary = true, .limit_bytes = limit_bytes}};
    uv_loop_init(&r->loop);
    http_options options = {
        .host = "127.0.0.1", .websocket_protocols = &protocol, .websocket_protocol_count = 1};
    r->server = http_server_new(&r->loop, &options, NULL);
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", http_server_port(r->server), &address);
    r->reader = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(connect(r->reader, (struct sockaddr *)&address, sizeof(address)), 0);
    ck_assert_int_gt(write(r->reader, HANDSHAKE, strlen(HANDSHAKE)), 0);
    while (!r->box.connection || !strstr(buffer_text(&r->received), "\r\n\r\n"))
        read_some(r, 1024);
    buffer_clear(&r->received);
}

static void rig_stop(rig *r)
{
    close(r->reader);
    outbox_free(&r->box);
    http_server_free(r->server);
    uv_run(&r->loop, UV_RUN_DEFAULT);
    uv_loop_close(&r->loop);
    buffer_free(&r->received);
    buffer_free(&r->message);
}

/* Each message is filled with its own number. */
static outbox_result send_next(rig *r, size_t size)
{
    outbox_begin(&r->message);
    memset(buffer_reserve(&r->message, size), (uint8_t)r->sent_count, size);
    r->message.size += size;
    outbox_result result = outbox_send(&r->box, &r->message);
    r->sent_count += result == OUTBOX_SENT;
    return result;
}

static void check_whole_frames(rig *r)
{
    while (r->received.size >= 4) {
        const uint8_t *frame = r->received.data;
        ck_assert(frame[0] == 0x82 && frame[1] <= 126);
        size_t header = frame[1] == 126 ? 4 : 2, size = frame[1] == 126 ? frame[2] << 8 | frame[3] : frame[1];
        if (r->received.size < header + size)
            return;
        ck_assert(frame[header] == (uint8_t)r->received_count++ &&
                  memcmp(frame + header, frame + header + 1, size - 1) == 0);
        buffer_consume(&r->received, header + size);
    }
}

static void read_to_the_end(rig *r)
{
    while (r->received_count < r->sent_count) {
        read_some(r, 65536);
        check_whole_frames(r);
    }
    ck_assert(outbox_is_empty(&r->box));
}

START_TEST(a_message_goes_out_without_a_turn_of_the_loop)
{
    rig r;
    rig_start(&r, 1000);
    ck_assert_int_eq(send_next(&r, 300), OUTBOX_SENT);
    uint8_t frame[304];
    ck_assert_int_eq(recv(r.reader, frame, sizeof(frame), MSG_WAITALL), sizeof(frame));
    rig_stop(&r);
}
END_TEST

START_TEST(messages_stay_whole_and_in_order_however_the_reader_stalls)
{
    rig r;
    rig_start(&r, 64 << 20);
    random_stream dice;
    random_seed(&dice, 2);
    unsigned queued = 0, direct = 0;
    for (int step = 0; step < 600; step++) {
        direct += outbox_is_empty(&r.box);
        ck_assert_int_eq(send_next(&r, 2 + random_below(&dice, step % 3 ? 200 : 60000)), OUTBOX_SENT);
        queued += r.box.queue.size > 0;
        if (step % 100 == 99)
            read_to_the_end(&r);
        else if (random_below(&dice, 3) == 0)
            read_some(&r, 1 + random_below(&dice, 20000));
    }
    ck_assert(queued > 100 && direct > 6);
    rig_stop(&r);
}
END_TEST

START_TEST(the_queue_takes_exactly_its_limit)
{
    rig r;
    rig_start(&r, 10 * (LWS_PRE + 1000));
    while (outbox_is_empty(&r.box))
        ck_assert_int_eq(send_next(&r, 1000), OUTBOX_SENT);
    for (int i = 0; i < 9; i++)
        ck_assert_int_eq(send_next(&r, 1000), OUTBOX_SENT);
    ck_assert_int_eq(send_next(&r, 1001), OUTBOX_FULL);
    ck_assert_int_eq(send_next(&r, 1000), OUTBOX_SENT);
    read_to_the_end(&r);
    rig_stop(&r);
}
END_TEST

SUITE("outbox", a_message_goes_out_without_a_turn_of_the_loop,
      messages_stay_whole_and_in_order_however_the_reader_stalls, the_queue_takes_exactly_its_limit)
