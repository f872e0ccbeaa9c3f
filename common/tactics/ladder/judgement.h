/* How the ladder's bots read an opponent and judge items and tiles. A policy's features and actions use the
 * same. */
#pragma once

#include "game/game.h"
#include "tactics/ladder/ladder.h"

static inline bool has_status(const fighter_look *fighter, status_type type)
{
    return fighter->statuses >> type & 1U;
}

/* Call it once a tick. `self` and `opponent` are the view's two fighters: swapped, they give the notes that
 * the opponent could keep. */
void notes_take(ladder_notes *notes, const fight_view *view, const fighter_look *self,
                const fighter_look *opponent, const content *c);
/* The chance of each choice. `possible` has 1 << choice for those that the opponent has. */
void habit_predict(const habit *h, uint32_t possible, double odds[CHOICE_COUNT]);
/* 1 << attack_type for each that the opponent could launch in this tick. */
uint32_t possible_attacks(const ladder_notes *notes, const fight_view *view, const fighter_look *self,
                          const fighter_look *opponent, const content *c);
/* Whether an attack of that reach could be launched in this tick, after the attacker's steps. */
bool can_close_in(const fight_view *view, const content *c, const fighter_look *attacker,
                  const fighter_look *target, attack_type type, int32_t reach);

/* The nearest tile within a tick's run that is inside the opponent's melee `reach`, or without
 * `wants_in_reach` just outside it. */
tile choose_place(const fight_view *view, const content *c, int32_t reach, bool wants_in_reach);

int32_t protection_pct_of(const prayer_definition *prayer, attack_type type);
/* The attack type that the first protection prayer in the set stops, or NO_ATTACK_TYPE. */
attack_type protected_type(const content *c, prayer_set prayers);

/* For an attack that uses `bonus`, or with BONUS_COUNT for defense alone. `odds` has the chance of each type
 * for the opponent's attack, which in melee uses the bonus `melee`. */
double armour_worth(const item_definition *item, bonus_type bonus, const double odds[ATTACK_TYPE_COUNT],
                    bonus_type melee);
