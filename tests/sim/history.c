/* Item history against the holdings: each batch's moves must explain all that the batch changes for each
 * player, apart from what the ledger counts as used up or as a starter kit. */
#include "tests/sim/sim.h"

#include <inttypes.h>

/* The ledger's reasons that stay totals. Any other must come with moves. */
static const char *const ONLY_TOTALS[] = {"starter_kit", "eaten", "shot", "cast", "buried", "drunk"};

typedef struct {
    item_holder holder;
    const char *item; /* the symbol table's own text, so equal names are one pointer */
    int64_t quantity;
} line;

/* What is held after a batch, less what was held before it and less what its moves say. */
struct history_books {
    VECTOR(line) lines[ACCOUNTS + 1];
};

static void enter(const sim *s, history_books *books, uint32_t account, item_holder holder, const char *item,
                  int64_t quantity)
{
    if (account == 0 || holder == HOLDER_WORLD || holder == HOLDER_OTHER)
        return;
    item = symbols_name(s->editions->symbols, symbols_find(s->editions->symbols, item));
    vector_each (known, &books->lines[account]) {
        if (known->item == item && known->holder == holder) {
            known->quantity += quantity;
            return;
        }
    }
    *vector_push(&books->lines[account]) = (line){holder, item, quantity};
}

#define ENTER_ALL(account, holder, message, list)                          \
    for (size_t each = 0; (message) && each < (message)->n_##list; each++) \
    enter(s, books, account, holder, (message)->list[each]->item, (message)->list[each]->quantity *sign)

static void enter_holdings(const sim *s, history_books *books, int64_t sign)
{
    const tables *d = &s->database.primary;
    for (uint32_t account = 1; account <= ACCOUNTS; account++) {
        const account_rows *a = &d->accounts[account];
        ENTER_ALL(account, HOLDER_PLAYER, (const Bus__Character *)a->character.message, inventory);
        ENTER_ALL(account, HOLDER_PLAYER, (const Bus__Character *)a->character.message, equipment);
        ENTER_ALL(account, HOLDER_PLAYER, (const Bus__Stacks *)a->bank.message, items);
        ENTER_ALL(account, HOLDER_PLAYER, (const Bus__Stacks *)a->claims.message, items);
        ENTER_ALL(account, HOLDER_PLAYER, (const Pb__DeathLock *)a->lock.message, kept_items);
    }
    vector_each (stored, &d->escrows) {
        const Bus__Escrow *e = stored->row.message;
        ENTER_ALL(e->account, HOLDER_ESCROW, e, items);
    }
    vector_each (stored, &d->graves) {
        const Bus__Grave *g = stored->row.message;
        ENTER_ALL(g->account, HOLDER_GRAVE, g, items);
    }
    vector_each (stored, &d->ground) {
        const Bus__GroundItem *g = stored->row.message;
        enter(s, books, g->source_account, HOLDER_GROUND, g->item, sign * g->quantity);
    }
}

static item_holder holder_named(const char *name)
{
    item_holder holder = 0;
    while (strcmp(item_holder_names[holder], name) != 0)
        holder++;
    return holder;
}

/* Whether the ground item of a move is one that the move's own player dropped or lost. */
static bool is_own_loss(const sim *s, const Bus__Batch *b, const Bus__MovedItem *m)
{
    vector_each (stored, &s->database.primary.ground)
        if (stored->world == b->world && stored->key == m->key)
            return ((const Bus__GroundItem *)stored->row.message)->source_account == m->account;
    for (size_t i = 0; i < b->n_moves; i++)
        if (b->moves[i]->key == m->key && holder_named(b->moves[i]->to) == HOLDER_GROUND)
            return b->moves[i]->account == m->account;
    return false;
}

/* What one player is told went to another, that one must be told it got. */
static void check_counterpart(sim *s, const Bus__Batch *b, const Bus__MovedItem *m)
{
    for (size_t i = 0; i < b->n_moves; i++) {
        const Bus__MovedItem *got = b->moves[i];
        if (got->account == m->other_account && got->other_account == m->account &&
            holder_named(got->to) == HOLDER_PLAYER && strcmp(got->item, m->item) == 0)
            return;
    }
    fail(s, "%s of %s went to another player, whose history lacks it", m->item, s->bots[m->account].name);
}

history_books *history_open_books(sim *s, const Bus__Batch *b)
{
    if (b->n_moves + b->n_characters + b->n_graves + b->n_ground_items + b->n_escrows == 0)
        return NULL;
    history_books *books = memory_new(1, sizeof *books);
    enter_holdings(s, books, -1);
    for (size_t i = 0; i < b->n_moves; i++) {
        const Bus__MovedItem *m = b->moves[i];
        if (s->fault == FAULT_LOST_MOVE && happens(s, 100))
            continue;
        item_holder from = holder_named(m->from), to = holder_named(m->to);
        if (from != HOLDER_GROUND || is_own_loss(s, b, m))
            enter(s, books, m->account, from, m->item, m->quantity);
        enter(s, books, m->account, to, m->item, -(int64_t)m->quantity);
        if (to == HOLDER_OTHER)
            check_counterpart(s, b, m);
        note(s, LOSSES_TAKEN, from == HOLDER_GROUND && to == HOLDER_OTHER);
    }
    return books;
}

static bool stays_a_total(const char *reason)
{
    for (size_t i = 0; i < COUNT_OF(ONLY_TOTALS); i++)
        if (strcmp(ONLY_TOTALS[i], reason) == 0)
            return true;
    return false;
}

static void check_item(sim *s, const Bus__Batch *b, const history_books *books, const char *item)
{
    int64_t created = 0, destroyed = 0, gained = 0, lost = 0;
    for (size_t i = 0; i < b->n_ledger; i++) {
        if (strcmp(b->ledger[i]->item, item) == 0 && stays_a_total(b->ledger[i]->reason)) {
            created += (int64_t)b->ledger[i]->created;
            destroyed += (int64_t)b->ledger[i]->destroyed;
        }
    }
    for (uint32_t account = 1; account <= ACCOUNTS; account++) {
        vector_each (rest, &books->lines[account]) {
            if (rest->item != item || rest->quantity == 0)
                continue;
            if (rest->holder != HOLDER_PLAYER)
                fail(s, "the history of %s does not explain %" PRId64 " %s in the %s", s->bots[account].name,
                     rest->quantity, item, item_holder_names[rest->holder]);
            *(rest->quantity > 0 ? &gained : &lost) += llabs(rest->quantity);
        }
    }
    if (gained > created || gained - lost != created - destroyed)
        fail(s, "in tick %u players gained %" PRId64 " and lost %" PRId64 " %s that no history explains",
             b->tick, gained, lost, item);
}

void history_close_books(sim *s, const Bus__Batch *b, history_books *books)
{
    if (!books)
        return;
    enter_holdings(s, books, 1);
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        vector_each (rest, &books->lines[account])
            if (rest->quantity != 0)
                check_item(s, b, books, rest->item);
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        vector_free(&books->lines[account]);
    free(books);
}
