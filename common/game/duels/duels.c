/* A world's duels in their lists, and each tick's round of them. */
#include "game/duels/private.h"

enum {
    FIGHTS_PER_TASK = 32
};

void duels_open(game *g, uint32_t max_fights, workers *threads)
{
    g->duels = memory_new(1, sizeof(*g->duels));
    g->duels->max_fights = max_fights ? max_fights : UINT32_MAX;
    g->duels->workers = threads;
    for (unsigned thread = 0; thread < workers_thread_count(threads); thread++)
        *vector_push(&g->duels->routers) = router_new();
}

static void duel_free(duel *d)
{
    fight_free(d->fight);
    free(d);
}

void duels_free(game *g)
{
    struct duel_state *s = g->duels;
    duel_list *lists[] = {&s->negotiating, &s->waiting, &s->running, &s->closed};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        vector_each (d, lists[i])
            duel_free(*d);
        vector_free(lists[i]);
    }
    vector_each (r, &s->routers)
        router_free(*r);
    vector_free(&s->routers);
    vector_free(&s->shown);
    vector_free(&s->rests);
    vector_free(&s->uses);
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
    return !g->duels->in_maintenance && g->duels->tickets.count > 0 && g->content->arenas.count > 0;
}

void duel_take_ticket(game *g, duel *d)
{
    const duel_ticket *ticket = g->duels->tickets.items;
    d->match.id = ticket->id;
    memcpy(d->match.secret, ticket->secret, sizeof(d->match.secret));
    vector_remove(&g->duels->tickets, 0);
}

void duels_set_maintenance(game *g, bool on)
{
    g->duels->in_maintenance = on;
}

void duels_set_content_version(game *g, uint32_t version)
{
    g->duels->content_version = version;
}

duel *duel_create(game *g, player *first, player *second)
{
    duel *d = memory_new(1, sizeof(*d));
    player *players[DUEL_SIDES] = {first, second};
    for (int side = 0; side < DUEL_SIDES; side++) {
        player *p = players[side];
        match_side *own = &d->match.sides[side];
        d->players[side] = p;
        *own = (match_side){.id = p->body.id, .account = p->account, .house = p->house};
        memcpy(own->name, p->name, sizeof(own->name));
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

void duel_tell_players(game *g, const duel *d)
{
    for (int side = 0; side < DUEL_SIDES; side++)
        match_describe(&d->match, g,
                       event_private(g, EVENT_DUEL, d->players[side], d->match.sides[!side].id));
}

void duel_list_add(duel_list *list, duel *d)
{
    vector_push(list);
    uint32_t place = list->count - 1;
    for (; place > 0 && d->fight && list->items[place - 1]->match.id > d->match.id; place--)
        list->items[place] = list->items[place - 1];
    list->items[place] = d;
}

void duel_list_remove(duel_list *list, const duel *d)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] == d) {
            vector_remove(list, i);
            return;
        }
    }
}

void duel_move_to_phase_list(game *g, duel *d)
{
    duel_list *to = list_of(g->duels, d->match.phase);
    if (d->list == to)
        return;
    if (d->list)
        duel_list_remove(d->list, d);
    duel_list_add(to, d);
    d->list = to;
}

void duel_close(game *g, duel *d)
{
    match_enter_phase(&d->match, &g->rules->duels, DUEL_PHASE_CLOSED);
    stakes_settle(g, d, DUEL_NO_WINNER);
    duel_move_to_phase_list(g, d);
    arenas_release(g, d);
    duel_tell_players(g, d);
    if (d->fight)
        duel_bring_back(g, d);
    for (int side = 0; side < DUEL_SIDES; side++) {
        /* A house agent's plan is its model's, for this fight alone. */
        d->players[side]->duel.has_plan &= !d->players[side]->house;
        d->players[side]->duel.duel = NULL;
        d->players[side] = NULL;
    }
}

static int compare_id(const void *id, const void *element)
{
    uint32_t wanted = *(const uint32_t *)id;
    uint32_t other = (*(duel *const *)element)->match.id;
    return (wanted > other) - (wanted < other);
}

static duel *find_in(const duel_list *list, uint32_t id)
{
    duel **found = list->count ? bsearch(&id, list->items, list->count, sizeof(duel *), compare_id) : NULL;
    return found ? *found : NULL;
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

static void play_some(void *context, size_t task, unsigned thread)
{
    const game *g = context;
    const duel_list *running = &g->duels->running;
    size_t end = LESSER((task + 1) * FIGHTS_PER_TASK, running->count);
    for (size_t i = task * FIGHTS_PER_TASK; i < end; i++)
        duel_play(g, running->items[i], g->duels->routers.items[thread]);
}

void duels_advance(game *g)
{
    struct duel_state *s = g->duels;
    vector_each (d, &s->closed)
        duel_free(*d);
    vector_clear(&s->closed);
    s->replay_bytes = 0;
    challenges_expire(g);
    advance_each(g, &s->negotiating, challenge_review);
    advance_each(g, &s->waiting, challenge_wait);
    workers_run(s->workers, (s->running.count + FIGHTS_PER_TASK - 1) / FIGHTS_PER_TASK, play_some, g);
    advance_each(g, &s->running, duel_settle);
    arenas_fill(g);
    queue_advance(g);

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

duel_span duels_running(const game *g)
{
    return (duel_span){(const duel *const *)g->duels->running.items, g->duels->running.count};
}

duel_span duels_waiting(const game *g)
{
    return (duel_span){(const duel *const *)g->duels->waiting.items, g->duels->waiting.count};
}

const duel *duels_find(const game *g, uint32_t id)
{
    return find_in(&g->duels->running, id);
}
