/* Who may attack whom, and when. */
#include "game/combat/prefetch.h"
#include "game/combat/private.h"

refusal attack_allowed(const game *g, const entity *attacker, const entity *target)
{
    if (target == attacker || (target->kind != KIND_PLAYER && target->kind != KIND_NPC))
        return REFUSAL_NOT_ATTACKABLE;
    if (target->dead)
        return REFUSAL_TARGET_DEAD;
    if (target->kind == KIND_NPC) {
        const npc_definition *definition = content_npc(g->content, target->content_id);
        return definition && definition->attackable ? ACCEPTED : REFUSAL_NOT_ATTACKABLE;
    }
    if (attacker->kind == KIND_PLAYER &&
        (attacker->area != AREA_WILDERNESS || target->area != AREA_WILDERNESS))
        return REFUSAL_NO_PVP;
    return ACCEPTED;
}

static int32_t arrows_needed(const game *g, const player *p)
{
    armament arms;
    entity_armament(g, &p->body, &arms);
    return attack_shape_of(&arms).hits;
}

static refusal check_arrows(const game *g, const player *p)
{
    item_amount worn = p->character.equipment[SLOT_ARROWS];
    const item_definition *arrows = content_item(g->content, worn.item);
    if (arrows->slot != SLOT_ARROWS || (worn.quantity < HITS_MAX && worn.quantity < arrows_needed(g, p)))
        return REFUSAL_NO_ARROWS;
    return weapon_shoots(player_weapon(p), arrows) ? ACCEPTED : REFUSAL_WRONG_ARROWS;
}

static refusal check_supplies(const game *g, const player *p, attack_type type, symbol spell_id)
{
    if (g->terms.no_attack[type])
        return REFUSAL_DUEL_RULE;
    if (type != ATTACK_MAGIC)
        return type == ATTACK_RANGED ? check_arrows(g, p) : ACCEPTED;
    const spell_definition *spell = content_spell(g->content, spell_id);
    return spell_is_attack(spell) ? spell_supplied(g, p, spell) : REFUSAL_NO_SPELL;
}

/* For the attack that it is about to make, which may be a single cast. */
static refusal check_coming_attack(const game *g, const player *p)
{
    return check_supplies(g, p, p->body.profile.type, p->body.profile.spell);
}

refusal attack_supplied(const game *g, const player *p)
{
    if (p->body.profile.type != ATTACK_MAGIC || !p->casting)
        return check_coming_attack(g, p);
    symbol spell = p->special_armed ? SYMBOL_NONE : p->character.autocast;
    return check_supplies(g, p, spell ? ATTACK_MAGIC : player_weapon(p)->attack, spell);
}

refusal attack_check_target(const game *g, const player *p, entity_id target)
{
    const entity *e = entity_find(g, target);
    if (!e)
        return player_find_even_away(g, target) ? REFUSAL_IN_DUEL : REFUSAL_UNKNOWN_TARGET;
    return attack_allowed(g, &p->body, e);
}

refusal attack_check(const game *g, const player *p, const command *c)
{
    refusal why = attack_check_target(g, p, c->target);
    if (why == ACCEPTED)
        why = attack_supplied(g, p);
    if (why != ACCEPTED)
        return why;
    const entity *target = entity_find(g, c->target);
    bool out_of_reach = g->terms.no_movement ? !attack_can_launch(g, &p->body, target)
                                             : entity_distance(&p->body, target) > ATTACK_DISTANCE_MAX;
    return out_of_reach ? REFUSAL_OUT_OF_REACH : ACCEPTED;
}

void attack_order(game *g, player *p, entity_id target)
{
    /* The retaliation delay applies only to automatic retaliation, so an explicit attack clears it. */
    p->body.retaliation_tick = 0;
    p->body.engaged_tick = g->now;
    if (p->body.target == target)
        return;
    p->errand.target = ENTITY_NONE;
    player_stop_walking(p);
    attack_engage(g, &p->body, entity_find(g, target));
}

void attack_apply(game *g, player *p, const command *c)
{
    player_set_casting(g, p, SYMBOL_NONE);
    attack_order(g, p, c->target);
}

void set_auto_retaliate_apply(game *g, player *p, const command *c)
{
    p->character.auto_retaliate = c->on;
    player_changed(g, p, PART_STANCE);
}

static bool give_up_unless(game *g, entity *attacker, refusal why)
{
    if (why == ACCEPTED)
        return false;
    attack_disengage(g, attacker);
    if (attacker->kind == KIND_PLAYER)
        player_notify(g, (player *)attacker, why);
    return true;
}

/* After a single cast, the player keeps attacking only if it has an autocast. Otherwise a mage would walk up
 * to hit with its staff. */
static void follow_up(game *g, player *p)
{
    bool stops = p->casting && !p->character.autocast;
    player_set_casting(g, p, SYMBOL_NONE);
    if (stops)
        attack_disengage(g, &p->body);
    else
        give_up_unless(g, &p->body, check_coming_attack(g, p));
}

static inline void launch_if_able(game *g, entity *attacker, entity *target)
{
    if (entity_distance(attacker, target) < attacker->profile.min_range ||
        !attack_reaches_now(g, attacker, target))
        return;
    player *p = entity_player(attacker);
    if (p && give_up_unless(g, attacker, check_coming_attack(g, p)))
        return;
    attack_launch(g, attacker, target);
    if (p)
        follow_up(g, p);
}

static void continue_attack(game *g, entity *attacker)
{
    entity *target = entity_target(attacker);
    if (!target || target->dead) {
        attack_disengage(g, attacker);
        return;
    }
    if (give_up_unless(g, attacker, attack_allowed(g, attacker, target)))
        return;
    if (attacker->strikes_at_once) {
        launch_if_able(g, attacker, target);
        if (attacker->target == ENTITY_NONE)
            return;
    }
    if (tick_reached(g, attacker->next_attack_tick) && tick_reached(g, attacker->retaliation_tick))
        launch_if_able(g, attacker, target);
}

void attacks_launch(game *g)
{
    for (uint32_t i = 0; i < g->players.count; i++) {
        prefetch_attacking_players_ahead(g, i);
        entity *e = &g->players.items[i]->body;
        if (e->target != ENTITY_NONE)
            continue_attack(g, e);
    }
    for (uint32_t i = 0; i < g->awake_npcs.count; i++) {
        prefetch_attacking_npcs_ahead(g, i);
        entity *e = g->awake_npcs.items[i];
        if (e->target != ENTITY_NONE)
            continue_attack(g, e);
    }
}
