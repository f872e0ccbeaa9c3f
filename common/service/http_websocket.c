/* Handing a connection to libwebsockets, which runs on the same loop. */
#include "service/http_private.h"

#include <fcntl.h>
#include <libwebsockets.h>
#include <uthash.h>

enum {
    TEARDOWN_TURNS = 4
};

/* Kept so that the owner's `release` hears of the connection's end. */
typedef struct {
    struct lws *connection;
    char address[INET6_ADDRSTRLEN];
    UT_hash_handle hh;
} admission;

typedef struct http_websockets {
    struct lws_context *context;
    struct lws_vhost *host;
    struct lws_protocols *protocols;
    struct lws_protocol_vhost_options first_protocol, is_default;
    admission *admissions;
} http_websockets;

static http_server *server_of(struct lws *connection)
{
    return lws_context_user(lws_get_context(connection));
}

static void release(http_server *server, admission *a)
{
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see that uthash moves the head on.
    HASH_DEL(server->websockets->admissions, a);
    if (server->options.release)
        server->options.release(server->options.context, a->address);
    free(a);
}

/* The first protocol hears of every connection's end, and of any that failed to become a WebSocket. */
static int on_any_connection(struct lws *connection, enum lws_callback_reasons reason, void *user UNUSED,
                             void *input UNUSED, size_t size UNUSED)
{
    if (reason == LWS_CALLBACK_WSI_DESTROY) {
        http_server *server = server_of(connection);
        admission *a;
        HASH_FIND_PTR(server->websockets->admissions, &connection, a);
        if (a)
            release(server, a);
    }
    return reason == LWS_CALLBACK_HTTP || reason == LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION ? -1 : 0;
}

bool http_websockets_start(http_server *server, problem *why)
{
    const http_options *options = &server->options;
    http_websockets *w = server->websockets = memory_new(1, sizeof(*w));
    w->protocols = memory_new(options->websocket_protocol_count + 2, sizeof(*w->protocols));
    w->protocols[0] = (struct lws_protocols){.name = "http", .callback = on_any_connection};
    memcpy(w->protocols + 1, options->websocket_protocols,
           options->websocket_protocol_count * sizeof(*w->protocols));
    w->is_default = (struct lws_protocol_vhost_options){.name = "default", .value = ""};
    w->first_protocol = (struct lws_protocol_vhost_options){
        .name = w->protocols[1].name, .value = "", .options = &w->is_default};

    void *loops[] = {server->loop};
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = w->protocols,
        .pvo = &w->first_protocol,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .foreign_loops = loops,
        .user = server,
        .uid = -1,
        .gid = -1,
        .max_http_header_data = 2 * HTTP_HEAD_MAX_BYTES,
    };
    lws_set_log_level(0, NULL);
    w->context = lws_create_context(&info);
    w->host = w->context ? lws_create_vhost(w->context, &info) : NULL;
    return w->host ||
           problem_set(why, "libwebsockets could not start; it needs the package libwebsockets-evlib-uv");
}

void http_websockets_adopt(http_connection *c)
{
    const char *version = http_header(&c->request, "sec-websocket-version");
    if (!http_header(&c->request, "sec-websocket-key") || !version || strcmp(version, "13") != 0) {
        http_add_header(&c->request, "Sec-WebSocket-Version", "13");
        http_respond_error(&c->request, 400, "bad_request",
                           "a WebSocket handshake needs a key and version 13");
        return;
    }
    uv_os_fd_t own_fd;
    int fd = uv_fileno((uv_handle_t *)&c->socket, &own_fd) == 0 ? fcntl(own_fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (fd < 0) {
        http_add_header(&c->request, "Retry-After", "1");
        http_respond_error(&c->request, 503, "unavailable", "the server has too many connections");
        return;
    }
    buffer head = {0};
    buffer_printf(&head, "GET %s HTTP/1.1\r\n", buffer_text(&c->exchange.target));
    for (uint32_t i = 0; i < c->exchange.fields.count; i++)
        buffer_printf(&head, "%s: %s\r\n", c->exchange.fields.items[i].name,
                      c->exchange.fields.items[i].value);
    buffer_append_text(&head, "\r\n");
    buffer_append(&head, c->input.data, c->input.size);

    http_server *server = c->server;
    struct lws *adopted =
        lws_adopt_socket_vhost_readbuf(server->websockets->host, fd, (char *)head.data, head.size);
    buffer_free(&head);
    if (adopted) {
        admission *a = memory_new(1, sizeof(*a));
        a->connection = adopted;
        memcpy(a->address, c->address, sizeof(a->address));
        HASH_ADD_PTR(server->websockets->admissions, connection, a);
        c->is_admitted = false;
    }
    http_close(c);
}

void http_websockets_stop(http_server *server)
{
    http_websockets *w = server->websockets;
    if (!w)
        return;
    /* On a loop that is not its own, the first call only closes handles, and the second frees. */
    if (w->context) {
        lws_context_destroy(w->context);
        for (int turn = 0; turn < TEARDOWN_TURNS; turn++)
            uv_run(server->loop, UV_RUN_NOWAIT);
        lws_context_destroy(w->context);
    }
    admission *a, *next;
    HASH_ITER(hh, w->admissions, a, next)
    release(server, a);
    free(w->protocols);
    free(w);
    server->websockets = NULL;
}
