/* Opening and closing the views, and the order of their round. */
#include "services/tick/views/private.h"

static view_writer *writer_new(const view_state *views)
{
    view_writer *w = memory_new(1, sizeof *w);
    w->views = views;
    w->crowd = crowd_finder_new(views->zones, &views->player_events);
    return w;
}

static void writer_free(view_writer *w)
{
    buffer_free(&w->scratch);
    region_free(&w->memory);
    vector_free(&w->extras);
    crowd_finder_free(w->crowd);
    buffer_free(&w->chunks.listed);
    zone_lister_free(&w->zone_lister);
    buffer_free(&w->written_duel_bytes);
    free(w);
}

void views_open(view_state *views, session_state *sessions)
{
    tick_context *ctx = sessions->ctx;
    *views = (view_state){.ctx = ctx, .commit = sessions->commit, .sessions = sessions};
    views->zones = zones_new(ctx->options.zone_crowd, &views->looks, ctx->workers);
    while (views->writers.count < workers_thread_count(ctx->workers))
        *vector_push(&views->writers) = writer_new(views);
}

void views_close(view_state *views)
{
    vector_each (w, &views->writers)
        writer_free(*w);
    vector_free(&views->writers);
    vector_each (f, &views->frames)
        buffer_free(&f->bytes);
    vector_free(&views->frames);
    zones_free(views->zones);
    looks_free(&views->looks);
    inboxes_free(&views->inboxes);
    inboxes_free(&views->player_events);
    journal_free(views->tail);
    buffer_free(&views->header);
    buffer_free(&views->listed_duels);
}

static presence *owner_of_private_parts(const entity_change *change)
{
    return change->parts & ~(PART_LOOK | PART_STATS) ? presence_of(change->entity) : NULL;
}

static void note_private_changes(view_state *views)
{
    const entity_change *changes = views->ctx->output->changes.items;
    for (uint32_t i = 0; i < views->ctx->output->changes.count; i++) {
        if (i + 2 * PREFETCH_STRIDE < views->ctx->output->changes.count)
            __builtin_prefetch(owner_of_private_parts(&changes[i + 2 * PREFETCH_STRIDE]));
        presence *p = owner_of_private_parts(&changes[i]);
        if (p)
            p->changed_parts |= changes[i].parts;
    }
}

static form_set forms_in_use(const session_state *sessions)
{
    form_set forms = sessions->pollers.count ? 1U << FORM_PLAIN : 0;
    for (update_form form = 0; form < FORM_COUNT; form++)
        forms |= (form_set)(sessions->form_counts[form] > 0) << form;
    return forms;
}

void views_advance(view_state *views)
{
    inboxes_clear(&views->inboxes);
    inboxes_clear(&views->player_events);
    if (!views->ctx->game)
        return;
    form_set forms = forms_in_use(views->sessions);
    looks_begin_round(&views->looks, forms_have(forms, FORM_DELTAS));
    zones_advance(views->zones, views->ctx->game, views->ctx->output, forms);
    views_post(views, forms);
    if (!views->ctx->output)
        return;
    view_advance_fights(views);
    note_private_changes(views);
}
