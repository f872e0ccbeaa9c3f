/* What the files of the text view share. */
#pragma once

#include "game/game.h"
#include "tactics/means.h"
#include "text_view/text_view.h"

/* An update, and what a fighter can know from it. */
typedef struct {
    const content *content;
    const Pb__Update *update;
    bool has_fight; /* otherwise `view` is empty */
    fight_view view;
} sight;

void sight_take(sight *s, const content *c, const Pb__Update *update);

/* A list that is being written into a sentence. `opening` comes before the first, and `between` between two.
 */
typedef struct {
    buffer *out;
    const char *opening, *between;
    uint32_t count;
} listing;

void listing_add(listing *l, const char *format, ...) PRINTF_LIKE(2, 3);
/* Writes `closing` if there was any item. */
void listing_end(const listing *l, const char *closing);

/* The word for a skill in a turn: constitution is "hp". */
const char *stat_word(skill_type skill);
/* Bonuses against the three attack types. Melee's is the mean of stab, slash and crush. */
void bonuses_by_type(const int32_t bonuses[BONUS_COUNT], int32_t out[ATTACK_TYPE_COUNT]);

/* Verbs: verbs.c. */

typedef enum {
    TAKES_NOTHING,
    TAKES_SWITCH, /* on, off, or nothing for on */
    TAKES_TILE,
    TAKES_TICKS,
    TAKES_STYLE,
    /* These take ids of the content. */
    TAKES_FOOD,
    TAKES_POTION,
    TAKES_GEAR,
    TAKES_PRAYER,
    TAKES_SPELL,
    TAKES_ATTACK_SPELL,
} verb_argument;

typedef struct {
    const char *word;
    const char *synonyms[2];
    command_kind kind; /* 0 for `wait`, which is no command of the game */
    verb_argument takes;
    bool undoes;    /* it takes off or switches off */
    bool lists_ids; /* a turn spells out the ids that fit */
    const char *arguments, *meaning;
} verb;

/* Ends with a row that has no word. */
extern const verb VERBS[];

/* Whether the id is of the sort that the verb takes, whoever has it. */
bool verb_takes_id(const verb *v, const content *c, symbol id);
/* Adds the ids or styles that the fighter could give the verb now. */
void verb_list_choices(const verb *v, const sight *s, listing *l);
void verbs_write_legal(buffer *out, const sight *s);
/* A command as a line of an answer would give it, with no line end. */
void verbs_write_command(buffer *out, const content *c, const Pb__Command *message);

/* Effects in words: effects.c. */

typedef enum {
    ACTS_IN_ATTACK,  /* a special, or a spell on the opponent */
    ACTS_WHILE_HELD, /* gear and prayers */
    ACTS_ON_USER,    /* supplies, and spells on oneself: even what harms is the user's */
} effect_occasion;

void effects_describe(listing *l, const content *c, effect_list effects, effect_occasion occasion);

/* What the update's events did to the two fighters: history.c. */
void history_write(buffer *out, const sight *s);

/* Reading an answer: line.c reads one line, answer_json.c a JSON value, and answer.c decides which lines
 * count. */

typedef struct {
    const sight *sight;
    region *memory;
    Pb__Command *commands[TEXT_ANSWER_COMMANDS_MAX];
    uint32_t count;
    uint32_t ticks; /* 0 until the answer says */
} draft_turn;

typedef enum {
    LINE_READ,
    LINE_NO_VERB, /* it does not begin with one */
    LINE_BROKEN,
} line_verdict;

/* Adds the line's commands. Unless the line is read, the draft is left as it was, and `why` is set. */
line_verdict line_read(draft_turn *draft, const char *line, problem *why);
/* Adds those of the JSON value at the start of `text`, and gives its size: 0 if it cannot be read. */
size_t answer_read_json(draft_turn *draft, const char *text, size_t size, problem *why);
bool draft_add(draft_turn *draft, Pb__Command *message, problem *why);
bool draft_wait(draft_turn *draft, int64_t ticks, problem *why);
