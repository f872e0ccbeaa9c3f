#include "clients/cli/load/socket.h"

#include "clients/cli/url.h"

#include <sodium.h>
#include <stdlib.h>

enum {
    FINAL = 0x80,
    MASKED = 0x80,
    OPCODE_TEXT = 1,
    OPCODE_BINARY = 2,
    OPCODE_CLOSE = 8,
    OPCODE_PING = 9,
    OPCODE_PONG = 10,
    LENGTH_IN_2_BYTES = 126,
    LENGTH_IN_8_BYTES = 127,
    SENT_MAX_BYTES = 1024,
    RECEIVED_MAX_BYTES = 16 << 20,
};

struct web_socket {
    uv_tcp_t tcp;
    uv_connect_t connecting;
    const socket_target *target;
    const socket_events *events;
    void *context;
    tls_connection *tls;
    bool open;
    const char *loss; /* to report once the handle has closed */
    uint32_t mask;
    buffer unread;
};

static bool resolve(const char *host, const char *port, bool is_secure, socket_target *out, problem *why)
{
    char bare[256];
    snprintf(bare, sizeof(bare), "%.*s", (int)strcspn(host + (*host == '['), "]"), host + (*host == '['));
    struct addrinfo *found;
    int error = getaddrinfo(bare, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error != 0)
        return problem_set(why, "cannot find %s: %s", host, gai_strerror(error));
    /* "localhost" may give ::1 first, where a gateway on 127.0.0.1 does not listen. */
    const struct addrinfo *best = found;
    while (best->ai_family != AF_INET && best->ai_next)
        best = best->ai_next;
    memcpy(&out->address, best->ai_addr, best->ai_addrlen);
    freeaddrinfo(found);
    out->tls = is_secure ? tls_host_new(bare, why) : NULL;
    return !is_secure || out->tls;
}

