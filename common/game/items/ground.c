/* Items on the ground and graves: laying, taking and expiry. */
#include "game/items/items.h"
#include "game/state/state.h"

#include <stdio.h>

void ground_record_changed(game *g, entity *e)
{
    entity_changed(g, e, PART_LOOK | PART_INVENTORY);
}

static void lay(game *g, entity *e, tile at, uint32_t expires_tick, uint64_t key)
{
    g->next_key = GREATER(g->next_key, key + 1);
    e->list_index = g->expiring.count;
    *vector_push(&g->expiring) = (expiring_entity){expires_tick, e};
    entity_appear(g, e, at);
}

static void clear_away(game *g, entity *e)
{
    g->expiring.items[g->expiring.count - 1].entity->list_index = e->list_index;
    vector_remove_swap(&g->expiring, e->list_index);
    ground_record_changed(g, e);
    entity_destroy(g, e);
}

static entity *place_item(game *g, const ground_record *record)
{
    assert(record->stack.quantity > 0);
    ground_item *item = (ground_item *)entity_create(g, KIND_ITEM, sizeof *item);
    item->record = *record;
    item->body.content_id = record->stack.item;
    lay(g, &item->body, record->position, record->expires_tick, record->key);
    return &item->body;
}

static entity *place_grave(game *g, const grave_record *record)
{
    assert(record->contents.count > 0);
    grave *tomb = (grave *)entity_create(g, KIND_GRAVE, sizeof *tomb);
    tomb->record = *record;
    lay(g, &tomb->body, record->position, record->expires_tick, record->key);
    return &tomb->body;
}

void game_restore_ground_item(game *g, const ground_record *record)
{
    place_item(g, record);
}

void game_restore_grave(game *g, const grave_record *record)
{
    place_grave(g, record);
}

static void lay_stack(game *g, tile at, item_amount stack, item_owner owner, uint32_t source,
                      int32_t owned_ticks, int32_t lasts_ticks)
{
    ground_record record = {.key = g->next_key,
                            .stack = stack,
                            .position = at,
                            .owner = owner,
                            .source = source,
                            .public_tick =
                                owner.account && owned_ticks > 0 ? g->now + (uint32_t)owned_ticks : 0,
                            .expires_tick = g->now + (uint32_t)lasts_ticks};
    ground_record_changed(g, place_item(g, &record));
}

void ground_lay(game *g, item_move loss, item_owner owner, int32_t owned_ticks, int32_t lasts_ticks)
{
    assert(loss.to == HOLDER_GROUND);
    loss.key = g->next_key;
    item_move_add(g, loss);
    lay_stack(g, loss.at, (item_amount){loss.item, (int32_t)loss.quantity}, owner, loss.account, owned_ticks,
              lasts_ticks);
}

/* The line that tells the player who dropped or lost a ground item what became of it. */
static item_move fate_of(const ground_record *record, move_reason reason, item_holder to, int64_t quantity)
{
    return (item_move){.account = record->source,
                       .reason = reason,
                       .from = HOLDER_GROUND,
                       .to = to,
                       .item = record->stack.item,
                       .quantity = quantity,
                       .at = record->position,
                       .key = record->key};
}

static void record_pick_up(game *g, const ground_record *record, const player *p, int64_t quantity)
{
    item_move taking = fate_of(record, MOVE_PICK_UP, HOLDER_PLAYER, quantity);
    taking.account = player_as_owner(p).account;
    if (record->source != p->account) {
        taking.other = record->source;
        item_move losing = fate_of(record, MOVE_PICK_UP, HOLDER_OTHER, quantity);
        losing.other = p->account;
        item_move_add(g, losing);
    }
    item_move_add(g, taking);
}

static item_move grave_move(const grave_record *record, move_reason reason, item_holder from, item_holder to,
                            item_amount stack)
{
    return (item_move){.account = record->account,
                       .reason = reason,
                       .from = from,
                       .to = to,
                       .item = stack.item,
                       .quantity = stack.quantity,
                       .at = record->position,
                       .key = record->key};
}

uint32_t ground_public_tick(const game *g, const ground_record *record)
{
    bool is_bound = record->owner.account && !content_item(g->content, record->stack.item)->tradeable;
    return is_bound ? record->expires_tick + 1 : record->public_tick;
}

