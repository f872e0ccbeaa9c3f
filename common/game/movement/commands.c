/* The commands that start and stop a walk. */
#include "game/movement/movement.h"

refusal move_check(const game *g, const player *p, UNUSED const command *c)
{
    if (g->terms.no_movement)
        return REFUSAL_DUEL_RULE;
    return entity_is_frozen(&p->body) ? REFUSAL_FROZEN : ACCEPTED;
}

/* It keeps the blocked ticks and the place in the queue for a search, or a player who sent its command again
 * in every tick would never get anywhere. */
void move_apply(game *g, player *p, const command *c)
{
    mover *m = &p->mover;
    p->errand.target = ENTITY_NONE;
    attack_disengage(g, &p->body);
    m->has_goal = true;
    m->goal = tile_clamped(c->to.x, c->to.z);
    /* The same goal again keeps the route: planning it afresh could undo a way round an occupant. */
    m->planned =
        m->trail.steps_left > 0 && m->purpose.reach == 0 && rect_contains(m->purpose.target, m->goal);
}

void stop_apply(game *g, player *p, UNUSED const command *c)
{
    player_halt(g, p);
}

void set_run_apply(game *g, player *p, const command *c)
{
    p->character.running = c->on;
    player_changed(g, p, PART_STANCE);
}

void errand_abandon(game *g, player *p, refusal why)
{
    player_halt(g, p);
    player_notify(g, p, why);
}
