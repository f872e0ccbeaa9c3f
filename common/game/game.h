/* The game as a pure library: a state, and a step from one tick's commands to its events and changes. It has
 * no clock, socket, global or unseeded random number. One game is changed by one thread at a time, and
 * reading it changes nothing.
 *
 * Whatever is done to a game between two steps belongs to the coming tick, and shows in that step's output.
 * Code outside common/game includes only this header. docs/architecture.md says what each folder is for. */
#pragma once

#include "game/commands/commands.h"
#include "game/duels/duels.h"
#include "game/fight/fight.h"
#include "game/items/items.h"
#include "game/npc/npc.h"
#include "game/objects/objects.h"
#include "game/players/players.h"

typedef struct {
    const content *content; /* the game takes a reference of its own */
    uint8_t key[RANDOM_KEY_BYTES];
    uint32_t tick;       /* the last one that has been run; the first step is the next */
    uint64_t next_key;   /* for graves and ground items; 0 stands for 1 */
    uint32_t max_fights; /* that run at once; 0 for no limit */
    /* Borrowed, and may be NULL. A step shares its fights among these threads, which changes no result. */
    workers *workers;
    /* If set, called after each phase of a step with its place among game_phase_name(). */
    void (*phase_done)(void *context, size_t phase);
    void *context;
} game_options;

/* A world. For a fight by itself, see game/fight/fight.h. */
game *game_new(const game_options *options);
void game_free(game *g);

/* Runs one tick. */
const game_output *game_step(game *g, const command *commands, size_t count);
/* NULL past the last phase. */
const char *game_phase_name(size_t phase);

/* Every change up to this tick is stored. Respawns and duel results wait for it. */
void game_set_durable_tick(game *g, uint32_t tick);
/* It must share the symbol table of the old version. Running fights keep theirs. */
void game_set_content(game *g, const content *next);

/* Reading. */

/* The last tick that was run. */
uint32_t game_tick(const game *g);
const content *game_content(const game *g);
const grid *game_grid(const game *g);
/* NULL for an id that is not in the world. */
const entity *game_entity(const game *g, entity_id id);
/* One who is away in a duel is found too. */
const player *game_player(const game *g, entity_id id);
/* Those who are away too. Valid until a player enters or leaves. */
const player *const *game_players(const game *g, uint32_t *count);
/* Of those that are in the world or wait to respawn. */
uint32_t game_count(const game *g, entity_kind kind);
/* Walks over every entity, from a `*cursor` of 0. NULL after the last. */
const entity *game_next_entity(const game *g, uint32_t *cursor);
/* A player's name, a grave's owner's, or the content's name. */
const char *game_entity_name(const game *g, const entity *e);

/* The entities of one kind whose `at` is in an 8x8 zone, latest arrival first. */
const entity *game_zone_first(const game *g, tile zone, entity_kind kind);
const entity *game_zone_next(const entity *e);

/* For observations. Each asks the game that holds the player, so for a fighter pass its player_avatar(). */

/* 0 when a command sent now would find it ready. */
uint32_t player_ticks_until_attack(const player *p);
uint32_t player_ticks_until_meal(const player *p);
uint32_t player_ticks_until_drink(const player *p);
uint32_t player_ticks_until_combo_food(const player *p);
int32_t player_special_energy(const player *p);
/* Whether an attack on `target` from where it stands would reach. */
bool player_reaches(const player *p, const entity *target);
/* Whether it has a line of sight to a player or an NPC. */
bool player_sees(const player *p, const entity *target);
bool player_is_moving(const player *p);

typedef struct {
    entity_id attacker;
    attack_type type;
    uint32_t lands_in_ticks;
    bool hidden; /* the two below are withheld, and left 0 */
    bool did_hit;
    int32_t damage;
} incoming_hit;

/* The projectiles on their way to it after the last step, oldest first. Returns how many were written. */
size_t player_incoming(const player *p, incoming_hit *out, size_t capacity);
void player_prefetch_incoming(const player *p);

/* Of the last step. */
typedef struct {
    uint32_t searches;
    uint32_t work;    /* in the units of route.work */
    uint32_t waiting; /* players whose search has to wait for a later tick */
} route_figures;

route_figures game_route_figures(const game *g);
