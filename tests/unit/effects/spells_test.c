/* Single casts, freezes, areas, poison and venom. */
#include "tests/unit/effects/bout.h"

START_TEST(a_single_cast_takes_the_place_of_one_attack)
{
    bout b = bout_new(14, NULL);
    scene_wear(b.s, b.ada, "abyssal_whip", 1);
    ck_assert_refusal(try_cast(b.s, b.ada, "blood_rush", NULL), REFUSAL_UNKNOWN_TARGET);
    ck_assert_refusal(try_cast(b.s, b.ada, "wind_strike", &b.bob->body), REFUSAL_NO_RUNES);
    ck_assert_refusal(try_cast(b.s, b.ada, "blood_rush", &b.bob->body), ACCEPTED);
    scene_advance(b.s, 20);
    ck_assert_tile(b.ada->body.at, WILDS(4, 0));
    ck_assert(scene_count(b.s, EVENT_ATTACK, b.ada->body.id) == 1 &&
              scene_carried(b.ada, "blood_rune") == 999);
    ck_assert(b.ada->body.target == ENTITY_NONE && b.ada->body.profile.type == ATTACK_MELEE);

    scene_do(b.s, b.ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("blood_rush"));
    cast_at(b.s, b.ada, "ice_rush", &b.bob->body);
    ck_assert_uint_eq(scene_until(b.s, EVENT_PROJECTILE_LAUNCHED, b.ada->body.id, 5)->event.projectile.spell,
                      scene_symbol("blood_rush"));
    scene_free(b.s);
}
END_TEST

START_TEST(attack_and_stop_call_off_a_cast_that_waits)
{
    bout b = bout_new(1, NULL);
    scene_do(b.s, b.ada, COMMAND_SET_AUTO_RETALIATE, .on = true);
    ck_assert_refusal(try_cast(b.s, b.ada, "ice_rush", &b.bob->body), ACCEPTED);
    strike(b.s, b.ada, &b.bob->body);
    ck_assert_refusal(try_cast(b.s, b.ada, "ice_rush", &b.bob->body), ACCEPTED);
    scene_do(b.s, b.ada, COMMAND_STOP);
    strike(b.s, b.bob, &b.ada->body);
    scene_advance(b.s, 10);
    ck_assert_uint_gt(scene_count(b.s, EVENT_ATTACK, b.ada->body.id), 1);
    ck_assert_uint_eq(scene_count(b.s, EVENT_PROJECTILE_LAUNCHED, ENTITY_NONE), 0);
    scene_free(b.s);
}
END_TEST

START_TEST(an_accurate_ice_spell_freezes_from_the_cast_for_its_ticks)
{
    static const char *const SPELLS[] = {"ice_rush", "ice_burst", "ice_blitz", "ice_barrage"};
    for (int32_t i = 0; i < (int32_t)COUNT_OF(SPELLS); i++) {
        bout b = bout_new(8, NULL);
        scene_wear(b.s, b.ada, "wild_cape", 1);
        cast_at(b.s, b.ada, SPELLS[i], &b.bob->body);
        ck_assert(!status_of(b.bob, FREEZE));
        fix_damage(b.s, b.ada, 3);
        cast_at(b.s, b.ada, SPELLS[i], &b.bob->body);
        for (int32_t tick = 0; tick < 8 * (i + 1); tick++, scene_advance(b.s, 1))
            ck_assert_refusal(scene_try(b.s, b.bob, COMMAND_MOVE, .to = WILDS(9, 0)), REFUSAL_FROZEN);
        scene_do(b.s, b.bob, COMMAND_MOVE, .to = WILDS(9, 0));
        scene_advance(b.s, 1);
        ck_assert_tile(b.bob->body.at, WILDS(9, 0));
        scene_free(b.s);
    }
}
END_TEST

