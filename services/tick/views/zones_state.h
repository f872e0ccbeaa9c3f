/* What zones.c, which keeps the zones, shares with chunks.c, which encodes them. */
#pragma once

#include "services/tick/views/zones.h"

enum {
    PAGE_SHIFT = 4,
    PAGE_SIDE = 1 << PAGE_SHIFT,
    PAGE_ZONES = PAGE_SIDE * PAGE_SIDE,
    /* Pages either side of 0, with a margin for views at the edge of the world. */
    PAGE_REACH = (TILE_LIMIT >> (ZONE_SHIFT + PAGE_SHIFT)) + 2,
    PAGES_A_SIDE = 2 * PAGE_REACH,
    FRAME_NUMBER_MAX = 1 << 30, /* the next round starts from 0 again */
};

typedef enum {
    SPAN_CHANGES,
    SPAN_WHOLE,
    SPAN_REMOVAL,
    SPAN_EVENTS,
    SPAN_KIND_COUNT
} span_kind;

/* Bytes in the round's pool. */
typedef struct {
    uint32_t start, size;
} span;

typedef struct {
    const entity *entity;
    entity_id id;
    uint8_t kind;
} member;

/* A link in one of a zone's lists for the round. Places count from 1, so that 0 ends a list. */
typedef struct {
    uint32_t next;
    entity_id id; /* of what has come, changed or gone */
    span bytes;   /* of that entity, or of an event */
} news;

typedef struct {
    VECTOR(member) shown;
    uint32_t round; /* the fields from here to `spans` are of this round */
    uint32_t first_put, first_removal, first_event, last_event;
    uint16_t speeches; /* by hidden speakers */
    uint8_t encoded;   /* 1 << span_kind */
    span spans[SPAN_KIND_COUNT];
    uint16_t shown_counts[KIND_COUNT];
    bool crowded;
    tile at;
    VECTOR(member) hidden;
} zone;

/* A zone's entities of one span_kind, followed by its events unless it is a removal. */
typedef struct {
    /* The frame that last wanted it, or its round's `first_frame`. An earlier one means that it is not made.
     */
    uint32_t frame;
    uint32_t number; /* in that frame */
    span bytes;
} chunk;

/* The chunks lie apart from the zones, since each session reads some 25 of them and little else. */
typedef struct {
    chunk chunks[SPAN_EVENTS][PAGE_ZONES];
    zone zones[PAGE_ZONES];
    uint32_t crowded_zones;
} page;

/* A chunk that this round's frames will want. */
typedef struct {
    zone *zone;
    chunk *chunk;
    span_kind kind;
} chunk_request;

/* Enough to take a fight's fighters out of the zones once it has been freed. */
typedef struct {
    uint32_t duel;
    entity_id ids[DUEL_SIDES];
    tile at[DUEL_SIDES];
} shown_fight;

struct zone_views {
    const game *game;
    const game_output *output; /* NULL in a round without a step */
    uint32_t limits[KIND_COUNT];
    int32_t view_tiles;
    uint32_t round, first_frame, frame, chunk_count;
    VECTOR(news) news;
    VECTOR(bool) public_events;
    VECTOR(zone *) crowded;
    VECTOR(shown_fight) shown_fights;
    VECTOR(chunk_request) requests;
    buffer pool;
    page *pages[PAGES_A_SIDE * PAGES_A_SIDE];
};

/* chunks.c */
/* From here on, no chunk counts as made. */
void chunks_begin_round(zone_views *m);
/* Each zone with news in a round must have its SPAN_CHANGES requested. Other requests only save time.
 */
void chunks_request(zone_views *m, tile at, span_kind kind);
/* For a player who has gone from one tile to another. */
void chunks_request_for_move(zone_views *m, tile from, tile to);
void chunks_make_requested(zone_views *m);

static inline size_t page_place(tile at)
{
    int32_t x = CLAMPED((at.x >> PAGE_SHIFT) + PAGE_REACH, 0, PAGES_A_SIDE - 1);
    int32_t z = CLAMPED((at.z >> PAGE_SHIFT) + PAGE_REACH, 0, PAGES_A_SIDE - 1);
    return (size_t)z * PAGES_A_SIDE + (size_t)x;
}

static inline size_t place_in_page(tile at)
{
    return (size_t)(at.z & (PAGE_SIDE - 1)) * PAGE_SIDE + (size_t)(at.x & (PAGE_SIDE - 1));
}

/* NULL if nothing has ever been near it. */
static inline zone *zone_find(const zone_views *m, tile at)
{
    page *p = m->pages[page_place(at)];
    return p ? &p->zones[place_in_page(at)] : NULL;
}

/* Forgets what the zone has of an earlier round. */
static inline zone *zone_in_round(const zone_views *m, zone *z)
{
    if (z->round != m->round) {
        z->round = m->round;
        z->first_put = z->first_removal = z->first_event = z->last_event = 0;
        z->speeches = 0;
        z->encoded = 0;
    }
    return z;
}

/* The count if it is not there. */
static inline uint32_t find_member(const member *members, uint32_t count, entity_id id)
{
    uint32_t place = 0;
    while (place < count && members[place].id != id)
        place++;
    return place;
}

static inline bool zone_shows(const zone *z, entity_id id)
{
    return find_member(z->shown.items, z->shown.count, id) < z->shown.count;
}
