/* Players entering and leaving, their timers, and their saves. */
#include "game/combat.h"
#include "game/duel_hooks.h"
#include "game/fetch.h"
#include "game/movement.h"
#include "game/player.h"

void character_set_level(character *ch, const content *c, skill_type which, int32_t level)
{
    ch->xp_hundredths[which] = rolls_xp_for_level(&c->rules, level);
    if (which == SKILL_CONSTITUTION)
        ch->hp = level;
    if (which == SKILL_PRAYER)
        ch->prayer_units = (uint64_t)level * PRAYER_UNITS;
}

character character_new(const content *c)
{
    character ch = {
        .position = c->starter.spawn,
        .style = c->bare_hands.weapon.default_style,
        .running = true,
        .auto_retaliate = true,
    };
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        character_set_level(&ch, c, which, c->rules.skills.start_levels[which]);
    return ch;
}

void character_free(character *ch)
{
    vector_free(&ch->bank);
    vector_free(&ch->claims);
}

static item_list list_copy(const item_list *list)
{
    if (list->count == 0)
        return (item_list){0};
    return (item_list){memory_copy(list->items, list->count * sizeof *list->items), list->count, list->count};
}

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

bool player_can_stand(const game *g, tile at)
{
    return grid_is_walkable(g->grid, at) && !content_arena_at(g->content, at);
}

static void forget_unknown_spell(const game *g, player *p)
{
    if (!content_spell(g->content, p->character.autocast))
        p->character.autocast = SYMBOL_NONE;
}

entity_id game_enter(game *g, const player_arrival *arrival)
{
    player *p = (player *)(g->fight ? entity_create_guest(g, arrival->id, sizeof *p)
                                    : entity_create(g, KIND_PLAYER, sizeof *p));
    p->game = g;
    p->account = arrival->account;
    p->house = arrival->house;
    p->host = arrival->host;
    text_copy(p->name, sizeof p->name, arrival->name);
    p->character = arrival->character ? *arrival->character : character_new(g->content);
    p->character.bank = list_copy(&p->character.bank);
    p->character.claims = list_copy(&p->character.claims);
    p->regenerate_tick = g->now + (uint32_t)g->rules->combat.regeneration_ticks;
    /* Spread out, so that players who enter together are not saved together. */
    p->save_tick = g->now + p->body.id % GAME_SAVE_TICKS;
    p->body.hp = GREATER(p->character.hp, 1);
    p->body.list_index = g->players.count;
    *vector_push(&g->players) = p;

    tile at = p->character.position;
    entity_appear(g, &p->body, g->fight || player_can_stand(g, at) ? at : g->content->starter.spawn);
    forget_unknown_spell(g, p);
    skills_refresh(g, p);
    p->unsaved = 0;
    if (!arrival->character && !p->house && !g->fight)
        give_starter_kit(g, p);
    if (arrival->lock)
        death_recover(g, p, arrival->lock);
    return p->body.id;
}

void player_release(player *p)
{
    character_free(&p->character);
    free(p->lock);
    p->lock = NULL;
}

void player_halt(game *g, player *p)
{
    p->errand.target = ENTITY_NONE;
    attack_disengage(g, &p->body);
    movement_stop(g, p);
}

void player_restore(game *g, player *p)
{
    entity_set_health(g, &p->body, p->body.max_hp);
    prayer_refill(g, p);
}

void player_reload(game *g, player *p, const content *old)
{
    uint32_t prayers = 0;
    for (uint32_t rest = p->prayers; rest; rest &= rest - 1) {
        const prayer_definition *prayer =
            content_prayer(g->content, old->prayers.items[__builtin_ctz(rest)].id);
        prayers |= prayer ? 1U << prayer->index : 0;
    }
    p->prayers = prayers;
    forget_unknown_spell(g, p);
    skills_refresh(g, p);
    prayers_review(g, p);
    entity_changed(g, &p->body, PART_ALL);
    /* The new dialogue may have other nodes in these places. */
    if (p->session.kind == SESSION_DIALOGUE)
        session_close(g, p, CLOSE_TARGET_GONE);
    if (!p->body.parked && !player_can_stand(g, p->body.at))
        entity_teleport(g, &p->body, g->content->starter.spawn, true);
}

