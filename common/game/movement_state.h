/* What movement keeps in each player and in each game. Both start zeroed. */
#pragma once

#include "grid/route.h"

typedef struct {
    bool has_goal;
    tile goal;
} mover;

typedef struct {
    uint32_t next_turn;
} movement_state;
