/* Notices a duel that outstays a phase. The game ends every phase by itself, so this finds only faults. */
#pragma once

#include "base/vector.h"
#include "tickstone/bus/v1/tick.pb-c.h"

/* A result waits until it is durable, which takes at most the 100 ticks after which a world pauses. */
enum {
    WATCHDOG_GRACE_TICKS = 125
};

typedef struct {
    uint32_t duel;
    Pb__DuelPhase phase;
    uint32_t deadline_tick;
} watched_duel;

/* Zeroed at first, and released with vector_free(&w.duels). */
typedef struct {
    uint32_t epoch;
    VECTOR(watched_duel) duels; /* by id */
} watchdog;

/* Takes in a report, and gives one of its duels that is overdue, or NULL. It gives the same duel again only
 * after another grace. */
const Pb__Duel *watchdog_check(watchdog *w, const Bus__ArenaReport *report);
