/* Cooldowns, reach, retaliation, facing, emotes and the end of combat. */
#include "tests/unit/game/cast.h"

START_TEST(melee_lands_in_the_tick_of_the_attack)
{
    range r = range_new("rune_scimitar", 1);
    attack(r.s, r.ada, r.dummy);
    scene_advance(r.s, 1);
    const event *swing = &scene_last(r.s, EVENT_ATTACK, r.ada->body.id)->event;
    const event *splat = &scene_last(r.s, EVENT_ENTITY_DAMAGED, r.dummy->id)->event;
    ck_assert_int_eq(splat->damaged.damage, swing->attack.damage);
    ck_assert_int_eq(splat->damaged.hp, 30000 - swing->attack.damage);
    ck_assert_uint_eq(scene_count(r.s, EVENT_COMBAT_STARTED, ENTITY_NONE), 2);
    ck_assert_uint_eq(scene_count(r.s, EVENT_PROJECTILE_LAUNCHED, ENTITY_NONE), 0);
    ck_assert_uint_eq(player_ticks_until_attack(r.ada), 2);
    scene_free(r.s);
}
END_TEST

START_TEST(repeated_commands_neither_starve_nor_hurry_a_slow_weapon)
{
    range r = range_new("bronze_2h_sword", 1);
    entity *other = scene_npc(r.s, "dummy", FIELD(-1, 0));
    for (uint32_t tick = 1; tick <= 60; tick++) {
        attack(r.s, r.ada, r.dummy);
        if (tick > 20)
            attack(r.s, r.ada, other);
        if (tick > 40) {
            scene_do(r.s, r.ada, COMMAND_STOP);
            attack(r.s, r.ada, r.dummy);
        }
        scene_advance(r.s, 1);
    }
    ck_assert_uint_eq(scene_count(r.s, EVENT_ATTACK, r.ada->body.id), 10);
    for (uint32_t n = 0; n < 10; n++)
        ck_assert_uint_eq(attack_tick(r.s, &r.ada->body, n), 1 + 6 * n);
    scene_free(r.s);
}
END_TEST

START_TEST(a_weapon_swap_keeps_the_running_cooldown)
{
    range r = range_new("bronze_2h_sword", 1);
    attack(r.s, r.ada, r.dummy);
    scene_advance(r.s, 1);
    scene_wear(r.s, r.ada, "bronze_dagger", 1);
    scene_advance(r.s, 12);
    ck_assert_uint_eq(attack_tick(r.s, &r.ada->body, 1), 7);
    ck_assert_uint_eq(attack_tick(r.s, &r.ada->body, 2), 10);
    scene_free(r.s);
}
END_TEST

START_TEST(only_a_halberd_reaches_diagonally_and_two_tiles)
{
    range r = range_new("bronze_sword", 1);
    const entity *diagonal = scene_npc(r.s, "dummy", FIELD(1, 1));
    const entity *two = scene_npc(r.s, "dummy", FIELD(-2, 2));
    const entity *three = scene_npc(r.s, "dummy", FIELD(0, -3));
    ck_assert(player_reaches(r.ada, r.dummy) && !player_reaches(r.ada, diagonal));
    scene_wear(r.s, r.ada, "bronze_halberd", 1);
    ck_assert(player_reaches(r.ada, diagonal) && player_reaches(r.ada, two) && !player_reaches(r.ada, three));
    scene_free(r.s);
}
END_TEST

START_TEST(the_struck_answer_after_half_their_speed_and_a_tick)
{
    static const struct {
        const char *weapon;
        uint32_t delay_ticks;
    } rows[] = {{"bronze_dagger", 3}, {"bronze_sword", 3}, {"bronze_battleaxe", 4}, {"bronze_2h_sword", 4}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scene *s = scene_new(NULL);
        player *ada = scene_player(s, "ada", WILDS(0, 0));
        player *bob = scene_player(s, "bob", WILDS(1, 0));
        scene_wear(s, bob, rows[i].weapon, 1);
        scene_do(s, bob, COMMAND_SET_AUTO_RETALIATE, .on = true);
        attack(s, ada, &bob->body);
        scene_advance(s, 6);
        ck_assert_uint_eq(attack_tick(s, &bob->body, 0), 1 + rows[i].delay_ticks);
        scene_free(s);
    }
}
END_TEST

