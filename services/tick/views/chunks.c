#include "game/game.h"
#include "protocol/entities.h"
#include "protocol/wire.h"
#include "services/tick/views/zones_state.h"
#include "tickstone/bus/v1/tick.fields.h"
#include "tickstone/v1/update.fields.h"

enum {
    REQUEST_STRIDE = 4 /* requests between the stages of prefetching */
};

static const news *news_at(const zone_views *m, uint32_t place)
{
    return place ? &m->news.items[place - 1] : NULL;
}

static void write_removals(zone_views *m, const zone *z, bool shown_too)
{
    if (!z->first_removal && !(shown_too && z->shown.count))
        return;
    size_t list = wire_open(&m->pool, UPDATE_REMOVED);
    for (const news *n = news_at(m, z->first_removal); n; n = news_at(m, n->next))
        wire_varint(&m->pool, n->id);
    for (uint32_t i = 0; shown_too && i < z->shown.count; i++)
        wire_varint(&m->pool, z->shown.items[i].id);
    wire_close(&m->pool, list);
}

static void copy_span(zone_views *m, span bytes)
{
    uint8_t *to = buffer_reserve(&m->pool, bytes.size);
    memcpy(to, m->pool.data + bytes.start, bytes.size);
    m->pool.size += bytes.size;
}

static span encode(zone_views *m, zone *z, span_kind kind)
{
    if (z->encoded & 1U << kind)
        return z->spans[kind];
    size_t start = m->pool.size;
    if (kind == SPAN_CHANGES) {
        write_removals(m, z, false);
        for (const news *n = news_at(m, z->first_put); n; n = news_at(m, n->next))
            if (!z->crowded || zone_shows(z, n->id))
                copy_span(m, n->bytes);
    } else if (kind == SPAN_WHOLE) {
        vector_each (who, &z->shown)
            entity_write(&m->pool, UPDATE_ENTITIES, m->game, who->entity);
    } else if (kind == SPAN_REMOVAL) {
        write_removals(m, z, true);
    } else {
        for (const news *n = news_at(m, z->first_event); n; n = news_at(m, n->next))
            copy_span(m, n->bytes);
    }
    z->encoded |= 1U << kind;
    z->spans[kind] = (span){(uint32_t)start, (uint32_t)(m->pool.size - start)};
    return z->spans[kind];
}

static void append_span(const zone_views *m, span bytes, buffer *out)
{
    if (bytes.size)
        buffer_append(out, m->pool.data + bytes.start, bytes.size);
}

static bool is_made(const zone_views *m, const chunk *c)
{
    return c->frame >= m->first_frame;
}

static void make_chunk(zone_views *m, zone *z, span_kind kind, chunk *out)
{
    span bytes = encode(m, zone_in_round(m, z), kind);
    if (kind != SPAN_REMOVAL && z->first_event) {
        span events = encode(m, z, SPAN_EVENTS);
        if (events.start != bytes.start + bytes.size) {
            if (bytes.start + bytes.size != m->pool.size) {
                copy_span(m, bytes);
                bytes.start = (uint32_t)m->pool.size - bytes.size;
            }
            copy_span(m, events);
        }
        bytes.size += events.size;
    }
    *out = (chunk){.frame = m->first_frame, .bytes = bytes};
}

void chunks_begin_round(zone_views *m)
{
    if (m->frame >= FRAME_NUMBER_MAX) {
        for (size_t i = 0; i < COUNT_OF(m->pages); i++)
            if (m->pages[i])
                memset(m->pages[i]->chunks, 0, sizeof m->pages[i]->chunks);
        m->frame = 0;
    }
    m->first_frame = ++m->frame;
}

void chunks_request(zone_views *m, tile at, span_kind kind)
{
    page *p = m->pages[page_place(at)];
    if (p)
        *vector_push(&m->requests) =
            (chunk_request){&p->zones[place_in_page(at)], &p->chunks[kind][place_in_page(at)], kind};
}

void chunks_request_for_move(zone_views *m, tile from, tile to)
{
    rect before = zones_covering(rect_grown(rect_of_tile(from), m->view_tiles));
    rect view = zones_covering(rect_grown(rect_of_tile(to), m->view_tiles));
    if (memcmp(&before, &view, sizeof view) == 0)
        return;
    rect_each (at, before)
        if (!rect_contains(view, at))
            chunks_request(m, at, SPAN_REMOVAL);
    rect_each (at, view)
        if (!rect_contains(before, at))
            chunks_request(m, at, SPAN_WHOLE);
}

