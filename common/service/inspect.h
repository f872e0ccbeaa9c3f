/* The errors with which a service's /inspect hook can fail. */
#pragma once

#include "base/problem.h"

#include <jansson.h>

typedef enum {
    INSPECT_MALFORMED,
    INSPECT_ABSENT,
    INSPECT_NOT_YET,
} inspect_cause;

typedef struct {
    const char *code; /* of the public protocol */
    unsigned http_status;
    problem why;
} inspect_failure;

/* Returns NULL, so that a function can end with `return inspect_fail(...)`. */
json_t *inspect_fail(inspect_failure *failure, inspect_cause cause, const char *format, ...)
    PRINTF_LIKE(3, 4);
