/* What follows a hit, in this order: damage returned, the hit's own effects, and the answers of the one that
 * was hurt. Poison's damage is here too. */
#include "game/combat/private.h"

/* Damage that is no attack: it earns nothing, and is neither returned nor answered with a blow. */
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

/* Each is judged by the health that the blow left, so one that heals does not call off the next. */
static void answer(game *g, entity *struck, entity *attacker, int32_t damage)
{
    if (!struck->profile.has_effects || struck->hp == 0 || damage == 0)
        return;
    armament arms;
    entity_armament(g, struck, &arms);
    int32_t hp = struck->hp;
    for (const effect_source *source = arms.sources; source < arms.sources + arms.count; source++) {
        vector_each (effect, &source->effects) {
            if (!is_due(struck, hp, effect) || !effect_comes_up(g, effect))
                continue;
            effect_definition settled = effect_settle(effect, struck);
            effect_apply(g, effect_is_for_holder(effect) ? struck : attacker, &settled,
                         &(effect_cause){struck->id, source->id, damage});
        }
    }
}

/* NULL for an attacker that has gone, and for an NPC that nobody may attack. */
static entity *answerable_attacker(const landing *l)
{
    entity *e = l->attacker;
    return e && e->kind == KIND_NPC && !entity_npc(e)->definition->attackable ? NULL : e;
}

static void give_back(game *g, const landing *l, int32_t amount, int32_t percent)
{
    hit returned = hit_of_status(l->target, STATUS_REFLECT,
                                 LESSER(amount + l->damage * percent / PERCENT, g->rules->combat.max_damage));
    if (answerable_attacker(l) && l->attacker->hp > 0 && returned.damage > 0)
        answer(g, l->attacker, NULL, hit_apply(g, l->target, l->attacker, &returned, l->on_npc_hit));
}

/* Even one whose health has run out returns the blow that did it. */
static void reflect(game *g, const landing *l)
{
    const status_state *granted = entity_status(l->target, STATUS_REFLECT);
    if (granted) {
        status_state spent = *granted;
        if (spent.ticks == 0)
            status_end(g, l->target, STATUS_REFLECT);
        give_back(g, l, spent.amount, spent.percent);
    }
    if (!l->target->profile.has_effects)
        return;
    armament arms;
    entity_armament(g, l->target, &arms);
    for (const effect_source *source = arms.sources; source < arms.sources + arms.count; source++)
        vector_each (effect, &source->effects)
            if (effect->type == EFFECT_REFLECT && effect_stands(source, effect))
                give_back(g, l, effect->amount, effect->percent);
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
    answer(g, l->target, answerable_attacker(l), l->damage);
}

static void suffer(game *g, entity *e, status_type cause, int32_t damage)
{
    hit h = hit_of_status(NULL, cause, damage);
    answer(g, e, NULL, hit_apply(g, NULL, e, &h, NULL));
}

void statuses_run(game *g)
{
    effects_count_down(g, suffer);
}
