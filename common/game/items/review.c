/* Checks a character's items and spell against the current content. An item that content has removed stays
 * where it is and has no effect, so it works again if content brings it back. */
#include "game/effects/effects.h"
#include "game/items/items.h"
#include "game/state/state.h"

static refusal check_worn(const game *g, const player *p, worn_slot slot)
{
    const item_amount *equipment = p->character.equipment;
    const item_definition *item = content_meaning_of(g->content, equipment[slot].item)->item;
    if (!item)
        return ACCEPTED;
    if (item->slot != slot ||
        (slot == SLOT_SHIELD && content_weapon(g->content, equipment[SLOT_WEAPON].item)->two_handed))
        return REFUSAL_NOT_WEARABLE;
    return levels_allow(p->levels, item) ? ACCEPTED : REFUSAL_LEVEL_TOO_LOW;
}

/* How many of the stack one slot cannot hold. */
static int32_t surplus_of(const game *g, item_amount stack)
{
    return content_item(g->content, stack.item)->stackable ? 0 : stack.quantity - 1;
}

static void deliver_anew(game *g, player *p, item_amount *from, int32_t quantity)
{
    symbol item = from->item;
    items_deliver(g, p, item, stack_take(from, quantity));
}

static void review_inventory(game *g, player *p)
{
    for (int32_t i = 0; i < INVENTORY_SLOTS_MAX; i++) {
        item_amount *stack = &p->character.inventory[i];
        int32_t surplus = i < g->rules->items.inventory_slots ? surplus_of(g, *stack) : stack->quantity;
        if (surplus == 0)
            continue;
        deliver_anew(g, p, stack, surplus);
        player_changed(g, p, PART_INVENTORY);
    }
}

/* The weapon comes before the shield, which may stay if the weapon goes. */
static void review_equipment(game *g, player *p)
{
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        item_amount *worn = &p->character.equipment[slot];
        refusal why = check_worn(g, p, slot);
        int32_t surplus = why ? worn->quantity : surplus_of(g, *worn);
        if (surplus == 0)
            continue;
        deliver_anew(g, p, worn, surplus);
        equipment_changed(g, p, why && slot == SLOT_WEAPON);
        if (why)
            player_notify(g, p, why);
    }
}

static void review_spell(game *g, player *p)
{
    const spell_definition *spell = content_spell(g->content, p->character.autocast);
    if (p->character.autocast == SYMBOL_NONE ||
        (spell_is_attack(spell) && spell->level <= p->levels[SKILL_MAGIC]))
        return;
    p->character.autocast = SYMBOL_NONE;
    player_refresh(g, p);
}

void player_review(game *g, player *p)
{
    review_spell(g, p);
    review_inventory(g, p);
    review_equipment(g, p);
}
