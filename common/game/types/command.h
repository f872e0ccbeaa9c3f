/* What a player can ask of the game. The protocol's Command says what each kind means. */
#pragma once

#include "content/definitions.h"
#include "game/types/refusal.h"
#include "grid/tile.h"
#include "match/match.h"
#include "tickstone/v1/command.fields.h"

/* Checked against a generation, so the id of something that has gone finds nothing. */
typedef uint32_t entity_id;

typedef struct game game;
typedef struct player player;

enum {
    ENTITY_NONE = 0,
    /* For a content id that was given but is not in the symbol table. SYMBOL_NONE means that none was given.
     */
    SYMBOL_UNKNOWN = UINT16_MAX,
};

/* The number of its field in the protocol's Command: COMMAND_MOVE, COMMAND_PICK_UP and so on. Those that have
 * a row in game/commands/table.c exist. */
typedef enum command_field command_kind;

enum {
    COMMAND_KIND_LIMIT = 64 /* so that a set of kinds fits one word */
};

#define COMMAND_BIT(kind) (UINT64_C(1) << (kind))

typedef enum {
    OPTION_ANY,
    OPTION_TALK,
    OPTION_BANK,
    OPTION_SHOP,
    OPTION_COUNT /* stands for a word that is none of these */
} interact_option;

/* protocol/commands.c says which field of a message fills which member. The game checks every value, and
 * keeps no pointer. */
typedef struct {
    command_kind kind;
    entity_id player;
    entity_id target;
    union {
        symbol item, spell, prayer;
    };
    union {
        bool on, defensive;
    };
    bool piloted;         /* a standing plan sent it, and not the player */
    uint32_t thinking_ms; /* since the observation that it answers; only for the record of a duel */
    const char *text;     /* may be NULL */
    union {
        tile to;
        uint32_t quantity;
        worn_slot slot;
        combat_style style;
        uint32_t slots[2];
        interact_option option;
        uint32_t response;
        uint32_t revision;
        struct {
            symbol role, kit_set;
        } wishes;
        duel_terms terms;
        item_amounts stake; /* or what is offered in a trade */
        duel_plan plan;
    };
} command;

/* Declares a command's two halves: a check, which changes nothing, and what is done if that passes. */
#define COMMAND_HANDLERS(name)                                              \
    refusal name##_check(const game *g, const player *p, const command *c); \
    void name##_apply(game *g, player *p, const command *c)
