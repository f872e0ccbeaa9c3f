/* Where things are: areas, what stands and lives in them, and the duel grounds. */
#pragma once

#include "content/definitions.h"
#include "grid/tile.h"

typedef enum {
    AREA_PLAIN,
    AREA_SAFE,
    AREA_WILDERNESS
} area_kind;

typedef struct {
    symbol id;
    const char *name;
    rect bounds;
    area_kind kind;
} area_definition;

/* `count` NPCs, each with a home of its own within `radius` of `at`. */
typedef struct {
    symbol npc;
    symbol area;
    symbol store; /* the spawn's, or else the NPC's */
    tile at;
    int32_t radius, count;
    LIST(tile) waypoints;
} spawn_definition;

typedef struct {
    symbol object;
    rect footprint;
} placement_definition;

/* A station that takes whoever uses it elsewhere. It is among the placements too. */
typedef struct {
    symbol object, area;
    rect footprint;
    tile to;
} portal_definition;

/* A stack that lies on the ground, and is there again some time after it is taken. */
typedef struct {
    item_amount stack;
    symbol area;
    tile at;
    int32_t respawn_ticks;
} item_spawn_definition;

/* A wall that stops walking and sight stands around the floor. */
typedef struct {
    int32_t id; /* positive */
    rect floor;
    tile starts[2];
    tile close_starts[2]; /* side by side, for duels without movement */
} arena_definition;

/* Safe ground. */
typedef struct {
    rect bounds;
    tile spawn;
    tile winner_spawn, loser_spawn;
} hall_definition;

/* How a new character begins. */
typedef struct {
    tile spawn; /* also after a death */
    item_amounts worn, carried, banked;
} starter_definition;
