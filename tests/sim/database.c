/* The coordinator's storage, in memory: slow, failing and locking as PostgreSQL can, and otherwise doing just
 * what each plan says. */
#include "tests/sim/sim.h"

/* NULL for no row. */
static void *row_copy(const row *r, region *memory)
{
    return r->message ? message_copy(r->message, memory) : NULL;
}

static void *table_read(const keyed_table *table, uint32_t world, size_t *count, region *memory)
{
    void **messages = region_new(memory, table->count, sizeof(void *));
    vector_each (each, table)
        if (each->world == world)
            messages[(*count)++] = row_copy(&each->row, memory);
    return messages;
}

static bool planted(sim *s, planted_fault fault, uint32_t in_10000)
{
    return s->fault == fault && happens(s, in_10000);
}

static void write_character(sim *s, const Bus__Character *c)
{
    account_rows *a = &s->database.primary.accounts[c->account];
    Bus__Character own = *c;
    own.bank = own.claims = NULL;
    own.receipts = NULL;
    own.progress = NULL;
    own.release = false;
    if (!planted(s, FAULT_LOST_ROW, 100))
        row_set(&a->character, &own);
    note(s, BANKINGS, c->bank && c->bank->n_items > 0);
    if (c->bank)
        row_set(&a->bank, c->bank);
    if (c->claims)
        row_set(&a->claims, c->claims);
    if (c->receipts && s->fault != FAULT_LOST_RECEIPTS)
        row_set(&a->receipts, c->receipts);
    if (c->progress)
        row_set(&a->progress, c->progress);
    if (c->release)
        a->epoch = 0;
}

static void write_lock(sim *s, const Bus__DeathLockChange *change)
{
    row *lock = &s->database.primary.accounts[change->account].lock;
    if (change->lock && !lock->message) {
        note(s, DEATHS, 1);
        note(s, WILDERNESS_DEATHS, strcmp(change->lock->zone_type, "wilderness") == 0);
    }
    row_set(lock, change->lock);
}

/* The account whose save a planted fault leaves out, or 0. */
static uint32_t trader_to_lose(const sim *s, const Bus__Batch *b)
{
    for (size_t i = 0; s->fault == FAULT_HALF_TRADE && i < b->n_moves; i++)
        if (strcmp(b->moves[i]->reason, "trade") == 0)
            return b->moves[i]->account;
    return 0;
}

static void write_batch(sim *s, const Bus__Batch *b)
{
    tables *d = &s->database.primary;
    check_sources(s, b);
    for (size_t i = 0; i < b->n_characters; i++)
        if (b->characters[i]->account != trader_to_lose(s, b))
            write_character(s, b->characters[i]);
    for (size_t i = 0; i < b->n_spawn_waits; i++)
        table_put(&d->spawn_waits, b->world, spawn_key(b->spawn_waits[i]), b->spawn_waits[i]);
    for (size_t i = 0; i < b->n_released_accounts; i++)
        d->accounts[b->released_accounts[i]].epoch = 0;
    for (size_t i = 0; i < b->n_death_locks; i++)
        write_lock(s, b->death_locks[i]);
    for (size_t i = 0; i < b->n_graves; i++) {
        const Bus__Grave *g = b->graves[i];
        note(s, GRAVES_GONE, table_put(&d->graves, b->world, g->key, g->n_items ? g : NULL) && !g->n_items);
    }
    for (size_t i = 0; i < b->n_ground_items; i++) {
        const Bus__GroundItem *g = b->ground_items[i];
        note(s, GROUND_GONE, table_put(&d->ground, b->world, g->key, g->quantity ? g : NULL) && !g->quantity);
    }
    for (size_t i = 0; i < b->n_escrows; i++) {
        const Bus__Escrow *e = b->escrows[i];
        table_put(&d->escrows, b->world, (uint64_t)e->duel << 32 | e->account, e->n_items ? e : NULL);
        note(s, STAKES, e->n_items > 0);
    }
    for (size_t i = 0; i < b->n_ledger; i++) {
        const Bus__LedgerEntry *e = b->ledger[i];
        d->ledger[symbols_find(s->editions->symbols, e->item)] += (int64_t)(e->created - e->destroyed);
    }
    for (size_t i = 0; i < b->n_duels; i++)
        if (table_put(&d->duels, 0, b->duels[i]->duel->id, b->duels[i]->duel))
            fail(s, "duel %u was stored twice", b->duels[i]->duel->id);
    for (size_t i = 0; i < b->n_audit_events; i++) {
        note(s, RECOVERED_DEATHS, strcmp(b->audit_events[i]->action, "DEATH_LOCK_RECONNECT_BLOCK") == 0);
        note(s, GRAVES_MOVED, strcmp(b->audit_events[i]->action, "GRAVE_MOVED") == 0);
    }
    d->next_keys[b->world] = GREATER(d->next_keys[b->world], b->next_key);
    note(s, DUELS, b->n_duels);
    note(s, COMMITS, 1);
}

