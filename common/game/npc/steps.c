/* An NPC's steps. It chases naively, which is what makes safespots. */
#include "game/combat/combat.h"
#include "game/movement/movement.h"
#include "game/npc/mind.h"
#include "grid/step.h"

typedef enum {
    BORDER_OPEN,
    BORDER_NO_ENTRY, /* into safe areas */
    BORDER_SHUT,
} border_rule;

static bool border_allows(const game *g, const npc *n, rect moved, border_rule rule)
{
    bool safe = n->body.area == AREA_SAFE;
    if (rule == BORDER_OPEN || (rule == BORDER_NO_ENTRY && safe))
        return true;
    rect_each (t, moved)
        if ((content_area_kind_at(g->content, t) == AREA_SAFE) != safe)
            return false;
    return true;
}

static bool try_step(game *g, npc *n, direction d, border_rule rule)
{
    rect body = entity_body(&n->body);
    if (entity_is_frozen(&n->body) || !step_is_legal_for_body(g->grid, body, d) ||
        step_enters(g->grid, body, d, FLAGS_OCCUPIED) || !border_allows(g, n, rect_step(body, d), rule))
        return false;
    n->moving = true;
    movement_take_steps(g, &n->body, tile_step(n->body.at, d), 1);
    npc_update_roster(g, n, n->body.at);
    return true;
}

static bool try_choices(game *g, npc *n, const direction *choices, uint32_t count, border_rule rule)
{
    for (uint32_t i = 0; i < count; i++)
        if (try_step(g, n, choices[i], rule))
            return true;
    return false;
}

static bool chase(game *g, npc *n, const entity *target)
{
    entity *e = &n->body;
    direction choices[4];
    bool in_reach = attack_reaches_now(g, e, target);
    bool stepped = !in_reach && try_choices(g, n, choices,
                                            step_chase_choices(entity_body(e), entity_body(target), choices),
                                            BORDER_NO_ENTRY);
    n->phase = in_reach || (stepped && attack_reaches_now(g, e, target)) ? NPC_COMBAT : NPC_CHASE;
    return stepped;
}

void npc_set_goal(npc *n, tile goal)
{
    n->has_goal = true;
    n->goal = goal;
    n->searched = false;
    n->stuck_ticks = 0;
    trail_clear(&n->trail);
}

/* On its way home or to a waypoint, a one-tile NPC that cannot get on looks once for a proper route. */
static void search_for_goal(game *g, npc *n)
{
    if (n->searched || n->body.width > 1 || !movement_can_search(g))
        return;
    n->searched = true;
    route_request request = {
        .start = n->body.at, .target = rect_of_tile(n->goal), .avoid_flags = FLAGS_OCCUPIED};
    route found = movement_search(g, &request);
    trail_set(&n->trail, &found);
}

static bool step_to_goal(game *g, npc *n, bool strolling)
{
    direction choices[4];
    if (trail_next(&n->trail) == DIRECTION_NONE) {
        uint32_t count = step_choices(n->goal.x - n->body.at.x, n->goal.z - n->body.at.z, choices);
        if (try_choices(g, n, choices, count, strolling ? BORDER_SHUT : BORDER_OPEN))
            return true;
        if (!strolling && count > 0)
            search_for_goal(g, n);
    }
    if (trail_next(&n->trail) == DIRECTION_NONE || !try_step(g, n, trail_next(&n->trail), BORDER_OPEN))
        return false;
    trail_advance(&n->trail);
    return true;
}

/* Gives whether it has further to go. A patrol gives up on a waypoint that it cannot reach. */
static bool walk(game *g, npc *n)
{
    bool idle = n->phase == NPC_IDLE;
    bool strolling = idle && !n->patrols;
    bool stepped = step_to_goal(g, n, strolling);
    n->stuck_ticks = stepped ? 0 : n->stuck_ticks + 1;
    if (idle && !strolling)
        n->home = n->body.at;
    bool gives_up = idle && !stepped && (strolling || n->stuck_ticks >= g->rules->npcs.stuck_ticks);
    n->has_goal = !gives_up && !tile_equals(n->body.at, n->goal);
    return stepped && n->has_goal;
}

void npc_move(game *g, npc *n)
{
    if (n->body.dead)
        return;
    const entity *target = n->phase == NPC_CHASE || n->phase == NPC_COMBAT ? entity_target(&n->body) : NULL;
    bool goes_on = target ? chase(g, n, target) : n->has_goal && walk(g, n);
    if (n->moving && !goes_on) {
        n->moving = false;
        movement_announce_end(g, &n->body);
    }
}
