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
    VECTOR(const char *) names;
};

symbols *symbols_new(void)
{
    symbols *table = memory_new(1, sizeof *table);
    *vector_push(&table->names) = "";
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
    const char *copy = region_copy(&table->memory, name, length);
    added->value = (symbol)table->names.count;
    *vector_push(&table->names) = copy;
    HASH_ADD_KEYPTR(hh, table->by_name, copy, length, added);
    return added->value;
}

const char *symbols_name(const symbols *table, symbol s)
{
    assert(s < table->names.count);
    return table->names.items[s];
}

uint32_t symbols_count(const symbols *table)
{
    return table->names.count;
}
