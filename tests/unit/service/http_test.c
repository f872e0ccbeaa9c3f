#include "service/http.h"
#include "tests/unit/service/fixture.h"

#include <libwebsockets.h>
#include <unistd.h>

enum {
    BODY_LIMIT = 100
};

static uv_loop_t loop;
static http_server *server;
static http_request *held;
static int admitted, released, abandoned, slow_count, bodies_released;
static char shared[(4 << 20) + 1];
static buffer received;
static bool has_ended;

static void on_abandoned(void *context UNUSED)
{
    abandoned++;
    held = NULL;
}

static void count_release(void *context UNUSED)
{
    bodies_released++;
}

static void handle(void *context UNUSED, http_request *request)
{
    if (strcmp(request->path, "/shared") == 0) {
        http_respond_shared(request, 200, "text/plain",
                            (http_shared_body){shared, sizeof(shared), count_release, NULL});
        return;
    }
    if (strcmp(request->path, "/slow") == 0) {
        usleep(3000);
        slow_count++;
    }
    if (strcmp(request->path, "/hold") == 0) {
        http_on_abandoned(request, on_abandoned, NULL);
        held = request;
        return;
    }
    const char *name = json_string_value(json_object_get(request->query, "name"));
    const char *header = http_header(request, "x-list");
    buffer body = {0};
    buffer_printf(&body, "<%s %s name=%s list=%s body=%s>", request->method, request->path, name ? name : "",
                  header ? header : "", request->body);
    http_respond(request, 200, "text/plain", body.data, body.size);
    buffer_free(&body);
}

static bool admit(void *context UNUSED, const char *address)
{
    ck_assert_str_eq(address, "127.0.0.1");
    return ++admitted;
}

static void release(void *context UNUSED, const char *address UNUSED)
{
    released++;
}

static bool allow_upgrade(void *context UNUSED, http_request *request)
{
    bool is_allowed = strcmp(request->path, "/ws") == 0;
    if (!is_allowed)
        http_respond_error(request, 404, "not_found", "no socket here");
    return is_allowed;
}

static int echo(struct lws *connection, enum lws_callback_reasons reason, void *session UNUSED, void *input,
                size_t size)
{
    if (reason == LWS_CALLBACK_RECEIVE) {
        uint8_t frame[LWS_PRE + 128];
        memcpy(frame + LWS_PRE, input, size);
        lws_write(connection, frame + LWS_PRE, size, LWS_WRITE_TEXT);
    }
    return 0;
}

static void start(uint32_t patience_ms)
{
    static const struct lws_protocols PROTOCOLS[] = {{.name = "echo", .callback = echo}};
    admitted = released = abandoned = 0;
    uv_loop_init(&loop);
    problem why;
    server = http_server_new(&loop,
                             &(http_options){.host = "127.0.0.1",
                                             .body_limit_bytes = BODY_LIMIT,
                                             .handle = handle,
                                             .patience_ms = patience_ms,
                                             .websocket_protocols = PROTOCOLS,
                                             .websocket_protocol_count = 1,
                                             .allow_upgrade = allow_upgrade,
                                             .admit = admit,
                                             .release = release},
                             &why);
    ck_assert_msg(server, "%s", why.text);
}

static void finish(void)
{
    http_server_free(server);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    ck_assert_int_eq(released, admitted);
    buffer_free(&received);
}

static void say(int fd, const char *text)
{
    ck_assert_int_eq(send(fd, text, strlen(text), MSG_NOSIGNAL), (ssize_t)strlen(text));
}

static int dial(const char *text)
{
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", http_server_port(server), &address);
    ck_assert_int_eq(connect(fd, (struct sockaddr *)&address, sizeof(address)), 0);
    buffer_clear(&received);
    has_ended = false;
    say(fd, text);
    return fd;
}

static bool has_heard(int fd, const char *part)
{
    ssize_t size = recv(fd, buffer_reserve(&received, 65536), 65536, MSG_DONTWAIT);
    received.size += size > 0 ? (size_t)size : 0;
    has_ended |= size == 0;
    return strstr(buffer_text(&received), part) != NULL;
}

static void expect(const char *request, const char *part)
{
    int fd = dial(request);
    RUN_UNTIL(&loop, has_heard(fd, part) || has_ended);
    ASSERT_CONTAINS(buffer_text(&received), part);
    close(fd);
}

