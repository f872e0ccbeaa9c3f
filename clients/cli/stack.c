#include "clients/cli/stack.h"

#include "base/vector.h"
#include "clients/cli/url.h"
#include "service/message_json.h"
#include "service/secrets.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    ANSWER_MAX_BYTES = 256 << 20,
    CONNECT_TIMEOUT_MS = 5000,
    /* Longer than any wait of a gateway, whose own answer then says what became of the call. */
    CALL_TIMEOUT_MS = 130000
};

const char *const STACK_ROLES[] = {"store", "world", "tick", "duel", "gateway"};

struct stack {
    region memory;
    VECTOR(const char *) gateways;
    const char *token;
    json_t *record;
    CURL *curl;
    uint32_t timeout_ms;
    long last_status;
};

/* `up` holds the lock for as long as it lives, so a record that it left behind is not believed. */
json_t *stack_read_record(const char *data_dir)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/" STACK_LOCK_FILE, data_dir);
    int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return NULL;
    bool is_running = flock(lock, LOCK_SH | LOCK_NB) != 0;
    close(lock);
    snprintf(path, sizeof(path), "%s/" STACK_RECORD_FILE, data_dir);
    return is_running ? json_load_file(path, 0, NULL) : NULL;
}

int stack_claim(const char *data_dir, problem *why)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/" STACK_LOCK_FILE, data_dir);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (lock < 0) {
        problem_set(why, "cannot use the data folder %s: %s", data_dir, strerror(errno));
        return -1;
    }
    /* A command that looks for a running stack holds the lock for an instant. */
    for (int tries = 0; flock(lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (tries == 10) {
            problem_set(why,
                        "a stack is already running in %s, or a backup or restore is; for a second, give "
                        "another --data-dir and --port",
                        data_dir);
            close(lock);
            return -1;
        }
        usleep(20000);
    }
    snprintf(path, sizeof(path), "%s/" STACK_RECORD_FILE, data_dir);
    unlink(path);
    return lock;
}

static bool find_gateways(stack *s, const stack_options *options, problem *why)
{
    if (options->url) {
        *vector_push(&s->gateways) = options->url;
        return true;
    }
    s->record = stack_read_record(options->data_dir);
    const json_t *urls = json_object_get(s->record, "gateways");
    for (size_t i = 0; i < json_array_size(urls); i++) {
        const char *url = json_string_value(json_array_get(urls, i));
        if (url)
            *vector_push(&s->gateways) = region_copy_text(&s->memory, url);
    }
    return s->gateways.count > 0 ||
           problem_set(
               why, "no stack is running in %s; start one with `tickstone up`, or give --data-dir or --url",
               options->data_dir);
}

const char *stack_secrets_folder(const stack_options *options, region *memory)
{
    return options->secrets_dir ? options->secrets_dir
                                : region_printf(memory, "%s/secrets", options->data_dir);
}

/* A stack that merely lies in the working folder must not give its token to whatever server the URL names. */
static bool may_read_token(const stack_options *options)
{
    if (!options->url || options->secrets_dir || strcmp(options->data_dir, CLI_DEFAULT_DATA_DIR) != 0)
        return true;
    json_t *record = stack_read_record(options->data_dir);
    const json_t *urls = json_object_get(record, "gateways");
    bool is_its_own = false;
    for (size_t i = 0; i < json_array_size(urls); i++) {
        const char *url = json_string_value(json_array_get(urls, i));
        is_its_own |= url && strcmp(url, options->url) == 0;
    }
    json_decref(record);
    return is_its_own;
}

static bool find_token(stack *s, const stack_options *options, problem *why)
{
    s->token = options->operator_token;
    if (!s->token) {
        if (!may_read_token(options))
            return problem_set(
                why, "give the operator's token for %s in TICKSTONE_OPERATOR_TOKEN, or through --secrets-dir",
                options->url);
        char *token = region_new(&s->memory, OPERATOR_TOKEN_MAX + 1, 1);
        problem cause;
        if (!secrets_read_operator_token(stack_secrets_folder(options, &s->memory), token, &cause))
            return problem_set(why, "%s; give the operator's token in TICKSTONE_OPERATOR_TOKEN", cause.text);
        s->token = token;
    }
    return !strpbrk(s->token, "\r\n") || problem_set(why, "the operator's token holds a line break");
}

stack *stack_open(const stack_options *options, problem *why)
{
    stack *s = memory_new(1, sizeof(*s));
    s->timeout_ms = CALL_TIMEOUT_MS;
    if (find_gateways(s, options, why) && find_token(s, options, why))
        return s;
    stack_close(s);
    return NULL;
}

stack *stack_open_public(const char *url)
{
    stack *s = memory_new(1, sizeof(*s));
    s->timeout_ms = CALL_TIMEOUT_MS;
    *vector_push(&s->gateways) = url_as_base(url, &s->memory);
    return s;
}

void stack_close(stack *s)
{
    if (!s)
        return;
    curl_easy_cleanup(s->curl);
    json_decref(s->record);
    vector_free(&s->gateways);
    region_free(&s->memory);
    free(s);
}

