/* One player's steps: planning a route, following it, and getting round whoever is in the way. */
#include "game/movement/walking.h"
#include "game/combat/combat.h"
#include "grid/sight.h"
#include "grid/step.h"

typedef enum {
    AIM_NONE,
    AIM_TILE,
    AIM_ERRAND,
    AIM_ATTACK,
} aim;

/* Where a player is trying to get to, in this tick. */
typedef struct {
    game *game;
    player *player;
    aim aim;
    const entity *target; /* of an errand or an attack */
    route_purpose purpose;
    tile at;
} journey;

typedef enum {
    STEP_TAKEN,
    STEP_ARRIVED,
    STEP_NO_NEARER,
    STEP_BLOCKED,
    STEP_UNPLANNED, /* it waits for its turn at a search */
} step_outcome;

static journey journey_of(game *g, player *p)
{
    journey j = {.game = g, .player = p, .at = p->body.at};
    if (p->body.dead || g->terms.no_movement)
        return j;
    if (p->mover.has_goal) {
        j.aim = AIM_TILE;
    } else if (p->errand.target != ENTITY_NONE && (j.target = entity_find(g, p->errand.target))) {
        j.aim = AIM_ERRAND;
        j.purpose.reach = 1;
    } else if ((j.target = entity_target(&p->body))) {
        j.aim = AIM_ATTACK;
        j.purpose.reach = p->body.profile.reach;
    }
    j.purpose.target = j.target ? entity_body(j.target) : rect_of_tile(p->mover.goal);
    j.purpose.grid_version = grid_version(g->grid);
    return j;
}

static bool is_goal(const void *context, tile t)
{
    const journey *j = context;
    if (j->aim == AIM_ATTACK)
        return attack_reaches(j->game, &j->player->body, t, j->target);
    if (j->aim == AIM_ERRAND)
        return reach_object(j->game->grid, t, j->purpose.target);
    return tile_equals(t, j->player->mover.goal);
}

static route_request request_of(const journey *j)
{
    return (route_request){.start = j->at,
                           .target = j->purpose.target,
                           .reach = j->purpose.reach,
                           .accepts = j->aim == AIM_TILE ? NULL : is_goal,
                           .context = j,
                           .needs_sight = j->aim == AIM_ATTACK};
}

/* Makes a route that was found the player's trail. */
static void adopt(const journey *j, const route *found)
{
    mover *m = &j->player->mover;
    trail_set(&m->trail, found);
    m->planned = true;
    m->trail_at = j->at;
    m->purpose = j->purpose;
    bool in_window = rect_overlaps(route_window(j->at), j->purpose.target);
    m->last_leg = found->length == 0 || (in_window && !found->reached);
}

/* Whether the trail can be walked, even if it was planned for something that has changed since. */
static bool has_trail(const journey *j)
{
    const mover *m = &j->player->mover;
    direction next = trail_next(&m->trail);
    return m->planned && tile_equals(m->trail_at, j->at) && next != DIRECTION_NONE &&
           step_is_legal(j->game->grid, j->at, next);
}

static bool needs_plan(const journey *j)
{
    const mover *m = &j->player->mover;
    if (!m->planned || !tile_equals(m->trail_at, j->at) || m->purpose.reach != j->purpose.reach ||
        memcmp(&m->purpose.target, &j->purpose.target, sizeof(rect)) != 0)
        return true;
    if (m->trail.steps_left > 0)
        return !has_trail(j);
    return !m->last_leg || m->purpose.grid_version != j->purpose.grid_version;
}

/* With the tick's budget spent, it can still walk a straight line; otherwise it joins the queue. */
static bool plan(const journey *j)
{
    game *g = j->game;
    route_request request = request_of(j);
    request.or_nearest = true;
    request.only_straight = !movement_can_search(g);
    route found = movement_search(g, &request);
    if (found.reached || !request.only_straight) {
        adopt(j, &found);
        return true;
    }
    if (!j->player->mover.queued)
        *vector_push(&g->movement.queue) = j->player->body.id;
    j->player->mover.queued = true;
    return false;
}

void mover_plan(game *g, player *p)
{
    journey j = journey_of(g, p);
    if (j.aim != AIM_NONE && needs_plan(&j))
        plan(&j);
}

/* Fighters hold their tiles on the grid only for the length of a search. */
static void mark_fighters(game *g, void (*mark)(grid *g, rect area, uint32_t flags))
{
    for (uint32_t i = 0; g->is_fight && i < g->players.count; i++)
        mark(g->grid, entity_body(&g->players.items[i]->body), g->players.items[i]->body.occupancy);
}

static bool plan_round_occupants(const journey *j)
{
    if (!movement_can_search(j->game))
        return false;
    mover *m = &j->player->mover;
    route_request request = request_of(j);
    request.avoid_flags = FLAGS_OCCUPIED;
    /* A leg that ends short of the goal is planned again to the same end. */
    request.or_nearest = m->last_leg || !rect_overlaps(route_window(j->at), j->purpose.target);
    mark_fighters(j->game, grid_occupy);
    route found = movement_search(j->game, &request);
    mark_fighters(j->game, grid_vacate);
    if (found.length == 0 || (!found.reached && found.length < m->trail.steps_left))
        return false;
    adopt(j, &found);
    return true;
}

