/* A policy's numbered actions: which are open to a fighter, and the command that each stands for. The numbers
 * are part of every trained policy, so they never change. */
#pragma once

#include "game/game.h"
#include "tactics/view.h"

enum {
    MOVE_ACTIONS = 8,
    STYLE_ACTIONS = STYLE_LONGRANGE + 1,
    PRAYER_ACTIONS = 5
};

enum {
    ACTION_WAIT,
    ACTION_ATTACK,
    ACTION_EAT,
    ACTION_SWAP_WEAPON,
    ACTION_AUTOCAST,
    ACTION_FIRST_MOVE,
    ACTION_FIRST_STYLE = ACTION_FIRST_MOVE + MOVE_ACTIONS,
    ACTION_FIRST_PRAYER = ACTION_FIRST_STYLE + STYLE_ACTIONS,
    ACTION_COUNT = ACTION_FIRST_PRAYER + PRAYER_ACTIONS,
};

/* The kinds of command that the actions give. */
#define ACTION_COMMAND_KINDS                                                                       \
    (1U << COMMAND_ATTACK | 1U << COMMAND_EAT | 1U << COMMAND_EQUIP | 1U << COMMAND_SET_AUTOCAST | \
     1U << COMMAND_MOVE | 1U << COMMAND_SET_STYLE | 1U << COMMAND_SET_PRAYER)

/* What a fighter's levels open to it, which stays the same through a fight. */
typedef struct {
    const prayer_definition *prayers[PRAYER_ACTIONS]; /* the best for each action, or NULL */
    prayer_set prayers_of_action[PRAYER_ACTIONS];     /* whatever their level */
    uint32_t has_prayer;                              /* 1 << its place in `prayers` */
    const spell_definition *spell;                    /* the best that it has the runes for at the start */
} action_repertoire;

void actions_survey(action_repertoire *out, const fight_view *view, const content *c);

/* One tick's choices. */
typedef struct {
    uint32_t open; /* 1 << action */
    symbol food, weapon;
    int32_t meals, heal;
} action_menu;

/* Sets all of a menu but `open`. It depends only on the inventory. */
void actions_take_stock(action_menu *out, const fight_view *view, const content *c);
/* Sets `open`. `legal_kinds` has 1 << command_kind for what the game would accept now. */
void actions_open(action_menu *out, const action_repertoire *known, const fight_view *view, const content *c,
                  uint64_t legal_kinds);
/* False for ACTION_WAIT and for an action that is not open. */
bool actions_command(uint32_t action, const action_menu *menu, const action_repertoire *known,
                     const fight_view *view, const content *c, command *out);
