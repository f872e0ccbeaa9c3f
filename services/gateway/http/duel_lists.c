/* The lists of finished and of running duels. */
#include "services/gateway/http/cache.h"
#include "services/gateway/http/duel_csv.h"

#include "base/text.h"

static bool render_csv(const void *answer, body *out, UNUSED client_error *error)
{
    const Pb__DuelsResponse *list = answer;
    out->media_type = "text/csv; charset=utf-8";
    text_copy(out->next_cursor, sizeof(out->next_cursor), list->next);
    duel_csv_write(list, &out->plain);
    return true;
}

void duel_lists_handle_finished(exchange *e)
{
    const char *format = ((const Pb__DuelsRequest *)e->input)->format;
    bool is_csv = strcmp(format, "csv") == 0;
    if (format[0] && !is_csv && strcmp(format, "json") != 0) {
        exchange_fail(e, "bad_request", "`format` is json or csv");
        return;
    }
    cache_serve(e->api->cache, e,
                &(resource){.caching = e->route->caching,
                            .answerer = e->route->answerer,
                            .question = e->input,
                            .answer_type = e->route->answer,
                            .render = is_csv ? render_csv : NULL});
}

/* The list has each fight's live hitpoints, which a gateway with a delay keeps back. */
void duel_lists_handle_running(exchange *e)
{
    if (e->runtime->options->stream_delay_ticks > 0 && !e->is_operator)
        exchange_fail(e, "forbidden", "spectators see this server with a delay, at /v1/stream/events");
    else if (e->is_operator || exchange_hold_query(e))
        handle_by_passing_on(e);
}
