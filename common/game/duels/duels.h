/* The duels of a world: the queue, challenges, stakes in escrow, players leaving for a fight and coming back,
 * and which fights the world's arenas show. As with the rest of the game, whatever is done between two steps
 * belongs to the coming tick. */
#pragma once

#include "base/workers.h"
#include "game/fight/fight.h"

enum {
    DUEL_TICKETS_MAX = 1024, /* enough for a rush on the queue while store is asked for more ids */
    /* Once a tick's finished duels have this many bytes of replays, the others wait for the next tick. That
     * bounds the tick's time and its batch, however many fights end together. */
    DUEL_REPLAY_BYTES_PER_TICK = 2 << 20,
};

/* For reading, between steps. protocol/duel_message.h turns one into what clients may see. */
typedef struct duel {
    match match;
    fight *fight;                /* from the confirmation or the announcement on; its players are then away */
    player *players[DUEL_SIDES]; /* NULL once it has closed */
    bool shown;                  /* in the world's arena of the same floor, to those who stand by */

    uint64_t kept_by_owner[DUEL_SIDES]; /* COMMAND_BIT() of what a standing plan may no longer send */
    bool in_escrow;
    bool awaits_result;   /* its fight was over after this tick's play, and had none */
    uint32_t result_tick; /* of the world */
    struct duel_list *list;
} duel;

/* What the host hands in. */

/* Each duel uses up one ticket: an id that is never used again, and a secret from the system's random source.
 * Before each step, add as many as are wanted; without one, no duel begins. */
uint32_t duels_tickets_wanted(const game *g);
void duels_add_ticket(game *g, uint32_t id, const uint8_t secret[DUEL_SECRET_BYTES]);

typedef struct {
    entity_id player;  /* queued, or a house agent */
    symbol role;       /* SYMBOL_NONE for the one it wished for, or else one drawn by weight */
    const char *model; /* NULL or "" for the one it declared */
} duel_entrant;

/* Announces a scheduled duel, and gives its id. SYMBOL_NONE draws a kit set by weight. */
refusal duels_start(game *g, symbol kit_set, const duel_entrant entrants[DUEL_SIDES], uint32_t *id);
/* Ends a duel at once. One that has no result yet returns its stakes and leaves no record. */
refusal duels_cancel(game *g, uint32_t id);
/* For a clean stop, before game_evict(). */
void duels_cancel_all(game *g);
/* For maintenance: running duels go on and no other is started or confirmed. */
void duels_set_maintenance(game *g, bool on);
/* For the records of the duels that begin from now on. */
void duels_set_content_version(game *g, uint32_t version);

/* What the host stores with the last step's batch. It lasts until the next step. */

/* Each pair of duel and account at most once. With no items, the stake has been paid out or returned. */
typedef struct {
    uint32_t duel, account;
    item_pile stake;
} duel_escrow;

typedef struct {
    VECTOR(duel_escrow) escrows;
    VECTOR(const duel *) finished; /* see replay_pack() and duel_record_message() */
} duel_output;

const duel_output *duels_output(const game *g);

/* Reading. Pointers are valid until the game is next changed. */

/* ENTITY_NONE outside a duel. */
static inline entity_id duel_opponent(const player *p)
{
    return p->duel.duel ? p->duel.duel->match.sides[!p->duel.side].id : ENTITY_NONE;
}

typedef LIST(duel *const) duel_span;

/* Those from the announcement or the countdown to the end of the result, oldest first. */
duel_span duels_running(const game *g);
/* Confirmed challenges that wait for room. Their players are away too. */
duel_span duels_waiting(const game *g);
/* The running ones that the world's arenas show, one each. The featured duel is among them. */
duel_span duels_shown(const game *g);
/* NULL unless it is running. */
const duel *duels_find(const game *g, uint32_t id);
/* NULL while none is running. */
const duel *duels_featured(const game *g);
/* How many scheduled duels can begin now. At the limit of fights, they and waiting challenges take turns. */
uint32_t duels_room(const game *g);
/* How many of the world's arenas no fight is using. */
uint32_t duels_free_arenas(const game *g);

/* Connected, alive, out of combat and in no duel. */
bool duels_player_is_free(const player *p);
typedef LIST(const player *const) player_span;

/* Longest wait first, those who are not free too. Between steps, one who has just left is NULL. */
player_span duels_queue(const game *g);

/* Whether a command of this kind from a standing plan could undo what the player itself has chosen in its
 * fight. */
bool duels_owner_keeps(const player *p, command_kind kind);

typedef struct {
    const player *challenger;
    uint32_t ticks_left;
} duel_invitation;

/* The challenges that wait for this player's answer, oldest first. Returns how many were written. */
size_t duels_invitations(const game *g, const player *p, duel_invitation *out, size_t capacity);

/* For the rest of the game. */

/* Makes `g->duels`. */
void duels_open(game *g, uint32_t max_fights, workers *threads);
void duels_free(game *g);
/* The phase after deaths. */
void duels_advance(game *g);
/* The player has died in the world, or is about to leave it. It is not away. */
void duels_forget_player(game *g, player *p);
/* The player's command has been accepted. `steers` is its row's flag. */
void duels_note_command(player *p, const command *c, bool steers);

COMMAND_HANDLERS(join_queue);
COMMAND_HANDLERS(leave_queue);
COMMAND_HANDLERS(challenge);
COMMAND_HANDLERS(set_duel_rules);
COMMAND_HANDLERS(set_stake);
COMMAND_HANDLERS(accept_duel);
COMMAND_HANDLERS(decline_duel);
COMMAND_HANDLERS(set_nonce);
COMMAND_HANDLERS(set_plan);
