/* Prayers and their drain. */
#include "game/effects/effects.h"

/* Rounded up, so that points which last a whole number of ticks run out in exactly that tick. */
uint64_t prayer_drain_rate(const game *g, const player *p)
{
    if (p->prayers == 0)
        return 0;
    uint64_t effect = 0;
    for (prayer_set rest = p->prayers; rest; rest &= rest - 1)
        effect += (uint64_t)prayers_first(g->content, rest)->drain_effect;
    const prayer_rules *rules = &g->rules->prayer;
    int64_t resistance = rules->drain_base + (int64_t)rules->drain_per_bonus * p->body.profile.prayer_bonus;
    uint64_t divisor = (uint64_t)GREATER(resistance, 1);
    return (effect * PRAYER_UNITS + divisor - 1) / divisor;
}

void prayers_set(game *g, player *p, prayer_set prayers)
{
    if (p->prayers == prayers)
        return;
    p->prayers = prayers;
    entity_changed(g, &p->body, PART_LOOK);
    player_refresh(g, p);
}

static bool is_barred(const player *p, const prayer_definition *prayer)
{
    return entity_status(&p->body, STATUS_UNPROTECT) && effects_find(prayer->effects, EFFECT_PROTECT);
}

void prayers_review(game *g, player *p)
{
    prayer_set allowed = 0;
    for (prayer_set rest = p->prayers; rest; rest &= rest - 1) {
        const prayer_definition *prayer = prayers_first(g->content, rest);
        if (prayer->level <= p->levels[SKILL_PRAYER] && !(prayer->conflicts & allowed) &&
            !is_barred(p, prayer))
            allowed |= PRAYER_BIT(prayer->index);
    }
    prayers_set(g, p, allowed);
}

static void set_units(game *g, player *p, uint64_t units)
{
    int32_t points = player_prayer_points(p);
    p->character.prayer_units = units;
    p->unsaved |= PART_STATS;
    if (player_prayer_points(p) != points)
        entity_changed(g, &p->body, PART_STATS);
    if (units == 0 && p->prayers) {
        prayers_set(g, p, 0);
        player_notify(g, p, REFUSAL_NO_PRAYER_POINTS);
    }
}

void prayer_drain(game *g, player *p)
{
    if (p->prayer_drain_units > 0)
        set_units(g, p, p->character.prayer_units - LESSER(p->character.prayer_units, p->prayer_drain_units));
}

void prayer_add_points(game *g, player *p, int32_t points)
{
    int64_t units = (int64_t)p->character.prayer_units + (int64_t)points * PRAYER_UNITS;
    set_units(g, p, (uint64_t)CLAMPED(units, 0, (int64_t)prayer_full_units(p)));
}

void prayer_refill(game *g, player *p)
{
    p->character.prayer_units = prayer_full_units(p);
    player_changed(g, p, PART_STATS);
}

bool prayer_protects_item(const game *g, const player *p)
{
    for (prayer_set rest = p->prayers; rest; rest &= rest - 1)
        if (prayers_first(g->content, rest)->protects_item)
            return true;
    return false;
}

refusal set_prayer_check(const game *g, const player *p, const command *c)
{
    const prayer_definition *prayer = content_prayer(g->content, c->prayer);
    if (!prayer)
        return REFUSAL_UNKNOWN_PRAYER;
    /* Even to switch it off: a replay's content lacks it, and so could not take the command again. */
    if (!kit_set_has_prayer(g->kit_set, prayer))
        return REFUSAL_NOT_IN_KIT_SET;
    if (!c->on)
        return ACCEPTED;
    if (g->terms.no_prayer)
        return REFUSAL_DUEL_RULE;
    if (p->levels[SKILL_PRAYER] < prayer->level)
        return REFUSAL_LEVEL_TOO_LOW;
    if (is_barred(p, prayer))
        return REFUSAL_PROTECTION_BARRED;
    return p->character.prayer_units > 0 ? ACCEPTED : REFUSAL_NO_PRAYER_POINTS;
}

void set_prayer_apply(game *g, player *p, const command *c)
{
    const prayer_definition *prayer = content_prayer(g->content, c->prayer);
    prayer_set bit = PRAYER_BIT(prayer->index);
    prayers_set(g, p, c->on ? (p->prayers & ~prayer->conflicts) | bit : p->prayers & ~bit);
}
