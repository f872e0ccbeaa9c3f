#include "services/tick/context/journal.h"

#include <stdlib.h>

static size_t place_of(uint32_t tick)
{
    return tick % (JOURNAL_TICKS + 1);
}

journal *journal_new(uint32_t tick)
{
    journal *j = memory_new(1, sizeof *j);
    j->after = j->last = tick;
    buffer_reserve(&j->bytes, 0);
    return j;
}

void journal_free(journal *j)
{
    if (j)
        buffer_free(&j->bytes);
    free(j);
}

void journal_seal(journal *j, size_t limit_bytes)
{
    j->last++;
    if (j->last - j->after > JOURNAL_TICKS)
        j->after++;
    j->ends[place_of(j->last)] = (uint32_t)j->bytes.size;
    while (j->bytes.size - j->ends[place_of(j->after)] > limit_bytes)
        j->after++;

    /* Moving the rest down only once half is dead keeps the cost for each byte constant. */
    uint32_t dead = j->ends[place_of(j->after)];
    if (dead == 0 || dead < j->bytes.size / 2)
        return;
    buffer_consume(&j->bytes, dead);
    for (uint32_t i = 0; i <= j->last - j->after; i++)
        j->ends[place_of(j->after + i)] -= dead;
}

bool journal_since(const journal *j, uint32_t after, const uint8_t **bytes, size_t *size)
{
    uint32_t start = j->ends[place_of(CLAMPED(after, j->after, j->last))];
    *bytes = j->bytes.data + start;
    *size = j->ends[place_of(j->last)] - start;
    return after >= j->after;
}
