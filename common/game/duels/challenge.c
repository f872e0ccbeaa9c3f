/* A challenge, from the invitation through the agreeing of terms and stakes to its confirmation. */
#include "game/duels/private.h"
#include "game/items/items.h"

enum {
    WILDERNESS_STAKE_TILES = 15
};

static void go_to_phase(game *g, duel *d, duel_phase step)
{
    if (d->match.phase == step)
        return;
    match_enter_phase(&d->match, &g->rules->duels, step);
    duel_move_to_phase_list(g, d);
    duel_tell_players(g, d);
}

/* Invitations. */

static void drop_challenge(game *g, uint32_t index)
{
    open_challenge *gone = &g->duels->challenges.items[index];
    gone->challenger->duel.challenging = false;
    gone->target->duel.challenges--;
    vector_remove(&g->duels->challenges, index);
}

void challenges_forget(game *g, const player *p)
{
    for (uint32_t i = g->duels->challenges.count; (p->duel.challenging || p->duel.challenges) && i-- > 0;) {
        const open_challenge *open = &g->duels->challenges.items[i];
        if (open->challenger == p || open->target == p)
            drop_challenge(g, i);
    }
}

static void expire(game *g, uint32_t index)
{
    player_notify(g, g->duels->challenges.items[index].challenger, REFUSAL_CHALLENGE_EXPIRED);
    drop_challenge(g, index);
}

void challenges_expire(game *g)
{
    for (uint32_t i = g->duels->challenges.count; i-- > 0;)
        if (tick_reached(g, g->duels->challenges.items[i].expires_tick))
            expire(g, i);
}

/* NULL if it has none out. */
static const open_challenge *challenge_from(const game *g, const player *p)
{
    if (p->duel.challenging)
        vector_each (open, &g->duels->challenges)
            if (open->challenger == p)
                return open;
    return NULL;
}

size_t duels_invitations(const game *g, const player *p, duel_invitation *out, size_t capacity)
{
    size_t count = 0;
    size_t wanted = LESSER(capacity, p->duel.challenges);
    for (const open_challenge *open = g->duels->challenges.items; count < wanted; open++)
        if (open->target == p)
            out[count++] = (duel_invitation){open->challenger, open->expires_tick - (g->now - 1)};
    return count;
}

refusal challenge_check(const game *g, const player *p, const command *c)
{
    if (p->duel.duel)
        return REFUSAL_IN_DUEL;
    if (!g->content->arenas.count)
        return REFUSAL_NO_DUELS;
    if (p->body.dead)
        return REFUSAL_DEAD;
    if (!duels_player_is_free(p))
        return p->leaving ? REFUSAL_NOT_IN_WORLD : REFUSAL_IN_COMBAT;
    const player *target = player_named_by(g, c);
    if (!target)
        return entity_find(g, c->target) ? REFUSAL_WRONG_TARGET : REFUSAL_NOT_IN_WORLD;
    if (target == p)
        return REFUSAL_WRONG_TARGET;
    if (target->house || p->house)
        return REFUSAL_SCHEDULED_ONLY;
    return duels_player_is_free(target) ? ACCEPTED : REFUSAL_PLAYER_BUSY;
}

void challenge_apply(game *g, player *p, const command *c)
{
    player *target = player_named_by(g, c);
    const open_challenge *theirs = challenge_from(g, target);
    if (theirs && theirs->target == p) {
        duel *d = duel_create(g, target, p);
        offer_revise(&d->match.offer);
        go_to_phase(g, d, DUEL_PHASE_RULES);
        return;
    }
    const open_challenge *own = challenge_from(g, p);
    if (own && own->target == target)
        return;
    if (own)
        drop_challenge(g, (uint32_t)(own - g->duels->challenges.items));

    /* The oldest gives way, so that a crowd of challengers cannot shut out a friend. */
    for (uint32_t i = 0;
         target->duel.challenges >= (uint32_t)GREATER(g->content->rules.duels.max_challenges, 1);)
        if (g->duels->challenges.items[i].target == target)
            expire(g, i);
        else
            i++;

    uint32_t ticks = (uint32_t)g->content->rules.duels.challenge_ticks;
    *vector_push(&g->duels->challenges) = (open_challenge){p, target, g->now + ticks};
    p->duel.challenging = true;
    target->duel.challenges++;
    event *e = event_private(g, EVENT_CHALLENGED, target, p->body.id);
    e->challenged.name = output_text(g, p->name);
    e->challenged.ticks_left = ticks;
}

refusal decline_duel_check(UNUSED const game *g, const player *p, UNUSED const command *c)
{
    if (p->duel.duel)
        return p->duel.duel->match.phase <= DUEL_PHASE_WAITING ? ACCEPTED : REFUSAL_WRONG_PHASE;
    return p->duel.challenges || p->duel.challenging ? ACCEPTED : REFUSAL_NO_CHALLENGE;
}

void decline_duel_apply(game *g, player *p, UNUSED const command *c)
{
    if (p->duel.duel) {
        duel_close(g, p->duel.duel);
        return;
    }
    vector_each (open, &g->duels->challenges)
        if (open->target == p)
            player_notify(g, open->challenger, REFUSAL_CHALLENGE_DECLINED);
    challenges_forget(g, p);
}

/* Agreeing on terms. */