void ground_reload(game *g, const content *old)
{
    vector_each (each, &g->expiring) {
        symbol item = each->entity->content_id;
        if (content_item(old, item)->tradeable != content_item(g->content, item)->tradeable)
            entity_changed(g, each->entity, PART_LOOK);
    }
}

bool ground_has_room(const game *g, tile at)
{
    return zone_has_fewer_items(g, zone_of(at), GAME_ZONE_ITEMS_MAX) &&
           g->counts[KIND_ITEM] < GAME_GROUND_ITEMS_MAX;
}

void ground_create_drop(game *g, tile at, item_amount stack, const player *owner)
{
    if (stack.quantity <= 0 || !ground_has_room(g, at))
        return;
    ledger_count(g, stack.item, LEDGER_DROP, stack.quantity);
    lay_stack(g, at, stack, player_as_owner(owner), 0, g->rules->npcs.drop_owned_ticks,
              g->rules->npcs.drop_lasts_ticks);
}

uint64_t grave_dig(game *g, const player *owner, const item_pile *contents, const char *killed_by)
{
    grave_record record = {
        .key = g->next_key,
        .account = owner->account,
        .position = owner->body.at,
        .expires_tick = g->now + (uint32_t)g->rules->death.grave_ticks,
        .contents = *contents,
    };
    memcpy(record.name, owner->name, sizeof record.name);
    snprintf(record.message, sizeof record.message, "Here lies %s, slain by %s.", owner->name, killed_by);
    ground_record_changed(g, place_grave(g, &record));
    for (uint32_t i = 0; i < contents->count; i++)
        item_move_add(g, grave_move(&record, MOVE_DEATH, HOLDER_PLAYER, HOLDER_GRAVE, contents->items[i]));
    return record.key;
}

static void expire(game *g, entity *e)
{
    if (e->kind == KIND_ITEM) {
        ground_record *record = &((ground_item *)e)->record;
        item_amount *stack = &record->stack;
        item_move_add(g, fate_of(record, MOVE_EXPIRY, HOLDER_WORLD, stack->quantity));
        ledger_count(g, stack->item, LEDGER_EXPIRED, -(int64_t)stack->quantity);
        stack->quantity = 0;
    } else {
        grave_record *record = &((grave *)e)->record;
        item_pile *contents = &record->contents;
        item_owner owner = {.account = record->account};
        memcpy(owner.name, record->name, sizeof owner.name);
        for (uint32_t i = 0; i < contents->count; i++)
            ground_lay(g, grave_move(record, MOVE_EXPIRY, HOLDER_GRAVE, HOLDER_GROUND, contents->items[i]),
                       owner, 0, g->rules->death.grave_spill_ticks);
        contents->count = 0;
    }
    clear_away(g, e);
}

void game_expire_belongings(game *g, uint32_t account)
{
    /* Graves go first, since they spill onto the ground. */
    for (uint32_t i = g->expiring.count; i-- > 0;) {
        const grave *tomb = as_grave(g->expiring.items[i].entity);
        if (tomb && tomb->record.account == account)
            expire(g, g->expiring.items[i].entity);
    }
    for (uint32_t i = g->expiring.count; account && i-- > 0;) {
        const ground_item *item = as_ground_item(g->expiring.items[i].entity);
        if (item && item->record.owner.account == account)
            expire(g, g->expiring.items[i].entity);
    }
}

void ground_timers_run(game *g)
{
    for (uint32_t i = g->expiring.count; i-- > 0;)
        if (g->expiring.items[i].expires_tick <= g->now)
            expire(g, g->expiring.items[i].entity);
}

refusal drop_check(const game *g, const player *p, const command *c)
{
    refusal why = inventory_check_holds(g, p, c->item, c->quantity);
    if (why != ACCEPTED)
        return why;
    if (c->quantity > INT32_MAX)
        return REFUSAL_STACK_FULL;
    return ground_has_room(g, p->body.at) ? ACCEPTED : REFUSAL_GROUND_FULL;
}

