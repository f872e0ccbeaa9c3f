/* Reading the effects on any entity. Few have any, so each of these first asks the body's `affected`. */
#pragma once

#include "game/entity/npc.h"
#include "game/entity/player.h"

/* `e` must be a player or an NPC. */
static inline effect_state *entity_effects(const entity *e)
{
    return e->kind == KIND_PLAYER ? &((player *)e)->character.effects : &((npc *)e)->effects;
}

/* NULL while it is off. */
static inline const status_state *entity_status(const entity *e, status_type type)
{
    return e->affected && entity_effects(e)->statuses[type].on ? &entity_effects(e)->statuses[type] : NULL;
}

static inline bool entity_is_frozen(const entity *e)
{
    return entity_status(e, STATUS_FREEZE) != NULL;
}

static inline int32_t entity_base_level(const entity *e, skill_type which)
{
    return e->kind == KIND_PLAYER ? as_player(e)->levels[which] : ((const npc *)e)->definition->levels[which];
}

/* The level that rolls and spells use. Those of constitution and prayer never move. */
static inline int32_t entity_level(const entity *e, skill_type which)
{
    int32_t boost = e->affected && which != SKILL_CONSTITUTION ? entity_effects(e)->boosts[which] : 0;
    return boost ? GREATER(entity_base_level(e, which) + boost, LEVEL_MIN) : entity_base_level(e, which);
}

static inline int32_t entity_energy_spent(const entity *e)
{
    return e->affected ? entity_effects(e)->energy_spent : 0;
}

/* 0 when a spell on oneself that is cast now would find it ready. */
static inline uint32_t player_ticks_until_self_spell(const player *p)
{
    return p->body.affected ? (uint32_t)p->character.effects.spell_ticks : 0;
}

/* What the next turn of a poison or a venom deals; 0 for another status. */
static inline int32_t status_damage(const effect_rules *rules, status_type type, const status_state *s)
{
    if (type == STATUS_POISON)
        return (s->amount + rules->poison_divisor - 1) / rules->poison_divisor;
    return type == STATUS_VENOM ? s->amount : 0;
}
