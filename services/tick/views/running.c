/* The public list of a world's running duels, shown in an arena or not. */
#include "services/tick/views/private.h"
#include "tickstone/v1/records.fields.h"
#include "tickstone/v1/records.pb-c.h"

#include <strings.h>

enum {
    PAGE_DEFAULT_DUELS = 50,
    PAGE_MAX_DUELS = 100, /* since anyone may ask, and the tick's own loop answers */
};

static bool is_wanted(const match *m, const char *name, int64_t before)
{
    return m->id < before &&
           (!name[0] || strcasecmp(m->sides[0].name, name) == 0 || strcasecmp(m->sides[1].name, name) == 0);
}

static void write_page(view_state *views, const Pb__RunningDuelsRequest *request, int64_t before, buffer *out)
{
    duel_span running = duels_running(views->ctx->game);
    uint32_t room = request->limit ? request->limit : PAGE_DEFAULT_DUELS;
    for (uint32_t i = running.count; i-- > 0;) {
        const duel *d = running.items[i];
        if (!is_wanted(&d->match, request->player, before))
            continue;
        if (room-- == 0) {
            wire_text(out, RUNNING_DUELS_RESPONSE_NEXT,
                      region_printf(&views->ctx->memory, "%u", (uint32_t)before));
            break;
        }
        view_write_duel(main_writer(views), RUNNING_DUELS_RESPONSE_DUELS, d, ENTITY_NONE, out);
        before = d->match.id;
    }
    wire_uint(out, RUNNING_DUELS_RESPONSE_RUNNING, running.count);
    wire_uint(out, RUNNING_DUELS_RESPONSE_QUEUED, duels_queue(views->ctx->game).count);
}

void running_answer(view_state *views, bus_origin origin, const void *message)
{
    const Pb__RunningDuelsRequest *request = message;
    tick_context *ctx = views->ctx;
    int64_t before = INT64_MAX;
    if (!ctx->game) {
        context_fail(ctx, origin, context_unavailable_error(ctx));
    } else if (request->limit > PAGE_MAX_DUELS) {
        context_fail(ctx, origin,
                     (client_error){"bad_request",
                                    region_printf(&ctx->memory, "`limit` is at most %d", PAGE_MAX_DUELS)});
    } else if (request->cursor[0] && !text_to_integer(request->cursor, 0, UINT32_MAX, &before)) {
        context_fail(ctx, origin,
                     (client_error){"bad_request", "`cursor` is not the `next` of an earlier page"});
    } else {
        buffer_clear(&ctx->reply);
        write_page(views, request, before, &ctx->reply);
        ctx->ports.reply(ctx->ports.context, origin, &pb__running_duels_response__descriptor, ctx->reply.data,
                         ctx->reply.size);
    }
}
