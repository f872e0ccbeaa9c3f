/* A row of the table of commands, for the files of game/commands. */
#pragma once

#include "game/commands/commands.h"
#include "game/state/state.h"

typedef struct command_row command_row;

/* Whether the row's check passes with some values. It need only try those that could. */
typedef bool command_probe(const game *g, const player *p, const command_row *row);

struct command_row {
    const char *name;
    refusal (*check)(const game *g, const player *p, const command *c); /* NULL if the flags say it all */
    void (*apply)(game *g, player *p, const command *c);
    uint32_t flags;
    command_probe *is_legal; /* NULL if some values always pass, or it rests on a target, which is the
                                player's to find */
};

extern const command_row COMMANDS[COMMAND_KIND_LIMIT];

static inline bool command_is_in_engine(const command_row *row, const game *g)
{
    return row->flags / FROM_ENGINE(1) <= g->engine;
}

/* What the flags say of this player, wherever it is. */
static inline refusal command_check_player(const command_row *row, const player *p)
{
    if (p->body.dead && !(row->flags & WHILE_DEAD))
        return REFUSAL_DEAD;
    return p->house && (row->flags & NOT_FOR_HOUSE) ? REFUSAL_HOUSE_AGENT : ACCEPTED;
}

/* The probes are in legal.c. with_X runs the row's check on each X that the player has, and holds if any
 * passes. with_nothing runs it on a zeroed command, with_text on some text, and with_on with `on` set. */
command_probe with_nothing, with_text, with_on, with_potions, with_carried, with_carried_at_shop, with_food,
    with_bones, with_gear, with_worn, with_banked, with_wares, with_prayers;
/* An if_X probe repeats the row's check, except for the part about the target or the revision. */
command_probe if_supplied, if_can_cast, if_free, if_negotiating;

/* These try each response of the open dialogue, the open trade's revision, and all but the other trader. */
command_probe with_responses, with_trade_revision, if_ready_to_trade;

/* chat.c */
COMMAND_HANDLERS(chat);
