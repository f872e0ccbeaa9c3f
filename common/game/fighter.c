/* The combat state of a player or an NPC: its target, facing, emote, health and timers. */
#include "game/combat.h"
#include "game/fetch.h"

/* Only NPCs that have something to do in combat are visited each tick. */
static void npc_wake(game *g, entity *e)
{
    if (e->kind != KIND_NPC || e->awake)
        return;
    e->awake = true;
    e->list_index = g->awake_npcs.count;
    *vector_push(&g->awake_npcs) = e;
}

void npc_sleep(game *g, entity *e)
{
    g->awake_npcs.items[g->awake_npcs.count - 1]->list_index = e->list_index;
    vector_remove_swap(&g->awake_npcs, e->list_index);
    e->awake = false;
}

void entity_face(game *g, entity *e, entity_id target)
{
    if (e->facing == target)
        return;
    e->facing = target;
    entity_changed(g, e, PART_LOOK);
    event_public(g, EVENT_FACE_TARGET, e, target);
}

void entity_set_emote(game *g, entity *e, emote shown)
{
    if (e->emote == shown)
        return;
    e->emote = (uint8_t)shown;
    entity_changed(g, e, PART_LOOK);
}

static bool shows_attack(const entity *e)
{
    return e->emote >= EMOTE_SWING && e->emote != EMOTE_DEATH;
}

void entity_set_gait(game *g, entity *e, emote gait)
{
    if (!e->dead && !(shows_attack(e) && g->now < e->emote_ends_tick))
        entity_set_emote(g, e, gait);
}

void entity_set_health(game *g, entity *e, int32_t hp)
{
    hp = CLAMPED(hp, 1, e->max_hp);
    if (e->dead || hp == e->hp)
        return;
    e->hp = hp;
    entity_changed(g, e, PART_LOOK | PART_STATS);
    event *update = event_public(g, EVENT_HEALTH_UPDATED, e, ENTITY_NONE);
    update->health.hp = hp;
    update->health.max_hp = e->max_hp;
}

void entity_revive(game *g, entity *e)
{
    e->dead = e->in_combat = false;
    e->hp = e->max_hp;
    e->target = e->facing = ENTITY_NONE;
    e->next_attack_tick = e->retaliation_tick = 0;
    e->emote = EMOTE_IDLE;
    e->life++;
    if (!e->present)
        return;
    entity_changed(g, e, PART_LOOK | PART_STATS);
    entity_occupy(g, e, true);
}

void attack_engage(game *g, entity *attacker, const entity *target)
{
    if (attacker->target == target->id)
        return;
    attacker->target = target->id;
    attacker->last_target = (entity *)target;
    attacker->engaged_tick = g->now;
    npc_wake(g, attacker);
    entity_changed(g, attacker, PART_LOOK);
    entity_face(g, attacker, target->id);
}

void attack_retaliate(game *g, entity *struck, const entity *attacker)
{
    /* One who is fighting already is not held up, or being struck could starve its attacks. */
    if (struck->target == ENTITY_NONE)
        struck->retaliation_tick =
            g->now + (uint32_t)rolls_retaliation_ticks(g->rules, struck->profile.speed_ticks);
    attack_engage(g, struck, attacker);
}

void attack_disengage(game *g, entity *e)
{
    if (e->target != ENTITY_NONE)
        entity_changed(g, e, PART_LOOK);
    e->target = ENTITY_NONE;
    e->retaliation_tick = 0;
    entity_face(g, e, ENTITY_NONE);
}

void combat_enter(game *g, entity *e, entity_id opponent)
{
    e->combat_ends_tick = g->now + (uint32_t)g->rules->combat.timeout_ticks;
    if (e->in_combat)
        return;
    e->in_combat = true;
    npc_wake(g, e);
    event_public(g, EVENT_COMBAT_STARTED, e, opponent);
}

static void combat_end(game *g, entity *e)
{
    if (!e->in_combat)
        return;
    e->in_combat = false;
    event_public(g, EVENT_COMBAT_ENDED, e, ENTITY_NONE);
}

void combat_leave(game *g, entity *e)
{
    attack_disengage(g, e);
    combat_end(g, e);
    e->life++;
}

void combat_timers_run(game *g, entity *e)
{
    if (shows_attack(e) && g->now >= e->emote_ends_tick)
        entity_set_emote(g, e, EMOTE_IDLE);
    if (e->target != ENTITY_NONE) {
        const entity *target = entity_target(e);
        if (!target || target->dead)
            attack_disengage(g, e);
    }
    if (!e->in_combat || g->now < e->combat_ends_tick)
        return;
    combat_end(g, e);
    /* A player gives up with the combat, unless it has chosen its target since. An NPC's mind decides. */
    if (e->kind == KIND_PLAYER && g->now - e->engaged_tick >= (uint32_t)g->rules->combat.timeout_ticks)
        attack_disengage(g, e);
}

void combat_timers_run_npcs(game *g)
{
    for (uint32_t i = g->awake_npcs.count; i-- > 0;) {
        entity *e = g->awake_npcs.items[i];
        if (i >= 2 * FETCH_TURNS) {
            fetch_body(g->awake_npcs.items[i - 2 * FETCH_TURNS]);
            __builtin_prefetch(g->awake_npcs.items[i - FETCH_TURNS]->last_target);
        }
        combat_timers_run(g, e);
        if (e->target == ENTITY_NONE && !e->in_combat && !shows_attack(e))
            npc_sleep(g, e);
    }
}
