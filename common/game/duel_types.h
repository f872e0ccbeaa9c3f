/* The plain values of duels that commands, events and players carry. */
#pragma once

#include "base/symbols.h"
#include "content/terms.h"
#include "grid/tile.h"

enum {
    DUEL_SIDES = 2,
    DUEL_NO_WINNER = -1,
    DUEL_NONCE_MAX = 64, /* bytes */
    DUEL_MODEL_MAX = 64, /* bytes */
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
    DUEL_REASON_COUNT,
} duel_reason;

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
    int32_t eat_below_pct; /* 0 for their choice */
} duel_plan;

/* A player's part in duels. Only game/duel*.c and game/challenge*.c write it, and none of it is saved. */
typedef struct {
    struct duel *duel; /* NULL outside one; the world's duels own it */
    uint8_t side;
    bool queued;
    bool has_plan;
    bool challenging;    /* it waits for another's answer */
    uint32_t challenges; /* how many wait for this player's answer */
    tile return_to;      /* where a parked character is saved */
    duel_plan plan;

    uint32_t queued_tick;
    symbol wished_role, wished_kit_set;
    char model[DUEL_MODEL_MAX + 1];
} player_duel;
