/* XP and levels. */
#include "game/effects/effects.h"

void skills_refresh(game *g, player *p)
{
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        p->levels[which] = rolls_level_for_xp(g->rules, p->character.xp_hundredths[which]);
    p->body.max_hp = p->levels[SKILL_CONSTITUTION];
    p->body.hp = LESSER(p->body.hp, p->body.max_hp + p->character.effects.boosts[SKILL_CONSTITUTION]);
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
        entity_heal(g, &p->body, gain);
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
    /* A fighter's totals are not its character's, which is given the XP with the result. */
    if (g->is_fight)
        return;
    if (*xp / XP_UNITS > before / XP_UNITS) {
        event *e = event_private(g, EVENT_XP_GAINED, p, ENTITY_NONE);
        e->xp.skill = which;
        e->xp.total = (uint32_t)(*xp / XP_UNITS);
        e->xp.amount = e->xp.total - (uint32_t)(before / XP_UNITS);
    }
    bool can_rise = (uint32_t)p->levels[which] < g->rules->skills.level_xp.count;
    if (can_rise && *xp >= rolls_xp_for_level(g->rules, p->levels[which] + 1))
        change_level(g, p, which);
}

void skill_set_level(game *g, player *p, skill_type which, int32_t level)
{
    p->character.xp_hundredths[which] = rolls_xp_for_level(g->rules, level);
    change_level(g, p, which);
    prayers_review(g, p);
}
