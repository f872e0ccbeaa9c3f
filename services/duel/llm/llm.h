/* Asks language models in the background, within a budget, and keeps count of how that goes. */
#pragma once

#include "service/service.h"
#include "services/duel/llm/model.h"
#include "services/duel/llm/provider.h"

typedef struct llm llm;

typedef struct {
    const char *alias, *model; /* as content names them: "" for the operator's default */
    llm_purpose purpose;
    llm_prompt prompt;
    uint32_t timeout_ms;
    /* Called once. `text` is untrusted, and NULL if the call failed. Returns false, with `why`, if the text
     * was of no use. */
    bool (*done)(void *context, const char *text, problem *why);
    void *context;
} llm_question;

typedef struct {
    provider_settings provider;
    int64_t calls_per_minute;
    int64_t reasoning_tokens;
} llm_settings;

/* NULL if the settings are wrong. They must outlive it. */
llm *llm_new(service *s, const llm_settings *settings, problem *why);
/* Drops open questions without calling back. */
void llm_free(llm *models);

/* The model that would answer, or NULL if none would. An alias that is not bound gets the default provider
 * and its model. Lives as long as `model` and `models`. */
const char *llm_model_for(const llm *models, const char *alias, const char *model);

/* Takes over the prompt. False, with no call back, if there is no provider, or it is over its budget, or it
 * or the model is resting. */
bool llm_ask(llm *models, llm_question *question);

/* A new array: each provider's counts and last error. It holds no key or URL. */
json_t *llm_inspect(const llm *models);
