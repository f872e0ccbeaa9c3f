#include "game/npc_watch.h"

enum {
    CELL_SIZE = 2 * ZONE_SIZE
};

static tile cell_of(tile zone)
{
    return (tile){zone.x >> 1, zone.z >> 1};
}

static uint32_t bit_of(tile zone)
{
    return 1U << ((zone.x & 1) + 2 * (zone.z & 1));
}

static watch_cell *cell_at(const npc_watch *w, tile cell)
{
    size_t width = (size_t)w->bounds.max_x - (size_t)w->bounds.min_x + 1;
    return &w->cells[(size_t)(cell.z - w->bounds.min_z) * width + (size_t)(cell.x - w->bounds.min_x)];
}

void watch_reset(npc_watch *w, rect world, int32_t distance)
{
    rect zones = zones_covering(world);
    tile first = cell_of((tile){zones.min_x, zones.min_z});
    tile last = cell_of((tile){zones.max_x, zones.max_z});
    free(w->cells);
    w->bounds = (rect){first.x, first.z, last.x, last.z};
    w->cells = memory_new((size_t)rect_area(w->bounds) + 1, sizeof(watch_cell));
    w->radius_cells = (distance + CELL_SIZE - 1) / CELL_SIZE;
}

static void watch_around(npc_watch *w, tile centre)
{
    rect near = rect_intersection(rect_grown(rect_of_tile(centre), w->radius_cells), w->bounds);
    rect_each (cell, near) {
        watch_cell *c = cell_at(w, cell);
        if (c->watched_round == w->round)
            continue;
        c->watched_round = w->round;
        rect zones = {cell.x * 2, cell.z * 2, cell.x * 2 + 1, cell.z * 2 + 1};
        rect_each (zone, zones)
            *vector_push(&w->watched_zones) = zone;
    }
}

void watch_update(npc_watch *w, const game *g)
{
    w->round++;
    vector_clear(&w->watched_zones);
    for (uint32_t i = 0; i < g->players.count; i++) {
        const entity *e = &g->players.items[i]->body;
        tile zone = zone_of(e->at);
        if (!rect_contains(w->bounds, cell_of(zone)))
            continue;
        watch_cell *c = cell_at(w, cell_of(zone));
        if (c->visited_round != w->round) {
            c->visited_round = w->round;
            c->prey_zones = 0;
            watch_around(w, cell_of(zone));
        }
        if (!e->dead && e->area != AREA_SAFE)
            c->prey_zones |= bit_of(zone);
    }
}

bool watch_has_prey(const npc_watch *w, tile zone)
{
    if (!rect_contains(w->bounds, cell_of(zone)))
        return false;
    const watch_cell *c = cell_at(w, cell_of(zone));
    return c->visited_round == w->round && (c->prey_zones & bit_of(zone));
}

void watch_free(npc_watch *w)
{
    free(w->cells);
    vector_free(&w->watched_zones);
}
