/* The queue, and the start of scheduled duels. */
#include "game/duels/private.h"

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
    *vector_push(&g->duels->queue) = p->body.id;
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
    for (uint32_t i = 0; i < g->duels->queue.count; i++)
        if (g->duels->queue.items[i] == p->body.id) {
            vector_remove(&g->duels->queue, i);
            return;
        }
}

size_t duels_queue(const game *g, const player **out, size_t capacity)
{
    size_t count = 0;
    for (uint32_t i = 0; i < g->duels->queue.count && count < capacity; i++) {
        const player *p = player_find(g, g->duels->queue.items[i]);
        if (p && p->duel.queued && duels_player_is_free(p))
            out[count++] = p;
    }
    return count;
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
