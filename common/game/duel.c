/* The life of a duel, from phase to phase, and what the host reads of it. */
#include "game/duel_state.h"

void duels_open(game *g)
{
    g->duels = memory_new(1, sizeof(*g->duels));
}

static void duel_free(duel *d)
{
    fight_free(d->fight);
    buffer_free(&d->excerpt);
    free(d);
}

void duels_close(game *g)
{
    struct duel_state *s = g->duels;
    duel_list *lists[] = {&s->negotiating, &s->waiting, &s->running, &s->closed};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        vector_each (d, lists[i])
            duel_free(*d);
        vector_free(lists[i]);
    }
    vector_free(&s->queue);
    vector_free(&s->challenges);
    vector_free(&s->tickets);
    vector_free(&s->gathering.escrows);
    vector_free(&s->gathering.finished);
    vector_free(&s->published.escrows);
    vector_free(&s->published.finished);
    free(s);
    g->duels = NULL;
}

uint32_t duels_tickets_wanted(const game *g)
{
    return DUEL_TICKETS_MAX - g->duels->tickets.count;
}

void duels_add_ticket(game *g, uint32_t id, const uint8_t secret[DUEL_SECRET_BYTES])
{
    assert(id != 0 && duels_tickets_wanted(g) > 0);
    duel_ticket *ticket = vector_push(&g->duels->tickets);
    ticket->id = id;
    memcpy(ticket->secret, secret, sizeof(ticket->secret));
}

bool duels_can_begin(const game *g)
{
    return !g->duels->is_closed && g->duels->tickets.count > 0 && g->content->arenas.count > 0;
}

void duel_take_ticket(game *g, duel *d)
{
    const duel_ticket *ticket = g->duels->tickets.items;
    d->id = ticket->id;
    memcpy(d->secret, ticket->secret, sizeof(d->secret));
    vector_remove(&g->duels->tickets, 0);
}

void duels_set_closed(game *g, bool closed)
{
    g->duels->is_closed = closed;
}

duel *duel_create(game *g, player *first, player *second)
{
    duel *d = memory_new(1, sizeof(*d));
    d->result.winner = DUEL_NO_WINNER;
    player *players[DUEL_SIDES] = {first, second};
    for (int side = 0; side < DUEL_SIDES; side++) {
        player *p = players[side];
        duel_fighter *fighter = &d->fighters[side];
        *fighter = (duel_fighter){.player = p, .id = p->body.id, .account = p->account, .house = p->house};
        memcpy(fighter->name, p->name, sizeof(fighter->name));
        memcpy(fighter->model, p->duel.model, sizeof(fighter->model));
        queue_remove(g, p);
        challenges_forget(g, p);
        p->duel.duel = d;
        p->duel.side = (uint8_t)side;
    }
    return d;
}

static duel_list *list_of(struct duel_state *s, duel_phase phase)
{
    if (phase <= DUEL_PHASE_CONFIRM)
        return &s->negotiating;
    if (phase == DUEL_PHASE_WAITING)
        return &s->waiting;
    return phase == DUEL_PHASE_CLOSED ? &s->closed : &s->running;
}

static int32_t phase_length_ticks(const game *g, const duel *d)
{
    const duel_rules *r = &g->content->rules.duels;
    switch (d->phase) {
    case DUEL_PHASE_WAITING:
        return r->waiting_ticks;
    case DUEL_PHASE_ANNOUNCEMENT:
        return r->announcement_ticks;
    case DUEL_PHASE_COUNTDOWN:
        return r->countdown_ticks;
    case DUEL_PHASE_FIGHTING:
        return d->fight->content->rules.duels.limit_ticks;
    case DUEL_PHASE_RESULT:
        return r->result_ticks;
    case DUEL_PHASE_CLOSED:
        return r->gap_ticks;
    default:
        return r->negotiation_ticks;
    }
}

static void describe(game *g, const duel *d, event *e)
{
    bool shown = d->revealed || d->result.reason == DUEL_REASON_CANCELLED;
    bool won = shown && d->result.winner != DUEL_NO_WINNER;
    e->duel.id = d->id;
    e->duel.phase = d->phase;
    e->duel.winner = won ? output_text(g, d->fighters[d->result.winner].name) : "";
    e->duel.reason = shown ? d->result.reason : DUEL_REASON_NONE;
}

void duel_publish(game *g, const duel *d)
{
    if (d->fight && d->phase != DUEL_PHASE_CLOSED) {
        describe(g, d, event_public(g, EVENT_DUEL, &duel_player(d, 0)->body, d->fighters[1].id));
        return;
    }
    for (int side = 0; side < DUEL_SIDES; side++)
        describe(g, d, event_private(g, EVENT_DUEL, duel_player(d, side), d->fighters[!side].id));
}

static void choose_feature(struct duel_state *s)
{
    duel *featured = s->running.count ? s->running.items[0] : NULL;
    vector_each (d, &s->running) {
        (*d)->featured = false;
        if ((*d)->id == s->chosen_feature)
            featured = *d;
    }
    if (featured)
        featured->featured = true;
}

