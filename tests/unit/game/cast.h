/* The small casts that the game's tests share. */
#pragma once

#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

/* A player of level 50 in everything on the field, and a dummy due east of it. */
typedef struct {
    scene *s;
    player *ada;
    entity *dummy;
} range;

/* `weapon` may be NULL. A bow comes with 100 bronze arrows. */
range range_new(const char *weapon, int32_t distance);
/* Wind Strike, with runes for 100 casts. */
void learn_wind_strike(scene *s, player *p);
void attack(scene *s, const player *p, const entity *target);
refusal try_item(scene *s, const player *p, command_kind kind, const char *item, uint32_t quantity);
refusal try_prayer(scene *s, const player *p, const char *prayer, bool on);
/* The tick of the attacker's n-th attack, counted from 0. */
uint32_t attack_tick(const scene *s, const entity *attacker, uint32_t n);
/* The damage of all hits that have landed on it. */
int64_t damage_to(const scene *s, const entity *victim);
void kill_player(scene *s, const player *p);
/* Steps until the player has left, and enters it again from its last save. */
player *log_out_and_in(scene *s, player *p);
/* The last step's save of the player, or NULL. */
const character_save *save_of(const scene *s, const player *p);
void assert_pile(const item_pile *pile, const char *wanted);

#define do_item(s, p, kind, item, quantity) ck_assert_refusal(try_item(s, p, kind, item, quantity), ACCEPTED)
#define pray(s, p, prayer) ck_assert_refusal(try_prayer(s, p, prayer, true), ACCEPTED)
