#include "clients/cli/load/admin_calls.h"

#include "clients/cli/url.h"
#include "service/timer.h"

#include <stdlib.h>

enum {
    MOST_AT_ONCE = 600,
    POLL_EVERY_MS = 50,
    TIMEOUT_MS = 15000,
};

struct admin_calls {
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

static void end_call(admin_calls *all, CURL *call)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->calls[i] == call)
            all->calls[i] = all->calls[--all->count];
    curl_multi_remove_handle(all->multi, call);
    curl_easy_cleanup(call);
}

/* Failures are not reported: a player who still lacks something asks again. */
static void poll_calls(void *context)
{
    admin_calls *all = context;
    int left;
    curl_multi_perform(all->multi, &left);
    for (CURLMsg *done; (done = curl_multi_info_read(all->multi, &left));)
        end_call(all, done->easy_handle);
    if (all->count == 0)
        timer_stop(all->poll_timer);
}

admin_calls *admin_calls_new(uv_loop_t *loop, const stack *s)
{
    admin_calls *all = memory_new(1, sizeof(*all));
    all->stack = s;
    all->multi = curl_multi_init();
    all->poll_timer = timer_new(loop, poll_calls, all);
    buffer header = {0};
    buffer_printf(&header, "Authorization: Bearer %s", stack_operator_token(s));
    all->headers = curl_slist_append(NULL, buffer_text(&header));
    buffer_free(&header);
    return all;
}

void admin_calls_free(admin_calls *all)
{
    while (all->count > 0)
        end_call(all, all->calls[0]);
    curl_multi_cleanup(all->multi);
    curl_slist_free_all(all->headers);
    timer_free(all->poll_timer);
    free(all);
}

bool admin_calls_start(admin_calls *all, const char *path, const char *body)
{
    if (all->count == MOST_AT_ONCE)
        return false;
    buffer url = {0};
    buffer_printf(&url, "%s%s", stack_gateway_url(all->stack, all->asked++ % stack_gateway_count(all->stack)),
                  path);
    CURL *call = all->calls[all->count++] = curl_easy_init();
    url_aim(call, buffer_text(&url));
    curl_easy_setopt(call, CURLOPT_HTTPHEADER, all->headers);
    curl_easy_setopt(call, CURLOPT_COPYPOSTFIELDS, body);
    curl_easy_setopt(call, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(call, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    curl_multi_add_handle(all->multi, call);
    buffer_free(&url);
    if (!timer_is_running(all->poll_timer))
        timer_start(all->poll_timer, POLL_EVERY_MS, POLL_EVERY_MS);
    return true;
}
