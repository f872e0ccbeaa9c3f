/* A route is tried as a straight line, then searched for in a strip one word wide, then in the whole window.
 */
#include "grid/route.h"

#include "grid/step.h"
#include "grid/wave.h"

enum {
    /* Up to so many candidate tiles are all put to `accepts` first, for a search from both ends. Of more,
     * only those that the start's wave comes to. */
    FEW_CANDIDATES = 81,
    ACCEPT_WORK = 8,
    NO_LIMIT = ROUTE_WINDOW * ROUTE_WINDOW,
};

struct router {
    field field;
    bitmap candidates;
    uint8_t steps[ROUTE_WINDOW * ROUTE_WINDOW];
};

typedef struct {
    router *router;
    field *field;
    const grid *map;
    const route_request *request;
    rect window;     /* within the map's bounds */
    rect candidates; /* within the window */
    bool start_is_blocked;
    route result;
} search;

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
    return s->request->accepts(s->request->context, t);
}

/* Walks to `end` as on open ground: straight, then diagonally. */
static bool walk_straight(search *s, tile end)
{
    tile at = s->request->start;
    bool in_clearing = storage_both_in_clearing(s->map, at, end);
    uint32_t length = 0;
    while (!tile_equals(at, end)) {
        int32_t dx = end.x - at.x;
        int32_t dz = end.z - at.z;
        direction d = direction_of(abs(dx) >= abs(dz) ? dx : 0, abs(dz) >= abs(dx) ? dz : 0);
        int32_t run = direction_is_straight(d) ? abs(abs(dx) - abs(dz)) : abs(dx);
        s->field->work += (uint32_t)run;
        for (int32_t i = 0; i < run; i++) {
            if (!in_clearing && !storage_is_linked(s->map, at, d))
                return false;
            at = tile_step(at, d);
        }
        memset(&s->router->steps[length], (int)d, (size_t)run);
        length += (uint32_t)run;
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
    if (accepts(s, nearest) && walk_straight(s, nearest))
        return true;
    rect as_near =
        rect_intersection(s->candidates, rect_grown(rect_of_tile(start), tile_distance(start, nearest)));
    tile facing = rect_nearest(as_near, rect_nearest(s->request->target, start));
    return !tile_equals(facing, nearest) && accepts(s, facing) && walk_straight(s, facing);
}

static void begin_waves(search *s, rect area)
{
    field *f = s->field;
    tile start = s->request->start;
    field_reset(f, s->map, area);
    if (s->request->avoid_flags) {
        rect near = rect_intersection(area, rect_grown(rect_of_tile(start), ROUTE_AVOID_RADIUS));
        f->work += (uint32_t)rect_area(near);
        rect_each (t, near)
            if ((storage_flags(s->map, t) & s->request->avoid_flags) && !tile_equals(t, start))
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

static bool search_from_start(search *s, rect candidates, uint32_t limit)
{
    mark_candidates(s, candidates);
    while (!seed_reached_candidates(s, candidates))
        if (!field_spread(s->field, &s->router->candidates, limit))
            return false;
    return true;
}

/* Looks within `area` for a route of at most `limit` steps. */
static bool search_area(search *s, rect area, uint32_t limit)
{
    rect candidates = rect_intersection(s->candidates, area);
    if (rect_is_empty(candidates) || limit == 0)
        return false;
    begin_waves(s, area);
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

/* A strip is half the work, and its answer stands if every route that leaves it is longer. */
static bool search_strip(search *s)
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
    return rect_contains(strip, start) && (uint32_t)tile_distance(start, nearest) < leaving &&
           search_area(s, strip, leaving - 1);
}

static bool search_goals(search *s)
{
    s->candidates = rect_intersection(rect_grown(s->request->target, s->request->reach), s->window);
    if (rect_is_empty(s->candidates))
        return false;
    if (rect_contains(s->candidates, s->request->start) && accepts(s, s->request->start))
        return true;
    if (!s->request->avoid_flags && !rect_contains(s->candidates, s->request->start) && take_short_cut(s))
        return true;
    if (s->request->only_straight)
        return false;
    bool wide = s->window.max_x - s->window.min_x >= WORD_BITS;
    return (wide && search_strip(s)) || search_area(s, s->window, NO_LIMIT);
}

/* The tiles at one distance from a target, as the crow flies. */
typedef struct {
    rect target;
    int64_t distance_squared;
    rect bounds;
} ring;

static int64_t distance_squared(rect target, tile t)
{
    tile nearest = rect_nearest(target, t);
    int64_t dx = nearest.x - t.x;
    int64_t dz = nearest.z - t.z;
    return dx * dx + dz * dz;
}

static bool is_on_ring(const void *context, tile t)
{
    const ring *r = context;
    return distance_squared(r->target, t) == r->distance_squared;
}

static void offer_to_ring(ring *r, tile t)
{
    int64_t distance = distance_squared(r->target, t);
    if (distance < r->distance_squared)
        *r = (ring){r->target, distance, rect_of_tile(t)};
    else if (distance == r->distance_squared)
        r->bounds = rect_union(r->bounds, rect_of_tile(t));
}

/* Floods the window, and finds how near to the target the walker can come. */
static ring find_nearest_ring(search *s)
{
    field *f = s->field;
    rect target = s->request->target;
    ring nearest = {target, distance_squared(target, s->request->start), rect_of_tile(s->request->start)};
    begin_waves(s, s->window);
    field_spread(f, &f->from_goal.phases[0], NO_LIMIT);
    for (uint32_t word = 0; word < f->word_count; word++) {
        int32_t first_x = f->origin.x + (int32_t)word * WORD_BITS;
        const uint64_t parts[] = {field_columns(f, word, first_x, target.min_x - 1),
                                  field_columns(f, word, target.min_x, target.max_x),
                                  field_columns(f, word, target.max_x + 1, first_x + WORD_BITS)};
        for (int32_t z = s->window.min_z; z <= s->window.max_z; z++) {
            int64_t dz = z - CLAMPED(z, target.min_z, target.max_z);
            uint64_t reached = 0;
            for (size_t phase = 0; phase < WAVE_PHASES && dz * dz <= nearest.distance_squared; phase++)
                reached |= f->from_start.phases[phase].words[word][z - f->origin.z];
            for (size_t i = 0; i < COUNT_OF(parts); i++) {
                uint64_t bits = reached & parts[i];
                if (!bits)
                    continue;
                offer_to_ring(&nearest, (tile){first_x + __builtin_ctzll(bits), z});
                offer_to_ring(&nearest, (tile){first_x + WORD_BITS - 1 - __builtin_clzll(bits), z});
            }
        }
        f->work += ROUTE_WINDOW;
    }
    return nearest;
}

static bool search_ring(search *s, const ring *goals)
{
    const route_request *request = s->request;
    route_request to_ring = {.start = request->start,
                             .target = goals->bounds,
                             .accepts = is_on_ring,
                             .context = goals,
                             .avoid_flags = request->avoid_flags};
    s->request = &to_ring;
    bool found = search_goals(s);
    s->request = request;
    return found;
}

static void search_nearest(search *s)
{
    rect target = s->request->target;
    tile on_target = rect_nearest(target, s->request->start);
    if (!s->request->avoid_flags && walk_straight(s, rect_nearest(s->window, on_target)))
        return;
    /* The usual case is a click on a tree. Nothing is nearer than its sides, so reaching one saves the flood.
     */
    bool is_obstacle = rect_area(target) == 1 && !grid_is_walkable(s->map, on_target) &&
                       !tile_equals(on_target, s->request->start);
    if (is_obstacle && search_ring(s, &(ring){target, 1, rect_grown(target, 1)}))
        return;
    ring nearest = find_nearest_ring(s);
    search_ring(s, &nearest);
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
