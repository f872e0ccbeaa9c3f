/* Sorts a step's changes and events by page, and answers what the zones show. */
#include "services/tick/views/zones_state.h"

zone_views *zones_new(uint32_t crowd, looks *entity_looks, workers *pool)
{
    zone_views *m = memory_new(1, sizeof *m);
    m->looks = entity_looks;
    m->workers = pool;
    m->limits[KIND_PLAYER] = m->limits[KIND_GRAVE] = crowd;
    m->limits[KIND_NPC] = 2 * crowd;
    m->limits[KIND_ITEM] = 4 * crowd;
    m->limits[KIND_OBJECT] = UINT16_MAX;
    return m;
}

void zones_free(zone_views *m)
{
    vector_each (p, &m->pages)
        page_free(*p);
    for (size_t i = 0; i < COUNT_OF(m->scratch); i++)
        buffer_free(&m->scratch[i].bytes);
    vector_free(&m->pages);
    vector_free(&m->hidden_events);
    vector_free(&m->shown_fights);
    free(m);
}

static page *page_open(zone_views *m, tile at)
{
    page **p = &m->map[place_in_map(at)];
    if (!*p) {
        *p = memory_new(1, sizeof **p);
        (*p)->number = m->pages.count;
        *vector_push(&m->pages) = *p;
    }
    return *p;
}

static zone_change *add_move(zone_views *m, tile at, zone_change_kind kind, member who)
{
    page *p = page_open(m, at);
    zone_change *move = kind == ZONE_CHANGE_LEAVES ? vector_push(&p->leaving) : vector_push(&p->moves);
    move->who = who;
    move->kind = kind;
    move->place = place_in_page(at);
    return move;
}

static void set_crossing(zone_change *move, bool crosses, tile other_zone)
{
    move->crosses = crosses;
    move->other_zone = other_zone;
}

static void sort_change(zone_views *m, const entity_change *change)
{
    member who = {change->entity, change->id, change->kind};
    tile from = zone_of(change->was_at);
    tile to = zone_of(change->at);
    bool goes_on = change->was_present && change->present;
    if (goes_on && tile_equals(from, to)) {
        if (change->parts & PART_LOOK)
            add_move(m, to, ZONE_CHANGE_STAYS, who);
        return;
    }
    looks_make_room(m->looks, change->id);
    if (change->was_present)
        set_crossing(add_move(m, from, ZONE_CHANGE_LEAVES, who), goes_on, to);
    if (change->present)
        set_crossing(add_move(m, to, ZONE_CHANGE_ENTERS, who), goes_on, from);
}

static void sort_event(zone_views *m, const event *e, uint32_t index)
{
    if (e->recipient)
        return;
    tile at = zone_of(e->at);
    page *p = page_open(m, at);
    *vector_push(&p->events) = (zone_event){e, index, place_in_page(at)};
}

static void sort_ended_fights(zone_views *m, duel_span shown)
{
    for (uint32_t i = m->shown_fights.count; i-- > 0;) {
        const shown_fight *known = &m->shown_fights.items[i];
        bool goes_on = false;
        vector_each (d, &shown)
            goes_on |= (*d)->match.id == known->duel;
        if (goes_on)
            continue;
        for (int side = 0; side < DUEL_SIDES; side++)
            add_move(m, zone_of(known->at[side]), ZONE_CHANGE_LEAVES,
                     (member){NULL, known->ids[side], KIND_PLAYER});
        vector_remove_swap(&m->shown_fights, i);
    }
}

/* To those who stand by, the fighters of a fight that an arena shows are entities like any others. */
static void sort_fight(zone_views *m, const duel *d)
{
    shown_fight *known = NULL;
    vector_each (each, &m->shown_fights)
        if (each->duel == d->match.id)
            known = each;
    bool was_shown = known != NULL;
    if (!known)
        known = vector_push(&m->shown_fights);
    known->duel = d->match.id;
    for (int side = 0; side < DUEL_SIDES; side++) {
        const entity *e = &d->fight->fighters[side]->body;
        entity_change change = {e, was_shown, known->at[side], .parts = PART_LOOK};
        entity_change_complete(&change);
        sort_change(m, &change);
        known->ids[side] = e->id;
        known->at[side] = e->at;
    }
    vector_each (e, &d->fight->output->events)
        sort_event(m, e, NO_EVENT_INDEX);
}

static void sort_output(zone_views *m, const game_output *out)
{
    vector_each (change, &out->changes)
        sort_change(m, change);
    vector_clear(&m->hidden_events);
    vector_extend(&m->hidden_events, out->events.count);
    for (uint32_t i = 0; i < out->events.count; i++)
        sort_event(m, &out->events.items[i], i);
    duel_span shown = duels_shown(m->game);
    sort_ended_fights(m, shown);
    vector_each (d, &shown)
        sort_fight(m, *d);
}

static void advance_one_page(void *context, size_t index, unsigned thread)
{
    zone_views *m = context;
    page_advance(m, m->pages.items[index], &m->scratch[thread].bytes);
}

void zones_advance(zone_views *m, const game *g, const game_output *out, form_set forms)
{
    m->game = g;
    m->output = out;
    m->forms = forms;
    if (out)
        sort_output(m, out);
    workers_run(m->workers, m->pages.count, advance_one_page, m);
}

bool zones_shows(const zone_views *m, rect view, const entity *e)
{
    tile at = zone_of(e->at);
    if (!rect_contains(view, at))
        return false;
    const page *p = page_find(m, at);
    return !p || p->crowded.count == 0 || look_of(m->looks, e->id)->shown;
}

bool zones_is_public(const zone_views *m, uint32_t event_index)
{
    return !m->output->events.items[event_index].recipient && !m->hidden_events.items[event_index];
}

void zones_each_hidden(const zone_views *m, void (*visit)(void *context, const entity *e), void *context)
{
    vector_each (p, &m->pages)
        vector_each (place, &(*p)->crowded)
            vector_each (who, &(*p)->zones[*place].hidden)
                visit(context, who->entity);
}

void zones_count(const zone_views *m, tile at, uint32_t *shown, uint32_t *hidden)
{
    const page *p = page_find(m, zone_of(at));
    const zone *z = p ? &p->zones[place_in_page(zone_of(at))] : NULL;
    *shown = z ? z->shown.count : 0;
    *hidden = z ? z->hidden.count : 0;
}

bool event_is_by_player(const game *g, const event *e)
{
    return !e->recipient && e->kind != EVENT_DUEL && game_player(g, e->subject);
}