static bool find_target(const char *url, const char *subprotocol, const char *bearer_token,
                        socket_target *out, region *memory, problem *why)
{
    CURLU *parsed = curl_url();
    char *host = NULL, *port = NULL, *path = NULL;
    bool found = curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK &&
                 curl_url_get(parsed, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
                 curl_url_get(parsed, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) == CURLUE_OK &&
                 curl_url_get(parsed, CURLUPART_PATH, &path, 0) == CURLUE_OK;
    if (!found)
        problem_set(why, "%s is no URL", url);
    found = found && resolve(host, port, url_is_secure(url), out, why);
    if (found) {
        out->base_path = region_copy_text(memory, path[1] ? path : "");
        out->host = region_printf(memory, "%s:%s", host, port);
    }
    if (found && subprotocol) {
        uint8_t nonce[16];
        char key[32];
        randombytes_buf(nonce, sizeof(nonce));
        sodium_bin2base64(key, sizeof(key), nonce, sizeof(nonce), sodium_base64_VARIANT_ORIGINAL);
        buffer_printf(&out->handshake,
                      "GET %s/v1/ws HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\nSec-WebSocket-Protocol: %s\r\n"
                      "Authorization: Bearer %s\r\n\r\n",
                      out->base_path, out->host, key, subprotocol, bearer_token);
    }
    curl_free(host);
    curl_free(port);
    curl_free(path);
    curl_url_cleanup(parsed);
    return found;
}

/* With the operator's token, the gateway does not hold WebSockets to the limits of one address. */
bool socket_targets_find(const stack *s, const char *subprotocol, socket_target *out, region *memory,
                         problem *why)
{
    char *read_space = region_new(memory, 1, SOCKET_READ_BYTES);
    for (size_t i = 0; i < stack_gateway_count(s); i++) {
        out[i].read_space = read_space;
        if (!find_target(stack_gateway_url(s, i), subprotocol, stack_operator_token(s), &out[i], memory, why))
            return false;
    }
    return true;
}

void socket_target_free(socket_target *target)
{
    tls_host_free(target->tls);
    buffer_free(&target->handshake);
}

static bool is_closing(const web_socket *s)
{
    return uv_is_closing((const uv_handle_t *)&s->tcp);
}

static void on_closed(uv_handle_t *handle)
{
    web_socket *s = handle->data;
    if (s->loss)
        s->events->lost(s->context, s->loss);
    tls_connection_free(s->tls);
    buffer_free(&s->unread);
    free(s);
}

static void lose(web_socket *s, const char *why)
{
    if (is_closing(s))
        return;
    s->loss = why;
    uv_close((uv_handle_t *)&s->tcp, on_closed);
}

static void write_raw(web_socket *s, const void *bytes, size_t size)
{
    uv_buf_t span = {.base = (char *)bytes, .len = size};
    if (!is_closing(s) && uv_try_write((uv_stream_t *)&s->tcp, &span, 1) != (int)size)
        lose(s, "the connection takes no more");
}

/* Frees `sealed`. */
static void write_sealed(web_socket *s, buffer *sealed, const char *failure)
{
    if (failure)
        lose(s, failure);
    else if (sealed->size > 0)
        write_raw(s, sealed->data, sealed->size);
    buffer_free(sealed);
}

static void write_all(web_socket *s, const void *bytes, size_t size)
{
    buffer sealed = {0};
    if (!s->tls)
        write_raw(s, bytes, size);
    else if (!is_closing(s))
        write_sealed(s, &sealed, tls_send(s->tls, bytes, size, &sealed));
}

static void send_frame(web_socket *s, uint8_t opcode, const uint8_t *bytes, size_t size)
{
    uint8_t frame[8 + SENT_MAX_BYTES], *at = frame;
    if (size > SENT_MAX_BYTES) {
        lose(s, "a message is too long to send");
        return;
    }
    *at++ = FINAL | opcode;
    *at++ = MASKED | (size < LENGTH_IN_2_BYTES ? (uint8_t)size : LENGTH_IN_2_BYTES);
    if (size >= LENGTH_IN_2_BYTES) {
        *at++ = (uint8_t)(size >> 8);
        *at++ = (uint8_t)size;
    }
    const uint8_t *mask = memcpy(at, &s->mask, sizeof(s->mask));
    at += sizeof(s->mask);
    for (size_t i = 0; i < size; i++)
        *at++ = bytes[i] ^ mask[i % sizeof(s->mask)];
    write_all(s, frame, (size_t)(at - frame));
}

void socket_send(web_socket *s, bool binary, const void *bytes, size_t size)
{
    send_frame(s, binary ? OPCODE_BINARY : OPCODE_TEXT, bytes, size);
}

void socket_call(web_socket *s, const char *path, const char *bearer_token, const char *body)
{
    const socket_target *t = s->target;
    char request[2 * SENT_MAX_BYTES];
    int size =
        snprintf(request, sizeof(request),
                 "%s %s%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %zu\r\n\r\n%s",
                 body ? "POST" : "GET", t->base_path, path, t->host, bearer_token, body ? strlen(body) : 0,
                 body ? body : "");
    if ((size_t)size < sizeof(request))
        write_all(s, request, (size_t)size);
    else
        lose(s, "a request is too long to send");
}

/* These give the bytes that they used: 0 if more must come first. */
static size_t read_handshake(web_socket *s, const uint8_t *bytes, size_t size)
{
    static const char ACCEPTED[] = "HTTP/1.1 101";
    const uint8_t *end = memmem(bytes, size, "\r\n\r\n", 4);
    if (!end)
        return 0;
    if (size < strlen(ACCEPTED) || memcmp(bytes, ACCEPTED, strlen(ACCEPTED)) != 0) {
        lose(s, "the handshake was refused");
        return 0;
    }
    s->open = true;
    s->events->opened(s->context);
    return (size_t)(end + 4 - bytes);
}

static size_t read_frame(web_socket *s, const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return 0;
    uint64_t length = bytes[1];
    size_t header = length == LENGTH_IN_2_BYTES ? 4 : length == LENGTH_IN_8_BYTES ? 10 : 2;
    if (size < header)
        return 0;
    for (size_t i = 2; i < header; i++)
        length = (i == 2 ? 0 : length << 8) | bytes[i];
    if (length > RECEIVED_MAX_BYTES || !(bytes[0] & FINAL) || bytes[1] & MASKED) {
        lose(s, "a frame is not as a gateway sends them");
        return 0;
    }
    if (size - header < length)
        return 0;
    uint8_t opcode = bytes[0] & 0x0f;
    if (opcode == OPCODE_TEXT || opcode == OPCODE_BINARY)
        s->events->received(s->context, bytes + header, length);
    else if (opcode == OPCODE_PING)
        send_frame(s, OPCODE_PONG, bytes + header, length);
    else if (opcode == OPCODE_CLOSE)
        lose(s, "the gateway closed the connection");
    return header + length;
}

/* SIZE_MAX if the head, which ends with an empty line, does not give it. */
static size_t content_length(const char *head, size_t size)
{
    static const char NAME[] = "\ncontent-length:";
    for (size_t at = 0; at + strlen(NAME) < size; at++)
        if (head[at] == '\n' && strncasecmp(head + at, NAME, strlen(NAME)) == 0)
            return strtoul(head + at + strlen(NAME), NULL, 10);
    return SIZE_MAX;
}

static size_t read_answer(web_socket *s, const uint8_t *bytes, size_t size)
{
    const uint8_t *end = memmem(bytes, size, "\r\n\r\n", 4);
    if (!end)
        return 0;
    size_t head_size = (size_t)(end + 4 - bytes), length = content_length((const char *)bytes, head_size);
    if (length > RECEIVED_MAX_BYTES) {
        lose(s, "an answer is not as a gateway sends them");
        return 0;
    }
    if (size - head_size < length)
        return 0;
    s->events->received(s->context, bytes + head_size, length);
    return head_size + length;
}

static size_t read_all(web_socket *s, const uint8_t *bytes, size_t size)
{
    size_t used = 0, step = 1;
    while (step > 0 && !is_closing(s)) {
        step = (!s->target->handshake.size ? read_answer
                : s->open                  ? read_frame
                                           : read_handshake)(s, bytes + used, size - used);
        used += step;
    }
    return used;
}

static void lend_space(uv_handle_t *handle, UNUSED size_t wanted, uv_buf_t *space)
{
    *space = uv_buf_init(((web_socket *)handle->data)->target->read_space, SOCKET_READ_BYTES);
}

static void read_sealed(web_socket *s, const uint8_t *bytes, size_t size)
{
    buffer sealed = {0};
    const char *failure = tls_receive(s->tls, bytes, size, &s->unread, &sealed);
    /* Records must go out in the order in which they were sealed, so these precede any command. */
    write_sealed(s, &sealed, NULL);
    if (s->unread.size > 0)
        buffer_consume(&s->unread, read_all(s, s->unread.data, s->unread.size));
    if (failure)
        lose(s, failure);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *space)
{
    web_socket *s = stream->data;
    const uint8_t *bytes = (const uint8_t *)space->base;
    if (count < 0) {
        lose(s, uv_strerror((int)count));
    } else if (s->tls) {
        read_sealed(s, bytes, (size_t)count);
    } else if (s->unread.size == 0) {
        size_t used = read_all(s, bytes, (size_t)count);
        buffer_append(&s->unread, bytes + used, (size_t)count - used);
    } else {
        buffer_append(&s->unread, bytes, (size_t)count);
        buffer_consume(&s->unread, read_all(s, s->unread.data, s->unread.size));
    }
}

static void on_connected(uv_connect_t *request, int status)
{
    web_socket *s = request->handle->data;
    if (status < 0) {
        lose(s, uv_strerror(status));
        return;
    }
    s->tls = s->target->tls ? tls_connection_new(s->target->tls) : NULL;
    uv_tcp_nodelay(&s->tcp, 1);
    uv_read_start((uv_stream_t *)&s->tcp, lend_space, on_read);
    if (s->target->handshake.size)
        write_all(s, s->target->handshake.data, s->target->handshake.size);
    else
        s->events->opened(s->context);
}

web_socket *socket_open(uv_loop_t *loop, const socket_target *target, const socket_events *events,
                        void *context)
{
    web_socket *s = memory_new(1, sizeof(*s));
    *s = (web_socket){.target = target, .events = events, .context = context, .mask = randombytes_random()};
    uv_tcp_init(loop, &s->tcp);
    s->tcp.data = s;
    int error =
        uv_tcp_connect(&s->connecting, &s->tcp, (const struct sockaddr *)&target->address, on_connected);
    if (error != 0)
        lose(s, uv_strerror(error));
    return s;
}

void socket_close(web_socket *s)
{
    static const uint8_t NORMAL_CLOSURE[] = {1000 >> 8, 1000 & 0xff};
    if (s->open)
        send_frame(s, OPCODE_CLOSE, NORMAL_CLOSURE, sizeof(NORMAL_CLOSURE));
    lose(s, NULL);
    s->loss = NULL;
}
