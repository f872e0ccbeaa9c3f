/* The zones as chunks of a frame. A zone's news is at hand in its page. What a client needs for an edge, a
 * zone that comes into its view or goes out of it, is put together here. */
#include "services/tick/views/zones_state.h"
#include "tickstone/v1/update.fields.h"

/* Neighbouring zones in one row of one page. */
typedef struct {
    const page *page; /* may be NULL */
    uint32_t first_place, end_place;
    tile next; /* where the following run begins */
} zone_run;

static inline zone_run run_from(const zone_views *m, tile at, rect zones)
{
    int32_t last_x = LESSER(at.x | (PAGE_SIDE - 1), zones.max_x);
    return (zone_run){page_find(m, at), place_in_page(at), place_in_page(at) + (uint32_t)(last_x - at.x) + 1,
                      last_x < zones.max_x ? (tile){last_x + 1, at.z} : (tile){zones.min_x, at.z + 1}};
}

/* The zones that stay in view. */
static rect kept_zones(const viewpoint *v)
{
    rect kept = {GREATER(v->before.min_x, v->now.min_x), GREATER(v->before.min_z, v->now.min_z),
                 LESSER(v->before.max_x, v->now.max_x), LESSER(v->before.max_z, v->now.max_z)};
    return rect_is_empty(kept) ? RECT_EMPTY : kept;
}

static bool has_news(const page *p, update_form form)
{
    return p && p->forms >> form & 1;
}

static void write_shown(const zone_views *m, const page *p, uint8_t place, update_form form, buffer *out)
{
    vector_each (who, &p->zones[place].shown)
        if (form_has(form, who->kind))
            look_write_whole(m->looks, who->id, out);
}

static void write_events(const page *p, uint8_t place, update_form form, buffer *out)
{
    const news_span *span = &p->spans[form][place];
    if (has_news(p, form))
        buffer_append(out, p->bytes.data + span[1].start - span->events_size, span->events_size);
}

/* All that it showed in the last round is among those that it shows now and those that have left. */
static void write_removal(const page *p, uint8_t place, update_form form, buffer *out)
{
    wire_list removed = {out, UPDATE_REMOVED, 0};
    news_each (n, p, p->zone_news[place].first_removal)
        if (form_has(form, n->entity_kind))
            wire_list_add(&removed, n->id);
    vector_each (who, &p->zones[place].shown)
        if (form_has(form, who->kind))
            wire_list_add(&removed, who->id);
    wire_list_end(&removed);
}

/* A frame takes the news of a page's whole row at once, so a run's chunks have consecutive numbers. */
static void list_news(const zone_run *run, update_form form, chunk_number *numbers, frame_chunks *c)
{
    const page *p = run->page;
    const news_span *first = &p->spans[form][run->first_place];
    uint32_t count = p->spans[form][run->end_place].chunks_before - first->chunks_before;
    if (count == 0)
        return;
    const news_span *row = first - run->first_place % PAGE_SIDE;
    chunk_number *number = &numbers[zone_number(p, (uint8_t)run->first_place) / PAGE_SIDE];
    if (!chunk_is_added(c, number))
        chunks_add_written(c, number, p->bytes.data + row->start, row[PAGE_SIDE].start - row->start,
                           row[PAGE_SIDE].chunks_before - row->chunks_before);
    chunks_list(c, number, first->chunks_before - row->chunks_before, count);
}

static void find_edges(const zone_views *m, rect zones, rect but, zone_chunk_kind kind, zone_lister *l)
{
    rect_each (at, zones) {
        const page *p = rect_contains(but, at) ? NULL : page_find(m, at);
        if (p)
            *vector_push(&l->edges) = (zone_edge){p, place_in_page(at), kind};
    }
}

/* In stages, each for all the edges at once, since it needs pointers that the one before has loaded. */
PREFETCHER void prefetch_edges(const zone_views *m, const zone_lister *l, update_form form)
{
    vector_each (e, &l->edges) {
        __builtin_prefetch(&l->numbers[form][e->kind].items[zone_number(e->page, e->place)]);
        __builtin_prefetch(&e->page->zone_news[e->place]);
        __builtin_prefetch(&e->page->zones[e->place]);
    }
    vector_each (e, &l->edges) {
        __builtin_prefetch(e->page->zones[e->place].shown.items);
        __builtin_prefetch(news_at(e->page, e->page->zone_news[e->place].first_removal));
    }
    vector_each (e, &l->edges)
        if (e->kind == ZONE_CHUNK_WHOLE)
            vector_each (who, &e->page->zones[e->place].shown)
                look_prefetch(m->looks, who->id);
}

