#include "game/fetch.h"
#include "protocol/entities.h"
#include "services/tick/state.h"

enum {
    DELIVERY_SESSION = 1,
    DELIVERY_CHUNKS = 2,
    DELIVERY_OWN = 3,
    DELIVERY_CLOSED = 4
};

enum {
    RESEAT_ROUNDS = 64,
    /* How many turns ahead each is prefetched. */
    SEAT_TURNS = 6,
    CONCERNS_TURNS = 4,
    OWN_PART_TURNS = 2,
    OWN_EVENTS_TURNS = 1,
};

/* One peer's frame, as it is being written. */
typedef struct {
    core *core;
    buffer *out;
    bool has_duels_chunk;
    uint32_t duels_chunk;
    const duel *written_duel; /* the one that `watched_duel` of the core holds */
} framing;

/* Entities in a session's own part are sent at every tick, so only their going needs to be told. */
static void write_extras(core *c, session *s, rect view, buffer *out)
{
    vector_each (id, &s->extras) {
        const entity *e = game_entity(c->game, *id);
        bool stays = e && mirror_shows(c->mirror, view, e);
        vector_each (extra, &c->extras)
            stays |= *extra == e;
        if (!stays) {
            size_t list = wire_open(out, UPDATE_REMOVED);
            wire_varint(out, *id);
            wire_close(out, list);
        }
    }
    vector_clear(&s->extras);
    vector_each (e, &c->extras) {
        entity_write(out, UPDATE_ENTITIES, c->game, *e);
        *vector_push(&s->extras) = (*e)->id;
    }
}

static void write_player_part(core *c, session *s, rect view, buffer *out)
{
    presence *p = s->presence;
    view_write_self(c, p, s->compact && !s->needs_snapshot, out);
    view_gather_extras(c, p, view);
    write_extras(c, s, view, out);
    view_write_own_events(c, p, view, out);
    if (p->player->duel.duel)
        view_write_duel(c, UPDATE_DUEL, p->player->duel.duel, p->player->body.id, out);
}

static void write_zones(core *c, session *s, rect view, buffer *out)
{
    view_write_zones(c, view, s->content_serial == c->content_serial ? s->view : MIRROR_NOWHERE,
                     s->grid_version, out);
    s->content_serial = c->content_serial;
    s->grid_version = grid_version(game_grid(c->game));
}

static const duel *watched_duel(const core *c, const session *s)
{
    if (s->watches_place)
        return NULL;
    return s->watched_duel ? duels_find(c->game, s->watched_duel) : duels_featured(c->game);
}

/* When its duel is over, a spectator goes on looking at the arena. */
static rect spectator_view(const core *c, session *s, const duel *watched)
{
    if (watched)
        s->watched_tiles = view_of_arena(watched);
    else if (rect_is_empty(s->watched_tiles))
        s->watched_tiles =
            rect_grown(rect_of_tile(game_content(c->game)->lobby.spawn), (int32_t)c->options.view_tiles);
    return zones_covering(s->watched_tiles);
}

static void list_duels_chunk(framing *f)
{
    core *c = f->core;
    if (c->arena_duels.size == 0)
        return;
    if (!f->has_duels_chunk)
        f->duels_chunk = mirror_add_chunk(c->mirror, &c->arena_duels, f->out);
    f->has_duels_chunk = true;
    *vector_push(&c->chunks) = f->duels_chunk;
}