/* Getting round one occupant only to meet another, no nearer to the goal, counts as being blocked. Otherwise
 * a line of players could keep a walker going to and fro for ever. */
static bool may_pass_through(const journey *j)
{
    mover *m = &j->player->mover;
    bool moved = !tile_equals(m->blocked_at, j->at);
    bool nearer = m->trail.steps_left < m->blocked_steps_left;
    if (m->blocked_ticks == 0 || (moved && nearer)) {
        m->blocked_ticks = 0;
        m->blocked_steps_left = m->trail.steps_left;
    }
    m->blocked_at = j->at;
    return m->blocked_ticks >= j->game->rules->movement.pass_through_ticks;
}

static bool is_occupied_ahead(const journey *j)
{
    const game *g = j->game;
    tile ahead = tile_step(j->at, trail_next(&j->player->mover.trail));
    if (!g->is_fight)
        return grid_is_occupied(g->grid, ahead);
    vector_each (p, &g->players)
        if (tile_equals((*p)->body.at, ahead) && (*p)->body.occupancy)
            return true;
    return false;
}

static step_outcome step(journey *j, bool *met_occupant)
{
    mover *m = &j->player->mover;
    if (is_goal(j, j->at))
        return STEP_ARRIVED;
    if (needs_plan(j) && !plan(j) && !has_trail(j))
        return STEP_UNPLANNED;
    if (m->trail.steps_left == 0)
        return STEP_NO_NEARER;
    bool occupied = is_occupied_ahead(j);
    bool passing = occupied && may_pass_through(j);
    if (occupied && !passing) {
        bool first = !*met_occupant;
        *met_occupant = true;
        if (!first || !plan_round_occupants(j))
            return STEP_BLOCKED;
    }
    /* Once through the crowd, it has to wait for the next one. */
    if (!passing && tile_equals(m->blocked_at, j->at) &&
        m->blocked_ticks >= j->game->rules->movement.pass_through_ticks)
        m->blocked_ticks = 0;
    j->at = m->trail_at = tile_step(j->at, trail_next(&m->trail));
    trail_advance(&m->trail);
    if (passing)
        m->blocked_at = j->at;
    return STEP_TAKEN;
}

static void announce_following(const journey *j)
{
    mover *m = &j->player->mover;
    if (m->followed == j->target->id && tile_equals(m->followed_at, j->target->at))
        return;
    m->followed = j->target->id;
    m->followed_at = j->target->at;
    event *e = event_private(j->game, EVENT_FOLLOW_TARGET, j->player, j->target->id);
    e->follow.to = j->target->at;
    e->follow.reach = j->purpose.reach;
    e->follow.type = (attack_type)j->player->body.profile.type;
}

static void come_to_rest(game *g, player *p)
{
    if (p->mover.moving && !p->body.dead)
        movement_announce_end(g, &p->body);
    p->mover.moving = false;
    p->mover.blocked_ticks = 0;
}

static void end_journey(const journey *j, bool arrived)
{
    player *p = j->player;
    if (j->aim == AIM_TILE) {
        /* Every move command has its end, even one that led nowhere. */
        p->mover.moving = true;
        player_stop_walking(p);
    } else if (j->aim == AIM_ERRAND && !arrived) {
        errand_abandon(j->game, p, REFUSAL_OUT_OF_REACH);
    } else if (j->aim == AIM_ATTACK && !arrived && !p->mover.told_unreachable) {
        p->mover.told_unreachable = true;
        player_notify(j->game, p, REFUSAL_OUT_OF_REACH);
    }
    come_to_rest(j->game, p);
}

void mover_move(game *g, player *p)
{
    mover *m = &p->mover;
    journey j = journey_of(g, p);
    if (j.aim == AIM_NONE) {
        come_to_rest(g, p);
        return;
    }
    if (j.aim == AIM_ATTACK)
        announce_following(&j);
    if (j.aim == AIM_ATTACK ? attack_reaches_now(g, &p->body, j.target) : is_goal(&j, j.at)) {
        end_journey(&j, true);
        return;
    }
    if (entity_is_frozen(&p->body)) {
        come_to_rest(g, p);
        return;
    }

    int32_t allowed = p->character.running ? g->rules->movement.run_steps : g->rules->movement.walk_steps;
    int32_t steps = 0;
    bool met_occupant = false;
    step_outcome outcome = STEP_TAKEN;
    while (steps < allowed && (outcome = step(&j, &met_occupant)) == STEP_TAKEN)
        steps++;
    m->blocked_ticks += met_occupant;
    if (steps > 0) {
        m->moving = true;
        movement_take_steps(g, &p->body, j.at, steps);
        /* A pursuer may have to go on in the next tick, so it comes to rest only in a tick without a step. */
        if (j.aim == AIM_ATTACK)
            return;
    }
    if (outcome == STEP_TAKEN && is_goal(&j, j.at))
        outcome = STEP_ARRIVED;
    else if (outcome == STEP_TAKEN && m->trail.steps_left == 0 && !needs_plan(&j))
        outcome = STEP_NO_NEARER;
    if (outcome == STEP_ARRIVED || outcome == STEP_NO_NEARER)
        end_journey(&j, outcome == STEP_ARRIVED);
    else if (steps == 0)
        entity_set_gait(g, &p->body, EMOTE_IDLE);
}
