/* The two API families, OpenAI's chat completions and Anthropic's messages: what to send, and what came back.
 */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

#include <jansson.h>

/* It holds a reference to each of its JSON values. */
typedef struct {
    json_t *instructions; /* a string, with nothing in it that a player wrote */
    json_t *turns;        /* {role, content}, from "user" and "assistant" in turn */
    json_t *schema;       /* of the answer, for servers that can hold a model to one; may be NULL */
    int32_t max_tokens;
    int32_t temperature_pct;
    const char *reasoning_effort; /* for the APIs that have it; NULL leaves it to the model */
} llm_prompt;

void llm_prompt_release(llm_prompt *prompt);

/* What a model has refused. No one request suits all: OpenAI's reasoning models refuse `max_tokens`, and
 * Ollama ignores `max_completion_tokens`. */
enum {
    QUIRK_COMPLETION_TOKENS = 1 << 0,
    QUIRK_NO_TEMPERATURE = 1 << 1,
    QUIRK_NO_SCHEMA = 1 << 2
};

typedef enum {
    REPLY_TEXT,
    REPLY_UNUSABLE,
    REPLY_ERROR
} reply_kind;

typedef struct {
    reply_kind kind;
    buffer text;         /* without reasoning, and not blank; for the caller to free */
    problem why;         /* unless there is text */
    uint32_t quirks;     /* that an error points to */
    bool is_bad_request; /* the server found fault with the request itself */
    bool only_reasoned;  /* it is unusable because the model reasoned in place of answering */
    uint32_t input_tokens, output_tokens;
} llm_reply;

typedef struct {
    const char *name;
    const char *path;
    const char *key_header; /* the key follows it */
    const char *extra_header;
    json_t *(*request)(const llm_prompt *prompt, uint32_t quirks);
    /* Appends the text. False if the token limit cut it short. */
    bool (*read)(const json_t *answer, buffer *text);
    bool has_reasoning_effort;
    const char *input_tokens_key, *output_tokens_key;
} llm_dialect;

/* "openai" or "anthropic"; otherwise NULL. */
const llm_dialect *dialect_find(const char *name);
/* Appends the request's JSON. */
void dialect_write(const llm_dialect *d, const char *model, const llm_prompt *prompt, uint32_t quirks,
                   buffer *out);
/* Safe on any bytes. */
llm_reply dialect_read(const llm_dialect *d, long status, const void *body, size_t size);
