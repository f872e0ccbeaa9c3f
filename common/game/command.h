/* What a player can ask of the game. The protocol's Command says what each kind means. */
#pragma once

#include "content/definitions.h"
#include "game/duel_types.h"
#include "game/refusal.h"

/* Checked against a generation, so the id of something that has gone finds nothing. */
typedef uint32_t entity_id;

enum {
    ENTITY_NONE = 0,
    /* For a content id that was given but is not in the symbol table. SYMBOL_NONE means that none was given.
     */
    SYMBOL_UNKNOWN = UINT16_MAX,
};

/* In the order of the protocol's Command, with the fields that each reads. */
typedef enum {
    COMMAND_MOVE,   /* to */
    COMMAND_ATTACK, /* target */
    COMMAND_STOP,
    COMMAND_EAT,                /* item */
    COMMAND_EQUIP,              /* item */
    COMMAND_UNEQUIP,            /* item, or else slot */
    COMMAND_DROP,               /* item, quantity */
    COMMAND_PICK_UP,            /* target */
    COMMAND_LOOT,               /* target, item, quantity */
    COMMAND_CHAT,               /* text */
    COMMAND_SET_STYLE,          /* style */
    COMMAND_SET_AUTOCAST,       /* spell, defensive */
    COMMAND_SET_PRAYER,         /* prayer, on */
    COMMAND_SET_RUN,            /* on */
    COMMAND_SET_AUTO_RETALIATE, /* on */
    COMMAND_BURY,               /* item */
    COMMAND_SWAP_SLOTS,         /* slots */
    COMMAND_INTERACT,           /* target, option */
    COMMAND_CHOOSE,             /* response */
    COMMAND_CLOSE_SESSION,
    COMMAND_DEPOSIT,  /* item, quantity */
    COMMAND_WITHDRAW, /* item, quantity */
    COMMAND_BUY,      /* item, quantity */
    COMMAND_SELL,     /* item, quantity */
    COMMAND_CLAIM,
    COMMAND_LOGOUT,
    COMMAND_JOIN_QUEUE, /* wishes, text (the model) */
    COMMAND_LEAVE_QUEUE,
    COMMAND_CHALLENGE,      /* target, or else text (a name) */
    COMMAND_SET_DUEL_RULES, /* terms */
    COMMAND_SET_STAKE,      /* stake */
    COMMAND_ACCEPT_DUEL,    /* revision */
    COMMAND_DECLINE_DUEL,
    COMMAND_SET_NONCE, /* text */
    COMMAND_FORFEIT,
    COMMAND_SET_PLAN, /* on, plan */
    COMMAND_KIND_COUNT
} command_kind;

#define COMMAND_BIT(kind) (UINT64_C(1) << (kind))

typedef enum {
    OPTION_ANY,
    OPTION_TALK,
    OPTION_BANK,
    OPTION_STORE,
    OPTION_COUNT /* stands for a word that is none of these */
} interact_option;

/* The game checks every value, and keeps no pointer. */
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
    const char *text; /* may be NULL */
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
        item_amounts stake;
        duel_plan plan;
    };
} command;

/* As in JSON: "pickUp". */
const char *command_name(command_kind kind);
