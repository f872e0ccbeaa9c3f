/* An LLM server's answer, read as each API family's and then as a taunt and as a plan. */
#include "base/text.h"
#include "services/duel/plan.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_text(const char *text)
{
    static const talk_rules rules = {
        .taunt_max_characters = 60, .plan_min_eat_pct = 15, .plan_max_eat_pct = 65};
    char line[TAUNT_BYTES];
    if (taunt_from_answer(&rules, text, line, NULL))
        assert(*line && text_is_utf8(line, strlen(line)) && text_count_characters(line) <= 60 &&
               !strpbrk(line, "<>\n"));

    json_t *choices =
        json_pack("{s:[s], s:[s], s:[s]}", "approach", "balanced", "style", "accurate", "prayer", "none");
    region memory = {0};
    const Pb__Plan *plan = plan_from_answer(&rules, choices, text, &memory, NULL);
    assert(!plan || plan->eat_below_percent <= 65);
    region_free(&memory);
    json_decref(choices);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *names[] = {"openai", "anthropic"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        llm_reply reply = dialect_read(dialect_find(names[i]), size % 8 ? 200 : 400, data, size);
        if (reply.kind == REPLY_TEXT) {
            assert(!strstr(buffer_text(&reply.text), "</think>"));
            read_text(buffer_text(&reply.text));
        }
        buffer_free(&reply.text);
    }
    char *text = memory_copy(data, size);
    read_text(text);
    free(text);
    return 0;
}