static void save(game *g, player *p, bool release)
{
    if (!p->house) {
        p->character.position = p->body.parked ? p->duel.return_to : p->body.at;
        p->character.hp = p->body.parked ? p->levels[SKILL_CONSTITUTION] : p->body.hp;
        *vector_push(&g->out->saves) = (character_save){p, p->unsaved, p->lock_changed, release};
    }
    p->unsaved = 0;
    p->save_now = p->lock_changed = false;
    p->save_tick = g->now + GAME_SAVE_TICKS;
}

static bool needs_saving(const game *g, const player *p)
{
    if (p->save_now || g->now < p->save_tick)
        return p->save_now;
    if (p->unsaved || p->body.parked)
        return p->unsaved != 0;
    return p->body.hp != p->character.hp || !tile_equals(p->body.at, p->character.position);
}

void game_save(game *g, entity_id id)
{
    player *p = player_find(g, id);
    if (p)
        p->save_now = true;
}

/* Removes it from the world, with its last save. */
static void player_remove(game *g, player *p)
{
    assert(!g->fight && !p->body.parked);
    p->leaving = true;
    duels_forget_player(g, p);
    session_close(g, p, CLOSE_DISCONNECT);
    player_halt(g, p);
    save(g, p, true);
    *vector_push(&g->out->departed) = p;
    g->players.items[g->players.count - 1]->body.list_index = p->body.list_index;
    vector_remove_swap(&g->players, p->body.list_index);
    entity_destroy(g, &p->body);
}

void player_begin_leaving(game *g, player *p)
{
    session_close(g, p, CLOSE_DISCONNECT);
    if (!p->leaving)
        p->leave_tick = g->now + (uint32_t)g->rules->combat.linger_ticks;
    p->leaving = true;
}

void game_disconnect(game *g, entity_id id)
{
    player *p = player_find(g, id);
    if (!p)
        return;
    p->logging_out = false;
    player_begin_leaving(g, p);
}

void game_reconnect(game *g, entity_id id)
{
    player *p = player_find(g, id);
    if (p)
        p->leaving = p->logging_out = false;
}

void game_evict(game *g, entity_id id)
{
    player *p = player_find(g, id);
    if (p)
        player_remove(g, p);
}

static bool may_leave(const game *g, const player *p)
{
    return p->leaving && !p->body.parked && !p->body.dead && (!p->body.in_combat || g->now >= p->leave_tick);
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
    player_regenerate(g, p);
    prayer_drain(g, p);
    combat_timers_run(g, &p->body);
    session_review(g, p);
    review_logout(g, p);
}

void players_timers_run(game *g)
{
    bool anyone_leaves = false;
    for (uint32_t i = 0; i < g->players.count; i++) {
        player *p = g->players.items[i];
        if (i + 2 * FETCH_TURNS < g->players.count) {
            fetch_body(&g->players.items[i + 2 * FETCH_TURNS]->body);
            fetch_mind(&g->players.items[i + 2 * FETCH_TURNS]->body);
            __builtin_prefetch(g->players.items[i + FETCH_TURNS]->body.last_target);
        }
        if (!p->body.parked)
            run_timers(g, p);
        anyone_leaves |= p->leaving;
    }
    if (g->fight)
        return;
    /* Leaving can hand a stake back to another player, so nobody is saved until all have left. */
    for (uint32_t i = g->players.count; anyone_leaves && i-- > 0;)
        if (may_leave(g, g->players.items[i]))
            player_remove(g, g->players.items[i]);
    vector_each (p, &g->players)
        if (needs_saving(g, *p))
            save(g, *p, false);
}
