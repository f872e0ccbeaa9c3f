/* Overhead prayers, vengeance, recoil, and their order on a hit. */
#include "protocol/entities.h"
#include "tests/unit/effects/bout.h"

START_TEST(one_overhead_is_on_at_a_time_and_all_see_it)
{
    static const char *const OVERHEADS[] = {"protect_from_magic", "protect_from_missiles",
                                            "protect_from_melee", "redemption", "smite"};
    static const int32_t LEVELS[] = {37, 40, 43, 49, 52}, DRAINS[] = {12, 12, 12, 6, 18};
    bout b = bout_new(1, NULL);
    pray(b.s, b.ada, "piety");
    for (size_t i = 0; i < COUNT_OF(OVERHEADS); i++) {
        pray(b.s, b.ada, OVERHEADS[i]);
        const Pb__Entity *seen = entity_to_message(b.s->game, &b.ada->body, &b.s->memory);
        ck_assert_str_eq(seen->overhead, OVERHEADS[i]);
        ck_assert_uint_eq(seen->n_prayers, 2);
        scene_level(b.s, b.bob, SKILL_PRAYER, LEVELS[i] - 1);
        ck_assert_refusal(try_prayer(b.s, b.bob, OVERHEADS[i]), REFUSAL_LEVEL_TOO_LOW);
        scene_level(b.s, b.bob, SKILL_PRAYER, LEVELS[i]);
        pray(b.s, b.bob, OVERHEADS[i]);
        ck_assert_uint_eq(b.bob->prayer_drain_units * 60 / PRAYER_UNITS, DRAINS[i]);
    }
    scene_free(b.s);
}
END_TEST

START_TEST(protection_leaves_60_percent_of_a_players_hit_of_its_type)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 20);
    pray(b.s, b.bob, "protect_from_missiles");
    strike(b.s, b.ada, &b.bob->body);
    pray(b.s, b.bob, "protect_from_melee");
    strike(b.s, b.ada, &b.bob->body);
    ck_assert(scene_last(b.s, EVENT_ATTACK, ENTITY_NONE)->event.attack.on_protection);
    fix_damage(b.s, b.ada, 3);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "20 12 1");
    scene_free(b.s);
}
END_TEST

START_TEST(protection_stops_all_of_an_npcs_hit)
{
    bout b = bout_new(
        9, "npcs: [{id: brute, extends: sparrer, combat: {effects: [{type: roll, least: 9, most: 9}]}}]");
    const entity *brute = scene_npc(b.s, "brute", WILDS(1, 0));
    strike(b.s, b.ada, brute);
    scene_until(b.s, EVENT_ATTACK, brute->id, 10);
    pray(b.s, b.ada, "protect_from_melee");
    scene_until(b.s, EVENT_ATTACK, brute->id, 10);
    ck_assert_str_eq(hits_on(b.s, &b.ada->body), "9 0");
    scene_free(b.s);
}
END_TEST

START_TEST(protection_counts_as_it_is_at_the_launch_after_that_ticks_commands)
{
    bout b = bout_new(8, NULL);
    fix_damage(b.s, b.ada, 20);
    cast_at(b.s, b.ada, "blood_rush", &b.bob->body);
    pray(b.s, b.bob, "protect_from_magic");
    scene_advance(b.s, 4);
    pray(b.s, b.bob, "smite");
    ck_assert_refusal(try_cast(b.s, b.ada, "blood_rush", &b.bob->body), ACCEPTED);
    pray(b.s, b.bob, "protect_from_magic");
    scene_until(b.s, EVENT_ATTACK, b.ada->body.id, 1);
    pray(b.s, b.bob, "smite");
    scene_advance(b.s, 5);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "20 12");
    scene_free(b.s);
}
END_TEST

START_TEST(smite_takes_a_quarter_of_the_damage_from_prayer)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 20);
    pray(b.s, b.ada, "smite");
    strike(b.s, b.ada, &b.bob->body);
    ck_assert_int_eq(player_prayer_points(b.bob), 94);
    b.bob->character.prayer_units = 5ULL * PRAYER_UNITS;
    pray(b.s, b.bob, "protect_item");
    strike(b.s, b.ada, &b.bob->body);
    ck_assert(player_prayer_points(b.bob) == 0 && b.bob->prayers == 0);
    scene_free(b.s);
}
END_TEST

