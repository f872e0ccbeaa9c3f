/* Holds the duel history to the matches that a load run saw end. */
#pragma once

#include "clients/cli/load/duellists.h"

/* Looks for each of `ended` among the duels with that label, and verifies `sample` replays from all through
 * the run. Adds what it found to `figures`. False unless each is stored once and the sample verifies. Sorts
 * `ended`. */
bool stored_matches_check(stack *s, const char *label, ended_matches *ended, size_t sample, json_t *figures,
                          problem *why);
