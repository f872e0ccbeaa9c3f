/* One session's delivery: the chunks that it shares with others, and its own part. */
#include "services/tick/views/private.h"

typedef struct {
    size_t whole, own;
} delivery_marks;

/* Takes the chunks that are listed. What is appended from here to end_delivery() is the session's own part.
 */
static delivery_marks begin_delivery(frame_chunks *c, const session *s)
{
    buffer *out = c->frame;
    size_t whole = wire_open_long(out, FRAME_DELIVERIES);
    wire_uint_always(out, DELIVERY_SESSION, s->number);
    wire_uint(out, DELIVERY_CLOSED, s->ended);
    wire_bytes(out, DELIVERY_CHUNKS, c->listed.data, c->listed.size);
    buffer_clear(&c->listed);
    return (delivery_marks){whole, wire_open_long(out, DELIVERY_OWN)};
}

static void end_delivery(buffer *out, session *s, delivery_marks marks)
{
    buffer_append(out, s->pending_fields.data, s->pending_fields.size);
    buffer_clear(&s->pending_fields);
    wire_close_long(out, marks.own);
    wire_close_long(out, marks.whole);
}

/* Moves the session's view, and lists the chunks of the world that take it there. */
static viewpoint list_world(view_writer *w, session *s, rect view, tile centre, entity_id viewer)
{
    viewpoint v = {s->view, view, s->form};
    s->view = view;
    zones_list_chunks(w->views->zones, &v, &w->zone_lister, &w->chunks);
    if (v.form & FORM_CROWD)
        crowd_list_chunks(w->crowd, &v, (crowd_request){s->crowd_size, centre, viewer}, &s->crowd,
                          &w->chunks);
    return v;
}

/* What those chunks leave to the session's own part. */
static void write_rest_of_world(const view_writer *w, const viewpoint *v, buffer *out)
{
    if (v->form & FORM_DELTAS)
        zones_write_crossings(w->views->zones, v, out);
    if (v->form & FORM_CROWD)
        crowd_write_removals(w->crowd, out);
}

static bool was_extra(const session *s, entity_id id)
{
    vector_each (known, &s->extras)
        if (*known == id)
            return true;
    return false;
}

/* Without deltas they are sent at every tick. */
static void write_extras(const view_writer *w, const session *s, const viewpoint *v, buffer *out)
{
    vector_each (extra, &w->extras) {
        /* A zone that goes out of view removes all that it shows, even one that has only just come. */
        tile zone = zone_of((*extra)->at);
        bool may_be_removed = rect_contains(v->before, zone) && !rect_contains(v->now, zone);
        if (v->form & FORM_DELTAS && !may_be_removed && was_extra(s, (*extra)->id))
            look_write_news(&w->views->looks, (*extra)->id, true, out);
        else
            look_write_whole(&w->views->looks, (*extra)->id, out);
    }
}

/* Tells of the extras that have gone, and notes the new ones. */
static void replace_extras(const view_writer *w, session *s, const viewpoint *v, buffer *out)
{
    wire_list removed = {out, UPDATE_REMOVED, 0};
    vector_each (id, &s->extras) {
        bool stays = false;
        vector_each (extra, &w->extras)
            stays |= (*extra)->id == *id;
        const entity *e = stays ? NULL : game_entity(w->views->ctx->game, *id);
        if (!stays && !(e && view_shows(w, v, e)))
            wire_list_add(&removed, *id);
    }
    wire_list_end(&removed);
    vector_clear(&s->extras);
    vector_each (e, &w->extras)
        *vector_push(&s->extras) = (*e)->id;
}

static void write_zones(const view_state *views, session *s, rect view, buffer *out)
{
    bool knows_some = !s->needs_snapshot && s->content_serial == views->ctx->content_serial;
    view_write_zones(views, view, knows_some ? s->flags_view : NO_ZONES, s->grid_version, out);
    s->flags_view = view;
    s->content_serial = views->ctx->content_serial;
    s->grid_version = grid_version(game_grid(views->ctx->game));
}

static void write_self(view_writer *w, session *s, buffer *out)
{
    presence *p = s->presence;
    view_refresh_self(w, p);
    bool is_partial = !s->needs_snapshot && (s->compact || s->form & FORM_DELTAS);
    uint32_t parts = is_partial ? p->changed_self : SELF_ALL_PARTS;
    if (s->form & FORM_DELTAS)
        self_write_change(out, s->needs_snapshot ? UPDATE_SELF : UPDATE_SELF_CHANGE, p->player, &p->self,
                          parts, &s->last_self, &w->scratch);
    else
        self_write(out, UPDATE_SELF, p->player, &p->self, parts);
    trade_write(out, UPDATE_TRADE, p->player);
}

