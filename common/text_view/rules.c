/* The rules that matter in one kit set's fights. Every id and figure comes from the content. */
#include "text_view/private.h"

/* All that any fighter of these fights may have. */
typedef struct {
    const content *content;
    const kit_set_definition *set;
    bool *has; /* by symbol: an item, or a rune that a weapon supplies */
    int32_t levels[SKILL_COUNT];
    uint32_t switched_slots; /* 1 << worn_slot, for which a second item is carried */
    /* What the sections have told of so far. */
    uint32_t styles[ATTACK_TYPE_COUNT];
    uint32_t effect_types;
    uint32_t arguments; /* 1 << verb_argument */
    bool has_specials, has_combo_food;
} stock;

static void stock_add(stock *s, symbol id, bool carried)
{
    if (!content_has_item(s->content, id))
        return;
    const item_definition *item = content_item(s->content, id);
    s->has[id] = true;
    if (carried && item->slot != SLOT_NONE)
        s->switched_slots |= 1U << item->slot;
    vector_each (rune, &item->weapon.supplies)
        s->has[*rune] = true;
}

static void stock_add_levels(stock *s, const int32_t levels[SKILL_COUNT])
{
    for (skill_type skill = 0; skill < SKILL_COUNT; skill++)
        s->levels[skill] = GREATER(s->levels[skill], levels[skill]);
}

static void stock_add_kits(stock *s)
{
    vector_each (role, &s->set->roles) {
        vector_each (kit, &role->kits) {
            stock_add_levels(s, kit->levels);
            vector_each (worn, &kit->worn)
                stock_add(s, worn->item, false);
            vector_each (carried, &kit->carried)
                stock_add(s, carried->item, true);
        }
    }
}

static void stock_add_own_gear(stock *s, const Pb__Update *update)
{
    sight seen;
    sight_take(&seen, s->content, update);
    stock_add_levels(s, seen.view.levels);
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        stock_add(s, seen.view.inventory[slot].item, true);
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        stock_add(s, seen.view.self.gear[slot], false);
        stock_add(s, seen.view.opponent.gear[slot], false);
    }
}

static const char *name_of(const stock *s, symbol id)
{
    return symbols_name(s->content->symbols, id);
}

static void add_effects(listing *l, stock *s, effect_list effects, effect_occasion occasion)
{
    effects_describe(l, s->content, effects, occasion);
    vector_each (e, &effects)
        s->effect_types |= 1U << e->type;
}

static void add_bonus(listing *l, const char *what, int32_t bonus)
{
    if (bonus)
        listing_add(l, "%s %+d", what, bonus);
}

static void add_bonuses_by_type(listing *l, const char *what, const int32_t bonuses[BONUS_COUNT])
{
    int32_t by_type[ATTACK_TYPE_COUNT];
    bonuses_by_type(bonuses, by_type);
    if (by_type[ATTACK_MELEE] || by_type[ATTACK_RANGED] || by_type[ATTACK_MAGIC])
        listing_add(l, "%s %d/%d/%d", what, by_type[ATTACK_MELEE], by_type[ATTACK_RANGED],
                    by_type[ATTACK_MAGIC]);
}

static void add_damage_bonuses(listing *l, const bonus_set *bonuses)
{
    add_bonus(l, "strength", bonuses->strength);
    add_bonus(l, "ranged strength", bonuses->ranged_strength);
    if (bonuses->magic_damage_thousandths)
        listing_add(l, "magic damage %+g%%",
                    bonuses->magic_damage_thousandths * (double)PERCENT / FACTOR_UNITS);
}

static void write_weapon(buffer *out, stock *s, const item_definition *item)
{
    const weapon_definition *weapon = &item->weapon;
    s->styles[weapon->attack] |= weapon->styles;
    listing facts = {out, "", "; ", 0};
    listing_add(&facts, "%s, speed %d, reach %d", attack_type_names[weapon->attack], weapon->speed_ticks,
                weapon->reach);
    if (weapon->min_range > 1)
        listing_add(&facts, "not nearer than %d", weapon->min_range);
    if (weapon->two_handed)
        listing_add(&facts, "two-handed");
    if (weapon->attack == ATTACK_RANGED)
        listing_add(&facts, "shoots %s", weapon->ammo_type ? name_of(s, weapon->ammo_type) : "arrows");
    add_bonus(&facts, "accuracy", item->bonuses.attack[weapon->bonus]);
    add_bonus(&facts, "magic accuracy", GREATER(item->bonuses.attack[BONUS_MAGIC], 0));
    add_damage_bonuses(&facts, &item->bonuses);
    add_effects(&facts, s, item->effects, ACTS_WHILE_HELD);
    if (!weapon->special.energy)
        return;
    s->has_specials = true;
    buffer_printf(out, ". Special for %d energy", weapon->special.energy);
    listing special = {out, ": ", "; ", 0};
    if (weapon->special.instant)
        listing_add(&special, "strikes at once, whatever the cooldown");
    add_effects(&special, s, weapon->special.effects, ACTS_IN_ATTACK);
}

