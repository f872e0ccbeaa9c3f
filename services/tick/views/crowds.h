/* Crowds: for a session that asks, the players nearest to it in place of the first of each zone. Each player
 * is a chunk of its own, with its events. Every thread has its own `crowd_finder`. */
#pragma once

#include "services/tick/views/inboxes.h"
#include "services/tick/views/zones.h"

typedef struct crowd_finder crowd_finder;

/* `player_events` has, in each player's box, the round's public events of which it is the subject. */
crowd_finder *crowd_finder_new(const zone_views *zones, const inboxes *player_events);
void crowd_finder_free(crowd_finder *f);

typedef struct {
    uint32_t size;
    tile centre;
    entity_id viewer; /* comes first, if it is there */
} crowd_request;

/* Chooses the players in the zones of `v->now` who are nearest to the centre, and lists their chunks. Among
 * those who are as near as the last, the ones in `shown` come first. Then `shown` is the new crowd. */
void crowd_list_chunks(crowd_finder *f, const viewpoint *v, crowd_request wish, id_list *shown,
                       frame_chunks *c);
/* These two are about the crowd that was chosen last. */
void crowd_write_removals(const crowd_finder *f, buffer *out);
bool crowd_has(const crowd_finder *f, entity_id id);
