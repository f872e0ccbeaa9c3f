#include "service/timer.h"

#include <stdlib.h>
#include <time.h>

enum {
    NS_PER_MS = 1000000
};

struct timer {
    uv_timer_t handle;
    timer_function *fire;
    void *context;
    uint64_t deadline_ns; /* 0 unless started by timer_start_at() */
};

uint64_t clock_monotonic_ns(void)
{
    return uv_hrtime();
}

uint64_t clock_monotonic_ms(void)
{
    return uv_hrtime() / NS_PER_MS;
}

int64_t clock_unix_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / NS_PER_MS;
}

timer *timer_new(uv_loop_t *loop, timer_function *fire, void *context)
{
    timer *t = memory_new(1, sizeof(*t));
    t->fire = fire;
    t->context = context;
    uv_timer_init(loop, &t->handle);
    t->handle.data = t;
    return t;
}

static void on_due(uv_timer_t *handle)
{
    timer *t = handle->data;
    /* The loop counts whole milliseconds, so it can be a little early. */
    if (t->deadline_ns > clock_monotonic_ns())
        timer_start_at(t, t->deadline_ns);
    else
        t->fire(t->context);
}

void timer_start(timer *t, uint64_t delay_ms, uint64_t repeat_ms)
{
    t->deadline_ns = 0;
    uv_update_time(t->handle.loop);
    /* libuv runs a timer that its own callback restarts with 0 again at once, starving every socket. */
    uv_timer_start(&t->handle, on_due, GREATER(delay_ms, 1), repeat_ms);
}

void timer_start_at(timer *t, uint64_t deadline_ns)
{
    uint64_t now_ns = clock_monotonic_ns();
    timer_start(t, deadline_ns > now_ns ? (deadline_ns - now_ns + NS_PER_MS - 1) / NS_PER_MS : 0, 0);
    t->deadline_ns = deadline_ns;
}

void timer_stop(timer *t)
{
    uv_timer_stop(&t->handle);
}

bool timer_is_running(const timer *t)
{
    return uv_is_active((const uv_handle_t *)&t->handle);
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

void timer_free(timer *t)
{
    if (t)
        uv_close((uv_handle_t *)&t->handle, on_closed);
}
