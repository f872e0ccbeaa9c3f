/* XP, levels, food and prayer. */
#include "game/effects/effects.h"
#include "tests/unit/game/cast.h"

static int64_t xp_since_50(const player *p, skill_type which)
{
    return (int64_t)p->character.xp_hundredths[which] - 10133300;
}

START_TEST(xp_follows_the_style)
{
    static const struct {
        const char *weapon;
        combat_style style;
        int64_t each[SKILL_COUNT];
    } rows[] = {
        {"rune_sword", STYLE_ACCURATE, {400, 0, 0, 133}},
        {"rune_sword", STYLE_AGGRESSIVE, {0, 400, 0, 133}},
        {"rune_sword", STYLE_DEFENSIVE, {0, 0, 400, 133}},
        {"rune_sword", STYLE_CONTROLLED, {133, 133, 133, 133}},
        {"staff_of_air", STYLE_ACCURATE, {400, 0, 0, 133}},
        {"staff_of_air", STYLE_AGGRESSIVE, {0, 400, 0, 133}},
        {"oak_wand", STYLE_DEFENSIVE, {0, 0, 400, 133}},
        {"shortbow", STYLE_ACCURATE, {0, 0, 0, 133, 400}},
        {"shortbow", STYLE_RAPID, {0, 0, 0, 133, 400}},
        {"shortbow", STYLE_LONGRANGE, {0, 0, 200, 133, 200}},
        {NULL, STYLE_AUTOCAST, {0, 0, 0, 133, 0, 200}},
        {NULL, STYLE_DEFENSIVE_AUTOCAST, {0, 0, 100, 133, 0, 100}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        range r = range_new(rows[i].weapon, 1);
        if (rows[i].weapon) {
            scene_do(r.s, r.ada, COMMAND_SET_STYLE, .style = rows[i].style);
        } else {
            learn_wind_strike(r.s, r.ada);
            scene_do(r.s, r.ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("wind_strike"),
                     .defensive = rows[i].style == STYLE_DEFENSIVE_AUTOCAST);
        }
        attack(r.s, r.ada, r.dummy);
        scene_advance(r.s, 100);
        int64_t damage = damage_to(r.s, r.dummy);
        int64_t casts = rows[i].weapon ? 0 : scene_count(r.s, EVENT_ENTITY_DAMAGED, r.dummy->id);
        ck_assert_int_gt(damage, 0);
        for (skill_type which = 0; which < SKILL_COUNT; which++)
            ck_assert_int_eq(xp_since_50(r.ada, which),
                             damage * rows[i].each[which] + (which == SKILL_MAGIC ? casts * 550 : 0));
        scene_free(r.s);
    }
}
END_TEST

START_TEST(fire_strike_gives_11_5_for_a_splash_and_23_5_for_six_damage)
{
    range r = range_new("staff_of_fire", 1);
    learn_wind_strike(r.s, r.ada);
    scene_do(r.s, r.ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("fire_strike"));
    attack(r.s, r.ada, r.dummy);
    for (uint32_t seen = 0; seen != (1U << 0 | 1U << 6);) {
        int64_t magic = xp_since_50(r.ada, SKILL_MAGIC);
        int64_t constitution = xp_since_50(r.ada, SKILL_CONSTITUTION);
        int32_t damage = scene_until(r.s, EVENT_ENTITY_DAMAGED, r.dummy->id, 5)->event.damaged.damage;
        if (damage != 0 && damage != 6)
            continue;
        ck_assert_int_eq(xp_since_50(r.ada, SKILL_MAGIC) - magic, damage ? 2350 : 1150);
        ck_assert_int_eq(xp_since_50(r.ada, SKILL_CONSTITUTION) - constitution, damage ? 798 : 0);
        seen |= 1U << damage;
    }
    scene_free(r.s);
}
END_TEST

START_TEST(ranged_pvp_gives_ranged_xp_whatever_is_held_when_it_lands)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", WILDS(0, 0));
    player *bob = scene_player(s, "bob", WILDS(7, 0));
    scene_levels(s, ada, 50);
    scene_give(s, ada, "shortbow", 1);
    scene_wear(s, ada, "bronze_arrow", 100);
    while (!bob->body.dead) {
        do_item(s, ada, COMMAND_EQUIP, "shortbow", 0);
        attack(s, ada, &bob->body);
        scene_until(s, EVENT_ATTACK, ada->body.id, 5);
        scene_do(s, ada, COMMAND_STOP);
        do_item(s, ada, COMMAND_UNEQUIP, "shortbow", 0);
        scene_do(s, ada, COMMAND_SET_STYLE, .style = STYLE_AGGRESSIVE);
        scene_advance(s, 2);
    }
    ck_assert_int_eq(xp_since_50(ada, SKILL_RANGED), 10 * 400);
    ck_assert_int_eq(xp_since_50(ada, SKILL_STRENGTH), 0);
    ck_assert_int_eq(scene_last(s, EVENT_KILL, ada->body.id)->event.kill.type, ATTACK_RANGED);
    scene_free(s);
}
END_TEST

