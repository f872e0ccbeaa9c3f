#include "protocol/trade_message.h"

#include "protocol/values.h"
#include "tickstone/v1/trade.fields.h"
#include "tickstone/v1/trade.pb-c.h"

static void write_trader(buffer *out, uint32_t field, const trade *t, int side)
{
    const player *p = t->players[side];
    const symbols *names = game_content(p->game)->symbols;
    item_pile withdrawn = trade_withdrawn(t, side);
    size_t mark = wire_open(out, field);
    wire_uint(out, TRADER_ID, p->body.id);
    wire_text(out, TRADER_NAME, p->name);
    stacks_write(out, TRADER_ITEMS, names, t->offer.items[side].items, t->offer.items[side].count);
    wire_uint(out, TRADER_ACCEPTED, t->offer.accepted[side]);
    stacks_write(out, TRADER_WITHDRAWN, names, withdrawn.items, withdrawn.count);
    wire_uint(out, TRADER_CHANGED_TICK, t->changed_ticks[side]);
    wire_close(out, mark);
}

void trade_write(buffer *out, uint32_t field, const player *p)
{
    if (p->window.kind != WINDOW_TRADE)
        return;
    const trade *t = p->trade.open;
    size_t mark = wire_open(out, field);
    wire_uint(out, TRADE_REVISION, t->offer.revision);
    wire_uint(out, TRADE_PHASE,
              t->confirming ? PB__TRADE_PHASE__TRADE_PHASE_CONFIRM : PB__TRADE_PHASE__TRADE_PHASE_OFFERS);
    write_trader(out, TRADE_OWN, t, p->trade.side);
    write_trader(out, TRADE_OTHER, t, !p->trade.side);
    wire_close(out, mark);
}

void trade_requests_write(buffer *out, uint32_t field, const player *p)
{
    for (size_t i = 0; i < TRADE_REQUESTS_SHOWN && p->trade.requesters[i]; i++) {
        const player *asker = trade_requester(p, i);
        if (!asker)
            continue;
        size_t mark = wire_open(out, field);
        wire_uint(out, TRADE_REQUESTED_REQUESTER_ID, asker->body.id);
        wire_text(out, TRADE_REQUESTED_NAME, asker->name);
        wire_uint(out, TRADE_REQUESTED_TICKS_LEFT, asker->trade.request_ends_tick - game_tick(p->game));
        wire_close(out, mark);
    }
}
