/* The world as clients are shown it, with the fights that its arenas show: which entities each 8x8 zone
 * shows, and each zone's news as chunks of an Update.
 *
 * A zone shows only so many of each kind, the newest items and the first comers of the others. The rest are
 * hidden until there is room, and reach only those whom they concern. Rectangles here are of zones, not
 * tiles. Any number of threads may use the functions that take the zones as const. */
#pragma once

#include "base/workers.h"
#include "services/tick/sessions/sessions.h"
#include "services/tick/views/chunks.h"
#include "services/tick/views/looks.h"

typedef struct zone_views zone_views;

/* The zones that a client saw in the last round, and those that it sees in this one. */
typedef struct {
    rect before, now;
    update_form form;
} viewpoint;

typedef enum {
    ZONE_CHUNK_NEWS,    /* for a zone that stays in view */
    ZONE_CHUNK_WHOLE,   /* that comes into view */
    ZONE_CHUNK_REMOVAL, /* that goes out of view */
    ZONE_CHUNK_KINDS
} zone_chunk_kind;

typedef struct {
    const struct page *page;
    uint8_t place;
    zone_chunk_kind kind;
} zone_edge;

/* What one thread needs to list chunks. It starts zeroed. */
typedef struct {
    VECTOR(chunk_number) numbers[FORM_COUNT][ZONE_CHUNK_KINDS]; /* by zone, but the news by row */
    VECTOR(zone_edge) edges;
} zone_lister;

/* zones.c */

/* A zone shows `crowd` players and graves, twice as many NPCs, four times as many items, and every object.
 * The zones keep `entity_looks` up to date for all that is in them, shown or hidden. */
zone_views *zones_new(uint32_t crowd, looks *entity_looks, workers *pool);
void zones_free(zone_views *m);

/* Begins a round with a step's changes and events, or with none if `out` is NULL. Only `forms` can be asked
 * for in it. Until the next round, the game must not be stepped, and nothing in it moved. */
void zones_advance(zone_views *m, const game *g, const game_output *out, form_set forms);

bool zones_shows(const zone_views *m, rect view, const entity *e);
/* Whether its zone's chunks carry one of this round's events, by its place in the output. */
bool zones_is_public(const zone_views *m, uint32_t event_index);
void zones_each_hidden(const zone_views *m, void (*visit)(void *context, const entity *e), void *context);
/* Of the zone with that tile. */
void zones_count(const zone_views *m, tile at, uint32_t *shown, uint32_t *hidden);

/* In a form with a crowd, such an event goes with its subject, and not with its zone. */
bool event_is_by_player(const game *g, const event *e);

/* zone_chunks.c. In a form with a crowd, these leave out the players. */

/* Lists the chunks that take a client from the last round to this one. */
void zones_list_chunks(const zone_views *m, const viewpoint *v, zone_lister *l, frame_chunks *c);
/* Sessions that are served in the order of this number go through the world row by row, as frames take its
 * news. */
uint32_t zones_serving_order(rect view);
/* With deltas, appends the entities that moved from one zone to another. Shared chunks cannot hold those,
 * since what a client needs depends on which of the two zones it sees. */
void zones_write_crossings(const zone_views *m, const viewpoint *v, buffer *out);
void zone_lister_free(zone_lister *l);

/* These append Update fields in the plain form: all that `view` shows, and this round's events in it. */
void zones_write_entities(const zone_views *m, rect view, buffer *out);
void zones_write_events(const zone_views *m, rect view, buffer *out);
