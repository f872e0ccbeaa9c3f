/* Any JSON as a map: a refused one changes nothing, and an accepted one can be searched. */
#include "grid/map.h"
#include "grid/route.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void count_fault(void *count, UNUSED const char *field, UNUSED const char *message)
{
    ++*(size_t *)count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_t *document = json_loadb((const char *)data, size, 0, NULL);
    grid *g = grid_new();
    size_t faults = 0;
    rect bounds;
    if (map_read(g, document, &bounds, count_fault, &faults)) {
        router *r = router_new();
        route_request request = {.start = {bounds.min_x, bounds.min_z},
                                 .target = rect_of_tile((tile){bounds.max_x, bounds.max_z}),
                                 .or_nearest = true};
        if (faults || !rect_contains(bounds, route_find(r, g, &request).end))
            abort();
        router_free(r);
    } else if (!faults || grid_version(g) != 0) {
        abort();
    }
    grid_free(g);
    json_decref(document);
    return 0;
}
