/* The report that the duel service gets in each tick. */
#include "services/tick/views/private.h"
#include "tickstone/bus/v1/tick.fields.h"

enum {
    STARTS_PER_TICK_MAX = 256, /* each writes and hashes its content, within the tick */
};

static void write_queue(const view_state *views, buffer *out)
{
    player_span queue = duels_queue(views->ctx->game);
    vector_each (waiting, &queue) {
        const player *p = *waiting;
        if (!p || !duels_player_is_free(p))
            continue;
        size_t entry = wire_open(out, ARENA_REPORT_QUEUE);
        wire_uint(out, QUEUE_ENTRY_ACCOUNT, p->account);
        wire_text(out, QUEUE_ENTRY_NAME, p->name);
        wire_uint(out, QUEUE_ENTRY_WAITED_TICKS, game_tick(views->ctx->game) - p->duel.queued_tick);
        size_t wishes = wire_open(out, QUEUE_ENTRY_WISHES);
        wire_text(out, JOIN_QUEUE_ROLE, symbols_name(context_symbols(views->ctx), p->duel.wished_role));
        wire_text(out, JOIN_QUEUE_KIT_SET, symbols_name(context_symbols(views->ctx), p->duel.wished_kit_set));
        wire_text(out, JOIN_QUEUE_MODEL, p->duel.model);
        wire_close(out, wishes);
        const presence *who = p->host;
        wire_uint(out, QUEUE_ENTRY_TRACE, who ? who->queue_trace : 0);
        wire_close(out, entry);
    }
}

/* Those that the duel service fights for. */
static void write_fighters(const view_state *views, buffer *out)
{
    duel_span running = duels_running(views->ctx->game);
    for (uint32_t i = 0; i < running.count * DUEL_SIDES; i++) {
        const player *p = running.items[i / DUEL_SIDES]->players[i % DUEL_SIDES];
        const presence *who = p->host;
        if (!who || (!p->duel.has_plan && !p->house))
            continue;
        size_t mark = wire_open(out, p->house ? ARENA_REPORT_HOUSE_FIGHTERS : ARENA_REPORT_PILOTED);
        wire_uint(out, IDENTITY_ACCOUNT, who->account);
        wire_text(out, IDENTITY_NAME, p->name);
        wire_uint(out, IDENTITY_DOUBLE_OF, who->double_of);
        wire_close(out, mark);
    }
}

static void write_report(view_state *views, buffer *out)
{
    wire_uint(out, ARENA_REPORT_EPOCH, views->ctx->epoch);
    wire_uint(out, ARENA_REPORT_TICK, game_tick(views->ctx->game));
    wire_uint(out, ARENA_REPORT_TICK_MS, views->ctx->options.tick_ms);
    write_queue(views, out);
    duel_span running = duels_running(views->ctx->game);
    vector_each (d, &running)
        view_write_duel(main_writer(views), ARENA_REPORT_DUELS, *d, ENTITY_NONE, out);
    uint32_t room = LESSER(duels_room(views->ctx->game), duel_ids_available(views->commit));
    wire_uint(out, ARENA_REPORT_ROOM, LESSER(room, STARTS_PER_TICK_MAX));
    wire_uint(out, ARENA_REPORT_FREE_ARENAS, duels_free_arenas(views->ctx->game));
    write_fighters(views, out);
    wire_uint(out, ARENA_REPORT_CLOSED,
              views->ctx->maintenance || context_unavailable_error(views->ctx).code);
    wire_uint(out, ARENA_REPORT_CONTENT_VERSION, views->ctx->content_version);
}

void report_send(view_state *views)
{
    if (!views->ctx->output && views->ctx->state != CORE_PAUSED)
        return;
    /* Only the one that has been connected longest runs the schedule. Any others stand by. */
    const peer *to = NULL;
    vector_each (each, &views->sessions->peers)
        if ((*each)->is_duel_service && (!to || (*each)->id < to->id))
            to = *each;
    if (!to)
        return;
    buffer_clear(&views->ctx->reply);
    write_report(views, &views->ctx->reply);
    views->ctx->ports.send(views->ctx->ports.context, to->id, &bus__arena_report__descriptor,
                           &views->ctx->reply);
}
