/* The fake database's rows. */
#include "tests/sim/sim.h"

void row_set(row *r, const void *message)
{
    region memory = {0};
    r->message = message ? message_copy(message, &memory) : NULL;
    region_free(&r->memory);
    r->memory = memory;
}

bool table_put(keyed_table *table, uint32_t world, uint64_t key, const void *message)
{
    uint32_t place = 0;
    while (place < table->count && (table->items[place].world != world || table->items[place].key != key))
        place++;
    bool existed = place < table->count;
    if (!existed)
        *vector_push(table) = (keyed_row){.world = world, .key = key};
    row_set(&table->items[place].row, message);
    if (!message)
        vector_remove(table, place);
    return existed;
}

void tables_open(tables *t, const symbols *names)
{
    *t = (tables){.ledger = memory_new(symbols_count(names), sizeof(int64_t))};
    for (uint32_t world = 1; world <= WORLDS; world++)
        t->worlds[world] = (world_record){.world = world, .address = ""};
}

static void table_copy(keyed_table *to, const keyed_table *from)
{
    vector_each (each, from)
        table_put(to, each->world, each->key, each->row.message);
}

static void account_set(account_rows *to, const account_rows *from)
{
    to->world = from->world;
    to->epoch = from->epoch;
    row_set(&to->character, from->character.message);
    row_set(&to->bank, from->bank.message);
    row_set(&to->claims, from->claims.message);
    row_set(&to->receipts, from->receipts.message);
    row_set(&to->lock, from->lock.message);
    row_set(&to->progress, from->progress.message);
    to->had_gift = from->had_gift;
}

void tables_copy(tables *to, const tables *from, const symbols *names)
{
    tables_free(to);
    tables_open(to, names);
    memcpy(to->worlds, from->worlds, sizeof to->worlds);
    memcpy(to->last_ticks, from->last_ticks, sizeof to->last_ticks);
    memcpy(to->next_keys, from->next_keys, sizeof to->next_keys);
    memcpy(to->ledger, from->ledger, symbols_count(names) * sizeof *to->ledger);
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        account_set(&to->accounts[account], &from->accounts[account]);
    table_copy(&to->graves, &from->graves);
    table_copy(&to->ground, &from->ground);
    table_copy(&to->escrows, &from->escrows);
    table_copy(&to->duels, &from->duels);
    table_copy(&to->spawn_waits, &from->spawn_waits);
}

void tables_free(tables *t)
{
    keyed_table *keyed[] = {&t->graves, &t->ground, &t->escrows, &t->duels, &t->spawn_waits};
    for (size_t i = 0; i < COUNT_OF(keyed); i++) {
        vector_each (each, keyed[i])
            row_set(&each->row, NULL);
        vector_free(keyed[i]);
    }
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        account_set(&t->accounts[account], &(account_rows){0});
    free(t->ledger);
}
