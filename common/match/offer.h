/* What two sides put forward and must both accept: a duel's stakes, or the goods of a trade. Every change
 * withdraws both acceptances and raises the revision, so that nobody accepts what has just changed. */
#pragma once

#include "content/content.h"
#include "content/pile.h"

enum {
    OFFER_SIDES = 2
};

/* Zeroed, it is empty. The items stay with their owners: an offer only lists them. */
typedef struct {
    item_pile items[OFFER_SIDES];
    bool accepted[OFFER_SIDES];
    uint32_t revision;
} offer;

/* Withdraws both acceptances and raises the revision. Call it when the terms change, or the two go on to the
 * next screen. */
void offer_revise(offer *o);
void offer_set_items(offer *o, int side, const item_pile *items);
/* Gives whether both sides have now accepted. The caller has checked the revision. */
bool offer_accept(offer *o, int side);

/* `inventories` has the INVENTORY_SLOTS_MAX slots of each side. */

/* Whether each side still carries all that it offers, and all of that is still tradeable. */
bool offer_is_covered(const offer *o, const content *c, const item_amount *const inventories[OFFER_SIDES]);
/* Reduces each side's items to what it still carries and can trade, and revises the offer. */
void offer_trim(offer *o, const content *c, const item_amount *const inventories[OFFER_SIDES]);