START_TEST(a_killing_blows_smite_can_cost_the_protected_item)
{
    for (uint32_t points = 5; points <= 7; points += 2) {
        bout b = bout_new(1, NULL);
        fix_damage(b.s, b.ada, 20);
        pray(b.s, b.ada, "smite");
        pray(b.s, b.bob, "protect_item");
        b.bob->character.prayer_units = (uint64_t)points * PRAYER_UNITS;
        set_health(b.bob, 20);
        strike(b.s, b.ada, &b.bob->body);
        ck_assert(b.bob->body.dead);
        ck_assert_uint_eq(b.bob->lock->kept.count, points > 5);
        scene_free(b.s);
    }
}
END_TEST

START_TEST(redemption_heals_one_left_alive_at_a_tenth_of_its_health)
{
    static const int32_t BEFORE[] = {30, 29, 21, 20}, AFTER[] = {10, 9 + 24, 1 + 24, 0};
    for (size_t i = 0; i < COUNT_OF(BEFORE); i++) {
        bout b = bout_new(1, NULL);
        fix_damage(b.s, b.ada, 20);
        set_health(b.bob, BEFORE[i]);
        pray(b.s, b.bob, "redemption");
        strike(b.s, b.ada, &b.bob->body);
        bool healed = AFTER[i] > BEFORE[i] - 20;
        ck_assert_int_eq(b.bob->body.hp, AFTER[i]);
        ck_assert_int_eq(player_prayer_points(b.bob), healed ? 0 : 99);
        ck_assert(!healed || b.bob->prayers == 0);
        scene_free(b.s);
    }
}
END_TEST

START_TEST(vengeance_returns_75_percent_of_the_next_hit_that_hurts)
{
    bout b = bout_new(1, NULL);
    ck_assert_refusal(try_cast(b.s, b.bob, "vengeance", &b.ada->body), REFUSAL_WRONG_TARGET);
    ck_assert_refusal(try_cast(b.s, b.bob, "vengeance", NULL), ACCEPTED);
    ck_assert(scene_carried(b.bob, "astral_rune") == 996 && player_ticks_until_attack(b.bob) == 0);
    scene_wear(b.s, b.ada, "wild_cape", 1);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert(status_of(b.bob, REFLECT));
    fix_damage(b.s, b.ada, 20);
    strike(b.s, b.ada, &b.bob->body);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "0 20 20");
    ck_assert_str_eq(hits_on(b.s, &b.ada->body), "15:reflect");
    ck_assert_uint_eq(b.bob->character.xp_hundredths[SKILL_CONSTITUTION],
                      rolls_xp_for_level(b.s->game->rules, 99));
    scene_free(b.s);
}
END_TEST

START_TEST(vengeance_needs_its_levels_and_comes_once_in_50_ticks)
{
    bout b = bout_new(1, NULL);
    scene_level(b.s, b.ada, SKILL_DEFENSE, 39);
    ck_assert_refusal(try_cast(b.s, b.ada, "vengeance", NULL), REFUSAL_LEVEL_TOO_LOW);
    scene_level(b.s, b.ada, SKILL_DEFENSE, 40);
    scene_level(b.s, b.ada, SKILL_MAGIC, 93);
    ck_assert_refusal(try_cast(b.s, b.ada, "vengeance", NULL), REFUSAL_LEVEL_TOO_LOW);
    scene_level(b.s, b.ada, SKILL_MAGIC, 94);
    ck_assert_refusal(scene_try(b.s, b.ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("vengeance")),
                      REFUSAL_NOT_AN_ATTACK);
    ck_assert_refusal(try_cast(b.s, b.ada, "vengeance", NULL), ACCEPTED);
    scene_advance(b.s, 49);
    ck_assert_uint_eq(player_ticks_until_self_spell(b.ada), 1);
    ck_assert_refusal(try_cast(b.s, b.ada, "vengeance", NULL), REFUSAL_SPELL_NOT_READY);
    scene_advance(b.s, 1);
    ck_assert_refusal(try_cast(b.s, b.ada, "vengeance", NULL), ACCEPTED);
    scene_free(b.s);
}
END_TEST

