/* One match, as a host or the Python package runs it: its terms, its sides' turns, and their clocks. It has
 * no socket or timer. The caller tells it the time, which decides only who runs out of it: the same seed and
 * turns give the same fight.
 *
 * A turn is held, unread, until its tick runs, so nothing that either side can see depends on it before then.
 */
#pragma once

#include "game/game.h"
#include "tactics/bots.h"
#include "tickstone/v1/duel.pb-c.h"
#include "tickstone/v1/match.pb-c.h"

enum {
    TURN_COMMANDS_MAX = 64,
    TURN_BYTES_MAX = 8192, /* packed */
    TURN_TICKS_MAX = 100000,
    DEFAULT_TURN_MS = 30000,
    DEFAULT_BANK_MS = 120000,
    SPECTATOR = DUEL_SIDES, /* a viewer is side 0, side 1 or this */
};

typedef struct {
    uint32_t tick_ms;
    uint32_t max_turn_ms, max_bank_ms;
} bout_limits;

typedef struct {
    const char *code; /* static */
    problem why;
} bout_error;

typedef struct {
    duel_bot bot; /* its `kind` is NULL if an account plays this side */
    bool muted, barred;
    bool role_is_drawn;

    bool has_sent;
    uint32_t sent_turn; /* the number that its last turn had */
    uint32_t next_turn; /* the first turn that it has yet to answer */
    uint64_t asked_ms;  /* when the fight reached `next_turn` */
    uint32_t bank_ms;
    uint32_t thinking_ms; /* that it took over the held turn */
    buffer held;          /* the packed turn that waits for its tick */
    buffer results;       /* of its last turn that has run, as fields of an Update */
    uint32_t results_tick;
} bout_side;

/* An event, and those who may see it. */
typedef struct {
    uint32_t tick;
    uint32_t end;    /* of its bytes */
    uint8_t viewers; /* 1 << side, and 1 << SPECTATOR */
} logged_event;

typedef struct {
    match match;
    const content *content;
    fight_start start;
    fight *fight; /* from bout_begin() until bout_close() */
    uint32_t ticks;
    uint32_t turn_ms, tick_ms;
    bout_side sides[DUEL_SIDES];
    uint64_t began_ms, next_tick_ms;

    VECTOR(logged_event) event_log;
    uint32_t forgotten_tick; /* the last one whose events are not all kept */
    buffer events;           /* as fields of an Update */
    buffer last[DUEL_SIDES +
                1]; /* once closed: each viewer's last observation, without its events and results */
    bool closed;
} bout;

/* terms.c */

/* Checks the request, and draws kits and dice into a zeroed bout. Unless the request has a seed, they come
 * from `entropy`. The caller then gives the match its id, and the accounts their ids and names. Free it
 * either way. */
bool bout_prepare(bout *b, const Pb__CreateMatchRequest *request, const content *c, const bout_limits *limits,
                  const uint8_t entropy[RANDOM_KEY_BYTES], bout_error *error);
/* Gives a side to a bot, by a name such as "bot:house", or to an account. bout_prepare() seats the second. */
bool bout_seat(bout *b, int side, const char *name, bout_error *error);
bool bout_check_model(const char *model, bout_error *error);
/* The duel with only what both sides knew before it began: no drawn role, no kit. */
Pb__Duel *bout_outline(const bout *b, region *memory);
/* The same as a cancelled duel's record. */
Pb__Duel *bout_cancelled_outline(const bout *b, region *memory);
bool bout_fail(bout_error *error, const char *code, const char *format, ...) PRINTF_LIKE(3, 4);
void bout_free(bout *b);

/* turns.c */

/* Commits to the fight, and asks for turn 0. `scratch` is borrowed, and may be NULL. */
void bout_begin(bout *b, router *scratch, uint64_t now_ms);
bool bout_is_fighting(const bout *b);
/* Whether the side has a turn to send. */
bool bout_asks(const bout *b, int side);
/* Holds a turn until its tick runs. The bout must be fighting. A repeat of the side's last turn is accepted,
 * and changes nothing. */
bool bout_take_turn(bout *b, int side, const Pb__TurnRequest *turn, uint64_t now_ms, bout_error *error);
/* When the next tick of a bout that is fighting is due, unless a turn brings it forward. */
uint64_t bout_due_ms(const bout *b);
/* Runs the next tick. Call it once bout_due_ms() has come. */
void bout_run_tick(bout *b, uint64_t now_ms, region *scratch);
/* Ends a bout that is fighting without a result. */
void bout_cancel(bout *b);

/* observation.c */

/* Notes the events of the tick that has just run. */
void bout_note_events(bout *b);
/* Appends the fields of an Update for a side or the SPECTATOR, with what has happened since turn `after`. */
void bout_observe(const bout *b, int viewer, uint32_t after, region *scratch, buffer *out);
/* Shows the outcome as it was stored, and hands the fight, if there was one, to the caller to free. */
fight *bout_close(bout *b, const Pb__Duel *record, region *scratch);
