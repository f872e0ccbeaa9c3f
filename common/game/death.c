/* Dying, what is kept and what is dropped, death locks and respawns. */
#include "game/combat.h"
#include "game/duel_hooks.h"
#include "game/npc.h"
#include "game/player.h"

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

static void strip(game *g, player *p, const player *killer, const char *killed_by)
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

    if (lock->in_wilderness) {
        for (uint32_t i = 0; i < lock->dropped.count; i++)
            ground_lay(g, lock->position, lock->dropped.items[i], killer, rules->wilderness_owned_ticks,
                       rules->wilderness_lasts_ticks);
    } else if (lock->dropped.count > 0) {
        lock->grave_key = grave_dig(g, p, &lock->dropped, killed_by);
    }
}

static void announce_dead(game *g, const player *p, bool is_dead, tile death_position)
{
    event *e = event_public(g, EVENT_PLAYER_SET_DEAD, &p->body, ENTITY_NONE);
    e->set_dead.is_dead = is_dead;
    e->set_dead.death_position = death_position;
}

static void lay_dead(game *g, entity *e)
{
    e->dead = true;
    e->hp = 0;
    entity_changed(g, e, PART_LOOK | PART_STATS);
    entity_occupy(g, e, false);
    entity_set_emote(g, e, EMOTE_DEATH);
    combat_leave(g, e);
}

static void player_dies(game *g, player *p, const player *killer, const char *killed_by)
{
    player_halt(g, p);
    if (g->fight)
        return;
    session_close(g, p, CLOSE_COMBAT);
    duels_forget_player(g, p);
    strip(g, p, killer, killed_by);
    prayers_set(g, p, 0);
    announce_dead(g, p, true, p->body.at);
}

static const char *killer_name(game *g, const entity *killer)
{
    /* An account's name is plain ASCII already, and cleaning is slow enough to show in headless duels. */
    const char *name = killer ? game_entity_name(g, killer) : NULL;
    if (name && text_check_account_name(name, NULL))
        return output_text(g, name);
    char clean[KILLER_NAME_BYTES];
    text_clean_killer_name(clean, name);
    return output_text(g, clean);
}

static void resolve(game *g, entity *victim, const hit *blow)
{
    const entity *killer = entity_find(g, blow->attacker);
    /* A projectile can outlive the NPC that launched it. */
    const char *killed_by = killer_name(g, killer ? killer : entity_find_even_absent(g, blow->attacker));
    if (killer) {
        event *kill = event_public(g, EVENT_KILL, killer, victim->id);
        kill->kill.damage_dealt = killer->tally.target == victim->id ? killer->tally.damage : blow->damage;
        kill->kill.style = blow->style;
        kill->kill.type = blow->type;
    }
    event *death = event_public(g, EVENT_ENTITY_DEATH, victim, blow->attacker);
    death->death.kind = victim->kind;
    death->death.killed_by = killed_by;

    lay_dead(g, victim);
    if (victim->kind == KIND_PLAYER)
        player_dies(g, (player *)victim, as_player(killer), killed_by);
    else
        npc_died(g, victim);
}

void deaths_resolve(game *g)
{
    vector_each (f, &g->fatalities)
        resolve(g, f->victim, &f->blow);
    vector_clear(&g->fatalities);
}

void death_recover(game *g, player *p, const death_lock *lock)
{
    death_lock *own = lock_player(g, p, 0);
    *own = *lock;
    own->recovered = true;
    lay_dead(g, &p->body);
    announce_dead(g, p, true, own->position);
    audit_record(g, "DEATH_LOCK_RECONNECT_BLOCK", p, true,
                 "{\"zoneType\":\"%s\",\"itemCount\":%u,\"deathAge\":%" PRIu64 "}", death_lock_zone_type(own),
                 own->dropped.count, own->age_ms);
}

void death_timers_run(game *g, player *p)
{
    /* A house agent is never saved, so it has nothing to wait for. */
    if (!p->locked || p->body.parked || g->now < p->respawn_tick ||
        (!p->house && g->durable_tick < p->lock_tick))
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
