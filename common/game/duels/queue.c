/* The queue, and the start of scheduled duels. */
#include "game/duels/private.h"

enum {
    /* Long enough for the duel service to pair two players. Without it, challenges go on after this wait. */
    QUEUE_TURN_TICKS = 10
};

bool duels_player_is_free(const player *p)
{
    return !p->duel.duel && !p->leaving && !p->body.dead && !p->locked && !p->body.in_combat;
}

static refusal check_wishes(const content *c, symbol kit_set, symbol role)
{
    if (kit_set && !content_kit_set(c, kit_set))
        return REFUSAL_UNKNOWN_KIT_SET;
    if (!role)
        return ACCEPTED;
    vector_each (set, &c->kit_sets)
        if ((!kit_set || set->id == kit_set) && fight_role(set, role))
            return ACCEPTED;
    return REFUSAL_UNKNOWN_ROLE;
}

refusal join_queue_check(const game *g, const player *p, const command *c)
{
    if (p->duel.duel && p->duel.duel->match.phase != DUEL_PHASE_RESULT)
        return REFUSAL_IN_DUEL;
    if (!g->content->arenas.count || !g->content->kit_sets.count)
        return REFUSAL_NO_DUELS;
    if (!duel_text_is_plain(c->text, DUEL_MODEL_MAX))
        return REFUSAL_BAD_MODEL;
    return check_wishes(g->content, c->wishes.kit_set, c->wishes.role);
}

/* Joining again changes the wishes and keeps the place. */
void join_queue_apply(game *g, player *p, const command *c)
{
    p->duel.wished_role = c->wishes.role;
    p->duel.wished_kit_set = c->wishes.kit_set;
    text_copy(p->duel.model, sizeof(p->duel.model), c->text ? c->text : "");
    if (p->duel.queued)
        return;
    p->duel.queued = true;
    p->duel.queued_tick = g->now;
    *vector_push(&g->duels->queue) = p;
    p->duel.queue_place = g->duels->queue.count;
}

refusal leave_queue_check(UNUSED const game *g, const player *p, UNUSED const command *c)
{
    return p->duel.queued ? ACCEPTED : REFUSAL_NOT_QUEUED;
}

void leave_queue_apply(game *g, player *p, UNUSED const command *c)
{
    queue_remove(g, p);
}

void queue_remove(game *g, player *p)
{
    if (!p->duel.queued)
        return;
    p->duel.queued = false;
    g->duels->queue.items[p->duel.queue_place - 1] = NULL;
    g->duels->queue_has_gaps = true;
    p->duel.queue_place = 0;
}

static uint32_t free_places(const struct duel_state *s)
{
    return s->max_fights - LESSER(s->max_fights, s->running.count);
}

static bool has_turn(const struct duel_state *s)
{
    return s->queue_turn_ticks > 0 && s->queue.count > 0;
}

void queue_advance(game *g)
{
    struct duel_state *s = g->duels;
    s->queue_turn_ticks -= has_turn(s) && free_places(s) > 0;
    if (!s->queue_has_gaps)
        return;
    uint32_t kept = 0;
    vector_each (p, &s->queue) {
        if (!*p)
            continue;
        s->queue.items[kept++] = *p;
        (*p)->duel.queue_place = kept;
    }
    s->queue.count = kept;
    s->queue_has_gaps = false;
}

bool queue_admits_challenge(game *g, uint32_t ahead)
{
    struct duel_state *s = g->duels;
    if (free_places(s) <= ahead + has_turn(s))
        return false;
    s->queue_turn_ticks = QUEUE_TURN_TICKS;
    return true;
}

uint32_t duels_room(const game *g)
{
    const struct duel_state *s = g->duels;
    uint32_t places = free_places(s);
    return places > s->waiting.count ? places - s->waiting.count : LESSER(places, has_turn(s));
}

player_span duels_queue(const game *g)
{
    return (player_span){(const player *const *)g->duels->queue.items, g->duels->queue.count};
}

static refusal check_entrant(const player *p, const duel_entrant *entrant, const kit_set_definition *set)
{
    if (!p)
        return REFUSAL_NOT_IN_WORLD;
    if (!duels_player_is_free(p))
        return REFUSAL_PLAYER_BUSY;
    if (!p->house && !p->duel.queued)
        return REFUSAL_NOT_QUEUED;
    return entrant->role && !fight_role(set, entrant->role) ? REFUSAL_UNKNOWN_ROLE : ACCEPTED;
}

refusal duels_start(game *g, symbol kit_set, const duel_entrant entrants[DUEL_SIDES], uint32_t *id)
{
    if (!duels_can_begin(g))
        return REFUSAL_DUELS_CLOSED;
    if (duels_room(g) == 0)
        return REFUSAL_ARENAS_BUSY;
    const kit_set_definition *set =
        kit_set ? content_kit_set(g->content, kit_set) : fight_draw_kit_set(g->content, &g->random);
    if (!set)
        return REFUSAL_UNKNOWN_KIT_SET;
    player *players[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++) {
        players[side] = player_find_even_away(g, entrants[side].player);
        refusal why = check_entrant(players[side], &entrants[side], set);
        if (why)
            return why;
    }
    if (players[0] == players[1])
        return REFUSAL_WRONG_TARGET;

    duel *d = duel_create(g, players[0], players[1]);
    duel_take_ticket(g, d);
    g->duels->queue_turn_ticks = 0;
    d->match.scheduled = true;
    d->match.kit_set = set->id;
    fight_start start = {0};
    for (int side = 0; side < DUEL_SIDES; side++) {
        const duel_entrant *entrant = &entrants[side];
        match_side *own = &d->match.sides[side];
        symbol wished = entrant->role ? entrant->role : players[side]->duel.wished_role;
        const role_definition *role = fight_draw_role(set, wished, &g->random);
        const kit_definition *kit = fight_draw_kit(role, &g->random);
        own->role = role->id;
        own->kit = kit->id;
        text_copy(own->model, sizeof(own->model),
                  entrant->model && *entrant->model ? entrant->model : players[side]->duel.model);
        fighter_start_from_kit(&start.fighters[side], g->content, kit);
    }
    duel_begin(g, d, DUEL_PHASE_ANNOUNCEMENT, &start);
    *id = d->match.id;
    return ACCEPTED;
}
