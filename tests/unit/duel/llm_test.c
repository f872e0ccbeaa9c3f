#include "services/duel/llm/model.h"
#include "services/duel/llm/provider.h"
#include "tests/unit/support/suite.h"

#define CHOICE(content) "{\"choices\":[{\"message\":{\"content\":" content "}}]}"

static const struct {
    const char *dialect;
    long status;
    const char *body;
    reply_kind kind;
    const char *expected; /* the text, or a part of the reason */
} REPLIES[] = {
    {"openai", 200, CHOICE("\"Ha!\""), REPLY_TEXT, "Ha!"},
    {"openai", 200, CHOICE("[{\"type\":\"text\",\"text\":\"Ha!\"}]"), REPLY_TEXT, "Ha!"},
    {"openai", 200, CHOICE("\"<think>a</think>b</think>\\n\\nHa!\""), REPLY_TEXT, "Ha!"},
    {"openai", 200, CHOICE("\"hmm, no opening tag</think>Ha!\""), REPLY_TEXT, "Ha!"},
    {"openai", 200, CHOICE("\"<think>never ends\""), REPLY_UNUSABLE, "only reasoning"},
    {"openai", 200, CHOICE("\"<think>all</think> \""), REPLY_UNUSABLE, "only reasoning"},
    {"openai", 200, CHOICE("null,\"reasoning\":\"Hmm\""), REPLY_UNUSABLE, "empty"},
    {"openai", 200, "{\"choices\":[{\"message\":{\"content\":\"Okay, so\"},\"finish_reason\":\"length\"}]}",
     REPLY_UNUSABLE, "cut short"},
    {"openai", 200, "[]", REPLY_UNUSABLE, "empty"},
    {"openai", 200, CHOICE("\"\xFF\""), REPLY_ERROR, "not UTF-8"},
    {"openai", 200, "", REPLY_ERROR, "not JSON"},
    {"openai", 200, "{\"error\":{\"message\":\"no credit\"}}", REPLY_ERROR, "HTTP 200: no credit"},
    {"openai", 200, "{\"choices\":[{\"error\":{\"message\":\"upstream\"}}]}", REPLY_ERROR, "upstream"},
    {"openai", 404, "{\"error\":\"no such model\"}", REPLY_ERROR, "HTTP 404: no such model"},
    {"openai", 302, CHOICE("\"Ha!\""), REPLY_ERROR, "HTTP 302"},
    {"openai", 502, "<html>", REPLY_ERROR, "HTTP 502"},
    {"anthropic", 200,
     "{\"content\":[{\"type\":\"thinking\",\"text\":\"Hmm\"},{\"type\":\"text\",\"text\":\"Ha!\"}]}",
     REPLY_TEXT, "Ha!"},
    {"anthropic", 200, "{\"content\":[{\"type\":\"text\",\"text\":\"H\"}],\"stop_reason\":\"max_tokens\"}",
     REPLY_UNUSABLE, "cut short"},
    {"anthropic", 529, "{\"type\":\"error\",\"error\":{\"message\":\"Overloaded\"}}", REPLY_ERROR,
     "Overloaded"},
};

START_TEST(each_kind_of_reply_is_read_for_what_it_is)
{
    for (size_t i = 0; i < COUNT_OF(REPLIES); i++) {
        llm_reply reply = dialect_read(dialect_find(REPLIES[i].dialect), REPLIES[i].status, REPLIES[i].body,
                                       strlen(REPLIES[i].body));
        ck_assert_msg(reply.kind == REPLIES[i].kind, "wrong kind for %s", REPLIES[i].body);
        if (reply.kind == REPLY_TEXT)
            ck_assert_str_eq(buffer_text(&reply.text), REPLIES[i].expected);
        else
            ck_assert_msg(strstr(reply.why.text, REPLIES[i].expected), "'%s' for %s", reply.why.text,
                          REPLIES[i].body);
        buffer_free(&reply.text);
    }
}
END_TEST

static void assert_endpoint(const char *url, const char *endpoint, const char *api)
{
    providers all = {0};
    ck_assert(providers_read(&all, &(provider_settings){.url = url}, NULL));
    ck_assert_str_eq(all.list.items[0].endpoint, endpoint);
    ck_assert_str_eq(all.list.items[0].dialect->name, api);
    providers_free(&all);
}