START_TEST(levels_rise_with_xp_up_to_the_cap)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    skill_add_xp(s->game, ada, SKILL_ATTACK, 8299);
    ck_assert_int_eq(ada->levels[SKILL_ATTACK], 1);
    skill_add_xp(s->game, ada, SKILL_ATTACK, 1);
    ck_assert_int_eq(scene_until(s, EVENT_LEVEL_UP, ada->body.id, 1)->event.level.level, 2);
    const event *gain = &scene_last(s, EVENT_XP_GAINED, ada->body.id)->event;
    ck_assert(gain->xp.amount == 1 && gain->xp.total == 83 && gain->recipient == ada->body.id);
    ck_assert_int_eq(ada->body.profile.attack_roll, 13 * 64);
    skill_add_xp(s->game, ada, SKILL_CONSTITUTION, UINT64_MAX);
    ck_assert_uint_eq(ada->character.xp_hundredths[SKILL_CONSTITUTION], 20000000000);
    ck_assert(ada->body.hp == 99 && ada->body.max_hp == 99 && ada->body.combat_level == 25);
    scene_free(s);
}
END_TEST

START_TEST(eating_delays_only_a_running_cooldown)
{
    static const uint32_t rows[][2] = {{102, 107}, {103, 107}, {104, 104}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        range r = range_new("bronze_longsword", 1);
        scene_give(r.s, r.ada, "lobster", 1);
        scene_advance_to(r.s, 100);
        attack(r.s, r.ada, r.dummy);
        scene_advance_to(r.s, rows[i][0]);
        do_item(r.s, r.ada, COMMAND_EAT, "lobster", 0);
        scene_advance(r.s, 10);
        ck_assert_uint_eq(attack_tick(r.s, &r.ada->body, 1), rows[i][1]);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(food_heals_as_tabled_every_three_ticks)
{
    static const struct {
        const char *id;
        int32_t heal;
    } rows[] = {{"shrimp", 3},   {"trout", 7},      {"salmon", 9}, {"tuna", 10},
                {"lobster", 12}, {"swordfish", 14}, {"shark", 20}, {"feast", 30}};
    scene *s =
        scene_new("{rules: {food: {maxHeal: 30}}, items: [{id: feast, extends: shark, healAmount: 90}]}");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_levels(s, ada, 99);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scene_give(s, ada, rows[i].id, 2);
        if (ada->body.hp > 1)
            game_damage(s->game, ada->body.id, ada->body.hp - 1);
        do_item(s, ada, COMMAND_EAT, rows[i].id, 0);
        scene_advance(s, 2);
        ck_assert_int_eq(scene_last(s, EVENT_HEALTH_UPDATED, ada->body.id)->event.health.hp,
                         1 + rows[i].heal);
        ck_assert_uint_eq(player_ticks_until_meal(ada), 1);
        ck_assert_refusal(try_item(s, ada, COMMAND_EAT, rows[i].id, 0), REFUSAL_ALREADY_EATING);
        scene_advance(s, 1);
    }
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(food_is_eaten_at_full_health_but_not_by_the_dead)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "shark", 2);
    scene_give(r.s, r.ada, "bones", 1);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_EAT, "bones", 0), REFUSAL_NOT_FOOD);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_EAT, "trout", 0), REFUSAL_NO_ITEM);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_EAT, .item = SYMBOL_UNKNOWN), REFUSAL_UNKNOWN_ITEM);
    do_item(r.s, r.ada, COMMAND_EAT, "shark", 0);
    ck_assert(r.ada->body.hp == 50 && scene_carried(r.ada, "shark") == 1);
    kill_player(r.s, r.ada);
    scene_give(r.s, r.ada, "shark", 1);
    scene_advance(r.s, 3);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_EAT, "shark", 0), REFUSAL_DEAD);
    scene_free(r.s);
}
END_TEST