const char *stack_operator_token(const stack *s)
{
    return s->token;
}

size_t stack_gateway_count(const stack *s)
{
    return s->gateways.count;
}

const char *stack_gateway_url(const stack *s, size_t index)
{
    return s->gateways.items[index];
}

const json_t *stack_record(const stack *s)
{
    return s->record;
}

bool stack_refresh(stack *s, const stack_options *options, problem *why)
{
    json_t *record = stack_read_record(options->data_dir);
    if (!record)
        return problem_set(why, "the stack in %s has stopped", options->data_dir);
    json_decref(s->record);
    s->record = record;
    return true;
}

void stack_set_timeout(stack *s, uint32_t timeout_ms)
{
    s->timeout_ms = timeout_ms;
}

long stack_last_status(const stack *s)
{
    return s->last_status;
}

static size_t on_bytes(char *bytes, size_t unit UNUSED, size_t size, void *context)
{
    buffer *answer = context;
    if (answer->size + size > ANSWER_MAX_BYTES)
        return 0;
    buffer_append(answer, bytes, size);
    return size;
}

static bool explain_silence(const stack *s, const char *url, CURLcode result, bool acts, problem *why)
{
    long sent_bytes = 0;
    curl_easy_getinfo(s->curl, CURLINFO_REQUEST_SIZE, &sent_bytes);
    const char *advice = "";
    if (result == CURLE_PEER_FAILED_VERIFICATION)
        advice = "; SSL_CERT_FILE can name a file of certificates to trust";
    else if (acts && sent_bytes > 0)
        advice = "; it may have been done, so look before you repeat it";
    return problem_set(why, "%s %s: %s%s", s->last_status ? "lost" : "no answer from", url,
                       curl_easy_strerror(result), advice);
}

static bool explain_error(const stack *s, const char *url, const char *answer, problem *why)
{
    json_t *body = json_loads(answer, 0, NULL);
    const char *message = json_string_value(json_object_get(json_object_get(body, "error"), "message"));
    if (message)
        problem_set(why, "%s", message);
    else
        problem_set(why, "%s answered with HTTP status %ld", url, s->last_status);
    json_decref(body);
    return false;
}

bool stack_call_text(stack *s, const char *method, const char *path, const char *body, buffer *answer,
                     problem *why)
{
    if (!s->curl && !(s->curl = curl_easy_init()))
        return problem_set(why, "libcurl could not start");
    CURL *curl = s->curl;
    region memory = {0};
    const char *url = region_printf(&memory, "%s%s", *path == '/' ? stack_gateway_url(s, 0) : "", path);
    struct curl_slist *headers = curl_slist_append(NULL, "Expect:");
    if (s->token)
        curl_slist_append(headers, region_printf(&memory, "Authorization: Bearer %s", s->token));
    curl_easy_reset(curl);
    bool acts = strcmp(method, "POST") == 0;
    if (acts) {
        curl_slist_append(headers, "Content-Type: application/json");
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body ? body : "{}");
        /* libcurl sends again by itself when a kept connection dies, and an action must not run twice. */
        curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, 1L);
    }
    url_aim(curl, url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)s->timeout_ms);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, answer);

    size_t start = answer->size;
    CURLcode result = curl_easy_perform(curl);
    s->last_status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &s->last_status);
    bool succeeded = true;
    if (result != CURLE_OK)
        succeeded = explain_silence(s, url, result, acts, why);
    else if (s->last_status / 100 != 2)
        succeeded = explain_error(s, url, buffer_text(answer) + start, why);
    curl_slist_free_all(headers);
    region_free(&memory);
    return succeeded;
}

json_t *stack_call_json(stack *s, const char *method, const char *path, const char *body, problem *why)
{
    buffer answer = {0};
    json_t *value = NULL;
    if (stack_call_text(s, method, path, body, &answer, why) &&
        !(value = json_loads(buffer_text(&answer), 0, NULL)))
        problem_set(why, "the answer to %s is not JSON", path);
    buffer_free(&answer);
    return value;
}

void *stack_call(stack *s, const char *method, const char *path, const ProtobufCMessage *request,
                 const ProtobufCMessageDescriptor *answer_type, region *memory, problem *why)
{
    buffer body = {0};
    if (request)
        message_to_json(request, &body);
    json_t *value = stack_call_json(s, method, path, request ? buffer_text(&body) : NULL, why);
    void *answer = value ? message_from_newer_json(answer_type, value, memory, why) : NULL;
    json_decref(value);
    buffer_free(&body);
    return answer;
}

void *stack_ask(const cli_call *call, const char *path, const ProtobufCMessage *request,
                const ProtobufCMessageDescriptor *answer_type)
{
    problem why;
    stack *s = stack_open(&call->stack, &why);
    void *answer =
        s ? stack_call(s, request ? "POST" : "GET", path, request, answer_type, call->memory, &why) : NULL;
    stack_close(s);
    if (!answer)
        cli_fail("%s", why.text);
    return answer;
}
