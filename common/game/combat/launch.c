/* The launch of an attack: its targets, its rolls, its events and its cost. */
#include "game/combat/private.h"
#include "game/items/items.h"

typedef struct {
    game *game;
    entity *attacker;
    bool special;
    armament arms;
} launching;

static emote attack_emote(const entity *attacker)
{
    if (attacker->profile.type != ATTACK_MELEE)
        return attacker->profile.type == ATTACK_RANGED ? EMOTE_RANGE : EMOTE_CAST;
    const player *p = as_player(attacker);
    return p && p->character.equipment[SLOT_WEAPON].item != SYMBOL_NONE ? EMOTE_SWING : EMOTE_COMBAT;
}

static void announce_attack(const launching *l, const entity *target, const attack_report *report)
{
    game *g = l->game;
    event *attack = event_public(g, EVENT_ATTACK, l->attacker, target->id);
    attack->attack.type = report->plan->type;
    attack->attack.emote = l->attacker->emote;
    attack->attack.special = l->special;
    attack->attack.hits = (uint8_t)report->plan->hits;
    attack->attack.on_protection = report->plan->protection_pct > 0;
    if (g->hidden_rolls && report->plan->type != ATTACK_MELEE) {
        /* The public event never holds the rolls, so no way of showing events can give them away. */
        event whole = *attack;
        attack->attack.hidden = true;
        attack = vector_push(&g->out->events);
        *attack = whole;
        attack->recipient = l->attacker->id;
    }
    for (int32_t i = 0; i < report->plan->hits; i++) {
        attack->attack.damage += report->hits[i].damage;
        attack->attack.did_hit |= report->hits[i].did_hit;
    }
}

static void announce_projectile(const launching *l, const entity *target, int32_t delay_ticks)
{
    game *g = l->game;
    const combat_profile *profile = &l->arms.profile;
    const spell_definition *spell = content_spell(g->content, profile->spell);
    /* A copy, since the content may be replaced before the output has been read. */
    const char *look = spell ? output_text(g, spell->element) : "arrow";
    event *launch = event_public(g, EVENT_PROJECTILE_LAUNCHED, l->attacker, target->id);
    launch->projectile.type = look;
    launch->projectile.to = target->at;
    launch->projectile.spell = profile->spell;
    launch->projectile.arrow = profile->arrow;
    launch->projectile.delay_ms = g->rules->attacks[profile->type].launch_ms;
    launch->projectile.travel_ms = rolls_flight_ms(g->rules, profile->type, delay_ticks);
    launch->projectile.lands_in_ticks = delay_ticks;
}

/* A freeze acts at once. The others go with the hit, as copies. Gives how many of those there are. */
static uint16_t load_effects(const launching *l, entity *target)
{
    game *g = l->game;
    uint16_t count = 0;
    for (const effect_source *source = l->arms.sources; source < l->arms.sources + l->arms.count; source++) {
        vector_each (effect, &source->effects) {
            if (effect_shapes_attack(effect) || !effect_fires(&l->arms, source, effect) ||
                !effect_roll_chance(g, effect))
                continue;
            if (effect->type == EFFECT_FREEZE) {
                effect_apply(g, effect_is_for_holder(effect) ? l->attacker : target, effect,
                             &(effect_cause){l->attacker->id, source->id, 0});
                continue;
            }
            *vector_push(&g->hit_effects) =
                (hit_effect){effect_resolve_size(effect, l->attacker), source->id};
            count++;
        }
    }
    return count;
}

