/* What movement keeps in each player. It starts zeroed. */
#pragma once

#include "game/types/types.h"
#include "grid/trail.h"

/* What a route was planned for: while this stays the same, so does the route. */
typedef struct {
    rect target;
    int32_t reach;
    uint32_t grid_version;
} route_purpose;

typedef struct {
    bool has_goal;
    bool moving;   /* it has stepped, and the end of that has not been announced */
    bool planned;  /* `trail` leads on from `trail_at` */
    bool last_leg; /* at the end of the trail it is as near as it can get */
    bool queued;   /* for its turn at a search */
    bool told_unreachable;
    uint32_t round; /* of its last turn to move */
    tile goal;
    entity_id followed; /* with `followed_at`: what the last follow event said */
    tile followed_at;

    /* Ticks in which it met an occupant without having come nearer than at the first. */
    int32_t blocked_ticks;
    uint32_t blocked_steps_left;
    tile blocked_at;

    route_purpose purpose;
    tile trail_at;
    trail trail;
} mover;
