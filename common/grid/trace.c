/* Chooses one of the shortest routes that two joined waves hold. */
#include "grid/step.h"
#include "grid/wave.h"

#include <assert.h>

/* Straight steps come before diagonal ones, so that a route leaves its line only when it must. Among equals
 * it keeps its heading, and then turns towards the target. */
static void order_directions(const route_request *request, direction order[DIRECTION_COUNT])
{
    tile start = request->start;
    tile target = rect_nearest(request->target, start);
    int32_t x = target.x >= start.x ? 1 : -1;
    int32_t z = target.z >= start.z ? 1 : -1;
    const tile ways[] = {{x, 0}, {0, z}, {0, -z}, {-x, 0}, {x, z}, {x, -z}, {-x, z}, {-x, -z}};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        order[i] = direction_of(ways[i].x, ways[i].z);
}

/* A row's bits for columns x - 1, x and x + 1 of the field. */
static inline uint32_t three_bits(const field *f, const bitmap *b, uint32_t row, uint32_t x)
{
    uint64_t low = b->words[0][row];
    if (f->word_count == 1)
        return (uint32_t)((low >> x << 1 | (low << 1 >> x & 1U)) & 7U);
    unsigned __int128 both = (unsigned __int128)b->words[1][row] << WORD_BITS | low;
    return (uint32_t)(x ? both >> (x - 1) : both << 1) & 7U;
}

/* The steps from `at` that lead into `nearer`, as a bit for each direction. */
static uint32_t ways_into(const field *f, const bitmap *nearer, tile at)
{
    uint32_t x = (uint32_t)(at.x - f->origin.x);
    uint32_t row = (uint32_t)(at.z - f->origin.z);
    const bitmap *links = f->links;
    uint32_t east = three_bits(f, &links[LINK_EAST], row, x);
    uint32_t level = three_bits(f, nearer, row, x) & ((east & 1U) | (east & 2U) << 1);
    uint32_t above =
        three_bits(f, nearer, row + 1, x) & ((three_bits(f, &links[LINK_FALLING], row, x) & 1U) |
                                             (three_bits(f, &links[LINK_NORTH], row, x) & 2U) |
                                             (three_bits(f, &links[LINK_RISING], row, x) & 2U) << 1);
    uint32_t below =
        three_bits(f, nearer, row - 1, x) & ((three_bits(f, &links[LINK_RISING], row - 1, x) & 1U) |
                                             (three_bits(f, &links[LINK_NORTH], row - 1, x) & 2U) |
                                             (three_bits(f, &links[LINK_FALLING], row - 1, x) & 2U) << 1);
    return above << NORTH_WEST | (level >> 2) << EAST | (below >> 2) << SOUTH_EAST |
           (below >> 1 & 1U) << SOUTH | (below & 1U) << SOUTH_WEST | (level & 1U) << WEST;
}

static uint32_t ways_off_blocked_start(const field *f, const bitmap *nearer, tile start)
{
    uint32_t ways = 0;
    for (direction d = 0; d < DIRECTION_COUNT; d++) {
        tile next = tile_step(start, d);
        if (rect_contains(f->area, next) && field_has(f, nearer, next) && step_is_legal(f->map, start, d))
            ways |= 1U << d;
    }
    return ways;
}

tile field_trace(field *f, const route_request *request, uint32_t length, uint8_t *steps)
{
    const uint32_t straight = 1U << NORTH | 1U << EAST | 1U << SOUTH | 1U << WEST;
    direction order[DIRECTION_COUNT];
    order_directions(request, order);
    bool start_is_blocked = length > f->from_goal.level;
    tile at = request->start;
    direction heading = DIRECTION_NONE;
    for (uint32_t i = 0; i < length; i++) {
        const bitmap *nearer = &f->from_goal.phases[(length - 1 - i) % WAVE_PHASES];
        uint32_t ways =
            i == 0 && start_is_blocked ? ways_off_blocked_start(f, nearer, at) : ways_into(f, nearer, at);
        assert(ways);
        ways = ways & straight ? ways & straight : ways;
        for (size_t choice = 0; !(ways >> heading & 1U); choice++)
            heading = order[choice];
        steps[i] = (uint8_t)heading;
        at = tile_step(at, heading);
    }
    f->work += length;
    return at;
}
