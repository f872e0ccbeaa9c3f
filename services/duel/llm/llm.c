#include "services/duel/llm/llm.h"

#include "services/duel/llm/transport.h"

typedef enum {
    OUTCOME_USED,
    OUTCOME_UNUSABLE,
    OUTCOME_ERROR,
    OUTCOME_TIMEOUT,
    OUTCOME_BACKING_OFF,
    OUTCOME_OVER_BUDGET,
    OUTCOME_COUNT
} outcome;

static const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"used",    "unusable",    "error",
                                                         "timeout", "backing_off", "over_budget"};
static const char *const PURPOSE_NAMES[LLM_PURPOSE_COUNT] = {"taunt", "plan"};

typedef struct {
    const char *model;
    uint32_t quirks;
} model_quirks;

/* One provider's figures. */
typedef struct {
    metric *outcomes[LLM_PURPOSE_COUNT][OUTCOME_COUNT];
    metric *calls, *fallbacks, *seconds, *input_tokens, *output_tokens;
    uint64_t total_latency_ms;
    problem last_error;
    int64_t last_error_unix_ms;
    VECTOR(model_quirks) models;
} record;

typedef struct {
    llm *owner;
    provider *server;
    llm_question question;
    region memory; /* the model's name and the headers */
    uint32_t quirks;
    uint64_t started_ms;
} call;

struct llm {
    const llm_settings *settings;
    logger *log;
    providers servers;
    record *records; /* in the order of `servers` */
    transport *http;
    VECTOR(call *) calls;
};

static record *record_of(const llm *models, const provider *server)
{
    return &models->records[server - models->servers.list.items];
}

static void record_register(record *r, metrics *registry, const char *alias)
{
    region scratch = {0};
    const char *label = region_printf(&scratch, "provider=\"%s\"", alias);
    for (size_t purpose = 0; purpose < LLM_PURPOSE_COUNT; purpose++)
        for (size_t i = 0; i < OUTCOME_COUNT; i++)
            r->outcomes[purpose][i] =
                metrics_counter(registry, "tickstone_llm_questions_total",
                                region_printf(&scratch, "%s,purpose=\"%s\",outcome=\"%s\"", label,
                                              PURPOSE_NAMES[purpose], OUTCOME_NAMES[i]),
                                "Taunts and plans wanted of a model, by how each ended");
    r->calls =
        metrics_counter(registry, "tickstone_llm_calls_total", label, "Requests sent to an LLM server");
    r->fallbacks = metrics_counter(registry, "tickstone_llm_fallbacks_total", label,
                                   "Questions that ended in a scripted line or the old plan");
    r->seconds = metrics_histogram(registry, "tickstone_llm_latency_seconds", label,
                                   "Time from a question to its answer or failure", NULL, 0);
    r->input_tokens = metrics_counter(registry, "tickstone_llm_input_tokens_total", label,
                                      "Prompt tokens, as the server reports them");
    r->output_tokens = metrics_counter(registry, "tickstone_llm_output_tokens_total", label,
                                       "Answer tokens, as the server reports them");
    region_free(&scratch);
}

llm *llm_new(service *s, const llm_settings *settings, problem *why)
{
    providers servers = {0};
    if (!providers_read(&servers, &settings->provider, why)) {
        providers_free(&servers);
        return NULL;
    }
    llm *models = memory_new(1, sizeof *models);
    *models = (llm){.settings = settings,
                    .log = service_log(s),
                    .servers = servers,
                    .records = memory_new(servers.list.count, sizeof(record)),
                    .http = transport_new(service_loop(s))};
    vector_each (server, &models->servers.list) {
        record_register(record_of(models, server), service_metrics(s), server->alias);
        log_info(models->log, "LLM provider '%s' is %s, by the %s API", server->alias, server->host,
                 server->dialect->name);
    }
    return models;
}

static void call_free(llm *models, call *c)
{
    uint32_t place = 0;
    while (models->calls.items[place] != c)
        place++;
    vector_remove_swap(&models->calls, place);
    llm_prompt_release(&c->question.prompt);
    region_free(&c->memory);
    free(c);
}

