/* The world service: holds the current content, hands it to replicas, and answers questions about its map. */
#pragma once

#include "grid/route.h"
#include "service/service.h"
#include "services/world/edition.h"
#include "services/world/uploads.h"

typedef struct {
    service *service;
    bus *bus;
    bus_peer store;
    sources disk;
    edition *current; /* NULL until store has been asked for the newest version */

    struct change *change; /* the one under way, or NULL */
    bool unsure;           /* store's newest version may not be `current` */
    uint32_t verifying;    /* the version that was current when store was asked for its newest, or 0 */
    timer *heartbeat;
    uploads uploads;

    router *router;
    region scratch;
    metric *published, *refused;
} world;

/* Fails the service if the folders have faults. */
world *world_new(service *s, const setting_list *folders, bool lenient);
service_hooks world_hooks(world *w);
/* After service_run(). */
void world_free(world *w);

/* Takes over `next`, and tells every peer. */
void world_adopt(world *w, edition *next);
/* False, having answered with an error, while there is no content yet. */
bool world_can_answer(world *w, const bus_message *message);
void world_log_report(world *w, const content_report *report, log_level fault_level, log_level note_level);

/* change.c: publishing, rolling back, and catching up with store. */
void changes_handle(world *w);
/* Does nothing unless the service is unsure of the newest version and free to ask. */
void changes_catch_up(world *w);
/* Asks store for its newest version, which a failover or another world service may have changed. */
void changes_verify(world *w);
/* The peer uses the current version, or has gone. */
void changes_stop_awaiting(world *w, bus_peer peer);
void changes_abandon(world *w);

/* assets.c */
void assets_handle(world *w);

/* queries.c */
void queries_handle(world *w);