START_TEST(a_hitpoint_returns_every_100_ticks_out_of_combat)
{
    range r = range_new(NULL, 1);
    game_damage(r.s->game, r.ada->body.id, 5);
    attack(r.s, r.ada, r.dummy);
    scene_advance(r.s, 250);
    scene_do(r.s, r.ada, COMMAND_STOP);
    uint32_t ended_tick = scene_until(r.s, EVENT_COMBAT_ENDED, r.ada->body.id, 20)->tick;
    ck_assert_int_eq(r.ada->body.hp, 45);
    ck_assert_uint_eq(scene_until(r.s, EVENT_HEALTH_UPDATED, r.ada->body.id, 200)->tick, ended_tick + 100);
    ck_assert_uint_eq(scene_until(r.s, EVENT_HEALTH_UPDATED, r.ada->body.id, 200)->tick, ended_tick + 200);
    ck_assert_int_eq(r.ada->body.hp, 47);
    scene_free(r.s);
}
END_TEST

START_TEST(each_prayer_raises_its_own_roll)
{
    static const struct {
        const char *id, *weapon;
        int32_t level, accuracy, max_hit, defense;
    } rows[] = {
        {"thick_skin", NULL, 1, 0, 0, 4},
        {"burst_of_strength", "rune_2h_sword", 4, 0, 1, 0},
        {"clarity_of_thought", NULL, 7, 4, 0, 0},
        {"sharp_eye", "shortbow", 8, 4, 1, 0},
        {"mystic_will", "staff", 9, 4, 0, 0},
        {"rock_skin", NULL, 10, 0, 0, 8},
        {"superhuman_strength", "rune_2h_sword", 13, 0, 2, 0},
        {"improved_reflexes", NULL, 16, 8, 0, 0},
        {"hawk_eye", "shortbow", 26, 8, 1, 0},
        {"mystic_lore", "staff", 27, 8, 0, 0},
        {"protect_item", NULL, 25, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        range r = range_new(rows[i].weapon, 1);
        scene_levels(r.s, r.ada, 80);
        if (rows[i].weapon && strcmp(rows[i].weapon, "staff") == 0)
            learn_wind_strike(r.s, r.ada);
        scene_level(r.s, r.ada, SKILL_PRAYER, GREATER(rows[i].level - 1, 1));
        if (rows[i].level > 1)
            ck_assert_refusal(try_prayer(r.s, r.ada, rows[i].id, true), REFUSAL_LEVEL_TOO_LOW);
        scene_level(r.s, r.ada, SKILL_PRAYER, rows[i].level);
        combat_profile before = r.ada->body.profile;
        const combat_profile *after = &r.ada->body.profile;
        pray(r.s, r.ada, rows[i].id);
        int32_t effective = before.type == ATTACK_MAGIC ? 88 : 91;
        ck_assert_int_eq(after->attack_roll, before.attack_roll / effective * (effective + rows[i].accuracy));
        ck_assert_int_eq(after->max_hit, before.max_hit + rows[i].max_hit);
        ck_assert_int_eq(after->defense_rolls[BONUS_RANGED],
                         before.defense_rolls[BONUS_RANGED] / 89 * (89 + rows[i].defense));
        scene_free(r.s);
    }
}
END_TEST

START_TEST(prayers_do_not_stack_and_conflicts_switch_off)
{
    scene *s = scene_new(
        "prayers: [{id: steady, name: Steady, level: 1, drainEffect: 1, bonuses: {attackMultiplier: 1.05}}]");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_levels(s, ada, 80);
    pray(s, ada, "steady");
    pray(s, ada, "improved_reflexes");
    ck_assert_int_eq(ada->body.profile.attack_roll, (88 + 11) * 64);
    pray(s, ada, "clarity_of_thought");
    ck_assert_int_eq(__builtin_popcount(ada->prayers), 2);
    ck_assert_int_eq(ada->body.profile.attack_roll, (84 + 11) * 64);
    scene_free(s);
}
END_TEST

START_TEST(prayer_drains_by_effect_and_bonus_until_all_switch_off)
{
    static const uint32_t ticks_for_bonus[] = {30 * 60 / 9, 30 * 90 / 9};
    for (size_t i = 0; i < COUNT_OF(ticks_for_bonus); i++) {
        scene *s = scene_new("items: [{id: relic, extends: holy_symbol, bonuses: {prayer: 15}}]");
        player *ada = scene_player(s, "ada", FIELD(0, 0));
        scene_levels(s, ada, 30);
        if (i == 1)
            scene_wear(s, ada, "relic", 1);
        pray(s, ada, "thick_skin");
        pray(s, ada, "hawk_eye");
        pray(s, ada, "protect_item");
        ck_assert_uint_eq(scene_until(s, EVENT_NOTICE, ada->body.id, 400)->tick, ticks_for_bonus[i]);
        ck_assert(ada->prayers == 0 && player_prayer_points(ada) == 0);
        ck_assert_refusal(try_prayer(s, ada, "thick_skin", true), REFUSAL_NO_PRAYER_POINTS);

        scene_do(s, ada, COMMAND_INTERACT, .target = scene_object(s, "altar", FIELD(5, 0))->id);
        scene_advance(s, 4);
        ck_assert_int_eq(player_prayer_points(ada), 30);
        scene_free(s);
    }
}
END_TEST

START_TEST(logging_out_regains_no_prayer)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    for (int visit = 0; visit < 6; visit++) {
        ck_assert_int_eq(player_prayer_points(ada), 1);
        pray(s, ada, "thick_skin");
        scene_advance(s, 9);
        ada = log_out_and_in(s, ada);
    }
    ck_assert_int_eq(player_prayer_points(ada), 0);
    scene_free(s);
}
END_TEST

