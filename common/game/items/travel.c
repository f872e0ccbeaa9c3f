/* Going somewhere at once: through a portal, or by a teleport of a dialogue. */
#include "game/items/items.h"
#include "game/state/state.h"

const portal_definition *entity_portal(const game *g, const entity *e)
{
    return e->kind == KIND_OBJECT ? content_portal(g->content, e->content_id, e->at) : NULL;
}

static bool is_shot_at_by_player(const game *g, const player *p)
{
    vector_each (h, &g->hits)
        if (h->target == p->body.id && h->target_life == p->body.life &&
            player_find_even_away(g, h->attacker))
            return true;
    return false;
}

refusal travel_check(const game *g, const player *p, tile to)
{
    /* Leaving drops the hits that are on their way, so one step out of the wilderness is not enough. */
    if (p->body.in_combat && (p->body.area == AREA_WILDERNESS || is_shot_at_by_player(g, p)))
        return REFUSAL_IN_COMBAT;
    if (entity_is_frozen(&p->body))
        return REFUSAL_FROZEN;
    if (!tick_reached(g, p->next_travel_tick))
        return REFUSAL_JUST_ARRIVED;
    return player_can_stand(g, to) ? ACCEPTED : REFUSAL_BLOCKED_TILE;
}

void travel(game *g, player *p, tile to, bool quiet)
{
    window_close(g, p, CLOSE_DISTANCE);
    entity_teleport(g, &p->body, to, quiet);
    p->next_travel_tick = g->now + 1;
}