void llm_free(llm *models)
{
    if (!models)
        return;
    transport_free(models->http);
    while (models->calls.count > 0)
        call_free(models, models->calls.items[0]);
    vector_free(&models->calls);
    vector_each (server, &models->servers.list)
        vector_free(&record_of(models, server)->models);
    free(models->records);
    providers_free(&models->servers);
    free(models);
}

/* Sets `model` to the one to ask for. A model's name means nothing to a provider other than its own. */
static provider *choose(const llm *models, const char *alias, const char **model)
{
    provider *named = providers_find(&models->servers, *alias ? alias : DEFAULT_PROVIDER);
    provider *server = named ? named : providers_find(&models->servers, DEFAULT_PROVIDER);
    if (server && (!named || !**model))
        *model = server->model;
    return server;
}

const char *llm_model_for(const llm *models, const char *alias, const char *model)
{
    return choose(models, alias, &model) ? model : NULL;
}

static uint32_t *quirks_of(const call *c)
{
    record *r = record_of(c->owner, c->server);
    vector_each (known, &r->models)
        if (strcmp(known->model, c->question.model) == 0)
            return &known->quirks;
    model_quirks *added = vector_push(&r->models);
    added->model = region_copy_text(&c->owner->servers.memory, c->question.model);
    return &added->quirks;
}

static void count(record *r, llm_purpose purpose, outcome end)
{
    metric_add(r->outcomes[purpose][end], 1);
    metric_add(r->fallbacks, end != OUTCOME_USED);
}

static void call_finish(call *c, outcome end, problem *why)
{
    llm *models = c->owner;
    record *r = record_of(models, c->server);
    uint64_t latency_ms = clock_monotonic_ms() - c->started_ms;
    count(r, c->question.purpose, end);
    metric_observe(r->seconds, (double)latency_ms / 1000);
    r->total_latency_ms += latency_ms;
    if (end != OUTCOME_USED) {
        provider_hide_key(c->server, why->text);
        r->last_error = *why;
        r->last_error_unix_ms = clock_unix_ms();
        log_traced(models->log, end == OUTCOME_UNUSABLE ? LOG_LEVEL_DEBUG : LOG_LEVEL_WARNING, 0,
                   "no %s from the LLM provider '%s': %s", PURPOSE_NAMES[c->question.purpose],
                   c->server->alias, why->text);
    }
    call_free(models, c);
}

static void on_answer(void *context, const transport_answer *answer);

static call_verdict call_send(call *c)
{
    llm *models = c->owner;
    uint64_t now_ms = clock_monotonic_ms();
    call_verdict verdict =
        provider_take_call(c->server, now_ms, (uint32_t)models->settings->calls_per_minute);
    if (verdict != CALL_ALLOWED)
        return verdict;
    const llm_dialect *dialect = c->server->dialect;
    const char *headers[5] = {"Content-Type: application/json", "Expect:"};
    size_t header_count = 2;
    if (*c->server->api_key)
        headers[header_count++] = region_printf(&c->memory, "%s%s", dialect->key_header, c->server->api_key);
    headers[header_count] = dialect->extra_header;

    buffer body = {0};
    c->quirks = *quirks_of(c);
    dialect_write(dialect, c->question.model, &c->question.prompt, c->quirks, &body);
    uint64_t spent_ms = LESSER(now_ms - c->started_ms, c->question.timeout_ms);
    transport_post(models->http, c->server->endpoint, headers, buffer_text(&body),
                   c->question.timeout_ms - spent_ms, on_answer, c);
    buffer_free(&body);
    metric_add(record_of(models, c->server)->calls, 1);
    return CALL_ALLOWED;
}