START_TEST(recoil_never_breaks_and_returned_damage_returns_nothing)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 20);
    scene_wear(b.s, b.ada, "ring_of_recoil", 1);
    scene_wear(b.s, b.bob, "ring_of_recoil", 1);
    ck_assert_refusal(try_cast(b.s, b.ada, "vengeance", NULL), ACCEPTED);
    for (int blow = 0; blow < 30; blow++) {
        set_health(b.bob, 99);
        strike(b.s, b.ada, &b.bob->body);
    }
    ck_assert_int_eq(b.ada->body.hp, 99 - 30 * 3);
    ck_assert_uint_eq(scene_count(b.s, EVENT_ENTITY_DAMAGED, b.bob->body.id), 30);
    ck_assert(status_of(b.ada, REFLECT));
    scene_free(b.s);
}
END_TEST

START_TEST(a_hit_goes_through_protection_vengeance_recoil_and_smite_in_that_order)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 40);
    pray(b.s, b.ada, "smite");
    pray(b.s, b.bob, "protect_from_melee");
    scene_wear(b.s, b.bob, "ring_of_recoil", 1);
    ck_assert_refusal(try_cast(b.s, b.bob, "vengeance", NULL), ACCEPTED);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "24");
    ck_assert_str_eq(hits_on(b.s, &b.ada->body), "18:reflect 3:reflect");
    const scene_entry *smitten = scene_last(b.s, EVENT_EFFECT_APPLIED, b.bob->body.id);
    ck_assert(smitten->event.effect.skill == SKILL_PRAYER && smitten->event.effect.change == -6);
    ck_assert(smitten > scene_last(b.s, EVENT_ENTITY_DAMAGED, b.ada->body.id));
    scene_free(b.s);
}
END_TEST

START_TEST(both_die_one_by_vengeance)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 40);
    set_health(b.ada, 15);
    set_health(b.bob, 20);
    ck_assert_refusal(try_cast(b.s, b.bob, "vengeance", NULL), ACCEPTED);
    strike_specially(b.s, b.ada, "saradomin_godsword", &b.bob->body);
    ck_assert(b.ada->body.dead && b.bob->body.dead && b.ada->body.hp == 0);
    ck_assert_str_eq(scene_last(b.s, EVENT_ENTITY_DEATH, b.ada->body.id)->event.death.killed_by, "bob");
    ck_assert_str_eq(scene_last(b.s, EVENT_ENTITY_DEATH, b.bob->body.id)->event.death.killed_by, "ada");
    scene_assert_ledger(b.s);
    scene_free(b.s);
}
END_TEST

START_TEST(nothing_comes_back_to_an_attacker_that_has_gone)
{
    bout b = bout_new(8, NULL);
    fix_damage(b.s, b.ada, 20);
    set_health(b.ada, 50);
    scene_wear(b.s, b.bob, "ring_of_recoil", 1);
    cast_at(b.s, b.ada, "blood_rush", &b.bob->body);
    ck_assert_refusal(game_teleport(b.s->game, b.ada->body.id, HAVEN(0, 0)), ACCEPTED);
    scene_advance(b.s, 5);
    ck_assert(b.bob->body.hp == 79 && b.ada->body.hp == 50);
    scene_free(b.s);
}
END_TEST

START_TEST(an_npc_can_reflect_protect_itself_and_answer_a_blow)
{
    bout b =
        bout_new(9, "npcs: [{id: urchin, extends: dummy, combat: {effects: [{type: reflect, percent: 50},"
                    " {type: protect, from: [melee], percent: 50}, {type: venom, when: struck}]}}]");
    const entity *urchin = scene_npc(b.s, "urchin", WILDS(1, 0));
    fix_damage(b.s, b.ada, 20);
    strike(b.s, b.ada, urchin);
    ck_assert_str_eq(hits_on(b.s, urchin), "10");
    ck_assert_str_eq(hits_on(b.s, &b.ada->body), "5:reflect");
    ck_assert(status_of(b.ada, VENOM));
    scene_free(b.s);
}
END_TEST