static void strike(const launching *l, entity *target, bool earns_spell_xp)
{
    game *g = l->game;
    entity *attacker = l->attacker;
    const combat_profile *profile = &l->arms.profile;
    combat_enter(g, target, attacker->id);
    if (target->kind == KIND_PLAYER)
        window_close(g, (player *)target, CLOSE_COMBAT);

    attack_plan plan;
    rolled_hit rolled[HITS_MAX];
    attack_plan_make(&plan, g->content, g->rolls, &l->arms, &target->profile,
                     entity_protection_pct(g, target, profile->type, l->arms.is_player));
    attack_roll(&plan, &g->random, rolled);
    attack_report report = {attacker, target, &plan, rolled, l->special};
    if (g->on_attack)
        g->on_attack(g->context, &report);

    int32_t delay_ticks = rolls_hit_delay_ticks(g->rules, profile->type, entity_distance(attacker, target));
    announce_attack(l, target, &report);
    if (profile->type != ATTACK_MELEE)
        announce_projectile(l, target, delay_ticks);
    const spell_definition *spell = earns_spell_xp ? content_spell(g->content, profile->spell) : NULL;
    for (int32_t i = 0; i < plan.hits; i++) {
        uint16_t effect_count = l->arms.count > 0 && rolled[i].did_hit ? load_effects(l, target) : 0;
        *vector_push(&g->hits) = (hit){
            .lands_tick = g->now + (uint32_t)delay_ticks,
            .attacker = attacker->id,
            .target = target->id,
            .attacker_life = attacker->life,
            .target_life = target->life,
            .damage = rolled[i].damage,
            .aggro_modifier_pct = profile->aggro_modifier_pct,
            .spell_xp_hundredths = spell && i == 0 ? spell->xp_hundredths : 0,
            .effect_count = effect_count,
            .type = profile->type,
            .style = profile->style,
            .did_hit = rolled[i].did_hit,
        };
    }
}

static bool is_in_area_attack(const game *g, const entity *attacker, const entity *bystander, rect area)
{
    if (rect_is_empty(rect_intersection(area, entity_body(bystander))) ||
        attack_allowed(g, attacker, bystander) != ACCEPTED)
        return false;
    if (attacker->kind == KIND_NPC &&
        (bystander->kind == KIND_NPC || !npc_can_fight((const npc *)attacker, bystander)))
        return false;
    return attack_ground_allows(g, attacker, attacker->at, bystander) &&
           attack_has_sight(g, attacker, bystander);
}

static void strike_area(const launching *l, const entity *target, attack_shape shape)
{
    rect area = rect_grown(rect_of_tile(rect_centre(entity_body(target))), shape.radius);
    rect zones = zones_covering(rect_grown(area, BODY_SIZE_MAX - 1));
    int32_t room = shape.targets - 1;
    rect_each (zone, zones) {
        for (entity_kind kind = KIND_PLAYER; kind <= KIND_NPC; kind++) {
            for (entity *e = zone_first(l->game, zone, kind); e && room > 0; e = zone_next(e)) {
                if (e == target || !is_in_area_attack(l->game, l->attacker, e, area))
                    continue;
                strike(l, e, false);
                room--;
            }
        }
    }
}

void spell_spend_runes(game *g, player *p, const spell_definition *spell)
{
    vector_each (rune, &spell->runes)
        if (!weapon_supplies(player_weapon(p), rune->item))
            inventory_consume(g, p, rune->item, rune->quantity, LEDGER_CAST);
}

static void pay(const launching *l, player *p, int32_t hits)
{
    game *g = l->game;
    if (l->arms.profile.type == ATTACK_RANGED) {
        item_amount *arrows = &p->character.equipment[SLOT_ARROWS];
        ledger_count_use(g, p, arrows->item, LEDGER_SHOT, -hits);
        player_changed(g, p, PART_EQUIPMENT);
        arrows->quantity -= hits;
        if (arrows->quantity == 0) {
            arrows->item = SYMBOL_NONE;
            equipment_changed(g, p, false);
        }
    } else if (l->arms.profile.type == ATTACK_MAGIC) {
        spell_spend_runes(g, p, content_spell(g->content, l->arms.profile.spell));
    }
    if (l->special)
        special_spend(g, p);
}

void attack_launch(game *g, entity *attacker, entity *target)
{
    player *p = entity_player(attacker);
    launching l;
    l.game = g;
    l.attacker = attacker;
    l.special = p && player_attacks_specially(p);
    entity_armament(g, attacker, &l.arms);
    attack_shape shape = attack_shape_of(&l.arms);

    int32_t speed_ticks = attacker->profile.speed_ticks;
    if (!attacker->strikes_at_once)
        attacker->next_attack_tick = g->now + (uint32_t)speed_ticks;
    attacker->emote_ends_tick =
        g->now + (uint32_t)GREATER(speed_ticks - g->rules->combat.emote_early_ticks, 1);
    entity_set_emote(g, attacker, attack_emote(attacker));
    entity_face(g, attacker, target->id);
    combat_enter(g, attacker, target->id);
    strike(&l, target, true);
    /* A fight has nobody else, and no zones. */
    if (shape.radius > 0 && !g->is_fight)
        strike_area(&l, target, shape);
    if (p)
        pay(&l, p, shape.hits);
}
