/* Trade between two players. An offer only lists items, and they change hands in the command that gives the
 * last confirmation. So both characters are saved in one tick, and a trade that ends otherwise has nothing to
 * give back. */
#include "game/items/items.h"
#include "game/state/state.h"

enum {
    TRADE_TILES = 15,
    REQUEST_TICKS = 100,
};

#define INVENTORIES(t) \
    ((const item_amount *[]){(t)->players[0]->character.inventory, (t)->players[1]->character.inventory})

static item_amounts offered_by(const trade *t, int side)
{
    return (item_amounts){t->offer.items[side].items, t->offer.items[side].count};
}

static player *partner_of(const player *p)
{
    return p->trade.open->players[!p->trade.side];
}

refusal trade_check_ready(const player *p)
{
    if (p->house)
        return REFUSAL_HOUSE_AGENT;
    if (p->duel.duel)
        return REFUSAL_IN_DUEL;
    if (p->body.dead)
        return REFUSAL_DEAD;
    if (p->leaving)
        return REFUSAL_NOT_IN_WORLD;
    return p->body.in_combat ? REFUSAL_IN_COMBAT : ACCEPTED;
}

/* Otherwise loot could be handed out of the wilderness to a second account that nobody can attack. */
static bool are_near(const player *a, const player *b)
{
    return entity_distance(&a->body, &b->body) <= TRADE_TILES &&
           (a->body.area == AREA_WILDERNESS) == (b->body.area == AREA_WILDERNESS);
}

static refusal check_pair(const player *p, const player *other)
{
    refusal why = trade_check_ready(p);
    if (why != ACCEPTED)
        return why;
    if (trade_check_ready(other) != ACCEPTED)
        return other->house ? REFUSAL_HOUSE_AGENT : REFUSAL_PLAYER_BUSY;
    return are_near(p, other) ? ACCEPTED : REFUSAL_TRADER_TOO_FAR;
}

/* Requests. */

static bool has_asked(const game *g, const player *asker, const player *p)
{
    return asker && asker->trade.asked == p->body.id && !tick_reached(g, asker->trade.request_ends_tick);
}

const player *trade_requester(const player *p, size_t place)
{
    entity_id id = p->trade.requesters[place];
    const player *asker = id ? player_find(p->game, id) : NULL;
    return has_asked(p->game, asker, p) ? asker : NULL;
}

/* The oldest request leaves the list, but can still be taken up, so a crowd cannot shut out a friend. */
static void ask(game *g, player *p, player *other)
{
    bool is_news = !has_asked(g, p, other);
    p->trade.asked = other->body.id;
    p->trade.request_ends_tick = g->now + REQUEST_TICKS;
    entity_id *listed = other->trade.requesters;
    size_t place = 0;
    while (place < TRADE_REQUESTS_SHOWN - 1 && listed[place] != p->body.id)
        place++;
    memmove(listed + 1, listed, place * sizeof *listed);
    listed[0] = p->body.id;
    if (!is_news)
        return;
    event *e = event_private(g, EVENT_TRADE_REQUESTED, other, p->body.id);
    e->trade_requested.name = output_text(g, p->name);
    e->trade_requested.ticks_left = REQUEST_TICKS;
}

static void open_trade(game *g, player *first, player *second)
{
    trade *t = memory_new(1, sizeof *t);
    t->players[0] = first;
    t->players[1] = second;
    offer_revise(&t->offer);
    for (int side = 0; side < OFFER_SIDES; side++) {
        player *p = t->players[side];
        window_open(g, p, (player_window){.kind = WINDOW_TRADE, .target = t->players[!side]->body.id});
        p->trade.open = t;
        p->trade.side = (uint8_t)side;
        p->trade.asked = ENTITY_NONE;
    }
}