static void return_stake(sim *s, const Bus__Escrow *e)
{
    row *claims = &s->database.primary.accounts[e->account].claims;
    const Bus__Stacks *before = claims->message;
    size_t had = before ? before->n_items : 0;
    Bus__Stacks after = BUS__STACKS__INIT;
    after.n_items = had + e->n_items;
    after.items = region_new(&s->scratch, after.n_items, sizeof(Pb__Stack *));
    for (size_t i = 0; i < after.n_items; i++)
        after.items[i] = i < had ? before->items[i] : e->items[i - had];
    if (s->fault != FAULT_LOST_ESCROW)
        row_set(claims, &after);
    note(s, STAKES_RETURNED, 1);
}

static void settle(sim *s, uint32_t world)
{
    tables *d = &s->database.primary;
    for (uint32_t i = d->escrows.count; i-- > 0;) {
        if (d->escrows.items[i].world == world) {
            return_stake(s, d->escrows.items[i].row.message);
            table_put(&d->escrows, world, d->escrows.items[i].key, NULL);
        }
    }
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        if (d->accounts[account].world == world)
            d->accounts[account].epoch = 0;
    check_ledger(s);
}

static void read_world(sim *s, transaction *t)
{
    tables *d = &s->database.primary;
    Bus__WorldOpened *w = t->opened = message_new(&bus__world_opened__descriptor, &t->memory);
    w->next_key = d->next_keys[t->world];
    w->graves = table_read(&d->graves, t->world, &w->n_graves, &t->memory);
    w->ground_items = table_read(&d->ground, t->world, &w->n_ground_items, &t->memory);
    if (s->fault != FAULT_LOST_WAITS)
        w->spawn_waits = table_read(&d->spawn_waits, t->world, &w->n_spawn_waits, &t->memory);
    w->locked_accounts = region_new(&t->memory, ACCOUNTS, sizeof(uint32_t));
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        if (d->accounts[account].lock.message && d->accounts[account].world == t->world)
            w->locked_accounts[w->n_locked_accounts++] = account;
}

static void take(sim *s, transaction *t, ownership *h)
{
    account_rows *a = &s->database.primary.accounts[h->account];
    a->world = t->world;
    a->epoch = t->found.epoch;
    Bus__CharacterLoaded *loaded = message_new(&bus__character_loaded__descriptor, &t->memory);
    loaded->name = s->bots[h->account].name;
    loaded->standing = message_new(&bus__standing__descriptor, &t->memory);
    loaded->standing->account = h->account;
    loaded->death_lock = s->fault == FAULT_LOST_LOCK ? NULL : row_copy(&a->lock, &t->memory);
    loaded->character = row_copy(&a->character, &t->memory);
    if (loaded->character) {
        loaded->character->bank = row_copy(&a->bank, &t->memory);
        loaded->character->claims = row_copy(&a->claims, &t->memory);
        loaded->character->receipts = row_copy(&a->receipts, &t->memory);
        loaded->character->progress =
            s->fault == FAULT_LOST_GIFTS ? NULL : row_copy(&a->progress, &t->memory);
    }
    h->loaded = loaded;
}

static void carry_out(sim *s, transaction *t)
{
    tables *d = &s->database.primary;
    if (t->end_timeline && s->fault != FAULT_OLD_TIMELINE)
        s->database.timeline = GREATER(s->database.timeline, t->timeline + 1);
    if (t->write_batch) {
        if (planted(s, FAULT_EARLY_ACK, 100))
            return;
        history_books *books = history_open_books(s, t->batch);
        write_batch(s, t->batch);
        check_commit(s, t->batch);
        history_close_books(s, t->batch, books);
        d->last_ticks[t->world] = t->batch->tick;
    }
    if (t->settle)
        settle(s, t->world);
    if (t->write_record) {
        note(s, t->found.timeline == t->timeline ? TAKEOVERS : ROLLBACKS, t->next.state == WORLD_FENCED);
        d->worlds[t->world] = t->next;
        d->worlds[t->world].address = "";
        d->next_keys[t->world] = GREATER(d->next_keys[t->world], (uint64_t)t->timeline << 40);
    }
    if (t->read_world) {
        read_world(s, t);
        check_opening(s, &d->worlds[t->world]);
    }
    if (t->take_duel_ids)
        t->first_duel_id = 1 + DUEL_IDS_PER_BLOCK * s->database.duel_id_blocks++;
    for (ownership *h = t->ownerships; h < t->ownerships + t->ownership_count; h++)
        if (h->take)
            take(s, t, h);
}

/* Takes away each sign by which the coordinator tells a loss. */
static void hide_loss(sim *s, transaction *t)
{
    t->found.revision = GREATER(t->found.revision, s->now_ms << 16);
    t->found.timeline = t->timeline;
    if (t->batch)
        ((Bus__Batch *)t->batch)->durable_tick = 0;
}

