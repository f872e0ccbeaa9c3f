/* One page's round: who comes into its zones and goes, who is shown or hidden, and which events are told. */
#include "base/burst.h"
#include "services/tick/views/zones_state.h"

#include <assert.h>

/* A page, as a thread brings it up to date. */
typedef struct {
    const zone_views *zones;
    page *page;
    buffer *scratch;
} page_round;

void page_free(page *p)
{
    for (size_t i = 0; i < PAGE_ZONES; i++) {
        vector_free(&p->zones[i].shown);
        vector_free(&p->zones[i].hidden);
    }
    vector_free(&p->leaving);
    vector_free(&p->moves);
    vector_free(&p->events);
    vector_free(&p->crowded);
    vector_free(&p->crossings);
    vector_free(&p->news);
    buffer_free(&p->bytes);
    free(p);
}

static void forget_input(page *p)
{
    vector_clear_after_burst(&p->leaving);
    vector_clear_after_burst(&p->moves);
    vector_clear_after_burst(&p->events);
}

static void forget_news(page *p)
{
    if (p->news.count)
        memset(p->zone_news, 0, sizeof p->zone_news);
    vector_clear_after_burst(&p->news);
    buffer_clear_after_burst(&p->bytes);
    p->forms = 0;
}

static void tell_of(page *p, const zone_change *move)
{
    zone_news *own = &p->zone_news[move->place];
    uint32_t *first = move->kind == ZONE_CHANGE_LEAVES ? &own->first_removal : &own->first_put;
    *vector_push(&p->news) = (news){.next = *first,
                                    .id = move->who.id,
                                    .entity_kind = move->who.kind,
                                    .move = move->kind,
                                    .crosses = move->crosses,
                                    .other_zone = move->other_zone};
    *first = p->news.count;
}

/* The count if it is not there. */
static uint32_t find_member(const member *members, uint32_t count, entity_id id)
{
    uint32_t index = 0;
    while (index < count && members[index].id != id)
        index++;
    return index;
}

static bool is_full(const page_round *r, const zone *z, entity_kind kind)
{
    return z->shown_counts[kind] >= r->zones->limits[kind];
}

static void show(const page_round *r, zone_change move)
{
    zone *z = &r->page->zones[move.place];
    look *l = look_of(r->zones->looks, move.who.id);
    *vector_push(&z->shown) = move.who;
    z->shown_counts[move.who.kind]++;
    move.crosses &= l->shown;
    l->shown = true;
    tell_of(r->page, &move);
}

static void unshow(page *p, const zone_change *move, uint32_t index)
{
    zone *z = &p->zones[move->place];
    vector_remove_swap(&z->shown, index);
    z->shown_counts[move->who.kind]--;
    tell_of(p, move);
}

static void hide(const page_round *r, uint8_t place, member who)
{
    zone *z = &r->page->zones[place];
    *vector_push(&z->hidden) = who;
    look_of(r->zones->looks, who.id)->shown = false;
    if (!z->crowded)
        *vector_push(&r->page->crowded) = place;
    z->crowded = true;
}

static void hide_oldest_item(const page_round *r, uint8_t place)
{
    const zone *z = &r->page->zones[place];
    uint32_t oldest = 0;
    uint64_t oldest_key = UINT64_MAX;
    for (uint32_t index = 0; index < z->shown.count; index++) {
        const member *who = &z->shown.items[index];
        if (who->kind != KIND_ITEM)
            continue;
        /* An item at its spawn goes last, or litter could keep it from everyone else's sight. */
        const ground_item *item = as_ground_item(who->entity);
        uint64_t key = ground_item_is_spawned(item) ? UINT64_MAX - 1 : item->record.key;
        if (key < oldest_key) {
            oldest = index;
            oldest_key = key;
        }
    }
    zone_change move = {.who = z->shown.items[oldest], .kind = ZONE_CHANGE_LEAVES, .place = place};
    hide(r, place, move.who);
    unshow(r->page, &move, oldest);
}

static void leave(page *p, const zone_change *move)
{
    zone *z = &p->zones[move->place];
    uint32_t index = find_member(z->shown.items, z->shown.count, move->who.id);
    if (index < z->shown.count) {
        unshow(p, move, index);
        return;
    }
    index = find_member(z->hidden.items, z->hidden.count, move->who.id);
    assert(index < z->hidden.count);
    vector_remove(&z->hidden, index);
}

static void enter(const page_round *r, const zone_change *move)
{
    const zone *z = &r->page->zones[move->place];
    bool full = is_full(r, z, move->who.kind);
    if (move->who.kind == KIND_ITEM && full)
        hide_oldest_item(r, move->place);
    /* In a crowded zone it waits behind those who came before, and fill_room() may show it at once. */
    if (move->who.kind != KIND_ITEM && (full || z->crowded))
        hide(r, move->place, move->who);
    else
        show(r, *move);
}

