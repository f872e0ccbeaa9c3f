/* Listening, the life of each connection, and sharing the loop's time among connections. */
#include "service/http_private.h"

#include <netdb.h>
#include <utlist.h>

enum {
    BACKLOG = 4096,
    PATIENCE_MS = 10000,
    SLOWEST_BYTES_PER_MS = 32,
    LINGER_MS = 2000,
    TURN_NS = 2000000,
    SLICE_BYTES = 64 << 10
};

typedef struct {
    uv_write_t request;
    buffer bytes;
} pending_write;

static void release_handle(http_server *server)
{
    if (--server->open_handles == 0 && server->is_freed)
        free(server);
}

static void on_connection_closed(uv_handle_t *handle)
{
    http_connection *c = handle->data;
    http_server *server = c->server;
    http_exchange_free(&c->exchange);
    buffer_free(&c->input);
    free(c);
    release_handle(server);
}

static void release_shared_body(http_connection *c)
{
    http_shared_body body = c->exchange.unsent;
    c->exchange.unsent = (http_shared_body){0};
    if (body.release)
        body.release(body.context);
}

static void leave_queue(http_connection *c)
{
    if (c->is_queued)
        DL_DELETE2(c->server->queue, c, earlier, later);
    c->is_queued = false;
}

void http_close(http_connection *c)
{
    if (c->phase == HTTP_CLOSED)
        return;
    bool is_unanswered = c->phase == HTTP_HANDLING || c->phase == HTTP_STREAMING;
    const http_options *options = &c->server->options;
    c->phase = HTTP_CLOSED;
    DL_DELETE(c->server->connections, c);
    timer_free(c->deadline);
    uv_close((uv_handle_t *)&c->socket, on_connection_closed);
    leave_queue(c);
    release_shared_body(c);
    if (is_unanswered && c->exchange.abandoned)
        c->exchange.abandoned(c->exchange.abandoned_context);
    if (c->is_admitted && options->release)
        options->release(options->context, c->address);
}

void http_set_deadline(http_connection *c, size_t bytes)
{
    timer_start(c->deadline, c->server->options.patience_ms + bytes / SLOWEST_BYTES_PER_MS, 0);
}

static void on_deadline(void *context)
{
    http_connection *c = context;
    if (c->phase == HTTP_READING && c->exchange.has_begun)
        http_respond_error(&c->request, 408, "request_timeout", "the request took too long to arrive");
    else
        http_close(c);
}

static void on_allocate(uv_handle_t *handle, size_t wanted UNUSED, uv_buf_t *space)
{
    http_connection *c = handle->data;
    *space = uv_buf_init(c->server->read_space, HTTP_READ_BYTES);
}

/* Reading goes on while a request is handled, since that is how a client's leaving is seen. */
static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space)
{
    http_connection *c = stream->data;
    if (size < 0 && c->phase == HTTP_FLUSHING) {
        uv_read_stop(stream);
    } else if (size < 0) {
        http_close(c);
    } else if (c->phase != HTTP_LINGERING && c->phase != HTTP_STREAMING) {
        buffer_append(&c->input, space->base, (size_t)size);
        if (c->phase == HTTP_READING)
            http_schedule(c);
        else if (c->input.size > HTTP_READ_BYTES)
            uv_read_stop(stream);
    }
}

static bool resume_reading(http_connection *c)
{
    int error = uv_read_start((uv_stream_t *)&c->socket, on_allocate, on_read);
    return error == 0 || error == UV_EALREADY;
}

static void finish_answer(http_connection *c)
{
    release_shared_body(c);
    if (!resume_reading(c)) {
        http_close(c);
    } else if (c->exchange.keeps_alive) {
        http_exchange_free(&c->exchange);
        http_exchange_begin(c);
        timer_start(c->deadline, HTTP_IDLE_MS, 0);
        if (c->input.size > 0)
            http_schedule(c);
    } else {
        c->phase = HTTP_LINGERING;
        timer_start(c->deadline, LINGER_MS, 0);
        uv_shutdown(&c->shutdown, (uv_stream_t *)&c->socket, NULL);
    }
}

static void on_written(uv_write_t *request, int status)
{
    pending_write *w = request->data;
    http_connection *c = request->handle->data;
    buffer_free(&w->bytes);
    free(w);
    c->open_writes--;
    if (status < 0)
        http_close(c);
    else if (c->exchange.unsent.size > 0)
        http_schedule(c);
    else if (c->phase == HTTP_FLUSHING && c->open_writes == 0)
        finish_answer(c);
}

/* Takes `bytes`, and only borrows the `slice` that follows them. */
static void write_with_slice(http_connection *c, buffer *bytes, uv_buf_t slice)
{
    pending_write *w = memory_new(1, sizeof(*w));
    *w = (pending_write){.request.data = w, .bytes = *bytes};
    *bytes = (buffer){0};
    uv_buf_t spans[] = {{.base = (char *)w->bytes.data, .len = w->bytes.size}, slice};
    if (uv_write(&w->request, (uv_stream_t *)&c->socket, spans, slice.len ? 2 : 1, on_written) == 0) {
        c->open_writes++;
        return;
    }
    buffer_free(&w->bytes);
    free(w);
    /* Not at once: the caller does not expect its `abandoned` callback inside its own call. */
    timer_start(c->deadline, 0, 0);
}

void http_write(http_connection *c, buffer *bytes)
{
    write_with_slice(c, bytes, (uv_buf_t){0});
}

static void write_next_slice(http_connection *c)
{
    http_shared_body *unsent = &c->exchange.unsent;
    uv_buf_t slice = {.base = (char *)unsent->bytes, .len = LESSER(unsent->size, SLICE_BYTES)};
    if (slice.len > 0)
        unsent->bytes = slice.base + slice.len;
    unsent->size -= slice.len;
    write_with_slice(c, &c->exchange.unsent_head, slice);
}

