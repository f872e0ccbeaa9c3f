/* A route is tried as a straight line, then searched for in a strip one word wide, then in the whole window.
 */
#include "grid/search.h"
#include "grid/sight.h"
#include "grid/step.h"

enum {
    /* With at most FEW_CANDIDATES goal tiles, all are tested with `accepts` first, and the search runs from
     * both ends. With more, only those that the start's wave reaches are tested, until it has gone
     * DETOUR_STEPS past the target. */
    FEW_CANDIDATES = 81,
    DETOUR_STEPS = 4,
    MANY_CANDIDATES =
        1225, /* the longest reach around the largest body; with more, they are never all tested */
    ACCEPT_WORK = 8,
};

router *router_new(void)
{
    /* Not zeroed, since a search clears what it uses: a router costs next to nothing to make. */
    router *r = aligned_alloc(_Alignof(router), sizeof(router));
    if (!r)
        abort();
    return r;
}

void router_free(router *r)
{
    free(r);
}

rect route_window(tile start)
{
    return rect_footprint(start, ROUTE_WINDOW, ROUTE_WINDOW);
}

static bool accepts(search *s, tile t)
{
    if (!s->request->accepts)
        return true;
    s->field->work += ACCEPT_WORK;
    return rect_contains(s->in_sight, t) && s->request->accepts(s->request->context, t);
}

bool search_straight(search *s, tile end)
{
    tile at = s->request->start;
    int32_t dx = end.x - at.x;
    int32_t dz = end.z - at.z;
    const struct {
        direction way;
        int32_t steps;
    } runs[] = {{direction_of(dx * (abs(dx) > abs(dz)), dz * (abs(dz) > abs(dx))), abs(abs(dx) - abs(dz))},
                {direction_of(dx, dz), LESSER(abs(dx), abs(dz))}};
    bool in_clearing = storage_both_in_clearing(s->map, at, end);
    uint32_t length = 0;
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        s->field->work += (uint32_t)runs[run].steps;
        for (int32_t i = 0; !in_clearing && i < runs[run].steps; i++) {
            if (!storage_is_linked(s->map, at, runs[run].way))
                return false;
            at = tile_step(at, runs[run].way);
        }
        /* The longest run that the window allows, since a fixed size takes no call and no branch. */
        memset(&s->router->steps[length], (int)runs[run].way, ROUTE_WINDOW / 2);
        length += (uint32_t)runs[run].steps;
    }
    s->result.end = end;
    s->result.length = length;
    return true;
}

/* No route is shorter than the distance to the nearest candidate, so a line of that length is a shortest one.
 */
static bool take_short_cut(search *s)
{
    tile start = s->request->start;
    tile nearest = rect_nearest(s->candidates, start);
    if (accepts(s, nearest) && search_straight(s, nearest))
        return true;
    rect as_near =
        rect_intersection(s->candidates, rect_grown(rect_of_tile(start), tile_distance(start, nearest)));
    tile facing = rect_nearest(as_near, rect_nearest(s->request->target, start));
    return !tile_equals(facing, nearest) && accepts(s, facing) && search_straight(s, facing);
}

void search_begin(search *s, rect area)
{
    field *f = s->field;
    tile start = s->request->start;
    field_reset(f, s->map, area);
    if (s->request->avoid_flags) {
        rect near = rect_intersection(area, rect_grown(rect_of_tile(start), ROUTE_AVOID_RADIUS));
        f->work += (uint32_t)rect_area(near);
        rect_each (t, near)
            if ((storage_occupancy(s->map, t) & s->request->avoid_flags) && !tile_equals(t, start))
                field_close(f, t);
    }
    if (!s->start_is_blocked) {
        field_seed(f, &f->from_start, start);
        return;
    }
    /* A blocked tile has no links, so the wave starts one step out. */
    for (direction d = 0; d < DIRECTION_COUNT; d++)
        if (rect_contains(area, tile_step(start, d)) && step_is_legal(s->map, start, d))
            field_seed(f, &f->from_start, tile_step(start, d));
}

