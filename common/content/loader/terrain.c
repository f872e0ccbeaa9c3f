/* Lays maps, areas, buildings, objects and the duel grounds into the grid, and checks that they fit. */
#include "content/loader/loader.h"

#include "grid/map.h"

enum {
    /* The sum over maps, areas, terrain and objects. It bounds time and memory. */
    WORLD_TILES_MAX = 4096 * 4096,
    WORLD_NPCS_MAX = 150000,
    OPEN_COUNTRY_RADIUS = 512,
};

typedef struct {
    loader *loader;
    grid *grid;
    int64_t tiles, npcs;
    VECTOR(area_definition) areas;
    VECTOR(spawn_definition) spawns;
    VECTOR(placement_definition) placements;
    VECTOR(portal_definition) portals;
    VECTOR(item_spawn_definition) item_spawns;
} world_builder;

/* Moves a vector's items into the content. */
#define KEEP_LIST(l, list, vector)                                                        \
    ((list).items = (vector).count ? region_copy(&(l)->own->memory, (vector).items,       \
                                                 (vector).count * sizeof *(vector).items) \
                                   : NULL,                                                \
     (list).count = (vector).count, vector_free(&(vector)))

/* Whether the rectangle is sound, and the world has room for it. */
static bool claim(world_builder *w, const char *name, rect bounds)
{
    const rect limits = {-TILE_LIMIT, -TILE_LIMIT, TILE_LIMIT, TILE_LIMIT};
    if (rect_is_empty(bounds))
        loader_fault_in(w->loader, name, "expected minX and minZ to be at most maxX and maxZ");
    else if (rect_area(rect_intersection(bounds, limits)) != rect_area(bounds))
        loader_fault_in(w->loader, name, "reaches beyond %d tiles from the origin", TILE_LIMIT);
    else if (w->tiles + rect_area(bounds) > WORLD_TILES_MAX)
        loader_fault_in(w->loader, name, "takes the world past its limit of %d tiles", WORLD_TILES_MAX);
    else
        return (w->tiles += rect_area(bounds)) > 0;
    return false;
}

static void report_map_fault(void *context, const char *name, const char *message)
{
    loader_fault_in(context, name, "%s", message);
}

static void lay_maps(world_builder *w)
{
    loader *l = w->loader;
    bound_section maps = bind_section(l, SECTION_MAPS, sizeof(rect), 0);
    for (uint32_t i = 0; i < maps.count; i++) {
        loader_visit(l, SECTION_MAPS, maps.ids[i]);
        if (!json_object_get(maps.entries[i], "tiles"))
            json_object_set_new(maps.entries[i], "tiles", json_array());
        if (!loader_entry_is_faulty(l) && claim(w, "bounds", ((rect *)maps.items)[i]))
            map_read(w->grid, maps.entries[i], NULL, report_map_fault, l);
    }
}

static void lay_building(world_builder *w, const building_source *building)
{
    rect floor = building->bounds;
    if (!claim(w, "bounds", floor))
        return;
    grid_fence(w->grid, floor);
    vector_each (door, &building->doors) {
        uint32_t walls =
            (door->x == floor.min_x ? FLAG_WALL_WEST : 0) | (door->x == floor.max_x ? FLAG_WALL_EAST : 0) |
            (door->z == floor.min_z ? FLAG_WALL_SOUTH : 0) | (door->z == floor.max_z ? FLAG_WALL_NORTH : 0);
        if (walls && rect_contains(floor, *door))
            grid_remove(w->grid, *door, walls);
        else
            loader_fault_in(w->loader, "doors", "(%d, %d) is not on the edge of the floor", door->x, door->z);
    }
}

static void add_placements(world_builder *w, const char *name, placement_sources sources)
{
    vector_each (source, &sources) {
        const object_definition *object = content_object(w->loader->content, source->object);
        for (uint32_t i = 0; object && i < source->positions.count; i++) {
            tile at = source->positions.items[i];
            rect footprint = rect_footprint(at, object->width, object->depth);
            if (!claim(w, name, footprint))
                return;
            *vector_push(&w->placements) = (placement_definition){object->id, footprint};
        }
    }
}

