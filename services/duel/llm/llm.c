#include "services/duel/llm/llm.h"

#include "base/host.h"
#include "services/duel/llm/transport.h"

enum {
    /* Ollama waits as long for a model to load. */
    OVERDUE_WAIT_MS = 300000
};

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

/* One provider's figures. */
typedef struct {
    metric *outcomes[LLM_PURPOSE_COUNT][OUTCOME_COUNT];
    metric *calls, *fallbacks, *seconds, *input_tokens, *output_tokens, *unusable_in_row;
    uint64_t total_latency_ms;
    problem last_error;
    int64_t last_error_unix_ms;
    VECTOR(model_record) models;
} provider_stats;

typedef struct {
    llm *owner;
    provider *server;
    llm_question question;
    region memory; /* the model's name and the headers */
    request_form form;
    uint64_t started_ms;
    transport_request *request;
    timer *deadline;
    bool is_overdue; /* its question has ended, and it stays open only so that the model can load */
} call;

struct llm {
    const llm_settings *settings;
    logger *log;
    uv_loop_t *loop;
    providers servers;
    provider_stats *stats; /* in the order of `servers` */
    transport *http;
    VECTOR(call *) calls; /* oldest first */
};

static provider_stats *stats_of(const llm *models, const provider *server)
{
    return &models->stats[server - models->servers.list.items];
}

static void stats_register(provider_stats *r, metrics *registry, const char *alias)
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
    r->unusable_in_row = metrics_gauge(registry, "tickstone_llm_unusable_in_row", label,
                                       "The longest current run of unusable taunts or plans from one model");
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
                    .loop = service_loop(s),
                    .servers = servers,
                    .stats = memory_new(servers.list.count, sizeof(provider_stats)),
                    .http = transport_new(service_loop(s))};
    vector_each (server, &models->servers.list) {
        stats_register(stats_of(models, server), service_metrics(s), server->alias);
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
    vector_remove(&models->calls, place);
    timer_free(c->deadline);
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
        vector_free(&stats_of(models, server)->models);
    free(models->stats);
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

/* Valid until another model is first asked. */
static model_record *model_of(const call *c)
{
    provider_stats *r = stats_of(c->owner, c->server);
    vector_each (known, &r->models)
        if (strcmp(known->name, c->question.model) == 0)
            return known;
    model_record *added = vector_push(&r->models);
    added->name = region_copy_text(&c->owner->servers.memory, c->question.model);
    return added;
}

static void count(provider_stats *r, llm_purpose purpose, outcome end)
{
    metric_add(r->outcomes[purpose][end], 1);
    metric_add(r->fallbacks, end != OUTCOME_USED);
}

/* An unusable answer is paid for like any other, so a model that gives nothing else is asked ever less. */
static void judge_model(const call *c, outcome end, const problem *why)
{
    model_record *m = model_of(c);
    llm_purpose purpose = c->question.purpose;
    uint64_t rest_ms = end == OUTCOME_UNUSABLE ? model_was_useless(m, purpose, clock_monotonic_ms()) : 0;
    if (end == OUTCOME_USED)
        model_was_useful(m, purpose);
    if (rest_ms)
        log_warning(
            c->owner->log,
            "the model '%s' of the LLM provider '%s' gave %u unusable %ss in a row, and is asked for none "
            "for %u s. The last: %s. A model that must reason needs --llm-reasoning-tokens",
            m->name, c->server->alias, m->unusable_in_row[purpose], PURPOSE_NAMES[purpose],
            (unsigned)(rest_ms / 1000), why->text);
    provider_stats *r = stats_of(c->owner, c->server);
    uint32_t longest = 0;
    vector_each (each, &r->models)
        longest =
            GREATER(longest, GREATER(each->unusable_in_row[LLM_TAUNT], each->unusable_in_row[LLM_PLAN]));
    metric_set(r->unusable_in_row, longest);
}

static void end_question(call *c, outcome end, problem *why)
{
    llm *models = c->owner;
    provider_stats *r = stats_of(models, c->server);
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
    judge_model(c, end, why);
}

static void on_answer(void *context, const transport_answer *answer);

/* An operator who gives tokens for reasoning wants the model to reason. */
static bool may_lower_effort(const call *c)
{
    return strcmp(c->server->reasoning_effort, "auto") == 0 && c->server->dialect->has_reasoning_effort &&
           c->owner->settings->reasoning_tokens == 0;
}

static const char *effort_of(const call *c)
{
    const char *chosen = c->server->reasoning_effort;
    if (strcmp(chosen, "auto") == 0)
        return request_form_effort(c->form);
    return strcmp(chosen, "omit") == 0 ? NULL : chosen;
}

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
    c->form = model_of(c)->form;
    c->question.prompt.reasoning_effort = effort_of(c);
    dialect_write(dialect, c->question.model, &c->question.prompt, c->form.quirks, &body);
    transport_message message = {.url = c->server->endpoint,
                                 .is_direct = host_is_loopback(c->server->host),
                                 .headers = headers,
                                 .body = buffer_text(&body),
                                 .timeout_ms = OVERDUE_WAIT_MS,
                                 .done = on_answer,
                                 .context = c};
    c->request = transport_post(models->http, &message);
    buffer_free(&body);
    metric_add(stats_of(models, c->server)->calls, 1);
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
    end_question(c, end, &reply->why);
}

