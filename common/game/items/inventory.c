/* Slots, stacks and the inventory. */
#include "game/items/items.h"
#include "game/state/state.h"

static int32_t slots_find(const item_amount *slots, symbol item)
{
    for (int32_t i = 0; i < INVENTORY_SLOTS_MAX; i++)
        if (slots[i].item == item)
            return i;
    return -1;
}

int64_t stack_room(const game *g, const item_amount *stack)
{
    return GREATER(g->rules->items.max_stack - stack->quantity, 0);
}

int64_t stack_add(const game *g, item_amount *stack, symbol item, int64_t quantity)
{
    int64_t moved = LESSER(quantity, stack_room(g, stack));
    if (moved > 0)
        *stack = (item_amount){item, stack->quantity + (int32_t)moved};
    return moved;
}

int64_t stack_take(item_amount *stack, int64_t quantity)
{
    int64_t moved = LESSER(quantity, stack->quantity);
    stack->quantity -= (int32_t)moved;
    if (stack->quantity == 0)
        stack->item = SYMBOL_NONE;
    return moved;
}

int64_t slots_add(const game *g, item_amount *slots, symbol item, int64_t quantity, int32_t first_choice)
{
    assert(item != SYMBOL_NONE && quantity >= 0);
    bool stackable = content_item(g->content, item)->stackable;
    int32_t held = stackable ? slots_find(slots, item) : -1;
    if (held >= 0)
        return stack_add(g, &slots[held], item, quantity);
    int64_t moved = 0;
    for (int32_t i = -1; i < g->rules->items.inventory_slots && moved < quantity; i++) {
        item_amount *slot = &slots[i < 0 ? first_choice : i];
        if (slot->item != SYMBOL_NONE)
            continue;
        moved += stack_add(g, slot, item, stackable ? quantity : 1);
        if (stackable)
            break;
    }
    return moved;
}

int64_t slots_take(item_amount *slots, symbol item, int64_t quantity)
{
    int64_t moved = 0;
    for (int32_t i = 0; i < INVENTORY_SLOTS_MAX && moved < quantity; i++)
        if (slots[i].item == item)
            moved += stack_take(&slots[i], quantity - moved);
    return moved;
}

refusal slots_shortfall(const game *g, const item_amount *slots, symbol item, int64_t quantity)
{
    bool overflows = quantity > g->rules->items.max_stack || slots_find(slots, item) >= 0;
    return content_item(g->content, item)->stackable && overflows ? REFUSAL_STACK_FULL
                                                                  : REFUSAL_INVENTORY_FULL;
}

int32_t inventory_find(const player *p, symbol item)
{
    return item == SYMBOL_NONE ? -1 : slots_find(p->character.inventory, item);
}

static int32_t inventory_free_slots(const game *g, const player *p)
{
    int32_t count = 0;
    for (int32_t i = 0; i < g->rules->items.inventory_slots; i++)
        count += p->character.inventory[i].item == SYMBOL_NONE;
    return count;
}

int64_t inventory_room(const game *g, const player *p, symbol item)
{
    if (!content_item(g->content, item)->stackable)
        return inventory_free_slots(g, p);
    int32_t held = inventory_find(p, item);
    if (held >= 0)
        return stack_room(g, &p->character.inventory[held]);
    return inventory_free_slots(g, p) > 0 ? g->rules->items.max_stack : 0;
}

refusal inventory_check_room(const game *g, const player *p, symbol item)
{
    return inventory_room(g, p, item) > 0 ? ACCEPTED : slots_shortfall(g, p->character.inventory, item, 1);
}

int64_t inventory_add(game *g, player *p, symbol item, int64_t quantity)
{
    int64_t moved = slots_add(g, p->character.inventory, item, quantity, 0);
    if (moved > 0)
        player_changed(g, p, PART_INVENTORY);
    return moved;
}

int64_t inventory_take(game *g, player *p, symbol item, int64_t quantity)
{
    int64_t moved = slots_take(p->character.inventory, item, quantity);
    if (moved > 0)
        player_changed(g, p, PART_INVENTORY);
    return moved;
}

void inventory_consume(game *g, player *p, symbol item, int64_t quantity, ledger_reason reason)
{
    UNUSED int64_t taken = inventory_take(g, p, item, quantity);
    assert(taken == quantity);
    ledger_count_use(g, p, item, reason, -quantity);
}

refusal item_missing(const game *g, symbol item, refusal otherwise)
{
    return content_has_item(g->content, item) ? otherwise : REFUSAL_UNKNOWN_ITEM;
}

refusal inventory_check_holds(const game *g, const player *p, symbol item, uint32_t quantity)
{
    if (inventory_find(p, item) < 0)
        return item_missing(g, item, REFUSAL_NO_ITEM);
    return quantity <= 1 || player_carried(p, item) >= quantity ? ACCEPTED : REFUSAL_NOT_ENOUGH;
}

refusal swap_slots_check(const game *g, UNUSED const player *p, const command *c)
{
    uint32_t limit = (uint32_t)g->rules->items.inventory_slots;
    return c->slots[0] < limit && c->slots[1] < limit ? ACCEPTED : REFUSAL_BAD_COMMAND;
}

void swap_slots_apply(game *g, player *p, const command *c)
{
    item_amount *slots = p->character.inventory;
    item_amount first = slots[c->slots[0]];
    slots[c->slots[0]] = slots[c->slots[1]];
    slots[c->slots[1]] = first;
    player_changed(g, p, PART_INVENTORY);
}

refusal inventory_check_offer(const game *g, const player *p, item_amounts entries, item_pile *out)
{
    out->count = 0;
    if (entries.count > INVENTORY_SLOTS_MAX)
        return REFUSAL_STAKE_TOO_LONG;
    vector_each (offered, &entries) {
        if (offered->quantity <= 0)
            return REFUSAL_BAD_COMMAND;
        int64_t carried = offered->item ? player_carried(p, offered->item) : 0;
        if (carried == 0)
            return item_missing(g, offered->item, REFUSAL_NO_ITEM);
        if (!content_item(g->content, offered->item)->tradeable)
            return REFUSAL_NOT_TRADEABLE;
        item_amount *entry = item_pile_entry(out, offered->item);
        if ((int64_t)entry->quantity + offered->quantity > LESSER(carried, INT32_MAX))
            return REFUSAL_NOT_ENOUGH;
        entry->quantity += offered->quantity;
    }
    return ACCEPTED;
}
