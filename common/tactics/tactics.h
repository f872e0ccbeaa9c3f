/* How house agents and standing plans fight where one attack type serves (see house_decide()). They keep
 * nothing between ticks: they are a function of what the fighter sees, so they go on unharmed after a restart
 * or a missed tick. */
#pragma once

#include "game/types/types.h"
#include "tactics/view.h"

enum {
    TACTICS_COMMANDS_MAX = 20 /* leaves room in a turn for a taunt, and for what an owner sends */
};

typedef enum {
    TACTICS_OPENING,
    TACTICS_TRADING,
    TACTICS_FINISHING,
    TACTICS_DESPERATE,
    TACTICS_PHASE_COUNT,
} tactics_phase;

/* "opening", "trading", "finishing", "desperate", then NULL. */
extern const char *const tactics_phase_names[];

/* `habits` is an agent's own (agent_definition.tactics), or else content.rules.tactics. */
tactics_phase tactics_phase_of(const fight_view *view, const tactics_rules *habits);

/* Writes the commands to send now, in order, and returns how many: none outside DUEL_PHASE_FIGHTING. `plan`
 * may be NULL, and whatever in it does not suit the fighter is ignored. */
uint32_t tactics_decide(const fight_view *view, const content *c, const tactics_rules *habits,
                        const duel_plan *plan, command out[TACTICS_COMMANDS_MAX]);

/* Gives a fight the coming tick's commands for each side whose habits are not NULL. Both sides decide before
 * either acts, as on a server, so call it before giving the fight any other command of that tick. */
void tactics_play(struct fight *f, const tactics_rules *const habits[DUEL_SIDES]);
