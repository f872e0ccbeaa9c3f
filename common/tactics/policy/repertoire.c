/* Surveying a kit: which weapon, spell, prayer and armour each choice stands for. */
#include "tactics/policy/private.h"

enum {
    OWNED_MAX = SLOT_COUNT + INVENTORY_SLOTS_MAX
};

typedef struct {
    policy_repertoire *known;
    const content *content;
    const roll_rules *rolls;
    fight_view view;                        /* at base levels */
    const item_definition *gear[OWNED_MAX]; /* all that it can wear or wield, each once, the worn first */
    size_t gear_count;
    combat_profile defender; /* the fighter itself, as a stand-in for any opponent */
    damage_distribution damage;
} survey;

/* A strike with what it is ranked by. */
typedef struct {
    strike strike;
    float attack_roll, mean, most; /* `mean` is of an attack that does not miss */
    float expected, per_tick;
} candidate;

static void list_gear(survey *s)
{
    for (size_t place = 0; place < OWNED_MAX; place++) {
        symbol id =
            place < SLOT_COUNT ? s->view.self.gear[place] : s->view.inventory[place - SLOT_COUNT].item;
        const item_definition *item = content_item(s->content, id);
        bool is_new = item->slot != SLOT_NONE && view_can_wear(&s->view, item, item->slot);
        for (size_t i = 0; i < s->gear_count; i++)
            is_new = is_new && s->gear[i] != item;
        if (is_new)
            s->gear[s->gear_count++] = item;
    }
    for (worn_slot slot = SLOT_SHIELD; slot < SLOT_ARROWS; slot++) {
        size_t pieces = 0;
        for (size_t i = 0; i < s->gear_count; i++)
            pieces += s->gear[i]->slot == slot;
        /* A two-handed weapon takes the shield off, so even the only shield may have to go back on. */
        if (pieces > (slot != SLOT_SHIELD && s->view.self.gear[slot]))
            s->known->slots[s->known->slot_count++] = (uint8_t)slot;
    }
}

/* With a `bow`, only what it shoots counts. */
static symbol best_piece(const survey *s, worn_slot slot, bonus_type bonus, armour_choice armour,
                         const weapon_definition *bow)
{
    double odds[ATTACK_TYPE_COUNT] = {0};
    if (armour != ARMOUR_FOR_ATTACK)
        odds[armour - ARMOUR_FIRST_AGAINST] = 1;
    const item_definition *best = NULL;
    for (size_t i = 0; i < s->gear_count; i++) {
        const item_definition *item = s->gear[i];
        if (item->slot == slot && (!bow || weapon_shoots(bow, item)) &&
            (!best ||
             armour_worth(item, bonus, odds, BONUS_SLASH) > armour_worth(best, bonus, odds, BONUS_SLASH)))
            best = item;
    }
    return best ? best->id : SYMBOL_NONE;
}

static void choose_outfit(const survey *s, bonus_type bonus, armour_choice armour, symbol outfit[SLOT_COUNT])
{
    for (size_t i = 0; i < s->known->slot_count; i++)
        outfit[s->known->slots[i]] = best_piece(s, s->known->slots[i], bonus, armour, NULL);
}

static void choose_prayers(const survey *s)
{
    policy_repertoire *known = s->known;
    int32_t best_pct[ATTACK_TYPE_COUNT] = {0};
    vector_each (prayer, &s->content->prayers) {
        prayer_set bit = PRAYER_BIT(prayer->index);
        bool protects = effects_find(prayer->effects, EFFECT_PROTECT);
        if (!prayer->overhead && !protects)
            continue;
        known->all_overheads |= bit;
        if (s->view.terms.no_prayer || !view_can_pray(&s->view, s->content, prayer))
            continue;
        for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
            if (protection_pct_of(prayer, type) > best_pct[type]) {
                best_pct[type] = protection_pct_of(prayer, type);
                known->overheads[OVERHEAD_FIRST_PROTECTION + type] = bit;
            }
        }
        if (!protects && effects_find(prayer->effects, EFFECT_HEAL))
            known->overheads[OVERHEAD_REDEMPTION] = bit;
        else if (!protects && effects_find(prayer->effects, EFFECT_DRAIN))
            known->overheads[OVERHEAD_SMITE] = bit;
    }
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT && !s->view.terms.no_prayer; type++)
        known->offensive[type] = add_prayers_for(&s->view, s->content, type, 0) & ~known->all_overheads;
}

