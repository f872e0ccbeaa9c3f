/* What the service kit's tests share: a scratch folder, and a loop that runs until something is true. */
#pragma once

#include "service/timer.h"
#include "tests/unit/support/suite.h"

#include <limits.h>

void folder_make(char out[PATH_MAX]);
void folder_remove(const char *path);

/* Runs one turn, which waits for a few milliseconds at most. */
void loop_turn(uv_loop_t *loop);

#define RUN_UNTIL(loop, condition)                                                           \
    for (uint64_t deadline_ms = clock_monotonic_ms() + 60000; !(condition); loop_turn(loop)) \
    ck_assert_msg(clock_monotonic_ms() < deadline_ms, "never came true: %s", #condition)

#define ASSERT_CONTAINS(text, part) ck_assert_msg(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