PREFETCHER void prefetch_requests_ahead(const zone_views *m, const chunk_request *next)
{
    const chunk_request *far = next + (ptrdiff_t)3 * REQUEST_STRIDE;
    prefetch_bytes(far->zone, offsetof(zone, shown_counts));
    __builtin_prefetch(far->chunk);
    const chunk_request *middle = next + (ptrdiff_t)2 * REQUEST_STRIDE;
    const zone *z = middle->zone;
    if (middle->kind != SPAN_CHANGES) {
        prefetch_bytes(z->shown.items, z->shown.count * sizeof(member));
    } else {
        __builtin_prefetch(news_at(m, z->first_put));
        __builtin_prefetch(news_at(m, z->first_event));
    }
    const chunk_request *near = next + REQUEST_STRIDE;
    for (uint32_t i = 0; near->kind == SPAN_WHOLE && i < near->zone->shown.count; i++) {
        const member *who = &near->zone->shown.items[i];
        prefetch_body(who->entity);
        prefetch_look(who->entity, who->kind);
    }
}

/* In one run, since here what each needs from memory can be asked for ahead of time. */
void chunks_make_requested(zone_views *m)
{
    for (uint32_t i = 0; i < m->requests.count; i++) {
        const chunk_request *request = &m->requests.items[i];
        if (i + 3 * REQUEST_STRIDE < m->requests.count)
            prefetch_requests_ahead(m, request);
        if (!is_made(m, request->chunk))
            make_chunk(m, request->zone, request->kind, request->chunk);
    }
    vector_clear(&m->requests);
}

static uint32_t add_to_frame(zone_views *m, const uint8_t *bytes, size_t size, buffer *frame)
{
    wire_bytes_always(frame, FRAME_CHUNKS, bytes, size);
    return m->chunk_count++;
}

/* `numbers` has room for one more. */
static inline void list_chunk(zone_views *m, tile at, span_kind kind, buffer *frame, chunk_list *numbers)
{
    page *p = m->pages[page_place(at)];
    if (!p)
        return;
    chunk *c = &p->chunks[kind][place_in_page(at)];
    if (c->frame != m->frame) {
        if (!is_made(m, c) && kind == SPAN_CHANGES)
            *c = (chunk){0};
        else if (!is_made(m, c))
            make_chunk(m, &p->zones[place_in_page(at)], kind, c);
        if (c->bytes.size)
            c->number = add_to_frame(m, m->pool.data + c->bytes.start, c->bytes.size, frame);
        c->frame = m->frame;
    }
    numbers->items[numbers->count] = c->number;
    numbers->count += c->bytes.size > 0;
}

void zones_begin_frame(zone_views *m)
{
    m->frame++;
    m->chunk_count = 0;
}

void zones_list_chunks(zone_views *m, rect before, rect view, buffer *frame, chunk_list *numbers)
{
    vector_clear(numbers);
    vector_reserve(numbers, (size_t)(rect_area(before) + rect_area(view)) + 1);
    if (memcmp(&before, &view, sizeof view) == 0) {
        rect_each (at, view)
            list_chunk(m, at, SPAN_CHANGES, frame, numbers);
        return;
    }
    rect_each (at, before)
        if (!rect_contains(view, at))
            list_chunk(m, at, SPAN_REMOVAL, frame, numbers);
    rect_each (at, view)
        list_chunk(m, at, rect_contains(before, at) ? SPAN_CHANGES : SPAN_WHOLE, frame, numbers);
}

uint32_t zones_add_chunk(zone_views *m, const buffer *bytes, buffer *frame)
{
    return add_to_frame(m, bytes->data, bytes->size, frame);
}

static void write_spans(zone_views *m, rect view, span_kind kind, buffer *out)
{
    rect_each (at, view) {
        zone *z = zone_find(m, at);
        if (z)
            append_span(m, encode(m, zone_in_round(m, z), kind), out);
    }
}

void zones_write_entities(zone_views *m, rect view, buffer *out)
{
    write_spans(m, view, SPAN_WHOLE, out);
}

void zones_write_events(zone_views *m, rect view, buffer *out)
{
    write_spans(m, view, SPAN_EVENTS, out);
}