static void work(http_connection *c)
{
    http_server *server = c->server;
    uint64_t spent_ns = server->spent_ns, began_ns = clock_monotonic_ns();
    if (c->exchange.unsent.release)
        write_next_slice(c);
    else if (c->phase == HTTP_READING && resume_reading(c))
        http_read_input(c);
    else if (c->phase == HTTP_READING)
        http_close(c);
    server->spent_ns = spent_ns + (clock_monotonic_ns() - began_ns);
}

static void take_turn(uv_idle_t *handle)
{
    http_server *server = handle->data;
    server->spent_ns = 0;
    while (server->queue && server->spent_ns < TURN_NS) {
        http_connection *c = server->queue;
        leave_queue(c);
        work(c);
    }
    if (!server->queue)
        uv_idle_stop(handle);
}

void http_schedule(http_connection *c)
{
    http_server *server = c->server;
    if (c->is_queued)
        return;
    if (!server->queue && server->spent_ns < TURN_NS) {
        work(c);
        return;
    }
    /* More input would only pile up, and its end would close the connection before the request was read. */
    if (c->phase == HTTP_READING)
        uv_read_stop((uv_stream_t *)&c->socket);
    c->is_queued = true;
    DL_APPEND2(server->queue, c, earlier, later);
    uv_idle_start(&server->next_turn, take_turn);
}

bool http_server_has_work(const http_server *server)
{
    for (const http_connection *c = server->connections; c; c = c->next)
        if (c->is_queued || c->exchange.unsent.release)
            return true;
    return false;
}

static bool read_peer_address(http_connection *c)
{
    static const char MAPPED_IPV4[] = "::ffff:";
    struct sockaddr_storage peer;
    if (uv_tcp_getpeername(&c->socket, (struct sockaddr *)&peer, &(int){sizeof(peer)}) != 0 ||
        uv_ip_name((struct sockaddr *)&peer, c->address, sizeof(c->address)) != 0)
        return false;
    size_t skipped = strlen(MAPPED_IPV4);
    if (strncmp(c->address, MAPPED_IPV4, skipped) == 0 && strchr(c->address, '.'))
        memmove(c->address, c->address + skipped, sizeof(c->address) - skipped);
    return true;
}

static void on_connection(uv_stream_t *listener, int status)
{
    http_server *server = listener->data;
    const http_options *options = &server->options;
    if (status < 0) {
        log_warning(options->log, "cannot accept a connection: %s", uv_strerror(status));
        return;
    }
    http_connection *c = memory_new(1, sizeof(*c));
    c->server = server;
    c->deadline = timer_new(server->loop, on_deadline, c);
    uv_tcp_init(server->loop, &c->socket);
    c->socket.data = c;
    server->open_handles++;
    DL_APPEND(server->connections, c);
    c->is_admitted = uv_accept(listener, (uv_stream_t *)&c->socket) == 0 && read_peer_address(c) &&
                     (!options->admit || options->admit(options->context, c->address));
    if (!c->is_admitted) {
        http_close(c);
        return;
    }
    uv_tcp_nodelay(&c->socket, 1);
    http_exchange_begin(c);
    http_set_deadline(c, 0);
    uv_read_start((uv_stream_t *)&c->socket, on_allocate, on_read);
}

static bool start_listening(http_server *server, problem *why)
{
    const http_options *options = &server->options;
    char port[8];
    snprintf(port, sizeof(port), "%u", options->port);
    struct addrinfo *found;
    int error = getaddrinfo(options->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error != 0)
        return problem_set(why, "cannot listen on %s: %s", options->host, gai_strerror(error));
    error = uv_tcp_bind(&server->listener, found->ai_addr, 0);
    freeaddrinfo(found);
    if (error == 0)
        error = uv_listen((uv_stream_t *)&server->listener, BACKLOG, on_connection);
    if (error != 0)
        return problem_set(why, "cannot listen on %s port %s: %s", options->host, port,
                           error == UV_EADDRINUSE ? "the port is already in use" : uv_strerror(error));

    /* The port lies at the same place in both families. */
    struct sockaddr_in6 bound;
    uv_tcp_getsockname(&server->listener, (struct sockaddr *)&bound, &(int){sizeof(bound)});
    server->port = ntohs(bound.sin6_port);
    return true;
}

http_server *http_server_new(uv_loop_t *loop, const http_options *options, problem *why)
{
    http_server *server = memory_new(1, sizeof(*server));
    server->options = *options;
    server->options.patience_ms = options->patience_ms ? options->patience_ms : PATIENCE_MS;
    server->loop = loop;
    uv_tcp_init(loop, &server->listener);
    server->listener.data = server;
    server->is_listening = true;
    uv_idle_init(loop, &server->next_turn);
    server->next_turn.data = server;
    server->open_handles = 2;
    if (start_listening(server, why) &&
        (!options->websocket_protocol_count || http_websockets_start(server, why)))
        return server;
    http_server_free(server);
    return NULL;
}

uint16_t http_server_port(const http_server *server)
{
    return server->port;
}

static void on_own_handle_closed(uv_handle_t *handle)
{
    release_handle(handle->data);
}

void http_server_stop_listening(http_server *server)
{
    if (server->is_listening)
        uv_close((uv_handle_t *)&server->listener, on_own_handle_closed);
    server->is_listening = false;
}

void http_server_free(http_server *server)
{
    if (!server)
        return;
    server->open_handles++;
    server->is_freed = true;
    http_server_stop_listening(server);
    while (server->connections)
        http_close(server->connections);
    uv_close((uv_handle_t *)&server->next_turn, on_own_handle_closed);
    http_websockets_stop(server);
    release_handle(server);
}
