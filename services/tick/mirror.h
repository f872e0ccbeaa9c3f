/* The world as clients are shown it: which entities each 8x8 zone shows, and each zone's news as chunks of an
 * Update. A chunk is put together at most once in a round.
 *
 * A zone shows only so many of each kind, the newest items and the first comers of the others. The rest are
 * hidden until there is room, and reach only those whom they concern. Rectangles here are of zones, not
 * tiles. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"

typedef struct mirror mirror;
typedef VECTOR(uint32_t) chunk_list;

/* A rectangle that holds nothing. */
#define MIRROR_NOWHERE ((rect){0, 0, -1, -1})

/* A zone shows `crowd` players and graves, twice as many NPCs, four times as many items, and every object.
 * `view_tiles` only tells which chunks to make ahead for a player who moves. */
mirror *mirror_new(uint32_t crowd, uint32_t view_tiles);
void mirror_free(mirror *m);

/* Begins a round with a step's changes and events, or with none if `out` is NULL. Until the next round, the
 * game must not be stepped, and nothing in it moved. */
void mirror_advance(mirror *m, const game *g, const game_output *out);

bool mirror_shows(const mirror *m, rect view, const entity *e);
/* Whether its zone's chunks carry one of this round's events, by its place in the output. */
bool mirror_is_public(const mirror *m, uint32_t event_index);
void mirror_each_hidden(const mirror *m, void (*visit)(void *context, const entity *e), void *context);
/* Of the zone with that tile. */
void mirror_count(const mirror *m, tile at, uint32_t *shown, uint32_t *hidden);

/* Chunks are numbered afresh in each frame. */
void mirror_begin_frame(mirror *m);
/* Lists the chunks that take a client from seeing `before` in the last round to seeing `view` in this one,
 * and appends to `frame` those that it does not have yet. */
void mirror_list_chunks(mirror *m, rect before, rect view, buffer *frame, chunk_list *numbers);
/* Appends a chunk of the caller's own, and gives its number. */
uint32_t mirror_add_chunk(mirror *m, const buffer *bytes, buffer *frame);

/* These append Update fields: all that `view` shows, and this round's events in it. */
void mirror_write_entities(mirror *m, rect view, buffer *out);
void mirror_write_events(mirror *m, rect view, buffer *out);