START_TEST(a_freeze_and_a_step_in_one_tick)
{
    bout b = bout_new(5, NULL);
    fix_damage(b.s, b.ada, 3);
    scene_do(b.s, b.bob, COMMAND_MOVE, .to = WILDS(20, 0));
    cast_at(b.s, b.ada, "ice_rush", &b.bob->body);
    ck_assert_tile(b.bob->body.at, WILDS(6, 0));
    ck_assert(!is_legal(b.s, b.bob, COMMAND_MOVE));
    scene_advance(b.s, 12);
    ck_assert_tile(b.bob->body.at, WILDS(6, 0));
    ck_assert_uint_eq(scene_count(b.s, EVENT_MOVEMENT_ENDED, b.bob->body.id), 1);
    scene_free(b.s);
}
END_TEST

START_TEST(the_frozen_can_do_all_but_step_and_follow_again_at_the_thaw)
{
    bout b = bout_new(5, NULL);
    fix_damage(b.s, b.ada, 3);
    cast_at(b.s, b.ada, "ice_rush", &b.bob->body);
    drink(b.s, b.bob, "super_combat_1");
    pray(b.s, b.bob, "piety");
    cast_at(b.s, b.bob, "blood_rush", &b.ada->body);
    scene_do(b.s, b.bob, COMMAND_ATTACK, .target = b.ada->body.id);
    scene_advance(b.s, 7);
    ck_assert_tile(b.bob->body.at, WILDS(5, 0));
    scene_advance(b.s, 1);
    ck_assert_tile(b.bob->body.at, WILDS(4, 0));
    scene_free(b.s);
}
END_TEST

START_TEST(no_freeze_lands_while_frozen_or_for_5_ticks_after)
{
    for (uint32_t later = 5; later <= 8 + 5; later++) {
        bout b = bout_new(5, NULL);
        fix_damage(b.s, b.ada, 3);
        cast_at(b.s, b.ada, "ice_rush", &b.bob->body);
        scene_advance(b.s, later - 1);
        cast_at(b.s, b.ada, "ice_barrage", &b.bob->body);
        const status_state *freeze = status_of(b.bob, FREEZE);
        ck_assert_int_eq(freeze ? freeze->ticks : 0, later == 8 + 5 ? 32 : GREATER(8 - (int32_t)later, 0));
        scene_free(b.s);
    }
}
END_TEST

START_TEST(a_frozen_npc_stands_until_the_thaw)
{
    bout b = bout_new(-9, NULL);
    const entity *sparrer = scene_npc(b.s, "sparrer", WILDS(6, 0));
    fix_damage(b.s, b.ada, 3);
    cast_at(b.s, b.ada, "ice_rush", sparrer);
    scene_advance(b.s, 8);
    ck_assert_tile(sparrer->at, WILDS(6, 0));
    scene_advance(b.s, 1);
    ck_assert_tile(sparrer->at, WILDS(5, 0));
    scene_free(b.s);
}
END_TEST

START_TEST(a_barrage_strikes_up_to_9_in_3_by_3_tiles_and_blood_heals_for_each)
{
    bout b = bout_new(5, NULL);
    const player *beyond = bout_player(b.s, "beyond", WILDS(7, 0));
    for (int32_t i = 0; i < 12; i++)
        scene_player(b.s, region_printf(&b.s->memory, "crowd%d", i), WILDS(4 + i % 3, i / 3 % 3 - 1));
    fix_damage(b.s, b.ada, 20);
    set_health(b.ada, 10);
    cast_at(b.s, b.ada, "blood_barrage", &b.bob->body);
    ck_assert_uint_eq(scene_count(b.s, EVENT_ATTACK, b.ada->body.id), 9);
    scene_advance(b.s, 4);
    /* Those in the crowd have only 10 hitpoints to lose. */
    ck_assert_int_eq(b.ada->body.hp, 10 + 20 / 4 + 8 * (10 / 4));
    ck_assert(beyond->body.hp == 99 && scene_carried(b.ada, "soul_rune") == 999);
    scene_free(b.s);
}
END_TEST

