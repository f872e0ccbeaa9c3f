/* Buying and selling. A shop's stock is no holding: items are created when bought and destroyed when sold. */
#include "game/items/items.h"
#include "game/state/state.h"

/* What a player hands over and what it gets. All of it happens, or none. */
typedef struct {
    symbol paid, received;
    int64_t paid_quantity, received_quantity;
} deal;

static const shop_ware *find_ware(const shop_definition *shop, symbol item)
{
    for (uint32_t i = 0; shop && i < shop->offers.count; i++)
        if (shop->offers.items[i].item == item)
            return &shop->offers.items[i];
    return NULL;
}

static shop_stock *find_stock(const game *g, symbol shop, symbol item)
{
    for (uint32_t i = 0; i < g->shop_stocks.count; i++)
        if (g->shop_stocks.items[i].shop == shop && g->shop_stocks.items[i].item == item)
            return &g->shop_stocks.items[i];
    return NULL;
}

static int32_t stock_of(const game *g, const shop_definition *shop, const shop_ware *ware)
{
    const shop_stock *lack = find_stock(g, shop->id, ware->item);
    return lack ? lack->stock : ware->stock;
}

bool shop_has_changed(const game *g, symbol shop)
{
    for (uint32_t i = 0; i < g->changed_shops.count; i++)
        if (g->changed_shops.items[i] == shop)
            return true;
    return false;
}

static void change_stock(game *g, symbol shop, const shop_ware *ware, int64_t change)
{
    if (!ware || ware->stock == STOCK_UNLIMITED)
        return;
    shop_stock *lack = find_stock(g, shop, ware->item);
    if (!lack) {
        lack = vector_push(&g->shop_stocks);
        *lack = (shop_stock){shop, ware->item, ware->stock, g->now + (uint32_t)ware->restock_ticks};
    }
    lack->stock = (int32_t)LESSER(lack->stock + change, ware->stock);
    if (lack->stock == ware->stock)
        vector_remove_swap(&g->shop_stocks, (uint32_t)(lack - g->shop_stocks.items));
    if (!shop_has_changed(g, shop))
        *vector_push(&g->changed_shops) = shop;
}

static const shop_ware *ware_of(const game *g, const shop_stock *lack)
{
    return find_ware(content_shop(g->content, lack->shop), lack->item);
}

void shops_timers_run(game *g)
{
    for (uint32_t i = g->shop_stocks.count; i-- > 0;) {
        shop_stock *lack = &g->shop_stocks.items[i];
        const shop_ware *ware = tick_reached(g, lack->restock_tick) ? ware_of(g, lack) : NULL;
        if (!ware || ware->restock_ticks == 0)
            continue;
        lack->restock_tick = g->now + (uint32_t)ware->restock_ticks;
        change_stock(g, lack->shop, ware, 1);
    }
}

void shops_reload(game *g)
{
    for (uint32_t i = g->shop_stocks.count; i-- > 0;) {
        const shop_ware *ware = ware_of(g, &g->shop_stocks.items[i]);
        if (!ware || ware->stock <= g->shop_stocks.items[i].stock)
            vector_remove_swap(&g->shop_stocks, i);
    }
}

const shop_definition *player_shop(const player *p)
{
    return p->window.kind == WINDOW_SHOP ? content_shop(p->game->content, p->window.shop) : NULL;
}

int32_t player_shop_stock(const player *p, uint32_t ware)
{
    const shop_definition *shop = player_shop(p);
    assert(shop && ware < shop->offers.count);
    return stock_of(p->game, shop, &shop->offers.items[ware]);
}

/* Paying can free the slot that the goods need. */
static refusal deal_check_room(const game *g, const player *p, deal t)
{
    item_amount slots[INVENTORY_SLOTS_MAX];
    memcpy(slots, p->character.inventory, sizeof slots);
    slots_take(slots, t.paid, t.paid_quantity);
    if (slots_add(g, slots, t.received, t.received_quantity, 0) == t.received_quantity)
        return ACCEPTED;
    return slots_shortfall(g, slots, t.received, t.received_quantity);
}

static void deal_apply(game *g, player *p, deal t, ledger_reason reason)
{
    inventory_consume(g, p, t.paid, t.paid_quantity, reason);
    UNUSED int64_t added = inventory_add(g, p, t.received, t.received_quantity);
    assert(added == t.received_quantity);
    ledger_count(g, t.received, reason, t.received_quantity);
    item_move_record(g, MOVE_SHOP, p, NULL, t.paid, t.paid_quantity);
    item_move_record(g, MOVE_SHOP, NULL, p, t.received, t.received_quantity);
}

static deal purchase(const game *g, const shop_ware *ware, const command *c)
{
    int64_t quantity = GREATER(c->quantity, 1);
    return (deal){g->content->coins, c->item, quantity * ware->price, quantity};
}

static deal sale(const game *g, const shop_definition *shop, const command *c)
{
    int64_t quantity = GREATER(c->quantity, 1);
    int64_t price = (int64_t)content_item(g->content, c->item)->value * shop->buy_pct / PERCENT;
    return (deal){c->item, g->content->coins, quantity, quantity * LESSER(price, INT32_MAX)};
}

refusal buy_check(const game *g, const player *p, const command *c)
{
    const shop_definition *shop = player_shop(p);
    if (!shop)
        return REFUSAL_NO_STORE;
    const shop_ware *ware = find_ware(shop, c->item);
    if (!ware)
        return item_missing(g, c->item, REFUSAL_NOT_SOLD);
    deal t = purchase(g, ware, c);
    if (ware->stock != STOCK_UNLIMITED && stock_of(g, shop, ware) < t.received_quantity)
        return REFUSAL_OUT_OF_STOCK;
    if (player_carried(p, t.paid) < t.paid_quantity)
        return REFUSAL_NOT_ENOUGH_COINS;
    return deal_check_room(g, p, t);
}

void buy_apply(game *g, player *p, const command *c)
{
    const shop_ware *ware = find_ware(player_shop(p), c->item);
    assert(ware);
    deal t = purchase(g, ware, c);
    deal_apply(g, p, t, LEDGER_BOUGHT);
    change_stock(g, p->window.shop, ware, -t.received_quantity);
}

refusal sell_check(const game *g, const player *p, const command *c)
{
    const shop_definition *shop = player_shop(p);
    if (!shop)
        return REFUSAL_NO_STORE;
    refusal why = inventory_check_holds(g, p, c->item, c->quantity);
    if (why != ACCEPTED)
        return why;
    if (!shop->buys || c->item == g->content->coins || !content_has_item(g->content, c->item))
        return REFUSAL_NOT_BOUGHT;
    if (!content_item(g->content, c->item)->tradeable)
        return REFUSAL_NOT_TRADEABLE;
    return deal_check_room(g, p, sale(g, shop, c));
}

void sell_apply(game *g, player *p, const command *c)
{
    const shop_definition *shop = player_shop(p);
    assert(shop);
    deal t = sale(g, shop, c);
    deal_apply(g, p, t, LEDGER_SOLD);
    change_stock(g, shop->id, find_ware(shop, c->item), t.paid_quantity);
}
