/* A player's stance: its style and spell, and the combat profile that they lead to. */
#include "game/effects/effects.h"

void player_refresh(game *g, player *p)
{
    character *ch = &p->character;
    ch->style = weapon_style(content_weapon(g->content, ch->equipment[SLOT_WEAPON].item), ch->style);
    loadout gear = {p->levels, ch->equipment, ch->style, ch->autocast, ch->defensive_autocast, p->prayers};
    attack_type was = p->body.profile.type;
    p->body.profile = profile_of_loadout(g->content, &g->rules->rolls, &gear);
    p->prayer_drain_units = prayer_drain_rate(g, p);
    player_changed(g, p, PART_STANCE | (p->body.profile.type != was ? PART_LOOK : 0));
}

refusal set_style_check(const game *g, const player *p, const command *c)
{
    if (c->style == STYLE_AUTOCAST)
        return p->character.autocast != SYMBOL_NONE ? ACCEPTED : REFUSAL_NO_SPELL;
    const weapon_definition *weapon = content_weapon(g->content, p->character.equipment[SLOT_WEAPON].item);
    return weapon_style(weapon, c->style) == c->style ? ACCEPTED : REFUSAL_NO_SUCH_STYLE;
}

void set_style_apply(game *g, player *p, const command *c)
{
    if (c->style == STYLE_AUTOCAST || c->style == p->character.style)
        return;
    p->character.style = c->style;
    player_refresh(g, p);
}

refusal set_autocast_check(const game *g, const player *p, const command *c)
{
    if (c->spell == SYMBOL_NONE)
        return ACCEPTED;
    const spell_definition *spell = content_spell(g->content, c->spell);
    if (!spell)
        return REFUSAL_UNKNOWN_SPELL;
    if (g->terms.no_attack[ATTACK_MAGIC])
        return REFUSAL_DUEL_RULE;
    return p->levels[SKILL_MAGIC] >= spell->level ? ACCEPTED : REFUSAL_LEVEL_TOO_LOW;
}

void set_autocast_apply(game *g, player *p, const command *c)
{
    p->character.autocast = c->spell;
    p->character.defensive_autocast = c->defensive;
    player_refresh(g, p);
}
