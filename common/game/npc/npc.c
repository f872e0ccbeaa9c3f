/* Spawning, death, respawning, and keeping the population in line with content. */
#include "game/combat/combat.h"
#include "game/effects/effects.h"
#include "game/items/items.h"
#include "game/npc/mind.h"
#include "game/npc/prefetch.h"
#include "grid/step.h"

enum {
    HOME_TRIES = 32,
    /* Beyond what any client sees, so that none ever watches an NPC fall asleep. */
    WAKE_DISTANCE = 32,
};

static void take_definition(game *g, npc *n)
{
    entity *e = &n->body;
    const npc_definition *definition = n->definition = content_npc(g->content, e->content_id);
    int32_t max_hp = definition->levels[SKILL_CONSTITUTION];
    if (!e->dead)
        e->hp = e->hp == e->max_hp ? max_hp : LESSER(e->hp, max_hp);
    e->max_hp = max_hp;
    e->combat_level = definition->level;
    e->shop = n->spawn ? n->spawn->store : definition->store;
    n->patrols = n->spawn && n->spawn->waypoints.count > 0;
    entity_refresh(g, e);
}

static npc *create(game *g, symbol id, const spawn_definition *spawn, rect body)
{
    npc *n = entity_npc(entity_create(g, KIND_NPC, sizeof(npc)));
    n->body.content_id = id;
    n->body.width = n->body.depth = (uint8_t)(body.max_x - body.min_x + 1);
    n->spawn = spawn;
    n->birthplace = n->home = (tile){body.min_x, body.min_z};
    n->place = g->npcs->roster.count;
    vector_push(&g->npcs->roster);
    threat_open(&n->threats);
    take_definition(g, n);
    entity_revive(g, &n->body);
    npc_settle(g, n);
    entity_appear(g, &n->body, n->home);
    return n;
}

entity *npc_spawn(game *g, symbol id, tile at)
{
    const npc_definition *definition = content_npc(g->content, id);
    return definition ? &create(g, id, NULL, rect_footprint(at, definition->size, definition->size))->body
                      : NULL;
}

/* A home is on the same side of any safe border as its spawn point, and outside the arenas. */
static bool suits_as_home(const game *g, const spawn_definition *spawn, rect body)
{
    bool safe = content_area_kind_at(g->content, spawn->at) == AREA_SAFE;
    rect_each (t, body)
        if ((content_area_kind_at(g->content, t) == AREA_SAFE) != safe || content_arena_at(g->content, t))
            return false;
    return step_has_room(g->grid, body);
}

static rect choose_home(game *g, const spawn_definition *spawn)
{
    int32_t size = content_npc(g->content, spawn->npc)->size;
    rect choices = rect_grown(rect_of_tile(spawn->at), spawn->radius);
    rect best = rect_footprint(spawn->at, size, size);
    for (int tries = 0; spawn->radius > 0 && tries < HOME_TRIES; tries++) {
        int32_t x = random_between(&g->random, choices.min_x, choices.max_x);
        int32_t z = random_between(&g->random, choices.min_z, choices.max_z);
        rect body = rect_footprint((tile){x, z}, size, size);
        if (!suits_as_home(g, spawn, body))
            continue;
        best = body;
        if (!grid_has_any(g->grid, body, FLAGS_OCCUPIED))
            break;
    }
    if (suits_as_home(g, spawn, best))
        return best;
    rect_each (t, choices)
        if (suits_as_home(g, spawn, rect_footprint(t, size, size)))
            return rect_footprint(t, size, size);
    return best;
}

static void drop_loot(game *g, const npc *n)
{
    const player *owner = threat_top_damager(g, &n->threats);
    vector_each (drop, &n->definition->drops) {
        if ((int32_t)random_below(&g->random, CHANCE_CERTAIN) >= drop->chance)
            continue;
        int32_t quantity = random_between(&g->random, drop->min_quantity, drop->max_quantity);
        if (quantity > 0)
            ground_create_drop(g, rect_centre(entity_body(&n->body)), (item_amount){drop->item, quantity},
                               owner);
    }
}

void npc_died(game *g, entity *victim)
{
    npc *n = entity_npc(victim);
    drop_loot(g, n);
    npc_settle(g, n);
    *vector_push(&g->npcs->respawns) = (respawn){g->now + (uint32_t)n->definition->respawn_ticks, n};
}

