#include "game/game.h"
#include "protocol/entities.h"
#include "protocol/events.h"
#include "services/tick/views/zones_state.h"
#include "tickstone/bus/v1/tick.fields.h"
#include "tickstone/v1/update.fields.h"

#include <assert.h>

zone_views *zones_new(uint32_t crowd, uint32_t view_tiles)
{
    zone_views *m = memory_new(1, sizeof *m);
    m->view_tiles = (int32_t)view_tiles;
    m->limits[KIND_PLAYER] = m->limits[KIND_GRAVE] = crowd;
    m->limits[KIND_NPC] = 2 * crowd;
    m->limits[KIND_ITEM] = 4 * crowd;
    m->limits[KIND_OBJECT] = UINT16_MAX;
    return m;
}

void zones_free(zone_views *m)
{
    for (size_t i = 0; i < COUNT_OF(m->pages); i++) {
        for (size_t j = 0; m->pages[i] && j < PAGE_ZONES; j++) {
            vector_free(&m->pages[i]->zones[j].shown);
            vector_free(&m->pages[i]->zones[j].hidden);
        }
        free(m->pages[i]);
    }
    vector_free(&m->news);
    vector_free(&m->public_events);
    vector_free(&m->crowded);
    vector_free(&m->shown_fights);
    vector_free(&m->requests);
    buffer_free(&m->pool);
    free(m);
}

/* For a zone that may get news. */
static zone *zone_open(zone_views *m, tile at)
{
    page **p = &m->pages[page_place(at)];
    if (!*p)
        *p = memory_new(1, sizeof **p);
    zone *z = &(*p)->zones[place_in_page(at)];
    if (z->round != m->round) {
        z->at = at;
        chunks_request(m, at, SPAN_CHANGES);
    }
    return zone_in_round(m, z);
}

static uint32_t add_news(zone_views *m, news item)
{
    *vector_push(&m->news) = item;
    return m->news.count;
}

static span span_since(const zone_views *m, size_t start)
{
    return (span){(uint32_t)start, (uint32_t)(m->pool.size - start)};
}

/* It is encoded now, watched or not, since fetching it from memory a second time would cost more. */
static void put(zone_views *m, zone *z, const entity *e)
{
    size_t start = m->pool.size;
    entity_write(&m->pool, UPDATE_ENTITIES, m->game, e);
    z->first_put = add_news(m, (news){z->first_put, e->id, span_since(m, start)});
}

static void show(zone_views *m, zone *z, member who)
{
    *vector_push(&z->shown) = who;
    z->shown_counts[who.kind]++;
    put(m, z, who.entity);
}

static void unshow(zone_views *m, zone *z, uint32_t place)
{
    member who = z->shown.items[place];
    vector_remove_swap(&z->shown, place);
    z->shown_counts[who.kind]--;
    z->first_removal = add_news(m, (news){z->first_removal, who.id, {0}});
}

static void hide(zone_views *m, zone *z, member who)
{
    *vector_push(&z->hidden) = who;
    if (!z->crowded) {
        *vector_push(&m->crowded) = z;
        m->pages[page_place(z->at)]->crowded_zones++;
    }
    z->crowded = true;
}

static void hide_oldest_item(zone_views *m, zone *z)
{
    uint32_t oldest = 0;
    uint64_t oldest_key = UINT64_MAX;
    for (uint32_t place = 0; place < z->shown.count; place++) {
        const member *who = &z->shown.items[place];
        if (who->kind != KIND_ITEM)
            continue;
        /* An item at its spawn goes last, or litter could keep it from everyone else's sight. */
        const ground_item *item = as_ground_item(who->entity);
        uint64_t key = ground_item_is_spawned(item) ? UINT64_MAX - 1 : item->record.key;
        if (key < oldest_key) {
            oldest = place;
            oldest_key = key;
        }
    }
    hide(m, z, z->shown.items[oldest]);
    unshow(m, z, oldest);
}

