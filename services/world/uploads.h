/* Assets that an operator has sent for a publish that is yet to come. They are only held in memory. A zeroed
 * set of uploads is empty. */
#pragma once

#include "base/problem.h"
#include "services/world/asset_index.h"
#include "tickstone/v1/world.pb-c.h"

enum {
    UPLOADS_KEPT_MS = 600000
};

typedef struct {
    VECTOR(struct upload) list; /* the least recently used first */
    size_t bytes;
    uint64_t used_ms;
} uploads;

/* Gives an error code, with the cause, or NULL and how much of the file has come. A piece may come twice.
 * Beyond the limits of one version, the least recently used uploads go. */
const char *uploads_take(uploads *all, const Pb__AssetPiece *piece, uint64_t now_ms, uint32_t *received,
                         problem *why);
/* NULL unless that asset has come whole. */
asset_data *uploads_use(uploads *all, const char *hash, uint64_t now_ms);
/* Forgets them all once none has been used for UPLOADS_KEPT_MS. */
void uploads_expire(uploads *all, uint64_t now_ms);
void uploads_free(uploads *all);
