/* How a simulated player plays: it hunts around its home with one kind of attack, eats, loots, buries bones,
 * chats and wanders. Some never eat, and in the wilderness they fight each other. */
#pragma once

#include "base/random.h"
#include "base/region.h"
#include "clients/cli/load/view.h"
#include "tickstone/v1/command.pb-c.h"

typedef struct {
    /* Set these, and zero the rest. */
    uint32_t number;
    int32_t home_x, home_z;

    view view;
    bool settled; /* it has been at home with its gear */
    bool looting; /* on its way to an item or a grave */
    uint64_t carried_before;
    uint32_t shunned; /* a target that led to nothing */
    uint32_t last_target;
    uint32_t next_admin_call_tick;
} bot;

/* What it wants in this tick: a command, the operator's help, or nothing. */
typedef struct {
    Pb__Command *command;
    const char *admin_path, *admin_body;
} wish;

/* The wish lives in `memory`. */
wish bot_think(bot *b, uint32_t tick, random_stream *dice, region *memory, uint64_t deeds[DEED_COUNT]);