static void write_armour(buffer *out, stock *s, const item_definition *item)
{
    listing facts = {out, "", "; ", 0};
    bool has_ammo_type = item->slot == SLOT_ARROWS && item->weapon.ammo_type;
    listing_add(&facts, "%s",
                has_ammo_type ? name_of(s, item->weapon.ammo_type) : worn_slot_names[item->slot]);
    add_bonuses_by_type(&facts, "defense", item->bonuses.defense);
    add_bonuses_by_type(&facts, "accuracy", item->bonuses.attack);
    add_damage_bonuses(&facts, &item->bonuses);
    add_effects(&facts, s, item->effects, ACTS_WHILE_HELD);
}

static void write_supply(buffer *out, stock *s, const item_definition *item)
{
    listing facts = {out, "", "; ", 0};
    s->arguments |= 1U << (item->heal > 0 ? TAKES_FOOD : TAKES_POTION);
    s->has_combo_food |= item->combo_food;
    if (item->heal > 0)
        listing_add(&facts, "%sfood; heals %d", item->combo_food ? "combo " : "",
                    LESSER(item->heal, s->content->rules.food.max_heal));
    else
        listing_add(&facts, "potion%s%s", item->leaves ? "; leaves " : "", name_of(s, item->leaves));
    add_effects(&facts, s, item->effects, ACTS_ON_USER);
}

static bool is_weapon(const stock *s UNUSED, const item_definition *item)
{
    return item->slot == SLOT_WEAPON;
}

/* Armour that has no effect and cannot be switched is left out, since a turn shows the total bonuses. */
static bool is_armour_of_note(const stock *s, const item_definition *item)
{
    return item->slot != SLOT_NONE && item->slot != SLOT_WEAPON &&
           (s->switched_slots >> item->slot & 1U || item->effects.count > 0);
}

static bool is_supply(const stock *s UNUSED, const item_definition *item)
{
    return item->heal > 0 || item_is_potion(item);
}

static const struct {
    const char *heading;
    bool (*holds)(const stock *s, const item_definition *item);
    void (*write)(buffer *out, stock *s, const item_definition *item);
} ITEM_SECTIONS[] = {
    {"\nWEAPONS\n", is_weapon, write_weapon},
    {"\nARMOUR AND AMMUNITION\n", is_armour_of_note, write_armour},
    {"\nSUPPLIES\n", is_supply, write_supply},
};

static void write_items(buffer *out, stock *s)
{
    for (size_t i = 0; i < COUNT_OF(ITEM_SECTIONS); i++) {
        listing lines = {out, ITEM_SECTIONS[i].heading, "\n", 0};
        vector_each (item, &s->content->items) {
            if (!s->has[item->id] || !ITEM_SECTIONS[i].holds(s, item))
                continue;
            listing_add(&lines, "%s: ", name_of(s, item->id));
            ITEM_SECTIONS[i].write(out, s, item);
        }
        listing_end(&lines, "\n");
    }
}

static bool could_cast(const stock *s, const spell_definition *spell)
{
    vector_each (rune, &spell->runes)
        if (!s->has[rune->item])
            return false;
    return spell->level <= s->levels[SKILL_MAGIC] && kit_set_has_spell(s->set, spell);
}

/* Before gear and prayers. Some rule sets raise it to the best of its tier that the caster's level allows. */
static int32_t base_max_hit(const stock *s, const spell_definition *spell)
{
    combatant caster = {.is_player = true, .type = ATTACK_MAGIC, .spell = spell};
    memcpy(caster.levels, s->levels, sizeof(caster.levels));
    return rolls_max_hit(s->content, rolls_of_kit_set(s->content, s->set), &caster);
}