static bool search_from_both_ends(search *s, rect candidates, uint32_t limit)
{
    field *f = s->field;
    rect_each (t, candidates)
        if (grid_is_walkable(s->map, t) && accepts(s, t))
            field_seed(f, &f->from_goal, t);
    return field_meet(f, limit);
}

/* Seeds the goal's wave with the accepted candidates that the start's wave has just reached. */
static bool seed_reached_candidates(search *s, rect candidates)
{
    field *f = s->field;
    const bitmap *reached = &f->from_start.phases[f->from_start.level % WAVE_PHASES];
    for (uint32_t word = 0; word < f->word_count; word++) {
        for (int32_t z = candidates.min_z; z <= candidates.max_z; z++) {
            uint64_t *untried = &s->router->candidates.words[word][z - f->origin.z];
            uint64_t fresh = *untried & reached->words[word][z - f->origin.z];
            *untried &= ~fresh;
            for (; fresh; fresh &= fresh - 1) {
                tile t = {f->origin.x + (int32_t)word * WORD_BITS + __builtin_ctzll(fresh), z};
                if (accepts(s, t))
                    field_seed(f, &f->from_goal, t);
            }
        }
    }
    return f->from_goal.active_blocks;
}

static void mark_candidates(search *s, rect candidates)
{
    field *f = s->field;
    for (uint32_t word = 0; word < f->word_count; word++) {
        uint64_t *rows = s->router->candidates.words[word];
        memset(rows, 0, sizeof(s->router->candidates.words[word]));
        for (int32_t z = candidates.min_z; z <= candidates.max_z; z++)
            rows[z - f->origin.z] = field_columns(f, word, candidates.min_x, candidates.max_x);
    }
}

/* A goal that is walled in, or that does not exist, is found out from its own end without a flood. */
static bool search_from_start(search *s, rect candidates, uint32_t limit)
{
    field *f = s->field;
    uint32_t near =
        (uint32_t)rect_distance(rect_of_tile(s->request->start), s->request->target) + DETOUR_STEPS;
    bool too_many = rect_area(candidates) > MANY_CANDIDATES;
    mark_candidates(s, candidates);
    do {
        if (seed_reached_candidates(s, candidates))
            return true;
    } while (field_spread(f, &s->router->candidates, too_many ? limit : LESSER(near, limit)));
    if (!f->from_start.active_blocks || too_many)
        return false;
    rect_each (t, candidates)
        if (field_has(f, &s->router->candidates, t) && grid_is_walkable(s->map, t) && accepts(s, t))
            field_seed(f, &f->from_goal, t);
    return field_meet(f, limit);
}

/* Looks within `area` for a route of at most `limit` steps. */
static bool search_area(search *s, rect area, uint32_t limit)
{
    rect candidates = rect_intersection(s->candidates, area);
    if (rect_is_empty(candidates) || limit == 0)
        return false;
    search_begin(s, area);
    limit -= s->start_is_blocked;
    bool found = rect_area(candidates) <= FEW_CANDIDATES && !s->start_is_blocked
                     ? search_from_both_ends(s, candidates, limit)
                     : search_from_start(s, candidates, limit);
    if (found) {
        field_join(s->field);
        s->result.length = s->field->from_goal.level + s->start_is_blocked;
        s->result.end = field_trace(s->field, s->request, s->result.length, s->router->steps);
    }
    return found;
}

/* The fewest steps of a route that visits column `x`. */
static uint32_t steps_by_column(const search *s, int32_t x)
{
    return (uint32_t)(abs(x - s->request->start.x) +
                      abs(x - CLAMPED(x, s->candidates.min_x, s->candidates.max_x)));
}

typedef enum {
    STRIP_ROUTE,
    STRIP_NO_ROUTE,
    STRIP_UNSURE
} strip_answer;

