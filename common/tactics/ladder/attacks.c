/* Which attack to make. Each is judged by its exact distribution against what the opponent now wears. */
#include "tactics/ladder/turn.h"

enum {
    ATTACK_WORTH_EXPONENT = 12,
    LAST_TICKS = 30, /* of a fight, in which there is nothing to keep energy for */
};

/* In points of damage. */
static const double KILL_WORTH = 150, FROZEN_TICK_WORTH = 0.4;
/* An attack that can do no damage still beats none at all. */
static const double LEAST_WORTH = 0.01;
/* Energy is kept for a special attack with at least this chance to kill. */
static const double WORTHWHILE_KILL_CHANCE = 0.12;

typedef struct {
    turn *turn;
    bool is_ready;
    bool spends_freely;
    double overhead_odds[CHOICE_COUNT];
    double stopped[ATTACK_TYPE_COUNT]; /* the share that the right overhead would stop */
    prayer_set prayers[ATTACK_TYPE_COUNT];
    damage_distribution damage;
    attack_choice best[ATTACK_TYPE_COUNT];
} search;

static double kill_chance(const search *s, attack_type type)
{
    int32_t hp = s->turn->view.opponent.hp;
    double prayed = s->overhead_odds[type];
    double passing = 1 - s->stopped[type];
    double through_prayer = passing > 0 ? distribution_at_least(&s->damage, (int32_t)(hp / passing + 1)) : 0;
    return (1 - prayed) * distribution_at_least(&s->damage, hp) + prayed * through_prayer;
}

/* What the attack's effects add to its damage. */
static double worth_of_effects(const turn *t, const armament *armed, const attack_plan *plan, double damage)
{
    const fighter_look *opponent = &t->view.opponent;
    double accuracy = (double)plan->usual.accuracy.numerator / (double)plan->usual.accuracy.denominator;
    bool freeze_helps = knows(t, KNOWS_DISTANCE) && !t->view.terms.no_movement &&
                        opponent->frozen_ticks == 0 && !has_status(opponent, STATUS_FREEZE_IMMUNITY);
    double worth = 0;
    for (const effect_source *source = armed->sources; source < armed->sources + armed->count; source++) {
        vector_each (e, &source->effects) {
            if (!effect_fires(armed, source, e))
                continue;
            if (e->type == EFFECT_FREEZE && freeze_helps)
                worth += accuracy * e->ticks * FROZEN_TICK_WORTH;
            else if (e->type == EFFECT_HEAL && e->of == BASIS_DAMAGE && t->view.self.hp < t->view.self.max_hp)
                worth += damage * e->percent / PERCENT;
        }
    }
    return worth;
}

static bool is_supplied(const turn *t, const attack_choice *a)
{
    const item_definition *arrows = content_item(t->content, a->gear[SLOT_ARROWS]);
    return a->type != ATTACK_RANGED ||
           (arrows->id && weapon_shoots(content_weapon(t->content, a->gear[SLOT_WEAPON]), arrows));
}

static int64_t arrows_available(const turn *t, symbol arrows)
{
    return arrows == t->view.self.gear[SLOT_ARROWS]
               ? t->view.arrows
               : slots_count(t->view.inventory, INVENTORY_SLOTS_MAX, arrows);
}

/* The ticks that the attack takes, with the walk to it; 0 if it cannot be made. */
static int32_t ticks_taken(const search *s, const combat_profile *profile)
{
    const turn *t = s->turn;
    const fight_view *view = &t->view;
    if (view->distance < profile->min_range)
        return 0;
    /* An opponent who is free to step away will not wait for a frozen bot's melee attack. */
    if (knows(t, KNOWS_DISTANCE) && profile->type == ATTACK_MELEE && view->self.frozen_ticks > 0 &&
        view->opponent.frozen_ticks == 0 && !view->opponent.attacking)
        return s->is_ready ? profile->speed_ticks + view->self.frozen_ticks : 0;
    if (can_close_in(view, t->content, &view->self, &view->opponent, profile->type, profile->reach))
        return profile->speed_ticks;
    if (!s->is_ready || view->terms.no_movement)
        return 0;
    return profile->speed_ticks + view->self.frozen_ticks +
           GREATER((view->distance - profile->reach - 1) / t->content->rules.movement.run_steps, 1);
}

