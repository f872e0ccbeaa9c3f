/* The game's own step against the OSRS Wiki calculator's figures: potions drunk, and attacks fought. */
#include "game/effects/effects.h"
#include "tests/unit/ladder/sheet.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

#include <math.h>

enum {
    ATTACKS_PER_ROW = 1000,
    TOTAL_MAX = 127,
    LEAST_EXPECTED = 10, /* in a bin of the chi-squared test */
};

static const double DEVIATIONS_MAX = 4.5;

static fight_start pvp_start(const content *c)
{
    fight_start start = {.engine = FIGHT_ENGINE_VERSION, .has_rule_set = true, .rule_set = RULE_SET_OSRS};
    for (int side = 0; side < DUEL_SIDES; side++) {
        fighter_start *fighter = &start.fighters[side];
        *fighter = (fighter_start){.id = (entity_id)side + 1, .at = c->arenas.items->close_starts[side]};
        for (skill_type which = 0; which < SKILL_COUNT; which++)
            fighter->levels[which] = LEVEL_MAX;
    }
    return start;
}

static void command_fighter(fight *f, int side, command c)
{
    refusal why = fight_command(f, side, &c);
    if (why)
        ck_abort_msg("%s: %s", command_name(c.kind), refusal_code(why));
}

START_TEST(each_dose_boosts_as_the_calculator_says)
{
    const content *c = scene_content();
    sheet boosts = sheet_read("osrs-pvp-boosts.csv");
    ck_assert_uint_eq(boosts.rows, 1089);
    fight *f = fight_new(c, c->arenas.items, NULL);
    for (size_t row = 0; row < boosts.rows; row++) {
        const char *potion =
            region_printf(&boosts.memory, "%s_%zu", sheet_text(&boosts, row, "potion"), row % 4 + 1);
        skill_type skill = (skill_type)term_find(skill_names, sheet_text(&boosts, row, "skill"));
        fight_start start = pvp_start(c);
        start.fighters[0].levels[skill] = sheet_number(&boosts, row, "base_level");
        start.fighters[0].inventory[0] = (item_amount){scene_symbol(potion), 1};
        fight_begin(f, &start, (uint8_t[RANDOM_KEY_BYTES]){0});
        command_fighter(f, 0, (command){.kind = COMMAND_DRINK, .item = scene_symbol(potion)});
        fight_step(f);
        ck_assert_msg(entity_level(&f->fighters[0]->body, skill) ==
                          sheet_number(&boosts, row, "boosted_level"),
                      "%s at level %d", potion, start.fighters[0].levels[skill]);
    }
    fight_free(f);
    sheet_free(&boosts);
}
END_TEST

/* One row of osrs-pvp-attacks.csv, ready to be fought again and again. */
typedef struct {
    fight_start start;
    int32_t levels[DUEL_SIDES][SKILL_COUNT];
    VECTOR(symbol) prayers[DUEL_SIDES];
    bool special;
    double chances[TOTAL_MAX + 1]; /* the calculator's */
} trial;

static void read_side(trial *t, int side, sheet *attacks, size_t row)
{
    const content *c = scene_content();
    fighter_start *fighter = &t->start.fighters[side];
    char *gear =
        region_copy_text(&attacks->memory, sheet_text(attacks, row, side ? "defender_gear" : "gear"));
    while (gear && *gear) {
        const item_definition *item = content_item(c, scene_symbol(strsep(&gear, "+")));
        fighter->equipment[item->slot] = (item_amount){item->id, item->stackable ? HITS_MAX : 1};
    }
    char *prayers =
        region_copy_text(&attacks->memory, sheet_text(attacks, row, side ? "defender_prayer" : "prayer"));
    while (prayers && *prayers)
        *vector_push(&t->prayers[side]) = scene_symbol(strsep(&prayers, "+"));
    combat_style style = (combat_style)term_find(combat_style_names,
                                                 sheet_text(attacks, row, side ? "defender_style" : "style"));
    fighter->style = style == STYLE_AUTOCAST ? STYLE_ACCURATE : style;
    if (style == STYLE_AUTOCAST)
        fighter->autocast = scene_symbol(side ? "wind_strike" : sheet_text(attacks, row, "spell"));
    const spell_definition *spell = content_spell(c, fighter->autocast);
    for (uint32_t i = 0; spell && i < spell->runes.count; i++)
        fighter->inventory[i] = spell->runes.items[i];
    memcpy(t->levels[side], fighter->levels, sizeof fighter->levels);
}

