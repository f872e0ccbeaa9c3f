/* What pairing remembers of fighters: their ratings, as store last gave them, and their last opponents. All
 * of it may be forgotten without harm. */
#pragma once

#include "service/bus.h"
#include "services/duel/pairing.h"

typedef struct ratings ratings;

ratings *ratings_new(bus *b, bus_peer store);
/* After service_run(). */
void ratings_free(ratings *s);

/* Once a tick: fills in each candidate's rating and last opponent, and asks store for what is missing or old.
 */
void ratings_fill(ratings *s, candidates *all);
void ratings_met(ratings *s, uint32_t first_account, uint32_t second_account);
