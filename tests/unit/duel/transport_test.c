/* What is taken from an LLM's server, here one on loopback that answers as its query says. */
#include "service/http.h"
#include "services/duel/llm/transport.h"
#include "tests/unit/support/suite.h"

typedef struct {
    bool is_done, is_whole;
    size_t size;
    uint64_t retry_after_ms;
} outcome;

static void serve(void *context UNUSED, http_request *request)
{
    size_t size = strtoul(json_string_value(json_object_get(request->query, "size")), NULL, 10);
    char *body = memory_new(size + 1, 1);
    http_add_header(request, "Retry-After", json_string_value(json_object_get(request->query, "rest")));
    http_respond(request, 200, "text/plain", body, size);
    free(body);
}

static void note(void *context, const transport_answer *answer)
{
    *(outcome *)context = (outcome){true, !answer->failure, answer->body->size, answer->retry_after_ms};
}

static outcome post(size_t size, int retry_after_s)
{
    uv_loop_t loop;
    uv_loop_init(&loop);
    http_server *server = http_server_new(
        &loop, &(http_options){.host = "127.0.0.1", .body_limit_bytes = 10, .handle = serve}, NULL);
    transport *t = transport_new(&loop);
    char url[96];
    snprintf(url, sizeof url, "http://127.0.0.1:%u/?size=%zu&rest=%d", http_server_port(server), size,
             retry_after_s);
    outcome seen = {0};
    transport_post(t, &(transport_message){url, true, (const char *[]){NULL}, "{}", 60000, note, &seen});
    while (!seen.is_done)
        uv_run(&loop, UV_RUN_ONCE);
    transport_free(t);
    http_server_free(server);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    return seen;
}

START_TEST(an_answer_may_have_256_kib)
{
    outcome largest = post(256 << 10, 0);
    ck_assert(largest.is_whole && largest.size == 256 << 10);
    ck_assert(!post((256 << 10) + 1, 0).is_whole);
}
END_TEST

START_TEST(a_server_may_ask_for_an_hours_rest)
{
    ck_assert_uint_eq(post(0, 3599).retry_after_ms, 3599000);
    ck_assert_uint_eq(post(0, 3601).retry_after_ms, 3600000);
}
END_TEST

SUITE("transport", an_answer_may_have_256_kib, a_server_may_ask_for_an_hours_rest)
