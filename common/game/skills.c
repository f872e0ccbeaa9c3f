/* XP and levels, and the stance that follows from them and from what a player has chosen. */
#include "game/combat.h"
#include "game/player.h"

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

void skills_refresh(game *g, player *p)
{
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        p->levels[which] = rolls_level_for_xp(g->rules, p->character.xp_hundredths[which]);
    p->body.max_hp = p->levels[SKILL_CONSTITUTION];
    p->body.hp = LESSER(p->body.hp, p->body.max_hp);
    p->body.combat_level = rolls_combat_level(g->rules, p->levels);
    p->character.prayer_units = LESSER(p->character.prayer_units, prayer_full_units(p));
    player_changed(g, p, PART_LOOK | PART_STATS | PART_SKILLS);
    player_refresh(g, p);
}

static void change_level(game *g, player *p, skill_type which)
{
    int32_t was = p->levels[which];
    skills_refresh(g, p);
    int32_t gain = p->levels[which] - was;
    if (gain <= 0)
        return;
    /* A level gained by a hit that lands as the fighter falls must not raise it again. */
    if (which == SKILL_CONSTITUTION && p->body.hp > 0)
        entity_set_health(g, &p->body, p->body.hp + gain);
    if (which == SKILL_PRAYER)
        p->character.prayer_units += (uint64_t)gain * PRAYER_UNITS;
    event *e = event_public(g, EVENT_LEVEL_UP, &p->body, ENTITY_NONE);
    e->level.skill = which;
    e->level.level = p->levels[which];
}

void skill_add_xp(game *g, player *p, skill_type which, uint64_t hundredths)
{
    uint64_t *xp = &p->character.xp_hundredths[which];
    uint64_t before = *xp;
    uint64_t cap = (uint64_t)g->rules->skills.max_xp * XP_UNITS;
    if (before >= cap)
        return;
    *xp += LESSER(hundredths, cap - before);
    player_changed(g, p, PART_SKILLS);
    if (*xp / XP_UNITS > before / XP_UNITS) {
        event *e = event_private(g, EVENT_XP_GAINED, p, ENTITY_NONE);
        e->xp.skill = which;
        e->xp.total = (uint32_t)(*xp / XP_UNITS);
        e->xp.amount = e->xp.total - (uint32_t)(before / XP_UNITS);
    }
    bool can_rise = !g->fight && (uint32_t)p->levels[which] < g->rules->skills.level_xp.count;
    if (can_rise && *xp >= rolls_xp_for_level(g->rules, p->levels[which] + 1))
        change_level(g, p, which);
}

void skill_set_level(game *g, player *p, skill_type which, int32_t level)
{
    p->character.xp_hundredths[which] = rolls_xp_for_level(g->rules, level);
    change_level(g, p, which);
    prayers_review(g, p);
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
    if (g->bans.no_attack[ATTACK_MAGIC])
        return REFUSAL_DUEL_RULE;
    return p->levels[SKILL_MAGIC] >= spell->level ? ACCEPTED : REFUSAL_LEVEL_TOO_LOW;
}

void set_autocast_apply(game *g, player *p, const command *c)
{
    p->character.autocast = c->spell;
    p->character.defensive_autocast = c->defensive;
    player_refresh(g, p);
}
