/* Content that is loaded on another thread for a symbol table that is in use. It is loaded on a copy of the
 * table, and moves to the table itself afterwards. */
#pragma once

#include "base/problem.h"
#include "content/content.h"

typedef struct {
    symbols *symbols;
    uint32_t copied_count;  /* the symbols below this came from the table in use */
    const content *content; /* NULL, with `why`, if the bundle is bad */
    problem why;
} draft;

/* On the thread that uses `table`. */
void draft_begin(draft *d, const symbols *table);
/* On any thread. */
void draft_load(draft *d, const void *bundle, size_t size);
/* On the thread that uses `table`: adds the new ids to it, and hands over the content. NULL, with nothing
 * changed, if the table has given the same numbers to other names meanwhile: begin again. */
const content *draft_settle(draft *d, symbols *table);
void draft_free(draft *d);
