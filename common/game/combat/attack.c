/* Who may attack whom, and the launch of an attack. */
#include "game/combat/combat.h"
#include "game/items/items.h"
#include "grid/sight.h"

enum {
    ATTACK_DISTANCE_MAX = ROUTE_WINDOW / 2 /* a target that is farther away is out of reach */
};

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

static bool ground_allows(const game *g, const entity *attacker, tile from, const entity *target)
{
    area_kind area = tile_equals(from, attacker->at) ? attacker->area : area_at(g, from);
    if ((area == AREA_SAFE) != (target->area == AREA_SAFE))
        return false;
    if (target->kind == KIND_NPC)
        return npc_leash_holds(target, from);
    return attacker->kind == KIND_NPC || area == AREA_WILDERNESS;
}

/* The line between them as they stand. Most fighters stand still and are asked several times a tick, so the
 * attacker's last line often serves again. */
static inline sighting sight_line(const game *g, const entity *attacker, const entity *target)
{
    sighting now = {grid_version(g->grid), (int16_t)attacker->at.x, (int16_t)attacker->at.z,
                    (int16_t)target->at.x, (int16_t)target->at.z,   target->width,
                    attacker->sight.clear};
    if (memcmp(&attacker->sight, &now, offsetof(sighting, clear)) != 0)
        now.clear = sight_between(g->grid, entity_body(attacker), entity_body(target));
    return now;
}

bool attack_has_sight(const game *g, const entity *attacker, const entity *target)
{
    return sight_line(g, attacker, target).clear;
}

static inline bool reaches_but_for_sight(const game *g, const entity *attacker, rect body,
                                         const entity *target)
{
    const combat_profile *profile = &attacker->profile;
    return reach_spans(body, entity_body(target), profile->reach, profile->type == ATTACK_MELEE) &&
           ground_allows(g, attacker, (tile){body.min_x, body.min_z}, target);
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
    attacker->sight = sight_line(g, attacker, target);
    return attacker->sight.clear;
}

bool attack_can_launch(const game *g, const entity *attacker, const entity *target)
{
    int32_t distance = entity_distance(attacker, target);
    return distance <= attacker->profile.reach && distance >= attacker->profile.min_range &&
           attack_reaches(g, attacker, attacker->at, target);
}

static const weapon_definition *weapon_of(const game *g, const player *p)
{
    return content_weapon(g->content, p->character.equipment[SLOT_WEAPON].item);
}

static refusal check_arrows(const game *g, const player *p)
{
    const item_definition *arrows = content_item(g->content, p->character.equipment[SLOT_ARROWS].item);
    if (arrows->slot != SLOT_ARROWS)
        return REFUSAL_NO_ARROWS;
    return weapon_shoots(weapon_of(g, p), arrows) ? ACCEPTED : REFUSAL_WRONG_ARROWS;
}

static refusal check_runes(const game *g, const player *p)
{
    const spell_definition *spell = content_spell(g->content, p->body.profile.spell);
    if (!spell)
        return REFUSAL_NO_SPELL;
    if (p->levels[SKILL_MAGIC] < spell->level)
        return REFUSAL_LEVEL_TOO_LOW;
    for (uint32_t i = 0; i < spell->runes.count; i++) {
        item_amount rune = spell->runes.items[i];
        if (!weapon_supplies(weapon_of(g, p), rune.item) && player_carried(p, rune.item) < rune.quantity)
            return REFUSAL_NO_RUNES;
    }
    return ACCEPTED;
}

refusal attack_supplied(const game *g, const player *p)
{
    attack_type type = p->body.profile.type;
    if (g->terms.no_attack[type])
        return REFUSAL_DUEL_RULE;
    if (type == ATTACK_MELEE)
        return ACCEPTED;
    return type == ATTACK_RANGED ? check_arrows(g, p) : check_runes(g, p);
}

