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

static bool carries(const fight_view *view, const item_amount *wanted)
{
    int64_t missing = wanted->quantity;
    for (const item_amount *stack = view->inventory; stack < view->inventory + INVENTORY_SLOTS_MAX; stack++)
        if (stack->item == wanted->item && (missing -= stack->quantity) <= 0)
            return true;
    return missing <= 0;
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
        if (!weapon_supplies(weapon, rune->item) && !carries(view, rune))
            return false;
    return true;
}

bool view_can_pray(const fight_view *view, const content *c, const prayer_definition *prayer)
{
    return prayer->level <= view->levels[SKILL_PRAYER] &&
           kit_set_has_prayer(content_kit_set(c, view->kit_set), prayer);
}

int32_t view_stat(const fight_view *view, skill_type skill)
{
    if (skill == SKILL_PRAYER)
        return view->prayer_points;
    return skill == SKILL_CONSTITUTION ? view->self.hp : view->levels[skill] + view->self.boosts[skill];
}

int32_t view_stat_after(const fight_view *view, const effect_definition *e, skill_type skill)
{
    int32_t current = view_stat(view, skill);
    int32_t base = view->levels[skill];
    return effect_stat_after(e->type, effect_size(e, e->of == BASIS_CURRENT ? current : base), current, base,
                             1);
}

void view_drink(fight_view *view, const item_definition *potion)
{
    vector_each (e, &potion->effects) {
        for (skill_type skill = 0; skill < SKILL_COUNT; skill++) {
            if (!(e->stats >> skill & 1U) || skill == SKILL_CONSTITUTION)
                continue;
            if (skill == SKILL_PRAYER)
                view->prayer_points = view_stat_after(view, e, skill);
            else
                view->self.boosts[skill] = view_stat_after(view, e, skill) - view->levels[skill];
        }
    }
}

void view_spend_runes(fight_view *view, const content *c, const spell_definition *spell)
{
    const weapon_definition *held = content_weapon(c, view->self.gear[SLOT_WEAPON]);
    vector_each (rune, &spell->runes)
        for (item_amount *stack = view->inventory; stack < view->inventory + INVENTORY_SLOTS_MAX; stack++)
            if (stack->item == rune->item && !weapon_supplies(held, rune->item))
                stack->quantity = GREATER(stack->quantity - rune->quantity, 0);
}

void view_dress(dressed *out, const fight_view *view, const fighter_look *who, const symbol gear[SLOT_COUNT])
{
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        out->levels[which] = GREATER(view->levels[which] + who->boosts[which], 1);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        out->equipment[slot] = (item_amount){gear[slot], gear[slot] != SYMBOL_NONE};
    out->loadout = (loadout){.levels = out->levels, .equipment = out->equipment, .prayers = who->prayers};
}
