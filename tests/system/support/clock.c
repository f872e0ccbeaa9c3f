/* Preloaded into a program, this puts its monotonic clock in the hands of clock.py. The file named after the
 * program in $TEST_CLOCKS has one number of nanoseconds: above 0, the time; otherwise, less how far the clock
 * runs ahead of the real one. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_S = 1000000000
};

static _Atomic int64_t *setting_ns;

__attribute__((constructor)) static void map_setting(void)
{
    char path[PATH_MAX];
    const char *folder = getenv("TEST_CLOCKS");
    (void)snprintf(path, sizeof path, "%s/%s", folder ? folder : "", program_invocation_short_name);
    int file = folder ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    void *mapped = mmap(NULL, sizeof *setting_ns, PROT_READ, MAP_SHARED, file, 0);
    setting_ns = mapped == MAP_FAILED ? NULL : mapped;
    close(file);
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    if (!setting_ns || (clock_id != CLOCK_MONOTONIC && clock_id != CLOCK_MONOTONIC_COARSE &&
                        clock_id != CLOCK_MONOTONIC_RAW))
        return (int)syscall(SYS_clock_gettime, clock_id, tp);
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, tp);
    int64_t ns = atomic_load(setting_ns);
    if (ns <= 0)
        ns = (int64_t)tp->tv_sec * NS_PER_S + tp->tv_nsec - ns;
    *tp = (struct timespec){ns / NS_PER_S, ns % NS_PER_S};
    return 0;
}
