/* The landing of an attack: damage, XP, threat and retaliation. */
#include "game/combat/prefetch.h"
#include "game/combat/private.h"
#include "game/items/items.h"

static void award_hit_xp(game *g, player *p, const hit *h, int32_t damage)
{
    p->damage_dealt += (uint32_t)damage;
    if (h->cause)
        return;
    const style_rules *style = &g->rules->attacks[h->type].styles[h->style];
    for (skill_type which = 0; which < SKILL_COUNT; which++) {
        uint64_t hundredths = (uint64_t)style->xp_hundredths[which] * (uint64_t)damage;
        if (which == SKILL_MAGIC)
            hundredths += (uint64_t)h->spell_xp_hundredths;
        if (hundredths > 0)
            skill_add_xp(g, p, which, hundredths);
    }
}

static void tally(entity *attacker, const entity *target, int32_t damage)
{
    if (attacker->tally.target != target->id || attacker->tally.life != target->life) {
        attacker->tally.target = target->id;
        attacker->tally.life = target->life;
        attacker->tally.damage = 0;
    }
    attacker->tally.damage = (int32_t)LESSER((int64_t)attacker->tally.damage + damage, INT32_MAX);
}

static void note_assailant(player *victim, const player *striker, int32_t damage)
{
    vector_each (known, &victim->assailants) {
        if (known->who.account == striker->account) {
            known->damage += damage;
            return;
        }
    }
    *vector_push(&victim->assailants) = (assailant){player_as_owner(striker), damage};
}

item_owner player_worst_assailant(const player *p)
{
    assailant worst = {0};
    vector_each (each, &p->assailants)
        if (each->damage > worst.damage)
            worst = *each;
    return worst.who;
}

/* A player who is walking, on an errand or attacking something else does not retaliate. */
static bool retaliates(const game *g, const player *p, const entity *attacker)
{
    if (!p->character.auto_retaliate || p->body.hp == 0 || p->body.target != ENTITY_NONE ||
        p->errand.target != ENTITY_NONE || p->mover.has_goal)
        return false;
    return attack_check(g, p, &(command){.target = attacker->id}) == ACCEPTED;
}

static void strike_player(game *g, player *p, const entity *attacker, const hit *h)
{
    entity_changed(g, &p->body, PART_STATS);
    p->regenerate_tick = g->now + (uint32_t)g->rules->combat.regeneration_ticks;
    event *update = event_private(g, EVENT_HEALTH_UPDATED, p, ENTITY_NONE);
    update->health.hp = p->body.hp;
    update->health.max_hp = p->body.max_hp;
    if (h->attacker != ENTITY_NONE)
        window_close(g, p, CLOSE_COMBAT);
    if (attacker && !h->cause && retaliates(g, p, attacker)) {
        player_review_casting(g, p);
        attack_retaliate(g, &p->body, attacker);
    }
}

int32_t hit_apply(game *g, entity *attacker, entity *target, const hit *h, npc_hit_handler *on_npc_hit)
{
    assert(target->hp > 0);
    int32_t damage = LESSER(h->damage, target->hp);
    target->hp -= damage;
    if (damage > 0)
        entity_changed(g, target, PART_LOOK);
    event *e = event_public(g, EVENT_ENTITY_DAMAGED, target, h->attacker);
    e->damaged.damage = damage;
    e->damaged.hp = target->hp;
    e->damaged.max_hp = target->max_hp;
    e->damaged.type = h->type;
    e->damaged.did_hit = h->did_hit;
    e->damaged.effect = h->cause ? status_names[h->cause - 1] : NULL;

    player *striker = entity_player(attacker);
    if (attacker)
        tally(attacker, target, damage);
    if (target->kind == KIND_PLAYER)
        strike_player(g, (player *)target, attacker, h);
    else if (striker)
        on_npc_hit(g, target, striker, damage, h->aggro_modifier_pct);
    if (striker && target->kind == KIND_PLAYER && damage > 0 && !g->is_fight)
        note_assailant((player *)target, striker, damage);
    if (striker)
        award_hit_xp(g, striker, h, damage);
    if (target->hp == 0)
        *vector_push(&g->pending_deaths) = (pending_death){target, *h};
    return damage;
}

/* Chains the hits in flight by target, so that an observation need not search them. */
static void index_incoming(game *g)
{
    for (uint32_t i = g->hits.count; i > 0; i--) {
        hit *h = &g->hits.items[i - 1];
        player *p = player_find(g, h->target);
        if (!p)
            continue;
        h->next_incoming = p->incoming_tick == g->now ? p->first_incoming : 0;
        p->first_incoming = i;
        p->incoming_tick = g->now;
    }
}

/* A hit is dropped if the NPC could not fight its attacker. Otherwise an archer could shoot, step outside the
 * leash, and leave the NPC to a decoy. */
static bool is_out_of_npc_reach(const entity *attacker, entity *target)
{
    if (target->kind != KIND_NPC || !attacker || attacker->dead)
        return false;
    return !npc_can_fight(entity_npc(target), attacker) && entity_npc(target)->definition->retaliates;
}

/* `first_effect` is a place in the game's `hit_effects`. */
static void land(game *g, const hit *h, uint32_t first_effect, npc_hit_handler *on_npc_hit)
{
    entity *target = entity_find(g, h->target);
    entity *attacker = entity_find(g, h->attacker);
    if (!target || target->life != h->target_life || target->hp == 0 || is_out_of_npc_reach(attacker, target))
        return;
    int32_t damage = hit_apply(g, attacker, target, h, on_npc_hit);
    if (h->effect_count == 0 && !target->affected && !target->profile.has_effects)
        return;
    /* Nothing comes back to one who has died or escaped since the launch. */
    bool is_there = attacker && attacker->life == h->attacker_life;
    landing_finish(g, &(landing){is_there ? attacker : NULL, target, h,
                                 h->effect_count ? &g->hit_effects.items[first_effect] : NULL, damage,
                                 on_npc_hit});
}

void hits_land(game *g, npc_hit_handler *on_npc_hit)
{
    uint32_t flying = 0;
    uint32_t flying_effects = 0;
    uint32_t next_effect = 0;
    for (uint32_t i = 0; i < g->hits.count; i++) {
        const hit *h = &g->hits.items[i];
        prefetch_hits_ahead(g, i);
        if (h->lands_tick <= g->now) {
            land(g, h, next_effect, on_npc_hit);
            next_effect += h->effect_count;
            continue;
        }
        for (uint32_t left = h->effect_count; left > 0; left--)
            g->hit_effects.items[flying_effects++] = g->hit_effects.items[next_effect++];
        g->hits.items[flying++] = *h;
    }
    g->hits.count = flying;
    g->hit_effects.count = flying_effects;
    index_incoming(g);
}
