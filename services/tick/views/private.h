/* What the files of services/tick/views share: the parts of an Update. */
#pragma once

#include "services/tick/views/views.h"
#include "tickstone/v1/update.fields.h"

/* views.c */

/* The zones of the world that a player sees: none while it is away. */
rect view_of_player(const view_state *views, const player *p);
/* The zones whose flags it is sent. */
rect view_of_ground(const view_state *views, const player *p);
/* Fills `extras` with what concerns the player and is not among what `view` shows. */
void view_gather_extras(view_state *views, const presence *p, rect view);
/* These append Update fields. */
void view_write_header(const view_state *views, buffer *out);
void view_write_snapshot_mark(const view_state *views, buffer *out);
void view_write_self(view_state *views, presence *p, bool only_changes, buffer *out);
void view_write_extras(const view_state *views, buffer *out);
/* This round's events for the player, but for those in the chunks of `view`. */
void view_write_own_events(view_state *views, const presence *p, rect view, buffer *out);
/* The flags of the zones in `view`, but for those in `known` that have not changed since `grid_version`. */
void view_write_zones(const view_state *views, rect view, rect known, uint32_t known_version, buffer *out);

/* fights.c */

/* The tiles of its floor and fence. */
rect view_of_arena(const fight *f);
/* Fills `extras` with its two fighters. */
void view_gather_fighters(view_state *views, const fight *f);
/* This round's events of the fight, as that fighter sees them, or with ENTITY_NONE a spectator. */
void view_write_fight_events(const view_state *views, const fight *f, entity_id viewer, buffer *out);
/* `d` may be NULL. */
void view_write_duel(view_state *views, uint32_t field, const duel *d, entity_id viewer, buffer *out);
/* Those that the world's arenas show, and the featured one. */
void view_write_listed_duels(view_state *views, uint32_t field, buffer *out);