/* Whether the player is agreeing on terms, and has come as far as this step. */
static refusal check_phase(const player *p, duel_phase earliest)
{
    if (!p->duel.duel)
        return REFUSAL_NOT_IN_DUEL;
    const match *m = &p->duel.duel->match;
    return match_is_negotiating(m) && m->phase >= earliest ? ACCEPTED : REFUSAL_WRONG_PHASE;
}

refusal set_duel_rules_check(UNUSED const game *g, const player *p, const command *c)
{
    refusal why = check_phase(p, DUEL_PHASE_RULES);
    if (why)
        return why;
    if (c->terms.banned_slots >> SLOT_COUNT)
        return REFUSAL_BAD_COMMAND;
    return duel_terms_can_end(&c->terms) ? ACCEPTED : REFUSAL_ENDLESS_RULES;
}

void set_duel_rules_apply(game *g, player *p, const command *c)
{
    duel *d = p->duel.duel;
    d->match.terms = c->terms;
    offer_revise(&d->match.offer);
    go_to_phase(g, d, DUEL_PHASE_RULES);
}

/* Otherwise a stake and a forfeit would carry loot to a second account in safety. */
static bool may_stake_here(const duel *d, int side)
{
    const entity *own = &d->players[side]->body;
    const entity *other = &d->players[!side]->body;
    return own->area != AREA_WILDERNESS ||
           (other->area == AREA_WILDERNESS && entity_distance(own, other) <= WILDERNESS_STAKE_TILES);
}

refusal set_stake_check(const game *g, const player *p, const command *c)
{
    refusal why = check_phase(p, DUEL_PHASE_STAKES);
    if (!why && c->stake.count > 0 && !may_stake_here(p->duel.duel, p->duel.side))
        return REFUSAL_STAKE_TOO_FAR;
    item_pile stake;
    return why ? why : inventory_check_offer(g, p, c->stake, &stake);
}

void set_stake_apply(game *g, player *p, const command *c)
{
    item_pile stake;
    inventory_check_offer(g, p, c->stake, &stake);
    offer_set_items(&p->duel.duel->match.offer, p->duel.side, &stake);
    go_to_phase(g, p->duel.duel, DUEL_PHASE_STAKES);
}

#define INVENTORIES(d) \
    ((const item_amount *[]){(d)->players[0]->character.inventory, (d)->players[1]->character.inventory})

/* Confirming takes both out of the world, which must never be a way out of a fight. */
static bool both_are_free(const duel *d)
{
    for (int side = 0; side < DUEL_SIDES; side++) {
        const player *p = d->players[side];
        if (p->leaving || p->body.dead || p->body.in_combat)
            return false;
    }
    return true;
}

refusal accept_duel_check(const game *g, const player *p, const command *c)
{
    refusal why = check_phase(p, DUEL_PHASE_RULES);
    if (why)
        return why;
    const duel *d = p->duel.duel;
    const offer *o = &d->match.offer;
    if (c->revision != o->revision || !offer_is_covered(o, g->content, INVENTORIES(d)))
        return REFUSAL_STALE_REVISION;
    if (!both_are_free(d))
        return REFUSAL_PLAYER_BUSY;
    for (int side = 0; side < DUEL_SIDES; side++)
        if (o->items[side].count > 0 && !may_stake_here(d, side))
            return REFUSAL_STAKE_TOO_FAR;
    bool confirms = d->match.phase == DUEL_PHASE_CONFIRM && o->accepted[!p->duel.side];
    return confirms && !duels_can_begin(g) ? REFUSAL_DUELS_CLOSED : ACCEPTED;
}

/* A pair that must wait for room also leaves the world. Otherwise a player could shelter items in escrow
 * while playing on. */
static void confirm(game *g, duel *d)
{
    duel_take_ticket(g, d);
    stakes_escrow(g, d);
    fight_start start = {0};
    for (int side = 0; side < DUEL_SIDES; side++)
        fighter_start_from_player(&start.fighters[side], g->content, d->players[side], &d->match.terms);
    bool has_room = queue_admits_challenge(g, g->duels->waiting.count);
    duel_begin(g, d, has_room ? DUEL_PHASE_COUNTDOWN : DUEL_PHASE_WAITING, &start);
}

void accept_duel_apply(game *g, player *p, UNUSED const command *c)
{
    duel *d = p->duel.duel;
    if (!offer_accept(&d->match.offer, p->duel.side))
        return;
    if (d->match.phase == DUEL_PHASE_CONFIRM) {
        confirm(g, d);
        return;
    }
    offer_revise(&d->match.offer);
    go_to_phase(g, d, d->match.phase + 1);
}

void challenge_review(game *g, duel *d)
{
    if (!both_are_free(d) || match_advance(&d->match, &g->rules->duels, false)) {
        duel_close(g, d);
        return;
    }
    if (!offer_is_covered(&d->match.offer, g->content, INVENTORIES(d))) {
        offer_trim(&d->match.offer, g->content, INVENTORIES(d));
        go_to_phase(g, d, LESSER(d->match.phase, DUEL_PHASE_STAKES));
    }
    match_end_tick(&d->match);
}

void challenge_wait(game *g, duel *d)
{
    if (!both_are_free(d)) {
        duel_close(g, d);
    } else if (queue_admits_challenge(g, 0)) {
        fight_enter_phase(d->fight, &d->match, DUEL_PHASE_COUNTDOWN);
        duel_move_to_phase_list(g, d);
    } else {
        duel_play(g, d, g->router);
        duel_settle(g, d);
    }
}
