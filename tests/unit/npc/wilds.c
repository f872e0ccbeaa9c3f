#include "tests/unit/npc/wilds.h"

#include "base/buffer.h"
#include "game/combat/combat.h"

scene *wilds_new(const char *npcs)
{
    buffer overlay = {0};
    buffer_printf(
        &overlay,
        "{npcs: [{id: brute, extends: sparrer, combat: {aggression: always_aggressive, aggroRange: 6, "
        "leashRange: 20}}, {id: still_wolf, extends: wolf, movement: {type: stationary}}, "
        "%s {id: still_goblin, extends: goblin, stats: {health: 200}, movement: {type: stationary}}]}",
        npcs);
    scene *s = scene_new(buffer_text(&overlay));
    buffer_free(&overlay);
    return s;
}

player *wilds_veteran(scene *s, const char *name, tile at)
{
    player *p = scene_player(s, name, at);
    scene_level(s, p, SKILL_CONSTITUTION, 99);
    scene_level(s, p, SKILL_DEFENSE, 99);
    return p;
}

void wilds_arm_archer(scene *s, player *p)
{
    scene_wear(s, p, "shortbow", 1);
    scene_wear(s, p, "bronze_arrow", 500);
}

void wilds_strike(scene *s, player *attacker, entity *victim, int32_t damage)
{
    const combat_profile *profile = &attacker->body.profile;
    hit h = {.attacker = attacker->body.id,
             .target = victim->id,
             .damage = damage,
             .aggro_modifier_pct = profile->aggro_modifier_pct,
             .type = (uint8_t)profile->type,
             .style = (uint8_t)profile->style,
             .did_hit = damage > 0};
    hit_apply(s->game, &attacker->body, victim, &h, npc_struck);
}

int64_t wilds_threat(const entity *mob, const player *p)
{
    npc_view view = npc_view_of(mob);
    vector_each (entry, &view.threats)
        if (entry->player == p->body.id)
            return entry->threat;
    return 0;
}
