/* Prefetching for the loop over a frame's sessions. It has four stages, since each needs a pointer that the
 * one before has loaded. */
#pragma once

#include "services/tick/views/views.h"

/* How many slots ahead each is prefetched. */
enum {
    SLOT_AHEAD = 6,
    TARGET_AHEAD = 4,
    OWN_PART_AHEAD = 2,
    OWN_EVENTS_AHEAD = 1,
};

PREFETCHER void prefetch_slot(const frame_slot *place)
{
    prefetch_bytes(place->session, offsetof(session, grid_version));
    prefetch_bytes(place->presence, offsetof(presence, connection));
    if (!place->player)
        return;
    prefetch_body(&place->player->body);
    prefetch_kind(&place->player->body);
    __builtin_prefetch(&place->player->mover);
    __builtin_prefetch(&place->player->game);
    __builtin_prefetch(place->player->levels);
    __builtin_prefetch(&place->player->character.prayer_units);
    prefetch_bytes(&place->player->trade, offsetof(player, duel.wished_role) - offsetof(player, trade));
}

PREFETCHER void prefetch_target_and_inbox(const view_state *views, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    prefetch_target(&p->player->body);
    inbox_prefetch(&views->inboxes, p->player->body.id);
    player_prefetch_incoming(p->player);
    if (p->changed_parts) {
        prefetch_fighter(&p->player->body);
        prefetch_character(p->player);
    }
    prefetch_bytes(s->last_self.data, s->last_self.size);
    if (s->pending_fields.size)
        __builtin_prefetch(s->pending_fields.data);
}

PREFETCHER void prefetch_own_part(const view_state *views, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    inbox_prefetch_items(&views->inboxes, p->player->body.id);
    if (!(s->compact || s->form & FORM_DELTAS) || p->changed_parts)
        prefetch_bytes(p->self.bytes.data, p->self.bytes.size);
}

PREFETCHER void prefetch_own_events(const view_state *views, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    inbox_each (item, &views->inboxes, p->player->body.id)
        if (!item->in_chunk || s->form & FORM_BRIEF)
            prefetch_bytes(item->event, sizeof *item->event);
}

PREFETCHER void prefetch_slots_ahead(const view_state *views, const peer_frame *f, uint32_t index)
{
    if (index + SLOT_AHEAD >= f->end_slot)
        return;
    const frame_slot *now = &f->to->slots.items[index];
    prefetch_slot(&now[SLOT_AHEAD]);
    prefetch_target_and_inbox(views, now[TARGET_AHEAD].session);
    prefetch_own_part(views, now[OWN_PART_AHEAD].session);
    prefetch_own_events(views, now[OWN_EVENTS_AHEAD].session);
}
