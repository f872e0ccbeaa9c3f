/* Hitpoints: healing, reviving and regeneration. */
#include "game/effects/effects.h"

void entity_set_health(game *g, entity *e, int32_t hp)
{
    int32_t above = e->affected ? entity_effects(e)->boosts[SKILL_CONSTITUTION] : 0;
    hp = CLAMPED(hp, 1, e->max_hp + above);
    if (e->dead || hp == e->hp)
        return;
    e->hp = hp;
    entity_changed(g, e, PART_LOOK | PART_STATS);
    event *update = event_public(g, EVENT_HEALTH_UPDATED, e, ENTITY_NONE);
    update->health.hp = hp;
    update->health.max_hp = e->max_hp;
}

void entity_heal(game *g, entity *e, int32_t amount)
{
    entity_set_health(g, e, effect_stat_after(EFFECT_HEAL, amount, e->hp, e->max_hp, LEVEL_MIN));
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

void player_restore(game *g, player *p)
{
    entity_heal(g, &p->body, p->body.max_hp);
    prayer_refill(g, p);
}

static void regenerate(game *g, player *p)
{
    const combat_rules *rules = &g->rules->combat;
    bool recovering = !p->body.in_combat && p->body.hp < p->body.max_hp;
    if (recovering && !tick_reached(g, p->regenerate_tick))
        return;
    if (recovering)
        entity_heal(g, &p->body, rules->regeneration_hitpoints);
    p->regenerate_tick = g->now + (uint32_t)rules->regeneration_ticks;
}

void effects_timers_run(game *g, player *p)
{
    regenerate(g, p);
    prayer_drain(g, p);
    if (p->body.target == ENTITY_NONE && p->body.profile.type == ATTACK_MAGIC)
        player_review_casting(g, p);
}
