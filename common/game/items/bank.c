/* The bank, which keeps one stack of each item, and the claims, which hold what found no room. */
#include "game/items/items.h"
#include "game/state/state.h"

static item_amount *bank_find(const player *p, symbol item)
{
    const item_list *bank = &p->character.bank;
    for (uint32_t i = 0; i < bank->count; i++)
        if (bank->items[i].item == item)
            return &bank->items[i];
    return NULL;
}

static refusal bank_check_room(const game *g, const player *p, symbol item)
{
    const item_amount *stack = bank_find(p, item);
    if (stack)
        return stack_room(g, stack) > 0 ? ACCEPTED : REFUSAL_STACK_FULL;
    return p->character.bank.count < (uint32_t)g->rules->items.bank_slots ? ACCEPTED : REFUSAL_BANK_FULL;
}

static void bank_changed(game *g, player *p)
{
    player_changed(g, p, PART_BANK | (p->window.kind == WINDOW_BANK ? PART_WINDOW : 0));
}

int64_t bank_add(game *g, player *p, symbol item, int64_t quantity)
{
    if (quantity == 0 || bank_check_room(g, p, item) != ACCEPTED)
        return 0;
    item_amount *stack = bank_find(p, item);
    bank_changed(g, p);
    return stack_add(g, stack ? stack : vector_push(&p->character.bank), item, quantity);
}

static int64_t stow(game *g, player *p, symbol item, int64_t quantity)
{
    int64_t moved = inventory_add(g, p, item, quantity);
    return moved + bank_add(g, p, item, quantity - moved);
}

void items_deliver(game *g, player *p, symbol item, int64_t quantity)
{
    quantity -= stow(g, p, item, quantity);
    if (quantity == 0)
        return;
    item_list *claims = &p->character.claims;
    vector_each (claim, claims)
        if (claim->item == item)
            quantity -= stack_add(g, claim, item, quantity);
    while (quantity > 0)
        quantity -= stack_add(g, vector_push(claims), item, quantity);
    player_changed(g, p, PART_CLAIMS);
}

refusal claim_check(const game *g, const player *p, UNUSED const command *c)
{
    const item_list *claims = &p->character.claims;
    refusal why = REFUSAL_NO_CLAIMS;
    for (uint32_t i = 0; i < claims->count && why != ACCEPTED; i++) {
        symbol item = claims->items[i].item;
        why = inventory_room(g, p, item) > 0 ? ACCEPTED : bank_check_room(g, p, item);
    }
    return why;
}

void claim_apply(game *g, player *p, UNUSED const command *c)
{
    item_list *claims = &p->character.claims;
    uint32_t left = 0;
    vector_each (claim, claims) {
        stack_take(claim, stow(g, p, claim->item, claim->quantity));
        if (claim->quantity > 0)
            claims->items[left++] = *claim;
    }
    claims->count = left;
    player_changed(g, p, PART_CLAIMS);
}

refusal deposit_check(const game *g, const player *p, const command *c)
{
    if (p->window.kind != WINDOW_BANK)
        return REFUSAL_NO_BANK;
    if (c->item != SYMBOL_NONE) {
        refusal why = inventory_check_holds(g, p, c->item, c->quantity);
        return why == ACCEPTED ? bank_check_room(g, p, c->item) : why;
    }
    refusal why = REFUSAL_NO_ITEM;
    for (size_t i = 0; i < INVENTORY_SLOTS_MAX && why != ACCEPTED; i++)
        if (p->character.inventory[i].item != SYMBOL_NONE)
            why = bank_check_room(g, p, p->character.inventory[i].item);
    return why;
}

static void deposit(game *g, player *p, symbol item, uint32_t quantity)
{
    inventory_take(g, p, item, bank_add(g, p, item, quantity ? quantity : player_carried(p, item)));
}

void deposit_apply(game *g, player *p, const command *c)
{
    if (c->item != SYMBOL_NONE) {
        deposit(g, p, c->item, c->quantity);
        return;
    }
    for (size_t i = 0; i < INVENTORY_SLOTS_MAX; i++)
        if (p->character.inventory[i].item != SYMBOL_NONE)
            deposit(g, p, p->character.inventory[i].item, 0);
}

refusal withdraw_check(const game *g, const player *p, const command *c)
{
    if (p->window.kind != WINDOW_BANK)
        return REFUSAL_NO_BANK;
    const item_amount *stack = bank_find(p, c->item);
    if (!stack)
        return item_missing(g, c->item, REFUSAL_NOT_IN_BANK);
    return (uint32_t)stack->quantity < c->quantity ? REFUSAL_NOT_ENOUGH : inventory_check_room(g, p, c->item);
}

void withdraw_apply(game *g, player *p, const command *c)
{
    item_list *bank = &p->character.bank;
    item_amount *stack = bank_find(p, c->item);
    assert(stack);
    stack_take(stack, inventory_add(g, p, c->item, c->quantity ? (int64_t)c->quantity : stack->quantity));
    if (stack->quantity == 0)
        vector_remove(bank, (uint32_t)(stack - bank->items));
    bank_changed(g, p);
}