START_TEST(an_area_is_rolled_apart_and_has_only_those_that_the_caster_may_attack)
{
    bout b = bout_new(9, NULL);
    const entity *first = scene_npc(b.s, "dummy", FIELD(4, 0));
    const entity *second = scene_npc(b.s, "dummy", FIELD(5, 1));
    scene_npc(b.s, "bank_clerk", FIELD(4, 1));
    game_teleport(b.s->game, b.ada->body.id, FIELD(3, 0));
    game_teleport(b.s->game, b.bob->body.id, FIELD(5, 0));
    fix_damage(b.s, b.ada, 0);
    for (int cast = 0; cast < 5; cast++)
        cast_at(b.s, b.ada, "ice_burst", first);
    scene_advance(b.s, 3);
    ck_assert_uint_eq(scene_count(b.s, EVENT_ATTACK, b.ada->body.id), 2 * 5);
    ck_assert_str_ne(hits_on(b.s, first), hits_on(b.s, second));
    ck_assert(scene_count(b.s, EVENT_EFFECT_APPLIED, second->id) == 1 && !b.bob->body.in_combat);
    scene_forget(b.s);
    cast_at(b.s, b.ada, "ice_blitz", first);
    ck_assert_uint_eq(scene_count(b.s, EVENT_ATTACK, b.ada->body.id), 1);

    /* Over the edge of the wilderness. */
    game_teleport(b.s->game, b.ada->body.id, WILDS(0, -12));
    game_teleport(b.s->game, b.bob->body.id, WILDS(0, -16));
    const player *sheltered = bout_player(b.s, "sheltered", WILDS(0, -17));
    cast_at(b.s, b.ada, "ice_burst", &b.bob->body);
    ck_assert(b.bob->body.in_combat && !sheltered->body.in_combat);
    scene_free(b.s);
}
END_TEST

START_TEST(an_npcs_area_strikes_only_players)
{
    bout b =
        bout_new(1, "npcs: [{id: witch, extends: sparrer, combat: {attackType: magic, spellId: ice_burst,"
                    " combatRange: 8, effects: [{type: roll, alwaysHits: true}]}}]");
    const entity *witch = scene_npc(b.s, "witch", WILDS(0, 6));
    const entity *dummy = scene_npc(b.s, "dummy", WILDS(-1, 0));
    cast_at(b.s, b.ada, "blood_rush", witch);
    scene_until(b.s, EVENT_ATTACK, witch->id, 12);
    ck_assert(status_of(b.ada, FREEZE) && status_of(b.bob, FREEZE) && !dummy->in_combat);
    scene_free(b.s);
}
END_TEST

/* Leaves Bob with whatever the weapon gives, and forgets the blow. */
static void bite(const bout *b, const char *fang)
{
    fix_damage(b->s, b->ada, 3);
    scene_wear(b->s, b->ada, fang, 1);
    strike(b->s, b->ada, &b->bob->body);
    scene_forget(b->s);
}

START_TEST(poison_hurts_every_30_ticks_and_weakens)
{
    bout b = bout_new(1, NULL);
    bite(&b, "poison_fang");
    scene_advance(b.s, 29);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "");
    scene_advance(b.s, 1);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "2:poison");
    scene_advance(b.s, 300);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "2:poison 1:poison 1:poison 1:poison 1:poison 1:poison");
    ck_assert(!b.bob->body.affected && scene_count(b.s, EVENT_EFFECT_ENDED, b.bob->body.id) == 1);
    scene_free(b.s);
}
END_TEST

START_TEST(venom_rises_by_2_to_20_and_can_kill)
{
    bout b = bout_new(1, NULL);
    bite(&b, "venom_fang");
    for (int32_t turn = 0; turn < 10; turn++) {
        set_health(b.bob, 99);
        scene_advance(b.s, 30);
        ck_assert_int_eq(99 - b.bob->body.hp, LESSER(6 + 2 * turn, 20));
    }
    ck_assert_str_eq(scene_until(b.s, EVENT_ENTITY_DEATH, b.bob->body.id, 120)->event.death.killed_by,
                     "venom");
    scene_assert_ledger(b.s);
    scene_free(b.s);
}
END_TEST

