/* The bot that does one thing a tick, chosen by chance. Private. */
#pragma once

#include "tactics/bots.h"

uint32_t random_bot_decide(duel_bot *bot, const fight_view *view, const content *c,
                           command out[TACTICS_COMMANDS_MAX]);
