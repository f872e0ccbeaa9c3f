/* The ladder's bots. They are one player with a set of skills, and each has one skill more than the one
 * below. They know no item, spell or prayer by its id: they go by what content says that each does. */
#pragma once

#include "base/random.h"
#include "tactics/tactics.h"

/* With none of these, a bot attacks and eats. */
enum {
    KNOWS_BOOSTS = 1 << 0,    /* potions and offensive prayers */
    KNOWS_OVERHEADS = 1 << 1, /* it prays against the attack that it expects */
    KNOWS_SWITCHES = 1 << 2,  /* it attacks with what it expects no prayer against, and dresses for it */
    KNOWS_DISTANCE = 1 << 3,  /* it freezes, and keeps out of a frozen opponent's reach */
    KNOWS_FINISHES = 1 << 4,  /* special attacks, vengeance, and several things eaten in one tick */
};

/* The skills of a rung, from 1. */
#define LADDER_SKILLS(rung) ((1U << ((rung)-1)) - 1)

enum {
    LADDER_RUNGS = 6
};

typedef struct {
    uint32_t skills;
    /* To measure what a fixed habit costs: 1 << attack_type for each that it never uses, or never prays
     * against. */
    uint32_t shunned_attacks, shunned_overheads;
} ladder_player;

enum {
    /* An attack type, or the one that an overhead protects from, or else this. */
    NO_ATTACK_TYPE = ATTACK_TYPE_COUNT,
    CHOICE_COUNT = ATTACK_TYPE_COUNT + 1
};

/* How the opponent has made one kind of choice. The counts fade, so that a change of habit is noticed. */
typedef struct {
    float answers[CHOICE_COUNT][CHOICE_COUNT]; /* by what the bot was showing, and then by the choice */
    float kept;                                /* choices that were what the opponent was already showing */
    uint8_t own_cue, opponent_cue;             /* what each showed in the last view */
} habit;

/* What a bot has noticed in this fight. Zeroed, it knows nothing. */
typedef struct {
    /* Each is kept apart for the times when the attacker is frozen, and so has other choices. */
    habit attacks[2];   /* in answer to the bot's overhead */
    habit overheads[2]; /* in answer to the bot's attack type */
    bool was_frozen, opponent_was_frozen;
    int32_t next_view_tick;
    int32_t opponent_ready_tick;                 /* the earliest that it can attack again */
    int32_t opponent_reaches[ATTACK_TYPE_COUNT]; /* the usual ones, or the longest that it has shown */
} ladder_notes;

/* As tactics_decide(), for a view in DUEL_PHASE_FIGHTING. `plan` may be NULL. */
uint32_t ladder_decide(const ladder_player *who, ladder_notes *notes, random_stream *r,
                       const fight_view *view, const content *c, const duel_plan *plan,
                       command out[TACTICS_COMMANDS_MAX]);
