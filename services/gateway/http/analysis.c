/* A duel's analysis. The cache fetches the replay from store, and has it run again on the thread pool. */
#include "services/gateway/http/cache.h"

#include "replay/analysis.h"
#include "service/message_json.h"

static bool render_analysis(const void *replay, body *out, client_error *error)
{
    region memory = {0};
    problem why;
    const Pb__Analysis *analysis = replay_analyze(replay, &memory, &why);
    if (analysis) {
        message_to_json(&analysis->base, &out->plain);
        buffer_append_text(&out->plain, "\n");
    }
    region_free(&memory);
    return analysis || error_set(error, "internal", "the duel's replay cannot be run again: %s", why.text);
}

void analysis_handle_get(exchange *e)
{
    resource wanted = {.caching = CACHING_FINAL,
                       .is_costly = true,
                       .answerer = ANSWERED_BY_STORE,
                       .question = e->input,
                       .answer_type = &pb__replay__descriptor,
                       .render = render_analysis};
    client_error error;
    if (cache_holds(e->api->cache, &wanted) ||
        limits_take(e->api->limits, LIMIT_ANALYSES, e->address, &error))
        cache_serve(e->api->cache, e, &wanted);
    else
        exchange_fail_with(e, &error);
}
