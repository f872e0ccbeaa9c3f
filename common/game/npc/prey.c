#include "game/npc/prey.h"

void prey_reset(prey_index *w, rect world, int32_t distance)
{
    tile first = prey_cell_of((tile){world.min_x, world.min_z});
    tile last = prey_cell_of((tile){world.max_x, world.max_z});
    free(w->cells);
    w->bounds = (rect){first.x, first.z, last.x, last.z};
    w->cells = memory_new((size_t)rect_area(w->bounds) + 1, sizeof(prey_cell));
    w->radius_cells = ((distance - 1) >> PREY_CELL_SHIFT) + 1;
}

static void wake_around(prey_index *w, tile centre)
{
    rect near = rect_intersection(rect_grown(rect_of_tile(centre), w->radius_cells), w->bounds);
    for (int32_t z = near.min_z; z <= near.max_z; z++) {
        prey_cell *row = prey_cell_at(w, (tile){near.min_x, z});
        for (int32_t i = 0; i <= near.max_x - near.min_x; i++)
            row[i].awake_round = w->round;
    }
}

void prey_update(prey_index *w, const game *g)
{
    w->round++;
    vector_clear(&w->prey);
    for (uint32_t i = 0; i < g->players.count; i++) {
        if (i + 2 * PREFETCH_STRIDE < g->players.count)
            __builtin_prefetch(g->players.items[i + 2 * PREFETCH_STRIDE]);
        const entity *e = &g->players.items[i]->body;
        tile cell = prey_cell_of(e->at);
        if (!e->present || !rect_contains(w->bounds, cell))
            continue;
        prey_cell *c = prey_cell_at(w, cell);
        if (c->visited_round != w->round) {
            c->visited_round = w->round;
            c->first_prey = 0;
            wake_around(w, cell);
        }
        if (e->dead || e->area == AREA_SAFE)
            continue;
        *vector_push(&w->prey) = (prey){g->players.items[i], e->at, e->combat_level, c->first_prey};
        c->first_prey = w->prey.count;
    }
}

void prey_free(prey_index *w)
{
    free(w->cells);
    vector_free(&w->prey);
}
