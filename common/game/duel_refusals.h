/* The rows of game/refusal.h that only duels use. */
#pragma once

#define DUEL_REFUSALS(X) X(NOT_IN_DUEL, "not_in_duel", "You are not in a duel.")
