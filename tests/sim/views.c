/* The invariants of what players are sent: nothing private to another, and a view that agrees with the game,
 * in a crowd too. */
#include "tests/sim/sim.h"

static const Pb__Update *read_update(sim *s, ProtobufCBinaryData bytes)
{
    const Pb__Update *update =
        message_unpack(&pb__update__descriptor, bytes.data, bytes.len, &s->scratch, NULL);
    if (!update)
        fail(s, "a part of an update cannot be read");
    return update;
}

/* `account` is 0 for a part that anyone may be sent. */
static void check_privacy(sim *s, ProtobufCBinaryData bytes, uint32_t account)
{
    const Pb__Update *update = read_update(s, bytes);
    if (!update)
        return;
    if (update->self && strcmp(update->self->name, s->bots[account].name) != 0)
        fail(s, "the inventory of %s was sent to another", update->self->name);
    for (size_t i = 0; i < update->n_events; i++) {
        const Pb__Event *e = update->events[i];
        if (e->kind_case == PB__EVENT__KIND_CORPSE_LOOT &&
            (!account || (update->self && update->self->id != e->corpse_loot->player_id)))
            fail(s, "the items of a grave were sent to another than its owner");
    }
}

static void forget(bot *b, entity_id id)
{
    for (uint32_t i = b->view.count; i-- > 0;)
        if (b->view.items[i].id == id)
            vector_remove_swap(&b->view, i);
}

/* As the protocol tells a client to. */
static void apply_update(bot *b, const Pb__Update *update)
{
    if (update->snapshot)
        vector_clear(&b->view);
    for (size_t i = 0; i < update->n_removed; i++)
        forget(b, update->removed[i]);
    for (size_t i = 0; i < update->n_entities; i++) {
        const Pb__Entity *e = update->entities[i];
        forget(b, e->id);
        *vector_push(&b->view) = (seen_entity){e->id, {e->x, e->z}, e->kind == PB__KIND__KIND_PLAYER};
    }
}

static void check_view(sim *s, const bot *b, const game *g, const player *self)
{
    const entity *body = &player_avatar(self)->body;
    bool sees_itself = false;
    uint32_t seen = 0;
    vector_each (each, &b->view) {
        const player *p = game_player(g, each->id);
        const entity *e = p ? &player_avatar(p)->body : game_entity(g, each->id);
        if (!e || !tile_equals(e->at, each->at))
            fail(s, "%s sees entity %u at (%d, %d), where it is not", b->name, each->id, each->at.x,
                 each->at.z);
        sees_itself |= each->id == body->id;
        seen += each->is_player && tile_equals(zone_of(each->at), zone_of(body->at));
    }
    if (!sees_itself)
        fail(s, "%s does not see itself", b->name);
    if (player_is_away(self))
        return;
    uint32_t there = 0;
    for (const entity *e = game_zone_first(g, zone_of(body->at), KIND_PLAYER); e; e = game_zone_next(e))
        there++;
    if (seen < LESSER(there, s->zone_crowd))
        fail(s, "%s sees only %u of the %u players in its zone", b->name, seen, there);
    note(s, CROWDED_VIEWS, seen < there);
}

/* Joins the parts, as a gateway does. */
static void follow_delivery(sim *s, host *h, const Bus__Frame *frame, const Bus__Delivery *delivery)
{
    uint32_t account = session_account(delivery->session);
    bot *b = &s->bots[account];
    if (delivery->closed || delivery->session != b->session)
        return;
    buffer joined = {0};
    for (size_t i = 0; i < delivery->n_chunks; i++) {
        ProtobufCBinaryData chunk = frame->chunks[delivery->chunks[i]];
        if (s->fault != FAULT_LOST_CHUNK || !happens(s, 100))
            buffer_append(&joined, chunk.data, chunk.len);
    }
    buffer_append(&joined, delivery->own.data, delivery->own.len);
    const Pb__Update *update = read_update(s, (ProtobufCBinaryData){joined.size, (uint8_t *)joined.data});
    buffer_free(&joined);
    if (!update)
        return;
    apply_update(b, update);
    const game *g = core_game(h->core);
    const player *self = find_player(g, account);
    if (self)
        check_view(s, b, g, self);
}

void check_frame(sim *s, host *h, const Bus__Frame *frame)
{
    const Pb__Update *header = read_update(s, frame->header);
    if (header && header->durable_tick > committed_tick(s, header->world, header->epoch))
        fail(s, "world %u reported tick %u as durable, which it is not", header->world, header->durable_tick);
    if (!s->reads_updates)
        return;
    for (size_t i = 0; i < frame->n_chunks; i++)
        check_privacy(s, frame->chunks[i], 0);
    for (size_t i = 0; i < frame->n_deliveries; i++) {
        size_t ear = s->fault == FAULT_WRONG_EAR && happens(s, 100) ? 0 : i;
        check_privacy(s, frame->deliveries[i]->own, session_account(frame->deliveries[ear]->session));
        follow_delivery(s, h, frame, frame->deliveries[i]);
    }
}
