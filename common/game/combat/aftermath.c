/* What follows a hit, in this order: reflected damage, the hit's own effects, and the effects that the
 * target's gear and prayers trigger when it is struck. Poison and venom deal their damage here too. */
#include "game/combat/private.h"

/* Damage from a status gives no XP, is not reflected, and provokes no retaliation. */
static hit hit_of_status(const entity *from, status_type cause, int32_t damage)
{
    return (hit){.attacker = from ? from->id : ENTITY_NONE,
                 .damage = damage,
                 .aggro_modifier_pct = PERCENT,
                 .type = ATTACK_TYPE_COUNT,
                 .style = STYLE_COUNT,
                 .did_hit = true,
                 .cause = (uint8_t)(cause + 1)};
}

static bool is_due(const entity *struck, int32_t hp, const effect_definition *effect)
{
    return effect->when == WHEN_STRUCK &&
           (!effect->health_pct || (int64_t)hp * PERCENT <= (int64_t)struck->max_hp * effect->health_pct);
}

/* Each effect's threshold is tested against the health that the hit left, so an effect that heals does not
 * cancel the next. */
static void trigger_struck_effects(game *g, entity *struck, entity *attacker, int32_t damage)
{
    if (!struck->profile.has_effects || struck->hp == 0 || damage == 0)
        return;
    armament arms;
    entity_armament(g, struck, &arms);
    int32_t hp = struck->hp;
    for (const effect_source *source = arms.sources; source < arms.sources + arms.count; source++) {
        vector_each (effect, &source->effects) {
            if (!is_due(struck, hp, effect) || !effect_roll_chance(g, effect))
                continue;
            effect_definition settled = effect_resolve_size(effect, struck);
            effect_apply(g, effect_is_for_holder(effect) ? struck : attacker, &settled,
                         &(effect_cause){struck->id, source->id, damage});
        }
    }
}

/* NULL for an attacker that has gone, and for an NPC that nobody may attack. */
static entity *attacker_if_affectable(const landing *l)
{
    entity *e = l->attacker;
    return e && e->kind == KIND_NPC && !entity_npc(e)->definition->attackable ? NULL : e;
}

static void reflect_damage(game *g, const landing *l, int32_t amount, int32_t percent)
{
    hit returned = hit_of_status(l->target, STATUS_REFLECT,
                                 LESSER(amount + l->damage * percent / PERCENT, g->rules->combat.max_damage));
    if (attacker_if_affectable(l) && l->attacker->hp > 0 && returned.damage > 0)
        trigger_struck_effects(g, l->attacker, NULL,
                               hit_apply(g, l->target, l->attacker, &returned, l->on_npc_hit));
}

/* A target reflects even the hit that kills it. */
static void reflect(game *g, const landing *l)
{
    const status_state *granted = entity_status(l->target, STATUS_REFLECT);
    if (granted) {
        status_state spent = *granted;
        if (spent.ticks == 0)
            status_end(g, l->target, STATUS_REFLECT);
        reflect_damage(g, l, spent.amount, spent.percent);
    }
    if (!l->target->profile.has_effects)
        return;
    armament arms;
    entity_armament(g, l->target, &arms);
    for (const effect_source *source = arms.sources; source < arms.sources + arms.count; source++)
        vector_each (effect, &source->effects)
            if (effect->type == EFFECT_REFLECT && effect_stands(source, effect))
                reflect_damage(g, l, effect->amount, effect->percent);
}

void landing_finish(game *g, const landing *l)
{
    if (l->damage > 0)
        reflect(g, l);
    for (uint32_t i = 0; i < l->hit->effect_count; i++) {
        const hit_effect *each = &l->effects[i];
        effect_apply(g, effect_is_for_holder(&each->effect) ? l->attacker : l->target, &each->effect,
                     &(effect_cause){l->hit->attacker, each->source, l->damage});
    }
    trigger_struck_effects(g, l->target, attacker_if_affectable(l), l->damage);
}

static void apply_status_damage(game *g, entity *e, status_type cause, int32_t damage)
{
    hit h = hit_of_status(NULL, cause, damage);
    trigger_struck_effects(g, e, NULL, hit_apply(g, NULL, e, &h, NULL));
}

void statuses_run(game *g)
{
    effects_count_down(g, apply_status_damage);
}
