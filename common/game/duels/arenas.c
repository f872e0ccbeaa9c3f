/* The world's arenas. Each is the template of many fights at once, and shows one of them to those who stand
 * by. */
#include "game/duels/private.h"

/* Arenas are told apart by their ground, since a new content version may number them differently. */
static bool uses(const duel *d, rect floor)
{
    return rect_overlaps(d->fight->arena->floor, floor);
}

static uint32_t count_users(const duel_list *list, rect floor)
{
    uint32_t count = 0;
    vector_each (d, list)
        count += uses(*d, floor);
    return count;
}

/* Whether the arena is in its pause between two shown fights. */
static bool is_resting(const game *g, rect floor)
{
    vector_each (rest, &g->duels->rests)
        if (rect_overlaps(rest->floor, floor))
            return true;
    return false;
}

static uint32_t load_of(const game *g, rect floor)
{
    uint32_t load = is_resting(g, floor);
    vector_each (use, &g->duels->uses)
        load += rect_overlaps(use->floor, floor) ? use->fights : 0;
    return load;
}

static arena_use *use_of(struct duel_state *s, rect floor)
{
    vector_each (use, &s->uses)
        if (memcmp(&use->floor, &floor, sizeof(floor)) == 0)
            return use;
    arena_use *added = vector_push(&s->uses);
    added->floor = floor;
    return added;
}

const arena_definition *arenas_take(game *g)
{
    const arena_definition *best = g->content->arenas.items;
    vector_each (arena, &g->content->arenas)
        if (load_of(g, arena->floor) < load_of(g, best->floor))
            best = arena;
    use_of(g->duels, best->floor)->fights++;
    return best;
}

uint32_t duels_free_arenas(const game *g)
{
    uint32_t count = 0;
    vector_each (arena, &g->content->arenas)
        count += load_of(g, arena->floor) == 0;
    return count;
}

static void hide(struct duel_state *s, duel *d)
{
    duel_list_remove(&s->shown, d);
    d->shown = false;
}

static void show(struct duel_state *s, duel *d)
{
    d->shown = true;
    duel_list_add(&s->shown, d);
}

void arenas_release(game *g, duel *d)
{
    struct duel_state *s = g->duels;
    if (s->featured == d)
        s->featured = NULL;
    if (!d->fight)
        return;
    arena_use *use = use_of(s, d->fight->arena->floor);
    if (--use->fights == 0)
        vector_remove_swap(&s->uses, (uint32_t)(use - s->uses.items));
    if (!d->shown)
        return;
    hide(s, d);
    *vector_push(&s->rests) =
        (arena_rest){d->fight->arena->floor, g->now + (uint32_t)g->rules->duels.gap_ticks};
}

static void show_oldest_user(game *g, rect floor)
{
    struct duel_state *s = g->duels;
    vector_each (d, &s->running) {
        if (uses(*d, floor) && count_users(&s->shown, (*d)->fight->arena->floor) == 0) {
            show(s, *d);
            return;
        }
    }
}

/* A fight that is still to be decided comes first, and then the one with more players in it. */
static int feature_priority(const match *m)
{
    return (m->phase != DUEL_PHASE_RESULT) * (DUEL_SIDES + 1) + !m->sides[0].house + !m->sides[1].house;
}

/* Among equals, the one that began last: a viewer has missed the least of it. */
static void choose_featured(struct duel_state *s)
{
    vector_each (d, &s->running)
        if (!s->featured || feature_priority(&(*d)->match) >= feature_priority(&s->featured->match))
            s->featured = *d;
    if (!s->featured)
        return;
    s->featured->match.featured = true;
    /* It takes its arena at once, so that each arena means one duel to every viewer. */
    for (uint32_t i = s->shown.count; i-- > 0;)
        if (uses(s->shown.items[i], s->featured->fight->arena->floor))
            hide(s, s->shown.items[i]);
    show(s, s->featured);
}

void arenas_fill(game *g)
{
    struct duel_state *s = g->duels;
    for (uint32_t i = s->rests.count; i-- > 0;)
        if (tick_reached(g, s->rests.items[i].ends_tick))
            vector_remove_swap(&s->rests, i);
    vector_each (arena, &g->content->arenas)
        if (!is_resting(g, arena->floor) && load_of(g, arena->floor) > 0 &&
            count_users(&s->shown, arena->floor) == 0)
            show_oldest_user(g, arena->floor);
    if (!s->featured)
        choose_featured(s);
}

duel_span duels_shown(const game *g)
{
    return (duel_span){(const duel *const *)g->duels->shown.items, g->duels->shown.count};
}

const duel *duels_featured(const game *g)
{
    return g->duels->featured;
}
