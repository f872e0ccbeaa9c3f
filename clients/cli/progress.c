#include "clients/cli/progress.h"

#include "base/memory.h"
#include "service/timer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    PROGRESS_DELAY_MS = 300,
    PROGRESS_REDRAW_MS = 100,
    PROGRESS_WIDTH = 30
};

void progress_update(progress *p, uint64_t done)
{
    uint64_t now_ms = clock_monotonic_ms();
    if (p->started_ms == 0)
        p->started_ms = now_ms;
    if (now_ms - p->started_ms < PROGRESS_DELAY_MS || now_ms - p->drawn_ms < PROGRESS_REDRAW_MS)
        return;
    p->drawn_ms = now_ms;
    if (!isatty(STDERR_FILENO))
        return;
    double share = p->total ? (double)LESSER(done, p->total) / (double)p->total : 0;
    char bar[PROGRESS_WIDTH + 1] = {0};
    memset(bar, '.', PROGRESS_WIDTH);
    memset(bar, '#', (size_t)(share * PROGRESS_WIDTH));
    double left_s = share > 0 ? (double)(now_ms - p->started_ms) / 1000 * (1 - share) / share : 0;
    fprintf(stderr, "\r%s [%s] %" PRIu64 "/%" PRIu64 ", %.0f s left\033[K", p->label, bar, done, p->total,
            left_s);
}

void progress_finish(progress *p)
{
    if (p->drawn_ms && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    p->drawn_ms = 0;
}
