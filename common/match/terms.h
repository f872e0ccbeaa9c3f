/* The plain values of a duel: its phases, its endings, the terms that its sides agree on, and a plan. */
#pragma once

#include "base/symbols.h"
#include "content/vocabulary.h"

enum {
    DUEL_SIDES = 2,
    DUEL_NO_WINNER = -1,
    DUEL_NONCE_MAX = 64, /* bytes */
    DUEL_MODEL_MAX = 64, /* bytes */
    DUEL_SECRET_BYTES = 32,
    DUEL_COMMITMENT_BYTES = 32,
};

/* In the order of the protocol's DuelPhase. */
typedef enum {
    DUEL_PHASE_NONE,
    DUEL_PHASE_RULES,
    DUEL_PHASE_STAKES,
    DUEL_PHASE_CONFIRM,
    DUEL_PHASE_WAITING,
    DUEL_PHASE_ANNOUNCEMENT,
    DUEL_PHASE_COUNTDOWN,
    DUEL_PHASE_FIGHTING,
    DUEL_PHASE_RESULT,
    DUEL_PHASE_CLOSED,
} duel_phase;

typedef enum {
    DUEL_REASON_NONE,
    DUEL_REASON_KILL,
    DUEL_REASON_FORFEIT,
    DUEL_REASON_DISCONNECT,
    DUEL_REASON_TIME_LIMIT,
    DUEL_REASON_DOUBLE_KILL,
    DUEL_REASON_CANCELLED,
    DUEL_REASON_TIMEOUT, /* in a match: its bank of time ran out */
    DUEL_REASON_COUNT,
} duel_reason;

typedef struct {
    duel_reason reason; /* DUEL_REASON_NONE while the fight goes on */
    int winner;         /* a side, or DUEL_NO_WINNER */
} duel_result;

/* What the fighters have agreed to do without. Zeroed, it bans nothing. */
typedef struct {
    bool no_attack[ATTACK_TYPE_COUNT];
    bool no_prayer, no_food, no_movement, no_forfeit;
    uint32_t banned_slots; /* 1 << worn_slot */
} duel_terms;

/* In the order of the protocol's Approach. */
typedef enum {
    APPROACH_UNSET,
    APPROACH_BALANCED,
    APPROACH_AGGRESSIVE,
    APPROACH_DEFENSIVE,
    APPROACH_OUTLAST,
    APPROACH_COUNT,
} duel_approach;

/* What the house tactics are to aim for. Zeroed, it leaves every choice to them. */
typedef struct {
    duel_approach approach;
    bool has_style;
    combat_style style;
    bool has_prayer;
    symbol prayer;         /* SYMBOL_NONE to pray not at all */
    int32_t eat_below_pct; /* 0 leaves it to the tactics */
} duel_plan;

/* Whether the terms leave any way to do damage. */
bool duel_terms_can_end(const duel_terms *terms);
/* Whether a nonce or a model's name has at most `most` characters, all printable ASCII. NULL counts as "". */
bool duel_text_is_plain(const char *text, size_t most);
/* "kill", "time_limit"; "" for DUEL_REASON_NONE. */
const char *duel_reason_name(duel_reason reason);
