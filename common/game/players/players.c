/* Players entering and leaving, their timers, and their saves. */
#include "game/combat/combat.h"
#include "game/duels/duels.h"
#include "game/effects/effects.h"
#include "game/items/items.h"
#include "game/players/death_lock.h"

static void give_starter_kit(game *g, player *p)
{
    const starter_definition *starter = &g->content->starter;
    vector_each (stack, &starter->worn) {
        p->character.equipment[content_item(g->content, stack->item)->slot] = *stack;
        ledger_count(g, stack->item, LEDGER_STARTER_KIT, stack->quantity);
    }
    vector_each (stack, &starter->carried) {
        items_deliver(g, p, stack->item, stack->quantity);
        ledger_count(g, stack->item, LEDGER_STARTER_KIT, stack->quantity);
    }
    vector_each (stack, &starter->banked) {
        items_deliver(g, p, stack->item, stack->quantity - bank_add(g, p, stack->item, stack->quantity));
        ledger_count(g, stack->item, LEDGER_STARTER_KIT, stack->quantity);
    }
    p->character.style = content_weapon(g->content, p->character.equipment[SLOT_WEAPON].item)->default_style;
    equipment_changed(g, p, false);
    player_changed(g, p, PART_ALL);
}

entity_id game_enter(game *g, const player_arrival *arrival)
{
    character ch = arrival->character ? *arrival->character : character_new(g->content);
    player *p = player_create(g, ENTITY_NONE, arrival->name, &ch);
    p->account = arrival->account;
    p->house = arrival->house;
    p->host = arrival->host;
    /* Spread out, so that players who enter together are not saved together. */
    p->save_tick = g->now + p->body.id % GAME_SAVE_TICKS;
    p->body.at = ch.position;
    player_rescue(g, p, ch.had_way_home);
    entity_appear(g, &p->body, p->body.at);
    effects_resume(g, p);
    skills_refresh(g, p);
    p->unsaved = 0;
    if (!arrival->character && !p->house)
        give_starter_kit(g, p);
    player_review(g, p);
    if (arrival->lock)
        death_recover(g, p, arrival->lock);
    return p->body.id;
}

void player_reload(game *g, player *p, const content *old)
{
    prayer_set prayers = 0;
    for (prayer_set rest = p->prayers; rest; rest &= rest - 1) {
        const prayer_definition *prayer = content_prayer(g->content, prayers_first(old, rest)->id);
        prayers |= prayer ? PRAYER_BIT(prayer->index) : 0;
    }
    p->prayers = prayers;
    skills_refresh(g, p);
    prayers_review(g, p);
    entity_changed(g, &p->body, PART_ALL);
    window_reload(g, p);
    player_rescue(g, p, flood_has(&old->to_spawn, p->body.at));
    /* Its fight, on the old content, may yet use up what it carries. It is reviewed when it comes back. */
    if (!player_is_away(p))
        player_review(g, p);
}

static void save(game *g, player *p, bool release)
{
    if (!p->house) {
        p->character.position = p->body.at;
        p->character.hp = p->body.hp;
        bool has_way_home = flood_has(&g->content->to_spawn, p->body.at);
        p->unsaved |= has_way_home != p->character.had_way_home ? PART_PROGRESS : 0;
        p->character.had_way_home = has_way_home;
        *vector_push(&g->out->saves) = (character_save){p, p->unsaved, p->lock_changed, release};
    }
    p->unsaved = 0;
    p->save_now = p->lock_changed = false;
    p->save_tick = g->now + GAME_SAVE_TICKS;
}

static bool needs_saving(const game *g, const player *p)
{
    if (p->save_now || !tick_reached(g, p->save_tick))
        return p->save_now;
    return p->unsaved || p->body.hp != p->character.hp || !tile_equals(p->body.at, p->character.position);
}

void game_save(game *g, entity_id id)
{
    player *p = player_find_even_away(g, id);
    if (p)
        p->save_now = true;
}

/* Removes it from the world, with its last save. */
static void player_remove(game *g, player *p)
{
    assert(!player_is_away(p));
    p->leaving = true;
    duels_forget_player(g, p);
    window_close(g, p, CLOSE_DISCONNECT);
    player_halt(g, p);
    save(g, p, true);
    *vector_push(&g->out->departed) = p;
    g->players.items[g->players.count - 1]->body.list_index = p->body.list_index;
    vector_remove_swap(&g->players, p->body.list_index);
    entity_destroy(g, &p->body);
}

static void begin_leaving(game *g, player *p)
{
    window_close(g, p, CLOSE_DISCONNECT);
    if (!p->leaving)
        p->leave_tick = g->now + (uint32_t)g->rules->combat.linger_ticks;
    p->leaving = true;
}

refusal logout_check(UNUSED const game *g, const player *p, UNUSED const command *c)
{
    return p->body.in_combat ? REFUSAL_IN_COMBAT : ACCEPTED;
}

void logout_apply(game *g, player *p, UNUSED const command *c)
{
    player_halt(g, p);
    p->logging_out |= !p->leaving;
    begin_leaving(g, p);
}

void game_disconnect(game *g, entity_id id)
{
    player *p = player_find_even_away(g, id);
    if (!p)
        return;
    p->logging_out = false;
    begin_leaving(g, p);
}

void game_reconnect(game *g, entity_id id)
{
    player *p = player_find_even_away(g, id);
    if (p)
        p->leaving = p->logging_out = false;
}

void game_evict(game *g, entity_id id)
{
    player *p = player_find_even_away(g, id);
    if (p)
        player_remove(g, p);
}

static bool may_leave(const game *g, const player *p)
{
    return p->leaving && !player_is_away(p) && !p->body.dead &&
           (!p->body.in_combat || tick_reached(g, p->leave_tick));
}

/* Otherwise a player could start the clock of a disconnect, fight on, and vanish when it ran out. */
static void review_logout(game *g, player *p)
{
    if (!p->logging_out || !p->body.in_combat)
        return;
    p->leaving = p->logging_out = false;
    player_notify(g, p, REFUSAL_IN_COMBAT);
}

static void run_timers(game *g, player *p)
{
    if (p->body.dead) {
        death_timers_run(g, p);
        return;
    }
    effects_timers_run(g, p);
    combat_timers_run(g, &p->body);
    window_review(g, p);
    review_logout(g, p);
}

PREFETCHER void prefetch_timers_ahead(const game *g, uint32_t turn)
{
    if (turn + 2 * PREFETCH_STRIDE >= g->players.count)
        return;
    prefetch_body(&g->players.items[turn + 2 * PREFETCH_STRIDE]->body);
    prefetch_kind(&g->players.items[turn + 2 * PREFETCH_STRIDE]->body);
    __builtin_prefetch(g->players.items[turn + PREFETCH_STRIDE]->body.last_target);
}

void players_timers_run(game *g)
{
    bool anyone_leaves = false;
    for (uint32_t i = 0; i < g->players.count; i++) {
        player *p = g->players.items[i];
        prefetch_timers_ahead(g, i);
        if (!player_is_away(p))
            run_timers(g, p);
        anyone_leaves |= p->leaving;
    }
    /* Leaving can hand a stake back to another player, so nobody is saved until all have left. */
    for (uint32_t i = g->players.count; anyone_leaves && i-- > 0;)
        if (may_leave(g, g->players.items[i]))
            player_remove(g, g->players.items[i]);
    vector_each (p, &g->players)
        if (needs_saving(g, *p))
            save(g, *p, false);
}
