/* The world as clients are shown it, with the fights that its arenas show: which entities each 8x8 zone
 * shows, and each zone's news as chunks of an Update. A chunk is put together at most once in a round.
 *
 * A zone shows only so many of each kind, the newest items and the first comers of the others. The rest are
 * hidden until there is room, and reach only those whom they concern. Rectangles here are of zones, not
 * tiles. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"

typedef struct zone_views zone_views;
typedef VECTOR(uint32_t) chunk_list;

/* A zone shows `crowd` players and graves, twice as many NPCs, four times as many items, and every object.
 * `view_tiles` only tells which chunks to make ahead for a player who moves. */
zone_views *zones_new(uint32_t crowd, uint32_t view_tiles);
void zones_free(zone_views *m);

/* Begins a round with a step's changes and events, or with none if `out` is NULL. Until the next round, the
 * game must not be stepped, and nothing in it moved. */
void zones_advance(zone_views *m, const game *g, const game_output *out);

bool zones_shows(const zone_views *m, rect view, const entity *e);
/* Whether its zone's chunks carry one of this round's events, by its place in the output. */
bool zones_is_public(const zone_views *m, uint32_t event_index);
void zones_each_hidden(const zone_views *m, void (*visit)(void *context, const entity *e), void *context);
/* Of the zone with that tile. */
void zones_count(const zone_views *m, tile at, uint32_t *shown, uint32_t *hidden);

/* Chunks are numbered afresh in each frame. */
void zones_begin_frame(zone_views *m);
/* Lists the chunks that take a client from seeing `before` in the last round to seeing `view` in this one,
 * and appends to `frame` those that it does not have yet. */
void zones_list_chunks(zone_views *m, rect before, rect view, buffer *frame, chunk_list *numbers);
/* Appends a chunk of the caller's own, and gives its number. */
uint32_t zones_add_chunk(zone_views *m, const buffer *bytes, buffer *frame);

/* These append Update fields: all that `view` shows, and this round's events in it. */
void zones_write_entities(zone_views *m, rect view, buffer *out);
void zones_write_events(zone_views *m, rect view, buffer *out);
