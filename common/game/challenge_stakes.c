/* Stakes. One is only an offer until the confirmation moves its items into escrow. */
#include "game/duel_state.h"

item_amount *item_pile_entry(item_pile *pile, symbol item)
{
    for (uint32_t i = 0; i < pile->count; i++)
        if (pile->items[i].item == item)
            return &pile->items[i];
    assert(pile->count < COUNT_OF(pile->items));
    pile->items[pile->count] = (item_amount){item, 0};
    return &pile->items[pile->count++];
}

/* Adds up the entries of each item. */
static refusal read_stake(const game *g, const player *p, const command *c, item_pile *stake)
{
    stake->count = 0;
    if (c->stake.count > INVENTORY_SLOTS_MAX)
        return REFUSAL_STAKE_TOO_LONG;
    vector_each (offered, &c->stake) {
        if (offered->quantity <= 0)
            return REFUSAL_BAD_COMMAND;
        int64_t carried = offered->item ? player_carried(p, offered->item) : 0;
        if (carried == 0)
            return item_missing(g, offered->item, REFUSAL_NO_ITEM);
        if (!content_item(g->content, offered->item)->tradeable)
            return REFUSAL_NOT_TRADEABLE;
        item_amount *entry = item_pile_entry(stake, offered->item);
        if ((int64_t)entry->quantity + offered->quantity > LESSER(carried, INT32_MAX))
            return REFUSAL_NOT_ENOUGH;
        entry->quantity += offered->quantity;
    }
    return ACCEPTED;
}

refusal set_stake_check(const game *g, const player *p, const command *c)
{
    refusal why = challenge_check_step(p, DUEL_PHASE_STAKES);
    item_pile stake;
    return why ? why : read_stake(g, p, c, &stake);
}

void set_stake_apply(game *g, player *p, const command *c)
{
    read_stake(g, p, c, &p->duel.duel->fighters[p->duel.side].stake);
    challenge_revise(g, p->duel.duel, DUEL_PHASE_STAKES);
}

bool stakes_are_held(const duel *d)
{
    for (const duel_fighter *fighter = d->fighters; fighter < d->fighters + DUEL_SIDES; fighter++)
        for (uint32_t i = 0; i < fighter->stake.count; i++)
            if (player_carried(fighter->player, fighter->stake.items[i].item) <
                fighter->stake.items[i].quantity)
                return false;
    return true;
}

void stakes_trim(duel *d)
{
    for (duel_fighter *fighter = d->fighters; fighter < d->fighters + DUEL_SIDES; fighter++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < fighter->stake.count; i++) {
            item_amount entry = fighter->stake.items[i];
            int64_t carried = player_carried(fighter->player, entry.item);
            entry.quantity = (int32_t)LESSER(carried, entry.quantity);
            if (entry.quantity > 0)
                fighter->stake.items[kept++] = entry;
        }
        fighter->stake.count = kept;
    }
}

/* The entry in this tick's output, emptied. */
static duel_escrow *escrow_change(game *g, const duel *d, int side)
{
    duel_escrow *change = NULL;
    vector_each (earlier, &g->duels->gathering.escrows)
        if (earlier->duel == d->id && earlier->account == d->fighters[side].account)
            change = earlier;
    if (!change)
        change = vector_push(&g->duels->gathering.escrows);
    *change = (duel_escrow){.duel = d->id, .account = d->fighters[side].account};
    return change;
}

void stakes_escrow(game *g, duel *d)
{
    d->in_escrow = true;
    for (int side = 0; side < DUEL_SIDES; side++) {
        const item_pile *stake = &d->fighters[side].stake;
        for (uint32_t i = 0; i < stake->count; i++) {
            UNUSED int64_t taken =
                inventory_take(g, duel_player(d, side), stake->items[i].item, stake->items[i].quantity);
            assert(taken == stake->items[i].quantity);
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
        const item_pile *stake = &d->fighters[side].stake;
        player *taker = duel_player(d, winner == DUEL_NO_WINNER ? side : winner);
        for (uint32_t i = 0; i < stake->count; i++)
            items_deliver(g, taker, stake->items[i].item, stake->items[i].quantity);
        if (stake->count)
            escrow_change(g, d, side);
    }
}