static void write_spells(buffer *out, stock *s)
{
    listing lines = {out, "\nSPELLS\n", "\n", 0};
    vector_each (spell, &s->content->spells) {
        if (!could_cast(s, spell))
            continue;
        listing_add(&lines, "%s: level %d", name_of(s, spell->id), spell->level);
        listing facts = {out, "; ", "; ", 0};
        if (spell->on_self)
            listing_add(&facts, "on yourself, at once, every %d ticks", spell->cooldown_ticks);
        else
            listing_add(&facts, "max hit %d, speed %d, reach %d", base_max_hit(s, spell), spell->speed_ticks,
                        spell->reach);
        add_effects(&facts, s, spell->effects, spell->on_self ? ACTS_ON_USER : ACTS_IN_ATTACK);
        s->arguments |= 1U << TAKES_SPELL | (spell->on_self ? 0 : 1U << TAKES_ATTACK_SPELL);
    }
    listing_end(&lines, "\n");
}

static void write_prayers(buffer *out, stock *s)
{
    static const char *const BOOSTS[BOOST_COUNT] = {"melee accuracy",  "melee strength",  "defense",
                                                    "ranged accuracy", "ranged strength", "magic accuracy",
                                                    "magic defense"};
    listing lines = {out, "\nPRAYERS\n", "\n", 0};
    vector_each (prayer, &s->content->prayers) {
        if (prayer->level > s->levels[SKILL_PRAYER] || !kit_set_has_prayer(s->set, prayer))
            continue;
        listing_add(&lines, "%s: drain %d", name_of(s, prayer->id), prayer->drain_effect);
        listing facts = {out, "; ", "; ", 0};
        if (prayer->overhead)
            listing_add(&facts, "overhead");
        for (prayer_boost boost = 0; boost < BOOST_COUNT; boost++)
            if (prayer->multiplier_pct[boost] != PERCENT)
                listing_add(&facts, "%s %+d%%", BOOSTS[boost], prayer->multiplier_pct[boost] - PERCENT);
        add_damage_bonuses(&facts,
                           &(bonus_set){.magic_damage_thousandths = prayer->magic_damage_thousandths});
        add_effects(&facts, s, prayer->effects, ACTS_WHILE_HELD);
        s->arguments |= 1U << TAKES_PRAYER;
    }
    listing_end(&lines, "\n");
}

static void write_styles(buffer *out, const stock *s)
{
    listing lines = {out, "\nSTYLES\n", "\n", 0};
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
        for (combat_style style = 0; style < STYLE_AUTOCAST; style++) {
            if (!(s->styles[type] >> style & 1U))
                continue;
            const style_rules *rules = &s->content->rules.attacks[type].styles[style];
            listing_add(&lines, "%s (%s)", combat_style_names[style], attack_type_names[type]);
            listing facts = {out, ": ", ", ", 0};
            add_bonus(&facts, "accuracy level", rules->accuracy);
            add_bonus(&facts, "strength level", rules->strength);
            add_bonus(&facts, "defense level", rules->defense);
            add_bonus(&facts, "speed", rules->speed_ticks);
            add_bonus(&facts, "reach", rules->reach);
        }
    }
    listing_end(&lines, "\n");
}

static void write_flight(buffer *out, const game_rules *r)
{
    listing types = {out, "A hit lands ", ", ", 0};
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
        int32_t near = rolls_hit_delay_ticks(r, type, 1);
        int32_t far = rolls_hit_delay_ticks(r, type, r->attacks[type].max_reach);
        if (near == far)
            listing_add(&types, "%d (%s)", near, attack_type_names[type]);
        else
            listing_add(&types, "%d to %d (%s)", near, far, attack_type_names[type]);
    }
    listing_end(&types, " ticks after its attack, later from farther away.");
}

static void write_basics(buffer *out, const stock *s)
{
    const game_rules *r = &s->content->rules;
    buffer_printf(
        out,
        "You fight a duel against one opponent. Bring its hp to 0 to win. After %d ticks, the one with "
        "the larger share of its hp left wins.\n\nRULES\n"
        "Both sides answer at the same time, and then a tick runs: commands in their order, movement, "
        "attacks, hits. Your fighter goes on with its last order, and strikes back when it is idle and "
        "attacked.\n"
        "You run %d tiles a tick, diagonally too. A reach of 1 does not work diagonally, and none works from "
        "the opponent's own tile.\n"
        "An attack's speed is the ticks until you can make the next; changing weapons does not reset that. "
        "Accuracy against defense decides whether it hits, for up to your max hit. Three figures with "
        "slashes are for melee/ranged/magic.\n",
        r->duels.limit_ticks, r->movement.run_steps);
    write_flight(out, r);
    buffer_printf(out,
                  " You %s the damage of one on its way to you.\n"
                  "A turn shows the fight after the tick that it names. What is \"ready\" can happen in the "
                  "coming tick, and what is \"ready in 1\" in the tick after. An incoming hit \"in 1\" lands "
                  "in the coming tick.\n",
                  s->set && s->set->hidden_rolls ? "cannot see" : "see");
}

