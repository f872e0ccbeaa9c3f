/* Where no goal can be reached: the route to the reachable tile that is nearest to the target. */
#include "grid/search.h"

enum {
    RING_RADIUS_MAX = 7
};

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

static ring ring_of_start(const search *s)
{
    rect target = s->request->target;
    return (ring){target, distance_squared(target, s->request->start), rect_of_tile(s->request->start)};
}

/* Floods what is left of the window, and finds how near to the target the walker can come. */
static ring flood_for_ring(search *s)
{
    field *f = s->field;
    rect target = s->request->target;
    ring nearest = ring_of_start(s);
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

static bool may_be_reachable(search *s, tile t)
{
    return grid_is_walkable(s->map, t) && !field_is_closed(s->field, &s->field->from_goal, t);
}

/* The nearest ring, of the start's and those in `area`, that has a tile not known to be out of reach. */
static ring next_ring(search *s, rect area)
{
    ring next = ring_of_start(s);
    s->field->work += (uint32_t)rect_area(area);
    rect_each (t, area)
        if (distance_squared(next.target, t) <= next.distance_squared && may_be_reachable(s, t))
            offer_to_ring(&next, t);
    return next;
}

/* Whether the walker can reach the ring. If not, and the start's wave is still growing, the goal's wave has
 * marked every tile that is connected to the ring. */
static bool can_reach(search *s, const ring *r)
{
    field *f = s->field;
    f->from_goal.level = 0;
    rect_each (t, r->bounds) {
        if (!is_on_ring(r, t) || !may_be_reachable(s, t))
            continue;
        if (field_is_closed(f, &f->from_start, t))
            return true;
        field_seed(f, &f->from_goal, t);
    }
    return field_meet(f, NO_LIMIT);
}

/* What is out of reach is usually small, such as a hut or a pond, so rings are tried outwards from the
 * target.
 */
static ring find_nearest_ring(search *s)
{
    search_begin(s, s->window);
    for (int64_t radius = 0; radius <= RING_RADIUS_MAX && s->field->from_start.active_blocks;) {
        ring next =
            next_ring(s, rect_intersection(rect_grown(s->request->target, (int32_t)radius), s->window));
        if (next.distance_squared >= (radius + 1) * (radius + 1))
            radius = 2 * radius + 1;
        else if (is_on_ring(&next, s->request->start) || can_reach(s, &next))
            return next;
    }
    return flood_for_ring(s);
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

void search_nearest(search *s)
{
    rect target = s->request->target;
    tile on_target = rect_nearest(target, s->request->start);
    if (!s->request->avoid_flags && search_straight(s, rect_nearest(s->window, on_target)))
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