START_TEST(antipoison_cures_poison_and_turns_venom_into_it)
{
    bout b = bout_new(1, NULL);
    bite(&b, "poison_fang");
    bite(&b, "venom_fang");
    ck_assert(!status_of(b.bob, POISON) && status_of(b.bob, VENOM)->ticks == 30 - 3);
    bite(&b, "poison_fang");
    ck_assert(!status_of(b.bob, POISON));
    scene_advance(b.s, 30);
    drink(b.s, b.bob, "antipoison_1");
    ck_assert(!status_of(b.bob, VENOM));
    scene_advance(b.s, 30);
    drink(b.s, b.bob, "antipoison_1");
    scene_advance(b.s, 100);
    ck_assert_str_eq(hits_on(b.s, &b.bob->body), "6:venom 8:poison");
    scene_free(b.s);
}
END_TEST

START_TEST(a_cure_with_ticks_keeps_poison_off)
{
    bout b = bout_new(1, "items: [{id: serum, name: S, effects: [{type: cure, ticks: 20}]}]");
    drink(b.s, b.bob, "serum");
    bite(&b, "venom_fang");
    bite(&b, "poison_fang");
    ck_assert(!status_of(b.bob, POISON) && !status_of(b.bob, VENOM));
    scene_advance(b.s, 20);
    bite(&b, "poison_fang");
    ck_assert(status_of(b.bob, POISON));
    scene_free(b.s);
}
END_TEST

START_TEST(an_npc_dies_of_poison_or_is_rid_of_it_when_it_turns_for_home)
{
    bout b = bout_new(9, "npcs: [{id: frail, extends: dummy, stats: {health: 5}, drops: [bones]}]");
    const entity *frail = scene_npc(b.s, "frail", WILDS(1, 0));
    const entity *sparrer = scene_npc(b.s, "sparrer", WILDS(-1, 0));
    fix_damage(b.s, b.ada, 3);
    scene_wear(b.s, b.ada, "venom_fang", 1);
    strike(b.s, b.ada, frail);
    strike(b.s, b.ada, sparrer);
    ck_assert(entity_status(sparrer, STATUS_VENOM));
    game_teleport(b.s->game, b.ada->body.id, HAVEN(0, 0));
    scene_until(b.s, EVENT_ENTITY_DEATH, frail->id, 30);
    ck_assert_uint_eq(as_ground_item(scene_find(b.s, KIND_ITEM, WILDS(1, 0)))->record.owner.account,
                      b.ada->account);
    ck_assert(!entity_status(sparrer, STATUS_VENOM) && sparrer->hp == sparrer->max_hp);
    scene_until(b.s, EVENT_RESPAWNED, frail->id, 30);
    ck_assert(!frail->affected);
    scene_free(b.s);
}
END_TEST

SUITE("spells", a_single_cast_takes_the_place_of_one_attack, attack_and_stop_call_off_a_cast_that_waits,
      an_accurate_ice_spell_freezes_from_the_cast_for_its_ticks, a_freeze_and_a_step_in_one_tick,
      the_frozen_can_do_all_but_step_and_follow_again_at_the_thaw,
      no_freeze_lands_while_frozen_or_for_5_ticks_after, a_frozen_npc_stands_until_the_thaw,
      a_barrage_strikes_up_to_9_in_3_by_3_tiles_and_blood_heals_for_each,
      an_area_is_rolled_apart_and_has_only_those_that_the_caster_may_attack,
      an_npcs_area_strikes_only_players, poison_hurts_every_30_ticks_and_weakens,
      venom_rises_by_2_to_20_and_can_kill, antipoison_cures_poison_and_turns_venom_into_it,
      a_cure_with_ticks_keeps_poison_off, an_npc_dies_of_poison_or_is_rid_of_it_when_it_turns_for_home)