static void add_portal(world_builder *w, symbol area, symbol station, tile at, tile to)
{
    const object_definition *object = content_object(w->loader->content, station);
    if (!object)
        return;
    rect footprint = rect_footprint(at, object->width, object->depth);
    if (!claim(w, "portals", footprint))
        return;
    *vector_push(&w->placements) = (placement_definition){station, footprint};
    *vector_push(&w->portals) = (portal_definition){station, area, footprint, to};
}

static void add_spawns(world_builder *w, symbol area, spawn_sources sources)
{
    vector_each (source, &sources) {
        const npc_definition *npc = content_npc(w->loader->content, source->npc);
        if (!npc || !source->count)
            continue;
        if (w->npcs <= WORLD_NPCS_MAX && w->npcs + source->count > WORLD_NPCS_MAX)
            loader_fault(w->loader, "takes the world past its limit of %d NPCs", WORLD_NPCS_MAX);
        w->npcs += source->count;
        spawn_definition *spawn = vector_push(&w->spawns);
        *spawn = *source;
        spawn->area = area;
        spawn->store = source->store ? source->store : npc->store;
    }
}

static void lay_area(world_builder *w, const area_source *source)
{
    static const uint32_t FLAGS[] = {[TERRAIN_WATER] = FLAG_WATER,
                                     [TERRAIN_ROCK] = FLAG_BLOCKED | FLAG_BLOCK_LOS,
                                     [TERRAIN_SLOPE] = FLAG_STEEP_SLOPE};
    loader *l = w->loader;
    if (loader_entry_is_faulty(l) || !claim(w, "bounds", source->area.bounds))
        return;
    if (source->safe && source->wilderness)
        loader_fault_in(l, "pvpEnabled", "a safe zone cannot also be wilderness");
    area_definition *area = vector_push(&w->areas);
    *area = source->area;
    area->kind = source->safe ? AREA_SAFE : source->wilderness ? AREA_WILDERNESS : AREA_PLAIN;
    grid_open(w->grid, area->bounds);

    size_t outside = path_enter(l, "terrain");
    for (uint32_t i = 0; i < source->terrain.count; i++) {
        const terrain_source *patch = &source->terrain.items[i];
        size_t mark = path_enter_index(l, i);
        if (claim(w, "bounds", patch->bounds) && FLAGS[patch->type])
            rect_each (t, patch->bounds)
                grid_add(w->grid, t, FLAGS[patch->type]);
        path_leave(l, mark);
    }
    path_leave(l, outside);
    path_enter(l, "buildings");
    for (uint32_t i = 0; i < source->buildings.count; i++) {
        size_t mark = path_enter_index(l, i);
        lay_building(w, &source->buildings.items[i]);
        path_leave(l, mark);
    }
    path_leave(l, outside);
    add_placements(w, "stations", source->stations);
    add_placements(w, "resources", source->resources);
    add_spawns(w, area->id, source->npcs);
    add_spawns(w, area->id, source->mobs);
    vector_each (portal, &source->portals) {
        add_portal(w, area->id, portal->object, portal->at, portal->to);
        if (portal->two_way)
            add_portal(w, area->id, portal->object, portal->to, portal->at);
    }
    vector_each (spawn, &source->item_spawns)
        *vector_push(&w->item_spawns) =
            (item_spawn_definition){spawn->stack, area->id, spawn->at, spawn->respawn_ticks};
}

static void add_area(world_builder *w, const char *id, const char *name, rect bounds, area_kind kind)
{
    *vector_push(&w->areas) =
        (area_definition){symbols_add(w->loader->content->symbols, id), name, bounds, kind};
    grid_open(w->grid, bounds);
}

