#include "services/duel/llm/provider.h"

#include "service/settings.h"

#include <ctype.h>
#include <curl/curl.h>
#include <unistd.h>

enum {
    BACK_OFF_FIRST_MS = 1000,
    BACK_OFF_MAX_MS = 60000,
    MINUTE_MS = 60000,
    KEY_PIECE_BYTES = 8
};

static const char VARIABLE_PREFIX[] = "TICKSTONE_LLM_";

static char *url_part(CURLU *url, CURLUPart part, region *memory)
{
    char *text = NULL;
    curl_url_get(url, part, &text, 0);
    char *copy = region_copy_text(memory, text ? text : "");
    curl_free(text);
    return copy;
}

static bool locate(provider *p, const provider_settings *given, region *memory, problem *why)
{
    CURLU *url = curl_url();
    bool ok = curl_url_set(url, CURLUPART_URL, given->url, 0) == CURLUE_OK;
    const char *scheme = url_part(url, CURLUPART_SCHEME, memory);
    ok = ok && (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0);
    if (ok) {
        p->host = url_part(url, CURLUPART_HOST, memory);
        p->dialect = dialect_find(given->api ? given->api : "");
        if (!p->dialect)
            p->dialect = dialect_find(strcasecmp(p->host, "api.anthropic.com") == 0 ? "anthropic" : "openai");
        char *path = url_part(url, CURLUPART_PATH, memory);
        for (size_t length = strlen(path); length > 0 && path[length - 1] == '/'; length--)
            path[length - 1] = '\0';
        /* People paste the whole endpoint, or the bare host, as often as the base. */
        size_t length = strlen(path);
        size_t tail = strlen(p->dialect->path);
        if (length < tail || strcmp(path + length - tail, p->dialect->path) != 0)
            path = region_printf(memory, "%s%s", *path ? path : "/v1", p->dialect->path);
        curl_url_set(url, CURLUPART_PATH, path, 0);
        p->endpoint = url_part(url, CURLUPART_URL, memory);
    }
    curl_url_cleanup(url);
    return ok ||
           problem_set(why, "the URL of the LLM provider '%s' must be such as http://127.0.0.1:11434/v1",
                       p->alias);
}

static bool add(providers *all, const char *alias, const provider_settings *given, problem *why)
{
    if (!given->url || providers_find(all, alias))
        return true;
    provider p = {
        .alias = alias,
        .model = region_copy_text(&all->memory, given->model ? given->model : ""),
        .api_key = region_copy_text(&all->memory, given->api_key ? given->api_key : ""),
        .reasoning_effort =
            region_copy_text(&all->memory, given->reasoning_effort ? given->reasoning_effort : "auto"),
    };
    for (const char *c = p.api_key; *c; c++)
        if (!isgraph((unsigned char)*c))
            return problem_set(why, "the API key of the LLM provider '%s' has a space or a control character",
                               alias);
    if (!locate(&p, given, &all->memory, why))
        return false;
    *vector_push(&all->list) = p;
    return true;
}

static char plain_letter(char c)
{
    return (char)(c == '-' ? '_' : tolower((unsigned char)c));
}

/* `variable` is "<ALIAS>_URL=...", with the alias in its first `length` bytes. */
static bool add_alias(providers *all, const char *variable, size_t length, problem *why)
{
    region *memory = &all->memory;
    char *alias = region_copy(memory, variable, length);
    for (char *c = alias; *c; c++)
        *c = plain_letter(*c);
    const setting rows[] = {
        SETTING_SECRET(provider_settings, url, region_printf(memory, "llm-%s-url", alias), "URL", ""),
        SETTING_TEXT(provider_settings, model, region_printf(memory, "llm-%s-model", alias), "NAME", NULL,
                     ""),
        SETTING_SECRET(provider_settings, api_key, region_printf(memory, "llm-%s-api-key", alias), "KEY", ""),
        SETTING_CHOICE(provider_settings, api, region_printf(memory, "llm-%s-api", alias),
                       "auto|openai|anthropic", "auto", ""),
        SETTING_CHOICE(provider_settings, reasoning_effort,
                       region_printf(memory, "llm-%s-reasoning-effort", alias), REASONING_EFFORTS, "auto",
                       ""),
    };
    provider_settings given = {0};
    setting_group group = {rows, COUNT_OF(rows), &given};
    return settings_read(&group, 1, NULL, 0, NULL, memory, why) == SETTINGS_READ &&
           add(all, alias, &given, why);
}

bool providers_read(providers *all, const provider_settings *fallback, problem *why)
{
    if (!add(all, DEFAULT_PROVIDER, fallback, why))
        return false;
    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, VARIABLE_PREFIX, strlen(VARIABLE_PREFIX)) != 0)
            continue;
        const char *variable = *entry + strlen(VARIABLE_PREFIX);
        const char *end = strstr(variable, "_URL=");
        if (end && end > variable && end < strchr(variable, '=') &&
            !add_alias(all, variable, (size_t)(end - variable), why))
            return false;
    }
    return true;
}

void providers_free(providers *all)
{
    vector_each (p, &all->list)
        vector_free(&p->recent_calls_ms);
    vector_free(&all->list);
    region_free(&all->memory);
}

provider *providers_find(const providers *all, const char *alias)
{
    vector_each (p, &all->list) {
        size_t i = 0;
        while (alias[i] && plain_letter(alias[i]) == p->alias[i])
            i++;
        if (!alias[i] && !p->alias[i])
            return p;
    }
    return NULL;
}

call_verdict provider_take_call(provider *p, uint64_t now_ms, uint32_t calls_per_minute)
{
    if (now_ms < p->rest_until_ms)
        return CALL_BACKING_OFF;
    while (p->recent_calls_ms.count > 0 && p->recent_calls_ms.items[0] + MINUTE_MS <= now_ms)
        vector_remove(&p->recent_calls_ms, 0);
    if (p->recent_calls_ms.count >= calls_per_minute)
        return CALL_OVER_BUDGET;
    *vector_push(&p->recent_calls_ms) = now_ms;
    return CALL_ALLOWED;
}

void provider_succeeded(provider *p)
{
    p->failures_in_row = 0;
}

void provider_failed(provider *p, uint64_t now_ms, uint64_t retry_after_ms)
{
    /* Calls that were under way together count as one failure. */
    if (now_ms >= p->rest_until_ms)
        p->failures_in_row++;
    uint64_t rest_ms = (uint64_t)BACK_OFF_FIRST_MS << (CLAMPED(p->failures_in_row, 1, 16) - 1);
    rest_ms = GREATER(LESSER(rest_ms, BACK_OFF_MAX_MS), retry_after_ms);
    p->rest_until_ms = GREATER(p->rest_until_ms, now_ms + rest_ms);
}

/* How many bytes at the start of `text` are a piece of the key: 0 unless there are enough to matter. */
static size_t key_piece_at(const provider *p, const char *text)
{
    size_t key_size = strlen(p->api_key);
    size_t size = 0;
    while (text[size] && memmem(p->api_key, key_size, text, size + 1))
        size++;
    return size >= LESSER(key_size, KEY_PIECE_BYTES) ? size : 0;
}

bool provider_key_shows(const provider *p, const char *text)
{
    /* Local servers are given stand-ins such as "none" or "x", which are in many a good answer. */
    if (strlen(p->api_key) < KEY_PIECE_BYTES)
        return false;
    for (; *text; text++)
        if (key_piece_at(p, text) > 0)
            return true;
    return false;
}

void provider_hide_key(const provider *p, char *text)
{
    for (; *text; text++)
        memset(text, '*', key_piece_at(p, text));
}
