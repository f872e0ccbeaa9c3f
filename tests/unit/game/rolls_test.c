/* The formulas and tables of both rule sets. tests/system/test_calc.py holds `osrs` to outside figures. */
#include "tests/unit/game/cast.h"

#include <math.h>

static const game_rules *rules(void)
{
    return &scene_content()->rules;
}

static const item_definition *item(const char *id)
{
    return content_item(scene_content(), scene_symbol(id));
}

static combat_profile profile(rule_set set, combatant who)
{
    return profile_of_combatant(scene_content(), &rules()->sets[set], &who);
}

static combatant level_50(attack_type type, combat_style style)
{
    static const bonus_type bonuses[] = {BONUS_SLASH, BONUS_RANGED, BONUS_MAGIC};
    combatant who = {.is_player = true, .type = type, .bonus = bonuses[type], .style = style};
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        who.levels[which] = 50;
    return who;
}

START_TEST(styles_add_to_effective_levels)
{
    static const struct {
        attack_type type;
        combat_style style;
        int32_t accuracy, strength, defense;
    } rows[] = {
        {ATTACK_MELEE, STYLE_ACCURATE, 3, 0, 0},   {ATTACK_MELEE, STYLE_AGGRESSIVE, 0, 3, 0},
        {ATTACK_MELEE, STYLE_DEFENSIVE, 0, 0, 3},  {ATTACK_MELEE, STYLE_CONTROLLED, 1, 1, 1},
        {ATTACK_RANGED, STYLE_ACCURATE, 3, 3, 0},  {ATTACK_RANGED, STYLE_RAPID, 0, 0, 0},
        {ATTACK_RANGED, STYLE_LONGRANGE, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        combatant who = level_50(rows[i].type, rows[i].style);
        /* With this bonus the max hit is the effective strength. */
        who.bonuses.strength = who.bonuses.ranged_strength = 640 - 64;
        combat_profile p = profile(RULE_SET_HYPERSCAPE, who);
        ck_assert_int_eq(p.attack_roll, (58 + rows[i].accuracy) * 64);
        ck_assert_int_eq(p.max_hit, 58 + rows[i].strength);
        ck_assert_int_eq(p.defense_rolls[BONUS_STAB], (59 + rows[i].defense) * 64);
        ck_assert_int_eq(p.defense_rolls[BONUS_RANGED], 59 * 64);
        ck_assert_int_eq(p.defense_rolls[BONUS_MAGIC], 59 * 64);
    }
}
END_TEST

START_TEST(hyperscape_matches_its_formulas_in_real_numbers)
{
    random_stream random;
    random_seed(&random, 3);
    for (int i = 0; i < 3000; i++) {
        combatant who = level_50(ATTACK_MELEE, STYLE_AGGRESSIVE);
        int32_t level = random_between(&random, 1, 99);
        int32_t magic = random_between(&random, 1, 99);
        int32_t bonus = random_between(&random, -60, 200);
        int32_t pct = 5 * random_between(&random, 0, 2);
        who.levels[SKILL_STRENGTH] = who.levels[SKILL_DEFENSE] = level;
        who.levels[SKILL_MAGIC] = magic;
        who.boosts_pct[BOOST_STRENGTH] = pct;
        who.bonuses.strength = who.bonuses.defense[BONUS_MAGIC] = bonus;
        combat_profile p = profile(RULE_SET_HYPERSCAPE, who);
        double prayed = floor(level * (1 + pct / 100.0) + 1e-9);
        ck_assert_int_eq(p.max_hit, (int32_t)floor(0.5 + (prayed + 8 + 3) * (bonus + 64) / 640));
        ck_assert_int_eq(p.defense_rolls[BONUS_MAGIC],
                         ((int32_t)floor(0.7 * magic + 0.3 * level + 1e-9) + 9) * (bonus + 64));

        double a = p.attack_roll;
        double d = p.defense_rolls[BONUS_MAGIC];
        chance odds = rolls_hit_chance(&rules()->sets[RULE_SET_HYPERSCAPE], (int32_t)a, (int32_t)d);
        ck_assert_double_eq_tol((double)odds.numerator / (double)odds.denominator,
                                a > d ? 1 - (d + 2) / (2 * (a + 1)) : a / (2 * (d + 1)), 1e-12);
    }
}
END_TEST

START_TEST(negative_rolls_differ_by_rule_set)
{
    static const struct {
        rule_set set;
        int32_t attack, defense;
        uint64_t numerator, denominator;
    } rows[] = {
        {RULE_SET_HYPERSCAPE, -10, -10, 0, 1}, {RULE_SET_HYPERSCAPE, 10, -10, 10, 11},
        {RULE_SET_OSRS, -10, 10, 0, 1},        {RULE_SET_OSRS, 10, -10, 98, 99},
        {RULE_SET_OSRS, -10, -10, 4, 9},       {RULE_SET_OSRS, 10, -2, 10, 11},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        chance odds = rolls_hit_chance(&rules()->sets[rows[i].set], rows[i].attack, rows[i].defense);
        ck_assert_uint_eq(odds.numerator * rows[i].denominator, rows[i].numerator * odds.denominator);
    }
}
END_TEST

START_TEST(npcs_have_no_style_and_under_hyperscape_only_their_arrows_bonus)
{
    combatant who = level_50(ATTACK_RANGED, STYLE_ACCURATE);
    who.is_player = false;
    who.levels[SKILL_MAGIC] = 25;
    who.bonuses.attack[BONUS_RANGED] = who.bonuses.ranged_strength = 100;
    who.arrow_strength = 7;
    combat_profile p = profile(RULE_SET_HYPERSCAPE, who);
    ck_assert_int_eq(p.attack_roll, 58 * 64);
    ck_assert_int_eq(p.max_hit, (58 * 71 + 320) / 640);
    ck_assert_int_eq(p.defense_rolls[BONUS_CRUSH], 59 * 64);
    ck_assert_int_eq(p.defense_rolls[BONUS_MAGIC], 34 * 64);
    p = profile(RULE_SET_OSRS, who);
    ck_assert_int_eq(p.attack_roll, 59 * 164);
    ck_assert_int_eq(p.max_hit, (59 * 171 + 320) / 640);
    ck_assert_int_eq(p.min_hit, 0);
}
END_TEST

START_TEST(osrs_scales_spells_lifts_zeros_and_helps_weak_prayers)
{
    combatant mage = level_50(ATTACK_MAGIC, STYLE_AUTOCAST);
    mage.spell = content_spell(scene_content(), scene_symbol("wind_strike"));
    ck_assert_int_eq(profile(RULE_SET_HYPERSCAPE, mage).attack_roll, 58 * 64);
    ck_assert_int_eq(profile(RULE_SET_HYPERSCAPE, mage).max_hit, 2);
    ck_assert_int_eq(profile(RULE_SET_HYPERSCAPE, mage).min_hit, 0);
    ck_assert_int_eq(profile(RULE_SET_OSRS, mage).attack_roll, 59 * 64);
    ck_assert_int_eq(profile(RULE_SET_OSRS, mage).max_hit, 8);
    ck_assert_int_eq(profile(RULE_SET_OSRS, mage).min_hit, 1);

    combatant weak = level_50(ATTACK_MELEE, STYLE_ACCURATE);
    weak.levels[SKILL_STRENGTH] = 10;
    weak.boosts_pct[BOOST_STRENGTH] = 5;
    weak.bonuses.strength = 640 - 64;
    ck_assert_int_eq(profile(RULE_SET_HYPERSCAPE, weak).max_hit, 18);
    ck_assert_int_eq(profile(RULE_SET_OSRS, weak).max_hit, 19);
}
END_TEST

START_TEST(hits_are_delayed_by_distance)
{
    static const int32_t ranged[] = {1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3};
    static const int32_t magic[] = {1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6};
    for (int32_t distance = 0; distance < 15; distance++) {
        ck_assert_int_eq(rolls_hit_delay_ticks(rules(), ATTACK_MELEE, distance), 0);
        ck_assert_int_eq(rolls_hit_delay_ticks(rules(), ATTACK_RANGED, distance), ranged[distance]);
        ck_assert_int_eq(rolls_hit_delay_ticks(rules(), ATTACK_MAGIC, distance), magic[distance]);
    }
    ck_assert_int_eq(rolls_hit_delay_ticks(rules(), ATTACK_MAGIC, 100), 10);
    ck_assert_int_eq(rolls_flight_ms(rules(), ATTACK_RANGED, 1), 200);
    ck_assert_int_eq(rolls_flight_ms(rules(), ATTACK_RANGED, 3), 1400);
    ck_assert_int_eq(rolls_flight_ms(rules(), ATTACK_MAGIC, 1), 200);
    ck_assert_int_eq(rolls_flight_ms(rules(), ATTACK_MAGIC, 4), 1800);
}
END_TEST

START_TEST(the_xp_table_is_old_schools)
{
    double points = 0;
    for (int32_t level = 2; level <= 99; level++) {
        points += floor(level - 1 + 300 * pow(2, (level - 1) / 7.0));
        uint64_t hundredths = (uint64_t)(points / 4) * 100;
        ck_assert_uint_eq(rolls_xp_for_level(rules(), level), hundredths);
        ck_assert_int_eq(rolls_level_for_xp(rules(), hundredths), level);
        ck_assert_int_eq(rolls_level_for_xp(rules(), hundredths - 1), level - 1);
    }
    ck_assert_uint_eq(rolls_xp_for_level(rules(), 99), 1303443100);
    ck_assert_int_eq(rolls_level_for_xp(rules(), UINT64_MAX), 99);
}
END_TEST

START_TEST(combat_level_takes_the_best_offense)
{
    ck_assert_int_eq(rolls_combat_level(rules(), (int32_t[]){1, 1, 1, 10, 1, 1, 1}), 3);
    ck_assert_int_eq(rolls_combat_level(rules(), (int32_t[]){99, 99, 99, 99, 99, 99, 99}), 126);
    ck_assert_int_eq(rolls_combat_level(rules(), (int32_t[]){1, 1, 1, 10, 99, 1, 1}), 50);
    ck_assert_int_eq(rolls_combat_level(rules(), (int32_t[]){1, 1, 40, 50, 1, 61, 43}), 57);
}
END_TEST

START_TEST(weapons_have_their_speed_reach_and_bonus)
{
    static const struct {
        const char *id;
        int32_t speed_ticks, reach;
        bonus_type bonus;
    } rows[] = {
        {NULL, 4, 1, BONUS_CRUSH},
        {"bronze_dagger", 3, 1, BONUS_STAB},
        {"iron_scimitar", 3, 1, BONUS_SLASH},
        {"steel_sword", 4, 1, BONUS_SLASH},
        {"mithril_longsword", 4, 1, BONUS_SLASH},
        {"adamant_battleaxe", 5, 1, BONUS_SLASH},
        {"rune_2h_sword", 6, 1, BONUS_SLASH},
        {"rune_mace", 4, 1, BONUS_CRUSH},
        {"rune_spear", 4, 1, BONUS_STAB},
        {"rune_halberd", 6, 2, BONUS_SLASH},
        {"staff", 5, 1, BONUS_CRUSH},
        {"shortbow", 4, 7, BONUS_RANGED},
        {"longbow", 5, 10, BONUS_RANGED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        range r = range_new(rows[i].id, 1);
        const combat_profile *p = &r.ada->body.profile;
        ck_assert_int_eq(p->speed_ticks, rows[i].speed_ticks);
        ck_assert_int_eq(p->reach, rows[i].reach);
        ck_assert_int_eq(p->bonus, rows[i].bonus);
        ck_assert_int_eq(p->attack_roll,
                         61 * (64 + (rows[i].id ? item(rows[i].id)->bonuses.attack[p->bonus] : 0)));
        scene_free(r.s);
    }
}
END_TEST

START_TEST(bows_and_arrows_are_as_tabled)
{
    static const char *const bows[] = {"shortbow", "oak_shortbow", "willow_shortbow", "maple_shortbow"};
    static const char *const arrows[] = {"bronze_arrow", "iron_arrow", "steel_arrow", "mithril_arrow",
                                         "adamant_arrow"};
    static const int32_t levels[] = {1, 5, 20, 30}, accuracies[] = {8, 14, 20, 29};
    static const int32_t strengths[] = {7, 10, 16, 22, 31};
    static const size_t first_bows[] = {0, 0, 1, 2, 3};
    for (size_t b = 0; b < COUNT_OF(bows); b++) {
        const item_definition *bow = item(bows[b]);
        ck_assert_int_eq(GREATER(bow->requirements[SKILL_RANGED], 1), levels[b]);
        ck_assert_int_eq(bow->bonuses.attack[BONUS_RANGED], accuracies[b]);
        ck_assert_int_eq(bow->weapon.speed_ticks, 4);
        for (size_t a = 0; a < COUNT_OF(arrows); a++) {
            ck_assert_int_eq(item(arrows[a])->bonuses.ranged_strength, strengths[a]);
            ck_assert_int_eq(weapon_shoots(&bow->weapon, item(arrows[a])), b >= first_bows[a]);
        }
    }
}
END_TEST

START_TEST(armour_defends_against_each_bonus_apart)
{
    range r = range_new(NULL, 1);
    scene_wear(r.s, r.ada, "rune_platebody", 1);
    static const int32_t bonuses[BONUS_COUNT] = {82, 80, 72, 80, -6};
    for (bonus_type i = 0; i < BONUS_COUNT; i++)
        ck_assert_int_eq(r.ada->body.profile.defense_rolls[i], 59 * (64 + bonuses[i]));
    learn_wind_strike(r.s, r.ada);
    ck_assert_int_eq(r.ada->body.profile.attack_roll, 58 * (64 - 30));
    scene_wear(r.s, r.ada, "shortbow", 1);
    ck_assert_int_eq(r.ada->body.profile.attack_roll, 61 * (64 + 8 - 15));
    scene_free(r.s);
}
END_TEST

START_TEST(a_missing_bonus_falls_back_to_the_plain_one)
{
    scene *s = scene_new("items: [{id: stick, name: Stick, type: weapon, weaponType: dagger,"
                         " bonuses: {attack: 9, attackSlash: 1, defense: 5, defenseCrush: 2}}]");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_wear(s, ada, "stick", 1);
    ck_assert_int_eq(ada->body.profile.attack_roll, 12 * (64 + 9));
    ck_assert_int_eq(ada->body.profile.defense_rolls[BONUS_SLASH], 10 * (64 + 5));
    ck_assert_int_eq(ada->body.profile.defense_rolls[BONUS_CRUSH], 10 * (64 + 2));
    scene_free(s);
}
END_TEST

SUITE("rolls", styles_add_to_effective_levels, hyperscape_matches_its_formulas_in_real_numbers,
      negative_rolls_differ_by_rule_set, npcs_have_no_style_and_under_hyperscape_only_their_arrows_bonus,
      osrs_scales_spells_lifts_zeros_and_helps_weak_prayers, hits_are_delayed_by_distance,
      the_xp_table_is_old_schools, combat_level_takes_the_best_offense,
      weapons_have_their_speed_reach_and_bonus, bows_and_arrows_are_as_tabled,
      armour_defends_against_each_bonus_apart, a_missing_bonus_falls_back_to_the_plain_one)
