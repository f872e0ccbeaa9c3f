/* What one result does to one rating, so that no arrangement between accounts can raise it. The house and its
 * bots are the anchors: nobody can make them lose. docs/ratings.md explains each rule. */
#pragma once

#include "services/store/history/glicko.h"

enum {
    RATING_RECORD_DUELS = 5, /* against anchors, for an account to have a record of its own */
    RATING_LEAD_MAX = 400,   /* over an opponent, beyond which beating it shows nothing new */
};

typedef struct {
    glicko value;
    glicko proven; /* by the duels against anchors alone */
    uint32_t proven_duels;
} rating;

#define RATING_NEWCOMER ((rating){GLICKO_NEWCOMER, GLICKO_NEWCOMER, 0})

typedef struct {
    rating opponent; /* as it was before the duel */
    bool opponent_is_anchor;
    double score;
    bool struck; /* this side did damage */
} rating_result;

/* Why a rating moved less than Glicko-2 would have it, or not at all. */
typedef enum {
    RATING_MOVED,
    RATING_NO_BLOW,
    RATING_OPPONENT_WITHOUT_RECORD,
    RATING_OPPONENT_TOO_WEAK,
    RATING_AT_PROVEN_RANK,
    RATING_HOUSE, /* players do not move the anchors */
} rating_hold;

rating_hold rating_update(rating *own, const rating_result *result);
/* As a record has it: "no_blow"; "" for RATING_MOVED. */
const char *rating_hold_name(rating_hold hold);

static inline bool rating_has_record(const rating *r)
{
    return r->proven_duels >= RATING_RECORD_DUELS;
}

/* What the rating is almost sure to be above. Leaderboards are in this order. */
static inline double rating_rank(glicko value)
{
    return value.rating - 2 * value.deviation;
}