static void join(zone_views *m, zone *z, const entity *e)
{
    member who = {e, e->id, e->kind};
    bool full = z->shown_counts[e->kind] >= m->limits[e->kind];
    if (e->kind == KIND_ITEM && full)
        hide_oldest_item(m, z);
    /* In a crowded zone it waits behind those who came before, and fill_room() may show it at once. */
    if (e->kind != KIND_ITEM && (full || z->crowded))
        hide(m, z, who);
    else
        show(m, z, who);
}

static void leave(zone_views *m, zone *z, entity_id id)
{
    uint32_t place = find_member(z->shown.items, z->shown.count, id);
    if (place < z->shown.count) {
        unshow(m, z, place);
        return;
    }
    place = find_member(z->hidden.items, z->hidden.count, id);
    assert(place < z->hidden.count);
    vector_remove(&z->hidden, place);
}

static void take_change(zone_views *m, const entity_change *change)
{
    const entity *e = change->entity;
    tile from = zone_of(change->was_at);
    tile to = zone_of(e->at);
    if (e->kind == KIND_PLAYER && change->was_present && e->present && !tile_equals(change->was_at, e->at))
        chunks_request_for_move(m, change->was_at, e->at);
    if (change->was_present && e->present && tile_equals(from, to)) {
        if (!(change->parts & PART_LOOK))
            return;
        zone *z = zone_open(m, to);
        if (!z->crowded || zone_shows(z, e->id))
            put(m, z, e);
        return;
    }
    if (change->was_present)
        leave(m, zone_open(m, from), e->id);
    if (e->present)
        join(m, zone_open(m, to), e);
}

static void fill_room(zone_views *m)
{
    uint32_t still_crowded = 0;
    vector_each (crowded, &m->crowded) {
        zone *z = zone_open(m, (*crowded)->at);
        uint32_t kept = 0;
        vector_each (who, &z->hidden) {
            if (z->shown_counts[who->kind] < m->limits[who->kind])
                show(m, z, *who);
            else
                z->hidden.items[kept++] = *who;
        }
        z->hidden.count = kept;
        z->crowded = kept > 0;
        if (z->crowded)
            m->crowded.items[still_crowded++] = z;
        else
            m->pages[page_place(z->at)]->crowded_zones--;
    }
    m->crowded.count = still_crowded;
}

/* Whether the event goes into its zone's chunks. A crowd's chunks tell only of those whom they show, and
 * carry a limited number of the others' words. */
static bool take_event(zone_views *m, const event *e)
{
    if (e->recipient)
        return false;
    zone *z = zone_open(m, zone_of(e->at));
    if (z->crowded && e->kind != EVENT_DUEL && !zone_shows(z, e->subject)) {
        if (e->kind != EVENT_CHAT || z->speeches >= m->limits[KIND_PLAYER])
            return false;
        z->speeches++;
    }
    size_t start = m->pool.size;
    event_write(&m->pool, UPDATE_EVENTS, game_content(m->game)->symbols, m->output->tick, e);
    uint32_t place = add_news(m, (news){0, ENTITY_NONE, span_since(m, start)});
    if (z->last_event)
        m->news.items[z->last_event - 1].next = place;
    else
        z->first_event = place;
    z->last_event = place;
    return true;
}

PREFETCHER void prefetch_for_change(const zone_views *m, const entity_change *change)
{
    const entity *e = change->entity;
    prefetch_look(e, e->kind);
    tile from = zone_of(change->was_at);
    if (change->was_present == e->present && tile_equals(from, zone_of(e->at)))
        return;
    const zone *left = zone_find(m, from);
    if (left)
        __builtin_prefetch(left->shown.items);
    prefetch_bytes(zone_find(m, zone_of(e->at)), sizeof(zone));
}

