/* Current levels, potions and combo eating. */
#include "tests/unit/effects/bout.h"

START_TEST(rolls_and_spells_use_current_levels_and_wearing_uses_base_levels)
{
    bout b = bout_new(3, NULL);
    int32_t roll = b.ada->body.profile.attack_roll;
    drink(b.s, b.ada, "saradomin_brew_1");
    ck_assert(level_of(b.ada, ATTACK) == 88 && level_of(b.ada, MAGIC) == 88 &&
              b.ada->levels[SKILL_MAGIC] == 99);
    ck_assert_int_eq(b.ada->body.profile.attack_roll, roll - 11 * 64);
    ck_assert_refusal(try_cast(b.s, b.ada, "ice_barrage", &b.bob->body), REFUSAL_LEVEL_TOO_LOW);
    drink(b.s, b.ada, "saradomin_brew_1");
    drink(b.s, b.ada, "saradomin_brew_1");
    ck_assert_int_eq(level_of(b.ada, ATTACK), 66);
    scene_wear(b.s, b.ada, "armadyl_godsword", 1);

    scene_level(b.s, b.bob, SKILL_ATTACK, 70);
    scene_level(b.s, b.bob, SKILL_MAGIC, 90);
    drink(b.s, b.bob, "super_attack_1");
    drink(b.s, b.bob, "magic_potion_1");
    scene_give(b.s, b.bob, "armadyl_godsword", 1);
    ck_assert_refusal(try_item(b.s, b.bob, COMMAND_EQUIP, "armadyl_godsword"), REFUSAL_LEVEL_TOO_LOW);
    ck_assert_refusal(try_cast(b.s, b.bob, "ice_barrage", &b.ada->body), ACCEPTED);
    scene_free(b.s);
}
END_TEST

START_TEST(a_boost_does_not_stack)
{
    bout b = bout_new(3, NULL);
    drink(b.s, b.ada, "super_combat_1");
    drink(b.s, b.ada, "super_combat_1");
    ck_assert_int_eq(level_of(b.ada, STRENGTH), 118);
    drink(b.s, b.ada, "strength_potion_1");
    ck_assert_int_eq(level_of(b.ada, STRENGTH), 118);
    drink(b.s, b.bob, "saradomin_brew_1");
    drink(b.s, b.bob, "super_combat_1");
    ck_assert(level_of(b.bob, STRENGTH) == 88 + 19 && level_of(b.bob, DEFENSE) == 120);
    scene_free(b.s);
}
END_TEST

START_TEST(levels_and_surplus_health_drift_to_their_base_every_100_ticks)
{
    bout b = bout_new(3, NULL);
    drink(b.s, b.ada, "saradomin_brew_1");
    scene_advance(b.s, 99);
    ck_assert(b.ada->body.hp == 115 && level_of(b.ada, DEFENSE) == 120 && level_of(b.ada, RANGED) == 88);
    scene_advance(b.s, 1);
    ck_assert(b.ada->body.hp == 114 && level_of(b.ada, DEFENSE) == 119 && level_of(b.ada, RANGED) == 89);
    scene_advance(b.s, 1999);
    ck_assert(b.ada->body.hp == 99 && level_of(b.ada, DEFENSE) == 100 && level_of(b.ada, RANGED) == 99);
    scene_advance(b.s, 1);
    ck_assert(!b.ada->body.affected && b.s->game->affected.count == 0);
    ck_assert_int_eq(b.ada->body.profile.defense_rolls[0], b.bob->body.profile.defense_rolls[0]);
    scene_free(b.s);
}
END_TEST

START_TEST(shark_brew_and_karambwan_heal_54_in_one_tick)
{
    bout b = bout_new(1, NULL);
    scene_give(b.s, b.ada, "shark", 2);
    scene_give(b.s, b.ada, "karambwan", 2);
    scene_give(b.s, b.ada, "saradomin_brew_4", 1);
    strike(b.s, b.ada, &b.bob->body);
    set_health(b.ada, 10);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "shark"), ACCEPTED);
    ck_assert_uint_eq(player_ticks_until_attack(b.ada), 3 + 3);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, "saradomin_brew_4"), ACCEPTED);
    ck_assert_uint_eq(player_ticks_until_attack(b.ada), 3 + 3);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "karambwan"), ACCEPTED);
    ck_assert_uint_eq(player_ticks_until_attack(b.ada), 3 + 3 + 2);
    ck_assert_int_eq(b.ada->body.hp, 10 + 54);
    ck_assert(!is_legal(b.s, b.ada, COMMAND_EAT) && !is_legal(b.s, b.ada, COMMAND_DRINK));
    scene_free(b.s);
}
END_TEST

