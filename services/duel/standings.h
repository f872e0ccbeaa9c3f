/* What pairing remembers of fighters: their ratings, as store last gave them, and their last opponents. All
 * of it may be forgotten without harm. */
#pragma once

#include "service/bus.h"
#include "services/duel/pairing.h"

typedef struct standings standings;

standings *standings_new(bus *link, bus_peer store);
/* After service_run(). */
void standings_free(standings *s);

/* Once a tick: fills in each candidate's rating and last opponent, and asks store for what is missing or old.
 */
void standings_fill(standings *s, candidates *all);
void standings_met(standings *s, uint32_t first_account, uint32_t second_account);
