/* Special energy, what special attacks do beside damage, and ammunition. */
#include "tests/unit/effects/bout.h"

static bool was_special(const bout *b)
{
    return scene_last(b->s, EVENT_ATTACK, b->ada->body.id)->event.attack.special;
}

START_TEST(energy_is_spent_by_one_attack_and_10_comes_back_every_50_ticks)
{
    bout b = bout_new(1, NULL);
    ck_assert_refusal(scene_try(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true), REFUSAL_NO_SPECIAL);
    ck_assert_int_eq(player_special_energy(b.ada), 100);
    strike_specially(b.s, b.ada, "dragon_scimitar", &b.bob->body);
    uint32_t spent_tick = game_tick(b.s->game);
    ck_assert(was_special(&b) && player_special_energy(b.ada) == 45 && !b.ada->special_armed);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert(!was_special(&b));
    scene_advance_to(b.s, spent_tick + 50);
    ck_assert_refusal(scene_try(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true), REFUSAL_NO_ENERGY);
    ck_assert(!is_legal(b.s, b.ada, COMMAND_SET_SPECIAL));
    scene_advance(b.s, 1);
    ck_assert(player_special_energy(b.ada) == 55 && is_legal(b.s, b.ada, COMMAND_SET_SPECIAL));
    scene_advance(b.s, 249);
    ck_assert_int_eq(player_special_energy(b.ada), 95);
    scene_advance(b.s, 100);
    ck_assert_int_eq(player_special_energy(b.ada), 100);
    scene_free(b.s);
}
END_TEST

START_TEST(a_weapon_swap_disarms_and_other_gear_does_not)
{
    bout b = bout_new(1, NULL);
    scene_wear(b.s, b.ada, "dragon_mace", 1);
    scene_do(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true);
    scene_wear(b.s, b.ada, "dragon_defender", 1);
    ck_assert(b.ada->special_armed);
    scene_wear(b.s, b.ada, "dragon_dagger", 1);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert(!was_special(&b) && player_special_energy(b.ada) == 100);
    scene_free(b.s);
}
END_TEST

START_TEST(an_armed_special_comes_before_an_autocast_and_after_a_single_cast)
{
    bout b = bout_new(1, NULL);
    scene_wear(b.s, b.ada, "dragon_dagger", 1);
    scene_do(b.s, b.ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("blood_rush"));
    scene_do(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true);
    cast_at(b.s, b.ada, "ice_rush", &b.bob->body);
    ck_assert(!was_special(&b) && b.ada->special_armed);
    const event *next = &scene_until(b.s, EVENT_ATTACK, b.ada->body.id, 5)->event;
    ck_assert(next->attack.special && next->attack.type == ATTACK_MELEE && next->attack.hits == 2);
    ck_assert_int_eq(scene_until(b.s, EVENT_ATTACK, b.ada->body.id, 5)->event.attack.type, ATTACK_MAGIC);
    scene_free(b.s);
}
END_TEST

START_TEST(the_scimitar_bars_protection_prayers_for_8_ticks)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 20);
    pray(b.s, b.bob, "piety");
    pray(b.s, b.bob, "protect_from_melee");
    strike_specially(b.s, b.ada, "dragon_scimitar", &b.bob->body);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "12");
    ck_assert_int_eq(__builtin_popcountll(b.bob->prayers), 1);
    pray(b.s, b.bob, "smite");
    for (int tick = 0; tick < 8; tick++, scene_advance(b.s, 1))
        ck_assert_refusal(try_prayer(b.s, b.bob, "protect_from_magic"), REFUSAL_PROTECTION_BARRED);
    pray(b.s, b.bob, "protect_from_magic");
    scene_free(b.s);
}
END_TEST

START_TEST(the_warhammer_and_bandos_take_defense_only_on_a_hit)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 20);
    drink(b.s, b.bob, "super_defence_1");
    strike_specially(b.s, b.ada, "dragon_warhammer", &b.bob->body);
    ck_assert_int_eq(level_of(b.bob, DEFENSE), 118 - 35);
    strike_specially(b.s, b.ada, "bandos_godsword", &b.bob->body);
    ck_assert_int_eq(level_of(b.bob, DEFENSE), 83 - 20);
    scene_wear(b.s, b.bob, "wild_cape", 1);
    strike_specially(b.s, b.bob, "dragon_warhammer", &b.ada->body);
    ck_assert(level_of(b.ada, DEFENSE) == 99 && player_special_energy(b.bob) == 50);
    scene_free(b.s);
}
END_TEST

START_TEST(a_drain_lowers_an_npcs_rolls)
{
    bout b = bout_new(9, "npcs: [{id: wall, extends: dummy, stats: {defense: 200, health: 500}}]");
    const entity *wall = scene_npc(b.s, "wall", WILDS(1, 0));
    fix_damage(b.s, b.ada, 20);
    strike_specially(b.s, b.ada, "dragon_warhammer", wall);
    ck_assert_int_eq(wall->profile.defense_rolls[BONUS_CRUSH], (140 + 9) * 64);
    scene_free(b.s);
}
END_TEST

