/* Portals, the teleports and gifts of dialogue, and item spawns: where they let players go, and whether they
 * can be used. */
#include "content/loader/loader.h"

#include "grid/sight.h"

enum {
    PASSAGES_MAX = 4000, /* following them takes time for each pair */
    ITEM_SPAWNS_MAX = 20000,
};

/* A portal, or a response of one spawn's NPC that teleports. */
typedef struct {
    LIST(tile) entrances; /* from which it can be used */
    tile to;
    bool is_portal;
} passage;

typedef VECTOR(passage) passage_list;

static void check_amount(loader *l, const char *name, item_amount stack)
{
    const content *c = l->content;
    bool stackable = content_item(c, stack.item)->stackable;
    int32_t most = stackable ? c->rules.items.max_stack : c->rules.items.inventory_slots;
    if (stack.quantity > most && !l->unreadable[SECTION_RULES])
        loader_fault_in(l, name, "no inventory can hold %d %s, only %d", stack.quantity,
                        symbols_name(c->symbols, stack.item), most);
}

static void check_amounts(loader *l, const char *name, item_amounts stacks)
{
    vector_each (stack, &stacks)
        check_amount(l, name, *stack);
}

void build_response(loader *l, dialogue_response *response, const json_t *source)
{
    response->teleports = json_is_object(json_object_get(source, "teleport"));
    if (response->teleports && (response->next >= 0 || response->effect != DIALOGUE_EFFECT_NONE))
        loader_fault_in(l, "teleport", "ends the dialogue, so it cannot go with a nextNodeId or an effect");
    if (response->once && json_is_true(json_object_get(source, "repeatable")))
        loader_fault_in(l, "repeatable", "cannot be true beside once");
    if (words_have("yes no on off true false", text_at(source, "once")))
        loader_fault_in(l, "once", "expected an id under which characters remember it, such as first_sword");
    check_amounts(l, "give", response->gives);
    check_amounts(l, "take", response->takes);
}

static bool can_arrive(const content *c, tile at)
{
    return grid_is_walkable(c->grid, at) && !content_arena_at(c, at);
}

/* The centre and the ring around a body. They stand for all of the tiles from which it can be used. */
static void find_entrances(loader *l, rect body, passage *out)
{
    const content *c = l->content;
    VECTOR(tile) found = {0};
    rect_each (t, rect_grown(body, 1))
        if ((!rect_contains(body, t) || tile_equals(t, rect_centre(body))) && can_arrive(c, t) &&
            reach_object(c->grid, t, body))
            *vector_push(&found) = t;
    out->entrances.count = found.count;
    out->entrances.items =
        found.count ? region_copy(&l->own->memory, found.items, found.count * sizeof(tile)) : NULL;
    vector_free(&found);
}

static const portal_definition *portal_covering(const content *c, tile at)
{
    vector_each (portal, &c->portals)
        if (rect_contains(portal->footprint, at))
            return portal;
    return NULL;
}

/* Who is sent to a solid portal, as by the other end of a ladder, arrives beside it. */
static tile arrival_at(loader *l, tile to)
{
    const portal_definition *other = can_arrive(l->content, to) ? NULL : portal_covering(l->content, to);
    if (!other)
        return to;
    passage beside;
    find_entrances(l, other->footprint, &beside);
    /* One that shares an edge, if there is any. */
    vector_each (t, &beside.entrances)
        if (reach_spans(rect_of_tile(*t), other->footprint, 1, true))
            return *t;
    return beside.entrances.count ? beside.entrances.items[0] : to;
}

static void add_passage(loader *l, passage_list *all, symbol area, rect body, tile to, bool is_portal)
{
    if (all->count == PASSAGES_MAX) {
        loader_visit(l, SECTION_AREAS, symbols_name(l->content->symbols, area));
        loader_fault(l, "takes the world past its limit of %d portals and teleports", PASSAGES_MAX);
    }
    passage *added = vector_push(all);
    *added = (passage){.to = to, .is_portal = is_portal};
    find_entrances(l, body, added);
}

static void add_teleports(loader *l, passage_list *all, const spawn_definition *spawn)
{
    const npc_definition *npc = content_npc(l->content, spawn->npc);
    rect body = rect_footprint(spawn->at, npc->size, npc->size);
    vector_each (node, &npc->dialogue)
        vector_each (response, &node->responses)
            if (response->teleports && all->count <= PASSAGES_MAX)
                add_passage(l, all, spawn->area, body, response->teleport, false);
}

static bool any_entrance_in(const flood *f, const passage *way)
{
    vector_each (t, &way->entrances)
        if (flood_has(f, *t))
            return true;
    return false;
}

typedef enum {
    OUTWARDS, /* where one can get from the start */
    INWARDS   /* from where one can get to it */
} heading;

/* Spreads a flood through the passages, until none leads any farther. */
static void follow(const content *c, const passage_list *all, heading way, bool portals_only, flood *f)
{
    bool *used = memory_new(all->count + 1, sizeof *used);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0; i < all->count; i++) {
            const passage *each = &all->items[i];
            if (used[i] || (portals_only && !each->is_portal) ||
                !(way == OUTWARDS ? any_entrance_in(f, each) : flood_has(f, each->to)))
                continue;
            used[i] = grew = true;
            if (way == OUTWARDS)
                flood_spread(f, c->grid, each->to);
            for (uint32_t j = 0; way == INWARDS && j < each->entrances.count; j++)
                flood_spread(f, c->grid, each->entrances.items[j]);
        }
    }
    free(used);
}

/* `on_foot` is what can be walked to from the start. */
static flood reach(const content *c, const passage_list *all, const flood *on_foot, heading way,
                   bool portals_only)
{
    flood f = flood_overlap(on_foot, on_foot);
    follow(c, all, way, portals_only, &f);
    return f;
}

