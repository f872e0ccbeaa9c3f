/* The offer that two sides must both accept. */
#include "match/match.h"
#include "tests/unit/support/suite.h"

START_TEST(every_change_withdraws_both_acceptances)
{
    item_amount first[INVENTORY_SLOTS_MAX] = {{1, 3}, {2, 1}, {1, 4}};
    item_amount second[INVENTORY_SLOTS_MAX] = {{0}};
    const item_amount *const inventories[] = {first, second};
    offer o = {0};
    ck_assert(!offer_accept(&o, 1));
    offer_set_items(&o, 0, &(item_pile){{{2, 1}, {1, 7}}, 2});
    ck_assert(o.revision == 1 && !offer_accept(&o, 0) && offer_accept(&o, 1));
    ck_assert(offer_is_covered(&o, inventories));

    first[1] = first[2] = (item_amount){0};
    ck_assert(!offer_is_covered(&o, inventories));
    offer_trim(&o, inventories);
    ck_assert(o.revision == 2 && !o.accepted[0] && !o.accepted[1] && offer_is_covered(&o, inventories));
    ck_assert(o.items[0].count == 1 && o.items[0].items[0].item == 1 && o.items[0].items[0].quantity == 3);
}
END_TEST

SUITE("offer", every_change_withdraws_both_acceptances)