static void lay_hall(world_builder *w, section_id which, const char *name, hall_definition *hall)
{
    ground_source source = {0};
    /* Without this hall, fighters come and go where characters begin. */
    tile start = w->loader->content->starter.spawn;
    *hall = (hall_definition){rect_of_tile(start), start, start, start};
    if (!bind_single(w->loader, which, &source) || loader_entry_is_faulty(w->loader))
        return;
    *hall = source.hall;
    hall->bounds = rect_footprint(source.centre, source.width, source.depth);
    if (claim(w, "size", hall->bounds))
        add_area(w, sections[which].name, name, hall->bounds, AREA_SAFE);
}

/* Hyperscape generates ground everywhere, so its areas need not touch. Without this they would be islands. */
static void lay_open_country(world_builder *w)
{
    json_t *world = bind_single(w->loader, SECTION_WORLD, w);
    if (!json_object_get(world, "terrain"))
        return;
    rect bounds = rect_of_tile(w->loader->content->starter.spawn);
    rect near = rect_grown(bounds, OPEN_COUNTRY_RADIUS);
    vector_each (area, &w->areas)
        if (rect_area(rect_intersection(area->bounds, near)) == rect_area(area->bounds))
            bounds = rect_union(bounds, area->bounds);
    if (claim(w, "terrain", bounds))
        add_area(w, "open_country", "Open country", bounds, AREA_PLAIN);
}

static void lay_arenas(world_builder *w)
{
    loader *l = w->loader;
    bound_section sources = bind_section(l, SECTION_ARENAS, sizeof(ground_source), 0);
    VECTOR(arena_definition) arenas = {0};
    for (uint32_t i = 0; i < sources.count; i++) {
        const ground_source *source = &((ground_source *)sources.items)[i];
        rect floor = rect_footprint(source->centre, source->width, source->depth);
        loader_visit(l, SECTION_ARENAS, sources.ids[i]);
        if (loader_entry_is_faulty(l) || !claim(w, "size", floor))
            continue;
        const tile *starts = source->starts.items;
        if (!rect_contains(floor, starts[0]) || !rect_contains(floor, starts[1]) ||
            tile_equals(starts[0], starts[1]))
            loader_fault_in(l, "spawnPoints", "expected two different tiles on its floor");
        vector_each (other, &arenas)
            if (rect_overlaps(other->floor, floor))
                loader_fault_in(l, "center", "its floor overlaps that of arena %d", other->id);
        *vector_push(&arenas) = (arena_definition){
            source->id, floor, {starts[0], starts[1]}, {tile_step(source->centre, WEST), source->centre}};
        grid_open(w->grid, floor);
        grid_fence(w->grid, floor);
    }
    KEEP_LIST(l, l->content->arenas, arenas);
}

/* A replay holds an arena's size but no terrain, so a floor must be bare. */
static void check_arenas(world_builder *w)
{
    const content *c = w->loader->content;
    vector_each (arena, &c->arenas) {
        loader_visit(w->loader, SECTION_ARENAS, region_printf(&w->loader->own->memory, "%d", arena->id));
        grid *bare = grid_new();
        grid_open(bare, arena->floor);
        grid_fence(bare, arena->floor);
        rect_each (t, arena->floor)
            if (grid_flags(bare, t) != grid_flags(w->grid, t) && !loader_entry_is_faulty(w->loader))
                loader_fault(w->loader, "its floor must be bare, but something stands at (%d, %d)", t.x, t.z);
        grid_free(bare);
    }
}

static void check_arrival(world_builder *w, section_id which, const char *name, tile at)
{
    if (!json_object_size(w->loader->resolved.of[which]))
        return;
    loader_visit(w->loader, which, "");
    if (!grid_is_walkable(w->grid, at))
        loader_fault_in(w->loader, name, "nobody can stand at (%d, %d): it is blocked, or outside the world",
                        at.x, at.z);
    else if (content_arena_at(w->loader->content, at))
        loader_fault_in(w->loader, name, "(%d, %d) is inside an arena", at.x, at.z);
}

