/* What a world keeps about its duels, and what their files share. Private. */
#pragma once

#include "game/duel_hooks.h"
#include "game/player.h"

typedef VECTOR(duel *) duel_list;

typedef struct {
    uint32_t id;
    uint8_t secret[DUEL_SECRET_BYTES];
} duel_ticket;

/* A challenge that has not been taken up. A player has at most one out. */
typedef struct {
    player *challenger, *target;
    uint32_t expires_tick;
} open_challenge;

struct duel_state {
    /* Each duel is in the list of its phase, which owns it. All are oldest first. A closed duel stays until
     * its arena has rested and no output points to it. */
    duel_list negotiating, waiting, running, closed;
    VECTOR(entity_id) queue;
    VECTOR(open_challenge) challenges;
    VECTOR(duel_ticket) tickets;
    uint32_t chosen_feature;
    bool is_closed;
    duel_output gathering, published;
};

/* A duel points to its players for others to read, and only its own code changes them. */
static inline player *duel_player(const duel *d, int side)
{
    return (player *)d->fighters[side].player;
}

static inline bool duel_is_negotiating(const duel *d)
{
    return d && d->phase >= DUEL_PHASE_RULES && d->phase <= DUEL_PHASE_CONFIRM;
}

/* duel.c: the life of a duel. */

/* Ties the two to a new duel, out of the queue and every challenge. Give it a phase next. */
duel *duel_create(game *g, player *first, player *second);
/* Sets the timer and makes the event. */
void duel_enter_phase(game *g, duel *d, duel_phase phase);
/* Tells of the phase again, with the outcome if it may be shown. */
void duel_publish(game *g, const duel *d);
bool duels_can_begin(const game *g);
/* Needs duels_can_begin(). */
void duel_take_ticket(game *g, duel *d);
/* Frees the fighters. Without a result, it is cancelled. */
void duel_close(game *g, duel *d);
/* NULL if all are taken. */
const arena_definition *duels_vacant_arena(const game *g);

/* duel_arena.c: between the world and a fight. */

void duel_park(game *g, player *p);
void duel_unpark(game *g, player *p);
/* Commits to the fight and brings the parked fighters in. `start` lacks only their ids, names and places. */
void duel_enter_arena(game *g, duel *d, const arena_definition *arena, fight_start *start);
/* One tick of a duel that is in an arena. */
void duel_run(game *g, duel *d);

/* duel_queue.c */

void queue_remove(game *g, player *p);
/* At most `most` printable ASCII characters. */
bool duel_text_is_plain(const char *text, size_t most);
COMMAND_HANDLERS(join_queue);
COMMAND_HANDLERS(leave_queue);

/* challenge.c: from a challenge to its confirmation. */

void challenges_expire(game *g);
/* Drops the challenges from and to the player. */
void challenges_forget(game *g, const player *p);
/* Withdraws the acceptances and gives the terms a new revision, at this step. */
void challenge_revise(game *g, duel *d, duel_phase step);
/* Whether the player is agreeing on terms, and has come as far as this step. */
refusal challenge_check_step(const player *p, duel_phase earliest);
void challenge_review(game *g, duel *d);
/* One tick of a confirmed challenge that needs an arena. */
void challenge_wait(game *g, duel *d);
COMMAND_HANDLERS(challenge);
COMMAND_HANDLERS(set_duel_rules);
COMMAND_HANDLERS(accept_duel);
COMMAND_HANDLERS(decline_duel);

/* challenge_stakes.c */

/* The entry of an item, added with a quantity of 0 if the pile lacks it. The pile must have room. */
item_amount *item_pile_entry(item_pile *pile, symbol item);
bool stakes_are_held(const duel *d);
/* Cuts each stake to what its owner still carries. */
void stakes_trim(duel *d);
void stakes_escrow(game *g, duel *d);
/* Pays any escrow to a side, or back to its owners for DUEL_NO_WINNER. */
void stakes_settle(game *g, duel *d, int winner);
COMMAND_HANDLERS(set_stake);