refusal trade_check(const game *g, const player *p, const command *c)
{
    if (p->trade.open)
        return REFUSAL_TRADING;
    const player *other = player_named_by(g, c);
    if (!other)
        return entity_find(g, c->target) ? REFUSAL_WRONG_TARGET : REFUSAL_NOT_IN_WORLD;
    if (other == p)
        return REFUSAL_WRONG_TARGET;
    return other->trade.open ? REFUSAL_PLAYER_BUSY : check_pair(p, other);
}

void trade_apply(game *g, player *p, const command *c)
{
    player *other = player_named_by(g, c);
    if (has_asked(g, other, p))
        open_trade(g, other, p);
    else
        ask(g, p, other);
}

/* Ending. */

static item_amounts output_copy(game *g, item_amounts stacks)
{
    if (stacks.count == 0)
        return (item_amounts){0};
    return (item_amounts){region_copy(&g->out->memory, stacks.items, stacks.count * sizeof *stacks.items),
                          stacks.count};
}

/* Each side is told that it gave what the offer then lists. */
static void end_trade(game *g, trade *t, const char *reason)
{
    for (int side = 0; side < OFFER_SIDES; side++) {
        player *p = t->players[side];
        const player *other = t->players[!side];
        trade_outcome outcome = {output_text(g, other->name), reason, output_copy(g, offered_by(t, side)),
                                 output_copy(g, offered_by(t, !side))};
        event_private(g, EVENT_TRADE_ENDED, p, other->body.id)->trade_ended =
            region_copy(&g->out->memory, &outcome, sizeof outcome);
        p->window = (player_window){0};
        p->trade.open = NULL;
        entity_changed(g, &p->body, PART_WINDOW);
    }
    free(t);
}

void trade_close(game *g, player *p, close_reason why)
{
    trade *t = p->trade.open;
    t->offer = (offer){0};
    end_trade(g, t, close_reason_names[why]);
}

void trades_free(game *g)
{
    vector_each (p, &g->players)
        if ((*p)->trade.side == 0)
            free((*p)->trade.open);
}

refusal decline_trade_check(const game *g, const player *p, UNUSED const command *c)
{
    bool any = p->trade.open || (p->trade.asked && !tick_reached(g, p->trade.request_ends_tick));
    for (size_t i = 0; i < TRADE_REQUESTS_SHOWN; i++)
        any |= trade_requester(p, i) != NULL;
    return any ? ACCEPTED : REFUSAL_NO_TRADE;
}

void decline_trade_apply(game *g, player *p, UNUSED const command *c)
{
    if (p->trade.open) {
        trade_close(g, p, CLOSE_USER_ACTION);
        return;
    }
    p->trade.asked = ENTITY_NONE;
    for (size_t i = 0; i < TRADE_REQUESTS_SHOWN; i++) {
        player *asker = (player *)trade_requester(p, i);
        p->trade.requesters[i] = ENTITY_NONE;
        if (!asker)
            continue;
        asker->trade.asked = ENTITY_NONE;
        player_notify(g, asker, REFUSAL_TRADE_DECLINED);
    }
}

/* The offers. */

static int64_t worth(const game *g, item_amount stack)
{
    return (int64_t)content_item(g->content, stack.item)->value * stack.quantity;
}

/* When the list is full the cheapest entry gives way, so that junk cannot hide what was taken back. */
static void remember_offer(const game *g, item_pile *most, item_amount stack)
{
    if (most->count == COUNT_OF(most->items) && slots_count(most->items, most->count, stack.item) == 0) {
        item_amount *cheapest = most->items;
        for (item_amount *each = most->items; each < most->items + most->count; each++)
            if (worth(g, *each) < worth(g, *cheapest))
                cheapest = each;
        *cheapest = most->items[--most->count];
    }
    item_amount *entry = item_pile_entry(most, stack.item);
    entry->quantity = GREATER(entry->quantity, stack.quantity);
}

