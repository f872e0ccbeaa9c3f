/* Where a world calls its duels. None of these is called in a fight. Private. */
#pragma once

#include "game/duel.h"
#include "game/state.h"

/* Makes `g->duels`. */
void duels_open(game *g);
void duels_close(game *g);
/* The phase after deaths. */
void duels_advance(game *g);

/* Whether the command is for duels to answer: a duel command, or any command of a parked player. Chat is
 * the world's, except during the fight, whose replay keeps it. */
static inline bool duels_own_command(const player *p, const command *c)
{
    if (c->kind == COMMAND_CHAT)
        return p->body.parked && p->duel.duel->phase == DUEL_PHASE_FIGHTING;
    return p->body.parked || c->kind >= COMMAND_JOIN_QUEUE;
}

refusal duels_check(const game *g, const player *p, const command *c);
/* Called only after duels_check() has accepted the command. */
void duels_apply(game *g, player *p, const command *c);
/* The duel commands that are legal now, as bits; for a parked player, all that are. */
uint64_t duels_legal_commands(const game *g, const player *p);
/* The player has died in the world, or is about to leave it. It is not parked. */
void duels_forget_player(game *g, player *p);
