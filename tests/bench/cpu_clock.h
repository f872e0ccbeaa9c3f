/* The processor time that this thread has used, which other load on the machine hardly changes. */
#pragma once

#include <time.h>

static inline double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static inline double cpu_ms(void)
{
    return cpu_us() / 1e3;
}
