/* A world's duels, for its host: the queue, challenges, the phases of each duel, and stakes. Players' duel
 * commands go through game_step() like any other. As with the rest of the game, whatever is done between two
 * steps belongs to the coming tick. */
#pragma once

#include "game/fight_proof.h"

enum {
    DUEL_TICKETS_MAX = 16
};

typedef struct {
    const player *player; /* the real character; NULL once the duel has closed */
    entity_id id;
    uint32_t account;
    char name[ACCOUNT_NAME_MAX + 1];
    char model[DUEL_MODEL_MAX + 1];
    char nonce[DUEL_NONCE_MAX + 1];
    bool house;
    bool accepted;
    symbol role, kit;
    item_pile stake;
    item_pile spent; /* of its own items, in a challenge */
    int32_t absent_ticks;
} duel_fighter;

/* For reading, between steps. protocol/duel_message.h turns one into what clients may see. */
typedef struct duel {
    uint32_t id; /* 0 until a challenge is confirmed */
    duel_phase phase;
    uint32_t phase_ends_tick;
    bool scheduled, featured;
    bool in_escrow;
    duel_terms terms;
    uint32_t revision;
    symbol kit_set;
    duel_fighter fighters[DUEL_SIDES];

    /* From the announcement on. The fight has the arena, and the content version of that moment. */
    fight *fight;
    buffer excerpt;
    uint8_t commitment[DUEL_COMMITMENT_BYTES];

    /* Nobody may be shown these two before `revealed`, which waits until `result_tick` is durable. */
    uint8_t secret[DUEL_SECRET_BYTES];
    fight_result result;
    uint32_t result_tick;
    bool revealed;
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
/* While none is chosen, the oldest duel in an arena is featured. */
refusal duels_feature(game *g, uint32_t id);
/* Ends a duel at once. One that has no result yet returns its stakes and leaves no record. */
refusal duels_cancel(game *g, uint32_t id);
/* For a clean stop, before game_evict(). */
void duels_cancel_all(game *g);
/* For maintenance: while closed, running duels go on and no other is started or confirmed. */
void duels_set_closed(game *g, bool closed);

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

/* Whom to show for a player, to itself and to others: while it is in an arena, its copy in the fight, which
 * has the same id and a game and content of its own. `duel`, the claims and the legal commands are always the
 * real player's. */
static inline const player *duel_avatar(const player *p)
{
    const duel *d = p->duel.duel;
    return d && d->fight ? d->fight->fighters[p->duel.side] : p;
}

/* ENTITY_NONE outside a duel. */
static inline entity_id duel_opponent(const player *p)
{
    return p->duel.duel ? p->duel.duel->fighters[!p->duel.side].id : ENTITY_NONE;
}

/* Those from the announcement to the end of the result, oldest first. */
const duel *const *duels_in_arenas(const game *g, uint32_t *count);
/* NULL unless it is in an arena. */
const duel *duels_find(const game *g, uint32_t id);
/* NULL while every arena is empty. */
const duel *duels_featured(const game *g);
/* Those that no duel has or waits for. */
uint32_t duels_free_arenas(const game *g);
uint32_t duel_phase_ticks_left(const game *g, const duel *d);

/* Connected, alive, out of combat and in no duel. */
bool duels_player_is_free(const player *p);
/* The queued players who are free, longest wait first. Returns how many were written. */
size_t duels_queue(const game *g, const player **out, size_t capacity);

typedef struct {
    const player *challenger;
    uint32_t ticks_left;
} duel_invitation;

/* The challenges that wait for this player's answer, oldest first. Returns how many were written. */
size_t duels_invitations(const game *g, const player *p, duel_invitation *out, size_t capacity);
