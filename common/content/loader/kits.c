/* Checks that the duel kits and the starter kit can be worn, carried and used. */
#include "content/loader/loader.h"

static const char *name_of(const loader *l, symbol id)
{
    return symbols_name(l->content->symbols, id);
}

static void check_levels(loader *l, const char *list, const item_definition *item, const int32_t *levels)
{
    for (size_t i = 0; i < SKILL_COUNT; i++)
        if (levels[i] < item->requirements[i])
            loader_fault_in(l, list, "%s needs %s %d, but the level is %d", name_of(l, item->id),
                            skill_names[i], item->requirements[i], levels[i]);
}

static void check_worn(loader *l, item_amounts worn, const int32_t *levels,
                       const item_definition *slots[SLOT_COUNT])
{
    vector_each (amount, &worn) {
        const item_definition *item = content_item(l->content, amount->item);
        const char *name = name_of(l, item->id);
        if (!item->id)
            continue;
        if (item->slot == SLOT_NONE)
            loader_fault_in(l, "worn", "%s cannot be worn", name);
        else if (slots[item->slot])
            loader_fault_in(l, "worn", "%s and %s need the same slot", name_of(l, slots[item->slot]->id),
                            name);
        else
            slots[item->slot] = item;
        if (amount->quantity > (item->stackable ? l->content->rules.items.max_stack : 1))
            loader_fault_in(l, "worn", "%s does not stack to %d", name, amount->quantity);
        check_levels(l, "worn", item, levels);
    }
    if (slots[SLOT_WEAPON] && slots[SLOT_WEAPON]->weapon.two_handed && slots[SLOT_SHIELD])
        loader_fault_in(l, "worn", "%s needs both hands, so there can be no shield",
                        name_of(l, slots[SLOT_WEAPON]->id));
}

static int64_t total_of(item_amounts amounts, symbol item)
{
    int64_t total = 0;
    vector_each (amount, &amounts)
        total += amount->item == item ? amount->quantity : 0;
    return total;
}

static void check_room(loader *l, const char *list, item_amounts amounts, int32_t slots, bool all_stack)
{
    int64_t needed = 0;
    vector_each (amount, &amounts) {
        needed += all_stack || content_item(l->content, amount->item)->stackable ? 1 : amount->quantity;
        if (total_of(amounts, amount->item) > l->content->rules.items.max_stack)
            loader_fault_in(l, list, "has more of %s than a stack holds", name_of(l, amount->item));
    }
    if (needed > slots)
        loader_fault_in(l, list, "needs %lld slots, but there are %d", (long long)needed, slots);
}

static void check_spell(loader *l, const kit_definition *kit, const weapon_definition *weapon)
{
    const spell_definition *spell = content_spell(l->content, kit->spell);
    if (!spell)
        return;
    if (spell->on_self || !kit_set_has_spell(content_kit_set(l->content, kit->set), spell))
        loader_fault_in(l, "spell", "%s is not among the attack spells of its set", name_of(l, spell->id));
    if (spell->level > kit->levels[SKILL_MAGIC])
        loader_fault_in(l, "spell", "%s needs magic %d, but the level is %d", name_of(l, spell->id),
                        spell->level, kit->levels[SKILL_MAGIC]);
    vector_each (rune, &spell->runes) {
        bool supplied = total_of(kit->carried, rune->item) >= rune->quantity;
        vector_each (endless, &weapon->supplies)
            supplied |= *endless == rune->item;
        if (!supplied)
            loader_fault_in(l, "carried", "lacks the %s for %s", name_of(l, rune->item),
                            name_of(l, spell->id));
    }
}

static void check_kit(loader *l, const kit_definition *kit)
{
    const content *c = l->content;
    const item_definition *slots[SLOT_COUNT] = {0};
    check_worn(l, kit->worn, kit->levels, slots);
    check_room(l, "carried", kit->carried, c->rules.items.inventory_slots, false);
    vector_each (amount, &kit->carried)
        check_levels(l, "carried", content_item(c, amount->item), kit->levels);

    const weapon_definition *weapon =
        slots[SLOT_WEAPON] ? &slots[SLOT_WEAPON]->weapon : &c->bare_hands.weapon;
    const item_definition *arrows = slots[SLOT_ARROWS];
    if (!(weapon->styles & 1U << kit->style))
        loader_fault_in(l, "style", "its weapon has no %s style", combat_style_names[kit->style]);
    if (weapon->attack == ATTACK_RANGED && (!arrows || !weapon_shoots(weapon, arrows)))
        loader_fault_in(l, "worn", "has no arrows that its bow can shoot");
    check_spell(l, kit, weapon);
}

static void check_role(loader *l, const kit_set_definition *set, const role_definition *role)
{
    size_t outside = path_enter(l, name_of(l, role->id));
    for (const role_definition *earlier = set->roles.items; earlier < role; earlier++)
        if (earlier->id == role->id)
            loader_fault(l, "two roles have this id");
    vector_each (kit, &role->kits) {
        size_t mark = path_enter(l, name_of(l, kit->id));
        check_kit(l, kit);
        path_leave(l, mark);
    }
    path_leave(l, outside);
}

void build_kits(loader *l)
{
    const content *c = l->content;
    if (l->unreadable[SECTION_RULES] || l->unreadable[SECTION_ITEMS])
        return;
    vector_each (set, &c->kit_sets) {
        loader_visit(l, SECTION_KIT_SETS, name_of(l, set->id));
        if (loader_entry_is_faulty(l))
            continue;
        vector_each (role, &set->roles)
            check_role(l, set, role);
    }
    loader_visit(l, SECTION_STARTER, "");
    check_worn(l, c->starter.worn, c->rules.skills.start_levels, (const item_definition *[SLOT_COUNT]){0});
    check_room(l, "carried", c->starter.carried, c->rules.items.inventory_slots, false);
    check_room(l, "banked", c->starter.banked, c->rules.items.bank_slots, true);
}
