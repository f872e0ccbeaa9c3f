/* Reading item history, and removing what is older than its retention. Commits write it. */
#pragma once

#include "services/store/requests/requests.h"

typedef struct item_history item_history;

/* Adds its handler to the bus. With `retention_days` 0 nothing is removed. */
item_history *item_history_new(uv_loop_t *loop, const responder *from, database *reports,
                               int64_t retention_days);
/* After `reports`. */
void item_history_free(item_history *h);

/* Adds statements whose last gives one ItemMovesResponse in JSON, or no row if no account has the name. */
void item_history_read(pipeline *s, const char *name, const char *item, page asked);

enum {
    ITEM_HISTORY_REMOVAL_ROWS = 2000
};

/* Adds a statement that removes up to that many of the oldest rows, and gives how many it did. */
void item_history_remove_old(pipeline *s, int64_t retention_days);
