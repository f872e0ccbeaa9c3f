/* Arrows, runes, autocast and hits in flight. */
#include "tests/unit/game/cast.h"

START_TEST(projectiles_land_when_their_event_says)
{
    static const struct {
        bool magic;
        int32_t distance, ticks, launch_ms, travel_ms;
    } rows[] = {{false, 1, 1, 400, 200}, {false, 5, 2, 400, 800}, {false, 10, 3, 400, 1400},
                {true, 1, 1, 600, 200},  {true, 5, 3, 600, 1200}, {true, 10, 4, 600, 1800}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        range r = range_new(rows[i].distance > 7 ? "longbow" : "shortbow", rows[i].distance);
        if (rows[i].magic)
            learn_wind_strike(r.s, r.ada);
        attack(r.s, r.ada, r.dummy);
        event e = scene_until(r.s, EVENT_PROJECTILE_LAUNCHED, r.ada->body.id, 1)->event;
        ck_assert_str_eq(e.projectile.type, rows[i].magic ? "air" : "arrow");
        ck_assert_uint_eq(e.projectile.spell, rows[i].magic ? scene_symbol("wind_strike") : SYMBOL_NONE);
        ck_assert_uint_eq(e.projectile.arrow, rows[i].magic ? SYMBOL_NONE : scene_symbol("bronze_arrow"));
        ck_assert_tile(e.at, FIELD(0, 0));
        ck_assert_tile(e.projectile.to, r.dummy->at);
        ck_assert_int_eq(e.projectile.delay_ms, rows[i].launch_ms);
        ck_assert_int_eq(e.projectile.travel_ms, rows[i].travel_ms);
        ck_assert_int_eq(e.projectile.lands_in_ticks, rows[i].ticks);
        ck_assert_uint_eq(scene_until(r.s, EVENT_ENTITY_DAMAGED, r.dummy->id, 10)->tick, 1 + rows[i].ticks);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(rapid_is_faster_and_longrange_reaches_at_most_10)
{
    range r = range_new("shortbow", 9);
    scene_do(r.s, r.ada, COMMAND_SET_STYLE, .style = STYLE_RAPID);
    ck_assert_int_eq(r.ada->body.profile.speed_ticks, 3);
    ck_assert(!player_reaches(r.ada, r.dummy));
    scene_do(r.s, r.ada, COMMAND_SET_STYLE, .style = STYLE_LONGRANGE);
    ck_assert(player_reaches(r.ada, r.dummy));
    ck_assert_int_eq(r.ada->body.profile.reach, 9);
    scene_wear(r.s, r.ada, "longbow", 1);
    ck_assert_int_eq(r.ada->body.profile.style, STYLE_LONGRANGE);
    ck_assert_int_eq(r.ada->body.profile.reach, 10);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_SET_STYLE, .style = STYLE_AGGRESSIVE),
                      REFUSAL_NO_SUCH_STYLE);
    scene_wear(r.s, r.ada, "bronze_sword", 1);
    ck_assert_int_eq(r.ada->character.style, STYLE_ACCURATE);
    scene_free(r.s);
}
END_TEST

START_TEST(inside_its_minimum_range_a_longbow_holds)
{
    range r = range_new("longbow", 2);
    attack(r.s, r.ada, r.dummy);
    scene_advance(r.s, 10);
    ck_assert_uint_eq(scene_count(r.s, EVENT_ATTACK, ENTITY_NONE), 0);
    ck_assert_tile(r.ada->body.at, FIELD(0, 0));
    scene_do(r.s, r.ada, COMMAND_MOVE, .to = FIELD(-1, 0));
    scene_advance(r.s, 1);
    attack(r.s, r.ada, r.dummy);
    scene_until(r.s, EVENT_ATTACK, r.ada->body.id, 1);
    scene_free(r.s);
}
END_TEST

START_TEST(two_commands_in_a_tick_make_one_projectile)
{
    range r = range_new(NULL, 5);
    learn_wind_strike(r.s, r.ada);
    command order = {.kind = COMMAND_ATTACK, .player = r.ada->body.id, .target = r.dummy->id};
    const game_output *out = game_step(r.s->game, (command[]){order, order}, 2);
    ck_assert(out->results.count == 2 && out->results.items[0] == ACCEPTED &&
              out->results.items[1] == ACCEPTED);
    uint32_t launches = 0;
    vector_each (e, &out->events)
        launches += e->kind == EVENT_PROJECTILE_LAUNCHED;
    ck_assert_uint_eq(launches, 1);
    ck_assert_int_eq(scene_carried(r.ada, "mind_rune"), 99);
    ck_assert_int_eq(scene_carried(r.ada, "air_rune"), 99);
    scene_free(r.s);
}
END_TEST

