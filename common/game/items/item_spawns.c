/* Items that lie at their spawns and return after they are taken. Such an item is created only as it is
 * taken, so no restart or publish can leave a second one. What is stored is how long its spawn stays empty.
 */
#include "game/items/items.h"
#include "game/state/state.h"

typedef struct {
    ground_item *lying; /* NULL while the spawn is empty */
    bool waits;
} spawn_site;

struct item_spawn_state {
    spawn_site *sites; /* one for each of the content's item spawns */
    /* These outlast a spawn's removal, or two publishes would bring its item back early. */
    VECTOR(spawn_wait) waits;
};

/* Its place among the content's item spawns, or -1. */
static int32_t find_spawn(const content *c, symbol item, tile at)
{
    const item_spawn_definition *all = c->item_spawns.items;
    uint32_t low = 0;
    for (uint32_t high = c->item_spawns.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (tile_compare(all[middle].at, at) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < c->item_spawns.count && tile_equals(all[low].at, at); low++)
        if (all[low].stack.item == item)
            return (int32_t)low;
    return -1;
}

static void lay(game *g, uint32_t place)
{
    const item_spawn_definition *spawn = &g->content->item_spawns.items[place];
    ground_item *item = (ground_item *)entity_create(g, KIND_ITEM, sizeof *item);
    item->record = (ground_record){.stack = spawn->stack, .position = spawn->at};
    item->body.content_id = spawn->stack.item;
    entity_appear(g, &item->body, spawn->at);
    g->item_spawns->sites[place] = (spawn_site){item, false};
}

/* Empties the spawn that a wait is for. New content may have shortened the wait. */
static void hold_empty(game *g, spawn_wait *wait)
{
    int32_t place = find_spawn(g->content, wait->item, wait->at);
    if (place < 0)
        return;
    spawn_site *empty = &g->item_spawns->sites[place];
    if (empty->lying)
        entity_destroy(g, &empty->lying->body);
    *empty = (spawn_site){NULL, true};
    uint32_t longest_ticks = (uint32_t)g->content->item_spawns.items[place].respawn_ticks;
    wait->returns_tick = LESSER(wait->returns_tick, g->now + longest_ticks);
}

static void begin_wait(game *g, spawn_wait wait)
{
    hold_empty(g, &wait);
    *vector_push(&g->item_spawns->waits) = wait;
}

void game_restore_spawn_wait(game *g, spawn_wait wait)
{
    begin_wait(g, wait);
}

refusal item_spawn_check_take(const game *g, const player *p, const ground_item *item)
{
    return exchange_check(g, p, (item_amounts){0}, (item_amounts){&item->record.stack, 1});
}

void item_spawn_take(game *g, player *p, const ground_item *item)
{
    item_amount stack = item->record.stack;
    exchange_apply(g, p, (item_amounts){0}, (item_amounts){&stack, 1});
    ledger_count(g, stack.item, LEDGER_SPAWN, stack.quantity);
    item_move_record(g, MOVE_SPAWN, NULL, p, stack.item, stack.quantity);
    int32_t place = find_spawn(g->content, stack.item, item->body.at);
    assert(place >= 0);
    uint32_t ticks = (uint32_t)g->content->item_spawns.items[place].respawn_ticks;
    spawn_wait wait = {stack.item, item->body.at, g->now + ticks};
    *vector_push(&g->out->spawn_waits) = wait;
    begin_wait(g, wait);
}

void item_spawns_timers_run(game *g)
{
    struct item_spawn_state *s = g->item_spawns;
    for (uint32_t i = s->waits.count; i-- > 0;) {
        spawn_wait wait = s->waits.items[i];
        if (!tick_reached(g, wait.returns_tick))
            continue;
        vector_remove_swap(&s->waits, i);
        int32_t place = find_spawn(g->content, wait.item, wait.at);
        if (place >= 0)
            lay(g, (uint32_t)place);
    }
}

/* An item that the new version still asks for keeps its id. */
static void carry_over(game *g, ground_item *item)
{
    int32_t place = find_spawn(g->content, item->record.stack.item, item->body.at);
    if (place < 0) {
        entity_destroy(g, &item->body);
        return;
    }
    item->record.stack = g->content->item_spawns.items[place].stack;
    entity_changed(g, &item->body, PART_LOOK);
    g->item_spawns->sites[place].lying = item;
}

void item_spawns_reload(game *g, const content *old)
{
    struct item_spawn_state *s = g->item_spawns;
    spawn_site *before = s->sites;
    s->sites = memory_new(g->content->item_spawns.count + 1, sizeof *s->sites);
    for (uint32_t i = 0; old && i < old->item_spawns.count; i++)
        if (before[i].lying)
            carry_over(g, before[i].lying);
    free(before);
    vector_each (wait, &s->waits)
        hold_empty(g, wait);
    for (uint32_t i = 0; i < g->content->item_spawns.count; i++)
        if (!s->sites[i].lying && !s->sites[i].waits)
            lay(g, i);
}

void item_spawns_open(game *g)
{
    g->item_spawns = memory_new(1, sizeof *g->item_spawns);
    item_spawns_reload(g, NULL);
}

void item_spawns_close(game *g)
{
    free(g->item_spawns->sites);
    vector_free(&g->item_spawns->waits);
    free(g->item_spawns);
    g->item_spawns = NULL;
}
