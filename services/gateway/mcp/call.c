/* Answers an MCP call, and runs its timer. */
#include "services/gateway/mcp/call.h"

#include "service/message_json.h"

enum {
    LIST_TTL_MS = 3600000,
    ERROR_BYTES = 8192,
};

void mcp_reply(exchange *e, unsigned status, const char *member, json_t *value)
{
    const mcp_call *call = e->state;
    exchange_answer_json(
        e, status, json_pack("{s:s, s:O?, s:o}", "jsonrpc", "2.0", "id", call->message.id, member, value));
}

json_t *mcp_server_info(void)
{
    return json_pack("{s:s, s:s, s:s}", "name", "tickstone", "title", "Tickstone", "version",
                     TICKSTONE_VERSION);
}

/* The cache scope is private, since the list of tools depends on the caller's kind of key. */
void mcp_succeed(exchange *e, json_t *result, bool may_be_cached)
{
    const mcp_call *call = e->state;
    if (call->message.modern) {
        json_object_update_new(result, json_pack("{s:s, s:{s:o}}", "resultType", "complete", "_meta",
                                                 "io.modelcontextprotocol/serverInfo", mcp_server_info()));
        if (may_be_cached)
            json_object_update_new(result,
                                   json_pack("{s:s, s:i}", "cacheScope", "private", "ttlMs", LIST_TTL_MS));
    }
    mcp_reply(e, 200, "result", result);
}

static void end_tool(exchange *e, buffer *text, bool is_error)
{
    json_t *result = json_pack("{s:[{s:s, s:s}], s:b}", "content", "type", "text", "text", buffer_text(text),
                               "isError", is_error);
    buffer_free(text);
    mcp_succeed(e, result, false);
}

static void end_with_value(exchange *e, json_t *value, bool is_error)
{
    buffer text = {0};
    json_append_value(&text, value);
    json_decref(value);
    end_tool(e, &text, is_error);
}

void mcp_end_with_text(exchange *e, buffer *text)
{
    end_tool(e, text, false);
}

void mcp_end_with_json(exchange *e, json_t *value)
{
    end_with_value(e, value, false);
}

void mcp_fail(exchange *e, const char *code, const char *message)
{
    char valid_utf8[ERROR_BYTES];
    text_copy(valid_utf8, sizeof(valid_utf8), message);
    end_with_value(e, json_pack("{s:{s:s, s:s}}", "error", "code", code, "message", valid_utf8), true);
}

void mcp_set_timer(exchange *e, uint64_t delay_ms, timer_function *callback)
{
    mcp_call *call = e->state;
    timer_free(call->timer);
    call->timer = timer_new(e->runtime->loop, callback, e);
    timer_start(call->timer, delay_ms, 0);
}

uint64_t mcp_time_left_ms(const mcp_call *call)
{
    uint64_t deadline_ms = call->began_ms + (uint64_t)call->job.seconds * 1000, now_ms = clock_monotonic_ms();
    return deadline_ms > now_ms ? deadline_ms - now_ms : 0;
}