START_TEST(saradomin_heals_and_restores_and_zamorak_freezes)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 40);
    set_health(b.ada, 50);
    b.ada->character.prayer_units = 0;
    strike_specially(b.s, b.ada, "saradomin_godsword", &b.bob->body);
    ck_assert(b.ada->body.hp == 70 && player_prayer_points(b.ada) == 10);
    strike_specially(b.s, b.ada, "zamorak_godsword", &b.bob->body);
    ck_assert_int_eq(status_of(b.bob, FREEZE)->ticks, 32);
    scene_free(b.s);
}
END_TEST

START_TEST(the_maul_strikes_at_once_and_neither_needs_nor_sets_the_cooldown)
{
    bout b = bout_new(1, NULL);
    fix_damage(b.s, b.ada, 3);
    scene_wear(b.s, b.ada, "armadyl_godsword", 1);
    strike(b.s, b.ada, &b.bob->body);
    uint32_t ready_tick = b.ada->body.next_attack_tick;
    scene_wear(b.s, b.ada, "granite_maul", 1);
    scene_do(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true);
    scene_do(b.s, b.ada, COMMAND_ATTACK, .target = b.bob->body.id);
    scene_advance(b.s, 1);
    ck_assert(was_special(&b) && b.ada->body.next_attack_tick == ready_tick &&
              player_special_energy(b.ada) == 50);
    scene_advance_to(b.s, ready_tick);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "3 3");
    scene_do(b.s, b.ada, COMMAND_SET_SPECIAL, .on = true);
    scene_advance(b.s, 1);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "3 3 3 3");
    ck_assert(!was_special(&b) && player_special_energy(b.ada) == 0);
    scene_free(b.s);
}
END_TEST

START_TEST(each_hit_takes_an_arrow_and_is_incoming_by_itself)
{
    bout b = bout_new(7, NULL);
    scene_wear(b.s, b.ada, "dragon_arrow", 3);
    scene_wear(b.s, b.ada, "wild_cape", 1);
    strike_specially(b.s, b.ada, "dark_bow", &b.bob->body);
    incoming_hit flying[3];
    ck_assert_uint_eq(player_incoming(b.bob, flying, COUNT_OF(flying)), 2);
    ck_assert(flying[0].damage == 8 && flying[1].did_hit && !flying[0].hidden);
    ck_assert_int_eq(scene_last(b.s, EVENT_ATTACK, ENTITY_NONE)->event.attack.damage, 16);
    ck_assert_int_eq(b.ada->character.equipment[SLOT_ARROWS].quantity, 1);
    ck_assert_refusal(scene_try(b.s, b.ada, COMMAND_ATTACK, .target = b.bob->body.id), REFUSAL_NO_ARROWS);
    scene_assert_ledger(b.s);
    scene_free(b.s);
}
END_TEST

START_TEST(a_weapon_shoots_only_its_own_type_of_ammunition)
{
    static const char *const WEAPONS[] = {"rune_crossbow", "rune_bolt_crossbow", "heavy_ballista"};
    static const char *const AMMUNITION[] = {"rune_arrow", "diamond_bolts_e", "dragon_javelin"};
    bout b = bout_new(5, NULL);
    for (size_t weapon = 0; weapon < COUNT_OF(WEAPONS); weapon++) {
        scene_wear(b.s, b.ada, WEAPONS[weapon], 1);
        for (size_t shot = 0; shot < COUNT_OF(AMMUNITION); shot++) {
            scene_wear(b.s, b.ada, AMMUNITION[shot], 5);
            ck_assert_refusal(scene_try(b.s, b.ada, COMMAND_ATTACK, .target = b.bob->body.id),
                              weapon == shot ? ACCEPTED : REFUSAL_WRONG_ARROWS);
        }
    }
    scene_free(b.s);
}
END_TEST

SUITE("specials", energy_is_spent_by_one_attack_and_10_comes_back_every_50_ticks,
      a_weapon_swap_disarms_and_other_gear_does_not,
      an_armed_special_comes_before_an_autocast_and_after_a_single_cast,
      the_scimitar_bars_protection_prayers_for_8_ticks, the_warhammer_and_bandos_take_defense_only_on_a_hit,
      a_drain_lowers_an_npcs_rolls, saradomin_heals_and_restores_and_zamorak_freezes,
      the_maul_strikes_at_once_and_neither_needs_nor_sets_the_cooldown,
      each_hit_takes_an_arrow_and_is_incoming_by_itself, a_weapon_shoots_only_its_own_type_of_ammunition)