static trial read_trial(sheet *attacks, const sheet *distributions, size_t number)
{
    size_t row = 0;
    while (sheet_number(attacks, row, "row") != sheet_number(distributions, number, "row"))
        row++;
    trial t = {.start = pvp_start(scene_content()), .special = sheet_number(attacks, row, "special")};
    for (int side = 0; side < DUEL_SIDES; side++)
        read_side(&t, side, attacks, row);
    t.levels[0][SKILL_ATTACK] = sheet_number(attacks, row, "attack_level");
    t.levels[0][SKILL_STRENGTH] = sheet_number(attacks, row, "strength_level");
    t.levels[0][SKILL_RANGED] = sheet_number(attacks, row, "ranged_level");
    t.levels[0][SKILL_MAGIC] = sheet_number(attacks, row, "magic_level");
    t.levels[1][SKILL_DEFENSE] = sheet_number(attacks, row, "defender_defense_level");
    t.levels[1][SKILL_MAGIC] = sheet_number(attacks, row, "defender_magic_level");
    /* In a fight a weapon has one melee bonus, so the others are those of copies: see content_with_copies().
     */
    const char *bonus = sheet_text(attacks, row, "melee_bonus");
    symbol *weapon = &t.start.fighters[0].equipment[SLOT_WEAPON].item;
    if (*bonus)
        *weapon = scene_symbol(
            region_printf(&attacks->memory, "%s_%s", symbols_name(scene_content()->symbols, *weapon), bonus));

    const char *figures = sheet_text(distributions, number, "probabilities");
    for (size_t total = 0; *figures && total <= TOTAL_MAX; total++)
        t.chances[total] = strtod(figures, (char **)&figures);
    return t;
}

/* The shipped content after `change`, with a copy of each melee weapon for stab, slash and crush. */
static const content *content_with_copies(const char *change)
{
    const content *c = scene_content();
    buffer overlay = {0};
    buffer_printf(&overlay, "items:\n%s", change);
    vector_each (item, &c->items)
        for (bonus_type bonus = BONUS_STAB; bonus <= BONUS_CRUSH; bonus++)
            if (item->slot == SLOT_WEAPON && item->weapon.attack == ATTACK_MELEE && item->value >= 30000)
                buffer_printf(&overlay, "  - {id: %s_%s, extends: %s, attackStyle: %s}\n",
                              symbols_name(c->symbols, item->id), bonus_type_names[bonus],
                              symbols_name(c->symbols, item->id), bonus_type_names[bonus]);
    const content *made = scene_content_with(buffer_text(&overlay));
    buffer_free(&overlay);
    return made;
}

static void take_stance(fight *f, const trial *t, int side)
{
    for (skill_type which = 0; which < SKILL_COUNT; which++) {
        int32_t change = t->levels[side][which] - LEVEL_MAX;
        effect_definition e = {
            .type = change > 0 ? EFFECT_BOOST : EFFECT_DRAIN, .stats = 1U << which, .amount = abs(change)};
        if (change)
            effect_apply(f->game, (entity *)&f->fighters[side]->body, &e, &(effect_cause){0});
    }
    vector_each (prayer, &t->prayers[side])
        command_fighter(f, side, (command){.kind = COMMAND_SET_PRAYER, .prayer = *prayer, .on = true});
}

/* The health that the target loses to one attack. */
static int32_t fight_once(fight *f, const trial *t, random_stream *keys)
{
    uint8_t key[RANDOM_KEY_BYTES];
    random_fill(keys, key, sizeof key);
    fight_begin(f, &t->start, key);
    for (int side = 0; side < DUEL_SIDES; side++)
        take_stance(f, t, side);
    if (t->special)
        command_fighter(f, 0, (command){.kind = COMMAND_SET_SPECIAL, .on = true});
    command_fighter(f, 0, (command){.kind = COMMAND_ATTACK, .target = 2});
    fight_step(f);
    while (player_incoming(f->fighters[1], &(incoming_hit){0}, 1) > 0)
        fight_step(f);
    return LEVEL_MAX - f->fighters[1]->body.hp;
}

