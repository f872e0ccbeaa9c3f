/* Graves, ground items and players on land that new content has removed, blocked or cut off. */
#include "game/items/items.h"
#include "game/state/state.h"

#include <stdio.h>

enum {
    NEARBY_TILES = 3,
    REFUGE_TILES = 64, /* about the spawn: room for more items than a world may have */
};

static bool can_be_walked_to(const game *g, tile at)
{
    return flood_has(&g->content->from_spawn, at) && player_can_stand(g, at) && ground_has_room(g, at);
}

/* The nearest tile that will do, or `otherwise`. */
static tile find_place(const game *g, tile centre, int32_t farthest, tile otherwise)
{
    for (int32_t ring = 0; ring <= farthest; ring++)
        for (int32_t z = -ring; z <= ring; z++)
            for (int32_t x = -ring; x <= ring; x += abs(z) == ring ? 1 : 2 * ring)
                if (can_be_walked_to(g, (tile){centre.x + x, centre.z + z}))
                    return (tile){centre.x + x, centre.z + z};
    return otherwise;
}

static bool is_out_of_reach(const game *g, const content *old, tile at)
{
    return !player_can_stand(g, at) ||
           (old && flood_has(&old->from_spawn, at) && !flood_has(&g->content->from_spawn, at));
}

static void audit_move(game *g, const char *action, const char *owner, const entity *e, tile to)
{
    const char *details =
        region_printf(&g->out->memory, "{\"from\":[%d,%d],\"to\":[%d,%d]}", e->at.x, e->at.z, to.x, to.z);
    *vector_push(&g->out->audits) = (audit_event){action, output_text(g, owner), true, details};
}

/* Its owner has to find it, so it gets its whole time again. Gives that owner's account, or 0. */
static uint32_t move_grave(game *g, expiring_entity *each, tile to)
{
    grave_record *record = &((grave *)each->entity)->record;
    audit_move(g, "GRAVE_MOVED", record->name, each->entity, to);
    snprintf(record->message, sizeof record->message,
             "Here lies %s, moved from (%d, %d) when the land changed.", record->name, record->position.x,
             record->position.z);
    record->position = to;
    each->expires_tick = record->expires_tick =
        GREATER(record->expires_tick, g->now + (uint32_t)g->rules->death.grave_ticks);
    return record->account;
}

static uint32_t move_item(game *g, expiring_entity *each, tile to)
{
    ground_record *record = &((ground_item *)each->entity)->record;
    const item_rules *rules = &g->rules->items;
    record->position = to;
    each->expires_tick = record->expires_tick =
        GREATER(record->expires_tick, g->now + (uint32_t)rules->dropped_lasts_ticks);
    /* Whoever stands where it arrives must not get it before its owner can. */
    if (!tick_reached(g, record->public_tick))
        record->public_tick = record->expires_tick + 1;
    return record->owner.account;
}

static int compare_accounts(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void sort_owners(game *g)
{
    uint32_t *owners = g->rescued_owners.items;
    qsort(owners, g->rescued_owners.count, sizeof *owners, compare_accounts);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < g->rescued_owners.count; i++)
        if (owners[i] != owners[kept - 1])
            owners[kept++] = owners[i];
    g->rescued_owners.count = kept;
}

void game_rescue_ground(game *g, const content *old)
{
    tile spawn = g->content->starter.spawn;
    tile refuge = spawn;
    uint32_t items = 0;
    vector_each (each, &g->expiring) {
        entity *e = each->entity;
        if (!is_out_of_reach(g, old, e->at))
            continue;
        if (!ground_has_room(g, refuge) && g->counts[KIND_ITEM] < GAME_GROUND_ITEMS_MAX)
            refuge = find_place(g, spawn, REFUGE_TILES, spawn);
        tile to = find_place(g, e->at, NEARBY_TILES, refuge);
        uint32_t owner = e->kind == KIND_GRAVE ? move_grave(g, each, to) : move_item(g, each, to);
        if (owner)
            *vector_push(&g->rescued_owners) = owner;
        items += e->kind == KIND_ITEM;
        entity_move(g, e, to);
        ground_record_changed(g, e);
    }
    if (g->rescued_owners.count > 0)
        sort_owners(g);
    if (items > 0)
        audit_record(g, "GROUND_ITEMS_MOVED", NULL, true, "{\"stacks\":%u}", items);
}

static bool is_stranded(const game *g, tile at, bool had_way_home)
{
    /* Only an operator can have put it on an island, and there it stays. */
    return !player_can_stand(g, at) || (had_way_home && !flood_has(&g->content->to_spawn, at));
}

static void tell_of_items(game *g, const player *p)
{
    if (g->rescued_owners.count == 0)
        return;
    const uint32_t *owner = bsearch(&p->account, g->rescued_owners.items, g->rescued_owners.count,
                                    sizeof *owner, compare_accounts);
    if (!owner)
        return;
    uint32_t place = (uint32_t)(owner - g->rescued_owners.items);
    vector_remove(&g->rescued_owners, place);
    player_notify(g, p, REFUSAL_ITEMS_MOVED);
}

void player_rescue(game *g, player *p, bool had_way_home)
{
    tell_of_items(g, p);
    if (!is_stranded(g, p->body.at, had_way_home))
        return;
    tile spawn = g->content->starter.spawn;
    if (!p->house)
        audit_move(g, "PLAYER_MOVED", p->name, &p->body, spawn);
    if (p->body.present)
        entity_teleport(g, &p->body, spawn, true);
    else
        p->body.at = spawn;
    player_notify(g, p, REFUSAL_LAND_CHANGED);
    p->save_now = true;
}