static void find_reach(content *c, const passage_list *all)
{
    flood on_foot = flood_from(c->grid, c->lobby.spawn);
    flood out = reach(c, all, &on_foot, OUTWARDS, true);
    flood back = reach(c, all, &on_foot, INWARDS, true);
    c->joined_to_lobby = flood_overlap(&out, &back);
    flood_free(&out);
    flood_free(&back);
    if (!flood_has(&on_foot, c->starter.spawn)) {
        flood_free(&on_foot);
        on_foot = flood_from(c->grid, c->starter.spawn);
    }
    c->from_spawn = reach(c, all, &on_foot, OUTWARDS, false);
    c->to_spawn = reach(c, all, &on_foot, INWARDS, false);
    flood_free(&on_foot);
}

static int portals_in_order(const void *a, const void *b)
{
    return tile_compare(rect_corner(((const portal_definition *)a)->footprint),
                        rect_corner(((const portal_definition *)b)->footprint));
}

static int item_spawns_in_order(const void *a, const void *b, void *table)
{
    const item_spawn_definition *first = a;
    const item_spawn_definition *second = b;
    int order = tile_compare(first->at, second->at);
    return order ? order
                 : strcmp(symbols_name(table, first->stack.item), symbols_name(table, second->stack.item));
}

void build_passages(loader *l)
{
    content *c = l->content;
    portal_definition *portals = (portal_definition *)c->portals.items;
    if (portals)
        qsort(portals, c->portals.count, sizeof *portals, portals_in_order);
    if (c->item_spawns.items)
        qsort_r((void *)c->item_spawns.items, c->item_spawns.count, sizeof *c->item_spawns.items,
                item_spawns_in_order, c->symbols);
    passage_list all = {0};
    for (uint32_t i = 0; portals && i < c->portals.count && all.count <= PASSAGES_MAX; i++) {
        portals[i].to = arrival_at(l, portals[i].to);
        add_passage(l, &all, portals[i].area, portals[i].footprint, portals[i].to, true);
    }
    vector_each (spawn, &c->spawns)
        add_teleports(l, &all, spawn);
    find_reach(c, &all);
    vector_free(&all);
}

/* `what` begins the sentence: "the ladder at (1, 2)". */
static void check_destination(loader *l, const char *what, tile to)
{
    const content *c = l->content;
    if (!grid_is_walkable(c->grid, to))
        loader_fault(l, "%s leads to (%d, %d), where nobody can stand: it is blocked, or outside the world",
                     what, to.x, to.z);
    else if (content_arena_at(c, to))
        loader_fault(l, "%s leads to (%d, %d), which is inside an arena", what, to.x, to.z);
    else if (flood_has(&c->from_spawn, to) && !flood_has(&c->to_spawn, to))
        loader_note(l, "%s leads to (%d, %d), from where there is no way back to the starter's spawn", what,
                    to.x, to.z);
}

/* Points findings at the area, and names the thing for them. */
static const char *visit_thing(loader *l, symbol area, symbol id, tile at)
{
    const symbols *names = l->content->symbols;
    loader_visit(l, SECTION_AREAS, symbols_name(names, area));
    return region_printf(&l->own->memory, "the %s at (%d, %d)", symbols_name(names, id), at.x, at.z);
}

static void check_place(loader *l, const char *what, rect body)
{
    const content *c = l->content;
    passage way;
    find_entrances(l, body, &way);
    if (!grid_contains(c->grid, rect_centre(body)))
        loader_fault(l, "%s is outside the world", what);
    else if (content_arena_at(c, rect_centre(body)))
        loader_fault(l, "%s is inside an arena", what);
    else if (!any_entrance_in(&c->from_spawn, &way))
        loader_note(l, "no route, portal or teleport leads from the starter's spawn to %s", what);
}

static void check_portals(loader *l)
{
    const content *c = l->content;
    vector_each (portal, &c->portals) {
        const char *what = visit_thing(l, portal->area, portal->object, rect_centre(portal->footprint));
        if (portal > c->portals.items && portals_in_order(portal - 1, portal) == 0)
            loader_fault(l, "%s stands on another portal; one with twoWay makes both ends", what);
        check_place(l, what, portal->footprint);
        check_destination(l, what, portal->to);
    }
}

static void check_item_spawns(loader *l)
{
    const content *c = l->content;
    for (uint32_t i = 0; i < c->item_spawns.count; i++) {
        const item_spawn_definition *spawn = &c->item_spawns.items[i];
        const char *what = visit_thing(l, spawn->area, spawn->stack.item, spawn->at);
        if (i == ITEM_SPAWNS_MAX) {
            loader_fault(l, "takes the world past its limit of %d item spawns", ITEM_SPAWNS_MAX);
            return;
        }
        if (i > 0 && spawn->stack.item && item_spawns_in_order(spawn - 1, spawn, c->symbols) == 0)
            loader_fault(l, "%s is there twice; give one of them a quantity instead", what);
        check_amount(l, "itemSpawns", spawn->stack);
        check_place(l, what, rect_of_tile(spawn->at));
    }
}

void check_passages(loader *l)
{
    check_portals(l);
    check_item_spawns(l);
    vector_each (npc, &l->content->npcs)
        vector_each (node, &npc->dialogue)
            vector_each (response, &node->responses) {
                if (!response->teleports)
                    continue;
                loader_visit(l, SECTION_NPCS, symbols_name(l->content->symbols, npc->id));
                check_destination(l, region_printf(&l->own->memory, "a teleport in node %s", node->id),
                                  response->teleport);
            }
}
