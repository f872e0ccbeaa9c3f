#include "services/duel/watchdog.h"

static int compare_duels(const void *a, const void *b)
{
    uint32_t first = ((const watched_duel *)a)->duel;
    uint32_t second = ((const watched_duel *)b)->duel;
    return (first > second) - (first < second);
}

static watched_duel watch(const watchdog *w, const Pb__Duel *duel, uint32_t tick)
{
    watched_duel fresh = {duel->id, duel->phase, tick + duel->phase_ticks_left + WATCHDOG_GRACE_TICKS};
    const watched_duel *known =
        w->duels.count ? bsearch(&fresh, w->duels.items, w->duels.count, sizeof fresh, compare_duels) : NULL;
    return known && known->phase == duel->phase ? *known : fresh;
}

const Pb__Duel *watchdog_check(watchdog *w, const Bus__ArenaReport *report)
{
    if (w->epoch != report->epoch)
        vector_clear(&w->duels);
    watchdog next = {.epoch = report->epoch};
    const Pb__Duel *overdue = NULL;
    for (size_t i = 0; i < report->n_duels; i++) {
        watched_duel watched = watch(w, report->duels[i], report->tick);
        if (!overdue && report->tick > watched.deadline_tick) {
            watched.deadline_tick = report->tick + WATCHDOG_GRACE_TICKS;
            overdue = report->duels[i];
        }
        *vector_push(&next.duels) = watched;
    }
    if (next.duels.count)
        qsort(next.duels.items, next.duels.count, sizeof(watched_duel), compare_duels);
    vector_free(&w->duels);
    *w = next;
    return overdue;
}
