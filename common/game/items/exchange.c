/* Some items leaving an inventory as others enter it: a trade, a response in a dialogue, a spawn. */
#include "game/items/items.h"
#include "game/state/state.h"

refusal exchange_check(const game *g, const player *p, item_amounts leaving, item_amounts entering)
{
    item_amount slots[INVENTORY_SLOTS_MAX];
    memcpy(slots, p->character.inventory, sizeof slots);
    vector_each (stack, &leaving)
        if (slots_take(slots, stack->item, stack->quantity) < stack->quantity)
            return player_carried(p, stack->item) > 0 ? REFUSAL_NOT_ENOUGH : REFUSAL_NO_ITEM;
    vector_each (stack, &entering)
        if (slots_add(g, slots, stack->item, stack->quantity, 0) < stack->quantity)
            return slots_shortfall(g, slots, stack->item, stack->quantity);
    return ACCEPTED;
}

void exchange_apply(game *g, player *p, item_amounts leaving, item_amounts entering)
{
    vector_each (stack, &leaving) {
        UNUSED int64_t taken = inventory_take(g, p, stack->item, stack->quantity);
        assert(taken == stack->quantity);
    }
    vector_each (stack, &entering) {
        UNUSED int64_t added = inventory_add(g, p, stack->item, stack->quantity);
        assert(added == stack->quantity);
    }
}
