/* What has been learnt about one model on one provider: how to ask it, and whether asking is worth paying
 * for. */
#pragma once

#include "services/duel/llm/dialect.h"

typedef enum {
    LLM_TAUNT,
    LLM_PLAN,
    LLM_PURPOSE_COUNT
} llm_purpose;

enum {
    MODEL_UNUSABLE_TOLERATED = 4 /* in a row; even a good model gives a poor answer now and then */
};

/* The form of a request. A question is sent again only in a later form, so that its retries end. */
typedef struct {
    uint32_t quirks;
    uint32_t effort_step;
} request_form;

/* Zero it, and set the name. */
typedef struct {
    const char *name;
    request_form form;
    /* By purpose, since a model can be good for taunts and useless for plans. */
    uint32_t unusable_in_row[LLM_PURPOSE_COUNT];
    uint64_t rest_until_ms[LLM_PURPOSE_COUNT];
} model_record;

/* The `reasoning_effort` that has been found for the model, or NULL. */
const char *request_form_effort(request_form form);
/* Takes the reply to a request of the form `sent`. True if the model's form is now another, which is worth
 * trying. `may_lower_effort` lets it ask a model that only reasons to reason less. */
bool model_learn(model_record *m, request_form sent, const llm_reply *reply, bool may_lower_effort);

void model_was_useful(model_record *m, llm_purpose purpose);
/* Gives the length of the rest that this begins, or 0. Rests double from 15 s to 16 minutes. */
uint64_t model_was_useless(model_record *m, llm_purpose purpose, uint64_t now_ms);
