/* One frame for each peer: the chunks that its sessions share, and a delivery for each session. */
#include "services/tick/views/private.h"
#include "tickstone/bus/v1/tick.fields.h"

enum {
    SORT_ROUNDS = 64,
    FIGHT_CHUNKS_KEPT = 64,
    /* How many slots ahead each is prefetched. */
    SLOT_AHEAD = 6,
    CONCERNS_AHEAD = 4,
    OWN_PART_AHEAD = 2,
    OWN_EVENTS_AHEAD = 1,
};

/* One peer's frame, as it is being written. */
typedef struct {
    view_state *views;
    buffer *out;
    bool has_duels_chunk;
    uint32_t duels_chunk;
    const duel *written_duel; /* the one that `watched_duel` holds */
    /* The fights that are in the frame as chunks, by their duel's id. One that is pushed out is written
     * again. */
    struct {
        const duel *duel;
        uint32_t number;
    } fight_chunks[FIGHT_CHUNKS_KEPT];
} framing;

/* Extras are sent at every tick, so only their going needs to be told. */
static void write_removed_extras(view_state *views, session *s, rect view, buffer *out)
{
    vector_each (id, &s->extras) {
        const entity *e = game_entity(views->ctx->game, *id);
        bool stays = e && zones_shows(views->zones, view, e);
        vector_each (extra, &views->extras)
            stays |= (*extra)->id == *id;
        if (!stays) {
            size_t list = wire_open(out, UPDATE_REMOVED);
            wire_varint(out, *id);
            wire_close(out, list);
        }
    }
    vector_clear(&s->extras);
    vector_each (e, &views->extras)
        *vector_push(&s->extras) = (*e)->id;
}

static void write_zones(view_state *views, session *s, rect view, buffer *out)
{
    bool knows_some = !s->needs_snapshot && s->content_serial == views->ctx->content_serial;
    view_write_zones(views, view, knows_some ? s->flags_view : NO_ZONES, s->grid_version, out);
    s->flags_view = view;
    s->content_serial = views->ctx->content_serial;
    s->grid_version = grid_version(game_grid(views->ctx->game));
}

static const duel *watched_duel(const view_state *views, const session *s)
{
    if (s->watches_place)
        return NULL;
    return s->watched_duel ? duels_find(views->ctx->game, s->watched_duel) : duels_featured(views->ctx->game);
}

/* When its duel is over, a spectator goes on looking at that arena of the world. */
static rect watched_zones(const view_state *views, session *s, const duel *watched)
{
    if (watched)
        s->watched_tiles = view_of_arena(watched->fight);
    else if (rect_is_empty(s->watched_tiles))
        s->watched_tiles = rect_grown(rect_of_tile(game_content(views->ctx->game)->lobby.spawn),
                                      (int32_t)views->ctx->options.view_tiles);
    return zones_covering(s->watched_tiles);
}

static void list_duels_chunk(framing *f)
{
    view_state *views = f->views;
    if (views->listed_duels.size == 0)
        return;
    if (!f->has_duels_chunk)
        f->duels_chunk = zones_add_chunk(views->zones, &views->listed_duels, f->out);
    f->has_duels_chunk = true;
    *vector_push(&views->chunks) = f->duels_chunk;
}

/* Its fighters, which `extras` holds, and its events. */
static void list_fight_chunk(framing *f, const duel *watched)
{
    view_state *views = f->views;
    __auto_type known = &f->fight_chunks[watched->match.id % FIGHT_CHUNKS_KEPT];
    if (known->duel != watched) {
        buffer_clear(&views->ctx->scratch);
        view_write_extras(views, &views->ctx->scratch);
        view_write_fight_events(views, watched->fight, ENTITY_NONE, &views->ctx->scratch);
        known->duel = watched;
        known->number = zones_add_chunk(views->zones, &views->ctx->scratch, f->out);
    }
    *vector_push(&views->chunks) = known->number;
}

/* Most spectators follow the same duel. */
static void write_watched_duel(framing *f, const duel *watched, buffer *out)
{
    view_state *views = f->views;
    if (!watched)
        return;
    if (watched != f->written_duel) {
        buffer_clear(&views->watched_duel);
        view_write_duel(views, UPDATE_DUEL, watched, ENTITY_NONE, &views->watched_duel);
        f->written_duel = watched;
    }
    buffer_append(out, views->watched_duel.data, views->watched_duel.size);
}