static void call_take_reply(call *c, llm_reply *reply, const transport_answer *answer)
{
    const char *text = reply->kind == REPLY_TEXT ? buffer_text(&reply->text) : NULL;
    if (text && provider_key_shows(c->server, text)) {
        problem_set(&reply->why, "the answer quotes the API key");
        text = NULL;
    }
    outcome end = OUTCOME_UNUSABLE;
    if (reply->kind == REPLY_ERROR) {
        provider_failed(c->server, clock_monotonic_ms(), answer->retry_after_ms);
        end = answer->timed_out ? OUTCOME_TIMEOUT : OUTCOME_ERROR;
    } else {
        provider_succeeded(c->server);
    }
    if (c->question.done(c->question.context, text, &reply->why) && text)
        end = OUTCOME_USED;
    call_finish(c, end, &reply->why);
}

static void on_answer(void *context, const transport_answer *answer)
{
    call *c = context;
    llm_reply reply = {.kind = REPLY_ERROR};
    if (answer->failure)
        problem_set(&reply.why, "%s", answer->failure);
    else
        reply = dialect_read(c->server->dialect, answer->status, answer->body->data, answer->body->size);
    record *r = record_of(c->owner, c->server);
    metric_add(r->input_tokens, reply.input_tokens);
    metric_add(r->output_tokens, reply.output_tokens);

    /* A parameter that the server rejects is remembered, and the question goes again without it. */
    *quirks_of(c) |= reply.quirks;
    bool sent_again = (reply.quirks & ~c->quirks) && call_send(c) == CALL_ALLOWED;
    if (!sent_again)
        call_take_reply(c, &reply, answer);
    buffer_free(&reply.text);
}

bool llm_ask(llm *models, llm_question *question)
{
    const char *model = question->model;
    provider *server = choose(models, question->alias, &model);
    if (!server) {
        llm_prompt_release(&question->prompt);
        return false;
    }
    call *c = memory_new(1, sizeof *c);
    *c = (call){.owner = models, .server = server, .question = *question, .started_ms = clock_monotonic_ms()};
    c->question.alias = server->alias;
    c->question.model = region_copy_text(&c->memory, model);
    c->question.prompt.max_tokens += (int32_t)models->settings->reasoning_tokens;
    *vector_push(&models->calls) = c;
    call_verdict verdict = call_send(c);
    if (verdict == CALL_ALLOWED)
        return true;
    count(record_of(models, server), question->purpose,
          verdict == CALL_BACKING_OFF ? OUTCOME_BACKING_OFF : OUTCOME_OVER_BUDGET);
    call_free(models, c);
    return false;
}

static json_int_t whole(const metric *m)
{
    return (json_int_t)metric_value(m);
}

static json_t *outcomes_to_json(const record *r, llm_purpose purpose)
{
    json_t *object = json_object();
    for (size_t i = 0; i < OUTCOME_COUNT; i++)
        json_object_set_new(object, OUTCOME_NAMES[i], json_integer(whole(r->outcomes[purpose][i])));
    return object;
}

json_t *llm_inspect(const llm *models)
{
    json_t *list = json_array();
    uint64_t now_ms = clock_monotonic_ms();
    vector_each (server, &models->servers.list) {
        const record *r = record_of(models, server);
        json_array_append_new(
            list,
            json_pack("{s:s, s:s, s:s, s:s, s:I, s:I, s:I, s:I, s:I, s:o, s:o, s:I, s:s, s:I}", "alias",
                      server->alias, "api", server->dialect->name, "host", server->host, "model",
                      server->model, "calls", whole(r->calls), "fallbacks", whole(r->fallbacks),
                      "meanLatencyMs", (json_int_t)r->total_latency_ms / GREATER(whole(r->seconds), 1),
                      "inputTokens", whole(r->input_tokens), "outputTokens", whole(r->output_tokens),
                      "taunts", outcomes_to_json(r, LLM_TAUNT), "plans", outcomes_to_json(r, LLM_PLAN),
                      "restingMs", (json_int_t)(GREATER(server->rest_until_ms, now_ms) - now_ms), "lastError",
                      r->last_error.text, "lastErrorAtMs", (json_int_t)r->last_error_unix_ms));
    }
    return list;
}
