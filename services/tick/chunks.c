#include "protocol/entities.h"
#include "protocol/wire.h"
#include "services/tick/fields.h"
#include "services/tick/mirror_state.h"
#include "services/tick/prefetch.h"

static const news *news_at(const mirror *m, uint32_t place)
{
    return place ? &m->news.items[place - 1] : NULL;
}

static void write_removals(mirror *m, const zone *z, bool shown_too)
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

static void copy_span(mirror *m, span bytes)
{
    uint8_t *to = buffer_reserve(&m->pool, bytes.size);
    memcpy(to, m->pool.data + bytes.start, bytes.size);
    m->pool.size += bytes.size;
}

static span encode(mirror *m, zone *z, span_kind kind)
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
        vector_each (who, &z->shown) {
            prefetch_bytes(who->entity, sizeof(entity));
            if (who->kind == KIND_PLAYER)
                prefetch_look((const player *)who->entity);
        }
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

static void append_span(const mirror *m, span bytes, buffer *out)
{
    if (bytes.size)
        buffer_append(out, m->pool.data + bytes.start, bytes.size);
}

static uint32_t add_zone_chunk(mirror *m, zone *z, span_kind kind, buffer *frame)
{
    span entities = encode(m, zone_in_round(m, z), kind);
    span events = kind != SPAN_REMOVAL && z->first_event ? encode(m, z, SPAN_EVENTS) : (span){0};
    if (entities.size + events.size == 0)
        return CHUNK_EMPTY;
    uint8_t *at = wire_put_tag(buffer_reserve(frame, WIRE_FIELD_MAX), FRAME_CHUNKS, WIRE_BYTES);
    wire_commit(frame, wire_put_varint(at, entities.size + events.size));
    append_span(m, entities, frame);
    append_span(m, events, frame);
    return m->chunk_count++;
}

/* `numbers` has room for one more. */
static inline void list_chunk(mirror *m, tile at, span_kind kind, buffer *frame, chunk_list *numbers)
{
    page *p = m->pages[page_place(at)];
    if (!p)
        return;
    chunk_mark *mark = &p->marks[kind][place_in_page(at)];
    if (mark->frame != m->frame)
        *mark = (chunk_mark){m->frame, add_zone_chunk(m, &p->zones[place_in_page(at)], kind, frame)};
    numbers->items[numbers->count] = mark->number;
    numbers->count += mark->number != CHUNK_EMPTY;
}

void mirror_begin_frame(mirror *m)
{
    m->frame++;
    m->chunk_count = 0;
}

void mirror_list_chunks(mirror *m, rect before, rect view, buffer *frame, chunk_list *numbers)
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

uint32_t mirror_add_chunk(mirror *m, const buffer *chunk, buffer *frame)
{
    wire_bytes_always(frame, FRAME_CHUNKS, chunk->data, chunk->size);
    return m->chunk_count++;
}

static void write_spans(mirror *m, rect view, span_kind kind, buffer *out)
{
    rect_each (at, view) {
        zone *z = zone_find(m, at);
        if (z)
            append_span(m, encode(m, zone_in_round(m, z), kind), out);
    }
}

void mirror_write_entities(mirror *m, rect view, buffer *out)
{
    write_spans(m, view, SPAN_WHOLE, out);
}

void mirror_write_events(mirror *m, rect view, buffer *out)
{
    write_spans(m, view, SPAN_EVENTS, out);
}
