#include "services/duel/llm/model.h"

enum {
    FIRST_REST_MS = 15000,
    MOST_DOUBLINGS = 6
};

/* Nothing is sent until the model is seen to reason. Then each is tried until the server takes one, since
 * models differ in the least that they allow, and some servers do not know the field. */
static const char *const EFFORT_STEPS[] = {NULL, "none", "minimal", "low", NULL};

const char *request_form_effort(request_form form)
{
    return EFFORT_STEPS[form.effort_step];
}

bool model_learn(model_record *m, request_form sent, const llm_reply *reply, bool may_lower_effort)
{
    /* Servers do not all name the field that they reject, but the request was taken without it. */
    bool is_unexplained = reply->is_bad_request && !(reply->quirks & ~sent.quirks);
    bool is_effort_rejected = is_unexplained && request_form_effort(sent);
    /* The request was refused without an effort too. So the cause was something else, such as a lack of
     * credit, and the search starts again. */
    if (is_unexplained && sent.effort_step > 0 && !is_effort_rejected)
        m->form.effort_step = 0;
    bool needs_effort = sent.effort_step == 0 && reply->only_reasoned && may_lower_effort;
    if (is_effort_rejected || needs_effort)
        m->form.effort_step = GREATER(m->form.effort_step, sent.effort_step + 1);
    m->form.quirks |= reply->quirks;
    return (reply->quirks & ~sent.quirks) || is_effort_rejected || needs_effort;
}

void model_was_useful(model_record *m, llm_purpose purpose)
{
    m->unusable_in_row[purpose] = 0;
    m->rest_until_ms[purpose] = 0;
}

uint64_t model_was_useless(model_record *m, llm_purpose purpose, uint64_t now_ms)
{
    /* Calls that were under way when a rest began do not lengthen it. */
    if (now_ms < m->rest_until_ms[purpose] || ++m->unusable_in_row[purpose] <= MODEL_UNUSABLE_TOLERATED)
        return 0;
    uint32_t doublings = m->unusable_in_row[purpose] - MODEL_UNUSABLE_TOLERATED - 1;
    uint64_t rest_ms = (uint64_t)FIRST_REST_MS << LESSER(doublings, MOST_DOUBLINGS);
    m->rest_until_ms[purpose] = now_ms + rest_ms;
    return rest_ms;
}