/* Fills in all but the strike's weapon, spells and energy. False if the fighter cannot make it. */
static bool appraise(survey *s, candidate *k)
{
    static const combat_style WISHES[] = {STYLE_RAPID, STYLE_AGGRESSIVE};
    const content *c = s->content;
    strike *a = &k->strike;
    const weapon_definition *weapon = content_weapon(c, a->weapon);
    a->type = a->spells[0] ? ATTACK_MAGIC : (uint8_t)weapon->attack;
    a->bonus = a->spells[0] ? BONUS_MAGIC : (uint8_t)weapon->bonus;
    a->style = (uint8_t)first_style_of(weapon, WISHES, COUNT_OF(WISHES));
    if (a->type == ATTACK_RANGED)
        a->arrows = best_piece(s, SLOT_ARROWS, BONUS_RANGED, ARMOUR_FOR_ATTACK, weapon);
    if (s->view.terms.no_attack[a->type] || (a->type == ATTACK_RANGED && !a->arrows))
        return false;

    symbol gear[SLOT_COUNT];
    memcpy(gear, s->view.self.gear, sizeof gear);
    choose_outfit(s, a->bonus, ARMOUR_FOR_ATTACK, gear);
    gear[SLOT_WEAPON] = a->weapon;
    gear[SLOT_ARROWS] = a->arrows;
    gear[SLOT_SHIELD] = weapon->two_handed ? SYMBOL_NONE : gear[SLOT_SHIELD];
    dressed self;
    view_dress(&self, &s->view, &s->view.self, gear);
    self.loadout.style = a->style;
    self.loadout.autocast = a->spells[0];
    self.loadout.special = a->energy > 0;
    self.loadout.prayers = s->known->offensive[a->type];
    combat_profile profile = profile_of_loadout(c, s->rolls, &self.loadout);
    armament armed;
    attack_plan plan;
    armament_of_loadout(&armed, c, &self.loadout, &profile);
    attack_plan_make(&plan, c, s->rolls, &armed, &s->defender, 0);
    a->hits = (uint8_t)plan.hits;
    a->reach = (int16_t)profile.reach;
    a->min_range = (int16_t)profile.min_range;
    k->attack_roll = (float)GREATER(plan.usual.attack_roll, 1);

    attack_distribution(&plan, &s->damage);
    k->expected = (float)distribution_mean(&s->damage);
    k->per_tick = k->expected / (float)profile.speed_ticks;
    plan.usual.accuracy = (chance){1, 1};
    attack_distribution(&plan, &s->damage);
    k->mean = (float)distribution_mean(&s->damage);
    k->most = (float)s->damage.count - 1;
    return true;
}

static void adopt(const survey *s, strike_choice choice, const candidate *k)
{
    policy_repertoire *known = s->known;
    known->has_strike |= 1U << choice;
    known->strikes[choice] = k->strike;
    known->attack_rolls[choice] = k->attack_roll;
    known->mean_damage[choice] = k->mean;
    known->most_damage[choice] = k->most;
    for (armour_choice armour = 0; armour < ARMOUR_CHOICES; armour++)
        choose_outfit(s, k->strike.bonus, armour, known->outfits[choice][armour]);
}

typedef struct {
    candidate items[OWNED_MAX + 1];
    size_t count;
} candidates;

static void add_candidate(survey *s, candidates *list, strike a)
{
    list->items[list->count] = (candidate){.strike = a};
    list->count += appraise(s, &list->items[list->count]);
}

typedef float candidate_measure(const candidate *k);

static float per_tick_of(const candidate *k)
{
    return k->per_tick;
}

static float most_of(const candidate *k)
{
    return k->most;
}

static float expected_of(const candidate *k)
{
    return k->expected;
}

/* Takes it off the list. */
static void adopt_best(const survey *s, strike_choice choice, candidates *list, candidate_measure *measure)
{
    if (list->count == 0)
        return;
    candidate *best = list->items;
    vector_each (k, list)
        best = measure(k) > measure(best) ? k : best;
    adopt(s, choice, best);
    *best = list->items[--list->count];
}

