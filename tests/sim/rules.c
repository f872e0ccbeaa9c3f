/* The rules that must hold of every player after every tick, whatever has been published since it logged in.
 */
#include "tests/sim/sim.h"

static bool is_overstacked(const content *c, item_amount stack)
{
    return stack.quantity > 1 && !content_item(c, stack.item)->stackable;
}

/* NULL if that content allows all that it wears and carries. */
static const char *unlawful_outfit(const content *c, const player *p)
{
    const item_amount *worn = p->character.equipment;
    if (worn[SLOT_SHIELD].item && content_has_item(c, worn[SLOT_SHIELD].item) &&
        content_weapon(c, worn[SLOT_WEAPON].item)->two_handed)
        return "wears a shield with a two-handed weapon";
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!content_has_item(c, worn[slot].item))
            continue;
        if (content_item(c, worn[slot].item)->slot != slot)
            return "wears an item in the wrong slot";
        if (is_overstacked(c, worn[slot]))
            return "wears a stack of an item that does not stack";
    }
    for (int32_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        item_amount stack = p->character.inventory[slot];
        if (stack.item && slot >= c->rules.items.inventory_slots)
            return "carries an item in a slot that does not exist";
        if (content_has_item(c, stack.item) && is_overstacked(c, stack))
            return "carries a stack of an item that does not stack";
    }
    return NULL;
}

static bool is_on_blocked_tile(const content *c, const player *p)
{
    return grid_flags(c->grid, p->body.at) & FLAG_BLOCKED;
}

/* Wherever in this world they are. */
static int64_t count_owned(const game *g, const player *p, symbol item)
{
    const character *c = &p->character;
    int64_t count = player_carried(p, item) + slots_count(c->equipment, SLOT_COUNT, item) +
                    slots_count(c->bank.items, c->bank.count, item) +
                    slots_count(c->claims.items, c->claims.count, item);
    if (p->locked)
        count += slots_count(p->lock->kept.items, p->lock->kept.count, item);
    if (p->duel.duel && p->duel.duel->in_escrow) {
        const item_pile *stake = &p->duel.duel->match.offer.items[p->duel.side];
        count += slots_count(stake->items, stake->count, item);
    }
    uint32_t cursor = 0;
    for (const entity *e; (e = game_next_entity(g, &cursor));) {
        const grave *buried = as_grave(e);
        const ground_item *lying = as_ground_item(e);
        if (buried && buried->record.account == p->account)
            count += slots_count(buried->record.contents.items, buried->record.contents.count, item);
        if (lying && lying->record.owner.account == p->account)
            count += slots_count(&lying->record.stack, 1, item);
    }
    return count;
}

static void check_keepsakes(sim *s, const game *g, const player *p, const snapshot *before, snapshot *now)
{
    symbol item = symbols_find(s->editions->symbols, KEEPSAKE);
    now->keepsakes[p->account] = count_owned(g, p, item);
    if (before && before->present[p->account] && now->keepsakes[p->account] > before->keepsakes[p->account] &&
        !content_item(game_content(g), item)->tradeable)
        fail(s, "%s has come by another's " KEEPSAKE ", which is untradeable", p->name);
}

static void check_trade(sim *s, const player *p)
{
    const trade *t = p->trade.open;
    if ((t != NULL) != (p->window.kind == WINDOW_TRADE) || (t && t->players[!p->trade.side]->trade.open != t))
        fail(s, "%s has half of a trade", p->name);
    if (t && trade_check_ready(p) != ACCEPTED)
        fail(s, "%s trades, though %s", p->name, refusal_code(trade_check_ready(p)));
}

static void check_within_reach(sim *s, const game *g)
{
    uint32_t cursor = 0;
    for (const entity *e; (e = game_next_entity(g, &cursor));)
        if (e->kind == KIND_GRAVE && !grid_is_walkable(game_grid(g), e->at))
            fail(s, "a grave stands on (%d, %d), where nobody can", e->at.x, e->at.z);
}

void check_rules(sim *s, const game *g, const snapshot *before, snapshot *now)
{
    uint32_t count;
    const player *const *players = game_players(g, &count);
    for (uint32_t i = 0; i < count; i++) {
        const player *p = players[i];
        check_keepsakes(s, g, p, before, now);
        check_trade(s, p);
        /* A duel finishes on the content that it began with. */
        if (player_is_away(p))
            continue;
        const char *wrong = unlawful_outfit(game_content(g), p);
        if (wrong)
            fail(s, "%s %s", p->name, wrong);
        if (is_on_blocked_tile(game_content(g), p))
            fail(s, "%s stands on (%d, %d), which is blocked", p->name, p->body.at.x, p->body.at.z);
    }
    check_within_reach(s, g);
    if (duels_running(g).count > s->max_fights)
        fail(s, "%u duels run at once, and the limit is %u", duels_running(g).count, s->max_fights);
}

void rules_note_publish(sim *s, const game *g, const content *next)
{
    uint32_t count;
    const player *const *players = game_players(g, &count);
    note(s, PUBLISHES, 1);
    for (uint32_t i = 0; i < count; i++) {
        note(s, OUTFITS_OUTLAWED, unlawful_outfit(next, players[i]) != NULL);
        note(s, GROUND_TAKEN_AWAY, is_on_blocked_tile(next, players[i]));
    }
}