START_TEST(burying_takes_two_ticks)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "bones", 1);
    scene_give(r.s, r.ada, "big_bones", 1);
    scene_give(r.s, r.ada, "shrimp", 1);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_BURY, "shrimp", 0), REFUSAL_NOT_BONES);
    do_item(r.s, r.ada, COMMAND_BURY, "bones", 0);
    ck_assert_int_eq(xp_since_50(r.ada, SKILL_PRAYER), 500);
    scene_advance(r.s, 1);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_BURY, "big_bones", 0), REFUSAL_ALREADY_BURYING);
    scene_advance(r.s, 1);
    do_item(r.s, r.ada, COMMAND_BURY, "big_bones", 0);
    ck_assert_int_eq(xp_since_50(r.ada, SKILL_PRAYER), 2000);
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

SUITE("skills", xp_follows_the_style, fire_strike_gives_11_5_for_a_splash_and_23_5_for_six_damage,
      ranged_pvp_gives_ranged_xp_whatever_is_held_when_it_lands, levels_rise_with_xp_up_to_the_cap,
      eating_delays_only_a_running_cooldown, food_heals_as_tabled_every_three_ticks,
      food_is_eaten_at_full_health_but_not_by_the_dead, a_hitpoint_returns_every_100_ticks_out_of_combat,
      each_prayer_raises_its_own_roll, prayers_do_not_stack_and_conflicts_switch_off,
      prayer_drains_by_effect_and_bonus_until_all_switch_off, logging_out_regains_no_prayer,
      burying_takes_two_ticks)
