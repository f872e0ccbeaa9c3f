#include "replay/analysis.h"

#include "grid/sight.h"
#include "protocol/values.h"
#include "replay/replay.h"
#include "service/message.h"
#include "tactics/means.h"

#include <math.h>

/* The most arithmetic steps that one analysis may take. A pvp duel takes under a million, but a file can hold
 * any content. */
static const double WORK_MAX = 1e9;

typedef struct {
    Pb__AttackAnalysis *message;
    uint32_t lands_tick;
} noted_attack;

typedef struct {
    region *memory;
    Pb__Analysis *out;
    VECTOR(noted_attack) attacks;
    damage_distribution damage;
    double variance; /* of all the attacks together */
    double work;
} analysis;

static int32_t highest_draw(const hit_roll *roll)
{
    return GREATER(roll->max_hit, roll->least) + roll->extra;
}

/* Fills `damage`. Returns false once the analysis has passed WORK_MAX. */
static bool compute_distribution(analysis *a, const attack_plan *plan)
{
    int32_t max_hit = highest_draw(&plan->usual);
    for (uint32_t i = 0; i < plan->rare_count; i++)
        max_hit = GREATER(max_hit, highest_draw(&plan->rare[i]));
    double outcomes = (double)plan->hits * (max_hit + 1);
    a->work += plan->hits > 1 ? outcomes * outcomes : outcomes;
    if (a->work > WORK_MAX)
        return false;
    attack_distribution(plan, &a->damage);
    return true;
}

static double variance_of(const damage_distribution *d, double mean)
{
    double variance = 0;
    for (uint32_t damage = 0; damage < d->count; damage++)
        variance += (damage - mean) * (damage - mean) * d->items[damage];
    return variance;
}

/* Hits land after all of a tick's launches, so those of this tick are still on their way. */
static int32_t damage_in_flight(const analysis *a, const fight *f, uint32_t side)
{
    uint32_t now = f->ticks + 1;
    int32_t damage = 0;
    for (uint32_t i = a->attacks.count; i-- > 0;) {
        const noted_attack *earlier = &a->attacks.items[i];
        if (earlier->message->tick + (uint32_t)f->content->rules.combat.max_hit_delay_ticks < now)
            break;
        if (earlier->message->fighter == side && earlier->lands_tick >= now)
            damage += (int32_t)earlier->message->damage;
    }
    return damage;
}

/* What is needed to rate the other attacks that a fighter could have made, from the same tile and with the
 * same armour and prayers. */
typedef struct {
    const fight *fight;
    fight_view view;
    const combat_profile *defender;
    armament defenses;
    int32_t target_hp;
} attack_context;

static double kill_chance_with(analysis *a, const attack_context *o, symbol weapon_id, bool special)
{
    const content *c = o->fight->content;
    const fight_view *view = &o->view;
    const weapon_definition *weapon = content_weapon(c, weapon_id);
    const item_definition *arrows = content_item(c, view->self.gear[SLOT_ARROWS]);
    if (view->terms.no_attack[weapon->attack] || !view_has_room_to_wield(view, c, weapon_id) ||
        (weapon->attack == ATTACK_RANGED && !(arrows->id && weapon_shoots(weapon, arrows))) ||
        (special && (!weapon->special.energy || weapon->special.energy > view->self.special_energy)))
        return 0;

    dressed self;
    view_dress(&self, view, &view->self, view->self.gear);
    self.equipment[SLOT_WEAPON].item = weapon_id;
    if (weapon->two_handed)
        self.equipment[SLOT_SHIELD].item = SYMBOL_NONE;
    self.loadout.style = weapon->attack == ATTACK_MELEE ? STYLE_AGGRESSIVE : STYLE_ACCURATE;
    self.loadout.special = special;
    const fight_start *start = &o->fight->start;
    const roll_rules *rolls = start->has_rule_set ? &c->rules.sets[start->rule_set] : &c->rules.rolls;
    combat_profile profile = profile_of_loadout(c, rolls, &self.loadout);
    if (view->distance < profile.min_range ||
        !reach_spans(rect_of_tile(view->self.at), rect_of_tile(view->opponent.at), profile.reach,
                     profile.type == ATTACK_MELEE))
        return 0;

    armament arms;
    attack_plan plan;
    armament_of_loadout(&arms, c, &self.loadout, &profile);
    attack_plan_make(&plan, c, rolls, &arms, o->defender,
                     armament_protection_pct(&o->defenses, profile.type, true));
    return compute_distribution(a, &plan) ? distribution_at_least(&a->damage, o->target_hp) : 0;
}

static double best_kill_chance(analysis *a, const fight *f, int side, int32_t target_hp)
{
    attack_context o = {.fight = f, .defender = &f->fighters[!side]->body.profile, .target_hp = target_hp};
    fight_view_of(f, side, &o.view);
    dressed opponent;
    view_dress(&opponent, &o.view, &o.view.opponent, o.view.opponent.gear);
    armament_of_loadout(&o.defenses, f->content, &opponent.loadout, o.defender);

    double best = 0;
    for (int slot = -1; slot < INVENTORY_SLOTS_MAX; slot++) {
        symbol id = slot < 0 ? o.view.self.gear[SLOT_WEAPON] : o.view.inventory[slot].item;
        if (view_can_wear(&o.view, content_item(f->content, id), SLOT_WEAPON))
            best = fmax(best, fmax(kill_chance_with(a, &o, id, false), kill_chance_with(a, &o, id, true)));
    }
    return best;
}

