#include "services/duel/pairing.h"

#include <math.h>

/* A tick of waiting is worth this many rating points, so that one whose rating is far from all is still met.
 */
static const double POINTS_PER_WAITED_TICK = 1.0;

static bool is_rematch(const candidate *a, const candidate *b)
{
    return a->last_opponent == b->account || b->last_opponent == a->account;
}

static bool agree_on_kit_set(const candidate *a, const candidate *b)
{
    if (*a->kit_set && *b->kit_set)
        return strcmp(a->kit_set, b->kit_set) == 0;
    return a->house || b->house || (!a->kit_set_is_by_request && !b->kit_set_is_by_request);
}

static bool can_meet(const candidate *seeker, const candidate *other, const pairing_terms *terms)
{
    if (other == seeker || other->paired || !agree_on_kit_set(seeker, other))
        return false;
    if (seeker->house && (seeker->double_number || other->double_number))
        return false;
    if (other->house && !seeker->house && seeker->waited_ticks < terms->house_wait_ticks)
        return false;
    return !is_rematch(seeker, other) || seeker->waited_ticks >= terms->rematch_wait_ticks;
}

static double distance(const candidate *seeker, const candidate *other)
{
    return fabs(seeker->rating - other->rating) - other->waited_ticks * POINTS_PER_WAITED_TICK;
}

static bool is_better(const candidate *seeker, const candidate *a, const candidate *b)
{
    if (is_rematch(seeker, a) != is_rematch(seeker, b))
        return is_rematch(seeker, b);
    if (a->house != b->house)
        return b->house;
    return distance(seeker, a) < distance(seeker, b);
}

static candidate *opponent_for(const candidates *all, const candidate *seeker, const pairing_terms *terms)
{
    candidate *best = NULL;
    vector_each (other, all)
        if ((other->house || !seeker->house) && can_meet(seeker, other, terms) &&
            (!best || is_better(seeker, other, best)))
            best = other;
    return best;
}

/* The one who has waited longest, among those of a kind who have an opponent. */
static bool pair_longest_waiting(candidates *all, bool house, const pairing_terms *terms, candidate *pair[2])
{
    pair[0] = NULL;
    vector_each (seeker, all) {
        if (seeker->paired || seeker->house != house ||
            (pair[0] && seeker->waited_ticks <= pair[0]->waited_ticks))
            continue;
        candidate *opponent = opponent_for(all, seeker, terms);
        if (opponent) {
            pair[0] = seeker;
            pair[1] = opponent;
        }
    }
    if (!pair[0])
        return false;
    pair[0]->paired = pair[1]->paired = true;
    return true;
}

bool pairing_next(candidates *all, const pairing_terms *terms, candidate *pair[2])
{
    if (terms->room == 0)
        return false;
    if (pair_longest_waiting(all, false, terms, pair))
        return true;
    uint32_t idle_house_agents = 0;
    vector_each (c, all)
        idle_house_agents += c->house && !c->paired && !c->double_number;
    return terms->house_duel_wanted && terms->free_arenas > terms->spare_arenas &&
           idle_house_agents >= terms->spare_house_agents + 2 && pair_longest_waiting(all, true, terms, pair);
}

uint32_t pairing_doubles_wanted(const candidates *all, const pairing_terms *terms)
{
    uint32_t players = 0;
    uint32_t agents = 0;
    vector_each (c, all) {
        players += !c->paired && !c->house && c->waited_ticks >= terms->house_wait_ticks;
        agents += !c->paired && c->house && !c->double_number;
    }
    return LESSER(players - LESSER(players, agents), terms->room);
}
