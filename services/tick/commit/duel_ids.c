/* The ids that store reserves for this world, which become tickets for duels. */
#include "services/tick/commit/commit.h"

#include <sodium.h>

enum {
    DUEL_IDS_LOW = 32 /* more are asked for with this many left */
};

void duel_ids_take(commit_state *commit, const Bus__IdRange *ids)
{
    /* A range that does not lie beyond the last one has come twice. */
    if (!ids || ids->count == 0 || ids->first == 0 || ids->first < commit->duel_ids_end ||
        !duel_ids_run_low(commit))
        return;
    commit->next_duel_id = ids->first;
    commit->duel_ids_end = ids->first + LESSER(ids->count, UINT32_MAX - ids->first);
}

bool duel_ids_run_low(const commit_state *commit)
{
    return commit->duel_ids_end - commit->next_duel_id < DUEL_IDS_LOW;
}

void duel_ids_supply(commit_state *commit)
{
    while (commit->next_duel_id < commit->duel_ids_end && duels_tickets_wanted(commit->ctx->game)) {
        uint8_t secret[DUEL_SECRET_BYTES];
        commit->ctx->ports.random_bytes(commit->ctx->ports.context, secret, sizeof secret);
        duels_add_ticket(commit->ctx->game, commit->next_duel_id++, secret);
        sodium_memzero(secret, sizeof secret);
    }
}

uint32_t duel_ids_available(const commit_state *commit)
{
    uint32_t wanted = duels_tickets_wanted(commit->ctx->game);
    return DUEL_TICKETS_MAX - wanted + LESSER(wanted, commit->duel_ids_end - commit->next_duel_id);
}