static void choose_weapons(survey *s)
{
    candidates melee = {0};
    candidates ranged = {0};
    candidates specials = {0};
    candidates instants = {0};
    for (size_t i = 0; i < s->gear_count; i++) {
        const item_definition *item = s->gear[i];
        if (item->slot != SLOT_WEAPON)
            continue;
        const special_definition *special = &item->weapon.special;
        add_candidate(s, item->weapon.attack == ATTACK_RANGED ? &ranged : &melee,
                      (strike){.weapon = item->id});
        if (special->energy > 0)
            add_candidate(s, special->instant ? &instants : &specials,
                          (strike){.weapon = item->id, .energy = (int16_t)special->energy});
    }
    if (melee.count == 0)
        add_candidate(s, &melee, (strike){.weapon = SYMBOL_NONE});
    adopt_best(s, STRIKE_MELEE, &melee, per_tick_of);
    adopt_best(s, STRIKE_HEAVY_MELEE, &melee, most_of);
    adopt_best(s, STRIKE_RANGED, &ranged, per_tick_of);
    adopt_best(s, STRIKE_HEAVY_RANGED, &ranged, most_of);
    for (strike_choice choice = STRIKE_SPECIAL; choice <= STRIKE_THIRD_SPECIAL; choice++)
        adopt_best(s, choice, &specials, expected_of);
    adopt_best(s, STRIKE_INSTANT_SPECIAL, &instants, expected_of);
}

static strike spells_with(const survey *s, symbol weapon, bool freezing)
{
    const content *c = s->content;
    strike a = {.weapon = weapon};
    vector_each (spell, &c->spells) {
        if (spell->on_self || spell_freezes(spell) != freezing ||
            !view_can_cast(&s->view, c, spell, content_weapon(c, weapon)))
            continue;
        symbol carried = spell->id;
        for (symbol *place = a.spells; carried && place < a.spells + STRIKE_SPELLS_MAX; place++) {
            symbol there = *place;
            if (!there || content_spell(c, carried)->max_hit > content_spell(c, there)->max_hit) {
                *place = carried;
                carried = there;
            }
        }
    }
    return a;
}

static void choose_spells(survey *s, strike_choice choice)
{
    candidates list = {0};
    for (size_t i = 0; i <= s->gear_count; i++) {
        bool is_weapon = i < s->gear_count && s->gear[i]->slot == SLOT_WEAPON;
        if (!is_weapon && (i < s->gear_count || list.count > 0))
            continue;
        strike a = spells_with(s, is_weapon ? s->gear[i]->id : SYMBOL_NONE, choice == STRIKE_FREEZE_SPELL);
        if (a.spells[0])
            add_candidate(s, &list, a);
    }
    adopt_best(s, choice, &list, per_tick_of);
}

void policy_survey(policy_repertoire *out, const fight_view *view, const content *c)
{
    memset(out, 0, sizeof *out);
    out->surveyed = true;
    survey s = {.known = out, .content = c, .rolls = view_rolls(view, c), .view = *view};
    memset(s.view.self.boosts, 0, sizeof s.view.self.boosts);
    s.view.self.prayers = 0;
    dressed self;
    view_dress(&self, &s.view, &s.view.self, s.view.self.gear);
    s.defender = profile_of_loadout(c, s.rolls, &self.loadout);

    list_gear(&s);
    choose_prayers(&s);
    choose_weapons(&s);
    choose_spells(&s, STRIKE_SPELL);
    choose_spells(&s, STRIKE_FREEZE_SPELL);
    for (armour_choice armour = ARMOUR_FIRST_AGAINST; armour < ARMOUR_CHOICES; armour++)
        choose_outfit(&s, BONUS_COUNT, armour, out->outfits[STRIKE_NONE][armour]);
    vector_each (spell, &c->spells)
        if (spell->on_self && effects_find(spell->effects, EFFECT_REFLECT) &&
            !view->terms.no_attack[ATTACK_MAGIC] &&
            view_can_cast(&s.view, c, spell, content_weapon(c, view->self.gear[SLOT_WEAPON])))
            out->vengeance = spell->id;
    vector_free(&s.damage);
}
