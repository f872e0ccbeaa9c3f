/* A view of one fight, and duels as messages. */
#include "protocol/duel_message.h"
#include "protocol/event_run.h"
#include "services/tick/views/private.h"

enum {
    FENCE_TILES = 1,
    FIGHTS_PER_TASK = 64
};

typedef struct {
    view_state *views;
    duel_span duels;
} fight_batch;

static void update_fighters(void *context, size_t index, unsigned thread)
{
    const fight_batch *batch = context;
    const view_state *views = batch->views;
    for (size_t i = index * FIGHTS_PER_TASK; i < LESSER((index + 1) * FIGHTS_PER_TASK, batch->duels.count);
         i++) {
        const duel *d = batch->duels.items[i];
        for (int side = 0; !d->shown && side < DUEL_SIDES; side++)
            look_update(&views->looks, views->ctx->game, &d->fight->fighters[side]->body,
                        &views->writers.items[thread]->scratch);
    }
}

void view_advance_fights(view_state *views)
{
    fight_batch batches[] = {{views, duels_running(views->ctx->game)},
                             {views, duels_waiting(views->ctx->game)}};
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        workers_run(views->ctx->workers, (batches[i].duels.count + FIGHTS_PER_TASK - 1) / FIGHTS_PER_TASK,
                    update_fighters, &batches[i]);
}

rect view_of_arena(const fight *f)
{
    return rect_grown(f->arena->floor, FENCE_TILES);
}

void view_gather_fighters(view_writer *w, const fight *f)
{
    vector_clear(&w->extras);
    for (int side = 0; side < DUEL_SIDES; side++)
        *vector_push(&w->extras) = &f->fighters[side]->body;
}

static const entity *find_fighter(const void *context, entity_id id)
{
    const fight *f = context;
    for (int side = 0; side < DUEL_SIDES; side++)
        if (f->fighters[side]->body.id == id)
            return &f->fighters[side]->body;
    return NULL;
}

void view_write_fight_events(const view_state *views, const fight *f, entity_id viewer, update_form form,
                             buffer *out)
{
    if (!views->ctx->output)
        return;
    event_run run = {
        out,         context_symbols(views->ctx), views->ctx->output->tick, form & FORM_DELTAS, find_fighter,
        .context = f};
    vector_each (e, &f->output->events)
        if (event_is_for(e, viewer))
            event_run_write(&run, e);
}

void view_write_duel(view_writer *w, uint32_t field, const duel *d, entity_id viewer, buffer *out)
{
    if (!d)
        return;
    region_reset(&w->memory);
    Pb__Duel *message = duel_message(w->views->ctx->game, d, viewer, &w->memory);
    message->world = w->views->ctx->options.world;
    size_t mark = wire_open(out, field);
    message_pack(&message->base, out);
    wire_close(out, mark);
}

void view_write_listed_duels(view_writer *w, uint32_t field, buffer *out)
{
    duel_span shown = duels_shown(w->views->ctx->game);
    vector_each (d, &shown)
        view_write_duel(w, field, *d, ENTITY_NONE, out);
}
