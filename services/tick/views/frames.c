/* A round's frames. Each peer's sessions are shared among frames, which worker threads write and the main
 * thread sends. */
#include "services/tick/views/frames_prefetch.h"
#include "services/tick/views/private.h"

/* A peer's slots are sorted every SORT_ROUNDS, or once more than 1 / UNSORTED_DIVISOR of them are out of
 * order. */
enum {
    WAVE_FRAMES_PER_THREAD = 8,
    SORT_ROUNDS = 64,
    UNSORTED_DIVISOR = 4
};

static bool has_ended_session(const peer *to)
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
    to->empty_slots = to->unsorted_count = 0;
    if (kept)
        qsort(to->slots.items, kept, sizeof(frame_slot), compare_slots);
    for (uint32_t i = 0; i < kept; i++)
        to->slots.items[i].session->slot = i;
}

static bool needs_sorting(const view_state *views, const peer *to)
{
    return (views->ctx->round + to->id) % SORT_ROUNDS == 0 || to->empty_slots > to->slots.count / 2 ||
           to->unsorted_count > to->slots.count / UNSORTED_DIVISOR;
}

static void note_slot(frame_slot *place)
{
    const session *s = place->session;
    place->map_order = zones_serving_order(s->view);
    place->presence = s->presence;
    place->player = s->presence ? s->presence->player : NULL;
}

static bool has_world(const view_state *views)
{
    return views->ctx->output || views->ctx->state == CORE_PAUSED;
}

/* A player with a pilot has two sessions, and two threads must not both refresh what they share. */
static void refresh_piloted(const view_state *views, const peer *duel_service)
{
    vector_each (place, &duel_service->slots) {
        presence *p = place->session ? place->session->presence : NULL;
        if (p && p->player && p->pilot && p->connection)
            view_refresh_self(main_writer(views), p);
    }
}

/* Trims or grows a frame's buffer to about its expected size. Buffers that only doubled would take a tenth of
 * a full world's memory. */
static void fit_capacity(buffer *bytes, size_t expected)
{
    if (bytes->capacity >= expected && bytes->capacity <= expected + expected / 2)
        return;
    buffer_free(bytes);
    buffer_reserve(bytes, expected + expected / 4);
}

static void write_frame(void *context, size_t index, unsigned thread)
{
    const view_state *views = context;
    view_writer *w = views->writers.items[thread];
    /* A copy, since frames that other threads are writing lie in the same cache line. */
    peer_frame f = views->frames.items[index];
    if (f.to->usual_frame_bytes >= BUS_HAND_OVER_BYTES)
        fit_capacity(&f.bytes, f.to->usual_frame_bytes);
    buffer_clear(&f.bytes);
    wire_uint(&f.bytes, FRAME_SEQUENCE, f.sequence);
    wire_bytes(&f.bytes, FRAME_HEADER, views->header.data, views->header.size);
    deliveries_begin_frame(w, &f.bytes);
    for (uint32_t slot = f.first_slot; slot < f.end_slot; slot++) {
        prefetch_slots_ahead(views, &f, slot);
        session *s = f.to->slots.items[slot].session;
        if (s && s->ended) {
            delivery_write_last(w, s);
            f.ended_count++;
        } else if (s && has_world(views) && (!s->presence || s->presence->player)) {
            rect view_before = s->view;
            delivery_write(w, s);
            f.unsorted_count += !rect_is_empty(s->view) && rect_distance(view_before, s->view) > 0;
            note_slot(&f.to->slots.items[slot]);
        }
    }
    views->frames.items[index] = f;
}

/* The frame's count of sessions includes those that end in a later frame, as the peer's own count does. */
static void send_frame(view_state *views, peer_frame *f)
{
    for (uint32_t slot = f->first_slot; f->ended_count > 0; slot++) {
        session *s = f->to->slots.items[slot].session;
        if (s && s->ended) {
            session_free(views->sessions, s);
            f->ended_count--;
        }
    }
    f->to->unsorted_count += f->unsorted_count;
    f->to->usual_frame_bytes = (f->to->usual_frame_bytes + f->bytes.size) / 2;
    wire_uint(&f->bytes, FRAME_SESSIONS, HASH_COUNT(f->to->sessions));
    wire_uint(&f->bytes, FRAME_SESSION_MESSAGES, f->to->session_messages);
    tick_context *ctx = views->ctx;
    metric_add(ctx->measures.frame_bytes, (double)f->bytes.size);
    /* The peer sees the gap in the sequence, and asks for snapshots. */
    if (!ctx->ports.send(ctx->ports.context, f->to->id, &bus__frame__descriptor, &f->bytes))
        metric_add(ctx->measures.frames_lost, 1);
}

/* Frames go out in waves, so that the first need not wait for the last, nor all take memory at once. */
static void send_wave(view_state *views)
{
    workers_run(views->ctx->workers, views->frame_count, write_frame, views);
    for (uint32_t i = 0; i < views->frame_count; i++)
        send_frame(views, &views->frames.items[i]);
    views->frame_count = 0;
}

/* How the sessions are shared does not depend on the number of threads. */
static void add_frames(view_state *views, peer *to)
{
    uint64_t slots = to->slots.count;
    uint64_t count = GREATER((slots + FRAME_SESSIONS_MAX - 1) / FRAME_SESSIONS_MAX, 1);
    for (uint64_t i = 0; i < count; i++) {
        vector_extend(&views->frames, views->frame_count + 1);
        peer_frame *f = &views->frames.items[views->frame_count++];
        *f = (peer_frame){.to = to,
                          .first_slot = (uint32_t)(slots * i / count),
                          .end_slot = (uint32_t)(slots * (i + 1) / count),
                          .sequence = ++to->sequence,
                          .bytes = f->bytes};
        if (views->frame_count == WAVE_FRAMES_PER_THREAD * views->writers.count)
            send_wave(views);
    }
}

void frames_send(view_state *views)
{
    buffer_clear(&views->header);
    view_write_header(views, &views->header);
    buffer_clear(&views->listed_duels);
    if (has_world(views) && views->sessions->spectators)
        view_write_listed_duels(main_writer(views), UPDATE_DUELS, &views->listed_duels);
    vector_each (to, &views->sessions->peers)
        if (has_world(views) && (*to)->is_duel_service)
            refresh_piloted(views, *to);
    vector_each (to, &views->sessions->peers) {
        if (needs_sorting(views, *to))
            sort_slots(*to);
        if (has_world(views) || has_ended_session(*to))
            add_frames(views, *to);
    }
    send_wave(views);
}