static void check_spawn(world_builder *w, const spawn_definition *spawn)
{
    loader *l = w->loader;
    const npc_definition *npc = content_npc(l->content, spawn->npc);
    const char *name = symbols_name(l->content->symbols, spawn->npc);
    tile at = spawn->at;
    loader_visit(l, SECTION_AREAS, symbols_name(l->content->symbols, spawn->area));
    if (!grid_contains(w->grid, at))
        loader_fault(l, "the %s at (%d, %d) is outside the world", name, at.x, at.z);
    else if (content_arena_at(l->content, at))
        loader_fault(l, "the %s at (%d, %d) is inside an arena", name, at.x, at.z);
    else if (!spawn->radius &&
             grid_has_any(w->grid, rect_footprint(at, npc->size, npc->size), FLAGS_STOP_WALKING))
        loader_note(l, "the %s at (%d, %d) is on a blocked tile", name, at.x, at.z);
    if (npc->services & SERVICE_STORE && !spawn->store)
        loader_note(l, "the %s at (%d, %d) keeps a store, but has no storeId", name, at.x, at.z);
}

/* A place that could not be laid leaves a hole, in which all else would look misplaced. */
static bool ground_is_whole(const loader *l)
{
    for (section_id which = SECTION_MAPS; which <= SECTION_STARTER; which++)
        if (l->unreadable[which] || json_object_size(l->faulty.of[which]))
            return false;
    return true;
}

static void check_ground(world_builder *w)
{
    const content *c = w->loader->content;
    check_arenas(w);
    if (w->loader->own->excerpt)
        return;
    check_arrival(w, SECTION_STARTER, "spawn", c->starter.spawn);
    check_arrival(w, SECTION_HOSPITAL, "spawnPoint", c->hospital.spawn);
    check_arrival(w, SECTION_LOBBY, "spawnPoint", c->lobby.spawn);
    check_arrival(w, SECTION_LOBBY, "winnerSpawnPoint", c->lobby.winner_spawn);
    check_arrival(w, SECTION_LOBBY, "loserSpawnPoint", c->lobby.loser_spawn);
    vector_each (spawn, &c->spawns)
        check_spawn(w, spawn);
    check_passages(w->loader);
}

static int smallest_first(const void *a, const void *b, void *table)
{
    const area_definition *first = a;
    const area_definition *second = b;
    int64_t difference = rect_area(first->bounds) - rect_area(second->bounds);
    if (difference)
        return difference < 0 ? -1 : 1;
    return strcmp(symbols_name(table, first->id), symbols_name(table, second->id));
}

void build_places(loader *l)
{
    content *c = l->content;
    world_builder w = {.loader = l, .grid = grid_new()};
    c->grid = l->own->grid = w.grid;
    lay_maps(&w);
    bound_section areas = bind_section(l, SECTION_AREAS, sizeof(area_source), 0);
    for (uint32_t i = 0; i < areas.count; i++) {
        loader_visit(l, SECTION_AREAS, areas.ids[i]);
        lay_area(&w, &((area_source *)areas.items)[i]);
    }
    lay_hall(&w, SECTION_LOBBY, "Duel lobby", &c->lobby);
    lay_hall(&w, SECTION_HOSPITAL, "Hospital", &c->hospital);
    lay_open_country(&w);
    lay_arenas(&w);
    vector_each (placement, &w.placements)
        if (content_object(c, placement->object)->solid)
            grid_hold(w.grid, placement->footprint, FLAG_BLOCKED);

    if (w.areas.count)
        qsort_r(w.areas.items, w.areas.count, sizeof *w.areas.items, smallest_first, c->symbols);
    KEEP_LIST(l, c->areas, w.areas);
    KEEP_LIST(l, c->spawns, w.spawns);
    KEEP_LIST(l, c->placements, w.placements);
    KEEP_LIST(l, c->portals, w.portals);
    KEEP_LIST(l, c->item_spawns, w.item_spawns);
    index_areas(c);
    if (!l->own->excerpt)
        build_passages(l);
    if (ground_is_whole(l))
        check_ground(&w);
}