START_TEST(spells_cost_and_give_what_is_tabled)
{
    static const char *const runes[] = {"air_rune",  "water_rune", "earth_rune",
                                        "fire_rune", "mind_rune",  "chaos_rune"};
    static const struct {
        const char *id;
        int32_t level, max_hit, xp_hundredths, costs[6];
    } rows[] = {
        {"wind_strike", 1, 2, 550, {1, 0, 0, 0, 1, 0}},   {"water_strike", 5, 4, 750, {1, 1, 0, 0, 1, 0}},
        {"earth_strike", 9, 6, 950, {1, 0, 2, 0, 1, 0}},  {"fire_strike", 13, 8, 1150, {2, 0, 0, 3, 1, 0}},
        {"wind_bolt", 17, 9, 1350, {2, 0, 0, 0, 0, 1}},   {"water_bolt", 23, 10, 1650, {2, 2, 0, 0, 0, 1}},
        {"earth_bolt", 29, 11, 1950, {2, 0, 3, 0, 0, 1}}, {"fire_bolt", 35, 12, 2250, {3, 0, 0, 4, 0, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        range r = range_new(NULL, 1);
        command choose = {.kind = COMMAND_SET_AUTOCAST, .spell = scene_symbol(rows[i].id)};
        if (rows[i].level > 1) {
            scene_level(r.s, r.ada, SKILL_MAGIC, rows[i].level - 1);
            ck_assert_refusal(scene_command(r.s, r.ada, choose), REFUSAL_LEVEL_TOO_LOW);
        }
        scene_level(r.s, r.ada, SKILL_MAGIC, rows[i].level);
        ck_assert_refusal(scene_command(r.s, r.ada, choose), ACCEPTED);
        ck_assert_int_eq(r.ada->body.profile.max_hit, rows[i].max_hit);
        ck_assert_int_eq(r.ada->body.profile.speed_ticks, 5);
        for (size_t k = 0; k < COUNT_OF(runes); k++)
            scene_give(r.s, r.ada, runes[k], 10);
        uint64_t xp = r.ada->character.xp_hundredths[SKILL_MAGIC];
        attack(r.s, r.ada, r.dummy);
        scene_advance(r.s, 2);
        for (size_t k = 0; k < COUNT_OF(runes); k++)
            ck_assert_int_eq(scene_carried(r.ada, runes[k]), 10 - rows[i].costs[k]);
        ck_assert_int_eq(r.ada->character.xp_hundredths[SKILL_MAGIC] - xp,
                         rows[i].xp_hundredths + 200 * damage_to(r.s, r.dummy));
        scene_assert_ledger(r.s);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(a_staff_supplies_its_element)
{
    static const struct {
        const char *id, *rune, *spell;
        int32_t bonus;
    } rows[] = {{"staff", NULL, "wind_strike", 4},
                {"magic_staff", NULL, "wind_strike", 10},
                {"staff_of_air", "air_rune", "wind_strike", 10},
                {"staff_of_water", "water_rune", "water_strike", 10},
                {"staff_of_earth", "earth_rune", "earth_strike", 10},
                {"staff_of_fire", "fire_rune", "fire_strike", 10}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        range r = range_new(rows[i].id, 3);
        scene_do(r.s, r.ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol(rows[i].spell));
        ck_assert_int_eq(r.ada->body.profile.attack_roll, 58 * (64 + rows[i].bonus));
        scene_give(r.s, r.ada, "mind_rune", 5);
        if (i > 2)
            scene_give(r.s, r.ada, "air_rune", 5);
        ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_ATTACK, .target = r.dummy->id),
                          rows[i].rune ? ACCEPTED : REFUSAL_NO_RUNES);
        if (rows[i].rune) {
            scene_give(r.s, r.ada, rows[i].rune, 7);
            scene_advance(r.s, 1);
            ck_assert_int_eq(scene_carried(r.ada, rows[i].rune), 7);
            ck_assert_int_eq(scene_carried(r.ada, "mind_rune"), 4);
        }
        scene_free(r.s);
    }
}
END_TEST

START_TEST(autocast_is_saved_and_a_weapon_swap_clears_it)
{
    range r = range_new("bronze_sword", 1);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_SET_STYLE, .style = STYLE_AUTOCAST), REFUSAL_NO_SPELL);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_SET_AUTOCAST, .spell = SYMBOL_UNKNOWN),
                      REFUSAL_UNKNOWN_SPELL);
    learn_wind_strike(r.s, r.ada);
    player *ada = log_out_and_in(r.s, r.ada);
    scene_wear(r.s, ada, "bronze_kiteshield", 1);
    ck_assert_int_eq(ada->body.profile.type, ATTACK_MAGIC);
    scene_wear(r.s, ada, "staff", 1);
    ck_assert_uint_eq(ada->character.autocast, SYMBOL_NONE);
    ck_assert_int_eq(ada->body.profile.type, ATTACK_MELEE);
    scene_free(r.s);
}
END_TEST

