/* The sources of items that a player could milk: a gift comes once a character, and a spawn's item no sooner
 * than its time, through any crash, failover and publish. */
#include "tests/sim/sim.h"

uint64_t spawn_key(const Bus__SpawnWait *wait)
{
    return (uint64_t)(uint32_t)wait->x << 32 | (uint32_t)wait->z;
}

static void check_spawn(sim *s, const Bus__Batch *b, const Bus__SpawnWait *wait)
{
    vector_each (stored, &s->database.primary.spawn_waits) {
        const Bus__SpawnWait *last = stored->row.message;
        if (stored->world == b->world && stored->key == spawn_key(wait) && b->tick < last->returns_tick)
            fail(s, "the %s at (%d, %d) was taken in tick %u, before its return in tick %u", wait->item,
                 wait->x, wait->z, b->tick, last->returns_tick);
    }
    if (wait->returns_tick != b->tick + RESPAWN_TICKS)
        fail(s, "the %s at (%d, %d) does not wait its time", wait->item, wait->x, wait->z);
}

void check_sources(sim *s, const Bus__Batch *b)
{
    for (size_t i = 0; i < b->n_spawn_waits; i++)
        check_spawn(s, b, b->spawn_waits[i]);
    note(s, SPAWNS_TAKEN, b->n_spawn_waits);
    for (size_t i = 0; i < b->n_moves; i++) {
        const Bus__MovedItem *m = b->moves[i];
        note(s, TRADES, strcmp(m->reason, "trade") == 0 && strcmp(m->to, "player") == 0);
        if (strcmp(m->reason, "dialogue") != 0 || strcmp(m->item, GIFT) != 0)
            continue;
        bool *had_gift = &s->database.primary.accounts[m->account].had_gift;
        if (*had_gift || m->quantity > 1)
            fail(s, "%s has had its gift twice", s->bots[m->account].name);
        *had_gift = true;
        note(s, GIFTS_GIVEN, 1);
    }
}
