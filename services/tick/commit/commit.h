/* The world's link to store: opening it under a lease, one batch for each tick, and what store says of them.
 */
#pragma once

#include "services/tick/commit/pending.h"
#include "services/tick/commit/receipts.h"
#include "services/tick/context/context.h"
#include "tickstone/bus/v1/store.pb-c.h"

#include <jansson.h>

typedef struct {
    tick_context *ctx;
    pending_batches pending;
    buffer batch_fields; /* for the next batch: audit events, traces and released accounts */

    const char *operator_name; /* whom batch_audit() names, while an operator's request is being handled */

    uint64_t open_due_ms;
    const char *waiting_for; /* why OpenWorld was last refused, for /readyz */
    bool desync_recorded, pause_recorded;
    char rejection[512]; /* what store said of a batch that it will not take; empty if none */

    uint64_t standings_version;
    uint32_t next_duel_id, duel_ids_end;
} commit_state;

void commit_open(commit_state *commit, tick_context *ctx);
void commit_close(commit_state *commit);

/* Asks for the world until it has it. Then sends overdue batches again, and pauses or resumes the world. */
void lease_review(commit_state *commit);
/* Store's answer to OpenWorld. Gives whether it has opened the world. */
bool lease_take_answer(commit_state *commit, const Bus__WorldOpened *opened, const char *error_code,
                       const char *error_message);
/* Returns false if the message is for another epoch, or the world is closed or fenced. Otherwise the durable
 * tick may have risen. */
bool lease_take_committed(commit_state *commit, const Bus__Committed *committed);
void lease_lose(commit_state *commit, const char *why);

/* Makes the batch of the step that has just run, and sends it. `receipts_of` may give NULL. */
void batch_commit(commit_state *commit, receipts *(*receipts_of)(const player *p));
/* For the next batch. Takes over `details`, an object. `name` may be NULL. */
void batch_audit(commit_state *commit, const char *action, const char *name, bool success, json_t *details);
/* Has store log the next batch's commit under this trace. */
void batch_trace(commit_state *commit, trace_id trace);
/* Has the next batch let go of a character that never entered. */
void batch_release(commit_state *commit, uint32_t account);

/* Store hands out duel ids in ranges, with its answers. */
void duel_ids_take(commit_state *commit, const Bus__IdRange *ids);
bool duel_ids_run_low(const commit_state *commit);
/* Before a step: gives the game as many tickets as it wants, each an id and a new secret. */
void duel_ids_supply(commit_state *commit);
/* How many duels could begin in the coming tick. */
uint32_t duel_ids_available(const commit_state *commit);
