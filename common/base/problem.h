/* Why an operation failed, in words for the person who asked for it. */
#pragma once

#include "base/memory.h"

typedef struct {
    char text[512];
} problem;

/* Returns false, so that a function can end with `return problem_set(...)`. `p` may be NULL, and its own
 * text may be one of the arguments. */
bool problem_set(problem *p, const char *format, ...) PRINTF_LIKE(2, 3);