item_pile trade_withdrawn(const trade *t, int side)
{
    const item_pile *now = &t->offer.items[side];
    item_pile gone = {0};
    for (uint32_t i = 0; i < t->most_offered[side].count; i++) {
        item_amount stack = t->most_offered[side].items[i];
        stack.quantity -= (int32_t)slots_count(now->items, now->count, stack.item);
        if (stack.quantity > 0)
            gone.items[gone.count++] = stack;
    }
    return gone;
}

static void note_change(const game *g, trade *t, int side, const item_pile *before)
{
    const item_pile *now = &t->offer.items[side];
    bool differs = now->count != before->count;
    for (uint32_t i = 0; i < now->count; i++) {
        differs |= slots_count(before->items, before->count, now->items[i].item) != now->items[i].quantity;
        remember_offer(g, &t->most_offered[side], now->items[i]);
    }
    if (differs)
        t->changed_ticks[side] = g->now;
    t->confirming = false;
}

refusal set_offer_check(const game *g, const player *p, const command *c)
{
    item_pile items;
    return p->trade.open ? inventory_check_offer(g, p, c->stake, &items) : REFUSAL_NO_TRADE;
}

void set_offer_apply(game *g, player *p, const command *c)
{
    trade *t = p->trade.open;
    item_pile before = t->offer.items[p->trade.side];
    item_pile items;
    inventory_check_offer(g, p, c->stake, &items);
    offer_set_items(&t->offer, p->trade.side, &items);
    note_change(g, t, p->trade.side, &before);
}

refusal accept_trade_check(const game *g, const player *p, const command *c)
{
    const trade *t = p->trade.open;
    if (!t)
        return REFUSAL_NO_TRADE;
    /* An earlier command of this tick may have used up an item, which trade_review() has yet to see. */
    if (c->revision != t->offer.revision || !offer_is_covered(&t->offer, g->content, INVENTORIES(t)))
        return REFUSAL_STALE_REVISION;
    item_amounts own = offered_by(t, p->trade.side);
    item_amounts theirs = offered_by(t, !p->trade.side);
    refusal why = check_pair(p, partner_of(p));
    if (why == ACCEPTED)
        why = exchange_check(g, p, own, theirs);
    return why == ACCEPTED && exchange_check(g, partner_of(p), theirs, own) ? REFUSAL_OTHER_FULL : why;
}

static void complete(game *g, trade *t)
{
    for (int side = 0; side < OFFER_SIDES; side++) {
        item_amounts given = offered_by(t, side);
        exchange_apply(g, t->players[side], given, offered_by(t, !side));
        vector_each (stack, &given)
            item_move_record(g, MOVE_TRADE, t->players[side], t->players[!side], stack->item,
                             stack->quantity);
    }
    end_trade(g, t, "completed");
}

void accept_trade_apply(game *g, player *p, UNUSED const command *c)
{
    trade *t = p->trade.open;
    if (!offer_accept(&t->offer, p->trade.side))
        return;
    if (t->confirming) {
        complete(g, t);
        return;
    }
    offer_revise(&t->offer);
    t->confirming = true;
}

void trade_review(game *g, player *p)
{
    trade *t = p->trade.open;
    if (p->body.in_combat) {
        trade_close(g, p, CLOSE_COMBAT);
    } else if (p->duel.duel) {
        trade_close(g, p, CLOSE_NEW_SESSION);
    } else if (!are_near(p, partner_of(p))) {
        trade_close(g, p, CLOSE_DISTANCE);
    } else if (!offer_is_covered(&t->offer, g->content, INVENTORIES(t))) {
        offer before = t->offer;
        offer_trim(&t->offer, g->content, INVENTORIES(t));
        for (int side = 0; side < OFFER_SIDES; side++)
            note_change(g, t, side, &before.items[side]);
    }
}

/* The items may no longer be what the two accepted. */
void trade_reload(player *p)
{
    offer_revise(&p->trade.open->offer);
    p->trade.open->confirming = false;
}
