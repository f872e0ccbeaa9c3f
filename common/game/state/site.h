/* Matches a live world's NPCs and objects to the entries of a new content version that have the same id and
 * place, so that a publish disturbs only what it changed. */
#pragma once

#include "base/symbols.h"
#include "base/vector.h"
#include "grid/tile.h"

typedef struct {
    symbol id;
    rect where;
    uint32_t entry; /* its place in the content's list */
    int32_t room;   /* for how many more */
} site;

typedef VECTOR(site) site_list;

enum {
    SITE_NONE = -1
};

/* Call it once all sites have been added, before the first claim. */
void sites_sort(site_list *sites);
/* Takes room at the earliest such entry and gives its place, or SITE_NONE. */
int32_t sites_claim(site_list *sites, symbol id, rect where);
/* For filling the room that is left. Neighbours on the map then lie together in memory. */
void sites_sort_by_place(site_list *sites);