static void on_answer(void *context, const transport_answer *answer)
{
    call *c = context;
    llm_reply reply = {.kind = REPLY_ERROR};
    if (answer->failure)
        problem_set(&reply.why, "%s", answer->failure);
    else
        reply = dialect_read(c->server->dialect, answer->status, answer->body->data, answer->body->size);
    provider_stats *r = stats_of(c->owner, c->server);
    metric_add(r->input_tokens, reply.input_tokens);
    metric_add(r->output_tokens, reply.output_tokens);

    /* What the reply teaches is remembered, and the question goes again in the new form. */
    bool has_new_form = model_learn(model_of(c), c->form, &reply, may_lower_effort(c));
    bool is_sent_again = has_new_form && !c->is_overdue && call_send(c) == CALL_ALLOWED;
    if (!is_sent_again && !c->is_overdue)
        call_take_reply(c, &reply, answer);
    if (!is_sent_again)
        call_free(c->owner, c);
    buffer_free(&reply.text);
}

static bool is_oldest_of_its_model(const call *c)
{
    for (call **other = c->owner->calls.items; *other != c; other++)
        if ((*other)->server == c->server && strcmp((*other)->question.model, c->question.model) == 0)
            return false;
    return true;
}

/* Ollama gives up loading a model when the caller hangs up, so the oldest call to each model stays open. The
 * others end, or a slow server would work through answers that nobody wants. */
static void on_deadline(void *context)
{
    call *c = context;
    llm_reply reply = {.kind = REPLY_ERROR};
    problem_set(&reply.why, "Timeout: no answer within %u ms; the model may still be loading",
                c->question.timeout_ms);
    call_take_reply(c, &reply, &(transport_answer){.timed_out = true});
    c->is_overdue = true;
    if (!is_oldest_of_its_model(c)) {
        transport_cancel(c->owner->http, c->request);
        call_free(c->owner, c);
    }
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
    c->deadline = timer_new(models->loop, on_deadline, c);
    timer_start(c->deadline, question->timeout_ms, 0);
    bool is_resting = c->started_ms < model_of(c)->rest_until_ms[question->purpose];
    call_verdict verdict = is_resting ? CALL_BACKING_OFF : call_send(c);
    if (verdict == CALL_ALLOWED)
        return true;
    count(stats_of(models, server), question->purpose,
          verdict == CALL_BACKING_OFF ? OUTCOME_BACKING_OFF : OUTCOME_OVER_BUDGET);
    call_free(models, c);
    return false;
}

static json_int_t whole(const metric *m)
{
    return (json_int_t)metric_value(m);
}

static json_t *outcomes_to_json(const provider_stats *r, llm_purpose purpose)
{
    json_t *object = json_object();
    for (size_t i = 0; i < OUTCOME_COUNT; i++)
        json_object_set_new(object, OUTCOME_NAMES[i], json_integer(whole(r->outcomes[purpose][i])));
    return object;
}

static json_t *models_to_json(const provider_stats *r, uint64_t now_ms)
{
    json_t *list = json_array();
    vector_each (m, &r->models) {
        json_t *shown =
            json_pack("{s:s, s:s*}", "name", m->name, "reasoningEffort", request_form_effort(m->form));
        for (size_t purpose = 0; purpose < LLM_PURPOSE_COUNT; purpose++)
            json_object_set_new(shown, PURPOSE_NAMES[purpose],
                                json_pack("{s:I, s:I}", "unusableInRow",
                                          (json_int_t)m->unusable_in_row[purpose], "restingMs",
                                          (json_int_t)(GREATER(m->rest_until_ms[purpose], now_ms) - now_ms)));
        json_array_append_new(list, shown);
    }
    return list;
}

json_t *llm_inspect(const llm *models)
{
    json_t *list = json_array();
    uint64_t now_ms = clock_monotonic_ms();
    vector_each (server, &models->servers.list) {
        const provider_stats *r = stats_of(models, server);
        json_array_append_new(
            list,
            json_pack("{s:s, s:s, s:s, s:s, s:I, s:I, s:I, s:I, s:I, s:o, s:o, s:I, s:s, s:I, s:o}", "alias",
                      server->alias, "api", server->dialect->name, "host", server->host, "model",
                      server->model, "calls", whole(r->calls), "fallbacks", whole(r->fallbacks),
                      "meanLatencyMs", (json_int_t)r->total_latency_ms / GREATER(whole(r->seconds), 1),
                      "inputTokens", whole(r->input_tokens), "outputTokens", whole(r->output_tokens),
                      "taunts", outcomes_to_json(r, LLM_TAUNT), "plans", outcomes_to_json(r, LLM_PLAN),
                      "restingMs", (json_int_t)(GREATER(server->rest_until_ms, now_ms) - now_ms), "lastError",
                      r->last_error.text, "lastErrorAtMs", (json_int_t)r->last_error_unix_ms, "models",
                      models_to_json(r, now_ms)));
    }
    return list;
}
