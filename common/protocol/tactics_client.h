/* The house tactics for a client of the public protocol: updates in, commands out. */
#pragma once

#include "base/region.h"
#include "tactics/bots.h"
#include "tickstone/v1/update.pb-c.h"

/* Brings a view, zeroed at first, up to date with a session's next update, which must not be compact. An
 * opponent that the update leaves out is as it was. Returns whether the player is in an announced duel. */
bool fight_view_update(fight_view *view, const Pb__Update *update, const content *c);

/* house_decide() in messages. `plan` may be NULL. The commands live in `memory`. */
uint32_t fight_view_decide(duel_bot *house, const fight_view *view, const content *c,
                           const tactics_rules *habits, const Pb__Plan *plan, region *memory,
                           Pb__Command *out[TACTICS_COMMANDS_MAX]);