static void add_to_fighter(Pb__FighterAnalysis *fighter, const Pb__AttackAnalysis *attack)
{
    fighter->attacks++;
    fighter->attacks_off_prayer += (uint32_t)attack->off_prayer;
    fighter->special_attacks += (uint32_t)attack->special;
    fighter->damage_rolled += attack->damage;
    fighter->damage_expected += attack->damage_expected;
    fighter->kills_expected += attack->kill_chance;
    if (attack->kill_chance == 0)
        fighter->kill_chances_passed_up += attack->best_kill_chance > 0;
    else if (attack->damage >= attack->target_hp)
        fighter->kill_chances_taken++;
    else
        fighter->kill_chances_missed++;
}

static void note_attack(void *context, const fight *f, const attack_report *report)
{
    analysis *a = context;
    if (!compute_distribution(a, report->plan))
        return;
    const content *c = f->content;
    int side = report->attacker == &f->fighters[1]->body;
    Pb__AttackAnalysis *attack = message_new(&pb__attack_analysis__descriptor, a->memory);
    attack->tick = f->ticks + 1;
    attack->fighter = (uint32_t)side;
    attack->type = (Pb__AttackType)attack_type_to_message(report->plan->type);
    symbol weapon = f->fighters[side]->character.equipment[SLOT_WEAPON].item;
    attack->weapon = region_copy_text(a->memory, symbols_name(c->symbols, weapon));
    attack->spell = region_copy_text(a->memory, symbols_name(c->symbols, report->attacker->profile.spell));
    attack->special = report->special;
    attack->off_prayer = report->plan->protection_pct == 0;

    for (int32_t i = 0; i < report->plan->hits; i++)
        attack->damage += (uint32_t)report->hits[i].damage;
    attack->damage_expected = distribution_mean(&a->damage);
    attack->max_damage = a->damage.count - 1;
    a->variance += variance_of(&a->damage, attack->damage_expected);

    int32_t target_hp = report->target->hp - damage_in_flight(a, f, attack->fighter);
    if (target_hp > 0) {
        attack->target_hp = (uint32_t)target_hp;
        attack->kill_chance = distribution_at_least(&a->damage, target_hp);
        attack->best_kill_chance = fmax(attack->kill_chance, best_kill_chance(a, f, side, target_hp));
    }
    add_to_fighter(a->out->fighters[side], attack);
    int32_t delay_ticks = rolls_hit_delay_ticks(&c->rules, report->plan->type,
                                                entity_distance(report->attacker, report->target));
    *vector_push(&a->attacks) = (noted_attack){attack, attack->tick + (uint32_t)delay_ticks};
}

/* To ten decimals, so that every printer of JSON gives the same digits. */
static void round_figures(ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields;
         field++) {
        if (field->type != PROTOBUF_C_TYPE_DOUBLE)
            continue;
        double *figure = (double *)((char *)message + field->offset);
        *figure = round(*figure * 1e10) / 1e10;
    }
}

static void conclude(analysis *a, const Pb__Duel *record)
{
    Pb__Analysis *out = a->out;
    out->duel = record->id;
    out->winner = region_copy_text(a->memory, record->winner);
    out->reason = region_copy_text(a->memory, record->reason);
    out->ticks = record->fight_ticks;
    for (int side = 0; side < DUEL_SIDES; side++) {
        Pb__FighterAnalysis *fighter = out->fighters[side];
        fighter->name = region_copy_text(a->memory, record->fighters[side]->name);
        fighter->damage_dealt = record->fighters[side]->damage_dealt;
        fighter->luck = fighter->damage_rolled - fighter->damage_expected;
    }
    out->expected_lead = out->fighters[0]->damage_expected - out->fighters[1]->damage_expected;
    out->luck = out->fighters[0]->luck - out->fighters[1]->luck;
    if (a->variance > 0 && out->luck != 0) {
        out->luck_deviations = out->luck / sqrt(a->variance);
        out->luck_share = fabs(out->luck) / (fabs(out->luck) + fabs(out->expected_lead));
    }
    bool first_won = strcmp(record->winner, record->fighters[0]->name) == 0;
    out->upset = *record->winner && (first_won ? out->expected_lead < 0 : out->expected_lead > 0);

    out->attacks = region_new(a->memory, a->attacks.count, sizeof(Pb__AttackAnalysis *));
    vector_each (noted, &a->attacks) {
        round_figures(&noted->message->base);
        out->attacks[out->n_attacks++] = noted->message;
    }
    for (int side = 0; side < DUEL_SIDES; side++)
        round_figures(&out->fighters[side]->base);
    round_figures(&out->base);
}

Pb__Analysis *replay_analyze(const Pb__Replay *replay, region *memory, problem *why)
{
    analysis a = {.memory = memory, .out = message_new(&pb__analysis__descriptor, memory)};
    a.out->fighters = region_new(memory, DUEL_SIDES, sizeof(Pb__FighterAnalysis *));
    while (a.out->n_fighters < DUEL_SIDES)
        a.out->fighters[a.out->n_fighters++] = message_new(&pb__fighter_analysis__descriptor, memory);
    bool done = replay_watch(replay, NULL, note_attack, &a, why) == REPLAY_VERIFIED &&
                (a.work <= WORK_MAX || problem_set(why, "its attacks have too many outcomes to work out"));
    if (done)
        conclude(&a, replay->duel);
    vector_free(&a.attacks);
    vector_free(&a.damage);
    return done ? a.out : NULL;
}
