/* One tick's thinking of a ladder bot, which the files of this folder share. Private. */
#pragma once

#include "game/game.h"
#include "tactics/choices.h"
#include "tactics/ladder/judgement.h"

typedef struct {
    const ladder_player *who;
    const ladder_notes *notes;
    random_stream *random;
    const content *content;
    const duel_plan *plan;
    const roll_rules *rolls;
    fight_view view; /* updated as orders are given, in the fields that later orders depend on */
    orders orders;

    /* The chance of each type for the opponent's next attack. All are 0 if none can come in this tick. */
    double attack_odds[CHOICE_COUNT];
    combat_profile opponent;
} turn;

static inline bool knows(const turn *t, uint32_t skill)
{
    return t->who->skills & skill;
}

/* reading.c */

/* Draws an attack type, with a chance in proportion to its worth raised to `exponent`. NO_ATTACK_TYPE if none
 * is worth anything. */
attack_type choose_by_worth(random_stream *r, const double worth[ATTACK_TYPE_COUNT], int exponent);
/* Sets `attack_odds` and `opponent`. */
void read_opponent(turn *t);

/* supplies.c */

void order_food_and_potions(turn *t);
void order_self_spells(turn *t);
bool has_healing(const turn *t);

/* prayers.c */

/* The share of a hit that the best protection of this fight stops. */
double protection_share(const turn *t, attack_type type);
prayer_set offensive_prayers(const turn *t, attack_type type);
void order_prayers_for(turn *t, attack_type type);

/* gear.c */

/* The best that it has for each slot beside `gear[SLOT_WEAPON]`, for an attack that uses `bonus`, or with
 * BONUS_COUNT for defense alone. */
void choose_armour(const turn *t, bonus_type bonus, symbol gear[SLOT_COUNT]);
void order_armour(turn *t, const symbol gear[SLOT_COUNT]);

/* attacks.c */

typedef struct {
    symbol gear[SLOT_COUNT];
    symbol spell;
    combat_style style;
    attack_type type;
    bool special;
    double worth; /* in damage a tick; 0 if there is no such attack */
} attack_choice;

/* Its next attack. While the cooldown runs, that can only be a special attack that needs none. */
attack_choice choose_attack(turn *t);
void order_attack(turn *t, const attack_choice *a);
