/* The HTTP status that goes with each error code, whichever service gave it. */
#pragma once

#include "base/problem.h"

/* A code and its reason, on the way to a client by any transport. */
typedef struct {
    const char *code; /* static */
    problem why;
    uint32_t retry_after_s; /* 0 for no advice */
} refusal;

/* Returns false, as problem_set() does. */
bool refuse(refusal *r, const char *code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Of the codes that are not listed, "bad_…" and "unknown_…" are 400. The rest are refusals of something that
 * is wrong just now: 409. */
unsigned error_status(const char *code);
