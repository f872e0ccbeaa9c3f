/* Buying and selling. A store's stock is no holding: items are created when bought and destroyed when sold.
 */
#include "game/items.h"

/* What a player hands over and what it gets. All of it happens, or none. */
typedef struct {
    symbol paid, received;
    int64_t paid_quantity, received_quantity;
} trade;

static const store_offer *find_offer(const store_definition *store, symbol item)
{
    for (uint32_t i = 0; store && i < store->offers.count; i++)
        if (store->offers.items[i].item == item)
            return &store->offers.items[i];
    return NULL;
}

static shortage *find_shortage(const game *g, symbol store, symbol item)
{
    for (uint32_t i = 0; i < g->shortages.count; i++)
        if (g->shortages.items[i].store == store && g->shortages.items[i].item == item)
            return &g->shortages.items[i];
    return NULL;
}

static int32_t stock_of(const game *g, const store_definition *store, const store_offer *offer)
{
    const shortage *lack = find_shortage(g, store->id, offer->item);
    return lack ? lack->stock : offer->stock;
}

bool store_has_changed(const game *g, symbol store)
{
    for (uint32_t i = 0; i < g->changed_stores.count; i++)
        if (g->changed_stores.items[i] == store)
            return true;
    return false;
}

static void change_stock(game *g, symbol store, const store_offer *offer, int64_t change)
{
    if (!offer || offer->stock == STOCK_UNLIMITED)
        return;
    shortage *lack = find_shortage(g, store, offer->item);
    if (!lack) {
        lack = vector_push(&g->shortages);
        *lack = (shortage){store, offer->item, offer->stock, g->now + (uint32_t)offer->restock_ticks};
    }
    lack->stock = (int32_t)LESSER(lack->stock + change, offer->stock);
    if (lack->stock == offer->stock)
        vector_remove_swap(&g->shortages, (uint32_t)(lack - g->shortages.items));
    if (!store_has_changed(g, store))
        *vector_push(&g->changed_stores) = store;
}

static const store_offer *offer_of(const game *g, const shortage *lack)
{
    return find_offer(content_store(g->content, lack->store), lack->item);
}

void stores_timers_run(game *g)
{
    for (uint32_t i = g->shortages.count; i-- > 0;) {
        shortage *lack = &g->shortages.items[i];
        const store_offer *offer = g->now >= lack->restock_tick ? offer_of(g, lack) : NULL;
        if (!offer || offer->restock_ticks == 0)
            continue;
        lack->restock_tick = g->now + (uint32_t)offer->restock_ticks;
        change_stock(g, lack->store, offer, 1);
    }
}

void stores_reload(game *g)
{
    for (uint32_t i = g->shortages.count; i-- > 0;) {
        const store_offer *offer = offer_of(g, &g->shortages.items[i]);
        if (!offer || offer->stock <= g->shortages.items[i].stock)
            vector_remove_swap(&g->shortages, i);
    }
}

const store_definition *player_store(const player *p)
{
    return p->session.kind == SESSION_STORE ? content_store(p->game->content, p->session.store) : NULL;
}

int32_t player_store_stock(const player *p, uint32_t offer)
{
    const store_definition *store = player_store(p);
    assert(store && offer < store->offers.count);
    return stock_of(p->game, store, &store->offers.items[offer]);
}

/* Paying can free the slot that the goods need. */
static refusal trade_check_room(const game *g, const player *p, trade t)
{
    item_amount slots[INVENTORY_SLOTS_MAX];
    memcpy(slots, p->character.inventory, sizeof slots);
    slots_take(slots, t.paid, t.paid_quantity);
    if (slots_add(g, slots, t.received, t.received_quantity, 0) == t.received_quantity)
        return ACCEPTED;
    return slots_shortfall(g, slots, t.received, t.received_quantity);
}

static void trade_apply(game *g, player *p, trade t, ledger_reason reason)
{
    inventory_consume(g, p, t.paid, t.paid_quantity, reason);
    UNUSED int64_t added = inventory_add(g, p, t.received, t.received_quantity);
    assert(added == t.received_quantity);
    ledger_count(g, t.received, reason, t.received_quantity);
}

static trade purchase(const game *g, const store_offer *offer, const command *c)
{
    int64_t quantity = GREATER(c->quantity, 1);
    return (trade){g->content->coins, c->item, quantity * offer->price, quantity};
}

static trade sale(const game *g, const store_definition *store, const command *c)
{
    int64_t quantity = GREATER(c->quantity, 1);
    int64_t price = (int64_t)content_item(g->content, c->item)->value * store->buy_pct / PERCENT;
    return (trade){c->item, g->content->coins, quantity, quantity * LESSER(price, INT32_MAX)};
}

refusal buy_check(const game *g, const player *p, const command *c)
{
    const store_definition *store = player_store(p);
    if (!store)
        return REFUSAL_NO_STORE;
    const store_offer *offer = find_offer(store, c->item);
    if (!offer)
        return item_missing(g, c->item, REFUSAL_NOT_SOLD);
    trade t = purchase(g, offer, c);
    if (offer->stock != STOCK_UNLIMITED && stock_of(g, store, offer) < t.received_quantity)
        return REFUSAL_OUT_OF_STOCK;
    if (player_carried(p, t.paid) < t.paid_quantity)
        return REFUSAL_NOT_ENOUGH_COINS;
    return trade_check_room(g, p, t);
}

void buy_apply(game *g, player *p, const command *c)
{
    const store_offer *offer = find_offer(player_store(p), c->item);
    assert(offer);
    trade t = purchase(g, offer, c);
    trade_apply(g, p, t, LEDGER_BOUGHT);
    change_stock(g, p->session.store, offer, -t.received_quantity);
}

refusal sell_check(const game *g, const player *p, const command *c)
{
    const store_definition *store = player_store(p);
    if (!store)
        return REFUSAL_NO_STORE;
    refusal why = inventory_check_holds(g, p, c->item, c->quantity);
    if (why != ACCEPTED)
        return why;
    if (!store->buys || c->item == g->content->coins || !content_has_item(g->content, c->item))
        return REFUSAL_NOT_BOUGHT;
    if (!content_item(g->content, c->item)->tradeable)
        return REFUSAL_NOT_TRADEABLE;
    return trade_check_room(g, p, sale(g, store, c));
}

void sell_apply(game *g, player *p, const command *c)
{
    const store_definition *store = player_store(p);
    assert(store);
    trade t = sale(g, store, c);
    trade_apply(g, p, t, LEDGER_SOLD);
    change_stock(g, store->id, find_offer(store, c->item), t.paid_quantity);
}