static void read_facts(sim *s, transaction *t)
{
    t->found = s->database.primary.worlds[t->world];
    t->timeline = s->database.timeline;
    if (s->fault == FAULT_HIDDEN_LOSS && t->found.timeline != t->timeline)
        hide_loss(s, t);
    const Bus__Batch *b = t->batch;
    bool unfenced = b && s->fault == FAULT_NO_FENCE && b->epoch != t->found.epoch;
    if (unfenced)
        t->found.epoch = b->epoch;
    if (unfenced || (b && s->fault == FAULT_TWICE && b->tick == t->found.tick))
        t->found.tick = b->tick - 1;
    for (ownership *h = t->ownerships; h < t->ownerships + t->ownership_count; h++) {
        h->exists = h->account >= 1 && h->account <= ACCOUNTS;
        if (!h->exists || (t->may_take && s->fault == FAULT_TWO_HOLDERS))
            continue;
        h->world = s->database.primary.accounts[h->account].world;
        h->epoch = s->database.primary.accounts[h->account].epoch;
    }
}

static void queue(sim *s, transaction *t, bool applying)
{
    uint64_t delay_ms = happens(s, s->weather.delay / 2) ? roll(s, TICK_MS * 2) : 0;
    *vector_push(&s->database.operations) =
        (operation){.work = t, .applying = applying, .due_ms = s->now_ms + delay_ms};
}

static void examine(void *context, transaction *t)
{
    queue(context, t, false);
}

static void apply(void *context, transaction *t)
{
    queue(context, t, true);
}

static bool is_locked_out(const fake_database *d, const operation *o)
{
    vector_each (other, &d->operations)
        if (other->applying && !o->applying &&
            (other->work->world == o->work->world || (other->work->may_take && o->work->may_take)))
            return true;
    return false;
}

/* The connection has broken, before the COMMIT or after it. */
static void break_off(sim *s, const operation *o)
{
    if (!o->applying || o->cut_off || roll(s, 2))
        return;
    carry_out(s, o->work);
    note(s, UNHEARD_COMMITS, o->work->write_batch);
}

static void perform(sim *s, const operation *o)
{
    transaction *t = o->work;
    storage_outcome outcome = STORAGE_DONE;
    if (o->cut_off || s->now_ms < s->database.down_until_ms || happens(s, s->weather.database_fault)) {
        break_off(s, o);
        outcome = STORAGE_AWAY;
    } else if (!o->applying) {
        read_facts(s, t);
    } else if (t->write_batch && s->now_ms < s->database.rejects_until_ms) {
        note(s, REJECTIONS, 1);
        outcome = STORAGE_REJECTED;
    } else {
        carry_out(s, t);
    }
    if (outcome != STORAGE_DONE)
        problem_set(&t->why, "simulated");
    (o->applying ? coordinator_applied : coordinator_examined)(s->coordinator, t, outcome);
}

void database_step(sim *s)
{
    fake_database *d = &s->database;
    for (uint32_t i = 0; i < d->operations.count;) {
        operation o = d->operations.items[i];
        if (o.due_ms > s->now_ms || is_locked_out(d, &o)) {
            i++;
            continue;
        }
        vector_remove(&d->operations, i);
        perform(s, &o);
        i = 0;
    }
    if (s->now_ms - s->polled_ms < COORDINATOR_POLL_MS)
        return;
    if (s->now_ms < d->down_until_ms)
        coordinator_database_away(s->coordinator);
    else
        coordinator_worlds_polled(s->coordinator, d->primary.worlds + 1, WORLDS, s->now_ms - s->polled_ms);
    s->polled_ms = s->now_ms;
}

void database_lose_client(sim *s)
{
    vector_each (each, &s->database.operations)
        break_off(s, each);
    vector_clear(&s->database.operations);
}

storage database_storage(sim *s)
{
    return (storage){.context = s, .examine = examine, .apply = apply};
}

void database_stop_replicating(sim *s, uint64_t failover_ms)
{
    tables_copy(&s->database.standby, &s->database.primary, s->editions->symbols);
    s->database.failover_ms = failover_ms;
}

void database_fail_over(sim *s)
{
    fake_database *d = &s->database;
    check_failover(s);
    tables_free(&d->primary);
    d->primary = d->standby;
    d->standby = (tables){0};
    d->failover_ms = 0;
    d->timeline += s->fault != FAULT_OLD_TIMELINE;
    vector_each (each, &d->operations)
        each->cut_off = true;
    check_ledger(s);
}

void database_open(sim *s)
{
    tables_open(&s->database.primary, s->editions->symbols);
}

void database_close(sim *s)
{
    tables_free(&s->database.primary);
    tables_free(&s->database.standby);
    vector_free(&s->database.operations);
}
