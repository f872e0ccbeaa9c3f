/* Writes events that follow one another in an Update. For a client with deltas they are short: they leave out
 * the fields that it can work out by the table in docs/updates.md. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"

/* The entity with that id if every reader of the run is sure to hold it after the update, or else NULL. */
typedef const entity *held_entity_function(const void *context, entity_id id);

/* Set all but `before`. Between its events, no other event may be written to `out`. */
typedef struct {
    buffer *out;
    const symbols *names;
    uint32_t tick;
    bool shortens;
    held_entity_function *find_held;
    const void *context;
    const event *before;
} event_run;

void event_run_write(event_run *run, const event *e);