static void spend_supplies(game *g, player *p)
{
    if (p->body.profile.type == ATTACK_RANGED) {
        item_amount *arrows = &p->character.equipment[SLOT_ARROWS];
        ledger_count(g, arrows->item, LEDGER_SHOT, -1);
        player_changed(g, p, PART_EQUIPMENT);
        if (--arrows->quantity == 0) {
            arrows->item = SYMBOL_NONE;
            equipment_changed(g, p, false);
        }
    } else if (p->body.profile.type == ATTACK_MAGIC) {
        const item_amounts *runes = &content_spell(g->content, p->body.profile.spell)->runes;
        for (uint32_t i = 0; i < runes->count; i++)
            if (!weapon_supplies(weapon_of(g, p), runes->items[i].item))
                inventory_consume(g, p, runes->items[i].item, runes->items[i].quantity, LEDGER_CAST);
    }
}

refusal attack_check(const game *g, const player *p, const command *c)
{
    const entity *target = entity_find(g, c->target);
    if (!target)
        return player_find_even_away(g, c->target) ? REFUSAL_IN_DUEL : REFUSAL_UNKNOWN_TARGET;
    refusal why = attack_allowed(g, &p->body, target);
    if (why == ACCEPTED)
        why = attack_supplied(g, p);
    if (why != ACCEPTED)
        return why;
    bool out_of_reach = g->terms.no_movement ? !attack_can_launch(g, &p->body, target)
                                             : entity_distance(&p->body, target) > ATTACK_DISTANCE_MAX;
    return out_of_reach ? REFUSAL_OUT_OF_REACH : ACCEPTED;
}

void attack_apply(game *g, player *p, const command *c)
{
    /* The retaliation delay is for those who wait to be struck. It is no cooldown, so an order ends it. */
    p->body.retaliation_tick = 0;
    p->body.engaged_tick = g->now;
    if (p->body.target == c->target)
        return;
    p->errand.target = ENTITY_NONE;
    player_stop_walking(p);
    attack_engage(g, &p->body, entity_find(g, c->target));
}

void set_auto_retaliate_apply(game *g, player *p, const command *c)
{
    p->character.auto_retaliate = c->on;
    player_changed(g, p, PART_STANCE);
}

static emote attack_emote(const entity *attacker)
{
    if (attacker->profile.type != ATTACK_MELEE)
        return attacker->profile.type == ATTACK_RANGED ? EMOTE_RANGE : EMOTE_CAST;
    const player *p = as_player(attacker);
    return p && p->character.equipment[SLOT_WEAPON].item != SYMBOL_NONE ? EMOTE_SWING : EMOTE_COMBAT;
}

static hit roll_hit(game *g, const entity *attacker, const entity *target)
{
    const combat_profile *profile = &attacker->profile;
    int32_t delay_ticks = rolls_hit_delay_ticks(g->rules, profile->type, entity_distance(attacker, target));
    const spell_definition *spell = content_spell(g->content, profile->spell);
    hit h = {
        .lands_tick = g->now + (uint32_t)delay_ticks,
        .attacker = attacker->id,
        .target = target->id,
        .target_life = target->life,
        .aggro_modifier_pct = profile->aggro_modifier_pct,
        .spell_xp_hundredths = spell ? spell->xp_hundredths : 0,
        .type = (uint8_t)profile->type,
        .style = (uint8_t)profile->style,
    };
    chance odds = rolls_hit_chance(&g->rules->rolls, profile->attack_roll,
                                   target->profile.defense_rolls[profile->bonus]);
    h.did_hit = random_below_wide(&g->random, odds.denominator) < odds.numerator;
    if (h.did_hit)
        h.damage = rolls_damage(g->rules, profile,
                                (int32_t)random_below(&g->random, (uint32_t)profile->max_hit + 1));
    return h;
}