static void consider(search *s, attack_choice a)
{
    const turn *t = s->turn;
    if (t->view.terms.no_attack[a.type] || t->who->shunned_attacks >> a.type & 1U || !is_supplied(t, &a))
        return;
    dressed self;
    view_dress(&self, &t->view, &t->view.self, a.gear);
    self.loadout.style = a.style;
    self.loadout.autocast = a.spell;
    self.loadout.special = a.special;
    self.loadout.prayers = s->prayers[a.type];
    combat_profile profile = profile_of_loadout(t->content, t->rolls, &self.loadout);
    int32_t ticks = ticks_taken(s, &profile);
    if (ticks == 0)
        return;

    armament armed;
    attack_plan plan;
    armament_of_loadout(&armed, t->content, &self.loadout, &profile);
    attack_plan_make(&plan, t->content, t->rolls, &armed, &t->opponent, 0);
    if (a.type == ATTACK_RANGED && plan.hits > arrows_available(t, a.gear[SLOT_ARROWS]))
        return;
    attack_distribution(&plan, &s->damage);
    double damage = distribution_mean(&s->damage) * (1 - s->overhead_odds[a.type] * s->stopped[a.type]);
    double kills = knows(t, KNOWS_FINISHES) ? kill_chance(s, a.type) : 0;
    if (a.special && !s->spends_freely && kills < WORTHWHILE_KILL_CHANCE)
        return;
    a.worth =
        (damage + worth_of_effects(t, &armed, &plan, damage) + kills * KILL_WORTH + LEAST_WORTH) / ticks;
    if (a.worth > s->best[a.type].worth)
        s->best[a.type] = a;
}

static combat_style style_for(const turn *t, const weapon_definition *weapon)
{
    bool guarded = t->plan->approach == APPROACH_DEFENSIVE || t->plan->approach == APPROACH_OUTLAST;
    const combat_style wishes[] = {t->plan->has_style ? t->plan->style : STYLE_COUNT,
                                   guarded ? STYLE_DEFENSIVE : STYLE_COUNT, STYLE_RAPID, STYLE_AGGRESSIVE};
    return first_style_of(weapon, wishes, COUNT_OF(wishes));
}

static attack_choice armed_with(const turn *t, symbol weapon, attack_type type, bonus_type bonus)
{
    attack_choice a = {.type = type, .style = style_for(t, content_weapon(t->content, weapon))};
    memcpy(a.gear, t->view.self.gear, sizeof a.gear);
    a.gear[SLOT_WEAPON] = weapon;
    choose_armour(t, bonus, a.gear);
    return a;
}

static void consider_spells(search *s, symbol weapon)
{
    const turn *t = s->turn;
    attack_choice a = armed_with(t, weapon, ATTACK_MAGIC, BONUS_MAGIC);
    vector_each (spell, &t->content->spells) {
        a.spell = spell->id;
        if (!spell->on_self && view_can_cast(&t->view, t->content, spell, content_weapon(t->content, weapon)))
            consider(s, a);
    }
}

static void consider_weapon(search *s, symbol id)
{
    const turn *t = s->turn;
    const weapon_definition *weapon = content_weapon(t->content, id);
    bool has_special = knows(t, KNOWS_FINISHES) && weapon->special.energy > 0 &&
                       weapon->special.energy <= t->view.self.special_energy &&
                       weapon->special.instant != s->is_ready;
    if ((!s->is_ready && !has_special) || !view_has_room_to_wield(&t->view, t->content, id))
        return;
    attack_choice a = armed_with(t, id, weapon->attack, weapon->bonus);
    if (s->is_ready)
        consider(s, a);
    a.special = true;
    if (has_special)
        consider(s, a);
}

static int32_t magic_worth_of(const content *c, symbol weapon)
{
    const item_definition *item = content_item(c, weapon);
    return item->bonuses.attack[BONUS_MAGIC] + item->bonuses.magic_damage_thousandths;
}