static void take_move(const page_round *r, const zone_change *move)
{
    bool changed = look_update(r->zones->looks, r->zones->game, move->who.entity, r->scratch);
    if (move->kind == ZONE_CHANGE_ENTERS)
        enter(r, move);
    else if (changed && look_of(r->zones->looks, move->who.id)->shown)
        tell_of(r->page, move);
}

static void fill_room(const page_round *r)
{
    page *p = r->page;
    uint32_t still_crowded = 0;
    vector_each (place, &p->crowded) {
        zone *z = &p->zones[*place];
        uint32_t kept = 0;
        vector_each (who, &z->hidden) {
            if (is_full(r, z, who->kind))
                z->hidden.items[kept++] = *who;
            else
                show(r, (zone_change){.who = *who, .kind = ZONE_CHANGE_ENTERS, .place = *place});
        }
        z->hidden.count = kept;
        z->crowded = kept > 0;
        if (z->crowded)
            p->crowded.items[still_crowded++] = *place;
    }
    p->crowded.count = still_crowded;
}

/* A crowded zone carries only the events of the entities that it shows, and a limited amount of chat from the
 * others. */
static bool admit_event(const page_round *r, const event *e, uint8_t place)
{
    const zone *z = &r->page->zones[place];
    if (r->page->crowded.count == 0 || !z->crowded || e->kind == EVENT_DUEL ||
        find_member(z->shown.items, z->shown.count, e->subject) < z->shown.count)
        return true;
    if (e->kind != EVENT_CHAT || r->page->zone_news[place].hidden_chat_count >= r->zones->limits[KIND_PLAYER])
        return false;
    r->page->zone_news[place].hidden_chat_count++;
    return true;
}

static void take_event(const page_round *r, const zone_event *e)
{
    page *p = r->page;
    if (!admit_event(r, e->event, e->place)) {
        if (e->index != NO_EVENT_INDEX)
            r->zones->hidden_events.items[e->index] = true;
        return;
    }
    zone_news *own = &p->zone_news[e->place];
    *vector_push(&p->news) = (news){.event = e->event};
    *(own->last_event ? &p->news.items[own->last_event - 1].next : &own->first_event) = p->news.count;
    own->last_event = p->news.count;
}

/* In two stages, since the second needs pointers that the first has loaded. */
PREFETCHER void prefetch_moves(const page_round *r, uint32_t far)
{
    const page *p = r->page;
    if (far < p->moves.count) {
        const zone_change *move = &p->moves.items[far];
        prefetch_body(move->who.entity);
        prefetch_look(move->who.entity, move->who.kind);
        look_prefetch(r->zones->looks, move->who.id);
    }
    uint32_t near = far - PREFETCH_STRIDE / 2;
    if (near < p->moves.count) {
        const zone_change *move = &p->moves.items[near];
        look_prefetch_overflow(r->zones->looks, move->who.id);
        if (move->kind == ZONE_CHANGE_ENTERS)
            __builtin_prefetch(p->zones[move->place].shown.items);
    }
}

/* With deltas, encoding it looks among those whom its zone shows. */
PREFETCHER void prefetch_event(const page_round *r, const zone_event *e)
{
    prefetch_bytes(e->event, sizeof *e->event);
    if (forms_have(r->zones->forms, FORM_DELTAS))
        __builtin_prefetch(r->page->zones[e->place].shown.items);
}

PREFETCHER void prefetch_first_needs(const page_round *r)
{
    const page *p = r->page;
    prefetch_bytes(p->moves.items, p->moves.count * sizeof(zone_change));
    prefetch_bytes(p->zones, sizeof p->zones);
    vector_each (move, &p->leaving)
        __builtin_prefetch(p->zones[move->place].shown.items);
    for (uint32_t i = 0; i < PREFETCH_STRIDE; i++)
        prefetch_moves(r, i);
}

void page_advance(const zone_views *m, page *p, buffer *scratch)
{
    forget_news(p);
    if (p->leaving.count + p->moves.count + p->events.count == 0) {
        forget_input(p);
        return;
    }
    page_round r = {m, p, scratch};
    prefetch_first_needs(&r);
    vector_each (move, &p->leaving)
        leave(p, move);
    for (uint32_t i = 0; i < p->moves.count; i++) {
        prefetch_moves(&r, i + PREFETCH_STRIDE);
        take_move(&r, &p->moves.items[i]);
    }
    fill_room(&r);
    vector_each (e, &p->events) {
        prefetch_event(&r, e);
        take_event(&r, e);
    }
    forget_input(p);
    page_encode_news(m, p);
}
