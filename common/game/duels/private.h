/* What a world keeps about its duels, and what the files of game/duels share. */
#pragma once

#include "game/duels/duels.h"
#include "game/state/state.h"

typedef struct duel_list {
    duel **items;
    uint32_t count, capacity;
} duel_list;

typedef struct {
    uint32_t id;
    uint8_t secret[DUEL_SECRET_BYTES];
} duel_ticket;

/* A challenge that has not been taken up. A player has at most one out. */
typedef struct {
    player *challenger, *target;
    uint32_t expires_tick;
} open_challenge;

/* An arena between two fights. */
typedef struct {
    rect floor;
    uint32_t ends_tick;
} arena_rest;

/* How many fights, running or waiting, have a copy of a floor. */
typedef struct {
    rect floor;
    uint32_t fights;
} arena_use;

struct duel_state {
    /* Each duel is in the list of its phase, which owns it. All are oldest first, which for those with a
     * fight means by id. A closed duel stays until the next step, since an output may point to it. */
    duel_list negotiating, waiting, running, closed;
    duel_list shown;
    VECTOR(arena_rest) rests;
    VECTOR(arena_use) uses;
    duel *featured;
    VECTOR(player *) queue; /* with NULL for those who have left in this tick */
    bool queue_has_gaps;
    uint32_t queue_turn_ticks; /* for this many more ticks, the last free place for a fight is kept for the
                                  queue */
    VECTOR(open_challenge) challenges;
    VECTOR(duel_ticket) tickets;
    uint32_t max_fights, content_version;
    size_t replay_bytes; /* of the duels that have finished in this tick */
    bool in_maintenance;
    duel_output gathering, published;
    workers *workers;
    VECTOR(router *) routers; /* one for each thread */
};

/* duels.c: the lists, and each tick's round of them. */

/* Ties the two to a new duel, out of the queue and every challenge. Give it a phase next. */
duel *duel_create(game *g, player *first, player *second);
/* In the order of ids, for one that has a fight; otherwise at the end. */
void duel_list_add(duel_list *list, duel *d);
/* The rest keep their order. */
void duel_list_remove(duel_list *list, const duel *d);
/* Call it after a change of phase: moves the duel to that phase's list. */
void duel_move_to_phase_list(game *g, duel *d);
/* For a duel that has no running fight: tells its two players of its phase. */
void duel_tell_players(game *g, const duel *d);
bool duels_can_begin(const game *g);
/* Needs duels_can_begin(). */
void duel_take_ticket(game *g, duel *d);
/* Frees the players. Without a result, it is cancelled. */
void duel_close(game *g, duel *d);

/* away.c: players leaving the world for a fight, what the fight does to them, and their return. */

/* Takes both out of the world, and opens their fight in `phase`. `start` has what each brings. */
void duel_begin(game *g, duel *d, duel_phase phase, fight_start *start);
/* One tick of a duel that has a fight, in two parts. The first changes nothing but the duel and its fight, so
 * any thread may run it. The second brings what came of that into the world, and may close the duel. */
void duel_play(const game *g, duel *d, router *scratch);
void duel_settle(game *g, duel *d);
/* For a duel that has a fight and closes. */
void duel_bring_back(game *g, const duel *d);

/* arenas.c: the world's arenas as templates, and as places where fights are shown. */

/* For a new fight: the one that the fewest use. Content must have one. */
const arena_definition *arenas_take(game *g);
/* For a duel that closes. */
void arenas_release(game *g, duel *d);
/* Gives each vacant arena a fight to show, and the world a featured duel. */
void arenas_fill(game *g);

/* control.c */

/* Before each tick of the fight. */
void duel_note_tick(duel *d);

/* queue.c */

void queue_remove(game *g, player *p);
/* Once a tick: closes the gaps, so that each player knows its place. */
void queue_advance(game *g);
/* Whether a challenge may begin its fight now, with `ahead` others waiting before it. If this returns true,
 * the caller must begin the fight, and the queue gets the next turn. */
bool queue_admits_challenge(game *g, uint32_t ahead);

/* challenge.c: from a challenge to its confirmation. */

void challenges_expire(game *g);
/* Drops the challenges from and to the player. */
void challenges_forget(game *g, const player *p);
/* One tick of a duel whose terms are being agreed on, and of a confirmed one that waits for room. */
void challenge_review(game *g, duel *d);
void challenge_wait(game *g, duel *d);

/* stakes.c */

void stakes_escrow(game *g, duel *d);
/* Pays any escrow to a side, or back to its owners for DUEL_NO_WINNER. */
void stakes_settle(game *g, duel *d, int winner);