static void list_edge(const zone_views *m, const zone_edge *e, update_form form, zone_lister *l,
                      frame_chunks *c)
{
    chunk_number *number = &l->numbers[form][e->kind].items[zone_number(e->page, e->place)];
    if (chunk_begin(c, number)) {
        if (e->kind == ZONE_CHUNK_REMOVAL) {
            write_removal(e->page, e->place, form, c->frame);
        } else {
            write_shown(m, e->page, e->place, form, c->frame);
            write_events(e->page, e->place, form, c->frame);
        }
        chunk_end(c, number);
    }
    chunk_list(c, number);
}

void zones_list_chunks(const zone_views *m, const viewpoint *v, zone_lister *l, frame_chunks *c)
{
    for (size_t kind = 0; kind < ZONE_CHUNK_KINDS; kind++)
        vector_extend(&l->numbers[v->form][kind], zone_number_limit(m));
    vector_clear(&l->edges);
    if (memcmp(&v->before, &v->now, sizeof v->now) != 0) {
        find_edges(m, v->before, v->now, ZONE_CHUNK_REMOVAL, l);
        find_edges(m, v->now, v->before, ZONE_CHUNK_WHOLE, l);
        prefetch_edges(m, l, v->form);
    }
    rect kept = kept_zones(v);
    for (zone_run run = {.next = {kept.min_x, kept.min_z}}; run.next.z <= kept.max_z;) {
        run = run_from(m, run.next, kept);
        if (has_news(run.page, v->form))
            list_news(&run, v->form, l->numbers[v->form][ZONE_CHUNK_NEWS].items, c);
    }
    vector_each (e, &l->edges)
        list_edge(m, e, v->form, l, c);
}

uint32_t zones_serving_order(rect view)
{
    tile centre = rect_centre(view);
    uint32_t reach = PAGE_REACH * PAGE_SIDE;
    return ((uint32_t)centre.z + reach) * 2 * reach + (uint32_t)centre.x + reach;
}

/* Of one that has left a zone. */
static bool is_still_shown(const zone_views *m, const viewpoint *v, const crossing *c)
{
    return rect_contains(v->now, c->other_zone) &&
           (page_find(m, c->other_zone)->crowded.count == 0 || look_of(m->looks, c->id)->shown);
}

static void write_crossing(const zone_views *m, const viewpoint *v, const page *p, const crossing *c,
                           buffer *out)
{
    if (c->leaves) {
        wire_list removed = {out, UPDATE_REMOVED, 0};
        if (!is_still_shown(m, v, c))
            wire_list_add(&removed, c->id);
        wire_list_end(&removed);
    } else if (rect_contains(v->now, c->other_zone) && rect_contains(v->before, c->other_zone)) {
        buffer_append(out, p->bytes.data + c->start + c->whole_size, c->change_size);
    } else {
        buffer_append(out, p->bytes.data + c->start, c->whole_size);
    }
}

void zones_write_crossings(const zone_views *m, const viewpoint *v, buffer *out)
{
    rect kept = kept_zones(v);
    for (zone_run run = {.next = {kept.min_x, kept.min_z}}; run.next.z <= kept.max_z;) {
        run = run_from(m, run.next, kept);
        const page *p = run.page;
        if (!has_news(p, v->form))
            continue;
        for (uint32_t i = p->crossing_starts[run.first_place]; i < p->crossing_starts[run.end_place]; i++)
            if (form_has(v->form, p->crossings.items[i].entity_kind))
                write_crossing(m, v, p, &p->crossings.items[i], out);
    }
}

void zone_lister_free(zone_lister *l)
{
    for (update_form form = 0; form < FORM_COUNT; form++)
        for (size_t kind = 0; kind < ZONE_CHUNK_KINDS; kind++)
            vector_free(&l->numbers[form][kind]);
    vector_free(&l->edges);
}

void zones_write_entities(const zone_views *m, rect view, buffer *out)
{
    rect_each (at, view)
        if (page_find(m, at))
            write_shown(m, page_find(m, at), place_in_page(at), FORM_PLAIN, out);
}

void zones_write_events(const zone_views *m, rect view, buffer *out)
{
    rect_each (at, view)
        if (page_find(m, at))
            write_events(page_find(m, at), place_in_page(at), FORM_PLAIN, out);
}
