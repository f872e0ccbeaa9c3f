/* Entities coming, going and moving: their ids, their memory, the zone index and the tiles that they hold. */
#include "game/state/private.h"

#include <strings.h>

enum {
    /* A slot waits behind this many others before it is used again, so an id repeats only after about a
     * million entities have come and gone. */
    SLOTS_RESTING = 1024,
    /* The zone index wraps around at this many zones, so its size does not depend on the world's. A search
     * has to pass over the entities of each zone that shares its list. */
    ZONE_PERIOD = 512,
    /* The counts of ground items wrap sooner. This one is a rule: see zone_has_fewer_items(). */
    ITEM_COUNT_PERIOD = 128,
};

void entities_open(game *g)
{
    if (g->is_fight)
        return;
    g->zones = memory_new((size_t)ZONE_PERIOD * ZONE_PERIOD * KIND_COUNT, sizeof(entity *));
    g->zone_items = memory_new((size_t)ITEM_COUNT_PERIOD * ITEM_COUNT_PERIOD, sizeof *g->zone_items);
    vector_push(&g->slots); /* slot 0 stays empty, so that no id is ENTITY_NONE */
}

static void player_release(player *p)
{
    character_free(&p->character);
    vector_free(&p->assailants);
    free(p->lock);
    p->lock = NULL;
}

static void entity_release(entity *e)
{
    if (e->kind == KIND_PLAYER)
        player_release((player *)e);
}

static void release_list(entity_list *list)
{
    vector_each (e, list)
        entity_release(*e);
    vector_free(list);
}

void entities_close(game *g)
{
    vector_each (p, &g->players)
        player_release(*p);
    release_list(&g->gone);
    release_list(&g->gone_before);
    for (entity_kind kind = 0; kind < KIND_COUNT; kind++)
        pool_free(&g->pools[kind]);
    vector_free(&g->players);
    vector_free(&g->slots);
    free((void *)g->zones);
    free(g->zone_items);
}

void entities_recycle(game *g)
{
    vector_each (e, &g->gone_before) {
        entity_release(*e);
        pool_give_back(&g->pools[(*e)->kind], *e);
    }
    vector_clear(&g->gone_before);
}

static entity *allocate(game *g, entity_kind kind, size_t size)
{
    assert(size >= sizeof(entity));
    entity *e = pool_take(&g->pools[kind], size);
    e->kind = (uint8_t)kind;
    e->width = e->depth = 1;
    g->counts[kind]++;
    return e;
}

static entity_slot *take_slot(game *g)
{
    if (g->free_slots <= SLOTS_RESTING) {
        assert(g->slots.count <= ENTITY_SLOT_MASK);
        entity_slot *slot = vector_push(&g->slots);
        slot->id = g->slots.count - 1;
        return slot;
    }
    entity_slot *slot = &g->slots.items[g->first_free_slot];
    g->first_free_slot = slot->next_free;
    g->free_slots--;
    slot->id += 1U << ENTITY_SLOT_BITS;
    return slot;
}

static void give_back_slot(game *g, uint32_t index)
{
    g->slots.items[index].entity = NULL;
    if (g->free_slots++ == 0)
        g->first_free_slot = index;
    else
        g->slots.items[g->last_free_slot].next_free = index;
    g->last_free_slot = index;
}

entity *entity_create(game *g, entity_kind kind, size_t size)
{
    assert(!g->is_fight);
    entity_slot *slot = take_slot(g);
    slot->entity = allocate(g, kind, size);
    slot->entity->id = slot->id;
    return slot->entity;
}

static item_list list_copy(const item_list *list)
{
    if (list->count == 0)
        return (item_list){0};
    return (item_list){memory_copy(list->items, list->count * sizeof *list->items), list->count, list->count};
}

player *player_create(game *g, entity_id id, const char *name, const character *ch)
{
    assert(g->is_fight ? id != ENTITY_NONE && !entity_find(g, id) : id == ENTITY_NONE);
    player *p =
        (player *)(id ? allocate(g, KIND_PLAYER, sizeof *p) : entity_create(g, KIND_PLAYER, sizeof *p));
    if (id)
        p->body.id = id;
    p->game = g;
    text_copy(p->name, sizeof p->name, name);
    p->character = *ch;
    p->character.bank = list_copy(&ch->bank);
    p->character.claims = list_copy(&ch->claims);
    memset(&p->character.chosen_once, 0, sizeof p->character.chosen_once);
    vector_each (chosen, &ch->chosen_once)
        *vector_push(&p->character.chosen_once) = *chosen;
    p->regenerate_tick = g->now + (uint32_t)g->rules->combat.regeneration_ticks;
    p->body.hp = GREATER(ch->hp, 1);
    p->body.list_index = g->players.count;
    *vector_push(&g->players) = p;
    return p;
}

static size_t zone_cell(tile zone, uint32_t period)
{
    return (size_t)((uint32_t)zone.z % period) * period + (uint32_t)zone.x % period;
}

static entity **zone_head(const game *g, tile zone, entity_kind kind)
{
    return &g->zones[(size_t)kind * ZONE_PERIOD * ZONE_PERIOD + zone_cell(zone, ZONE_PERIOD)];
}

static uint32_t *item_count_of(const game *g, tile zone)
{
    return &g->zone_items[zone_cell(zone, ITEM_COUNT_PERIOD)];
}

