/* A trade between two players, and the requests that lead to one. None of it is saved. */
#pragma once

#include "game/types/types.h"
#include "match/offer.h"

enum {
    TRADE_REQUESTS_SHOWN = 4
};

typedef struct {
    player *players[OFFER_SIDES];
    offer offer;
    bool confirming;                     /* both have accepted the offers as they are */
    item_pile most_offered[OFFER_SIDES]; /* of each item, at any time in this trade */
    uint32_t changed_ticks[OFFER_SIDES];
} trade;

typedef struct {
    trade *open; /* while its window is WINDOW_TRADE; the other player has the same one */
    uint8_t side;
    entity_id asked; /* whom it last asked to trade */
    uint32_t request_ends_tick;
    /* Who last asked it, latest first. Each one's own `asked` says whether that request still stands. */
    entity_id requesters[TRADE_REQUESTS_SHOWN];
} player_trade;