START_TEST(nobody_retaliates_with_it_off_or_while_walking_away)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", WILDS(0, 0));
    player *bob = scene_player(s, "bob", WILDS(1, 0));
    scene_levels(s, bob, 50);
    learn_wind_strike(s, ada);
    attack(s, ada, &bob->body);
    scene_advance(s, 10);
    scene_do(s, bob, COMMAND_SET_AUTO_RETALIATE, .on = true);
    scene_do(s, bob, COMMAND_MOVE, .to = WILDS(25, 0));
    scene_advance(s, 15);
    ck_assert_uint_ge(scene_count(s, EVENT_ENTITY_DAMAGED, bob->body.id), 4);
    ck_assert_uint_eq(scene_count(s, EVENT_ATTACK, bob->body.id), 0);
    ck_assert_tile(bob->body.at, WILDS(16, 0));
    scene_free(s);
}
END_TEST

START_TEST(an_npc_retaliates_with_its_own_attack_type)
{
    static const struct {
        const char *id, *projectile;
        attack_type type;
        emote shown;
    } rows[] = {{"sparrer", NULL, ATTACK_MELEE, EMOTE_COMBAT},
                {"archer", "arrow", ATTACK_RANGED, EMOTE_RANGE},
                {"wizard", "fire", ATTACK_MAGIC, EMOTE_CAST}};
    scene *s =
        scene_new("npcs: [{id: archer, extends: sparrer, combat: {attackType: ranged, arrowId: iron_arrow}},"
                  " {id: wizard, extends: sparrer, combat: {attackType: magic, spellId: fire_bolt}}]");
    for (int32_t i = 0; i < (int32_t)COUNT_OF(rows); i++) {
        player *p = scene_player(s, "ada", FIELD(0, 10 * i));
        const entity *mob = scene_npc(s, rows[i].id, FIELD(1, 10 * i));
        scene_levels(s, p, 99);
        uint32_t struck_tick = scene_now(s);
        attack(s, p, mob);
        const scene_entry *answer = scene_until(s, EVENT_ATTACK, mob->id, 5);
        ck_assert_uint_eq(answer->tick, struck_tick + 3);
        ck_assert_int_eq(answer->event.attack.type, rows[i].type);
        ck_assert_int_eq(answer->event.attack.emote, rows[i].shown);
        if (rows[i].projectile)
            ck_assert_str_eq(scene_last(s, EVENT_PROJECTILE_LAUNCHED, mob->id)->event.projectile.type,
                             rows[i].projectile);
    }
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(combat_ends_17_ticks_after_the_last_attack_of_any_type)
{
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
        range r = range_new(type == ATTACK_RANGED ? "shortbow" : NULL, 1);
        if (type == ATTACK_MAGIC)
            learn_wind_strike(r.s, r.ada);
        attack(r.s, r.ada, r.dummy);
        scene_advance(r.s, 100);
        ck_assert_uint_eq(scene_count(r.s, EVENT_COMBAT_ENDED, ENTITY_NONE), 0);
        scene_do(r.s, r.ada, COMMAND_STOP);
        uint32_t last_tick = scene_last(r.s, EVENT_ATTACK, r.ada->body.id)->tick;
        ck_assert_uint_gt(last_tick, 95);
        ck_assert_uint_eq(scene_until(r.s, EVENT_COMBAT_ENDED, r.ada->body.id, 20)->tick, last_tick + 17);
        ck_assert(!r.ada->body.in_combat && !r.dummy->in_combat);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(the_attack_emote_is_held_for_a_tick_less_than_the_speed)
{
    range r = range_new("bronze_longsword", 1);
    attack(r.s, r.ada, r.dummy);
    static const emote standing[] = {EMOTE_SWING, EMOTE_SWING, EMOTE_SWING, EMOTE_IDLE, EMOTE_SWING};
    for (size_t i = 0; i < COUNT_OF(standing); i++) {
        scene_advance(r.s, 1);
        ck_assert_int_eq(r.ada->body.emote, standing[i]);
    }
    scene_do(r.s, r.ada, COMMAND_MOVE, .to = FIELD(-9, 0));
    static const emote walking[] = {EMOTE_SWING, EMOTE_SWING, EMOTE_WALK};
    for (size_t i = 0; i < COUNT_OF(walking); i++) {
        scene_advance(r.s, 1);
        ck_assert_int_eq(r.ada->body.emote, walking[i]);
    }
    scene_free(r.s);
}
END_TEST

START_TEST(facing_clears_on_movement_and_on_the_targets_death)
{
    range r = range_new("rune_scimitar", 4);
    attack(r.s, r.ada, r.dummy);
    scene_until(r.s, EVENT_ATTACK, r.ada->body.id, 3);
    ck_assert_uint_eq(r.ada->body.facing, r.dummy->id);
    ck_assert_uint_ge(scene_count(r.s, EVENT_FOLLOW_TARGET, r.ada->body.id), 1);
    scene_do(r.s, r.ada, COMMAND_MOVE, .to = FIELD(0, 0));
    ck_assert_uint_eq(r.ada->body.facing | r.ada->body.target, ENTITY_NONE);

    const entity *goblin = scene_npc(r.s, "goblin", FIELD(0, 1));
    attack(r.s, r.ada, goblin);
    const event *death = &scene_until(r.s, EVENT_ENTITY_DEATH, goblin->id, 60)->event;
    ck_assert_str_eq(death->death.killed_by, "ada");
    ck_assert_uint_eq(r.ada->body.facing | r.ada->body.target, ENTITY_NONE);
    ck_assert_uint_eq(scene_last(r.s, EVENT_FACE_TARGET, r.ada->body.id)->event.other, ENTITY_NONE);
    ck_assert_int_eq(scene_last(r.s, EVENT_KILL, r.ada->body.id)->event.kill.damage_dealt, goblin->max_hp);
    ck_assert_int_eq(goblin->emote, EMOTE_DEATH);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_ATTACK, .target = goblin->id), REFUSAL_TARGET_DEAD);
    scene_free(r.s);
}
END_TEST