START_TEST(the_last_arrow_or_rune_ends_the_attack_with_a_notice)
{
    for (int magic = 0; magic < 2; magic++) {
        range r = range_new(NULL, 5);
        if (magic) {
            learn_wind_strike(r.s, r.ada);
            do_item(r.s, r.ada, COMMAND_DROP, "mind_rune", 98);
        } else {
            scene_wear(r.s, r.ada, "shortbow", 1);
            scene_wear(r.s, r.ada, "bronze_arrow", 2);
        }
        refusal why = magic ? REFUSAL_NO_RUNES : REFUSAL_NO_ARROWS;
        attack(r.s, r.ada, r.dummy);
        scene_advance(r.s, 20);
        const scene_entry *notice = scene_last(r.s, EVENT_NOTICE, r.ada->body.id);
        ck_assert_refusal(notice->event.notice, why);
        ck_assert_uint_eq(notice->event.recipient, r.ada->body.id);
        ck_assert_uint_eq(notice->tick, attack_tick(r.s, &r.ada->body, 1));
        ck_assert_uint_eq(scene_count(r.s, EVENT_ENTITY_DAMAGED, r.dummy->id), 2);
        ck_assert_uint_eq(r.ada->body.target, ENTITY_NONE);
        ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_ATTACK, .target = r.dummy->id), why);
        scene_assert_ledger(r.s);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(a_bow_refuses_arrows_above_its_tier)
{
    range r = range_new("shortbow", 5);
    scene_wear(r.s, r.ada, "steel_arrow", 5);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_ATTACK, .target = r.dummy->id), REFUSAL_WRONG_ARROWS);
    scene_wear(r.s, r.ada, "oak_shortbow", 1);
    attack(r.s, r.ada, r.dummy);
    scene_free(r.s);
}
END_TEST

START_TEST(a_hit_in_flight_is_seen_and_is_dropped_if_its_target_dies)
{
    scene *s = scene_new("rules: {death: {respawnTicks: 1}}");
    player *ada = scene_player(s, "ada", WILDS(0, 0));
    player *bob = scene_player(s, "bob", WILDS(10, 0));
    learn_wind_strike(s, ada);
    attack(s, ada, &bob->body);
    scene_advance(s, 1);
    incoming_hit coming[2];
    ck_assert_uint_eq(player_incoming(bob, coming, 2), 1);
    ck_assert(coming[0].attacker == ada->body.id && coming[0].type == ATTACK_MAGIC);
    ck_assert_uint_eq(coming[0].lands_in_ticks, 4);
    kill_player(s, bob);
    ck_assert_uint_lt(scene_until(s, EVENT_RESPAWNED, bob->body.id, 3)->tick, 5);
    ck_assert_uint_eq(player_incoming(bob, coming, 2), 0);
    scene_forget(s);
    scene_advance(s, 10);
    ck_assert_uint_eq(scene_count(s, EVENT_ENTITY_DAMAGED, ENTITY_NONE), 0);
    ck_assert_uint_eq(ada->character.xp_hundredths[SKILL_MAGIC], 0);
    scene_free(s);
}
END_TEST

START_TEST(a_crossbow_shoots_beside_a_shield)
{
    range r = range_new("rune_crossbow", 7);
    scene_wear(r.s, r.ada, "rune_arrow", 2);
    scene_wear(r.s, r.ada, "bronze_kiteshield", 1);
    attack(r.s, r.ada, r.dummy);
    scene_advance(r.s, 6);
    ck_assert_uint_eq(scene_count(r.s, EVENT_PROJECTILE_LAUNCHED, r.ada->body.id), 2);
    ck_assert_uint_eq(attack_tick(r.s, &r.ada->body, 1) - attack_tick(r.s, &r.ada->body, 0), 5);
    ck_assert_tile(r.ada->body.at, FIELD(0, 0));
    scene_free(r.s);
}
END_TEST

SUITE("projectiles", projectiles_land_when_their_event_says, rapid_is_faster_and_longrange_reaches_at_most_10,
      inside_its_minimum_range_a_longbow_holds, two_commands_in_a_tick_make_one_projectile,
      spells_cost_and_give_what_is_tabled, a_staff_supplies_its_element,
      autocast_is_saved_and_a_weapon_swap_clears_it, the_last_arrow_or_rune_ends_the_attack_with_a_notice,
      a_bow_refuses_arrows_above_its_tier, a_hit_in_flight_is_seen_and_is_dropped_if_its_target_dies,
      a_crossbow_shoots_beside_a_shield)
