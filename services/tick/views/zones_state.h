/* What the files that keep and encode the zones share. Zones are grouped in square pages. In a round, zones.c
 * sorts the step's output by page, and then one thread at a time brings each page up to date. */
#pragma once

#include "services/tick/views/zones.h"

enum {
    PAGE_SHIFT = 4,
    PAGE_SIDE = 1 << PAGE_SHIFT,
    PAGE_ZONES = PAGE_SIDE * PAGE_SIDE,
    /* Pages either side of 0, with a margin for views at the edge of the world. */
    PAGE_REACH = (TILE_LIMIT >> (ZONE_SHIFT + PAGE_SHIFT)) + 2,
    PAGES_A_SIDE = 2 * PAGE_REACH,
};

/* An entity in a zone. */
typedef struct {
    const entity *entity;
    entity_id id;
    uint8_t kind;
} member;

typedef struct {
    VECTOR(member) shown;
    VECTOR(member) hidden;
    uint16_t shown_counts[KIND_COUNT];
    bool crowded; /* it is in its page's list */
} zone;

typedef enum {
    ZONE_CHANGE_STAYS,
    ZONE_CHANGE_ENTERS,
    ZONE_CHANGE_LEAVES
} zone_change_kind;

/* An entity's part in a zone's round. One that steps from a zone to another has a move in each. */
typedef struct {
    member who; /* its `entity` may be gone if it leaves */
    uint8_t kind;
    uint8_t place; /* of the zone in its page */
    bool crosses;
    tile other_zone; /* if it crosses */
} zone_change;

typedef struct {
    const event *event;
    uint32_t index; /* in the world's output, or NO_EVENT_INDEX for one of a fight */
    uint8_t place;
} zone_event;

#define NO_EVENT_INDEX UINT32_MAX

/* A link in one of a zone's lists for the round. Links are counted from 1, so that 0 ends a list. */
typedef struct {
    uint32_t next;
    entity_id id;
    uint8_t entity_kind;
    uint8_t move;
    bool crosses; /* and was shown before */
    union {
        tile other_zone;
        const event *event;
    };
} news;

typedef struct {
    uint32_t first_put, first_removal, first_event, last_event;
    uint16_t hidden_chat_count; /* by hidden speakers */
} zone_news;

/* A zone's news in its page's bytes, written as a chunk of a Frame unless there is none: removals and
 * entities, and then events. It ends where the next zone's starts. */
typedef struct {
    uint32_t start, events_size;
    uint32_t chunks_before; /* in the page */
} news_span;

/* An entity that a zone showed has stepped out of it, or one that another zone showed has stepped in. */
typedef struct {
    entity_id id;
    uint8_t entity_kind;
    bool leaves;
    tile other_zone;
    uint32_t start, whole_size, change_size; /* of one that enters, in the page's bytes */
} crossing;

typedef struct page {
    uint32_t number; /* in the order of their making */
    /* The round's input. Those who leave are taken first, which makes room for the others. */
    VECTOR(zone_change) leaving;
    VECTOR(zone_change) moves;
    VECTOR(zone_event) events;

    VECTOR(uint8_t) crowded; /* the places of the zones that hide something */
    VECTOR(news) news;
    form_set forms; /* in which `bytes` has the news; none if there is none */

    /* What frames read lies in the order of the zones, in which their sessions are also served. */
    buffer bytes;
    VECTOR(crossing) crossings; /* for the forms with deltas */
    news_span spans[FORM_COUNT][PAGE_ZONES + 1];
    uint32_t crossing_starts[PAGE_ZONES + 1];

    zone_news zone_news[PAGE_ZONES];
    zone zones[PAGE_ZONES];
} page;

/* Enough to take a fight's fighters out of the zones once it has been freed. */
typedef struct {
    uint32_t duel;
    entity_id ids[DUEL_SIDES];
    tile at[DUEL_SIDES];
} shown_fight;

struct zone_views {
    const game *game;
    const game_output *output; /* NULL in a round without a step */
    looks *looks;
    workers *workers;
    form_set forms;
    uint32_t limits[KIND_COUNT];
    VECTOR(bool) hidden_events; /* by their place in the output */
    VECTOR(shown_fight) shown_fights;
    VECTOR(page *) pages;
    page *map[PAGES_A_SIDE * PAGES_A_SIDE];
    struct {
        buffer bytes;
        uint8_t apart[2 * CACHE_LINE_BYTES]; /* from the next thread's */
    } scratch[WORKERS_MAX_THREADS];
};

/* zone_pages.c. It writes only to the page, to the looks of what is now in it, and to `hidden_events`. */
void page_advance(const zone_views *m, page *p, buffer *scratch);
void page_free(page *p);

/* zone_news.c. Fills the page's bytes, spans and crossings from its news. */
void page_encode_news(const zone_views *m, page *p);

static inline bool form_has(update_form form, entity_kind kind)
{
    return !(form & FORM_CROWD) || kind != KIND_PLAYER;
}

static inline size_t place_in_map(tile at)
{
    int32_t x = CLAMPED((at.x >> PAGE_SHIFT) + PAGE_REACH, 0, PAGES_A_SIDE - 1);
    int32_t z = CLAMPED((at.z >> PAGE_SHIFT) + PAGE_REACH, 0, PAGES_A_SIDE - 1);
    return (size_t)z * PAGES_A_SIDE + (size_t)x;
}

static inline uint8_t place_in_page(tile at)
{
    return (uint8_t)((at.z & (PAGE_SIDE - 1)) * PAGE_SIDE + (at.x & (PAGE_SIDE - 1)));
}

/* Of a zone. NULL if nothing has ever been near it. */
static inline const page *page_find(const zone_views *m, tile at)
{
    return m->map[place_in_map(at)];
}

/* Below zone_number_limit(), for tables by zone. */
static inline uint32_t zone_number(const page *p, uint8_t place)
{
    return p->number * PAGE_ZONES + place;
}

static inline uint32_t zone_number_limit(const zone_views *m)
{
    return m->pages.count * PAGE_ZONES;
}

static inline const news *news_at(const page *p, uint32_t link)
{
    return link ? &p->news.items[link - 1] : NULL;
}

#define news_each(item, p, first) \
    for (const news *item = news_at(p, first); item; (item) = news_at(p, (item)->next))