START_TEST(a_url_may_be_the_base_the_host_or_the_whole_endpoint)
{
    assert_endpoint("http://127.0.0.1:11434/v1/", "http://127.0.0.1:11434/v1/chat/completions", "openai");
    assert_endpoint("http://127.0.0.1:8080", "http://127.0.0.1:8080/v1/chat/completions", "openai");
    assert_endpoint("https://llm.example/a/chat/completions?v=1",
                    "https://llm.example/a/chat/completions?v=1", "openai");
    assert_endpoint("https://api.anthropic.com/v1", "https://api.anthropic.com/v1/messages", "anthropic");
}
END_TEST

START_TEST(a_bad_url_or_key_is_refused_without_being_shown)
{
    const provider_settings bad[] = {{.url = "file:///secret"},
                                     {.url = "secret"},
                                     {.url = "http://127.0.0.1", .api_key = "secret\r\nX: 1"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        providers all = {0};
        problem why = {0};
        ck_assert(!providers_read(&all, &bad[i], &why));
        ck_assert_ptr_nonnull(strstr(why.text, "provider 'default'"));
        ck_assert_ptr_null(strstr(why.text, "secret"));
        providers_free(&all);
    }
}
END_TEST

START_TEST(aliases_come_from_the_environment_and_nothing_is_set_by_default)
{
    setenv("TICKSTONE_LLM_BIG_ONE_URL", "http://127.0.0.1:1/v1", 1);
    setenv("TICKSTONE_LLM_BIG_ONE_API", "anthropic", 1);
    setenv("TICKSTONE_LLM_BIG_ONE_API_KEY", "key", 1);
    setenv("TICKSTONE_LLM_UNSET_URL", "", 1);
    providers all = {0};
    ck_assert(providers_read(&all, &(provider_settings){0}, NULL));
    ck_assert_uint_eq(all.list.count, 1);
    ck_assert_ptr_null(providers_find(&all, "big"));
    ck_assert_str_eq(providers_find(&all, "Big-One")->endpoint, "http://127.0.0.1:1/v1/messages");
    ck_assert_str_eq(providers_find(&all, "big_one")->api_key, "key");
    providers_free(&all);
}
END_TEST

START_TEST(no_minute_has_more_calls_than_the_budget)
{
    provider p = {0};
    ck_assert_int_eq(provider_take_call(&p, 1000, 2), CALL_ALLOWED);
    ck_assert_int_eq(provider_take_call(&p, 59000, 2), CALL_ALLOWED);
    ck_assert_int_eq(provider_take_call(&p, 60999, 2), CALL_OVER_BUDGET);
    ck_assert_int_eq(provider_take_call(&p, 61000, 2), CALL_ALLOWED);
    ck_assert_int_eq(provider_take_call(&p, 61001, 2), CALL_OVER_BUDGET);
    vector_free(&p.recent_calls_ms);
}
END_TEST

START_TEST(a_failing_provider_rests_longer_each_time_and_as_long_as_it_asks)
{
    provider p = {0};
    const uint64_t rests_ms[] = {1000, 2000, 4000, 8000, 16000, 32000, 60000, 60000};
    for (size_t i = 0; i < COUNT_OF(rests_ms); i++) {
        uint64_t now_ms = p.rest_until_ms;
        provider_failed(&p, now_ms, 0);
        provider_failed(&p, now_ms, 0); /* a call that was under way at the same time */
        ck_assert_uint_eq(p.rest_until_ms - now_ms, rests_ms[i]);
    }
    uint64_t now_ms = p.rest_until_ms;
    provider_succeeded(&p);
    provider_failed(&p, now_ms, 7000);
    ck_assert_int_eq(provider_take_call(&p, now_ms + 6999, 9), CALL_BACKING_OFF);
    ck_assert_int_eq(provider_take_call(&p, now_ms + 7000, 9), CALL_ALLOWED);
    vector_free(&p.recent_calls_ms);
}
END_TEST

START_TEST(a_key_is_hidden_whole_or_in_part)
{
    provider p = {.api_key = "sk-0123456789abcdef"};
    char text[] = "bad key sk-0123456789abcdef, or sk-01234...";
    ck_assert(provider_key_shows(&p, text));
    provider_hide_key(&p, text);
    ck_assert_str_eq(text, "bad key *******************, or ********...");
    ck_assert(!provider_key_shows(&p, text));
    ck_assert(!provider_key_shows(&(provider){.api_key = ""}, text));
    ck_assert(!provider_key_shows(&(provider){.api_key = "none"}, "{\"prayer\":\"none\"}"));
    ck_assert(provider_key_shows(&(provider){.api_key = "12345678"}, "it is 12345678"));
}
END_TEST

static bool teach(model_record *m, long status, const char *body, bool may_lower_effort)
{
    llm_reply reply = dialect_read(dialect_find("openai"), status, body, strlen(body));
    bool has_new_form = model_learn(m, m->form, &reply, may_lower_effort);
    buffer_free(&reply.text);
    return has_new_form;
}

#define CUT_SHORT(content) \
    "{\"choices\":[{\"message\":{\"content\":" content "},\"finish_reason\":\"length\"}]}"

START_TEST(a_model_that_only_reasons_is_asked_for_the_least_effort_that_it_takes)
{
    model_record m = {0};
    ck_assert(!teach(&m, 200, CHOICE("\"<think>a</think>Ha!\""), true));
    ck_assert(!teach(&m, 200, CUT_SHORT("\"Too many words\""), true));
    ck_assert(!teach(&m, 400, "{\"error\":\"no credit\"}", true));
    ck_assert(!teach(&m, 200, CUT_SHORT("\"\""), false));
    ck_assert_ptr_null(request_form_effort(m.form));

    ck_assert(teach(&m, 200, CUT_SHORT("\"<think>So\""), true));
    ck_assert(!teach(&m, 503, "", true));
    ck_assert(!teach(&m, 200, CUT_SHORT("\"\""), true));
    ck_assert(teach(&m, 400, "{\"error\":\"unsupported temperature\"}", true));
    for (const char *const *effort = (const char *[]){"none", "minimal", "low", NULL}; *effort; effort++) {
        ck_assert_str_eq(request_form_effort(m.form), *effort);
        ck_assert(teach(&m, 422, "{\"error\":\"Extra inputs are not permitted\"}", true));
    }
    ck_assert(!teach(&m, 200, CUT_SHORT("\"\""), true));
    ck_assert(!teach(&m, 400, "{\"error\":\"no credit\"}", true));
    ck_assert_ptr_null(request_form_effort(m.form));

    /* That was refused with no effort too, so the efforts are tried again once there is credit. */
    ck_assert(teach(&m, 200, CUT_SHORT("\"\""), true));
    ck_assert_str_eq(request_form_effort(m.form), "none");
}
END_TEST

START_TEST(a_useless_model_is_asked_ever_less_until_it_is_of_use)
{
    model_record m = {0};
    uint32_t paid = 0;
    for (uint64_t now_ms = 0; now_ms < 3600000; now_ms += 1000) {
        if (now_ms < m.rest_until_ms[LLM_PLAN])
            continue;
        uint64_t rest_ms = model_was_useless(&m, LLM_PLAN, now_ms);
        ck_assert_uint_eq(rest_ms, ++paid < 5 ? 0 : LESSER(15000U << (paid - 5), 960000));
        if (rest_ms)
            ck_assert_uint_eq(model_was_useless(&m, LLM_PLAN, now_ms + 1), 0);
        model_was_useful(&m, LLM_TAUNT);
    }
    ck_assert_uint_eq(paid, 13);
    ck_assert_uint_eq(m.rest_until_ms[LLM_TAUNT], 0);
    model_was_useful(&m, LLM_PLAN);
    ck_assert_uint_eq(model_was_useless(&m, LLM_PLAN, 3600000), 0);
    ck_assert_uint_eq(m.rest_until_ms[LLM_PLAN], 0);
}
END_TEST

SUITE("llm", a_model_that_only_reasons_is_asked_for_the_least_effort_that_it_takes,
      a_useless_model_is_asked_ever_less_until_it_is_of_use, each_kind_of_reply_is_read_for_what_it_is,
      a_url_may_be_the_base_the_host_or_the_whole_endpoint, a_bad_url_or_key_is_refused_without_being_shown,
      aliases_come_from_the_environment_and_nothing_is_set_by_default,
      no_minute_has_more_calls_than_the_budget,
      a_failing_provider_rests_longer_each_time_and_as_long_as_it_asks, a_key_is_hidden_whole_or_in_part)
