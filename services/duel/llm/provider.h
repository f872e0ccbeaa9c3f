/* The LLM servers that the operator has named, and when each may be called. */
#pragma once

#include "base/region.h"
#include "base/vector.h"
#include "services/duel/llm/dialect.h"

#define DEFAULT_PROVIDER "default"
#define REASONING_EFFORTS "auto|omit|none|minimal|low|medium|high"

/* As the operator gives them. Any may be NULL. */
typedef struct {
    const char *url, *model, *api_key, *api, *reasoning_effort;
} provider_settings;

typedef struct {
    const char *alias;
    const char *endpoint; /* may hold credentials: never show it */
    const char *host;
    const char *model, *api_key;  /* "" if unset */
    const char *reasoning_effort; /* one of REASONING_EFFORTS */
    const llm_dialect *dialect;

    uint32_t failures_in_row;
    uint64_t rest_until_ms;
    /* When each call of the last minute was made, oldest first. */
    VECTOR(uint64_t) recent_calls_ms;
} provider;

typedef struct {
    region memory;
    VECTOR(provider) list;
} providers;

/* Adds the default provider if it has a URL, and one for each TICKSTONE_LLM_<ALIAS>_URL in the environment.
 * The caller frees `all` either way. */
bool providers_read(providers *all, const provider_settings *fallback, problem *why);
void providers_free(providers *all);
/* NULL if the alias is not bound. Case does not matter, and '-' is '_'. */
provider *providers_find(const providers *all, const char *alias);

typedef enum {
    CALL_ALLOWED,
    CALL_BACKING_OFF,
    CALL_OVER_BUDGET
} call_verdict;

/* Counts the call if it is allowed. */
call_verdict provider_take_call(provider *p, uint64_t now_ms, uint32_t calls_per_minute);
void provider_succeeded(provider *p);
/* Rests for `retry_after_ms`, or for a second that doubles with each failure in a row, whichever is longer.
 */
void provider_failed(provider *p, uint64_t now_ms, uint64_t retry_after_ms);

/* Whether a text has a piece of the key long enough to matter. Servers quote keys in errors, whole or cut. */
bool provider_key_shows(const provider *p, const char *text);
/* Overwrites each such piece with '*'. */
void provider_hide_key(const provider *p, char *text);