START_TEST(damage_is_capped_at_200_and_at_the_targets_hitpoints)
{
    scene *s =
        scene_new("{rules: {ruleSets: {hyperscape: {maxHitDivisor: 64}}},"
                  " items: [{id: doom, extends: bronze_sword, bonuses: {attackSlash: 900, strength: 900}}]}");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    const entity *dummy = scene_npc(s, "dummy", FIELD(1, 0));
    const entity *goblin = scene_npc(s, "goblin", FIELD(-1, 0));
    scene_levels(s, ada, 99);
    scene_wear(s, ada, "doom", 1);
    attack(s, ada, goblin);
    scene_until(s, EVENT_ENTITY_DEATH, goblin->id, 20);
    ck_assert_int_eq(damage_to(s, goblin), goblin->max_hp);
    attack(s, ada, dummy);
    int32_t most = 0;
    for (int i = 0; i < 20; i++) {
        int32_t damage = scene_until(s, EVENT_ENTITY_DAMAGED, dummy->id, 5)->event.damaged.damage;
        most = GREATER(most, damage);
    }
    ck_assert_int_eq(most, 200);
    scene_free(s);
}
END_TEST

START_TEST(attacks_are_refused_with_the_reason)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    const struct {
        entity_id target;
        refusal why;
    } rows[] = {
        {123456789, REFUSAL_UNKNOWN_TARGET},
        {ada->body.id, REFUSAL_NOT_ATTACKABLE},
        {scene_npc(s, "bank_clerk", FIELD(2, 2))->id, REFUSAL_NOT_ATTACKABLE},
        {scene_object(s, "bank", FIELD(3, 3))->id, REFUSAL_NOT_ATTACKABLE},
        {scene_player(s, "bob", FIELD(1, 0))->body.id, REFUSAL_NO_PVP},
        {scene_player(s, "cy", WILDS(0, 0))->body.id, REFUSAL_NO_PVP},
        {scene_npc(s, "dummy", FIELD(0, ROUTE_WINDOW / 2 + 1))->id, REFUSAL_OUT_OF_REACH},
        {scene_npc(s, "dummy", FIELD(1, ROUTE_WINDOW / 2))->id, ACCEPTED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ck_assert_refusal(scene_try(s, ada, COMMAND_ATTACK, .target = rows[i].target), rows[i].why);
    scene_free(s);
}
END_TEST

START_TEST(leaving_the_wilderness_ends_the_pursuit)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", WILDS(0, -10));
    player *bob = scene_player(s, "bob", WILDS(0, -14));
    attack(s, ada, &bob->body);
    scene_do(s, bob, COMMAND_MOVE, .to = HAVEN(0, 0));
    ck_assert_refusal(scene_until(s, EVENT_NOTICE, ada->body.id, 5)->event.notice, REFUSAL_NO_PVP);
    ck_assert_uint_eq(ada->body.target, ENTITY_NONE);
    scene_free(s);
}
END_TEST

SUITE("attack", melee_lands_in_the_tick_of_the_attack,
      repeated_commands_neither_starve_nor_hurry_a_slow_weapon, a_weapon_swap_keeps_the_running_cooldown,
      only_a_halberd_reaches_diagonally_and_two_tiles, the_struck_answer_after_half_their_speed_and_a_tick,
      nobody_retaliates_with_it_off_or_while_walking_away, an_npc_retaliates_with_its_own_attack_type,
      combat_ends_17_ticks_after_the_last_attack_of_any_type,
      the_attack_emote_is_held_for_a_tick_less_than_the_speed,
      facing_clears_on_movement_and_on_the_targets_death,
      damage_is_capped_at_200_and_at_the_targets_hitpoints, attacks_are_refused_with_the_reason,
      leaving_the_wilderness_ends_the_pursuit)
