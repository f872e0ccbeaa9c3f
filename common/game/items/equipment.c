/* Wearing and wielding. A change is tried on a copy, so that the check and the change are one rule. */
#include "game/effects/effects.h"
#include "game/items/items.h"

typedef struct {
    item_amount inventory[INVENTORY_SLOTS_MAX];
    item_amount equipment[SLOT_COUNT];
} outfit;

typedef refusal outfit_change(const game *g, const player *p, const command *c, outfit *o);

static void outfit_copy(const player *p, outfit *o)
{
    memcpy(o->inventory, p->character.inventory, sizeof o->inventory);
    memcpy(o->equipment, p->character.equipment, sizeof o->equipment);
}

static refusal take_off(const game *g, outfit *o, worn_slot slot, int32_t first_choice)
{
    item_amount worn = o->equipment[slot];
    if (worn.item == SYMBOL_NONE)
        return ACCEPTED;
    stack_take(&o->equipment[slot], slots_add(g, o->inventory, worn.item, worn.quantity, first_choice));
    if (o->equipment[slot].item == SYMBOL_NONE)
        return ACCEPTED;
    return slots_shortfall(g, o->inventory, worn.item, worn.quantity);
}

static refusal put_on(const game *g, const player *p, const command *c, outfit *o)
{
    const item_definition *item = content_item(g->content, c->item);
    /* A fighter is not given banned items, and "you are not carrying that" would puzzle their owner. */
    if (g->terms.banned_slots >> item->slot & 1U)
        return REFUSAL_DUEL_RULE;
    int32_t from = inventory_find(p, c->item);
    if (from < 0)
        return item_missing(g, c->item, REFUSAL_NO_ITEM);
    if (item->slot == SLOT_NONE)
        return REFUSAL_NOT_WEARABLE;
    if (!levels_allow(p->levels, item))
        return REFUSAL_LEVEL_TOO_LOW;

    outfit_copy(p, o);
    item_amount *carried = &o->inventory[from];
    item_amount *worn = &o->equipment[item->slot];
    if (item->stackable && worn->item == c->item)
        return stack_take(carried, stack_add(g, worn, c->item, carried->quantity)) ? ACCEPTED
                                                                                   : REFUSAL_STACK_FULL;

    int64_t quantity = stack_take(carried, item->stackable ? carried->quantity : 1);
    refusal why = take_off(g, o, item->slot, from);
    *worn = (item_amount){c->item, (int32_t)quantity};
    bool in_hand = item->slot == SLOT_WEAPON || item->slot == SLOT_SHIELD;
    if (why == ACCEPTED && in_hand && content_weapon(g->content, o->equipment[SLOT_WEAPON].item)->two_handed)
        why = take_off(g, o, item->slot == SLOT_WEAPON ? SLOT_SHIELD : SLOT_WEAPON, from);
    return why;
}

static refusal put_away(const game *g, const player *p, const command *c, outfit *o)
{
    const item_amount *equipment = p->character.equipment;
    worn_slot slot = c->slot;
    if (c->item != SYMBOL_NONE) {
        for (slot = 0; slot < SLOT_COUNT && equipment[slot].item != c->item;)
            slot++;
        if (slot == SLOT_COUNT)
            return item_missing(g, c->item, REFUSAL_NOT_WORN);
    }
    if (slot >= SLOT_COUNT)
        return REFUSAL_BAD_COMMAND;
    if (equipment[slot].item == SYMBOL_NONE)
        return REFUSAL_NOT_WORN;
    outfit_copy(p, o);
    refusal why = take_off(g, o, slot, 0);
    /* A stack that fits only in part is split. */
    return o->equipment[slot].quantity < equipment[slot].quantity ? ACCEPTED : why;
}

void equipment_changed(game *g, player *p, bool weapon_swapped)
{
    if (weapon_swapped) {
        p->character.autocast = SYMBOL_NONE;
        p->special_armed = false;
    }
    player_changed(g, p, PART_EQUIPMENT | PART_LOOK);
    player_refresh(g, p);
}

static void change_outfit(game *g, player *p, const command *c, outfit_change *change)
{
    outfit o = {0};
    if (change(g, p, c, &o) != ACCEPTED)
        abort();
    bool weapon_swapped = o.equipment[SLOT_WEAPON].item != p->character.equipment[SLOT_WEAPON].item;
    memcpy(p->character.inventory, o.inventory, sizeof o.inventory);
    memcpy(p->character.equipment, o.equipment, sizeof o.equipment);
    player_changed(g, p, PART_INVENTORY);
    equipment_changed(g, p, weapon_swapped);
}

refusal equip_check(const game *g, const player *p, const command *c)
{
    outfit o;
    return put_on(g, p, c, &o);
}

void equip_apply(game *g, player *p, const command *c)
{
    change_outfit(g, p, c, put_on);
}

refusal unequip_check(const game *g, const player *p, const command *c)
{
    outfit o;
    return put_away(g, p, c, &o);
}

void unequip_apply(game *g, player *p, const command *c)
{
    change_outfit(g, p, c, put_away);
}