static void take_changes(zone_views *m, const entity_change *changes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 * PREFETCH_STRIDE < count) {
            const entity_change *far = &changes[i + 2 * PREFETCH_STRIDE];
            prefetch_body(far->entity);
            prefetch_bytes(zone_find(m, zone_of(far->was_at)), sizeof(zone));
            prefetch_for_change(m, &changes[i + PREFETCH_STRIDE]);
        }
        take_change(m, &changes[i]);
    }
}

static void remove_ended_fights(zone_views *m, duel_span shown)
{
    for (uint32_t i = m->shown_fights.count; i-- > 0;) {
        const shown_fight *known = &m->shown_fights.items[i];
        bool goes_on = false;
        vector_each (d, &shown)
            goes_on |= (*d)->match.id == known->duel;
        if (goes_on)
            continue;
        for (int side = 0; side < DUEL_SIDES; side++)
            leave(m, zone_open(m, zone_of(known->at[side])), known->ids[side]);
        vector_remove_swap(&m->shown_fights, i);
    }
}

/* To those who stand by, the fighters of a fight that an arena shows are entities like any others. */
static void take_fight(zone_views *m, const duel *d)
{
    const fight *f = d->fight;
    shown_fight *known = NULL;
    vector_each (each, &m->shown_fights)
        if (each->duel == d->match.id)
            known = each;
    if (known) {
        take_changes(m, f->output->changes.items, f->output->changes.count);
    } else {
        known = vector_push(&m->shown_fights);
        known->duel = d->match.id;
        for (int side = 0; side < DUEL_SIDES; side++)
            join(m, zone_open(m, zone_of(f->fighters[side]->body.at)), &f->fighters[side]->body);
    }
    for (int side = 0; side < DUEL_SIDES; side++) {
        known->ids[side] = f->fighters[side]->body.id;
        known->at[side] = f->fighters[side]->body.at;
    }
}

void zones_advance(zone_views *m, const game *g, const game_output *out)
{
    m->game = g;
    m->output = out;
    m->round++;
    chunks_begin_round(m);
    vector_clear(&m->news);
    vector_clear(&m->public_events);
    buffer_clear(&m->pool);
    if (!out)
        return;
    /* A fighter and its player have one id, so the one leaves the zones before the other joins them. */
    duel_span shown = duels_shown(g);
    remove_ended_fights(m, shown);
    take_changes(m, out->changes.items, out->changes.count);
    vector_each (d, &shown)
        take_fight(m, *d);
    fill_room(m);
    for (uint32_t i = 0; i < out->events.count; i++) {
        if (i + PREFETCH_STRIDE < out->events.count)
            prefetch_bytes(zone_find(m, zone_of(out->events.items[i + PREFETCH_STRIDE].at)), sizeof(zone));
        bool is_public = take_event(m, &out->events.items[i]);
        *vector_push(&m->public_events) = is_public;
    }
    vector_each (d, &shown)
        vector_each (e, &(*d)->fight->output->events)
            take_event(m, e);
    chunks_make_requested(m);
}

bool zones_shows(const zone_views *m, rect view, const entity *e)
{
    tile at = zone_of(e->at);
    if (!rect_contains(view, at))
        return false;
    const page *p = m->pages[page_place(at)];
    if (!p || p->crowded_zones == 0)
        return true;
    const zone *z = &p->zones[place_in_page(at)];
    return !z->crowded || zone_shows(z, e->id);
}

bool zones_is_public(const zone_views *m, uint32_t event_index)
{
    return m->public_events.items[event_index];
}

void zones_each_hidden(const zone_views *m, void (*visit)(void *context, const entity *e), void *context)
{
    vector_each (z, &m->crowded)
        vector_each (who, &(*z)->hidden)
            visit(context, who->entity);
}

void zones_count(const zone_views *m, tile at, uint32_t *shown, uint32_t *hidden)
{
    const zone *z = zone_find(m, zone_of(at));
    *shown = z ? z->shown.count : 0;
    *hidden = z ? z->hidden.count : 0;
}
