/* What an operator can do to a player. Each is saved with its tick. */
#include "game/combat/combat.h"
#include "game/effects/effects.h"
#include "game/items/items.h"
#include "game/players/players.h"

/* Nothing outside a duel may touch its fighters. */
static refusal check_subject(const player *p, bool must_live)
{
    if (!p)
        return REFUSAL_NOT_IN_WORLD;
    if (player_is_away(p))
        return REFUSAL_IN_DUEL;
    return must_live && p->body.dead ? REFUSAL_TARGET_DEAD : ACCEPTED;
}

refusal game_give(game *g, entity_id id, symbol item, int64_t quantity)
{
    player *p = player_find_even_away(g, id);
    if (!p)
        return REFUSAL_NOT_IN_WORLD;
    if (p->house)
        return REFUSAL_HOUSE_AGENT;
    if (!content_has_item(g->content, item))
        return REFUSAL_UNKNOWN_ITEM;
    if (quantity < 1 || quantity > g->rules->items.max_stack)
        return REFUSAL_BAD_QUANTITY;
    items_deliver(g, p, item, quantity);
    ledger_count(g, item, LEDGER_OPERATOR, quantity);
    item_move_record(g, MOVE_OPERATOR, NULL, p, item, quantity);
    return ACCEPTED;
}

refusal game_set_level(game *g, entity_id id, skill_type which, int64_t level)
{
    player *p = player_find_even_away(g, id);
    refusal why = check_subject(p, false);
    if (why != ACCEPTED)
        return why;
    if (which >= SKILL_COUNT || level < 1 || level > g->rules->skills.level_xp.count)
        return REFUSAL_BAD_LEVEL;
    skill_set_level(g, p, which, (int32_t)level);
    player_review(g, p);
    p->save_now = true;
    return ACCEPTED;
}

refusal game_teleport(game *g, entity_id id, tile to)
{
    player *p = player_find_even_away(g, id);
    refusal why = check_subject(p, true);
    if (why != ACCEPTED)
        return why;
    to = tile_clamped(to.x, to.z);
    if (!player_can_stand(g, to))
        return REFUSAL_BLOCKED_TILE;
    entity_teleport(g, &p->body, to, false);
    window_review(g, p);
    p->save_now = true;
    return ACCEPTED;
}

refusal game_damage(game *g, entity_id id, int64_t damage)
{
    player *p = player_find_even_away(g, id);
    refusal why = check_subject(p, true);
    if (why != ACCEPTED)
        return why;
    if (damage < 1)
        return REFUSAL_BAD_QUANTITY;
    hit blow = {.damage = (int32_t)LESSER(damage, INT32_MAX), .type = ATTACK_TYPE_COUNT, .did_hit = true};
    hit_apply(g, NULL, &p->body, &blow, NULL);
    deaths_resolve(g, world_death);
    p->save_now = true;
    return ACCEPTED;
}
