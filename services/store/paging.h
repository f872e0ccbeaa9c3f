/* The `limit` and `cursor` of a request for a page of rows, newest first. */
#pragma once

#include "services/store/state.h"

enum {
    PAGE_DEFAULT_ROWS = 50,
    PAGE_MAX_ROWS = 500
};

typedef struct {
    int64_t limit;
    int64_t before; /* the rows' numbers are below this */
} page;

/* Answers with `bad_request` if it returns false. */
bool page_read(store *st, bus_origin origin, uint32_t limit, const char *cursor, page *out);
