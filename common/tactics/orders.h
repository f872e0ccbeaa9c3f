/* Putting one tick's commands together. Each of these orders only what the view shows to be needed. Private
 * to the tactics. */
#pragma once

#include "tactics/view.h"

typedef struct {
    command *commands;
    uint32_t count, capacity;
    entity_id player;
} orders;

/* A command that does not fit is dropped. The next tick's view will ask for it again. */
static inline void order(orders *o, command c)
{
    c.player = o->player;
    if (o->count < o->capacity)
        o->commands[o->count++] = c;
}

/* False if it is already held. */
bool order_weapon(orders *o, const fight_view *view, symbol weapon);

typedef struct {
    symbol weapon, arrows, spell;
    combat_style style;
    bool special;
} attack_setup;

/* Switches to that weapon, arrows, spell, style and special attack, and attacks. */
void order_setup_and_attack(orders *o, const fight_view *view, const attack_setup *b);
/* Leaves just these prayers on. */
void order_prayer_set(orders *o, const fight_view *view, const content *c, prayer_set wanted);
/* Turns running on, and auto-retaliate off, which would walk the fighter back to its opponent. */
void order_run_without_retaliation(orders *o, const fight_view *view);
