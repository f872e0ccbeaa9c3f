#include "replica/draft.h"

#include "content/load.h"

#include <assert.h>
#include <string.h>

/* The tables must agree as far as `to` goes. */
static void add_the_rest(symbols *to, const symbols *from)
{
    for (uint32_t id = symbols_count(to); id < symbols_count(from); id++)
        symbols_add(to, symbols_name(from, (symbol)id));
}

void draft_begin(draft *d, const symbols *table)
{
    *d = (draft){.symbols = symbols_new(), .copied_count = symbols_count(table)};
    add_the_rest(d->symbols, table);
}

void draft_load(draft *d, const void *bundle, size_t size)
{
    d->content = content_from_bundle(d->symbols, bundle, size, &d->why);
}

const content *draft_settle(draft *d, symbols *table)
{
    assert(d->content);
    /* A character who enters with an item that content has dropped brings its id along. */
    for (uint32_t id = d->copied_count; id < LESSER(symbols_count(table), symbols_count(d->symbols)); id++)
        if (strcmp(symbols_name(table, (symbol)id), symbols_name(d->symbols, (symbol)id)) != 0)
            return NULL;
    add_the_rest(table, d->symbols);
    /* Nobody else has seen it yet, and it holds only the table's numbers, none of its text. */
    content *settled = (content *)d->content;
    settled->symbols = table;
    d->content = NULL;
    return settled;
}

void draft_free(draft *d)
{
    content_release(d->content);
    symbols_free(d->symbols);
    *d = (draft){0};
}
