/* Stakes in escrow, from the confirmation of a challenge to its result. */
#include "game/duels/private.h"
#include "game/items/items.h"

/* The entry in this tick's output, emptied. */
static duel_escrow *escrow_change(game *g, const duel *d, int side)
{
    duel_escrow *change = NULL;
    vector_each (earlier, &g->duels->gathering.escrows)
        if (earlier->duel == d->match.id && earlier->account == d->match.sides[side].account)
            change = earlier;
    if (!change)
        change = vector_push(&g->duels->gathering.escrows);
    *change = (duel_escrow){.duel = d->match.id, .account = d->match.sides[side].account};
    return change;
}

static void record_move(game *g, const duel *d, int side, item_holder from, item_holder to, item_amount stack)
{
    item_move move = item_move_of(d->players[side], MOVE_STAKE, from, to, stack.item, stack.quantity);
    move.other = d->match.sides[!side].account;
    move.key = d->match.id;
    item_move_add(g, move);
}

void stakes_escrow(game *g, duel *d)
{
    d->in_escrow = true;
    for (int side = 0; side < DUEL_SIDES; side++) {
        const item_pile *stake = &d->match.offer.items[side];
        for (uint32_t i = 0; i < stake->count; i++) {
            UNUSED int64_t taken =
                inventory_take(g, d->players[side], stake->items[i].item, stake->items[i].quantity);
            assert(taken == stake->items[i].quantity);
            record_move(g, d, side, HOLDER_PLAYER, HOLDER_ESCROW, stake->items[i]);
        }
        if (stake->count)
            escrow_change(g, d, side)->stake = *stake;
    }
}

void stakes_settle(game *g, duel *d, int winner)
{
    if (!d->in_escrow)
        return;
    d->in_escrow = false;
    for (int turn = 0; turn < DUEL_SIDES; turn++) {
        /* The winner's own stake comes first, to the room that it left. */
        int side = winner == 1 ? !turn : turn;
        const item_pile *stake = &d->match.offer.items[side];
        for (const item_amount *stack = stake->items; stack < stake->items + stake->count; stack++) {
            /* New content may have made it untradeable since it was staked. */
            bool is_won = winner != DUEL_NO_WINNER && content_item(g->content, stack->item)->tradeable;
            items_deliver(g, d->players[is_won ? winner : side], stack->item, stack->quantity);
            bool is_lost = is_won && winner != side;
            record_move(g, d, side, HOLDER_ESCROW, is_lost ? HOLDER_OTHER : HOLDER_PLAYER, *stack);
            if (is_lost)
                record_move(g, d, winner, HOLDER_OTHER, HOLDER_PLAYER, *stack);
        }
        if (stake->count)
            escrow_change(g, d, side);
    }
}
