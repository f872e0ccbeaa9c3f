/* The step rules and a search, written as plainly as can be, and random maps to compare them on. */
#pragma once

#include "base/random.h"
#include "grid/route.h"
#include "grid/sight.h"

static inline bool reach_melee(const grid *g, rect attacker, rect target, int32_t reach)
{
    return reach_spans(attacker, target, reach, true) && sight_between(g, attacker, target);
}

bool reference_step(const grid *g, tile from, direction d);

typedef struct {
    bool reached;
    uint32_t length;
    int64_t distance_squared; /* from the route's end to the target, if no goal was reached */
} reference_answer;

reference_answer reference_route(const grid *g, const route_request *request);
int64_t reference_distance_squared(rect target, tile t);

/* Scattered obstacles, lone and corner walls, long walls and rooms. The caller frees it. */
grid *random_map(random_stream *random, rect bounds);
tile random_tile(random_stream *random, rect area);
/* An open grid, which the caller frees. */
grid *open_map(rect bounds);
