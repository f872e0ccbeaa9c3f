/* A moment in time, as RFC 3339 writes it. */
#pragma once

#include "base/region.h"

#include <stdbool.h>
#include <stdint.h>

/* In UTC, to the millisecond. */
const char *moment_text(int64_t unix_ms, region *memory);
/* Takes a time with its offset, or a date alone for its start in UTC. A part of a millisecond counts as one.
 */
bool moment_read(const char *text, int64_t *unix_ms);
