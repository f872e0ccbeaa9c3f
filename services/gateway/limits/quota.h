/* Rates and counts, each kept under a key. One that is back at rest is forgotten. Time is passed in. */
#pragma once

#include "base/memory.h"

typedef struct {
    uint64_t count; /* this many at once, and this many in each period */
    uint64_t period_ms;
} rate;

/* Takes one from a bucket, whose whole state is the time at which it will be full again. Gives 0, or the
 * nanoseconds until there is one to take. */
uint64_t rate_take(uint64_t *full_at_ns, rate limit, uint64_t now_ns);

enum {
    QUOTA_KEYS_MAX = 1 << 19
};

/* A zeroed table is empty. When it holds QUOTA_KEYS_MAX keys, new ones are refused. */
typedef struct {
    struct quota *entries;
} quotas;

/* As rate_take(). */
uint64_t quota_take(quotas *table, const char *key, rate limit, uint64_t now_ns);
/* Takes `count` more, going into debt if need be. */
void quota_charge(quotas *table, const char *key, rate limit, uint64_t count, uint64_t now_ns);
/* Undoes a quota_take(). */
void quota_give_back(quotas *table, const char *key, rate limit);
/* Counts one more, unless the key has `most` already. */
bool quota_hold(quotas *table, const char *key, uint64_t most);
void quota_release(quotas *table, const char *key);

void quotas_forget_idle(quotas *table, uint64_t now_ns);
size_t quotas_count(const quotas *table);
void quotas_free(quotas *table);