static void consider_all(search *s)
{
    const turn *t = s->turn;
    symbol held = t->view.self.gear[SLOT_WEAPON];
    symbol for_spells = held;
    consider_weapon(s, held);
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        const item_definition *item = content_item(t->content, t->view.inventory[slot].item);
        if (!view_can_wear(&t->view, item, SLOT_WEAPON) ||
            !view_has_room_to_wield(&t->view, t->content, item->id))
            continue;
        consider_weapon(s, item->id);
        if (magic_worth_of(t->content, item->id) > magic_worth_of(t->content, for_spells))
            for_spells = item->id;
    }
    if (s->is_ready)
        consider_spells(s, for_spells);
    if (s->is_ready && for_spells != held && content_weapon(t->content, held)->supplies.count > 0)
        consider_spells(s, held);
}

static attack_choice pick(search *s)
{
    double worth[ATTACK_TYPE_COUNT];
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++)
        worth[type] = s->best[type].worth;
    attack_type type = choose_by_worth(s->turn->random, worth, ATTACK_WORTH_EXPONENT);
    return type == (attack_type)NO_ATTACK_TYPE ? (attack_choice){0} : s->best[type];
}

/* A bot that does not switch keeps to its attack for as long as it can make it. */
static void consider_held(search *s)
{
    const turn *t = s->turn;
    symbol held = t->view.self.gear[SLOT_WEAPON];
    const spell_definition *spell = content_spell(t->content, t->view.autocast);
    if (!spell) {
        consider_weapon(s, held);
    } else if (s->is_ready && view_can_cast(&t->view, t->content, spell, content_weapon(t->content, held))) {
        attack_choice a = armed_with(t, held, ATTACK_MAGIC, BONUS_MAGIC);
        a.spell = spell->id;
        consider(s, a);
    }
}

/* Full energy gains no more, and a fighter that is about to lose has no later use for it. */
static bool spends_freely(const turn *t)
{
    const fight_view *view = &t->view;
    return view->self.special_energy >= t->content->rules.effects.special_energy ||
           t->plan->approach == APPROACH_AGGRESSIVE ||
           view->fight_ticks + LAST_TICKS >= t->content->rules.duels.limit_ticks ||
           (view->self.hp <= t->opponent.max_hit && !has_healing(t));
}

static bool has_instant_special(const turn *t)
{
    for (int slot = -1; slot < INVENTORY_SLOTS_MAX; slot++) {
        symbol id = slot < 0 ? t->view.self.gear[SLOT_WEAPON] : t->view.inventory[slot].item;
        const special_definition *special = &content_weapon(t->content, id)->special;
        if (special->instant && special->energy <= t->view.self.special_energy)
            return true;
    }
    return false;
}

attack_choice choose_attack(turn *t)
{
    search s = {.turn = t, .is_ready = t->view.ticks_until_attack == 0};
    if (!s.is_ready && !(knows(t, KNOWS_FINISHES) && has_instant_special(t)))
        return (attack_choice){0};
    s.spends_freely = spends_freely(t);
    if (!has_status(&t->view.opponent, STATUS_UNPROTECT))
        habit_predict(&t->notes->overheads[t->notes->was_frozen], UINT32_MAX, s.overhead_odds);
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
        s.stopped[type] = protection_share(t, type);
        s.prayers[type] = offensive_prayers(t, type);
    }

    attack_choice chosen = {0};
    if (!knows(t, KNOWS_SWITCHES)) {
        consider_held(&s);
        chosen = pick(&s);
    }
    if (chosen.worth == 0 && (s.is_ready || knows(t, KNOWS_SWITCHES))) {
        consider_all(&s);
        chosen = pick(&s);
    }
    if (chosen.worth == 0 && s.is_ready) {
        consider_weapon(&s, SYMBOL_NONE);
        chosen = pick(&s);
    }
    vector_free(&s.damage);
    return chosen;
}

void order_attack(turn *t, const attack_choice *a)
{
    const symbol *gear = a->gear;
    order_setup_and_attack(
        &t->orders, &t->view,
        &(attack_setup){gear[SLOT_WEAPON], gear[SLOT_ARROWS], a->spell, a->style, a->special});
    t->view.self.gear[SLOT_ARROWS] = gear[SLOT_ARROWS];
}
