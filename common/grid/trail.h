/* A route that a walker keeps and uses up: runs of equal steps, in a fixed size. A zeroed trail is empty. */
#pragma once

#include "grid/route.h"

enum {
    TRAIL_RUNS_MAX = 44,
    TRAIL_RUN_SHIFT = 3, /* a run is its length, shifted by this, and its direction */
};

typedef struct {
    uint16_t steps_left; /* of the whole route, kept or not */
    uint8_t next_run, run_count;
    uint8_t runs[TRAIL_RUNS_MAX];
} trail;

/* Keeps as much of the route as fits. With more turns than that, the trail ends while steps are left. */
void trail_set(trail *t, const route *found);

/* DIRECTION_NONE at the end. */
static inline direction trail_next(const trail *t)
{
    return t->next_run < t->run_count ? (direction)(t->runs[t->next_run] % DIRECTION_COUNT) : DIRECTION_NONE;
}

static inline void trail_advance(trail *t)
{
    t->steps_left--;
    t->runs[t->next_run] -= 1U << TRAIL_RUN_SHIFT;
    t->next_run += t->runs[t->next_run] >> TRAIL_RUN_SHIFT == 0;
}

static inline void trail_clear(trail *t)
{
    t->steps_left = t->next_run = t->run_count = 0;
}
