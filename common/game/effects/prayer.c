/* Prayers and their drain. */
#include "game/effects/effects.h"

static const prayer_definition *lowest_of(const game *g, uint32_t prayers)
{
    return &g->content->prayers.items[__builtin_ctz(prayers)];
}

/* Rounded up, so that points which last a whole number of ticks run out in exactly that tick. */
uint64_t prayer_drain_rate(const game *g, const player *p)
{
    if (p->prayers == 0)
        return 0;
    uint64_t effect = 0;
    for (uint32_t rest = p->prayers; rest; rest &= rest - 1)
        effect += (uint64_t)lowest_of(g, rest)->drain_effect;
    const prayer_rules *rules = &g->rules->prayer;
    int64_t resistance = rules->drain_base + (int64_t)rules->drain_per_bonus * p->body.profile.prayer_bonus;
    uint64_t divisor = (uint64_t)GREATER(resistance, 1);
    return (effect * PRAYER_UNITS + divisor - 1) / divisor;
}

void prayers_set(game *g, player *p, uint32_t prayers)
{
    if (p->prayers == prayers)
        return;
    p->prayers = prayers;
    entity_changed(g, &p->body, PART_LOOK);
    player_refresh(g, p);
}

void prayers_review(game *g, player *p)
{
    uint32_t allowed = 0;
    for (uint32_t rest = p->prayers; rest; rest &= rest - 1) {
        const prayer_definition *prayer = lowest_of(g, rest);
        if (prayer->level <= p->levels[SKILL_PRAYER] && !(prayer->conflicts & allowed))
            allowed |= 1U << prayer->index;
    }
    prayers_set(g, p, allowed);
}

void prayer_drain(game *g, player *p)
{
    if (p->prayer_drain_units == 0)
        return;
    uint64_t *units = &p->character.prayer_units;
    int32_t points = player_prayer_points(p);
    *units -= LESSER(*units, p->prayer_drain_units);
    p->unsaved |= PART_STATS;
    if (player_prayer_points(p) != points)
        entity_changed(g, &p->body, PART_STATS);
    if (*units == 0) {
        prayers_set(g, p, 0);
        player_notify(g, p, REFUSAL_NO_PRAYER_POINTS);
    }
}

void prayer_refill(game *g, player *p)
{
    p->character.prayer_units = prayer_full_units(p);
    player_changed(g, p, PART_STATS);
}

bool prayer_protects_item(const game *g, const player *p)
{
    for (uint32_t rest = p->prayers; rest; rest &= rest - 1)
        if (lowest_of(g, rest)->protects_item)
            return true;
    return false;
}

refusal set_prayer_check(const game *g, const player *p, const command *c)
{
    const prayer_definition *prayer = content_prayer(g->content, c->prayer);
    if (!prayer)
        return REFUSAL_UNKNOWN_PRAYER;
    if (!c->on)
        return ACCEPTED;
    if (g->terms.no_prayer)
        return REFUSAL_DUEL_RULE;
    if (p->levels[SKILL_PRAYER] < prayer->level)
        return REFUSAL_LEVEL_TOO_LOW;
    return p->character.prayer_units > 0 ? ACCEPTED : REFUSAL_NO_PRAYER_POINTS;
}

void set_prayer_apply(game *g, player *p, const command *c)
{
    const prayer_definition *prayer = content_prayer(g->content, c->prayer);
    uint32_t bit = 1U << prayer->index;
    prayers_set(g, p, c->on ? (p->prayers & ~prayer->conflicts) | bit : p->prayers & ~bit);
}
