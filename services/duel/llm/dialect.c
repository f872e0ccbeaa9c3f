#include "services/duel/llm/dialect.h"

#include "service/message_json.h"

#include <stdlib.h>

/* Servers word their errors differently, but each names the parameter. */
static const struct {
    const char *word;
    uint32_t quirk;
} COMPLAINTS[] = {
    {"max_completion_tokens", QUIRK_COMPLETION_TOKENS},
    {"temperature", QUIRK_NO_TEMPERATURE},
    {"response_format", QUIRK_NO_SCHEMA},
    {"schema", QUIRK_NO_SCHEMA},
};

void llm_prompt_release(llm_prompt *prompt)
{
    json_decref(prompt->instructions);
    json_decref(prompt->turns);
    json_decref(prompt->schema);
    *prompt = (llm_prompt){0};
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Content is a string or a list of parts, of which only those of type "text" are the answer. */
static void append_content(const json_t *content, buffer *text)
{
    if (json_is_string(content))
        buffer_append_text(text, json_string_value(content));
    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *part = json_array_get(content, i);
        if (strcmp(text_at(part, "type"), "text") == 0)
            buffer_append_text(text, text_at(part, "text"));
    }
}

static json_t *openai_request(const llm_prompt *prompt, uint32_t quirks)
{
    json_t *messages = json_pack("[{s:s, s:O}]", "role", "system", "content", prompt->instructions);
    json_array_extend(messages, prompt->turns);
    json_t *request = json_pack("{s:o, s:i}", "messages", messages,
                                quirks & QUIRK_COMPLETION_TOKENS ? "max_completion_tokens" : "max_tokens",
                                prompt->max_tokens);
    if (prompt->schema && !(quirks & QUIRK_NO_SCHEMA))
        json_object_set_new(request, "response_format",
                            json_pack("{s:s, s:{s:s, s:b, s:O}}", "type", "json_schema", "json_schema",
                                      "name", "answer", "strict", true, "schema", prompt->schema));
    if (prompt->reasoning_effort)
        json_object_set_new(request, "reasoning_effort", json_string(prompt->reasoning_effort));
    return request;
}

static bool openai_read(const json_t *answer, buffer *text)
{
    const json_t *choice = json_array_get(json_object_get(answer, "choices"), 0);
    append_content(json_object_get(json_object_get(choice, "message"), "content"), text);
    return strcmp(text_at(choice, "finish_reason"), "length") != 0;
}

static json_t *anthropic_request(const llm_prompt *prompt, uint32_t quirks UNUSED)
{
    return json_pack("{s:O, s:O, s:i}", "system", prompt->instructions, "messages", prompt->turns,
                     "max_tokens", prompt->max_tokens);
}

static bool anthropic_read(const json_t *answer, buffer *text)
{
    append_content(json_object_get(answer, "content"), text);
    return strcmp(text_at(answer, "stop_reason"), "max_tokens") != 0;
}

static const llm_dialect DIALECTS[] = {
    {"openai", "/chat/completions", "Authorization: Bearer ", NULL, openai_request, openai_read, true,
     "prompt_tokens", "completion_tokens"},
    {"anthropic", "/messages", "x-api-key: ", "anthropic-version: 2023-06-01", anthropic_request,
     anthropic_read, false, "input_tokens", "output_tokens"},
};

const llm_dialect *dialect_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(DIALECTS); i++)
        if (strcmp(DIALECTS[i].name, name) == 0)
            return &DIALECTS[i];
    return NULL;
}

void dialect_write(const llm_dialect *d, const char *model, const llm_prompt *prompt, uint32_t quirks,
                   buffer *out)
{
    json_t *request = d->request(prompt, quirks);
    if (*model)
        json_object_set_new(request, "model", json_string(model));
    if (!(quirks & QUIRK_NO_TEMPERATURE))
        json_object_set_new(request, "temperature", json_real(prompt->temperature_pct / 100.0));
    json_append_value(out, request);
    json_decref(request);
}

/* The error that an answer holds, whatever its status, or NULL. OpenRouter may put one inside a choice. */
static const char *error_in(const json_t *answer)
{
    const json_t *places[] = {answer, json_array_get(answer, 0),
                              json_array_get(json_object_get(answer, "choices"), 0)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const json_t *error = json_object_get(places[i], "error");
        if (json_is_string(error))
            return json_string_value(error);
        if (json_is_object(error))
            return text_at(error, "message");
    }
    return NULL;
}

static void read_error(llm_reply *reply, long status, const char *message)
{
    reply->kind = REPLY_ERROR;
    problem_set(&reply->why, "HTTP %ld: %s", status, *message ? message : "no reason given");
    reply->is_bad_request = status == 400 || status == 422;
    for (size_t i = 0; i < COUNT_OF(COMPLAINTS); i++)
        if (reply->is_bad_request && strstr(message, COMPLAINTS[i].word))
            reply->quirks |= COMPLAINTS[i].quirk;
}

/* Leaves only what follows the last </think>. False if reasoning began and never ended. */
static bool drop_reasoning(buffer *text)
{
    static const char closing[] = "</think>";
    const char *start = buffer_text(text);
    const char *rest = start;
    for (const char *found = NULL; (found = strstr(rest, closing));)
        rest = found + strlen(closing);
    buffer_consume(text, (size_t)(rest - start) + strspn(rest, " \t\r\n"));
    return !strstr(buffer_text(text), "<think>");
}

static void read_text(llm_reply *reply, const llm_dialect *d, const json_t *answer)
{
    reply->kind = REPLY_UNUSABLE;
    bool is_whole = d->read(answer, &reply->text);
    bool has_think_tag = strstr(buffer_text(&reply->text), "think>") != NULL;
    /* Most servers keep the reasoning apart or hide it, and so leave the text empty. */
    bool is_blank = !drop_reasoning(&reply->text) || reply->text.size == 0;
    reply->only_reasoned = is_blank || (!is_whole && has_think_tag);
    /* What the limit cut short may be reasoning whose opening tag the server's template supplied. */
    if (!is_whole)
        problem_set(&reply->why, "the answer was cut short by the token limit%s",
                    reply->only_reasoned ? ", which the model spent on reasoning" : "");
    else if (is_blank)
        problem_set(&reply->why, "the answer is empty, or only reasoning");
    else
        reply->kind = REPLY_TEXT;
}

static uint32_t tokens_in(const json_t *answer, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(json_object_get(answer, "usage"), key));
    return (uint32_t)CLAMPED(count, 0, INT32_MAX);
}

llm_reply dialect_read(const llm_dialect *d, long status, const void *body, size_t size)
{
    llm_reply reply = {0};
    json_error_t fault;
    json_t *answer = json_loadb(size > 0 ? body : "", size, 0, &fault);
    const char *error = error_in(answer);
    if (error || status != 200) {
        read_error(&reply, status, error ? error : text_at(answer, "message"));
    } else if (!answer) {
        read_error(&reply, status,
                   json_error_code(&fault) == json_error_invalid_utf8 ? "the answer is not UTF-8"
                                                                      : "the answer is not JSON");
    } else {
        read_text(&reply, d, answer);
    }
    reply.input_tokens = tokens_in(answer, d->input_tokens_key);
    reply.output_tokens = tokens_in(answer, d->output_tokens_key);
    json_decref(answer);
    return reply;
}