/* Most spectators follow the same duel. */
static void write_watched_duel(framing *f, const duel *watched, buffer *out)
{
    core *c = f->core;
    if (!watched)
        return;
    if (watched != f->written_duel) {
        buffer_clear(&c->watched_duel);
        view_write_duel(c, UPDATE_DUEL, watched, ENTITY_NONE, &c->watched_duel);
        f->written_duel = watched;
    }
    buffer_append(out, c->watched_duel.data, c->watched_duel.size);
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

static void deliver(framing *f, session *s)
{
    core *c = f->core;
    if (s->needs_snapshot) {
        s->view = MIRROR_NOWHERE;
        vector_clear(&s->extras);
    }
    const duel *watched = s->presence ? NULL : watched_duel(c, s);
    rect view = s->presence ? view_of_player(c, s->presence->player) : spectator_view(c, s, watched);
    mirror_list_chunks(c->mirror, s->view, view, f->out, &c->chunks);
    if (!s->presence)
        list_duels_chunk(f);

    delivery_marks marks = begin_delivery(f->out, s, &c->chunks);
    if (s->needs_snapshot)
        view_write_snapshot_mark(c, f->out);
    if (s->presence)
        write_player_part(c, s, view, f->out);
    else
        write_watched_duel(f, watched, f->out);
    if (s->zones)
        write_zones(c, s, view, f->out);
    end_delivery(f->out, s, marks);
    s->view = view;
    s->needs_snapshot = false;
}

static bool has_last_words(const peer *to)
{
    for (const session *s = to->sessions; s; s = s->hh.next)
        if (s->ended)
            return true;
    return false;
}

static int compare_seats(const void *a, const void *b)
{
    const seat *first = a;
    const seat *second = b;
    return (first->map_order > second->map_order) - (first->map_order < second->map_order);
}

/* Neighbours see the same zones and walk the same ground, so serving them one after another finds those in
 * the processor's cache. */
static void reseat(peer *to)
{
    uint32_t kept = 0;
    vector_each (place, &to->seats)
        if (place->session)
            to->seats.items[kept++] = *place;
    to->seats.count = kept;
    to->empty_seats = 0;
    if (kept)
        qsort(to->seats.items, kept, sizeof(seat), compare_seats);
    for (uint32_t i = 0; i < kept; i++)
        to->seats.items[i].session->seat = i;
}

static void note_seat(seat *place)
{
    const session *s = place->session;
    place->map_order = tile_map_order((tile){s->view.min_x * ZONE_SIZE, s->view.min_z * ZONE_SIZE});
    place->presence = s->presence;
    place->player = s->presence ? s->presence->player : NULL;
}

/* These are for ever nearer turns, each asking for what the last has brought the address of. */

PREFETCHER void fetch_seat(const seat *place)
{
    prefetch_bytes(place->session, offsetof(session, grid_version));
    prefetch_bytes(place->presence, offsetof(presence, connection));
    if (!place->player)
        return;
    fetch_body(&place->player->body);
    fetch_mind(&place->player->body);
    __builtin_prefetch(&place->player->mover);
    __builtin_prefetch(&place->player->game);
    __builtin_prefetch(place->player->levels);
    __builtin_prefetch(&place->player->duel);
}

PREFETCHER void fetch_concerns(const core *c, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    fetch_target(&p->player->body);
    mail_fetch_box(&c->mail, p->player->body.id);
    if (p->changed_parts)
        fetch_character(p->player);
    if (s->notes.size)
        __builtin_prefetch(s->notes.data);
}

PREFETCHER void fetch_own_part(const core *c, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    const letter *first = mail_first(&c->mail, p->player->body.id);
    if (first)
        prefetch_bytes(first, 2 * sizeof *first);
    if (!s->compact || p->changed_parts)
        prefetch_bytes(p->self.bytes.data, p->self.bytes.size);
}

PREFETCHER void fetch_own_events(const core *c, const session *s)
{
    const presence *p = s ? s->presence : NULL;
    if (!p || !p->player)
        return;
    for (const letter *l = mail_first(&c->mail, p->player->body.id); l; l = mail_at(&c->mail, l->next))
        if (!l->in_chunk)
            prefetch_bytes(l->event, sizeof *l->event);
}

PREFETCHER void fetch_seats_ahead(const core *c, const peer *to, uint32_t turn)
{
    if (turn + SEAT_TURNS >= to->seats.count)
        return;
    const seat *now = &to->seats.items[turn];
    fetch_seat(&now[SEAT_TURNS]);
    fetch_concerns(c, now[CONCERNS_TURNS].session);
    fetch_own_part(c, now[OWN_PART_TURNS].session);
    fetch_own_events(c, now[OWN_EVENTS_TURNS].session);
}

static void send_frame(core *c, peer *to, bool has_world)
{
    framing f = {.core = c, .out = &c->frame};
    buffer_clear(f.out);
    mirror_begin_frame(c->mirror);
    wire_uint(f.out, FRAME_SEQUENCE, ++to->sequence);
    wire_bytes(f.out, FRAME_HEADER, c->header.data, c->header.size);
    for (uint32_t turn = 0; turn < to->seats.count; turn++) {
        session *s = to->seats.items[turn].session;
        fetch_seats_ahead(c, to, turn);
        if (!s)
            continue;
        if (s->ended) {
            end_delivery(f.out, s, begin_delivery(f.out, s, &(chunk_list){0}));
            session_free(c, s);
        } else if (has_world && (!s->presence || s->presence->player)) {
            deliver(&f, s);
            note_seat(&to->seats.items[turn]);
        }
    }
    wire_uint(f.out, FRAME_SESSIONS, HASH_COUNT(to->sessions));
    wire_uint(f.out, FRAME_SESSION_MESSAGES, to->session_messages);
    metric_add(c->measures.frame_bytes, (double)f.out->size);
    /* The peer sees the gap in the sequence, and asks for snapshots. */
    if (!c->ports.send(c->ports.context, to->id, &bus__frame__descriptor, f.out))
        metric_add(c->measures.frames_lost, 1);
}

void frames_send(core *c)
{
    bool has_world = c->output || c->state == CORE_PAUSED;
    buffer_clear(&c->header);
    view_write_header(c, &c->header);
    buffer_clear(&c->arena_duels);
    if (has_world && c->spectators)
        view_write_arena_duels(c, UPDATE_DUELS, &c->arena_duels);
    vector_each (to, &c->peers) {
        if ((c->round + (*to)->id) % RESEAT_ROUNDS == 0 || (*to)->empty_seats > (*to)->seats.count / 2)
            reseat(*to);
        if (has_world || has_last_words(*to))
            send_frame(c, *to, has_world);
    }
}
