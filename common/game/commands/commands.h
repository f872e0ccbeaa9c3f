/* Commands: the one table that defines them, the way from a player to the world or to its fight, and which
 * are legal now. A refused command changes nothing. */
#pragma once

#include "game/fight/fight.h"

/* What a command's row says of it. */
enum {
    /* Where it is allowed. */
    IN_WORLD = 1 << 0,
    IN_FIGHT = 1 << 1,      /* it acts on the fighter, counts towards its turn, and goes into the replay */
    OUTSIDE_TURNS = 1 << 2, /* with IN_FIGHT: also before the fight begins, and after it is over */
    WHILE_AWAY = 1 << 3,    /* it acts on the player itself, even while that is away in a duel */
    WHILE_DEAD = 1 << 4,
    NOT_FOR_HOUSE = 1 << 5, /* it could bring items to a house agent, which is never saved */

    /* How it is handled. */
    ERRAND = 1 << 6,      /* the player walks to the target first */
    ONCE_A_TURN = 1 << 7, /* in a fight */
    UNCOUNTED = 1 << 8,   /* in a fight, even a full turn has room for it */
    MOVES_ITEMS = 1 << 9, /* its id is saved with the items, so that a repeat after a crash does not run */
    STEERS = 1 << 10,     /* a standing plan may send it, and gives way when its owner does */
};

/* With IN_FIGHT, for a command that earlier engines lack. Their replays never hold it. */
#define FROM_ENGINE(version) ((uint32_t)(version) << 16)

/* Whether the table has a row for that number. */
bool command_exists(uint32_t kind);
/* As in JSON: "pickUp". "" for one that does not exist. */
const char *command_name(command_kind kind);
/* The kind must exist. */
bool command_has(command_kind kind, uint32_t flag);

/* In a world. A player who is away commands its fighter. */

/* Takes a command at once, as the coming step would have. */
refusal game_command(game *g, const command *c);
/* What game_command() would answer. */
refusal game_check(const game *g, const command *c);
/* COMMAND_BIT() of each kind that, with some values, could be accepted now. */
uint64_t game_legal_commands(const game *g, const player *p);

/* Zeroed, it knows nothing. */
typedef struct {
    uint64_t commands;
    uint32_t circumstances;
} legal_memo;

/* Sets `memo->commands` to game_legal_commands(). It skips the work unless something that the checks read has
 * changed. `changed_parts` has the player's PART_* since the last call. */
void game_legal_refresh(const game *g, const player *p, uint32_t changed_parts, legal_memo *memo);

/* The phase that runs each errand whose player has reached its target. */
void errands_finish(game *g);

/* In a fight, for its coming tick. `c->player` is not read. */

refusal fight_command(fight *f, int side, const command *c);
/* As fight_command() for each, but a whole change of gear and prayers works out the fighter's rolls only
 * once. Gives how many were accepted. */
uint32_t fight_commands(fight *f, int side, const command *commands, uint32_t count);
refusal fight_check(const fight *f, int side, const command *c);
/* Only among the `wanted` kinds, which is quicker. */
uint64_t fight_legal_commands(const fight *f, int side, uint64_t wanted);