/* Searching a strip one word wide takes half the work. Its route is final if every route that leaves the
 * strip is longer. Its failure is final if either end is enclosed. */
static strip_answer search_strip(search *s)
{
    tile start = s->request->start;
    tile nearest = rect_nearest(s->candidates, start);
    rect strip = s->window;
    int32_t centred_x = ((start.x + nearest.x + 1) >> 1) - WORD_BITS / 2;
    strip.min_x = CLAMPED(centred_x, s->window.min_x, s->window.max_x - WORD_BITS + 1);
    strip.max_x = strip.min_x + WORD_BITS - 1;
    uint32_t by_west = strip.min_x > s->window.min_x ? steps_by_column(s, strip.min_x - 1) : NO_LIMIT;
    uint32_t by_east = strip.max_x < s->window.max_x ? steps_by_column(s, strip.max_x + 1) : NO_LIMIT;
    uint32_t leaving = LESSER(by_west, by_east);
    uint32_t least = (uint32_t)tile_distance(start, nearest);
    if (!rect_contains(strip, start) || GREATER(least, 1) >= leaving)
        return STRIP_UNSURE;
    if (search_area(s, strip, leaving - 1))
        return STRIP_ROUTE;
    field *f = s->field;
    if (!f->from_start.active_blocks)
        return !s->start_is_blocked && field_is_enclosed(f, &f->from_start) ? STRIP_NO_ROUTE : STRIP_UNSURE;
    bool has_every_goal = strip.min_x <= s->candidates.min_x && s->candidates.max_x <= strip.max_x &&
                          rect_area(s->candidates) <= MANY_CANDIDATES;
    return has_every_goal && field_is_enclosed(f, &f->from_goal) ? STRIP_NO_ROUTE : STRIP_UNSURE;
}

bool search_goals(search *s)
{
    s->candidates = rect_intersection(rect_grown(s->request->target, s->request->reach), s->window);
    s->in_sight = s->candidates;
    if (rect_is_empty(s->candidates))
        return false;
    if (rect_contains(s->candidates, s->request->start) && accepts(s, s->request->start))
        return true;
    if (!s->request->avoid_flags && !rect_contains(s->candidates, s->request->start) && take_short_cut(s))
        return true;
    if (s->request->only_straight)
        return false;
    /* Otherwise a search for a shot at a target that is shut in would try hundreds of lines of sight. */
    if (s->request->needs_sight && rect_area(s->candidates) > FEW_CANDIDATES)
        s->in_sight = sight_bounds(s->map, s->request->target, s->request->reach);
    bool wide = s->window.max_x - s->window.min_x >= WORD_BITS;
    strip_answer answer = wide ? search_strip(s) : STRIP_UNSURE;
    return answer == STRIP_UNSURE ? search_area(s, s->window, NO_LIMIT) : answer == STRIP_ROUTE;
}

route route_find(router *r, const grid *g, const route_request *request)
{
    tile start = request->start;
    search s = {
        .router = r,
        .field = &r->field,
        .map = g,
        .request = request,
        .window = rect_intersection(route_window(start), grid_bounds(g)),
        .start_is_blocked = !grid_is_walkable(g, start),
        .result = {.end = start, .steps = r->steps},
    };
    r->field.work = 1;
    /* A walker just outside the bounds can still step in. */
    if (rect_distance(s.window, rect_of_tile(start)) > 1 || rect_is_empty(s.window))
        s.window = rect_of_tile(start);
    s.window = rect_union(s.window, rect_of_tile(start));
    s.result.reached = search_goals(&s);
    if (!s.result.reached && request->or_nearest && !request->only_straight)
        search_nearest(&s);
    s.result.work = r->field.work;
    return s.result;
}

route route_between(router *r, const grid *g, tile start, tile goal)
{
    return route_find(r, g, &(route_request){.start = start, .target = rect_of_tile(goal)});
}
