/* Who fights whom next. Outsiders come first, and everyone meets the nearest rating that is no rematch. */
#pragma once

#include "base/vector.h"

typedef struct {
    uint32_t account;
    uint32_t double_number; /* by which the tick knows a house agent's double; else 0 */
    uint32_t last_opponent; /* an account, or 0 */
    uint32_t waited_ticks;
    double rating;
    bool house;
    const char *kit_set;        /* wished for, or "" */
    bool kit_set_is_by_request; /* no other player is to get it unasked */
    const char *role, *model;
    uint64_t trace; /* of the command that queued it, or 0 */
    bool paired;
} candidate;

typedef VECTOR(candidate) candidates;

typedef struct {
    uint32_t room;        /* for how many more duels */
    uint32_t free_arenas; /* of the world, in which a duel would be shown */
    /* What a duel between two house agents must leave free. */
    uint32_t spare_arenas, spare_house_agents;
    bool house_duel_wanted;
    /* How long an outsider waits for another before a house agent will do, and before a rematch will. */
    uint32_t house_wait_ticks, rematch_wait_ticks;
} pairing_terms;

/* Gives the next pair and marks both, or false if there is none. */
bool pairing_next(candidates *all, const pairing_terms *terms, candidate *pair[2]);
/* Once no pair is left: how many doubles of house agents it would take to give each waiting player a duel. */
uint32_t pairing_doubles_wanted(const candidates *all, const pairing_terms *terms);
