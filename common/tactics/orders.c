#include "tactics/orders.h"

#include "game/rolls/rolls.h"

bool order_weapon(orders *o, const fight_view *view, symbol weapon)
{
    if (weapon == view->self.gear[SLOT_WEAPON])
        return false;
    order(o, weapon ? (command){.kind = COMMAND_EQUIP, .item = weapon}
                    : (command){.kind = COMMAND_UNEQUIP, .slot = SLOT_WEAPON});
    return true;
}

void order_setup_and_attack(orders *o, const fight_view *view, const attack_setup *b)
{
    bool swaps = order_weapon(o, view, b->weapon);
    if (b->arrows != view->self.gear[SLOT_ARROWS])
        order(o, (command){.kind = COMMAND_EQUIP, .item = b->arrows});
    /* A swap clears the spell, and disarms the special attack. */
    if (b->spell != (swaps ? SYMBOL_NONE : view->autocast))
        order(o, (command){.kind = COMMAND_SET_AUTOCAST, .spell = b->spell});
    if (!b->spell && (swaps || b->style != view->style))
        order(o, (command){.kind = COMMAND_SET_STYLE, .style = b->style});
    if (b->special != (view->special_armed && !swaps))
        order(o, (command){.kind = COMMAND_SET_SPECIAL, .on = b->special});
    if (!view->self.attacking)
        order(o, (command){.kind = COMMAND_ATTACK, .target = view->opponent.id});
}

void order_prayer_set(orders *o, const fight_view *view, const content *c, prayer_set wanted)
{
    prayer_set unwanted = view->self.prayers & ~wanted;
    for (prayer_set rest = wanted & ~view->self.prayers; rest; rest &= rest - 1) {
        const prayer_definition *prayer = prayers_first(c, rest);
        order(o, (command){.kind = COMMAND_SET_PRAYER, .prayer = prayer->id, .on = true});
        unwanted &= ~prayer->conflicts;
    }
    for (; unwanted; unwanted &= unwanted - 1)
        order(o, (command){.kind = COMMAND_SET_PRAYER, .prayer = prayers_first(c, unwanted)->id});
}

void order_run_without_retaliation(orders *o, const fight_view *view)
{
    if (!view->running && !view->terms.no_movement)
        order(o, (command){.kind = COMMAND_SET_RUN, .on = true});
    if (view->auto_retaliate)
        order(o, (command){.kind = COMMAND_SET_AUTO_RETALIATE, .on = false});
}
