#include "services/gateway/limits/quota.h"

#include <uthash.h>

typedef struct quota {
    UT_hash_handle hh;
    uint64_t full_at_ns;
    uint64_t held;
    char key[];
} quota;

enum {
    NS_PER_MS = 1000000
};

static uint64_t cost_ns(rate limit)
{
    return limit.period_ms * NS_PER_MS / limit.count;
}

uint64_t rate_take(uint64_t *full_at_ns, rate limit, uint64_t now_ns)
{
    uint64_t period_ns = limit.period_ms * NS_PER_MS;
    if (limit.count == 0)
        return period_ns;
    uint64_t full_at = GREATER(*full_at_ns, now_ns) + cost_ns(limit);
    if (full_at > now_ns + period_ns)
        return full_at - now_ns - period_ns;
    *full_at_ns = full_at;
    return 0;
}

static quota *find(const quotas *table, const char *key)
{
    quota *q;
    HASH_FIND_STR(table->entries, key, q);
    return q;
}

static quota *find_or_add(quotas *table, const char *key)
{
    quota *q = find(table, key);
    if (q || quotas_count(table) >= QUOTA_KEYS_MAX)
        return q;
    size_t length = strlen(key);
    q = memory_new(1, sizeof(*q) + length + 1);
    memcpy(q->key, key, length + 1);
    HASH_ADD_KEYPTR(hh, table->entries, q->key, length, q);
    return q;
}

uint64_t quota_take(quotas *table, const char *key, rate limit, uint64_t now_ns)
{
    quota *q = find_or_add(table, key);
    return q ? rate_take(&q->full_at_ns, limit, now_ns) : limit.period_ms * NS_PER_MS;
}

void quota_charge(quotas *table, const char *key, rate limit, uint64_t count, uint64_t now_ns)
{
    quota *q = count > 0 && limit.count > 0 ? find_or_add(table, key) : NULL;
    if (q)
        q->full_at_ns = GREATER(q->full_at_ns, now_ns) + count * cost_ns(limit);
}

void quota_give_back(quotas *table, const char *key, rate limit)
{
    quota *q = find(table, key);
    if (q)
        q->full_at_ns -= LESSER(q->full_at_ns, cost_ns(limit));
}

bool quota_hold(quotas *table, const char *key, uint64_t most)
{
    quota *q = find_or_add(table, key);
    if (!q || q->held >= most)
        return false;
    q->held++;
    return true;
}

void quota_release(quotas *table, const char *key)
{
    quota *q = find(table, key);
    if (q && q->held > 0)
        q->held--;
}

void quotas_forget_idle(quotas *table, uint64_t now_ns)
{
    quota *q, *next;
    HASH_ITER(hh, table->entries, q, next)
    {
        if (q->held == 0 && q->full_at_ns <= now_ns) {
            /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot follow uthash's head pointer. */
            HASH_DEL(table->entries, q);
            free(q);
        }
    }
}

size_t quotas_count(const quotas *table)
{
    return HASH_COUNT(table->entries);
}

void quotas_free(quotas *table)
{
    quota *q = table->entries;
    HASH_CLEAR(hh, table->entries);
    while (q) {
        quota *next = q->hh.next;
        free(q);
        q = next;
    }
}
