#include "services/duel/watchdog.h"

static watched_duel *watch(watchdog *w, const Pb__Duel *duel, uint32_t tick)
{
    vector_each (known, &w->duels)
        if (known->duel == duel->id && known->phase == duel->phase)
            return known;
    watched_duel *added = vector_push(&w->duels);
    *added = (watched_duel){.duel = duel->id,
                            .phase = duel->phase,
                            .deadline_tick = tick + duel->phase_ticks_left + WATCHDOG_GRACE_TICKS};
    return added;
}

const Pb__Duel *watchdog_check(watchdog *w, const Bus__ArenaReport *report)
{
    if (w->epoch != report->epoch)
        vector_clear(&w->duels);
    w->epoch = report->epoch;
    const Pb__Duel *overdue = NULL;
    for (size_t i = 0; i < report->n_duels; i++) {
        const Pb__Duel *duel = report->duels[i];
        watched_duel *watched = watch(w, duel, report->tick);
        watched->seen = true;
        if (!overdue && report->tick > watched->deadline_tick) {
            watched->deadline_tick = report->tick + WATCHDOG_GRACE_TICKS;
            overdue = duel;
        }
    }
    for (uint32_t i = w->duels.count; i-- > 0;) {
        if (w->duels.items[i].seen)
            w->duels.items[i].seen = false;
        else
            vector_remove_swap(&w->duels, i);
    }
    return overdue;
}
