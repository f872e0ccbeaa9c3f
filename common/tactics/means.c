#include "tactics/means.h"

#include "content/pile.h"

bool view_can_wear(const fight_view *view, const item_definition *item, worn_slot slot)
{
    return item->slot == slot && !(view->terms.banned_slots & 1U << slot) && levels_allow(view->levels, item);
}

bool view_has_room_to_wield(const fight_view *view, const content *c, symbol weapon)
{
    const symbol *gear = view->self.gear;
    bool needs_room =
        gear[SLOT_WEAPON] && (!weapon || (content_weapon(c, weapon)->two_handed && gear[SLOT_SHIELD]));
    for (int32_t slot = 0; needs_room && slot < c->rules.items.inventory_slots; slot++)
        needs_room = view->inventory[slot].item != SYMBOL_NONE;
    return !needs_room;
}

bool view_can_cast(const fight_view *view, const content *c, const spell_definition *spell,
                   const weapon_definition *weapon)
{
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        if (view->levels[which] + view->self.boosts[which] <
            GREATER(spell->requirements[which], which == SKILL_MAGIC ? spell->level : 0))
            return false;
    if (!kit_set_has_spell(content_kit_set(c, view->kit_set), spell))
        return false;
    vector_each (rune, &spell->runes)
        if (!weapon_supplies(weapon, rune->item) &&
            slots_count(view->inventory, INVENTORY_SLOTS_MAX, rune->item) < rune->quantity)
            return false;
    return true;
}

bool view_can_pray(const fight_view *view, const content *c, const prayer_definition *prayer)
{
    return prayer->level <= view->levels[SKILL_PRAYER] &&
           kit_set_has_prayer(content_kit_set(c, view->kit_set), prayer);
}

void view_dress(dressed *out, const fight_view *view, const fighter_look *who, const symbol gear[SLOT_COUNT])
{
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        out->levels[which] = GREATER(view->levels[which] + who->boosts[which], 1);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        out->equipment[slot] = (item_amount){gear[slot], gear[slot] != SYMBOL_NONE};
    out->loadout = (loadout){.levels = out->levels, .equipment = out->equipment, .prayers = who->prayers};
}
