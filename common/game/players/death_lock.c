/* What a death costs in a world: what is kept and what is dropped, the death lock, and the respawn. */
#include "game/players/death_lock.h"
#include "game/combat/combat.h"
#include "game/duels/duels.h"
#include "game/effects/effects.h"
#include "game/items/items.h"
#include "game/npc/npc.h"

#include <inttypes.h>

static void pile_add(item_pile *pile, item_amount stack)
{
    if (stack.quantity > 0)
        pile->items[pile->count++] = stack;
}

void death_split(const content *c, const character *ch, int32_t keep, item_pile *kept, item_pile *dropped)
{
    item_pile held = {0};
    for (size_t i = 0; i < INVENTORY_SLOTS_MAX; i++)
        pile_add(&held, ch->inventory[i]);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        pile_add(&held, ch->equipment[i]);

    kept->count = dropped->count = 0;
    while (keep > 0) {
        item_amount *best = NULL;
        for (item_amount *stack = held.items; stack < held.items + held.count; stack++)
            if (stack->quantity > 0 &&
                (!best || content_item(c, stack->item)->value > content_item(c, best->item)->value))
                best = stack;
        if (!best)
            break;
        int32_t units = LESSER(keep, best->quantity);
        pile_add(kept, (item_amount){best->item, units});
        best->quantity -= units;
        keep -= units;
    }
    for (uint32_t i = 0; i < held.count; i++)
        pile_add(dropped, held.items[i]);
}

/* The lock is saved with this tick, together with the emptied character and the grave. */
static death_lock *lock_player(game *g, player *p, int32_t respawn_ticks)
{
    if (!p->lock)
        p->lock = memory_new(1, sizeof *p->lock);
    p->locked = p->lock_changed = p->save_now = true;
    p->lock_tick = g->now;
    p->respawn_tick = g->now + (uint32_t)respawn_ticks;
    return p->lock;
}

static void scatter(game *g, const player *p, const item_pile *dropped)
{
    const death_rules *rules = &g->rules->death;
    item_owner victor = player_worst_assailant(p);
    for (const item_amount *stack = dropped->items; stack < dropped->items + dropped->count; stack++) {
        bool is_won = victor.account && content_item(g->content, stack->item)->tradeable;
        item_move loss =
            item_move_of(p, MOVE_DEATH, HOLDER_PLAYER, HOLDER_GROUND, stack->item, stack->quantity);
        loss.other = victor.account;
        ground_lay(g, loss, is_won ? victor : player_as_owner(p), is_won ? rules->wilderness_owned_ticks : 0,
                   rules->wilderness_lasts_ticks);
    }
}

static void strip(game *g, player *p, const char *killed_by)
{
    const death_rules *rules = &g->rules->death;
    death_lock *lock = lock_player(g, p, rules->respawn_ticks);
    *lock = (death_lock){.position = p->body.at, .in_wilderness = p->body.area == AREA_WILDERNESS};
    text_copy(lock->killed_by, sizeof lock->killed_by, killed_by);

    int32_t keep = lock->in_wilderness ? rules->wilderness_kept_items : rules->kept_items;
    if (prayer_protects_item(g, p))
        keep += rules->protected_items;
    death_split(g->content, &p->character, keep, &lock->kept, &lock->dropped);
    bool was_armed = p->character.equipment[SLOT_WEAPON].item != SYMBOL_NONE;
    memset(p->character.inventory, 0, sizeof p->character.inventory);
    memset(p->character.equipment, 0, sizeof p->character.equipment);
    player_changed(g, p, PART_INVENTORY);
    equipment_changed(g, p, was_armed);

    if (lock->in_wilderness)
        scatter(g, p, &lock->dropped);
    else if (lock->dropped.count > 0)
        lock->grave_key = grave_dig(g, p, &lock->dropped, killed_by);
}

static void announce_dead(game *g, const player *p, bool is_dead, tile death_position)
{
    event *e = event_public(g, EVENT_PLAYER_SET_DEAD, &p->body, ENTITY_NONE);
    e->set_dead.is_dead = is_dead;
    e->set_dead.death_position = death_position;
}

void world_death(game *g, entity *victim, const char *killed_by)
{
    player *p = entity_player(victim);
    if (!p) {
        npc_died(g, victim);
        return;
    }
    window_close(g, p, CLOSE_COMBAT);
    duels_forget_player(g, p);
    strip(g, p, killed_by);
    vector_clear(&p->assailants);
    prayers_set(g, p, 0);
    announce_dead(g, p, true, p->body.at);
}

void death_recover(game *g, player *p, const death_lock *lock)
{
    death_lock *own = lock_player(g, p, 0);
    *own = *lock;
    own->recovered = true;
    entity_lay_dead(g, &p->body);
    announce_dead(g, p, true, own->position);
    audit_record(g, "DEATH_LOCK_RECONNECT_BLOCK", p, true,
                 "{\"zoneType\":\"%s\",\"itemCount\":%u,\"deathAge\":%" PRIu64 "}", death_lock_zone_type(own),
                 own->dropped.count, own->age_ms);
}

void death_timers_run(game *g, player *p)
{
    /* A house agent is never saved, so it has nothing to wait for. */
    if (!p->locked || !tick_reached(g, p->respawn_tick) || (!p->house && g->durable_tick < p->lock_tick))
        return;
    entity_move(g, &p->body, g->content->starter.spawn);
    entity_revive(g, &p->body);
    prayer_refill(g, p);
    for (uint32_t i = 0; i < p->lock->kept.count; i++)
        items_deliver(g, p, p->lock->kept.items[i].item, p->lock->kept.items[i].quantity);
    p->locked = false;
    p->lock_changed = p->save_now = true;
    announce_dead(g, p, false, p->lock->position);
    event_public(g, EVENT_RESPAWNED, &p->body, ENTITY_NONE);
}
