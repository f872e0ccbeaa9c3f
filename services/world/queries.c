/* Routes, sight and zones on the static map of the current content. */
#include "services/world/world.h"

#include "grid/sight.h"
#include "tickstone/v1/http.pb-c.h"

enum {
    ROUTE_MAX_LEGS = 16,
    ZONES_MAX = 1024,
};

/* As a player would walk: a goal beyond the search window is reached in legs. */
static void on_route(void *context, const bus_message *message)
{
    world *w = context;
    const Pb__RouteRequest *asked = message->body;
    if (!world_can_answer(w, message))
        return;
    tile at = tile_clamped(asked->from_x, asked->from_z);
    tile goal = tile_clamped(asked->to_x, asked->to_z);
    VECTOR(Pb__Tile *) steps = {0};
    for (int leg = 0; leg < ROUTE_MAX_LEGS && !tile_equals(at, goal); leg++) {
        route_request request = {.start = at, .target = rect_of_tile(goal), .or_nearest = true};
        route found = route_find(w->router, w->current->content->grid, &request);
        for (uint32_t i = 0; i < found.length; i++) {
            at = tile_step(at, (direction)found.steps[i]);
            Pb__Tile *step = message_new(&pb__tile__descriptor, &w->scratch);
            step->x = at.x;
            step->z = at.z;
            *vector_push(&steps) = step;
        }
        if (!found.length)
            break;
    }
    Pb__RouteResponse answer = PB__ROUTE_RESPONSE__INIT;
    answer.reached = tile_equals(at, goal);
    answer.steps = steps.items;
    answer.n_steps = steps.count;
    bus_reply(w->bus, message->origin, &answer.base);
    vector_free(&steps);
    region_reset(&w->scratch);
}

static void on_sight(void *context, const bus_message *message)
{
    world *w = context;
    const Pb__SightRequest *asked = message->body;
    if (!world_can_answer(w, message))
        return;
    Pb__SightResponse answer = PB__SIGHT_RESPONSE__INIT;
    answer.in_sight = sight_is_clear(w->current->content->grid, tile_clamped(asked->from_x, asked->from_z),
                                     tile_clamped(asked->to_x, asked->to_z));
    bus_reply(w->bus, message->origin, &answer.base);
}

static void on_zones(void *context, const bus_message *message)
{
    world *w = context;
    const Pb__ZonesRequest *asked = message->body;
    if (!world_can_answer(w, message))
        return;
    if (asked->min_x > asked->max_x || asked->min_z > asked->max_z) {
        bus_fail(w->bus, message->origin, "bad_request", "minX and minZ must be at most maxX and maxZ");
        return;
    }
    tile first = zone_of(tile_clamped(asked->min_x, asked->min_z));
    tile last = zone_of(tile_clamped(asked->max_x, asked->max_z));
    rect zones = {first.x, first.z, last.x, last.z};
    if (rect_area(zones) > ZONES_MAX) {
        bus_fail(w->bus, message->origin, "bad_request", "those tiles touch %lld zones; the limit is %d",
                 (long long)rect_area(zones), ZONES_MAX);
        return;
    }
    Pb__ZonesResponse answer = PB__ZONES_RESPONSE__INIT;
    answer.zones = (Pb__Zone **)region_new(&w->scratch, (size_t)rect_area(zones), sizeof(Pb__Zone *));
    rect_each (place, zones) {
        Pb__Zone *zone = message_new(&pb__zone__descriptor, &w->scratch);
        zone->x = zone_tiles(place).min_x;
        zone->z = zone_tiles(place).min_z;
        zone->flags = (ProtobufCBinaryData){ZONE_BYTES, region_new(&w->scratch, ZONE_BYTES, 1)};
        grid_zone_bytes(w->current->content->grid, place, zone->flags.data);
        answer.zones[answer.n_zones++] = zone;
    }
    bus_reply(w->bus, message->origin, &answer.base);
    region_reset(&w->scratch);
}

void queries_handle(world *w)
{
    static const bus_handler handlers[] = {
        {&pb__route_request__descriptor, on_route, false},
        {&pb__sight_request__descriptor, on_sight, false},
        {&pb__zones_request__descriptor, on_zones, false},
    };
    bus_handle(w->bus, handlers, COUNT_OF(handlers), w);
}
