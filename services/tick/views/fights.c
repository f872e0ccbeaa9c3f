/* A view of one fight, and duels as messages. */
#include "protocol/duel_message.h"
#include "protocol/events.h"
#include "services/tick/views/private.h"

enum {
    FENCE_TILES = 1
};

rect view_of_arena(const fight *f)
{
    return rect_grown(f->arena->floor, FENCE_TILES);
}

void view_gather_fighters(view_state *views, const fight *f)
{
    vector_clear(&views->extras);
    for (int side = 0; side < DUEL_SIDES; side++)
        *vector_push(&views->extras) = &f->fighters[side]->body;
}

void view_write_fight_events(const view_state *views, const fight *f, entity_id viewer, buffer *out)
{
    if (!views->ctx->output)
        return;
    vector_each (e, &f->output->events)
        if (event_is_for(e, viewer))
            event_write(out, UPDATE_EVENTS, context_symbols(views->ctx), views->ctx->output->tick, e);
}

void view_write_duel(view_state *views, uint32_t field, const duel *d, entity_id viewer, buffer *out)
{
    if (!d)
        return;
    region_reset(&views->ctx->memory);
    Pb__Duel *message = duel_message(views->ctx->game, d, viewer, &views->ctx->memory);
    message->world = views->ctx->options.world;
    size_t mark = wire_open(out, field);
    message_pack(&message->base, out);
    wire_close(out, mark);
}

void view_write_listed_duels(view_state *views, uint32_t field, buffer *out)
{
    duel_span shown = duels_shown(views->ctx->game);
    vector_each (d, &shown)
        view_write_duel(views, field, *d, ENTITY_NONE, out);
}
