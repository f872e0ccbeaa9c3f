#include "grid/trail.h"

enum {
    RUN_STEPS_MAX = UINT8_MAX >> TRAIL_RUN_SHIFT
};

void trail_set(trail *t, const route *found)
{
    trail_clear(t);
    t->steps_left = (uint16_t)found->length;
    for (uint32_t first = 0; first < found->length && t->run_count < TRAIL_RUNS_MAX;) {
        uint32_t steps = 1;
        while (steps < RUN_STEPS_MAX && first + steps < found->length &&
               found->steps[first + steps] == found->steps[first])
            steps++;
        t->runs[t->run_count++] = (uint8_t)(steps << TRAIL_RUN_SHIFT | found->steps[first]);
        first += steps;
    }
}
