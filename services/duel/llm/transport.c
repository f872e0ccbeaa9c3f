#include "services/duel/llm/transport.h"

#include "service/timer.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    RETRY_AFTER_MAX_SECONDS = 3600
};

struct transport_request {
    CURL *easy;
    struct curl_slist *headers;
    buffer body;
    bool too_large;
    transport_function *done;
    void *context;
    transport_request *prev, *next;
};

typedef struct socket_watch {
    uv_poll_t poll;
    curl_socket_t socket;
    transport *owner;
    struct socket_watch *prev, *next;
} socket_watch;

struct transport {
    uv_loop_t *loop;
    CURLM *multi;
    timer *wake;
    transport_request *requests;
    socket_watch *watches;
};

void transport_cancel(transport *t, transport_request *r)
{
    DL_DELETE(t->requests, r);
    curl_multi_remove_handle(t->multi, r->easy);
    curl_easy_cleanup(r->easy);
    curl_slist_free_all(r->headers);
    buffer_free(&r->body);
    free(r);
}

static void request_finish(transport *t, transport_request *r, CURLcode result)
{
    transport_answer answer = {.body = &r->body, .timed_out = result == CURLE_OPERATION_TIMEDOUT};
    if (result != CURLE_OK)
        answer.failure =
            r->too_large ? "the answer is over the limit of 256 KiB" : curl_easy_strerror(result);
    curl_off_t retry_after_seconds = 0;
    curl_easy_getinfo(r->easy, CURLINFO_RESPONSE_CODE, &answer.status);
    curl_easy_getinfo(r->easy, CURLINFO_RETRY_AFTER, &retry_after_seconds);
    answer.retry_after_ms = (uint64_t)CLAMPED(retry_after_seconds, 0, RETRY_AFTER_MAX_SECONDS) * 1000;
    r->done(r->context, &answer);
    transport_cancel(t, r);
}

static void advance(transport *t, curl_socket_t socket, int events)
{
    int count = 0;
    curl_multi_socket_action(t->multi, socket, events, &count);
    for (CURLMsg *message = NULL; (message = curl_multi_info_read(t->multi, &count));) {
        char *r = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &r);
        if (message->msg == CURLMSG_DONE)
            request_finish(t, (transport_request *)r, message->data.result);
    }
}

static void on_wake(void *context)
{
    advance(context, CURL_SOCKET_TIMEOUT, 0);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    socket_watch *watch = poll->data;
    advance(watch->owner, watch->socket,
            (status < 0 ? CURL_CSELECT_ERR : 0) | (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void on_watch_closed(uv_handle_t *handle)
{
    free(handle->data);
}

static void watch_close(transport *t, socket_watch *watch)
{
    DL_DELETE(t->watches, watch);
    uv_close((uv_handle_t *)&watch->poll, on_watch_closed);
}

static int on_socket_wish(CURL *easy UNUSED, curl_socket_t socket, int wish, void *context, void *assigned)
{
    transport *t = context;
    socket_watch *watch = assigned;
    if (wish == CURL_POLL_REMOVE) {
        if (watch)
            watch_close(t, watch);
        return 0;
    }
    if (!watch) {
        watch = memory_new(1, sizeof *watch);
        if (uv_poll_init_socket(t->loop, &watch->poll, socket) != 0) {
            free(watch);
            return 0; /* the request runs into its time limit */
        }
        watch->poll.data = watch;
        watch->socket = socket;
        watch->owner = t;
        DL_APPEND(t->watches, watch);
        curl_multi_assign(t->multi, socket, watch);
    }
    uv_poll_start(&watch->poll,
                  (wish & CURL_POLL_IN ? UV_READABLE : 0) | (wish & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

static int on_timer_wish(CURLM *multi UNUSED, long delay_ms, void *context)
{
    transport *t = context;
    /* libcurl does not ask again if it is woken before its time, which a plain libuv timer may do. */
    if (delay_ms < 0)
        timer_stop(t->wake);
    else
        timer_start_at(t->wake, clock_monotonic_ns() + (uint64_t)delay_ms * 1000000);
    return 0;
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context)
{
    transport_request *r = context;
    r->too_large = r->body.size + size * count > TRANSPORT_ANSWER_MAX_BYTES;
    if (r->too_large)
        return 0;
    buffer_append(&r->body, bytes, size * count);
    return size * count;
}

transport *transport_new(uv_loop_t *loop)
{
    transport *t = memory_new(1, sizeof *t);
    t->loop = loop;
    t->wake = timer_new(loop, on_wake, t);
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || !(t->multi = curl_multi_init()))
        abort(); /* only for want of memory */
    curl_multi_setopt(t->multi, CURLMOPT_SOCKETFUNCTION, on_socket_wish);
    curl_multi_setopt(t->multi, CURLMOPT_SOCKETDATA, t);
    curl_multi_setopt(t->multi, CURLMOPT_TIMERFUNCTION, on_timer_wish);
    curl_multi_setopt(t->multi, CURLMOPT_TIMERDATA, t);
    return t;
}

void transport_free(transport *t)
{
    while (t->requests)
        transport_cancel(t, t->requests);
    curl_multi_setopt(t->multi, CURLMOPT_SOCKETFUNCTION, NULL);
    while (t->watches)
        watch_close(t, t->watches);
    curl_multi_cleanup(t->multi);
    curl_global_cleanup();
    timer_free(t->wake);
    free(t);
}

transport_request *transport_post(transport *t, const transport_message *message)
{
    transport_request *r = memory_new(1, sizeof *r);
    *r = (transport_request){.easy = curl_easy_init(), .done = message->done, .context = message->context};
    if (!r->easy)
        abort(); /* only for want of memory */
    for (const char *const *header = message->headers; *header; header++)
        r->headers = curl_slist_append(r->headers, *header);
    curl_easy_setopt(r->easy, CURLOPT_URL, message->url);
    if (message->is_direct)
        curl_easy_setopt(r->easy, CURLOPT_PROXY, "");
    curl_easy_setopt(r->easy, CURLOPT_HTTPHEADER, r->headers);
    curl_easy_setopt(r->easy, CURLOPT_COPYPOSTFIELDS, message->body);
    curl_easy_setopt(r->easy, CURLOPT_USERAGENT, "tickstone/" TICKSTONE_VERSION);
    curl_easy_setopt(r->easy, CURLOPT_TIMEOUT_MS, (long)GREATER(message->timeout_ms, 1));
    curl_easy_setopt(r->easy, CURLOPT_NOSIGNAL, 1L);
    /* Without this, giving up on a slow name lookup would wait for its thread, and hold the loop. */
    curl_easy_setopt(r->easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(r->easy, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(r->easy, CURLOPT_WRITEDATA, r);
    curl_easy_setopt(r->easy, CURLOPT_PRIVATE, r);
    DL_APPEND(t->requests, r);
    curl_multi_add_handle(t->multi, r->easy);
    return r;
}
