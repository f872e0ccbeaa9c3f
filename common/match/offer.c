#include "match/offer.h"

void offer_revise(offer *o)
{
    o->revision++;
    o->accepted[0] = o->accepted[1] = false;
}

void offer_set_items(offer *o, int side, const item_pile *items)
{
    o->items[side] = *items;
    offer_revise(o);
}

bool offer_accept(offer *o, int side)
{
    o->accepted[side] = true;
    return o->accepted[!side];
}

static int32_t covered_quantity(const content *c, item_amount offered, const item_amount *inventory)
{
    if (!content_item(c, offered.item)->tradeable)
        return 0;
    int64_t carried = slots_count(inventory, INVENTORY_SLOTS_MAX, offered.item);
    return (int32_t)LESSER(carried, offered.quantity);
}

bool offer_is_covered(const offer *o, const content *c, const item_amount *const inventories[OFFER_SIDES])
{
    for (int side = 0; side < OFFER_SIDES; side++)
        for (uint32_t i = 0; i < o->items[side].count; i++)
            if (covered_quantity(c, o->items[side].items[i], inventories[side]) <
                o->items[side].items[i].quantity)
                return false;
    return true;
}

void offer_trim(offer *o, const content *c, const item_amount *const inventories[OFFER_SIDES])
{
    for (int side = 0; side < OFFER_SIDES; side++) {
        item_pile *pile = &o->items[side];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < pile->count; i++) {
            item_amount entry = {pile->items[i].item, covered_quantity(c, pile->items[i], inventories[side])};
            if (entry.quantity > 0)
                pile->items[kept++] = entry;
        }
        pile->count = kept;
    }
    offer_revise(o);
}
