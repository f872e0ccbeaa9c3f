#include "clients/cli/load/measuring.h"

#include <math.h>

static void interrupted(uv_signal_t *handle, UNUSED int number)
{
    uv_stop(handle->loop);
}

void load_loop_open(uv_loop_t *loop, stop_signals *signals)
{
    static const int NUMBERS[COUNT_OF(signals->handles)] = {SIGINT, SIGTERM};
    uv_loop_init(loop);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        uv_signal_init(loop, &signals->handles[i]);
        uv_signal_start(&signals->handles[i], interrupted, NUMBERS[i]);
    }
}

void load_loop_close(uv_loop_t *loop, stop_signals *signals)
{
    for (size_t i = 0; i < COUNT_OF(signals->handles); i++)
        uv_close((uv_handle_t *)&signals->handles[i], NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

void latencies_add(latencies *all, double ms)
{
    double step = ms * LATENCY_STEPS_PER_MS;
    all->steps[step > 0 ? (size_t)LESSER(step, LATENCY_STEPS - 1) : 0]++;
    all->count++;
}

static double percentile_ms(const latencies *all, double share)
{
    uint64_t wanted = (uint64_t)ceil((double)all->count * share), seen = 0;
    size_t step = 0;
    while (step < LATENCY_STEPS - 1 && (seen += all->steps[step]) < wanted)
        step++;
    return (double)(step + 1) / LATENCY_STEPS_PER_MS;
}

json_t *latencies_describe(const latencies *all)
{
    return json_pack("{s:f, s:f, s:f}", "p50", percentile_ms(all, 0.5), "p99", percentile_ms(all, 0.99),
                     "max", percentile_ms(all, 1));
}
