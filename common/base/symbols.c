#include "base/symbols.h"

#include "base/region.h"
#include "base/vector.h"

#include <assert.h>
#include <uthash.h>

typedef struct {
    symbol value;
    UT_hash_handle hh;
} entry;

struct symbols {
    region memory;
    entry *by_name;
    VECTOR(const uint8_t *) names; /* counted */
};

symbols *symbols_new(void)
{
    static const uint8_t NO_NAME[SYMBOL_SHORT_BYTES];
    symbols *table = memory_new(1, sizeof *table);
    *vector_push(&table->names) = NO_NAME;
    return table;
}

void symbols_free(symbols *table)
{
    if (!table)
        return;
    HASH_CLEAR(hh, table->by_name);
    vector_free(&table->names);
    region_free(&table->memory);
    free(table);
}

symbol symbols_find(const symbols *table, const char *name)
{
    entry *found = NULL;
    HASH_FIND_STR(table->by_name, name, found);
    return found ? found->value : SYMBOL_NONE;
}

symbol symbols_add(symbols *table, const char *name)
{
    size_t length = strlen(name);
    symbol known = symbols_find(table, name);
    if (known || length == 0 || length > SYMBOL_NAME_MAX || table->names.count > UINT16_MAX)
        return known;
    entry *added = region_new(&table->memory, 1, sizeof *added);
    uint8_t *counted = region_new(&table->memory, GREATER(length + 2, SYMBOL_SHORT_BYTES), 1);
    counted[0] = (uint8_t)length;
    const char *copy = memcpy(counted + 1, name, length + 1);
    added->value = (symbol)table->names.count;
    *vector_push(&table->names) = counted;
    HASH_ADD_KEYPTR(hh, table->by_name, copy, length, added);
    return added->value;
}

const uint8_t *symbols_counted(const symbols *table, symbol s)
{
    assert(s < table->names.count);
    return table->names.items[s];
}

const char *symbols_name(const symbols *table, symbol s)
{
    return (const char *)symbols_counted(table, s) + 1;
}

uint32_t symbols_count(const symbols *table)
{
    return table->names.count;
}
