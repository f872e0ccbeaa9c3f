/* Moves the bytes of assets to and from store. One small batch of pieces is under way at a time, so that
 * neither store's loop nor the database keeps a commit waiting. */
#pragma once

#include "service/bus.h"
#include "services/world/asset_index.h"

enum {
    STORE_TIMEOUT_MS = 20000
};

/* The caller fills in all but the last part, keeps it until `done` has been called, and then frees `assets`.
 */
typedef struct {
    bus *bus;
    bus_peer store;
    trace_id trace;
    asset_index assets;
    /* Called once, and never from inside the functions below. `failure` is store's error, or NULL. */
    void (*done)(void *context, const bus_message *failure);
    void *context;

    bool loads;
    uint32_t next; /* the next piece is of this asset, */
    size_t start;  /* and starts here */
} transfer;

/* Saves those of the assets that the database lacks. */
void transfer_save(transfer *t);
/* Fills in the bytes of the assets, of which there are some. A piece that the database lacks stays as it is.
 */
void transfer_load(transfer *t);
