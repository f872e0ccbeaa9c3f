#include "game/objects/objects.h"
#include "game/state/state.h"

typedef struct {
    entity body;
    bool from_content;
    bool depleted;
    uint32_t returns_tick;
} object;

/* A placement that an operator has removed. */
typedef struct {
    symbol id;
    rect footprint;
} removal;

struct object_state {
    VECTOR(object *) all;
    VECTOR(object *) depleted;
    VECTOR(removal) removals;
};

static object *object_find(const game *g, entity_id id)
{
    entity *e = entity_find(g, id);
    return e && e->kind == KIND_OBJECT ? (object *)e : NULL;
}

bool object_is_depleted(const entity *e)
{
    return e && e->kind == KIND_OBJECT && ((const object *)e)->depleted;
}

static void set_solid(game *g, symbol id, rect footprint, bool solid)
{
    if (content_object(g->content, id)->solid)
        (solid ? grid_hold : grid_release)(g->grid, footprint, FLAG_BLOCKED);
}

static object *create(game *g, symbol id, rect footprint)
{
    object *o = (object *)entity_create(g, KIND_OBJECT, sizeof(object));
    o->body.content_id = id;
    o->body.width = (uint8_t)LESSER(footprint.max_x - footprint.min_x + 1, UINT8_MAX);
    o->body.depth = (uint8_t)LESSER(footprint.max_z - footprint.min_z + 1, UINT8_MAX);
    entity_appear(g, &o->body, (tile){footprint.min_x, footprint.min_z});
    *vector_push(&g->objects->all) = o;
    return o;
}

static void destroy(game *g, uint32_t index)
{
    struct object_state *s = g->objects;
    object *o = s->all.items[index];
    for (uint32_t i = s->depleted.count; o->depleted && i-- > 0;)
        if (s->depleted.items[i] == o)
            vector_remove(&s->depleted, i);
    vector_remove_swap(&s->all, index);
    entity_destroy(g, &o->body);
}

entity *object_place(game *g, symbol id, tile at)
{
    const object_definition *definition = content_object(g->content, id);
    if (!definition)
        return NULL;
    object *o = create(g, id, rect_footprint(at, definition->width, definition->depth));
    set_solid(g, id, entity_body(&o->body), true);
    return &o->body;
}

refusal game_place_object(game *g, symbol id, tile centre, entity_id *placed)
{
    const object_definition *definition = content_object(g->content, id);
    if (!definition)
        return REFUSAL_UNKNOWN_OBJECT;
    centre = tile_clamped(centre.x, centre.z);
    rect footprint = rect_footprint(centre, definition->width, definition->depth);
    rect_each (t, footprint)
        if (!grid_contains(g->grid, t) || content_arena_at(g->content, t))
            return REFUSAL_NO_ROOM;
    if (definition->solid && grid_has_any(g->grid, footprint, FLAGS_OCCUPIED))
        return REFUSAL_NO_ROOM;
    entity_id new_id = object_place(g, id, centre)->id;
    if (placed)
        *placed = new_id;
    return ACCEPTED;
}

refusal game_deplete_object(game *g, entity_id id)
{
    object *o = object_find(g, id);
    if (!o)
        return entity_find(g, id) ? REFUSAL_WRONG_TARGET : REFUSAL_UNKNOWN_TARGET;
    const object_definition *definition = content_object(g->content, o->body.content_id);
    if (definition->use != OBJECT_RESOURCE || o->depleted)
        return REFUSAL_WRONG_TARGET;
    o->depleted = true;
    o->returns_tick = g->now + (uint32_t)definition->respawn_ticks;
    *vector_push(&g->objects->depleted) = o;
    entity_changed(g, &o->body, PART_LOOK);
    return ACCEPTED;
}

refusal game_remove_object(game *g, entity_id id)
{
    object *o = object_find(g, id);
    if (!o)
        return entity_find(g, id) ? REFUSAL_WRONG_TARGET : REFUSAL_UNKNOWN_TARGET;
    set_solid(g, o->body.content_id, entity_body(&o->body), false);
    if (o->from_content)
        *vector_push(&g->objects->removals) = (removal){o->body.content_id, entity_body(&o->body)};
    uint32_t index = 0;
    while (g->objects->all.items[index] != o)
        index++;
    destroy(g, index);
    return ACCEPTED;
}

void objects_timers_run(game *g)
{
    struct object_state *s = g->objects;
    for (uint32_t i = s->depleted.count; i-- > 0;) {
        object *o = s->depleted.items[i];
        if (!tick_reached(g, o->returns_tick))
            continue;
        o->depleted = false;
        entity_changed(g, &o->body, PART_LOOK);
        vector_remove_swap(&s->depleted, i);
    }
}

/* Gives whether the object belongs in the new version. The new grid holds only the content's own placements.
 */
static bool carry_over(game *g, site_list *sites, object *o)
{
    symbol id = o->body.content_id;
    if (o->from_content)
        return sites_claim(sites, id, entity_body(&o->body)) != SITE_NONE;
    if (content_object(g->content, id))
        set_solid(g, id, entity_body(&o->body), true);
    return content_object(g->content, id) != NULL;
}

void objects_reload(game *g)
{
    struct object_state *s = g->objects;
    site_list sites = {0};
    for (uint32_t i = 0; i < g->content->placements.count; i++) {
        const placement_definition *placement = &g->content->placements.items[i];
        *vector_push(&sites) = (site){placement->object, placement->footprint, i, 1};
    }
    sites_sort(&sites);
    for (uint32_t i = s->all.count; i-- > 0;) {
        if (carry_over(g, &sites, s->all.items[i]))
            entity_changed(g, &s->all.items[i]->body, PART_LOOK);
        else
            destroy(g, i);
    }
    for (uint32_t i = s->removals.count; i-- > 0;) {
        removal r = s->removals.items[i];
        if (sites_claim(&sites, r.id, r.footprint) != SITE_NONE)
            set_solid(g, r.id, r.footprint, false);
        else
            vector_remove_swap(&s->removals, i);
    }
    sites_sort_by_place(&sites);
    vector_each (unclaimed, &sites)
        if (unclaimed->room > 0)
            create(g, unclaimed->id, unclaimed->where)->from_content = true;
    vector_free(&sites);
}

void objects_open(game *g)
{
    g->objects = memory_new(1, sizeof(*g->objects));
    objects_reload(g);
}

void objects_close(game *g)
{
    vector_free(&g->objects->all);
    vector_free(&g->objects->depleted);
    vector_free(&g->objects->removals);
    free(g->objects);
    g->objects = NULL;
}
