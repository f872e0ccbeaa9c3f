#include "services/store/history/rating_rules.h"

#include <math.h>

/* Plain Glicko-2, but for the gains that no result earns. `value` is changed only as far as is allowed. */
static rating_hold play(glicko *value, const rating_result *result)
{
    glicko opponent = result->opponent.value;
    glicko next = glicko_after(*value, &(glicko_game){opponent, result->score}, 1);
    double most = opponent.rating + RATING_LEAD_MAX;
    bool gains = next.rating >= value->rating;
    if (gains && !result->struck)
        return RATING_NO_BLOW;
    if (gains && value->rating >= most)
        return RATING_OPPONENT_TOO_WEAK;
    if (gains)
        next.rating = fmin(next.rating, most);
    *value = next;
    return RATING_MOVED;
}

/* The two may have one owner, so the result can lift a side only to a rank that one of them has proven. */
static rating_hold play_account(rating *own, const rating_result *result)
{
    glicko next = own->value;
    rating_hold hold = play(&next, result);
    if (hold != RATING_MOVED)
        return hold;
    bool gains = next.rating >= own->value.rating;
    /* Nor does a loss count for one who has a record, or fresh accounts could be used to pull it down. */
    if (!rating_has_record(&result->opponent) && (gains || rating_has_record(own)))
        return RATING_OPPONENT_WITHOUT_RECORD;
    double ceiling =
        fmax(rating_rank(own->value), fmax(rating_rank(own->proven), rating_rank(result->opponent.proven)));
    double excess = fmax(rating_rank(next) - ceiling, 0);
    next.rating -= excess;
    if (!gains || next.rating > own->value.rating)
        own->value = next;
    return gains && excess > 0 ? RATING_AT_PROVEN_RANK : RATING_MOVED;
}

rating_hold rating_update(rating *own, const rating_result *result)
{
    if (!result->opponent_is_anchor)
        return play_account(own, result);
    play(&own->proven, result);
    own->proven_duels += result->struck;
    return play(&own->value, result);
}

const char *rating_hold_name(rating_hold hold)
{
    static const char *const NAMES[] = {
        [RATING_MOVED] = "",
        [RATING_NO_BLOW] = "no_blow",
        [RATING_OPPONENT_WITHOUT_RECORD] = "opponent_without_record",
        [RATING_OPPONENT_TOO_WEAK] = "opponent_too_weak",
        [RATING_AT_PROVEN_RANK] = "at_proven_rank",
        [RATING_HOUSE] = "house",
    };
    return NAMES[hold];
}
