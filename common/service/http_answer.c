/* Writing the answer to a request. */
#include "service/http_private.h"

#include "base/text.h"
#include "service/message_json.h"

#include <assert.h>
#include <ctype.h>
#include <http_parser.h>

void http_on_abandoned(http_request *request, void (*abandoned)(void *context), void *context)
{
    http_exchange *x = &http_connection_of(request)->exchange;
    x->abandoned = abandoned;
    x->abandoned_context = context;
}

void http_add_header(http_request *request, const char *name, const char *value)
{
    buffer *headers = &http_connection_of(request)->exchange.answer_headers;
    buffer_printf(headers, "%s: ", name);
    for (const char *c = value; *c; c++)
        buffer_append(headers, c, !iscntrl((unsigned char)*c));
    buffer_append_text(headers, "\r\n");
}

static bool wants_body(const http_request *request)
{
    return strcmp(request->method, "HEAD") != 0;
}

/* All of the head but its last, empty line. */
static void append_head(http_connection *c, unsigned status, const char *content_type, buffer *out)
{
    http_exchange *x = &c->exchange;
    x->keeps_alive &= c->server->is_listening;
    if (content_type)
        http_add_header(&c->request, "Content-Type", content_type);
    buffer_printf(out, "HTTP/1.1 %u %s\r\nConnection: %s\r\n", status,
                  http_status_str((enum http_status)status), x->keeps_alive ? "keep-alive" : "close");
    buffer_append(out, x->answer_headers.data, x->answer_headers.size);
}

/* Appends the whole head, and gives the number of bytes of the body that are to follow it. */
static size_t begin_answer(http_connection *c, unsigned status, const char *content_type, size_t size,
                           buffer *out)
{
    assert(c->phase == HTTP_READING || c->phase == HTTP_HANDLING);
    bool may_have_body = status != 204 && status != 304;
    append_head(c, status, content_type, out);
    if (may_have_body)
        buffer_printf(out, "Content-Length: %zu\r\n", size);
    buffer_append_text(out, "\r\n");
    size = may_have_body && wants_body(&c->request) ? size : 0;
    c->phase = HTTP_FLUSHING;
    http_set_deadline(c, out->size + size);
    return size;
}

void http_respond(http_request *request, unsigned status, const char *content_type, const void *body,
                  size_t size)
{
    http_connection *c = http_connection_of(request);
    if (c->phase == HTTP_CLOSED)
        return;
    buffer out = {0};
    buffer_reserve(&out, size + 256 + c->exchange.answer_headers.size);
    size = begin_answer(c, status, content_type, size, &out);
    buffer_append(&out, body, size);
    http_write(c, &out);
}

void http_respond_shared(http_request *request, unsigned status, const char *content_type,
                         http_shared_body body)
{
    http_connection *c = http_connection_of(request);
    if (c->phase == HTTP_CLOSED) {
        body.release(body.context);
        return;
    }
    uv_send_buffer_size((uv_handle_t *)&c->socket, &(int){HTTP_KERNEL_SEND_BYTES});
    body.size = begin_answer(c, status, content_type, body.size, &c->exchange.unsent_head);
    c->exchange.unsent = body;
    http_schedule(c);
}

static void respond_with_json_text(http_request *request, unsigned status, buffer *body)
{
    buffer_append_text(body, "\n");
    http_respond(request, status, "application/json", body->data, body->size);
    buffer_free(body);
}

void http_respond_json(http_request *request, unsigned status, const json_t *value)
{
    buffer body = {0};
    json_append_value(&body, value);
    respond_with_json_text(request, status, &body);
}

void http_respond_error(http_request *request, unsigned status, const char *code, const char *format, ...)
{
    char message[4096];
    TEXT_FORMAT_ARGUMENTS(message, format);

    buffer body = {0};
    buffer_append_text(&body, "{\"error\":{\"code\":");
    json_append_string(&body, code);
    buffer_append_text(&body, ",\"message\":");
    json_append_string(&body, message);
    buffer_append_text(&body, "}}");
    respond_with_json_text(request, status, &body);
}

void http_stream_begin(http_request *request, const char *content_type)
{
    http_connection *c = http_connection_of(request);
    assert(c->phase == HTTP_HANDLING);
    c->phase = HTTP_STREAMING;
    uv_send_buffer_size((uv_handle_t *)&c->socket, &(int){HTTP_KERNEL_SEND_BYTES});
    c->exchange.keeps_alive = false;
    buffer out = {0};
    append_head(c, 200, content_type, &out);
    buffer_append_text(&out, "\r\n");
    http_write(c, &out);
    if (!wants_body(request))
        timer_start(c->deadline, 0, 0);
}

void http_stream_write(http_request *request, const void *bytes, size_t size)
{
    http_connection *c = http_connection_of(request);
    if (c->phase != HTTP_STREAMING || !wants_body(request) || size == 0)
        return;
    /* Most writes go straight to the socket, with no copy. */
    int written = uv_try_write((uv_stream_t *)&c->socket, &(uv_buf_t){.base = (char *)bytes, .len = size}, 1);
    size_t sent = written > 0 ? (size_t)written : 0;
    if (sent == size)
        return;
    buffer rest = {0};
    buffer_append(&rest, (const char *)bytes + sent, size - sent);
    http_write(c, &rest);
}

size_t http_stream_backlog(const http_request *request)
{
    return uv_stream_get_write_queue_size((uv_stream_t *)&http_connection_of(request)->socket);
}

void http_stream_end(http_request *request, bool discard)
{
    http_connection *c = http_connection_of(request);
    if (c->phase == HTTP_CLOSED)
        return;
    c->phase = HTTP_FLUSHING;
    if (discard || c->open_writes == 0)
        http_close(c);
    else
        http_set_deadline(c, http_stream_backlog(request));
}
