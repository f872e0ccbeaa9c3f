#include "game/npc/watch.h"

void watch_reset(npc_watch *w, rect world, int32_t distance)
{
    tile first = watch_cell_of((tile){world.min_x, world.min_z});
    tile last = watch_cell_of((tile){world.max_x, world.max_z});
    free(w->cells);
    w->bounds = (rect){first.x, first.z, last.x, last.z};
    w->cells = memory_new((size_t)rect_area(w->bounds) + 1, sizeof(watch_cell));
    w->radius_cells = ((distance - 1) >> WATCH_CELL_SHIFT) + 1;
}

static void watch_around(npc_watch *w, tile centre)
{
    rect near = rect_intersection(rect_grown(rect_of_tile(centre), w->radius_cells), w->bounds);
    for (int32_t z = near.min_z; z <= near.max_z; z++) {
        watch_cell *row = watch_cell_at(w, (tile){near.min_x, z});
        for (int32_t i = 0; i <= near.max_x - near.min_x; i++)
            row[i].watched_round = w->round;
    }
}

void watch_update(npc_watch *w, const game *g)
{
    w->round++;
    vector_clear(&w->prey);
    for (uint32_t i = 0; i < g->players.count; i++) {
        if (i + 2 * PREFETCH_STRIDE < g->players.count)
            __builtin_prefetch(g->players.items[i + 2 * PREFETCH_STRIDE]);
        const entity *e = &g->players.items[i]->body;
        tile cell = watch_cell_of(e->at);
        if (!e->present || !rect_contains(w->bounds, cell))
            continue;
        watch_cell *c = watch_cell_at(w, cell);
        if (c->visited_round != w->round) {
            c->visited_round = w->round;
            c->first_prey = 0;
            watch_around(w, cell);
        }
        if (e->dead || e->area == AREA_SAFE)
            continue;
        *vector_push(&w->prey) = (prey){g->players.items[i], e->at, e->combat_level, c->first_prey};
        c->first_prey = w->prey.count;
    }
}

void watch_free(npc_watch *w)
{
    free(w->cells);
    vector_free(&w->prey);
}
