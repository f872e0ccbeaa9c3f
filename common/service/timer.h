/* Clocks, and timers on a libuv loop that can be freed at any moment, their own callback included. */
#pragma once

#include "base/memory.h"

#include <uv.h>

uint64_t clock_monotonic_ns(void);
uint64_t clock_monotonic_ms(void);
int64_t clock_unix_ms(void);

typedef struct timer timer;
typedef void timer_function(void *context);

/* The timer is stopped until it is started. The caller frees it before the loop ends. */
timer *timer_new(uv_loop_t *loop, timer_function *fire, void *context);
/* Fires after `delay_ms`, then every `repeat_ms` unless that is 0. Replaces an earlier start. */
void timer_start(timer *t, uint64_t delay_ms, uint64_t repeat_ms);
/* Fires once, when clock_monotonic_ns() has reached `deadline_ns` and never before. Even with a deadline in
 * the past, the loop reads its sockets first. */
void timer_start_at(timer *t, uint64_t deadline_ns);
void timer_stop(timer *t);
bool timer_is_running(const timer *t);
void timer_free(timer *t);
