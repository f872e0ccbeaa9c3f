/* One search for a route, as route.c and route_nearest.c share it; private to this folder. */
#pragma once

#include "grid/wave.h"

enum {
    NO_LIMIT = ROUTE_WINDOW * ROUTE_WINDOW
};

struct router {
    field field;
    bitmap candidates;
    uint8_t steps[ROUTE_WINDOW * ROUTE_WINDOW];
};

typedef struct {
    router *router;
    field *field;
    const grid *map;
    const route_request *request;
    rect window;     /* within the map's bounds */
    rect candidates; /* within the window */
    rect in_sight;   /* `accepts` would refuse any tile outside this */
    bool start_is_blocked;
    route result;
} search;

/* Walks to `end` as on open ground: straight, then diagonally. */
bool search_straight(search *s, tile end);
/* Resets the field to `area`, and seeds the start's wave. */
void search_begin(search *s, rect area);
/* These set `result`. */
bool search_goals(search *s);
void search_nearest(search *s);
