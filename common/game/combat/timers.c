/* Being in combat, and what runs out with time. */
#include "game/combat/combat.h"
#include "game/combat/prefetch.h"

void attack_retaliate(game *g, entity *struck, const entity *attacker)
{
    /* Only an entity without a target gets the delay. Otherwise repeated hits could keep it from ever
     * attacking. */
    if (struck->target == ENTITY_NONE)
        struck->retaliation_tick =
            g->now + (uint32_t)rolls_retaliation_ticks(g->rules, struck->profile.speed_ticks);
    attack_engage(g, struck, attacker);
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
    if (entity_shows_attack(e) && tick_reached(g, e->emote_ends_tick))
        entity_set_emote(g, e, EMOTE_IDLE);
    if (e->target != ENTITY_NONE) {
        const entity *target = entity_target(e);
        if (!target || target->dead)
            attack_disengage(g, e);
    }
    if (!e->in_combat || !tick_reached(g, e->combat_ends_tick))
        return;
    combat_end(g, e);
    if (e->kind != KIND_PLAYER)
        return;
    vector_clear(&entity_player(e)->assailants);
    /* When combat times out, a player drops its target, unless it chose that target recently. An NPC decides
     * in npc/mind.c. */
    if (g->now - e->engaged_tick >= (uint32_t)g->rules->combat.timeout_ticks)
        attack_disengage(g, e);
}

void combat_timers_run_npcs(game *g)
{
    for (uint32_t i = g->awake_npcs.count; i-- > 0;) {
        entity *e = g->awake_npcs.items[i];
        prefetch_npc_timers_ahead(g, i);
        combat_timers_run(g, e);
        if (e->target == ENTITY_NONE && !e->in_combat && !entity_shows_attack(e))
            npc_sleep(g, e);
    }
}
