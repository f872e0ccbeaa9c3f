/* Shortest routes for one-tile walkers, to the nearest of a set of goals. */
#pragma once

#include "grid/grid.h"

enum {
    ROUTE_WINDOW = 128,     /* a route stays within start - 64 .. start + 63 on both axes */
    ROUTE_AVOID_RADIUS = 3, /* see avoid_flags */
};

/* Scratch memory for searches, which allocate nothing. One for each thread; it serves any grid. */
typedef struct router router;

router *router_new(void);
void router_free(router *r);

typedef struct {
    tile start;
    /* The goals are the tiles within `reach` of `target` that `accepts` agrees to: all of them, if it is
     * NULL. */
    rect target;
    int32_t reach;
    bool (*accepts)(const void *context, tile t);
    const void *context;
    bool needs_sight; /* `accepts` refuses every tile that cannot see `target`, so it need not be asked */
    /* With no route to a goal, go to the reachable tile nearest to `target`. This gives a far goal's next
     * leg. */
    bool or_nearest;
    /* Do not step on tiles with these of FLAGS_OCCUPIED within ROUTE_AVOID_RADIUS of the start. */
    uint32_t avoid_flags;
    /* Try only the straight line, which costs next to nothing, and do not search. */
    bool only_straight;
} route_request;

typedef struct {
    bool reached;         /* whether `end` is a goal */
    tile end;             /* the start, if there are no steps */
    uint32_t length;      /* in steps */
    const uint8_t *steps; /* directions; the router owns them, until its next search */
    /* The effort spent, for budgets. It depends only on the grid and the request. A unit is some 5 ns. */
    uint32_t work;
} route;

route route_find(router *r, const grid *g, const route_request *request);
/* To one tile, or nowhere. */
route route_between(router *r, const grid *g, tile start, tile goal);
/* The tiles that a search from `start` may use. */
rect route_window(tile start);
