/* The bytes of a run of recent ticks, for those who poll. The oldest ticks go first. */
#pragma once

#include "base/buffer.h"

enum {
    JOURNAL_TICKS = 100
};

typedef struct {
    buffer bytes;                     /* the caller appends a tick's bytes here, then seals it */
    uint32_t ends[JOURNAL_TICKS + 1]; /* by tick, in a ring; that of `after` is where the kept bytes begin */
    uint32_t after, last;             /* the ticks that are kept are after the first, up to the second */
} journal;

/* Its first tick will be the one after `tick`. */
journal *journal_new(uint32_t tick);
void journal_free(journal *j);
/* Ends the next tick, and drops old ones until no more than `limit_bytes` are kept. */
void journal_seal(journal *j, size_t limit_bytes);
/* The bytes of the ticks after `after`, which the journal owns. False if some of those ticks are not kept. */
bool journal_since(const journal *j, uint32_t after, const uint8_t **bytes, size_t *size);