void duel_enter_phase(game *g, duel *d, duel_phase phase)
{
    duel_list *from = list_of(g->duels, d->phase);
    duel_list *to = list_of(g->duels, phase);
    if (from != to || d->phase == DUEL_PHASE_NONE) {
        for (uint32_t i = 0; i < from->count; i++)
            if (from->items[i] == d)
                vector_remove(from, i);
        *vector_push(to) = d;
        choose_feature(g->duels);
    }
    d->phase = phase;
    d->phase_ends_tick = g->now + (uint32_t)phase_length_ticks(g, d);
    duel_publish(g, d);
}

void duel_close(game *g, duel *d)
{
    if (d->result.reason == DUEL_REASON_NONE) {
        d->result.reason = DUEL_REASON_CANCELLED;
        stakes_settle(g, d, DUEL_NO_WINNER);
    }
    duel_enter_phase(g, d, DUEL_PHASE_CLOSED);
    for (int side = 0; side < DUEL_SIDES; side++) {
        player *p = duel_player(d, side);
        p->duel.duel = NULL;
        d->fighters[side].player = NULL;
        if (p->body.parked)
            duel_unpark(g, p);
    }
}

static duel *find_in(const duel_list *list, uint32_t id)
{
    vector_each (d, list)
        if ((*d)->id == id)
            return *d;
    return NULL;
}

refusal duels_cancel(game *g, uint32_t id)
{
    duel *d = find_in(&g->duels->running, id);
    if (!d)
        d = find_in(&g->duels->waiting, id);
    if (!d)
        return REFUSAL_UNKNOWN_DUEL;
    duel_close(g, d);
    return ACCEPTED;
}

void duels_cancel_all(game *g)
{
    duel_list *lists[] = {&g->duels->negotiating, &g->duels->waiting, &g->duels->running};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        while (lists[i]->count)
            duel_close(g, lists[i]->items[0]);
}

refusal duels_feature(game *g, uint32_t id)
{
    if (!find_in(&g->duels->running, id))
        return REFUSAL_UNKNOWN_DUEL;
    g->duels->chosen_feature = id;
    choose_feature(g->duels);
    return ACCEPTED;
}

void duels_forget_player(game *g, player *p)
{
    challenges_forget(g, p);
    if (p->duel.duel)
        duel_close(g, p->duel.duel);
    /* The dead keep their place in the queue, unless they are on their way out. */
    if (!p->body.dead || p->leaving)
        queue_remove(g, p);
}

/* `advance` may move the duel that it is given to another list. */
static void advance_each(game *g, duel_list *list, void (*advance)(game *, duel *))
{
    for (uint32_t i = 0; i < list->count;) {
        duel *d = list->items[i];
        advance(g, d);
        i += i < list->count && list->items[i] == d;
    }
}

void duels_advance(game *g)
{
    struct duel_state *s = g->duels;
    for (uint32_t i = s->closed.count; i-- > 0;) {
        duel *d = s->closed.items[i];
        if (!d->fight || tick_reached(g, d->phase_ends_tick)) {
            duel_free(d);
            vector_remove(&s->closed, i);
        }
    }
    challenges_expire(g);
    advance_each(g, &s->negotiating, challenge_review);
    advance_each(g, &s->running, duel_run);
    advance_each(g, &s->waiting, challenge_wait);

    duel_output spent = s->published;
    s->published = s->gathering;
    s->gathering = spent;
    vector_clear(&s->gathering.escrows);
    vector_clear(&s->gathering.finished);
}

const duel_output *duels_output(const game *g)
{
    return &g->duels->published;
}

const duel *const *duels_in_arenas(const game *g, uint32_t *count)
{
    *count = g->duels->running.count;
    return (const duel *const *)g->duels->running.items;
}

const duel *duels_find(const game *g, uint32_t id)
{
    return find_in(&g->duels->running, id);
}

const duel *duels_featured(const game *g)
{
    vector_each (d, &g->duels->running)
        if ((*d)->featured)
            return *d;
    return NULL;
}

/* By the ground and not the id, since a new content version may number the arenas differently. */
static bool holds(const duel_list *list, const arena_definition *arena)
{
    vector_each (d, list)
        if ((*d)->fight && rect_overlaps((*d)->fight->arena->floor, arena->floor))
            return true;
    return false;
}

static bool is_vacant(const game *g, const arena_definition *arena)
{
    return !holds(&g->duels->running, arena) && !holds(&g->duels->closed, arena);
}

const arena_definition *duels_vacant_arena(const game *g)
{
    vector_each (arena, &g->content->arenas)
        if (is_vacant(g, arena))
            return arena;
    return NULL;
}

uint32_t duels_free_arenas(const game *g)
{
    uint32_t vacant = 0;
    vector_each (arena, &g->content->arenas)
        vacant += is_vacant(g, arena);
    return vacant - LESSER(vacant, g->duels->waiting.count);
}

uint32_t duel_phase_ticks_left(const game *g, const duel *d)
{
    return (uint32_t)GREATER((int32_t)(d->phase_ends_tick - game_tick(g)), 0);
}