typedef struct {
    size_t whole, own;
} delivery_marks;

/* What is appended from here to end_delivery() is the session's own part. */
static delivery_marks begin_delivery(buffer *out, const session *s, const chunk_list *chunks)
{
    size_t whole = wire_open_long(out, FRAME_DELIVERIES);
    uint8_t *at = buffer_reserve(out, (size_t)4 * WIRE_FIELD_MAX + (size_t)chunks->count * WIRE_VARINT_MAX);
    at = wire_put_uint(wire_put_uint_always(at, DELIVERY_SESSION, s->number), DELIVERY_CLOSED, s->ended);
    uint8_t *list = at = wire_put_open(at, DELIVERY_CHUNKS);
    const uint32_t *numbers = chunks->items;
    for (uint32_t i = 0, count = chunks->count; i < count; i++)
        at = wire_put_varint(at, numbers[i]);
    wire_commit(out, wire_put_close(list, at));
    return (delivery_marks){whole, wire_open_long(out, DELIVERY_OWN)};
}

static void end_delivery(buffer *out, session *s, delivery_marks marks)
{
    buffer_append(out, s->notes.data, s->notes.size);
    buffer_clear(&s->notes);
    wire_close_long(out, marks.own);
    wire_close_long(out, marks.whole);
}

static void deliver_to_player(framing *f, session *s)
{
    view_state *views = f->views;
    presence *p = s->presence;
    rect view = view_of_player(views, p->player);
    zones_list_chunks(views->zones, s->view, view, f->out, &views->chunks);
    s->view = view;

    delivery_marks marks = begin_delivery(f->out, s, &views->chunks);
    view_write_self(views, p, s->compact && !s->needs_snapshot, f->out);
    view_gather_extras(views, p, view);
    write_removed_extras(views, s, view, f->out);
    view_write_extras(views, f->out);
    view_write_own_events(views, p, view, f->out);
    if (p->player->duel.duel)
        view_write_duel(views, UPDATE_DUEL, p->player->duel.duel, p->player->body.id, f->out);
    if (s->zones)
        write_zones(views, s, view_of_ground(views, p->player), f->out);
    end_delivery(f->out, s, marks);
}

static void deliver_to_spectator(framing *f, session *s)
{
    view_state *views = f->views;
    const duel *watched = watched_duel(views, s);
    rect ground = watched_zones(views, s, watched);
    rect view = watched ? NO_ZONES : ground;
    zones_list_chunks(views->zones, s->view, view, f->out, &views->chunks);
    s->view = view;
    vector_clear(&views->extras);
    if (watched) {
        view_gather_fighters(views, watched->fight);
        list_fight_chunk(f, watched);
    }
    list_duels_chunk(f);

    delivery_marks marks = begin_delivery(f->out, s, &views->chunks);
    write_removed_extras(views, s, view, f->out);
    write_watched_duel(f, watched, f->out);
    if (s->zones)
        write_zones(views, s, ground, f->out);
    end_delivery(f->out, s, marks);
}

static void deliver(framing *f, session *s)
{
    if (s->needs_snapshot) {
        s->view = NO_ZONES;
        vector_clear(&s->extras);
        view_write_snapshot_mark(f->views, &s->notes);
    }
    if (s->presence)
        deliver_to_player(f, s);
    else
        deliver_to_spectator(f, s);
    s->needs_snapshot = false;
}

static bool has_last_words(const peer *to)
{
    for (const session *s = to->sessions; s; s = s->hh.next)
        if (s->ended)
            return true;
    return false;
}

static int compare_slots(const void *a, const void *b)
{
    const frame_slot *first = a;
    const frame_slot *second = b;
    return (first->map_order > second->map_order) - (first->map_order < second->map_order);
}

/* Neighbours see the same zones and walk the same ground, so serving them one after another finds those in
 * the processor's cache. */
