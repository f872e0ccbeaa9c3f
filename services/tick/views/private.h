/* What the files of services/tick/views share: the parts of an Update. */
#pragma once

#include "protocol/trade_message.h"
#include "services/tick/views/crowds.h"
#include "services/tick/views/views.h"
#include "tickstone/v1/update.fields.h"

enum {
    FIGHT_CHUNKS_KEPT = 64
};

typedef struct {
    const duel *duel;
    chunk_number number;
} fight_chunk;

/* What one thread needs to write updates. It changes nothing else but the sessions that it serves, and what
 * their presences keep of `self`. */
struct view_writer {
    const view_state *views;
    buffer scratch;
    region memory;
    VECTOR(const entity *) extras; /* of the update at hand */
    crowd_finder *crowd;

    /* Of the frame at hand. */
    frame_chunks chunks;
    zone_lister zone_lister;
    chunk_number duels_chunks[FORM_COUNT];
    fight_chunk fight_chunks[FORM_COUNT]
                            [FIGHT_CHUNKS_KEPT]; /* by duel id; one that is pushed out is written again */
    const duel *written_duel;
    buffer written_duel_bytes;
};

/* For work outside the pool's jobs. */
static inline view_writer *main_writer(const view_state *views)
{
    return views->writers.items[0];
}

/* posting.c */

/* Fills the inboxes and `player_events` with what those forms need, after the zones have advanced. */
void views_post(view_state *views, form_set forms);

/* parts.c */

/* The zones of the world that a player sees: none while it is away. */
rect view_of_player(const view_state *views, const player *p);
/* The zones whose flags it is sent. */
rect view_of_ground(const view_state *views, const player *p);
/* Whether the chunks that were just listed for `v` show it. */
bool view_shows(const view_writer *w, const viewpoint *v, const entity *e);
/* Fills `extras` with what concerns the player and is not among what those chunks show. */
void view_gather_extras(view_writer *w, const player *p, const viewpoint *v);
/* Brings `p->self` and `p->changed_self` up to date, once in a round. */
void view_refresh_self(view_writer *w, presence *p);
/* These append Update fields. */
void view_write_header(const view_state *views, buffer *out);
void view_write_snapshot_mark(const view_state *views, buffer *out);
/* This round's events for the player, but for those in the chunks. */
void view_write_own_events(const view_writer *w, const player *p, const viewpoint *v, buffer *out);
/* The flags of the zones in `view`, but for those in `known` that have not changed since `grid_version`. */
void view_write_zones(const view_state *views, rect view, rect known, uint32_t known_version, buffer *out);

/* fights.c */

/* Updates the looks of the fighters that no arena shows. */
void view_advance_fights(view_state *views);
/* The tiles of its floor and fence. */
rect view_of_arena(const fight *f);
/* Fills `extras` with its two fighters. */
void view_gather_fighters(view_writer *w, const fight *f);
/* This round's events of the fight, as that fighter sees them, or with ENTITY_NONE a spectator. */
void view_write_fight_events(const view_state *views, const fight *f, entity_id viewer, update_form form,
                             buffer *out);
/* `d` may be NULL. */
void view_write_duel(view_writer *w, uint32_t field, const duel *d, entity_id viewer, buffer *out);
/* Those that the world's arenas show, and the featured one. */
void view_write_listed_duels(view_writer *w, uint32_t field, buffer *out);

/* deliveries.c */

void deliveries_begin_frame(view_writer *w, buffer *frame_bytes);
/* For a spectator, or a player who is in the world. */
void delivery_write(view_writer *w, session *s);
/* For a session that has ended. */
void delivery_write_last(view_writer *w, session *s);