void drop_apply(game *g, player *p, const command *c)
{
    const item_rules *rules = &g->rules->items;
    int64_t wanted =
        c->quantity ? (int64_t)c->quantity : p->character.inventory[inventory_find(p, c->item)].quantity;
    int64_t dropped = inventory_take(g, p, c->item, wanted);
    ground_lay(g, item_move_of(p, MOVE_DROP, HOLDER_PLAYER, HOLDER_GROUND, c->item, dropped),
               player_as_owner(p), rules->dropped_owned_ticks, rules->dropped_lasts_ticks);
}

refusal pick_up_check(const game *g, const player *p, const command *c)
{
    const entity *target = entity_find(g, c->target);
    const ground_item *item = as_ground_item(target);
    if (!item)
        return target ? REFUSAL_WRONG_TARGET : REFUSAL_UNKNOWN_TARGET;
    if (ground_item_is_spawned(item))
        return item_spawn_check_take(g, p, item);
    const ground_record *record = &item->record;
    if (record->owner.account != p->account && !tick_reached(g, ground_public_tick(g, record)))
        return REFUSAL_NOT_YOURS;
    return inventory_check_room(g, p, record->stack.item);
}

void pick_up_apply(game *g, player *p, const command *c)
{
    ground_item *item = (ground_item *)entity_find(g, c->target);
    if (ground_item_is_spawned(item)) {
        item_spawn_take(g, p, item);
        return;
    }
    item_amount *stack = &item->record.stack;
    int64_t taken = inventory_add(g, p, stack->item, stack->quantity);
    record_pick_up(g, &item->record, p, taken);
    stack->quantity -= (int32_t)taken;
    if (stack->quantity == 0)
        clear_away(g, &item->body);
    else
        ground_record_changed(g, &item->body);
}

void grave_show(game *g, const grave *tomb, const player *p)
{
    const item_pile *contents = &tomb->record.contents;
    const item_amount *copy = region_copy(&g->out->memory, contents->items, contents->count * sizeof *copy);
    event *e = event_public(g, EVENT_CORPSE_LOOT, &tomb->body, p->body.id);
    e->recipient = p->body.id;
    e->items = (item_amounts){copy, contents->count};
}

static bool is_wanted(const command *c, const item_amount *stack)
{
    return c->item == SYMBOL_NONE || c->item == stack->item;
}

refusal loot_check(const game *g, const player *p, const command *c)
{
    const entity *target = entity_find(g, c->target);
    const grave *tomb = as_grave(target);
    if (!tomb)
        return target ? REFUSAL_WRONG_TARGET : REFUSAL_UNKNOWN_TARGET;
    if (tomb->record.account != p->account)
        return REFUSAL_NOT_YOURS;
    const item_pile *contents = &tomb->record.contents;
    int64_t held = 0;
    refusal why = item_missing(g, c->item, REFUSAL_NOT_IN_GRAVE);
    for (const item_amount *stack = contents->items; stack < contents->items + contents->count; stack++) {
        if (!is_wanted(c, stack))
            continue;
        held += stack->quantity;
        if (why != ACCEPTED)
            why = inventory_check_room(g, p, stack->item);
    }
    return c->item != SYMBOL_NONE && held > 0 && held < c->quantity ? REFUSAL_NOT_ENOUGH : why;
}

void loot_apply(game *g, player *p, const command *c)
{
    grave *tomb = (grave *)entity_find(g, c->target);
    item_pile *contents = &tomb->record.contents;
    int64_t wanted = c->item != SYMBOL_NONE && c->quantity > 0 ? c->quantity : INT64_MAX;
    uint32_t left = 0;
    for (uint32_t i = 0; i < contents->count; i++) {
        item_amount stack = contents->items[i];
        if (is_wanted(c, &stack)) {
            item_amount taken = {stack.item,
                                 (int32_t)inventory_add(g, p, stack.item, LESSER(wanted, stack.quantity))};
            item_move_add(g, grave_move(&tomb->record, MOVE_GRAVE, HOLDER_GRAVE, HOLDER_PLAYER, taken));
            wanted -= stack_take(&stack, taken.quantity);
        }
        if (stack.quantity > 0)
            contents->items[left++] = stack;
    }
    contents->count = left;
    if (left > 0) {
        ground_record_changed(g, &tomb->body);
        grave_show(g, tomb, p);
    } else {
        event_public(g, EVENT_CORPSE_EMPTY, &tomb->body, p->body.id);
        clear_away(g, &tomb->body);
    }
}
