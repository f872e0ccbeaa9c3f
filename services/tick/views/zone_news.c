/* Encodes a page's news, once for each form that is in use. */
#include "protocol/event_run.h"
#include "services/tick/views/zones_state.h"
#include "tickstone/v1/update.fields.h"

/* With deltas, those who cross are told of apart. */
static bool is_in_news(update_form form, const news *n)
{
    return form_has(form, n->entity_kind) && !(form & FORM_DELTAS && n->crosses);
}

static void encode_entities(const zone_views *m, page *p, const zone_news *own, update_form form)
{
    wire_list removed = {&p->bytes, UPDATE_REMOVED, 0};
    news_each (n, p, own->first_removal)
        if (is_in_news(form, n))
            wire_list_add(&removed, n->id);
    wire_list_end(&removed);
    news_each (n, p, own->first_put) {
        if (!is_in_news(form, n) || !look_of(m->looks, n->id)->shown)
            continue;
        if (n->move == ZONE_CHANGE_STAYS)
            look_write_news(m->looks, n->id, form & FORM_DELTAS, &p->bytes);
        else
            look_write_whole(m->looks, n->id, &p->bytes);
    }
}

typedef struct {
    const zone *zone;
    update_form form;
} zone_in_form;

/* Whoever is sent a zone's events holds all that it shows, but perhaps nothing of its neighbours. */
static const entity *find_shown(const void *context, entity_id id)
{
    const zone_in_form *in = context;
    vector_each (who, &in->zone->shown)
        if (who->id == id)
            return form_has(in->form, who->kind) ? who->entity : NULL;
    return NULL;
}

static void encode_events(const zone_views *m, page *p, size_t place, update_form form)
{
    if (!p->zone_news[place].first_event)
        return;
    zone_in_form in = {&p->zones[place], form};
    event_run run = {&p->bytes,       game_content(m->game)->symbols,
                     m->output->tick, form & FORM_DELTAS,
                     find_shown,      .context = &in};
    news_each (n, p, p->zone_news[place].first_event)
        if (form_tells(form, n->event) && !(form & FORM_CROWD && event_is_by_player(m->game, n->event)))
            event_run_write(&run, n->event);
}

static void encode_form(const zone_views *m, page *p, update_form form)
{
    news_span *spans = p->spans[form];
    uint32_t chunks = 0;
    for (size_t place = 0; place < PAGE_ZONES; place++) {
        size_t start = p->bytes.size;
        size_t mark = wire_open(&p->bytes, FRAME_CHUNKS);
        encode_entities(m, p, &p->zone_news[place], form);
        size_t events_start = p->bytes.size;
        encode_events(m, p, place, form);
        spans[place] = (news_span){(uint32_t)start, (uint32_t)(p->bytes.size - events_start), chunks};
        if (p->bytes.size == mark) {
            p->bytes.size = start;
            continue;
        }
        wire_close(&p->bytes, mark);
        chunks++;
    }
    spans[PAGE_ZONES] = (news_span){(uint32_t)p->bytes.size, .chunks_before = chunks};
}

static void add_crossing(const zone_views *m, page *p, const news *n)
{
    crossing *c = vector_push(&p->crossings);
    *c = (crossing){n->id, n->entity_kind, n->move == ZONE_CHANGE_LEAVES, n->other_zone,
                    .start = (uint32_t)p->bytes.size};
    if (c->leaves)
        return;
    look_write_whole(m->looks, n->id, &p->bytes);
    c->whole_size = (uint32_t)p->bytes.size - c->start;
    look_write_news(m->looks, n->id, true, &p->bytes);
    c->change_size = (uint32_t)p->bytes.size - c->start - c->whole_size;
}

static void list_crossings(const zone_views *m, page *p)
{
    vector_clear(&p->crossings);
    for (size_t place = 0; place < PAGE_ZONES; place++) {
        p->crossing_starts[place] = p->crossings.count;
        news_each (n, p, p->zone_news[place].first_removal)
            if (n->crosses)
                add_crossing(m, p, n);
        news_each (n, p, p->zone_news[place].first_put)
            if (n->crosses)
                add_crossing(m, p, n);
    }
    p->crossing_starts[PAGE_ZONES] = p->crossings.count;
}

void page_encode_news(const zone_views *m, page *p)
{
    p->forms = m->forms;
    for (update_form form = 0; form < FORM_COUNT; form++)
        if (p->forms >> form & 1)
            encode_form(m, p, form);
    if (forms_have(p->forms, FORM_DELTAS))
        list_crossings(m, p);
}