bool zone_has_fewer_items(const game *g, tile zone, uint32_t limit)
{
    return g->most_zone_items < limit || *item_count_of(g, zone) < limit;
}

static entity *first_within(entity *e, tile zone)
{
    while (e && !tile_equals(zone_of(e->at), zone))
        e = e->zone_next;
    return e;
}

entity *zone_first(const game *g, tile zone, entity_kind kind)
{
    return g->is_fight ? NULL : first_within(*zone_head(g, zone, kind), zone);
}

entity *zone_next(const entity *e)
{
    return first_within(e->zone_next, zone_of(e->at));
}

void zones_prefetch(const game *g, rect zones, entity_kind kind)
{
    rect_each (zone, zones)
        prefetch_neighbour(*zone_head(g, zone, kind));
    PREFETCH_KEEP_CALLS();
}

static void zone_link(game *g, entity *e)
{
    entity **head = zone_head(g, zone_of(e->at), e->kind);
    e->zone_previous = NULL;
    e->zone_next = *head;
    if (*head)
        (*head)->zone_previous = e;
    *head = e;
    if (e->kind != KIND_ITEM)
        return;
    uint32_t count = ++*item_count_of(g, zone_of(e->at));
    g->most_zone_items = GREATER(g->most_zone_items, count);
}

static void zone_unlink(game *g, entity *e)
{
    if (e->zone_next)
        e->zone_next->zone_previous = e->zone_previous;
    if (e->zone_previous)
        e->zone_previous->zone_next = e->zone_next;
    else
        *zone_head(g, zone_of(e->at), e->kind) = e->zone_next;
    e->zone_next = e->zone_previous = NULL;
    if (e->kind == KIND_ITEM)
        --*item_count_of(g, zone_of(e->at));
}

void entity_occupy(game *g, entity *e, bool occupies)
{
    static const uint32_t flags[KIND_COUNT] = {
        [KIND_PLAYER] = FLAG_OCCUPIED_PLAYER, [KIND_NPC] = FLAG_OCCUPIED_NPC};
    uint32_t wanted = occupies ? flags[e->kind] : 0;
    if (wanted == e->occupancy)
        return;
    /* A fight's grid would seldom be in the cache, and walking.c can as well ask its two players. */
    if (wanted && !g->is_fight)
        grid_occupy(g->grid, entity_body(e), wanted);
    else if (!g->is_fight)
        grid_vacate(g->grid, entity_body(e), e->occupancy);
    e->occupancy = (uint16_t)wanted;
}

static void find_area(const game *g, entity *e)
{
    e->area = (uint8_t)area_at(g, e->at);
}

void entity_appear(game *g, entity *e, tile at)
{
    assert(!e->present && !e->destroyed);
    entity_changed(g, e, e->kind == KIND_PLAYER ? PART_ALL : PART_LOOK);
    e->present = true;
    e->at = at;
    find_area(g, e);
    entity_occupy(g, e, !e->dead);
    if (!g->is_fight)
        zone_link(g, e);
}

void entity_vanish(game *g, entity *e)
{
    if (!e->present)
        return;
    entity_changed(g, e, PART_LOOK);
    entity_occupy(g, e, false);
    if (!g->is_fight)
        zone_unlink(g, e);
    e->present = false;
}

void entity_destroy(game *g, entity *e)
{
    assert(!e->destroyed);
    entity_vanish(g, e);
    if (e->awake)
        npc_sleep(g, e);
    e->destroyed = true;
    g->counts[e->kind]--;
    if (!g->is_fight)
        give_back_slot(g, e->id & ENTITY_SLOT_MASK);
    *vector_push(&g->gone) = e;
}

void entity_move(game *g, entity *e, tile to)
{
    assert(e->present);
    if (tile_equals(e->at, to))
        return;
    entity_changed(g, e, PART_LOOK);
    bool occupies = e->occupancy != 0;
    bool changes_zone = !g->is_fight && !tile_equals(zone_of(e->at), zone_of(to));
    entity_occupy(g, e, false);
    if (changes_zone)
        zone_unlink(g, e);
    e->at = to;
    if (changes_zone)
        zone_link(g, e);
    entity_occupy(g, e, occupies);
    find_area(g, e);
}

void entities_reload(game *g)
{
    vector_each (slot, &g->slots) {
        entity *e = slot->entity;
        if (!e)
            continue;
        e->sight = (sight_cache){0};
        if (!e->present)
            continue;
        if (e->occupancy)
            grid_occupy(g->grid, entity_body(e), e->occupancy);
        find_area(g, e);
    }
}

player *player_named_by(const game *g, const command *c)
{
    if (c->target || !c->text)
        return player_find_even_away(g, c->target);
    vector_each (p, &g->players)
        if (strcasecmp((*p)->name, c->text) == 0)
            return *p;
    return NULL;
}

const char *entity_name(const game *g, const entity *e)
{
    if (e->kind == KIND_PLAYER)
        return as_player(e)->name;
    if (e->kind == KIND_GRAVE)
        return as_grave(e)->record.name;
    const content_meaning *meaning = content_meaning_of(g->content, e->content_id);
    if (e->kind == KIND_NPC && meaning->npc)
        return meaning->npc->name;
    if (e->kind == KIND_OBJECT && meaning->object)
        return meaning->object->name;
    if (e->kind == KIND_ITEM && meaning->item)
        return meaning->item->name;
    return symbols_name(g->content->symbols, e->content_id);
}