static void announce(game *g, const entity *attacker, const entity *target, const hit *h)
{
    event *attack = event_public(g, EVENT_ATTACK, attacker, target->id);
    attack->attack.type = h->type;
    attack->attack.damage = h->damage;
    attack->attack.did_hit = h->did_hit;
    attack->attack.emote = attacker->emote;
    if (h->type == ATTACK_MELEE)
        return;
    const spell_definition *spell = content_spell(g->content, attacker->profile.spell);
    int32_t delay_ticks = (int32_t)(h->lands_tick - g->now);
    /* A copy, since the content may be replaced before the output has been read. */
    const char *look = spell ? output_text(g, spell->element) : "arrow";
    event *launch = event_public(g, EVENT_PROJECTILE_LAUNCHED, attacker, target->id);
    launch->projectile.type = look;
    launch->projectile.to = target->at;
    launch->projectile.spell = attacker->profile.spell;
    launch->projectile.arrow = attacker->profile.arrow;
    launch->projectile.delay_ms = g->rules->attacks[h->type].launch_ms;
    launch->projectile.travel_ms = rolls_flight_ms(g->rules, h->type, delay_ticks);
    launch->projectile.lands_in_ticks = delay_ticks;
}

static void launch(game *g, entity *attacker, entity *target)
{
    int32_t speed_ticks = attacker->profile.speed_ticks;
    attacker->next_attack_tick = g->now + (uint32_t)speed_ticks;
    attacker->emote_ends_tick =
        g->now + (uint32_t)GREATER(speed_ticks - g->rules->combat.emote_early_ticks, 1);
    entity_set_emote(g, attacker, attack_emote(attacker));
    entity_face(g, attacker, target->id);
    combat_enter(g, attacker, target->id);
    combat_enter(g, target, attacker->id);
    if (target->kind == KIND_PLAYER)
        window_close(g, (player *)target, CLOSE_COMBAT);
    hit h = roll_hit(g, attacker, target);
    announce(g, attacker, target, &h);
    *vector_push(&g->hits) = h;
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

static void press_attack(game *g, entity *attacker)
{
    entity *target = entity_target(attacker);
    if (!target || target->dead) {
        attack_disengage(g, attacker);
        return;
    }
    if (give_up_unless(g, attacker, attack_allowed(g, attacker, target)))
        return;
    if (!tick_reached(g, attacker->next_attack_tick) || !tick_reached(g, attacker->retaliation_tick) ||
        entity_distance(attacker, target) < attacker->profile.min_range ||
        !attack_reaches_now(g, attacker, target))
        return;
    player *p = entity_player(attacker);
    if (p && give_up_unless(g, attacker, attack_supplied(g, p)))
        return;
    launch(g, attacker, target);
    if (p) {
        spend_supplies(g, p);
        give_up_unless(g, attacker, attack_supplied(g, p));
    }
}

PREFETCHER void prefetch_attack(const game *g, const entity *attacker)
{
    if (attacker->target == ENTITY_NONE)
        return;
    __builtin_prefetch(attacker->last_target);
    if (!tick_reached(g, attacker->next_attack_tick))
        return;
    prefetch_fighter(attacker);
    prefetch_fighter(attacker->last_target);
    if (attacker->kind == KIND_PLAYER)
        prefetch_character((const player *)attacker);
}

void attacks_launch(game *g)
{
    for (uint32_t i = 0; i < g->players.count; i++) {
        if (i + 2 * PREFETCH_STRIDE < g->players.count) {
            __builtin_prefetch(g->players.items[i + 2 * PREFETCH_STRIDE]);
            prefetch_attack(g, &g->players.items[i + PREFETCH_STRIDE]->body);
        }
        entity *e = &g->players.items[i]->body;
        if (e->target != ENTITY_NONE)
            press_attack(g, e);
    }
    const entity_list *npcs = &g->awake_npcs;
    for (uint32_t i = 0; i < npcs->count; i++) {
        if (i + 2 * PREFETCH_STRIDE < npcs->count) {
            __builtin_prefetch(npcs->items[i + 2 * PREFETCH_STRIDE]);
            prefetch_attack(g, npcs->items[i + PREFETCH_STRIDE]);
        }
        if (npcs->items[i]->target != ENTITY_NONE)
            press_attack(g, npcs->items[i]);
    }
}
