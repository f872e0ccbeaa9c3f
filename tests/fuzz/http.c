/* Bytes from an HTTP client, over loopback to a server in this process. */
#include "service/http.h"
#include "base/text.h"

#include <assert.h>
#include <errno.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    BODY_LIMIT = 64,
    INPUT_LIMIT = 8192
};

static void handle(void *context UNUSED, http_request *request)
{
    assert(request->path[0] == '/' && !strstr(request->path, "/../"));
    assert(text_is_utf8(request->path, strlen(request->path)) && request->body_size <= BODY_LIMIT);
    const char *token = http_bearer_token(request);
    http_add_header(request, "X-Token", token ? token : "");
    http_respond_json(request, 200, request->query);
}

static void release(void *context, const char *address UNUSED)
{
    *(bool *)context = true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static http_server *server;
    static bool has_closed;
    uv_loop_t *loop = uv_default_loop();
    if (!server) {
        signal(SIGPIPE, SIG_IGN);
        http_options options = {.host = "127.0.0.1",
                                .body_limit_bytes = BODY_LIMIT,
                                .handle = handle,
                                .context = &has_closed,
                                .release = release};
        server = http_server_new(loop, &options, NULL);
        assert(server);
    }
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", http_server_port(server), &address);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    /* Closing by reset leaves no port in TIME_WAIT, of which there would soon be too many. */
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    /* libFuzzer's alarm can interrupt it. */
    while (connect(fd, (struct sockaddr *)&address, sizeof(address)) != 0 && errno != EISCONN)
        assert(errno == EINTR || errno == EALREADY);
    has_closed = false;
    size = LESSER(size, INPUT_LIMIT);
    /* In two parts, so that the parser stops in the middle of things. */
    for (size_t part = 0; part < 2; part++) {
        send(fd, data + part * (size / 2), part ? size - size / 2 : size / 2, MSG_NOSIGNAL);
        for (int turn = 0; turn < 3; turn++)
            uv_run(loop, UV_RUN_NOWAIT);
    }
    close(fd);
    while (!has_closed)
        uv_run(loop, UV_RUN_ONCE);
    return 0;
}
