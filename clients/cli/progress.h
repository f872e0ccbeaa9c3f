/* A progress bar on stderr. */
#pragma once

#include <stdint.h>

/* Set `label` and `total` in a zeroed bar. It shows only on a terminal, and only once work has taken a
 * moment, so it is cheap to update often. */
typedef struct {
    const char *label;
    uint64_t total;
    uint64_t started_ms, drawn_ms;
} progress;

void progress_update(progress *p, uint64_t done);
/* Wipes the bar. */
void progress_finish(progress *p);
