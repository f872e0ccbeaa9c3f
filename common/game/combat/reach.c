/* Whether an attack reaches: by distance, by the ground that each stands on, and by sight. */
#include "game/combat/private.h"
#include "grid/sight.h"

bool attack_ground_allows(const game *g, const entity *attacker, tile from, const entity *target)
{
    area_kind area = tile_equals(from, attacker->at) ? attacker->area : area_at(g, from);
    if ((area == AREA_SAFE) != (target->area == AREA_SAFE))
        return false;
    if (target->kind == KIND_NPC)
        return npc_leash_holds(target, from);
    return attacker->kind == KIND_NPC || area == AREA_WILDERNESS;
}

/* Most fighters stand still and are checked several times a tick, so the last line of sight is cached. */
static inline bool sight_cache_holds(const game *g, const entity *attacker, const entity *target)
{
    const sight_cache *last = &attacker->sight;
    return ((last->grid_version ^ grid_version(g->grid)) |
            (uint32_t)((last->from_x ^ attacker->at.x) | (last->from_z ^ attacker->at.z) |
                       (last->to_x ^ target->at.x) | (last->to_z ^ target->at.z) |
                       (last->target_width ^ target->width))) == 0;
}

bool attack_has_sight(const game *g, const entity *attacker, const entity *target)
{
    return sight_cache_holds(g, attacker, target)
               ? attacker->sight.clear
               : sight_between(g->grid, entity_body(attacker), entity_body(target));
}

static inline bool reaches_but_for_sight(const game *g, const entity *attacker, rect body,
                                         const entity *target)
{
    const combat_profile *profile = &attacker->profile;
    return reach_spans(body, entity_body(target), profile->reach, profile->type == ATTACK_MELEE) &&
           attack_ground_allows(g, attacker, (tile){body.min_x, body.min_z}, target);
}

bool attack_reaches(const game *g, const entity *attacker, tile from, const entity *target)
{
    rect body = {from.x, from.z, from.x + attacker->width - 1, from.z + attacker->depth - 1};
    if (!reaches_but_for_sight(g, attacker, body, target))
        return false;
    return tile_equals(from, attacker->at) ? attack_has_sight(g, attacker, target)
                                           : sight_between(g->grid, body, entity_body(target));
}

bool attack_reaches_now(game *g, entity *attacker, const entity *target)
{
    if (!reaches_but_for_sight(g, attacker, entity_body(attacker), target))
        return false;
    if (!sight_cache_holds(g, attacker, target))
        attacker->sight = (sight_cache){grid_version(g->grid),
                                        (int16_t)attacker->at.x,
                                        (int16_t)attacker->at.z,
                                        (int16_t)target->at.x,
                                        (int16_t)target->at.z,
                                        target->width,
                                        sight_between(g->grid, entity_body(attacker), entity_body(target))};
    return attacker->sight.clear;
}

bool attack_can_launch(const game *g, const entity *attacker, const entity *target)
{
    int32_t distance = entity_distance(attacker, target);
    return distance <= attacker->profile.reach && distance >= attacker->profile.min_range &&
           attack_reaches(g, attacker, attacker->at, target);
}
