#include "clients/cli/load/favours.h"

#include "clients/cli/url.h"
#include "service/timer.h"

#include <stdlib.h>

enum {
    MOST_AT_ONCE = 600,
    POLL_EVERY_MS = 50,
    TIMEOUT_MS = 15000,
};

struct favours {
    const stack *stack;
    CURLM *multi;
    struct curl_slist *headers;
    timer *poll_timer;
    CURL *calls[MOST_AT_ONCE];
    size_t count, asked;
};

static size_t discard(UNUSED char *bytes, size_t size, size_t count, UNUSED void *context)
{
    return size * count;
}

static void end_call(favours *f, CURL *call)
{
    for (size_t i = 0; i < f->count; i++)
        if (f->calls[i] == call)
            f->calls[i] = f->calls[--f->count];
    curl_multi_remove_handle(f->multi, call);
    curl_easy_cleanup(call);
}

/* Failures are not reported: a player who still lacks something asks again. */
static void poll_calls(void *context)
{
    favours *f = context;
    int left;
    curl_multi_perform(f->multi, &left);
    for (CURLMsg *done; (done = curl_multi_info_read(f->multi, &left));)
        end_call(f, done->easy_handle);
    if (f->count == 0)
        timer_stop(f->poll_timer);
}

favours *favours_new(uv_loop_t *loop, const stack *s)
{
    favours *f = memory_new(1, sizeof(*f));
    f->stack = s;
    f->multi = curl_multi_init();
    f->poll_timer = timer_new(loop, poll_calls, f);
    buffer header = {0};
    buffer_printf(&header, "Authorization: Bearer %s", stack_operator_token(s));
    f->headers = curl_slist_append(NULL, buffer_text(&header));
    buffer_free(&header);
    return f;
}

void favours_free(favours *f)
{
    while (f->count > 0)
        end_call(f, f->calls[0]);
    curl_multi_cleanup(f->multi);
    curl_slist_free_all(f->headers);
    timer_free(f->poll_timer);
    free(f);
}

bool favours_ask(favours *f, const char *path, const char *body)
{
    if (f->count == MOST_AT_ONCE)
        return false;
    buffer url = {0};
    buffer_printf(&url, "%s%s", stack_gateway_url(f->stack, f->asked++ % stack_gateway_count(f->stack)),
                  path);
    CURL *call = f->calls[f->count++] = curl_easy_init();
    url_aim(call, buffer_text(&url));
    curl_easy_setopt(call, CURLOPT_HTTPHEADER, f->headers);
    curl_easy_setopt(call, CURLOPT_COPYPOSTFIELDS, body);
    curl_easy_setopt(call, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(call, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    curl_multi_add_handle(f->multi, call);
    buffer_free(&url);
    if (!timer_is_running(f->poll_timer))
        timer_start(f->poll_timer, POLL_EVERY_MS, POLL_EVERY_MS);
    return true;
}
