/* The single cast of a spell: on oneself at once, or on a target in place of the next attack. */
#include "game/combat/private.h"

refusal spell_supplied(const game *g, const player *p, const spell_definition *spell)
{
    refusal why = spell_allowed(g, p, spell);
    if (why != ACCEPTED)
        return why;
    vector_each (rune, &spell->runes)
        if (!weapon_supplies(player_weapon(p), rune->item) && player_carried(p, rune->item) < rune->quantity)
            return REFUSAL_NO_RUNES;
    return spell->on_self && player_ticks_until_self_spell(p) > 0 ? REFUSAL_SPELL_NOT_READY : ACCEPTED;
}

refusal cast_check(const game *g, const player *p, const command *c)
{
    const spell_definition *spell = content_spell(g->content, c->spell);
    if (!spell)
        return REFUSAL_UNKNOWN_SPELL;
    refusal why = spell_supplied(g, p, spell);
    if (why != ACCEPTED)
        return why;
    if (spell->on_self)
        return c->target == ENTITY_NONE || c->target == p->body.id ? ACCEPTED : REFUSAL_WRONG_TARGET;
    why = attack_check_target(g, p, c->target);
    if (why != ACCEPTED)
        return why;
    int32_t reach = g->terms.no_movement ? spell->reach : ATTACK_DISTANCE_MAX;
    return entity_distance(&p->body, entity_find(g, c->target)) > reach ? REFUSAL_OUT_OF_REACH : ACCEPTED;
}

void cast_apply(game *g, player *p, const command *c)
{
    const spell_definition *spell = content_spell(g->content, c->spell);
    if (!spell->on_self) {
        attack_order(g, p, c->target);
        player_set_casting(g, p, spell->id);
        return;
    }
    spell_spend_runes(g, p, spell);
    spell_start_cooldown(g, p, spell->cooldown_ticks);
    event_public(g, EVENT_SPELL_CAST, &p->body, ENTITY_NONE)->spell = spell->id;
    effects_consume(g, p, spell->effects, spell->id);
    if (spell->xp_hundredths > 0)
        skill_add_xp(g, p, SKILL_MAGIC, (uint64_t)spell->xp_hundredths);
}
