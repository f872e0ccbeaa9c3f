/* What a player or an NPC is doing: its target, facing, emote and walk. */
#include "game/state/state.h"

/* Only NPCs that have something to do in combat are visited each tick. */
void npc_wake(game *g, entity *e)
{
    if (e->kind != KIND_NPC || e->awake)
        return;
    e->awake = true;
    e->list_index = g->awake_npcs.count;
    *vector_push(&g->awake_npcs) = e;
}

void npc_sleep(game *g, entity *e)
{
    g->awake_npcs.items[g->awake_npcs.count - 1]->list_index = e->list_index;
    vector_remove_swap(&g->awake_npcs, e->list_index);
    e->awake = false;
}

void entity_face(game *g, entity *e, entity_id target)
{
    if (e->facing == target)
        return;
    e->facing = target;
    entity_changed(g, e, PART_LOOK);
    event_public(g, EVENT_FACE_TARGET, e, target);
}

void entity_set_emote(game *g, entity *e, emote shown)
{
    if (e->emote == shown)
        return;
    e->emote = (uint8_t)shown;
    entity_changed(g, e, PART_LOOK);
}

void entity_set_gait(game *g, entity *e, emote gait)
{
    if (!e->dead && !(entity_shows_attack(e) && !tick_reached(g, e->emote_ends_tick)))
        entity_set_emote(g, e, gait);
}

void attack_engage(game *g, entity *attacker, const entity *target)
{
    if (attacker->target == target->id)
        return;
    attacker->target = target->id;
    attacker->last_target = (entity *)target;
    attacker->engaged_tick = g->now;
    npc_wake(g, attacker);
    entity_changed(g, attacker, PART_LOOK);
    entity_face(g, attacker, target->id);
}

void attack_disengage(game *g, entity *e)
{
    if (e->target != ENTITY_NONE)
        entity_changed(g, e, PART_LOOK);
    e->target = ENTITY_NONE;
    e->retaliation_tick = 0;
    entity_face(g, e, ENTITY_NONE);
}

void player_stop_walking(player *p)
{
    p->mover.has_goal = false;
    p->mover.planned = false;
    p->mover.told_unreachable = false;
    p->mover.followed = ENTITY_NONE;
}

void player_halt(game *g, player *p)
{
    p->errand.target = ENTITY_NONE;
    attack_disengage(g, &p->body);
    player_stop_walking(p);
}

bool player_can_stand(const game *g, tile at)
{
    return grid_is_walkable(g->grid, at) && !content_arena_at(g->content, at);
}

void entity_teleport(game *g, entity *e, tile to, bool quiet)
{
    if (e->kind == KIND_PLAYER)
        player_halt(g, (player *)e);
    else
        attack_disengage(g, e);
    e->life++;
    entity_set_gait(g, e, EMOTE_IDLE);
    entity_move(g, e, to);
    event_public(g, EVENT_TELEPORTED, e, ENTITY_NONE)->quiet = quiet;
}
