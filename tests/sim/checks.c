/* The invariants. What a world holds is read from its live game, never from its batches, so a change that is
 * left out of a batch shows as surely as one that the database loses. */
#include "tests/sim/sim.h"

#include <inttypes.h>
#include <stdarg.h>

typedef enum {
    CARRIED,
    WORN,
    BANKED,
    CLAIMED,
    KEPT,
    STAKED,
    IN_GRAVE,
    ON_GROUND,
    LOCK_ITSELF
} place;

void fail(sim *s, const char *format, ...)
{
    if (s->failure.text[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(s->failure.text, sizeof(s->failure.text), format, arguments);
    va_end(arguments);
    problem_set(&s->failure, "at %" PRIu64 " ms: %s", s->now_ms, s->failure.text);
}

/* `key` tells graves and ground items apart. */
static uint64_t weigh(place where, uint64_t key, symbol item, uint64_t quantity)
{
    uint64_t mixed = (key * 0x94D049BB133111EBU + ((uint64_t)item << 4 | where)) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9U;
    return (mixed ^ mixed >> 29) * quantity;
}

static uint64_t weigh_live(place where, uint64_t key, const item_amount *items, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += weigh(where, key, items[i].item, (uint64_t)items[i].quantity);
    return sum;
}

static uint64_t weigh_player(const player *p)
{
    const character *c = &p->character;
    uint64_t sum = weigh_live(CARRIED, 0, c->inventory, COUNT_OF(c->inventory)) +
                   weigh_live(WORN, 0, c->equipment, COUNT_OF(c->equipment)) +
                   weigh_live(BANKED, 0, c->bank.items, c->bank.count) +
                   weigh_live(CLAIMED, 0, c->claims.items, c->claims.count);
    if (p->locked)
        sum += weigh(LOCK_ITSELF, 0, 0, 1) + weigh_live(KEPT, 0, p->lock->kept.items, p->lock->kept.count);
    if (p->duel.duel && p->duel.duel->in_escrow) {
        const item_pile *stake = &p->duel.duel->match.offer.items[p->duel.side];
        sum += weigh_live(STAKED, 0, stake->items, stake->count);
    }
    return sum;
}

static uint64_t weigh_live_floor(const game *g)
{
    uint64_t sum = 0;
    uint32_t cursor = 0;
    for (const entity *e; (e = game_next_entity(g, &cursor));) {
        const grave *buried = as_grave(e);
        const ground_item *lying = as_ground_item(e);
        if (buried)
            sum += weigh_live(IN_GRAVE, buried->record.key, buried->record.contents.items,
                              buried->record.contents.count);
        if (lying && !ground_item_is_spawned(lying))
            sum += weigh_live(ON_GROUND, lying->record.key, &lying->record.stack, 1);
    }
    return sum;
}

/* Walks the database's rows, for their weight and for the total of each item. */
typedef struct {
    const sim *sim;
    uint64_t sum;
    int64_t *totals; /* by symbol; may be NULL */
} scales;

static void put_item(scales *on, place where, uint64_t key, const char *name, uint32_t quantity)
{
    symbol item = symbols_find(on->sim->editions->symbols, name);
    on->sum += weigh(where, key, item, quantity);
    if (on->totals)
        on->totals[item] += quantity;
}

#define PUT_ALL(on, where, key, message, list)                             \
    for (size_t each = 0; (message) && each < (message)->n_##list; each++) \
    put_item(on, where, key, (message)->list[each]->item, (message)->list[each]->quantity)

static void put_account(scales *on, uint32_t account)
{
    const account_rows *a = &on->sim->database.primary.accounts[account];
    const Bus__Character *c = a->character.message;
    const Bus__Stacks *bank = a->bank.message;
    const Bus__Stacks *claims = a->claims.message;
    const Pb__DeathLock *lock = a->lock.message;
    PUT_ALL(on, CARRIED, 0, c, inventory);
    PUT_ALL(on, WORN, 0, c, equipment);
    PUT_ALL(on, BANKED, 0, bank, items);
    PUT_ALL(on, CLAIMED, 0, claims, items);
    PUT_ALL(on, KEPT, 0, lock, kept_items);
    on->sum += weigh(LOCK_ITSELF, 0, 0, lock != NULL);
    vector_each (stored, &on->sim->database.primary.escrows) {
        const Bus__Escrow *e = stored->row.message;
        if (e->account == account)
            PUT_ALL(on, STAKED, 0, e, items);
    }
}

static void put_floor(scales *on, uint32_t world)
{
    vector_each (stored, &on->sim->database.primary.graves) {
        const Bus__Grave *g = stored->row.message;
        if (stored->world == world)
            PUT_ALL(on, IN_GRAVE, g->key, g, items);
    }
    vector_each (stored, &on->sim->database.primary.ground) {
        const Bus__GroundItem *g = stored->row.message;
        if (stored->world == world)
            put_item(on, ON_GROUND, g->key, g->item, g->quantity);
    }
}

void check_ledger(sim *s)
{
    uint32_t count = symbols_count(s->editions->symbols);
    scales all = {.sim = s, .totals = region_new(&s->scratch, count, sizeof(int64_t))};
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        put_account(&all, account);
    for (uint32_t world = 1; world <= WORLDS; world++)
        put_floor(&all, world);
    for (uint32_t item = 0; item < count; item++)
        if (all.totals[item] != s->database.primary.ledger[item])
            fail(s, "the database holds %" PRId64 " %s, and its ledger says %" PRId64, all.totals[item],
                 symbols_name(s->editions->symbols, (symbol)item), s->database.primary.ledger[item]);
}

/* NULL for an epoch that has not begun. */
static epoch_history *history_of(const sim *s, uint32_t world, uint32_t epoch)
{
    for (uint32_t i = s->histories.count; i-- > 0;)
        if (s->histories.items[i]->world == world && s->histories.items[i]->epoch == epoch)
            return s->histories.items[i];
    return NULL;
}

uint32_t committed_tick(const sim *s, uint32_t world, uint32_t epoch)
{
    const epoch_history *history = history_of(s, world, epoch);
    return history ? history->committed_tick : 0;
}

void check_opening(sim *s, const world_record *record)
{
    const epoch_history *known = history_of(s, record->world, record->epoch);
    if (known && known->incarnation != record->incarnation)
        fail(s, "epoch %u of world %u was given to two processes", record->epoch, record->world);
    if (known)
        return;
    if (record->tick != s->database.primary.last_ticks[record->world])
        fail(s, "epoch %u of world %u does not begin at the last committed tick", record->epoch,
             record->world);
    epoch_history *history = memory_new(1, sizeof(*history));
    history->world = record->world;
    history->epoch = record->epoch;
    history->incarnation = record->incarnation;
    history->committed_tick = history->kept_tick = record->tick;
    *vector_push(&s->histories) = history;
}

void check_failover(sim *s)
{
    const tables *kept = &s->database.standby;
    note(s, FAILOVERS, 1);
    for (uint32_t world = 1; world <= WORLDS; world++) {
        note(s, LOST_COMMITS, s->database.primary.last_ticks[world] - kept->last_ticks[world]);
        note(s, LOST_OPENINGS, s->database.primary.worlds[world].epoch != kept->worlds[world].epoch);
    }
    vector_each (each, &s->histories) {
        epoch_history *history = *each;
        history->failed_over = true;
        history->kept_tick = LESSER(history->kept_tick, kept->last_ticks[history->world]);
    }
}

static bool is_current(const sim *s, uint32_t world, uint32_t epoch)
{
    return s->database.primary.worlds[world].epoch == epoch &&
           s->database.primary.worlds[world].state == WORLD_OPEN;
}

static void check_player(sim *s, epoch_history *history, const player *p, uint32_t tick)
{
    const account_rows *a = &s->database.primary.accounts[p->account];
    if (is_current(s, history->world, history->epoch) && !history->failed_over &&
        (a->world != history->world || a->epoch != history->epoch))
        fail(s, "%s plays in world %u, which does not hold it", p->name, history->world);
    uint32_t *death_tick = &history->death_ticks[p->account];
    if (!p->locked && *death_tick > history->committed_tick)
        fail(s, "%s respawned before its death in tick %u was committed", p->name, *death_tick);
    if (!p->locked || p->lock->recovered)
        *death_tick = 0;
    else if (*death_tick == 0)
        *death_tick = tick;
}

void check_tick(sim *s, host *h)
{
    const game *g = core_game(h->core);
    epoch_history *history = g ? history_of(s, h->world, core_epoch(h->core)) : NULL;
    if (!history)
        return;
    uint32_t tick = game_tick(g);
    snapshot *now = &history->snapshots[tick % SNAPSHOTS];
    note(s, PAUSES, core_get_state(h->core) == CORE_PAUSED);
    if (now->tick == tick || tick <= history->committed_tick)
        return;
    /* A clean stop's last tick may be one over. */
    if (tick - history->committed_tick > s->uncommitted_ticks + (core_get_state(h->core) == CORE_STOPPING))
        fail(s, "world %u ran tick %u with only %u committed", h->world, tick, history->committed_tick);
    *now = (snapshot){.tick = tick, .floor = weigh_live_floor(g)};
    uint32_t count;
    const player *const *players = game_players(g, &count);
    for (uint32_t i = 0; i < count; i++) {
        const player *p = players[i];
        if (now->present[p->account])
            fail(s, "%s is in world %u twice", p->name, h->world);
        now->present[p->account] = true;
        now->accounts[p->account] = weigh_player(p);
        check_player(s, history, p, tick);
    }
    const snapshot *before = &history->snapshots[(tick - 1) % SNAPSHOTS];
    check_rules(s, g, before->tick == tick - 1 ? before : NULL, now);
}

void check_commit(sim *s, const Bus__Batch *b)
{
    epoch_history *history = history_of(s, b->world, b->epoch);
    if (!is_current(s, b->world, b->epoch) || b->tick != history->kept_tick + 1) {
        fail(s, "batch %u of world %u, epoch %u, was committed out of turn", b->tick, b->world, b->epoch);
        return;
    }
    history->kept_tick = b->tick;
    history->committed_tick = GREATER(history->committed_tick, b->tick);
    note(s, FAILOVERS_OUTLIVED, history->failed_over);
    history->failed_over = false;
    const snapshot *then = &history->snapshots[b->tick % SNAPSHOTS];
    scales floor = {.sim = s};
    put_floor(&floor, b->world);
    if (then->tick != b->tick || floor.sum != then->floor)
        fail(s, "the graves and ground of world %u are not as they were after tick %u", b->world, b->tick);
    for (uint32_t account = 1; account <= ACCOUNTS; account++) {
        if (!then->present[account])
            continue;
        scales own = {.sim = s};
        put_account(&own, account);
        if (own.sum != then->accounts[account])
            fail(s, "the items of %s are not as they were after tick %u of world %u", s->bots[account].name,
                 b->tick, b->world);
    }
    if (b->n_characters + b->n_graves + b->n_ground_items + b->n_death_locks + b->n_escrows + b->n_ledger > 0)
        check_ledger(s);
}

void check_action(sim *s, host *h, const Pb__ActionResponse *response)
{
    if (response->tick > committed_tick(s, h->world, core_epoch(h->core)))
        fail(s, "an operator's action in tick %u was answered before it was durable", response->tick);
}

void check_purchase(sim *s, host *h, uint32_t account, const Pb__CommandResult *result)
{
    bot *b = &s->bots[account];
    uint32_t epoch = core_epoch(h->core);
    note(s, REPEATS, result->ok && result->repeated);
    /* What a fenced process does is never stored. */
    if (!result->ok || result->repeated || result->id != b->purchase_id || !is_current(s, h->world, epoch))
        return;
    bool same_epoch = b->purchase.world == h->world && b->purchase.epoch == epoch;
    if (b->purchase.tick &&
        (same_epoch || b->purchase.tick <= history_of(s, b->purchase.world, b->purchase.epoch)->kept_tick))
        fail(s, "purchase %u of %s ran in tick %u and again in tick %u", result->id, b->name,
             b->purchase.tick, result->tick);
    b->purchase.world = h->world;
    b->purchase.epoch = epoch;
    b->purchase.tick = result->tick;
    note(s, PURCHASES, 1);
}

void check_rest(sim *s)
{
    for (uint32_t world = 1; world <= WORLDS; world++)
        if (s->database.primary.worlds[world].state != WORLD_CLOSED)
            fail(s, "world %u did not stop cleanly", world);
    if (s->database.primary.escrows.count > 0)
        fail(s, "a stake is still in escrow");
    check_ledger(s);
}