START_TEST(nothing_comes_back_to_an_npc_that_cannot_be_attacked)
{
    bout b = bout_new(
        30, "npcs: [{id: warden, extends: dummy, combat: {attackable: false, aggression: always_aggressive,"
            " effects: [{type: roll, alwaysHits: true, least: 20, most: 20}]}}]\n"
            "items: [{id: nettles, name: N, equipSlot: cape, effects: [{type: venom, when: struck}]}]");
    scene_wear(b.s, b.ada, "ring_of_recoil", 1);
    scene_wear(b.s, b.ada, "nettles", 1);
    const entity *warden = scene_npc(b.s, "warden", WILDS(1, 0));
    scene_until(b.s, EVENT_ENTITY_DAMAGED, b.ada->body.id, 10);
    ck_assert_str_eq(hits_on(b.s, &b.ada->body), "20");
    ck_assert_str_eq(hits_on(b.s, warden), "");
    ck_assert(!entity_status(warden, STATUS_VENOM));
    scene_free(b.s);
}
END_TEST

START_TEST(a_ward_of_4_ticks_meets_the_attacks_of_exactly_4)
{
    for (uint32_t waited = 3; waited <= 4; waited++) {
        bout b =
            bout_new(1, "items: [{id: ward, name: W, effects: [{type: reflect, amount: 2, ticks: 4},"
                        " {type: protect, from: [melee], percent: 75, ticks: 4}, {type: cure, ticks: 4}]}]");
        fix_damage(b.s, b.ada, 20);
        scene_wear(b.s, b.ada, "poison_fang", 1);
        drink(b.s, b.bob, "ward");
        scene_advance(b.s, waited);
        strike(b.s, b.ada, &b.bob->body);
        ck_assert_str_eq(hits_on(b.s, &b.bob->body), waited == 3 ? "5" : "20");
        ck_assert_str_eq(hits_on(b.s, &b.ada->body), waited == 3 ? "2:reflect" : "");
        ck_assert(!status_of(b.bob, POISON) == (waited == 3));
        scene_free(b.s);
    }
}
END_TEST

START_TEST(a_granted_protection_and_reflection_last_their_ticks)
{
    bout b = bout_new(1, "items: [{id: ward, name: W, effects: [{type: reflect, amount: 2, ticks: 7},"
                         " {type: protect, from: [melee], percent: 75, ticks: 7}]}]");
    fix_damage(b.s, b.ada, 20);
    drink(b.s, b.bob, "ward");
    for (int blow = 0; blow < 3; blow++)
        strike(b.s, b.ada, &b.bob->body);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "5 5 20");
    ck_assert_str_eq(hits_on(b.s, &b.ada->body), "2:reflect 2:reflect");
    scene_free(b.s);
}
END_TEST

SUITE("hits", one_overhead_is_on_at_a_time_and_all_see_it,
      protection_leaves_60_percent_of_a_players_hit_of_its_type, protection_stops_all_of_an_npcs_hit,
      protection_counts_as_it_is_at_the_launch_after_that_ticks_commands,
      smite_takes_a_quarter_of_the_damage_from_prayer,
      redemption_heals_one_left_alive_at_a_tenth_of_its_health,
      vengeance_returns_75_percent_of_the_next_hit_that_hurts,
      vengeance_needs_its_levels_and_comes_once_in_50_ticks,
      recoil_never_breaks_and_returned_damage_returns_nothing,
      a_hit_goes_through_protection_vengeance_recoil_and_smite_in_that_order, both_die_one_by_vengeance,
      nothing_comes_back_to_an_attacker_that_has_gone, an_npc_can_reflect_protect_itself_and_answer_a_blow,
      a_granted_protection_and_reflection_last_their_ticks, a_killing_blows_smite_can_cost_the_protected_item,
      nothing_comes_back_to_an_npc_that_cannot_be_attacked, a_ward_of_4_ticks_meets_the_attacks_of_exactly_4)