START_TEST(a_potion_holds_back_food_and_karambwan_holds_back_both)
{
    bout b = bout_new(1, NULL);
    scene_give(b.s, b.ada, "shark", 1);
    scene_give(b.s, b.ada, "karambwan", 2);
    scene_give(b.s, b.ada, "prayer_potion_4", 2);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, "shark"), REFUSAL_NOT_POTION);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "prayer_potion_4"), REFUSAL_NOT_FOOD);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, "prayer_potion_4"), ACCEPTED);
    scene_advance(b.s, 2);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "shark"), REFUSAL_ALREADY_EATING);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, "prayer_potion_4"), REFUSAL_ALREADY_DRINKING);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "karambwan"), ACCEPTED);
    ck_assert_uint_eq(player_ticks_until_attack(b.ada), 0);
    scene_advance(b.s, 2);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "shark"), REFUSAL_ALREADY_EATING);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "karambwan"), REFUSAL_ALREADY_EATING);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, "prayer_potion_4"), REFUSAL_ALREADY_DRINKING);
    scene_advance(b.s, 1);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "shark"), ACCEPTED);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, "prayer_potion_4"), ACCEPTED);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "karambwan"), ACCEPTED);
    scene_free(b.s);
}
END_TEST

START_TEST(a_brew_heals_above_the_maximum_and_food_does_not_take_that_away)
{
    bout b = bout_new(1, NULL);
    set_health(b.ada, 90);
    drink(b.s, b.ada, "saradomin_brew_1");
    ck_assert_int_eq(b.ada->body.hp, 106);
    drink(b.s, b.ada, "saradomin_brew_1");
    ck_assert(b.ada->body.hp == 115 && b.ada->body.max_hp == 99 && level_of(b.ada, DEFENSE) == 120);
    ck_assert(level_of(b.ada, ATTACK) == 77 && level_of(b.ada, STRENGTH) == 77 &&
              level_of(b.ada, RANGED) == 77 && level_of(b.ada, MAGIC) == 77);
    scene_give(b.s, b.ada, "karambwan", 1);
    ck_assert_refusal(try_item(b.s, b.ada, COMMAND_EAT, "karambwan"), ACCEPTED);
    scene_advance(b.s, 1);
    ck_assert(b.ada->body.hp == 115 && scene_last(b.s, EVENT_ATE, ENTITY_NONE)->event.ate.healed == 0);

    scene_levels(b.s, b.bob, 1);
    drink(b.s, b.bob, "saradomin_brew_1");
    ck_assert_int_eq(level_of(b.bob, ATTACK), 1);
    scene_free(b.s);
}
END_TEST

START_TEST(restores_give_back_prayer_and_lowered_levels)
{
    bout b = bout_new(1, NULL);
    for (int dose = 0; dose < 4; dose++)
        drink(b.s, b.ada, "saradomin_brew_1");
    b.ada->character.prayer_units = 0;
    drink(b.s, b.ada, "super_restore_1");
    ck_assert(player_prayer_points(b.ada) == 32 && level_of(b.ada, MAGIC) == 55 + 32);
    drink(b.s, b.ada, "prayer_potion_1");
    ck_assert(player_prayer_points(b.ada) == 32 + 31 && level_of(b.ada, MAGIC) == 87);
    drink(b.s, b.ada, "super_restore_1");
    drink(b.s, b.ada, "super_restore_1");
    ck_assert(player_prayer_points(b.ada) == 99 && level_of(b.ada, MAGIC) == 99 &&
              level_of(b.ada, DEFENSE) == 120);
    scene_free(b.s);
}
END_TEST

static void assert_in_ledger(const scene *s, const char *item, uint64_t created, uint64_t destroyed)
{
    vector_each (entry, &s->out->ledger)
        if (entry->item == scene_symbol(item) && entry->reason == LEDGER_DRUNK && entry->created == created &&
            entry->destroyed == destroyed)
            return;
    ck_abort_msg("the ledger lacks %s", item);
}

START_TEST(each_dose_is_in_the_ledger_and_keeps_its_slot_in_a_full_inventory)
{
    bout b = bout_new(1, NULL);
    scene_give(b.s, b.ada, "super_combat_4", 1);
    int32_t slot = inventory_find(b.ada, scene_symbol("super_combat_4"));
    scene_give(b.s, b.ada, "shark", inventory_room(b.s->game, b.ada, scene_symbol("shark")));
    for (int doses = 4; doses > 0; doses--) {
        const char *potion = region_printf(&b.s->memory, "super_combat_%d", doses);
        ck_assert_uint_eq(b.ada->character.inventory[slot].item, scene_symbol(potion));
        ck_assert_refusal(try_item(b.s, b.ada, COMMAND_DRINK, potion), ACCEPTED);
        scene_advance(b.s, 1);
        assert_in_ledger(b.s, potion, 0, 1);
        if (doses > 1)
            assert_in_ledger(b.s, region_printf(&b.s->memory, "super_combat_%d", doses - 1), 1, 0);
        scene_assert_ledger(b.s);
        scene_advance(b.s, 1);
    }
    ck_assert_uint_eq(b.ada->character.inventory[slot].item, SYMBOL_NONE);
    scene_free(b.s);
}
END_TEST

SUITE("potions", rolls_and_spells_use_current_levels_and_wearing_uses_base_levels, a_boost_does_not_stack,
      levels_and_surplus_health_drift_to_their_base_every_100_ticks,
      shark_brew_and_karambwan_heal_54_in_one_tick, a_potion_holds_back_food_and_karambwan_holds_back_both,
      a_brew_heals_above_the_maximum_and_food_does_not_take_that_away,
      restores_give_back_prayer_and_lowered_levels,
      each_dose_is_in_the_ledger_and_keeps_its_slot_in_a_full_inventory)
