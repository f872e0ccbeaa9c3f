/* Gathering the item history of a tick. */
#include "game/state/state.h"

const char *const move_reason_names[MOVE_REASON_COUNT] = {
    [MOVE_DROP] = "drop",         [MOVE_PICK_UP] = "pick_up", [MOVE_DEATH] = "death",
    [MOVE_GRAVE] = "grave",       [MOVE_EXPIRY] = "expiry",   [MOVE_STAKE] = "stake",
    [MOVE_TRADE] = "trade",       [MOVE_SHOP] = "shop",       [MOVE_OPERATOR] = "operator",
    [MOVE_DIALOGUE] = "dialogue", [MOVE_SPAWN] = "spawn",
};

const char *const item_holder_names[HOLDER_COUNT] = {
    [HOLDER_WORLD] = "world",   [HOLDER_PLAYER] = "player", [HOLDER_OTHER] = "other",
    [HOLDER_GROUND] = "ground", [HOLDER_GRAVE] = "grave",   [HOLDER_ESCROW] = "escrow",
};

static bool is_same_occasion(const item_move *a, const item_move *b)
{
    return a->account == b->account && a->other == b->other && a->reason == b->reason && a->from == b->from &&
           a->to == b->to && a->key == b->key;
}

void item_move_add(game *g, item_move move)
{
    assert(move.quantity >= 0 && move.from != move.to);
    if (!move.account || move.quantity == 0)
        return;
    /* The twenty lobsters of one death are one line. */
    item_move *lines = g->out->moves.items;
    for (uint32_t i = g->out->moves.count; i-- > 0 && is_same_occasion(&lines[i], &move);) {
        if (lines[i].item == move.item && lines[i].quantity + move.quantity <= INT32_MAX) {
            lines[i].quantity += move.quantity;
            return;
        }
    }
    *vector_push(&g->out->moves) = move;
}

item_move item_move_of(const player *p, move_reason reason, item_holder from, item_holder to, symbol item,
                       int64_t quantity)
{
    return (item_move){.account = player_as_owner(p).account,
                       .reason = reason,
                       .from = from,
                       .to = to,
                       .item = item,
                       .quantity = quantity,
                       .at = p->body.at};
}

void item_move_record(game *g, move_reason reason, const player *giver, const player *taker, symbol item,
                      int64_t quantity)
{
    item_holder counterpart = giver && taker ? HOLDER_OTHER : HOLDER_WORLD;
    if (giver) {
        item_move given = item_move_of(giver, reason, HOLDER_PLAYER, counterpart, item, quantity);
        given.other = player_as_owner(taker).account;
        item_move_add(g, given);
    }
    if (taker) {
        item_move taken = item_move_of(taker, reason, counterpart, HOLDER_PLAYER, item, quantity);
        taken.other = player_as_owner(giver).account;
        item_move_add(g, taken);
    }
}
