/* The game's commands from and to the protocol's Command. */
#pragma once

#include "base/region.h"
#include "content/content.h"
#include "game/types/types.h"
#include "tickstone/v1/command.pb-c.h"

/* Fills all of `out` but its player, with copies in `memory`. Refuses what the game cannot even be asked: no
 * action, Hello, Watch, or an id that the content has never had. `why` then says more, and offers the nearest
 * known id; that search is slow, and NULL skips it. */
refusal command_from_message(const content *c, const Pb__Command *message, region *memory, command *out,
                             problem *why);

/* SYMBOL_NONE for "", and SYMBOL_UNKNOWN for an id that the content has never had. */
symbol command_find_id(const content *c, const char *name);
/* `kind` is the refusal for an unknown item, spell or prayer. */
void command_explain_unknown_id(const content *c, const char *name, refusal kind, problem *why);

/* The result, which has no id, lives in `memory`. */
Pb__Command *command_to_message(const content *c, const command *from, region *memory);
