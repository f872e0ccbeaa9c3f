#include "grid/flood.h"
#include "tests/unit/grid/reference.h"
#include "tests/unit/support/suite.h"

START_TEST(a_flood_has_the_tiles_that_a_route_reaches)
{
    static const rect MAP = {-12, -9, 14, 11};
    random_stream random;
    random_seed(&random, 15);
    uint32_t answers[2] = {0};
    for (int map = 0; map < 40; map++) {
        grid *g = random_map(&random, MAP);
        tile start = random_tile(&random, MAP);
        flood f = flood_from(g, start);
        for (int i = 0; i < 40; i++) {
            tile goal = random_tile(&random, rect_grown(MAP, 1));
            bool reached =
                grid_is_walkable(g, start) &&
                reference_route(g, &(route_request){.start = start, .target = rect_of_tile(goal)}).reached;
            ck_assert_msg(flood_has(&f, goal) == reached, "map %d, goal %d, %d", map, goal.x, goal.z);
            answers[reached] += grid_is_walkable(g, start) && grid_is_walkable(g, goal);
        }
        flood_free(&f);
        grid_free(g);
    }
    ck_assert(answers[false] > 0 && answers[true] > 0);
}
END_TEST

SUITE("flood", a_flood_has_the_tiles_that_a_route_reaches)