START_TEST(requests_are_decoded)
{
    start(60000);
    expect("GET /a%20b?x&name=caf%C3%A9+au%26lait HTTP/1.1\r\nX-List: 1\r\nEmpty:\r\nx-list: 2 \r\n\r\n",
           "<GET /a b name=café au&lait list=1, 2 body=>");
    expect("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n",
           "body=abc>");
    expect("POST / HTTP/1.1\r\n\r\n", "<POST / name= list= body=>");
    expect("POST / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 2\r\n\r\nhi",
           "body=hi>");
    expect("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n", "100 Continue");
    expect("HEAD / HTTP/1.1\r\n\r\nGET /next HTTP/1.1\r\n\r\n", "<GET /next");
    ck_assert(!strstr(buffer_text(&received), "<HEAD"));
    finish();
}
END_TEST

START_TEST(malformed_requests_get_an_error)
{
    start(60000);
    const char *wrong[] = {
        "nonsense\r\n\r\n",
        "GET /%00 HTTP/1.1\r\n\r\n",
        "GET /%f HTTP/1.1\r\n\r\n",
        "GET /?a=%ff HTTP/1.1\r\n\r\n",
        "GET /a/%2e%2e/b HTTP/1.1\r\n\r\n",
        "POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab",
        "POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        expect(wrong[i], "{\"error\":{\"code\":\"bad_request\"");
    finish();
}
END_TEST

START_TEST(limits_hold_to_the_byte)
{
    start(60000);
    buffer request = {0};
    for (int over = 0; over <= 1; over++) {
        buffer_printf(&request, "POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n%0*d", BODY_LIMIT + over,
                      BODY_LIMIT + over, 0);
        expect(buffer_text(&request), over ? " 413 " : " 200 ");
        buffer_clear(&request);
        buffer_printf(&request,
                      "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%0*d\r\n0\r\n\r\n",
                      BODY_LIMIT + over, BODY_LIMIT + over, 0);
        expect(buffer_text(&request), over ? " 413 " : " 200 ");
        buffer_clear(&request);
        buffer_printf(&request, "GET / HTTP/1.1\r\nA: %0*d\r\n\r\n", HTTP_HEAD_MAX_BYTES - 2 + over, 0);
        expect(buffer_text(&request), over ? " 431 " : " 200 ");
        buffer_clear(&request);
        buffer_append_text(&request, "GET / HTTP/1.1\r\n");
        for (int i = 0; i < HTTP_HEADERS_MAX + over; i++)
            buffer_append_text(&request, "A: b\r\n");
        buffer_append_text(&request, "\r\n");
        expect(buffer_text(&request), over ? " 431 " : " 200 ");
        buffer_clear(&request);
    }
    buffer_free(&request);
    finish();
}
END_TEST

START_TEST(slow_and_silent_clients_are_cut_off)
{
    start(200);
    expect("GET / HTTP/1.1\r\nA: b", " 408 ");
    int fd = dial("");
    RUN_UNTIL(&loop, has_heard(fd, "HTTP") || has_ended);
    ck_assert_uint_eq(received.size, 0);
    close(fd);
    finish();
}
END_TEST

START_TEST(a_late_answer_keeps_its_place_and_a_leaver_is_noticed)
{
    start(60000);
    int fd = dial("GET /hold HTTP/1.1\r\n\r\nGET /second HTTP/1.1\r\n\r\nGET /hold HTTP/1.1\r\n\r\n");
    RUN_UNTIL(&loop, held);
    http_add_header(held, "X-Name", "a\r\nInjected: b");
    http_respond(held, 200, "text/plain", "first", 5);
    held = NULL;
    RUN_UNTIL(&loop, has_heard(fd, "/second") && held);
    ASSERT_CONTAINS(buffer_text(&received), "firstHTTP/1.1 200");
    ASSERT_CONTAINS(buffer_text(&received), "X-Name: aInjected: b\r\n");
    close(fd);
    RUN_UNTIL(&loop, abandoned == 1);
    finish();
}
END_TEST

START_TEST(a_stream_reports_its_backlog_and_sends_it_before_closing)
{
    start(60000);
    int fd = dial("GET /hold HTTP/1.1\r\n\r\n");
    RUN_UNTIL(&loop, held);
    http_stream_begin(held, "text/event-stream");
    static char block[65536];
    memset(block, '.', sizeof(block));
    for (int i = 0; http_stream_backlog(held) == 0; i++) {
        ck_assert_int_lt(i, 2000);
        http_stream_write(held, block, sizeof(block));
    }
    http_stream_write(held, "end", 3);
    http_stream_end(held, false);
    RUN_UNTIL(&loop, has_heard(fd, "..end") && has_ended);
    ck_assert_int_eq(abandoned, 0);
    close(fd);
    finish();
}
END_TEST

#define HANDSHAKE(path, more)                                                                \
    "GET " path " HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" more \
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"

START_TEST(websockets_are_handed_over_and_released)
{
    start(60000);
    expect(HANDSHAKE("/other", ""), "no socket here");
    const char *handshakes[] = {HANDSHAKE("/ws", "Sec-WebSocket-Protocol: echo\r\n"), HANDSHAKE("/ws", "")};
    int fds[COUNT_OF(handshakes)];
    for (size_t i = 0; i < COUNT_OF(handshakes); i++) {
        fds[i] = dial(handshakes[i]);
        RUN_UNTIL(&loop, has_heard(fds[i], "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="));
        say(fds[i], "\x81\x82    HI");
        RUN_UNTIL(&loop, has_heard(fds[i], "\x81\x02hi"));
    }
    RUN_UNTIL(&loop, released == 1);
    close(fds[0]);
    RUN_UNTIL(&loop, released == 2);
    int unknown = dial(HANDSHAKE("/ws", "Sec-WebSocket-Protocol: other\r\n"));
    RUN_UNTIL(&loop, has_heard(unknown, " 101 ") || has_ended);
    ck_assert(has_ended);
    close(unknown);
    RUN_UNTIL(&loop, released == 3);
    finish();
    close(fds[1]);
}
END_TEST

START_TEST(a_taken_port_is_named)
{
    start(60000);
    problem why;
    ck_assert(!http_server_new(&loop, &(http_options){.host = "127.0.0.1", .port = http_server_port(server)},
                               &why));
    ASSERT_CONTAINS(why.text, "already in use");
    finish();
}
END_TEST

START_TEST(a_crowd_of_requests_takes_many_turns_of_the_loop)
{
    start(60000);
    int fds[20];
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        fds[i] = dial("GET /slow HTTP/1.1\r\n\r\n");
        shutdown(fds[i], SHUT_WR); /* which must not lose a request that waits */
    }
    slow_count = 0;
    for (int before = 0; slow_count < (int)COUNT_OF(fds); before = slow_count) {
        uv_run(&loop, UV_RUN_ONCE);
        ck_assert_int_le(slow_count, before + 1);
    }
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        buffer_clear(&received);
        RUN_UNTIL(&loop, has_heard(fds[i], "<GET /slow"));
        close(fds[i]);
    }
    finish();
}
END_TEST

