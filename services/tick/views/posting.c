/* Sorts into the inboxes what must reach a player whatever its view shows. */
#include "services/tick/views/private.h"

/* Other public events happen within sight of those whom they concern, who have them from the zone's chunk. */
static bool may_be_out_of_sight(event_kind kind)
{
    return kind == EVENT_DUEL || kind == EVENT_TELEPORTED || kind == EVENT_KILL ||
           kind == EVENT_ENTITY_DEATH || kind == EVENT_PLAYER_SET_DEAD || kind == EVENT_ENTITY_DAMAGED ||
           kind == EVENT_LEVEL_UP;
}

/* `flags` are those of the forms in use whose chunks leave out some of a zone's events. */
static void post_event(view_state *views, uint32_t index, update_form flags)
{
    const event *e = &views->ctx->output->events.items[index];
    inbox_item item = {.event = e,
                       .zone = zone_of(e->at),
                       .in_chunk = zones_is_public(views->zones, index),
                       .by_player = flags & FORM_CROWD && event_is_by_player(views->ctx->game, e)};
    if (e->recipient) {
        inbox_post(&views->inboxes, e->recipient, item);
        return;
    }
    if (item.by_player)
        inbox_post(&views->player_events, e->subject, item);
    if (item.in_chunk && !may_be_out_of_sight(e->kind)) {
        item.only_for = (flags & FORM_BRIEF) | (item.by_player ? FORM_CROWD : 0);
        if (!item.only_for)
            return;
    }
    inbox_post(&views->inboxes, e->subject, item);
    if (e->other != e->subject)
        inbox_post(&views->inboxes, e->other, item);
}

static void post_events(view_state *views, update_form flags)
{
    const game_output *out = views->ctx->output;
    for (uint32_t i = 0; i < out->events.count; i++) {
        if (i + PREFETCH_STRIDE < out->events.count) {
            inbox_prefetch(&views->inboxes, out->events.items[i + PREFETCH_STRIDE].subject);
            inbox_prefetch(&views->inboxes, out->events.items[i + PREFETCH_STRIDE].other);
        }
        post_event(views, i, flags);
    }
}

static void post_arena_player_events(view_state *views)
{
    duel_span shown = duels_shown(views->ctx->game);
    vector_each (d, &shown)
        vector_each (e, &(*d)->fight->output->events)
            if (event_is_by_player(views->ctx->game, e))
                inbox_post(&views->player_events, e->subject, (inbox_item){.event = e});
}

static void post_attacker(void *context, const entity *e)
{
    inbox_post(&((view_state *)context)->inboxes, e->target, (inbox_item){.entity = e});
}

static void post_belonging(void *context, const entity *e)
{
    view_state *views = context;
    uint32_t owner = as_grave(e) ? as_grave(e)->record.account : 0;
    const ground_item *item = as_ground_item(e);
    if (item && ground_public_tick(views->ctx->game, &item->record))
        owner = item->record.owner.account;
    presence *p = owner ? presence_find(views->sessions, owner) : NULL;
    if (p && p->player && tile_distance(e->at, p->player->body.at) <= (int32_t)views->ctx->options.view_tiles)
        inbox_post(&views->inboxes, p->player->body.id, (inbox_item){.entity = e});
}

/* A crowd may leave out a player whom its zone shows. */
static void post_shown_attackers(view_state *views)
{
    uint32_t count;
    const player *const *players = game_players(views->ctx->game, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_STRIDE < count)
            __builtin_prefetch(players[i + PREFETCH_STRIDE]);
        const entity *e = &players[i]->body;
        if (e->present && e->target && zones_shows(views->zones, rect_of_tile(zone_of(e->at)), e))
            inbox_post(&views->inboxes, e->target, (inbox_item){.entity = e, .only_for = FORM_CROWD});
    }
}

void views_post(view_state *views, form_set forms)
{
    bool for_crowds = forms_have(forms, FORM_CROWD);
    vector_each (p, &views->sessions->entered) {
        inbox_open(&views->inboxes, (*p)->player->body.id);
        inbox_open(&views->player_events, (*p)->player->body.id);
    }
    zones_each_hidden(views->zones, post_attacker, views);
    zones_each_hidden(views->zones, post_belonging, views);
    if (for_crowds)
        post_shown_attackers(views);
    if (views->ctx->output)
        post_events(views, (for_crowds ? FORM_CROWD : 0) | (forms_have(forms, FORM_BRIEF) ? FORM_BRIEF : 0));
    if (views->ctx->output && for_crowds)
        post_arena_player_events(views);
}