static void deliver_to_player(view_writer *w, session *s)
{
    const view_state *views = w->views;
    const player *p = s->presence->player;
    buffer *out = w->chunks.frame;
    viewpoint v = list_world(w, s, view_of_player(views, p), p->body.at, p->body.id);

    delivery_marks marks = begin_delivery(&w->chunks, s);
    write_rest_of_world(w, &v, out);
    write_self(w, s, out);
    view_gather_extras(w, p, &v);
    write_extras(w, s, &v, out);
    replace_extras(w, s, &v, out);
    view_write_own_events(w, p, &v, out);
    if (p->duel.duel)
        view_write_duel(w, UPDATE_DUEL, p->duel.duel, p->body.id, out);
    if (s->zones)
        write_zones(views, s, view_of_ground(views, p), out);
    end_delivery(out, s, marks);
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

static void list_duels_chunk(view_writer *w, update_form form)
{
    chunk_number *number = &w->duels_chunks[form];
    if (chunk_begin(&w->chunks, number)) {
        buffer_append(w->chunks.frame, w->views->listed_duels.data, w->views->listed_duels.size);
        chunk_end(&w->chunks, number);
    }
    chunk_list(&w->chunks, number);
}

/* Its events, and without deltas its fighters, which `extras` holds. */
static void list_fight_chunk(view_writer *w, const session *s, const viewpoint *v, const duel *watched)
{
    fight_chunk *known = &w->fight_chunks[v->form][watched->match.id % FIGHT_CHUNKS_KEPT];
    if (known->duel != watched)
        *known = (fight_chunk){.duel = watched};
    if (chunk_begin(&w->chunks, &known->number)) {
        if (!(v->form & FORM_DELTAS))
            write_extras(w, s, v, w->chunks.frame);
        view_write_fight_events(w->views, watched->fight, ENTITY_NONE, v->form, w->chunks.frame);
        chunk_end(&w->chunks, &known->number);
    }
    chunk_list(&w->chunks, &known->number);
}

/* Most spectators follow the same duel. */
static void write_watched_duel(view_writer *w, const duel *watched, buffer *out)
{
    if (watched != w->written_duel) {
        buffer_clear(&w->written_duel_bytes);
        view_write_duel(w, UPDATE_DUEL, watched, ENTITY_NONE, &w->written_duel_bytes);
        w->written_duel = watched;
    }
    buffer_append(out, w->written_duel_bytes.data, w->written_duel_bytes.size);
}

static void deliver_to_spectator(view_writer *w, session *s)
{
    buffer *out = w->chunks.frame;
    const duel *watched = watched_duel(w->views, s);
    rect ground = watched_zones(w->views, s, watched);
    viewpoint v = list_world(w, s, watched ? NO_ZONES : ground, rect_centre(s->watched_tiles), ENTITY_NONE);
    vector_clear(&w->extras);
    if (watched) {
        view_gather_fighters(w, watched->fight);
        list_fight_chunk(w, s, &v, watched);
    }
    list_duels_chunk(w, v.form);

    delivery_marks marks = begin_delivery(&w->chunks, s);
    write_rest_of_world(w, &v, out);
    if (v.form & FORM_DELTAS)
        write_extras(w, s, &v, out);
    replace_extras(w, s, &v, out);
    if (watched)
        write_watched_duel(w, watched, out);
    if (s->zones)
        write_zones(w->views, s, ground, out);
    end_delivery(out, s, marks);
}

void deliveries_begin_frame(view_writer *w, buffer *frame_bytes)
{
    chunks_begin_frame(&w->chunks, frame_bytes);
    w->written_duel = NULL;
}

void delivery_write(view_writer *w, session *s)
{
    if (s->needs_snapshot) {
        s->view = NO_ZONES;
        vector_clear(&s->extras);
        vector_clear(&s->crowd);
        buffer_clear(&s->last_self);
        view_write_snapshot_mark(w->views, &s->pending_fields);
    }
    if (s->presence)
        deliver_to_player(w, s);
    else
        deliver_to_spectator(w, s);
    s->needs_snapshot = false;
}

void delivery_write_last(view_writer *w, session *s)
{
    end_delivery(w->chunks.frame, s, begin_delivery(&w->chunks, s));
}
