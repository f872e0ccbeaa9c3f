#include "grid/tally.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 16
};

static uint32_t home_of(const tally *t, uint64_t key)
{
    return (uint32_t)((key * 0x9e3779b97f4a7c15U) >> 32) & (t->capacity - 1);
}

/* The key's entry, or the free one where it would go. */
static struct tally_entry *find(const tally *t, uint64_t key)
{
    uint32_t at = home_of(t, key);
    while (t->entries[at].count && t->entries[at].key != key)
        at = (at + 1) & (t->capacity - 1);
    return &t->entries[at];
}

static void grow(tally *t)
{
    tally old = *t;
    t->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    t->entries = memory_new(t->capacity, sizeof(*t->entries));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].count)
            *find(t, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void tally_add(tally *t, uint64_t key)
{
    if (t->used >= t->capacity / 2)
        grow(t);
    struct tally_entry *entry = find(t, key);
    entry->key = key;
    t->used += entry->count++ == 0;
}

bool tally_take(tally *t, uint64_t key)
{
    struct tally_entry *entry = t->used ? find(t, key) : NULL;
    if (!entry || !entry->count)
        return false;
    if (--entry->count)
        return true;
    /* Later entries that had to pass this one move back, so that no search stops short at the gap. */
    uint32_t mask = t->capacity - 1;
    uint32_t gap = (uint32_t)(entry - t->entries);
    for (uint32_t at = (gap + 1) & mask; t->entries[at].count; at = (at + 1) & mask) {
        if (((at - home_of(t, t->entries[at].key)) & mask) >= ((at - gap) & mask)) {
            t->entries[gap] = t->entries[at];
            t->entries[at].count = 0;
            gap = at;
        }
    }
    t->used--;
    return true;
}
