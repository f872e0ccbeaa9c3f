/* Runs of item stacks: the slots of an inventory, and piles such as a grave's contents or an offer. */
#pragma once

#include "content/definitions.h"

#include <assert.h>

enum {
    HELD_SLOTS_MAX = INVENTORY_SLOTS_MAX + SLOT_COUNT
};

/* How many of an item a run of slots holds. */
static inline int64_t slots_count(const item_amount *slots, size_t count, symbol item)
{
    int64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += slots[i].item == item ? slots[i].quantity : 0;
    return total;
}

/* All that one player can wear and carry, with no empty entries. */
typedef struct {
    item_amount items[HELD_SLOTS_MAX];
    uint32_t count;
} item_pile;

/* The entry of an item, added with a quantity of 0 if the pile lacks it. The pile must have room. */
static inline item_amount *item_pile_entry(item_pile *pile, symbol item)
{
    for (uint32_t i = 0; i < pile->count; i++)
        if (pile->items[i].item == item)
            return &pile->items[i];
    assert(pile->count < COUNT_OF(pile->items));
    pile->items[pile->count] = (item_amount){item, 0};
    return &pile->items[pile->count++];
}
