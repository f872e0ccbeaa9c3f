/* A duel apart from its fight: its sides, their terms and offer, its phases, its clock and its result. It
 * knows no world, tile or entity. game/fight runs the fight that goes with it. */
#pragma once

#include "base/text.h"
#include "match/conduct.h"
#include "match/offer.h"
#include "match/terms.h"

enum {
    DUEL_LABEL_MAX = 64, /* bytes */
    /* With more open at once, a player could finish its losses first and keep a long run of wins for the end.
     */
    RATED_MATCHES_AT_ONCE_MAX = 8,
};

/* Why a duel with loaned kits does not count on the leaderboards. */
typedef enum {
    DUEL_UNRATED_NONE,
    DUEL_UNRATED_SEED,
    DUEL_UNRATED_MANY_AT_ONCE,
} duel_unrated;

typedef struct {
    uint32_t id; /* of its fighter */
    uint32_t account;
    char name[ACCOUNT_NAME_MAX + 1];
    char model[DUEL_MODEL_MAX + 1];
    char nonce[DUEL_NONCE_MAX + 1];
    bool house;
    symbol role, kit;
    int32_t absent_ticks; /* in a row */
    int32_t bot_rating;   /* of a built-in bot, which is of the house and has no account; 0 if unknown */
    side_conduct conduct;
} match_side;

/* Begin with a zeroed one, fill in the sides, and enter a phase. */
typedef struct {
    uint32_t id; /* 0 until a challenge is confirmed */
    bool scheduled, featured;
    bool world_free; /* what the protocol calls a match */
    bool lockstep;
    duel_unrated unrated;
    uint64_t seed; /* if it is seeded. It is as secret as `secret`. */
    char label[DUEL_LABEL_MAX + 1];
    uint32_t content_version;
    symbol kit_set;
    match_side sides[DUEL_SIDES];
    duel_terms terms;
    offer offer;

    duel_phase phase;
    uint32_t now; /* its own clock: the ticks that it has lasted */
    uint32_t phase_ends_tick;

    uint8_t commitment[DUEL_COMMITMENT_BYTES];
    /* Nobody may be shown these two before `revealed`, which waits until the result is stored. */
    uint8_t secret[DUEL_SECRET_BYTES];
    duel_result result;
    bool revealed;
} match;

/* Sets the phase's timer. One that closes without a result is cancelled. */
void match_enter_phase(match *m, const duel_rules *rules, duel_phase phase);
/* Ends the fight. */
void match_conclude(match *m, const duel_rules *rules, duel_result result);
/* Moves to the next phase if this one's time is up. It is not for the fighting phase, which the fight itself
 * ends. `stored` says that the result is durable. Returns whether the phase changed or the result was
 * revealed. */
bool match_advance(match *m, const duel_rules *rules, bool stored);
/* Call it last, once in each tick. */
void match_end_tick(match *m);

/* Call it for each side once in each tick. Gives whether the side has been disconnected for long enough to
 * lose. */
bool match_note_presence(match *m, const duel_rules *rules, int side, bool connected);

/* The ticks that remain of the phase, after the last one that ran. */
uint32_t match_ticks_left(const match *m);

static inline bool match_is_negotiating(const match *m)
{
    return m->phase >= DUEL_PHASE_RULES && m->phase <= DUEL_PHASE_CONFIRM;
}

/* A nonce counts only between the commitment and the fight: one that the server knew before it committed
 * would prove nothing. */
static inline bool match_takes_nonces(const match *m)
{
    return m->phase == DUEL_PHASE_ANNOUNCEMENT || m->phase == DUEL_PHASE_COUNTDOWN;
}

/* Whether the match's creator chose the seed from which its secret comes. The fight's random stream is then
 * keyed by the secret alone, without nonces. */
static inline bool match_is_seeded(const match *m)
{
    return m->unrated == DUEL_UNRATED_SEED;
}

/* The result as it may be shown now. */
duel_result match_shown_result(const match *m);
/* "" for a draw, and for no result. */
const char *match_winner_name(const match *m, duel_result result);