static void sort_slots(peer *to)
{
    uint32_t kept = 0;
    vector_each (place, &to->slots)
        if (place->session)
            to->slots.items[kept++] = *place;
    to->slots.count = kept;
    to->empty_slots = 0;
    if (kept)
        qsort(to->slots.items, kept, sizeof(frame_slot), compare_slots);
    for (uint32_t i = 0; i < kept; i++)
        to->slots.items[i].session->slot = i;
}

static void note_slot(frame_slot *place)
{
    const session *s = place->session;
    place->map_order = tile_map_order((tile){s->view.min_x * ZONE_SIZE, s->view.min_z * ZONE_SIZE});
    place->presence = s->presence;
    place->player = s->presence ? s->presence->player : NULL;
}

/* Prefetch in four stages, since each stage needs a pointer that the one before has loaded. */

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

PREFETCHER void prefetch_concerns(const view_state *views, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    prefetch_target(&p->player->body);
    inbox_prefetch(&views->inboxes, p->player->body.id);
    if (p->changed_parts)
        prefetch_character(p->player);
    if (s->notes.size)
        __builtin_prefetch(s->notes.data);
}

PREFETCHER void prefetch_own_part(const view_state *views, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    const inbox_item *first = inbox_first(&views->inboxes, p->player->body.id);
    if (first)
        prefetch_bytes(first, 2 * sizeof *first);
    if (!s->compact || p->changed_parts)
        prefetch_bytes(p->self.bytes.data, p->self.bytes.size);
}

PREFETCHER void prefetch_own_events(const view_state *views, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    for (const inbox_item *l = inbox_first(&views->inboxes, p->player->body.id); l;
         l = inbox_item_at(&views->inboxes, l->next))
        if (!l->in_chunk)
            prefetch_bytes(l->event, sizeof *l->event);
}

PREFETCHER void prefetch_slots_ahead(const view_state *views, const peer *to, uint32_t index)
{
    if (index + SLOT_AHEAD >= to->slots.count)
        return;
    const frame_slot *now = &to->slots.items[index];
    prefetch_slot(&now[SLOT_AHEAD]);
    prefetch_concerns(views, now[CONCERNS_AHEAD].session);
    prefetch_own_part(views, now[OWN_PART_AHEAD].session);
    prefetch_own_events(views, now[OWN_EVENTS_AHEAD].session);
}

static void send_frame(view_state *views, peer *to, bool has_world)
{
    framing f = {.views = views, .out = &views->frame};
    buffer_clear(f.out);
    zones_begin_frame(views->zones);
    wire_uint(f.out, FRAME_SEQUENCE, ++to->sequence);
    wire_bytes(f.out, FRAME_HEADER, views->header.data, views->header.size);
    for (uint32_t index = 0; index < to->slots.count; index++) {
        session *s = to->slots.items[index].session;
        prefetch_slots_ahead(views, to, index);
        if (!s)
            continue;
        if (s->ended) {
            end_delivery(f.out, s, begin_delivery(f.out, s, &(chunk_list){0}));
            session_free(views->sessions, s);
        } else if (has_world && (!s->presence || s->presence->player)) {
            deliver(&f, s);
            note_slot(&to->slots.items[index]);
        }
    }
    wire_uint(f.out, FRAME_SESSIONS, HASH_COUNT(to->sessions));
    wire_uint(f.out, FRAME_SESSION_MESSAGES, to->session_messages);
    metric_add(views->ctx->measures.frame_bytes, (double)f.out->size);
    /* The peer sees the gap in the sequence, and asks for snapshots. */
    if (!views->ctx->ports.send(views->ctx->ports.context, to->id, &bus__frame__descriptor, f.out))
        metric_add(views->ctx->measures.frames_lost, 1);
}

void frames_send(view_state *views)
{
    bool has_world = views->ctx->output || views->ctx->state == CORE_PAUSED;
    buffer_clear(&views->header);
    view_write_header(views, &views->header);
    buffer_clear(&views->listed_duels);
    if (has_world && views->sessions->spectators)
        view_write_listed_duels(views, UPDATE_DUELS, &views->listed_duels);
    vector_each (to, &views->sessions->peers) {
        if ((views->ctx->round + (*to)->id) % SORT_ROUNDS == 0 || (*to)->empty_slots > (*to)->slots.count / 2)
            sort_slots(*to);
        if (has_world || has_last_words(*to))
            send_frame(views, *to, has_world);
    }
}
