/* The offer that two sides must both accept. */
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

START_TEST(every_change_withdraws_both_acceptances)
{
    const content *c = scene_content();
    symbol coins = scene_symbol("coins");
    symbol shark = scene_symbol("shark");
    item_amount first[INVENTORY_SLOTS_MAX] = {{coins, 3}, {shark, 1}, {coins, 4}};
    item_amount second[INVENTORY_SLOTS_MAX] = {{0}};
    const item_amount *const inventories[] = {first, second};
    offer o = {0};
    ck_assert(!offer_accept(&o, 1));
    offer_set_items(&o, 0, &(item_pile){{{shark, 1}, {coins, 7}}, 2});
    ck_assert(o.revision == 1 && !offer_accept(&o, 0) && offer_accept(&o, 1));
    ck_assert(offer_is_covered(&o, c, inventories));

    first[1] = first[2] = (item_amount){0};
    ck_assert(!offer_is_covered(&o, c, inventories));
    offer_trim(&o, c, inventories);
    ck_assert(o.revision == 2 && !o.accepted[0] && !o.accepted[1] && offer_is_covered(&o, c, inventories));
    ck_assert(o.items[0].count == 1 && o.items[0].items[0].item == coins &&
              o.items[0].items[0].quantity == 3);
}
END_TEST

SUITE("offer", every_change_withdraws_both_acceptances)
