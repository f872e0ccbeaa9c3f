/* Who controls a fighter: what its record will say of that, and what a standing plan must leave alone. */
#include "game/duels/private.h"

/* Taking off or changing a weapon also changes the spell. */
static const uint64_t GEAR =
    COMMAND_BIT(COMMAND_EQUIP) | COMMAND_BIT(COMMAND_UNEQUIP) | COMMAND_BIT(COMMAND_SET_AUTOCAST);
/* Commands whose effect lasts until another undoes it. */
static const uint64_t LASTING = GEAR | COMMAND_BIT(COMMAND_SET_STYLE) | COMMAND_BIT(COMMAND_SET_PRAYER) |
                                COMMAND_BIT(COMMAND_SET_RUN) | COMMAND_BIT(COMMAND_SET_AUTO_RETALIATE);

/* A plan that names a style or a prayer takes that choice back, and ending the plan forgets them all. */
static uint64_t released_by(const command *set_plan)
{
    if (!set_plan->on)
        return LASTING;
    return (set_plan->plan.has_style ? COMMAND_BIT(COMMAND_SET_STYLE) : 0) |
           (set_plan->plan.has_prayer ? COMMAND_BIT(COMMAND_SET_PRAYER) : 0);
}

void duels_note_command(player *p, const command *c, bool steers)
{
    duel *d = p->duel.duel;
    if (!d || d->match.phase != DUEL_PHASE_FIGHTING || c->piloted)
        return;
    side_conduct *conduct = &d->match.sides[p->duel.side].conduct;
    uint64_t *kept = &d->kept_by_owner[p->duel.side];
    if (c->kind == COMMAND_SET_PLAN) {
        conduct->thinking_ms += c->thinking_ms;
        *kept &= ~released_by(c);
    } else if (steers && !p->house) {
        conduct_note_decision(conduct, c->thinking_ms);
        *kept |= COMMAND_BIT(c->kind) & GEAR ? GEAR : COMMAND_BIT(c->kind) & LASTING;
        /* Another weapon may lack the style. */
        if (c->kind == COMMAND_SET_STYLE)
            *kept |= GEAR;
    }
}

bool duels_owner_keeps(const player *p, command_kind kind)
{
    return p->duel.duel && p->duel.duel->kept_by_owner[p->duel.side] & COMMAND_BIT(kind);
}

void duel_note_tick(duel *d)
{
    static const duel_plan NO_PLAN;
    for (int side = 0; side < DUEL_SIDES; side++) {
        const player *p = d->players[side];
        const duel_plan *fallback = p->house ? &NO_PLAN : NULL;
        conduct_end_tick(&d->match.sides[side].conduct, p->duel.has_plan ? &p->duel.plan : fallback);
    }
}