/* How far the counts are from the chances: chi-squared, in standard deviations by Wilson and Hilferty. */
static double misfit_of(const uint32_t *counts, const double *chances)
{
    double squares = 0, seen = 0, expected = 0, left = ATTACKS_PER_ROW;
    int bins = 0;
    for (size_t total = 0; total <= TOTAL_MAX; total++) {
        if (counts[total] > 0 && chances[total] == 0)
            return INFINITY;
        seen += counts[total];
        expected += chances[total] * ATTACKS_PER_ROW;
        left -= chances[total] * ATTACKS_PER_ROW;
        if (total == TOTAL_MAX || (expected >= LEAST_EXPECTED && left >= LEAST_EXPECTED)) {
            squares += (seen - expected) * (seen - expected) / expected;
            seen = expected = 0;
            bins++;
        }
    }
    double freedom = GREATER(bins - 1, 1);
    return (cbrt(squares / freedom) - 1 + 2 / (9 * freedom)) / sqrt(2 / (9 * freedom));
}

typedef struct {
    const trial *trial;
    bool differs;
} plan_check;

static void check_plan(void *context, const attack_report *report)
{
    plan_check *check = context;
    damage_distribution d = {0};
    attack_distribution(report->plan, &d);
    for (uint32_t total = 0; total <= TOTAL_MAX; total++)
        check->differs |= fabs((total < d.count ? d.items[total] : 0) - check->trial->chances[total]) > 1e-9;
    vector_free(&d);
}

/* Rows in which the step rolled from another distribution, and rows in which the health lost did not fit. */
typedef struct {
    int rows, other_plans, misfits;
} findings;

/* Fights the rows whose attacker has an item whose id begins with `only`, or for NULL all. */
static findings fight_rows(const char *change, const char *only)
{
    const content *c = content_with_copies(change);
    sheet attacks = sheet_read("osrs-pvp-attacks.csv");
    sheet distributions = sheet_read("osrs-pvp-distributions.csv");
    fight *f = fight_new(c, c->arenas.items, NULL);
    random_stream keys;
    random_seed(&keys, 1);
    findings found = {0};
    for (size_t number = 0; number < distributions.rows; number++) {
        trial t = read_trial(&attacks, &distributions, number);
        const char *weapon = symbols_name(c->symbols, t.start.fighters[0].equipment[SLOT_WEAPON].item);
        if (!only || strncmp(weapon, only, strlen(only)) == 0) {
            plan_check check = {&t, false};
            uint32_t counts[TOTAL_MAX + 1] = {0};
            for (int i = 0; i < ATTACKS_PER_ROW; i++) {
                fight_observe_attacks(f, i == 0 ? check_plan : NULL, &check);
                counts[fight_once(f, &t, &keys)]++;
            }
            found.rows++;
            found.other_plans += check.differs;
            found.misfits += misfit_of(counts, t.chances) > DEVIATIONS_MAX;
        }
        for (int side = 0; side < DUEL_SIDES; side++)
            vector_free(&t.prayers[side]);
    }
    fight_free(f);
    sheet_free(&attacks);
    sheet_free(&distributions);
    content_release(c);
    return found;
}

START_TEST(attacks_that_are_fought_have_the_calculators_distributions)
{
    findings found = fight_rows("", NULL);
    ck_assert_int_eq(found.rows, 60);
    ck_assert_int_eq(found.other_plans, 0);
    ck_assert_int_eq(found.misfits, 0);
}
END_TEST

START_TEST(a_factor_that_is_off_is_noticed)
{
    /* 1.15 in place of 1.25 shows in the health that is lost. */
    findings found = fight_rows(
        "  - {id: armadyl_godsword, extends: armadyl_godsword, special: {energy: 50, effects: [\n"
        "      {type: roll, accuracy: 2, damage: 1.1, against: slash}, {type: roll, damage: 1.15}]}}\n",
        "armadyl_godsword");
    ck_assert(found.other_plans > 0 && found.misfits > 0);
    /* 1.14 in place of 1.15 is too little for that, but not for the comparison of the plan. */
    found = fight_rows(
        "  - {id: dragon_dagger, extends: dragon_dagger, special: {energy: 25, effects: [\n"
        "      {type: roll, accuracy: 1.14, damage: 1.15, against: slash}, {type: hits, count: 2}]}}\n",
        "dragon_dagger");
    ck_assert_int_gt(found.other_plans, 0);
}
END_TEST

DATA_SUITE("oracle", each_dose_boosts_as_the_calculator_says,
           attacks_that_are_fought_have_the_calculators_distributions, a_factor_that_is_off_is_noticed)