/* A body lies for the tick of its death, so that clients see it fall. */
static void respawn_the_due(game *g)
{
    struct npc_state *s = g->npcs;
    uint32_t waiting = 0;
    vector_each (due, &s->respawns) {
        npc *n = due->npc;
        if (s->respawns.items + s->bodies_cleared <= due)
            entity_vanish(g, &n->body);
        if (!tick_reached(g, due->tick)) {
            s->respawns.items[waiting++] = *due;
            continue;
        }
        n->home = n->birthplace;
        n->next_waypoint = 0;
        entity_revive(g, &n->body);
        npc_settle(g, n);
        entity_appear(g, &n->body, n->home);
        event_public(g, EVENT_RESPAWNED, &n->body, ENTITY_NONE);
    }
    s->respawns.count = s->bodies_cleared = waiting;
}

static rect site_of(const spawn_definition *spawn)
{
    return rect_grown(rect_of_tile(spawn->at), spawn->radius);
}

/* Gives whether the new version still has a place for the NPC. The old version is still alive. */
static bool carry_over(game *g, site_list *sites, npc *n)
{
    entity *e = &n->body;
    const npc_definition *definition = content_npc(g->content, e->content_id);
    bool can_stand = step_has_room(g->grid, npc_body_at(n, n->birthplace)) &&
                     (!e->present || step_has_room(g->grid, entity_body(e)));
    if (!definition || definition->size != e->width || !can_stand)
        return false;
    if (n->spawn) {
        int32_t entry = sites_claim(sites, e->content_id, site_of(n->spawn));
        if (entry == SITE_NONE)
            return false;
        n->spawn = &g->content->spawns.items[entry];
    }
    take_definition(g, n);
    if (e->present)
        entity_changed(g, e, PART_LOOK);
    return true;
}

static void retire_unwanted(game *g, site_list *sites)
{
    struct npc_state *s = g->npcs;
    uint32_t kept = 0;
    vector_each (entry, &s->roster) {
        npc *n = entry->npc;
        if (carry_over(g, sites, n)) {
            n->place = kept;
            s->roster.items[kept++] = *entry;
            continue;
        }
        vector_free(&n->threats);
        entity_destroy(g, &n->body);
    }
    s->roster.count = kept;
    vector_clear(&g->movement.npc_movers);
    for (uint32_t i = s->respawns.count; i-- > 0;) {
        if (s->respawns.items[i].npc->body.destroyed) {
            vector_remove(&s->respawns, i);
            s->bodies_cleared -= i < s->bodies_cleared;
        }
    }
}

void npcs_reload(game *g)
{
    site_list sites = {0};
    for (uint32_t i = 0; i < g->content->spawns.count; i++) {
        const spawn_definition *spawn = &g->content->spawns.items[i];
        *vector_push(&sites) = (site){spawn->npc, site_of(spawn), i, spawn->count};
    }
    sites_sort(&sites);
    retire_unwanted(g, &sites);
    sites_sort_by_place(&sites);
    vector_each (unfilled, &sites) {
        const spawn_definition *spawn = &g->content->spawns.items[unfilled->entry];
        for (; unfilled->room > 0; unfilled->room--)
            create(g, spawn->npc, spawn, choose_home(g, spawn));
    }
    vector_free(&sites);

    int32_t wake_distance = WAKE_DISTANCE;
    vector_each (definition, &g->content->npcs)
        if (definition->aggression != AGGRESSION_PASSIVE)
            wake_distance = GREATER(wake_distance, definition->aggro_range + definition->size);
    prey_reset(&g->npcs->prey, grid_bounds(g->grid), wake_distance);
}

void npcs_open(game *g)
{
    g->npcs = memory_new(1, sizeof(*g->npcs));
    npcs_reload(g);
}

void npcs_close(game *g)
{
    struct npc_state *s = g->npcs;
    vector_each (entry, &s->roster)
        vector_free(&entry->npc->threats);
    vector_free(&s->roster);
    vector_free(&s->thinkers);
    vector_free(&s->mates);
    vector_free(&s->respawns);
    prey_free(&s->prey);
    free(s);
    g->npcs = NULL;
}

/* An idle NPC with no player near is asleep: nothing here so much as reads it. */
static void list_thinkers(struct npc_state *s)
{
    vector_clear(&s->thinkers);
    vector_each (entry, &s->roster)
        if (entry->busy || prey_covers(&s->prey, (tile){entry->x, entry->z}))
            *vector_push(&s->thinkers) = entry->npc;
}

void npcs_think(game *g)
{
    struct npc_state *s = g->npcs;
    respawn_the_due(g);
    prey_update(&s->prey, g);
    list_thinkers(s);
    vector_clear(&g->movement.npc_movers);
    for (uint32_t i = 0; i < s->thinkers.count; i++) {
        prefetch_thinkers_ahead(g, i);
        npc *n = s->thinkers.items[i];
        if (!n->body.present)
            continue;
        npc_think(g, n);
        if (n->has_goal || n->moving || n->body.target != ENTITY_NONE)
            *vector_push(&g->movement.npc_movers) = n;
    }
}