START_TEST(a_shared_body_arrives_whole_and_is_released_however_its_reader_ends)
{
    start(60000);
    bodies_released = 0;
    for (size_t i = 0; i < sizeof(shared); i++)
        shared[i] = (char)('a' + i % 23);
    int fd = dial("GET /shared HTTP/1.1\r\n\r\nHEAD /shared HTTP/1.1\r\n\r\nGET /next HTTP/1.1\r\n\r\n");
    RUN_UNTIL(&loop, has_heard(fd, "<GET /next"));
    const char *body = strstr(buffer_text(&received), "\r\n\r\n") + 4;
    ck_assert(memcmp(body, shared, sizeof(shared)) == 0 && strlen(body + sizeof(shared)) < 300);
    ck_assert_int_eq(bodies_released, 2);

    buffer_clear(&received);
    say(fd, "GET /shared HTTP/1.1\r\n\r\n");
    RUN_UNTIL(&loop, has_heard(fd, "abc"));
    ck_assert(http_server_has_work(server));
    close(fd);
    RUN_UNTIL(&loop, bodies_released == 3 && !http_server_has_work(server));

    fd = dial("GET /shared HTTP/1.1\r\n\r\n");
    RUN_UNTIL(&loop, has_heard(fd, "abc"));
    finish();
    ck_assert_int_eq(bodies_released, 4);
    close(fd);
}
END_TEST

SUITE("http", a_crowd_of_requests_takes_many_turns_of_the_loop,
      a_shared_body_arrives_whole_and_is_released_however_its_reader_ends, requests_are_decoded,
      malformed_requests_get_an_error, limits_hold_to_the_byte, slow_and_silent_clients_are_cut_off,
      a_late_answer_keeps_its_place_and_a_leaver_is_noticed,
      a_stream_reports_its_backlog_and_sends_it_before_closing, websockets_are_handed_over_and_released,
      a_taken_port_is_named)