static void write_eating(buffer *out, const stock *s)
{
    const game_rules *r = &s->content->rules;
    if (s->arguments & 1U << TAKES_FOOD)
        buffer_printf(
            out,
            "You can eat every %d ticks. Food heals before that tick's hits, up to your full hp, and "
            "delays your attack by %d ticks unless it is ready.\n",
            r->food.eat_ticks, r->food.attack_delay_ticks);
    if (s->arguments & 1U << TAKES_POTION)
        buffer_printf(out,
                      "A potion blocks potions and food for %d ticks. A boost may pass your level or full "
                      "hp, but not by more than one dose gives, and a changed level returns by 1 every %d "
                      "ticks. Spells need your current magic level.\n",
                      r->effects.drink_ticks, r->effects.level_drift_ticks);
    if (s->has_combo_food)
        buffer_printf(
            out,
            "Combo food blocks all supplies for %d ticks and delays your attack by %d, but food and "
            "potions do not block it. So food, a potion and combo food, in that order, all work in one "
            "tick.\n",
            r->effects.combo_food_ticks, r->effects.combo_food_attack_delay_ticks);
}

static void write_mechanics(buffer *out, const stock *s)
{
    const game_rules *r = &s->content->rules;
    if (s->arguments & 1U << TAKES_PRAYER)
        buffer_printf(out,
                      "A prayer stays on, and costs its drain in prayer points every %d ticks, or more "
                      "slowly in gear with a prayer bonus. It switches off those that it conflicts with. "
                      "With no points left, all go off.\n",
                      r->prayer.drain_base);
    if (s->effect_types & 1U << EFFECT_PROTECT)
        buffer_append_text(out,
                           "One overhead prayer can be on at a time. Protection counts in the tick of the "
                           "attack, not when the hit lands, so you must guess the opponent's next attack.\n");
    if (s->effect_types & 1U << EFFECT_FREEZE)
        buffer_printf(out,
                      "An attack's effects need an accurate hit. A frozen fighter cannot move but can do all "
                      "else, and cannot be frozen again until %d ticks after the thaw.\n",
                      r->effects.freeze_immunity_ticks);
    if (s->has_specials)
        buffer_printf(out, "Special energy starts at %d, and %d returns every %d ticks.\n",
                      r->effects.special_energy, r->effects.energy_gain, r->effects.energy_ticks);
}

static bool has_use(const stock *s, const verb *v)
{
    if (v->kind == COMMAND_SET_SPECIAL)
        return s->has_specials;
    if (v->kind == COMMAND_EQUIP)
        return s->switched_slots != 0;
    return v->takes < TAKES_FOOD || v->takes == TAKES_GEAR || s->arguments >> v->takes & 1U;
}

static void write_commands(buffer *out, const stock *s)
{
    buffer_append_text(out, "\nCOMMANDS\n");
    for (const verb *v = VERBS; v->meaning; v++)
        if (has_use(s, v))
            buffer_printf(out, "%s%s: %s\n", v->word, v->arguments, v->meaning);
    buffer_append_text(out,
                       "\nEach turn shows the fight and the legal commands, with | between choices. Answer "
                       "with one or more commands, one on each line. If you reason first, put \"Answer:\" "
                       "before them. An answer that cannot be read loses the turn. For example:\n"
                       "attack\nwait 2\n");
}

void text_view_rules(buffer *out, const content *c, const kit_set_definition *set, const Pb__Update *update)
{
    stock s = {.content = c, .set = set, .has = memory_new(c->meanings.count, sizeof(bool))};
    if (set)
        stock_add_kits(&s);
    else
        stock_add_own_gear(&s, update);
    /* The tables are made first, since what is in them decides which rules matter. */
    buffer tables = {0};
    write_items(&tables, &s);
    write_spells(&tables, &s);
    write_prayers(&tables, &s);
    write_styles(&tables, &s);

    write_basics(out, &s);
    write_eating(out, &s);
    write_mechanics(out, &s);
    buffer_append(out, tables.data, tables.size);
    write_commands(out, &s);
    buffer_free(&tables);
    free(s.has);
}
