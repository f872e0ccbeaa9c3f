/* A challenge, from the invitation through the agreeing of terms to a place in an arena. */
#include "game/duel_state.h"

#include <strings.h>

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
            out[count++] = (duel_invitation){open->challenger, open->expires_tick - game_tick(g)};
    return count;
}

static player *find_target(const game *g, const command *c)
{
    if (c->target || !c->text)
        return player_find(g, c->target);
    vector_each (p, &g->players)
        if (strcasecmp((*p)->name, c->text) == 0)
            return *p;
    return NULL;
}

refusal challenge_check(const game *g, const player *p, const command *c)
{
    if (p->duel.duel)
        return REFUSAL_IN_DUEL;
    if (p->body.dead)
        return REFUSAL_DEAD;
    if (!duels_player_is_free(p))
        return p->leaving ? REFUSAL_NOT_IN_WORLD : REFUSAL_IN_COMBAT;
    const player *target = find_target(g, c);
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
    player *target = find_target(g, c);
    const open_challenge *theirs = challenge_from(g, target);
    if (theirs && theirs->target == p) {
        challenge_revise(g, duel_create(g, target, p), DUEL_PHASE_RULES);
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
        return p->duel.duel->phase <= DUEL_PHASE_WAITING ? ACCEPTED : REFUSAL_WRONG_PHASE;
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

void challenge_revise(game *g, duel *d, duel_phase step)
{
    d->revision++;
    for (int side = 0; side < DUEL_SIDES; side++)
        d->fighters[side].accepted = false;
    if (d->phase != step)
        duel_enter_phase(g, d, step);
}

refusal challenge_check_step(const player *p, duel_phase earliest)
{
    if (!p->duel.duel)
        return REFUSAL_NOT_IN_DUEL;
    return duel_is_negotiating(p->duel.duel) && p->duel.duel->phase >= earliest ? ACCEPTED
                                                                                : REFUSAL_WRONG_PHASE;
}

refusal set_duel_rules_check(UNUSED const game *g, const player *p, const command *c)
{
    refusal why = challenge_check_step(p, DUEL_PHASE_RULES);
    if (why)
        return why;
    if (c->terms.banned_slots >> SLOT_COUNT)
        return REFUSAL_BAD_COMMAND;
    return duel_terms_can_end(&c->terms) ? ACCEPTED : REFUSAL_ENDLESS_RULES;
}

void set_duel_rules_apply(game *g, player *p, const command *c)
{
    p->duel.duel->terms = c->terms;
    challenge_revise(g, p->duel.duel, DUEL_PHASE_RULES);
}

/* Confirming takes both out of the world, which must never be a way out of a fight. */
static bool both_at_ease(const duel *d)
{
    for (int side = 0; side < DUEL_SIDES; side++) {
        const player *p = d->fighters[side].player;
        if (p->leaving || p->body.dead || p->body.in_combat)
            return false;
    }
    return true;
}

refusal accept_duel_check(const game *g, const player *p, const command *c)
{
    refusal why = challenge_check_step(p, DUEL_PHASE_RULES);
    if (why)
        return why;
    const duel *d = p->duel.duel;
    if (c->revision != d->revision || !stakes_are_held(d))
        return REFUSAL_STALE_REVISION;
    if (!both_at_ease(d))
        return REFUSAL_PLAYER_BUSY;
    bool confirms = d->phase == DUEL_PHASE_CONFIRM && d->fighters[!p->duel.side].accepted;
    return confirms && !duels_can_begin(g) ? REFUSAL_DUELS_CLOSED : ACCEPTED;
}

static void take_arena(game *g, duel *d, const arena_definition *arena)
{
    fight_start start = {0};
    for (int side = 0; side < DUEL_SIDES; side++)
        fighter_start_from_player(&start.fighters[side], g->content, duel_player(d, side), &d->terms);
    duel_enter_arena(g, d, arena, &start);
}

static void confirm(game *g, duel *d)
{
    duel_take_ticket(g, d);
    for (int side = 0; side < DUEL_SIDES; side++)
        duel_park(g, duel_player(d, side));
    stakes_escrow(g, d);
    if (duels_free_arenas(g) > 0) {
        take_arena(g, d, duels_vacant_arena(g));
        return;
    }
    /* They wait parked, so that escrow is no shelter for the items of someone who goes on playing. */
    for (int side = 0; side < DUEL_SIDES; side++)
        entity_teleport(g, &duel_player(d, side)->body, g->content->lobby.spawn, false);
    duel_enter_phase(g, d, DUEL_PHASE_WAITING);
}

void accept_duel_apply(game *g, player *p, UNUSED const command *c)
{
    duel *d = p->duel.duel;
    d->fighters[p->duel.side].accepted = true;
    if (!d->fighters[!p->duel.side].accepted)
        return;
    if (d->phase == DUEL_PHASE_CONFIRM)
        confirm(g, d);
    else
        challenge_revise(g, d, d->phase + 1);
}

void challenge_review(game *g, duel *d)
{
    if (!both_at_ease(d) || tick_reached(g, d->phase_ends_tick)) {
        duel_close(g, d);
    } else if (!stakes_are_held(d)) {
        stakes_trim(d);
        challenge_revise(g, d, LESSER(d->phase, DUEL_PHASE_STAKES));
    }
}

void challenge_wait(game *g, duel *d)
{
    if (!both_at_ease(d) || tick_reached(g, d->phase_ends_tick)) {
        duel_close(g, d);
        return;
    }
    const arena_definition *arena = d == g->duels->waiting.items[0] ? duels_vacant_arena(g) : NULL;
    if (arena)
        take_arena(g, d, arena);
}
