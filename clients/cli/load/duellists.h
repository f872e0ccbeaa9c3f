/* Plays many matches at once against a stack's gateways. Each duellist plays one match after another, and
 * attacks in every turn. One whose connection is lost connects to the next gateway, and sends its call again.
 */
#pragma once

#include "base/vector.h"
#include "clients/cli/load/measuring.h"
#include "clients/cli/stack.h"
#include "match/terms.h"
#include "tickstone/v1/match.pb-c.h"

typedef struct {
    stack *stack;
    Pb__CreateMatchRequest *terms;
    size_t count;
    const char **tokens;
    size_t account_count;
    uint32_t seconds;
    uint32_t per_hour; /* 0 for no limit */
    bool over_http, binary;
} duellists_plan;

typedef struct {
    uint32_t id;
    bool has_replay;
    char commitment[2 * DUEL_COMMITMENT_BYTES + 1]; /* as it was shown at turn 0 */
} ended_match;

typedef VECTOR(ended_match) ended_matches;

typedef struct {
    /* From the start of the clock, when every duellist has had a match. */
    double seconds;
    uint64_t fought; /* to their end by the rules of the fight */
    uint64_t turns, bytes;
    uint64_t missed_turns; /* ticks that ran without a turn */
    latencies turn_times;

    /* Of the whole run. Matches that are under way at its end are forfeited. */
    uint64_t cancelled, reconnects;
    json_t *errors; /* a count for each code */
    ended_matches ended;
} duellists_tally;

/* Enough that no account has so many matches at once that they are unrated. */
size_t duellists_accounts_for(size_t count);
/* Ends early on SIGINT or SIGTERM. False if they could not all begin. `tally` starts zeroed. */
bool duellists_run(const duellists_plan *plan, duellists_tally *tally, problem *why);
void duellists_tally_free(duellists_tally *tally);
