/* The movement phase: who moves when, and who may search. walking.c has what one player does. */
#include "game/movement/prefetch.h"
#include "game/movement/walking.h"

bool movement_can_search(const game *g)
{
    return g->movement.work < g->movement.work_budget;
}

route movement_search(game *g, const route_request *request)
{
    route found = route_find(g->router, g->grid, request);
    g->movement.searches += !request->only_straight;
    g->movement.work += found.work;
    return found;
}

void movement_take_steps(game *g, entity *e, tile to, int32_t steps)
{
    entity_move(g, e, to);
    entity_set_gait(g, e, steps > g->rules->movement.walk_steps ? EMOTE_RUN : EMOTE_WALK);
    if (e->facing != ENTITY_NONE && e->target == ENTITY_NONE)
        entity_face(g, e, ENTITY_NONE);
}

void movement_announce_end(game *g, entity *e)
{
    entity_set_gait(g, e, EMOTE_IDLE);
    event_public(g, EVENT_MOVEMENT_ENDED, e, ENTITY_NONE)->emote = (emote)e->emote;
}

/* Queued players search first, in order. If any are left over, the budget is spent, so nobody can overtake
 * them. */
static void serve_queue(game *g)
{
    movement_state *m = &g->movement;
    uint32_t served = 0;
    for (; served < m->queue.count && movement_can_search(g); served++) {
        player *p = player_find_even_away(g, m->queue.items[served]);
        if (p) {
            p->mover.queued = false;
            mover_plan(g, p);
        }
    }
    if (served == 0)
        return;
    m->queue.count -= served;
    memmove(m->queue.items, m->queue.items + served, m->queue.count * sizeof(*m->queue.items));
}

/* True only the first time in a tick, and only for what can move. */
static bool take_turn(const game *g, entity *e)
{
    if (!e || (e->kind != KIND_PLAYER && e->kind != KIND_NPC))
        return false;
    uint32_t *round = e->kind == KIND_PLAYER ? &entity_player(e)->mover.round : &entity_npc(e)->moved_round;
    bool first = *round != g->movement.round;
    *round = g->movement.round;
    return first;
}

static entity *target_of(const game *g, entity *e)
{
    if (e->target != ENTITY_NONE || e->kind != KIND_PLAYER)
        return entity_target(e);
    entity_id errand = entity_player(e)->errand.target;
    return errand == ENTITY_NONE ? NULL : entity_find(g, errand);
}

/* Moves each target before its pursuer. A chain of pursuers can include every entity, so this uses a list and
 * not recursion. */
static void move_after_target(game *g, entity *first, void (*move_npc)(game *g, npc *n))
{
    movement_state *m = &g->movement;
    for (entity *e = first; take_turn(g, e); e = target_of(g, e))
        *vector_push(&m->pursuers) = e;
    while (m->pursuers.count > 0) {
        entity *e = m->pursuers.items[--m->pursuers.count];
        if (e->kind == KIND_PLAYER)
            mover_move(g, entity_player(e));
        else
            move_npc(g, entity_npc(e));
    }
}

void movement_step(game *g, void (*move_npc)(game *g, npc *n))
{
    movement_state *m = &g->movement;
    m->round++;
    m->searches = m->work = 0;
    serve_queue(g);
    for (uint32_t i = 0; i < g->players.count; i++) {
        prefetch_players_ahead(g, i);
        move_after_target(g, &g->players.items[i]->body, move_npc);
    }
    for (uint32_t i = 0; i < m->npc_movers.count; i++) {
        npc *n = m->npc_movers.items[i];
        prefetch_npcs_ahead(g, i);
        if (n->moved_round != m->round)
            move_after_target(g, &n->body, move_npc);
    }
}

void movement_reload(game *g)
{
    for (uint32_t i = 0; i < g->players.count; i++)
        g->players.items[i]->mover.planned = false;
}
