/* The inventory, equipment and the ground. */
#include "tests/unit/game/cast.h"

static symbol worn(const player *p, worn_slot slot)
{
    return p->character.equipment[slot].item;
}

START_TEST(equipment_needs_its_levels)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_give(s, ada, "rune_scimitar", 1);
    scene_give(s, ada, "shrimp", 1);
    scene_level(s, ada, SKILL_ATTACK, 39);
    ck_assert_refusal(try_item(s, ada, COMMAND_EQUIP, "rune_scimitar", 0), REFUSAL_LEVEL_TOO_LOW);
    ck_assert_refusal(try_item(s, ada, COMMAND_EQUIP, "shrimp", 0), REFUSAL_NOT_WEARABLE);
    ck_assert_refusal(try_item(s, ada, COMMAND_UNEQUIP, "rune_scimitar", 0), REFUSAL_NOT_WORN);
    scene_level(s, ada, SKILL_ATTACK, 40);
    do_item(s, ada, COMMAND_EQUIP, "rune_scimitar", 0);
    ck_assert_refusal(scene_try(s, ada, COMMAND_UNEQUIP, .slot = SLOT_COUNT), REFUSAL_BAD_COMMAND);
    scene_do(s, ada, COMMAND_UNEQUIP, .slot = SLOT_WEAPON);
    ck_assert_int_eq(scene_carried(ada, "rune_scimitar"), 1);
    scene_free(s);
}
END_TEST

START_TEST(a_two_handed_weapon_excludes_a_shield)
{
    range r = range_new("bronze_sword", 1);
    scene_wear(r.s, r.ada, "bronze_kiteshield", 1);
    scene_give(r.s, r.ada, "shrimp", 27);
    scene_give(r.s, r.ada, "bronze_2h_sword", 1);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_EQUIP, "bronze_2h_sword", 0), REFUSAL_INVENTORY_FULL);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_UNEQUIP, "bronze_sword", 0), REFUSAL_INVENTORY_FULL);
    do_item(r.s, r.ada, COMMAND_EAT, "shrimp", 0);
    do_item(r.s, r.ada, COMMAND_EQUIP, "bronze_2h_sword", 0);
    ck_assert_uint_eq(worn(r.ada, SLOT_SHIELD), SYMBOL_NONE);
    ck_assert_uint_eq(r.ada->character.inventory[27].item, scene_symbol("bronze_sword"));
    do_item(r.s, r.ada, COMMAND_EQUIP, "bronze_kiteshield", 0);
    ck_assert_uint_eq(worn(r.ada, SLOT_WEAPON), SYMBOL_NONE);
    ck_assert_uint_eq(r.ada->character.inventory[0].item, scene_symbol("bronze_2h_sword"));
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(a_full_stack_is_split_or_refused_and_never_cut)
{
    range r = range_new("shortbow", 1);
    const item_amount *quiver = &r.ada->character.equipment[SLOT_ARROWS];
    scene_give(r.s, r.ada, "bronze_arrow", INT32_MAX);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_UNEQUIP, "bronze_arrow", 0), REFUSAL_STACK_FULL);
    do_item(r.s, r.ada, COMMAND_EQUIP, "bronze_arrow", 0);
    ck_assert(quiver->quantity == INT32_MAX && scene_carried(r.ada, "bronze_arrow") == 100);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_EQUIP, "bronze_arrow", 0), REFUSAL_STACK_FULL);
    scene_give(r.s, r.ada, "iron_arrow", 1);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_EQUIP, "iron_arrow", 0), REFUSAL_STACK_FULL);

    scene_give(r.s, r.ada, "coins", INT32_MAX);
    do_item(r.s, r.ada, COMMAND_DROP, "coins", 0);
    scene_give(r.s, r.ada, "coins", 7);
    const entity *heap = scene_find(r.s, KIND_ITEM, FIELD(0, 0));
    scene_do(r.s, r.ada, COMMAND_PICK_UP, .target = heap->id);
    ck_assert(scene_carried(r.ada, "coins") == INT32_MAX && as_ground_item(heap)->record.stack.quantity == 7);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_PICK_UP, .target = heap->id), REFUSAL_STACK_FULL);
    scene_assert_ledger(r.s);
    kill_player(r.s, r.ada);
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(a_gift_overflows_into_the_bank_and_the_claims)
{
    range r = range_new(NULL, 1);
    entity_id id = r.ada->body.id;
    ck_assert_refusal(game_give(r.s->game, id, scene_symbol("coins"), INT32_MAX + 1LL), REFUSAL_BAD_QUANTITY);
    ck_assert_refusal(game_give(r.s->game, id, scene_symbol("coins"), 0), REFUSAL_BAD_QUANTITY);
    ck_assert_refusal(game_give(r.s->game, id, scene_symbol("goblin"), 1), REFUSAL_UNKNOWN_ITEM);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_CLAIM), REFUSAL_NO_CLAIMS);
    for (int i = 0; i < 4; i++)
        scene_give(r.s, r.ada, "coins", INT32_MAX);
    ck_assert(r.ada->character.bank.count == 1 && r.ada->character.claims.count == 2);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_CLAIM), REFUSAL_STACK_FULL);
    do_item(r.s, r.ada, COMMAND_DROP, "coins", 0);
    scene_do(r.s, r.ada, COMMAND_CLAIM);
    ck_assert(scene_carried(r.ada, "coins") == INT32_MAX && r.ada->character.claims.count == 1);
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(slots_swap)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "shrimp", 1);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_SWAP_SLOTS, .slots = {0, 28}), REFUSAL_BAD_COMMAND);
    scene_do(r.s, r.ada, COMMAND_SWAP_SLOTS, .slots = {0, 27});
    ck_assert_int_eq(inventory_find(r.ada, scene_symbol("shrimp")), 27);
    scene_free(r.s);
}
END_TEST

START_TEST(what_a_player_drops_lasts_200_ticks)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "shrimp", 3);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_DROP, "shrimp", 4), REFUSAL_NOT_ENOUGH);
    do_item(r.s, r.ada, COMMAND_DROP, "shrimp", 0);
    ck_assert_int_eq(scene_carried(r.ada, "shrimp"), 2);
    scene_advance(r.s, 200);
    entity_id id = scene_find(r.s, KIND_ITEM, FIELD(0, 0))->id;
    scene_assert_ledger(r.s);
    ck_assert_ptr_null(game_entity(r.s->game, id));
    ck_assert(r.s->out->ground_items.count == 1 && r.s->out->ground_items.items[0]->stack.quantity == 0);
    ck_assert_int_eq(r.s->out->ledger.items[0].reason, LEDGER_EXPIRED);
    scene_free(r.s);
}
END_TEST

START_TEST(an_npcs_drop_is_its_killers_for_100_ticks)
{
    range r = range_new(NULL, 1);
    player *bob = scene_player(r.s, "bob", FIELD(0, 1));
    ground_create_drop(r.s->game, FIELD(0, 0), (item_amount){scene_symbol("bones"), 1}, r.ada);
    const entity *bones = scene_find(r.s, KIND_ITEM, FIELD(0, 0));
    ck_assert_uint_eq(as_ground_item(bones)->record.expires_tick, 301);
    scene_advance(r.s, 99);
    ck_assert_refusal(scene_try(r.s, bob, COMMAND_PICK_UP, .target = bones->id), REFUSAL_NOT_YOURS);
    scene_advance(r.s, 1);
    scene_do(r.s, bob, COMMAND_PICK_UP, .target = bones->id);
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(of_two_who_take_one_item_in_one_tick_one_gets_it)
{
    for (int32_t distance = 1; distance <= 4; distance += 3) {
        scene *s = scene_new(NULL);
        player *ada = scene_player(s, "ada", FIELD(distance, 0));
        player *bob = scene_player(s, "bob", FIELD(-distance, 0));
        ground_create_drop(s->game, FIELD(0, 0), (item_amount){scene_symbol("shark"), 1}, NULL);
        entity_id shark = scene_find(s, KIND_ITEM, FIELD(0, 0))->id;
        scene_do(s, ada, COMMAND_PICK_UP, .target = shark);
        refusal second = scene_try(s, bob, COMMAND_PICK_UP, .target = shark);
        if (distance > 1)
            second = scene_until(s, EVENT_NOTICE, bob->body.id, 3)->event.notice;
        ck_assert_refusal(second, REFUSAL_UNKNOWN_TARGET);
        ck_assert(scene_carried(ada, "shark") == 1 && scene_carried(bob, "shark") == 0);
        scene_assert_ledger(s);
        scene_free(s);
    }
}
END_TEST

START_TEST(an_item_that_cannot_be_reached_is_given_up)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    grid_fence(s->game->grid, rect_of_tile(FIELD(4, 0)));
    ground_create_drop(s->game, FIELD(4, 0), (item_amount){scene_symbol("shark"), 1}, NULL);
    scene_do(s, ada, COMMAND_PICK_UP, .target = scene_find(s, KIND_ITEM, FIELD(4, 0))->id);
    ck_assert_refusal(scene_until(s, EVENT_NOTICE, ada->body.id, 10)->event.notice, REFUSAL_OUT_OF_REACH);
    scene_free(s);
}
END_TEST

START_TEST(a_zone_holds_only_so_many_dropped_items)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "coins", 5000);
    for (int i = 0; i < GAME_ZONE_ITEMS_MAX; i++)
        do_item(r.s, r.ada, COMMAND_DROP, "coins", 1);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_DROP, "coins", 1), REFUSAL_GROUND_FULL);
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(the_world_holds_only_so_many_dropped_items)
{
    range r = range_new(NULL, 1);
    ground_record record = {.stack = {scene_symbol("coins"), 1}, .expires_tick = 100};
    for (int i = 1; i < GAME_GROUND_ITEMS_MAX; i++)
        game_restore_ground_item(r.s->game, &record);
    scene_give(r.s, r.ada, "coins", 2);
    do_item(r.s, r.ada, COMMAND_DROP, "coins", 1);
    ck_assert_refusal(try_item(r.s, r.ada, COMMAND_DROP, "coins", 1), REFUSAL_GROUND_FULL);
    scene_free(r.s);
}
END_TEST

START_TEST(the_id_of_what_has_gone_finds_nothing)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "coins", 1);
    entity_id ids[3000];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        do_item(r.s, r.ada, COMMAND_DROP, "coins", 0);
        ids[i] = scene_find(r.s, KIND_ITEM, FIELD(0, 0))->id;
        for (size_t k = 0; k < i; k++)
            if (game_entity(r.s->game, ids[k]))
                ck_abort_msg("id %u came back", ids[k]);
        scene_do(r.s, r.ada, COMMAND_PICK_UP, .target = ids[i]);
        scene_advance(r.s, 1);
    }
    ck_assert_uint_gt(ids[COUNT_OF(ids) - 1], ENTITY_SLOT_MASK);
    scene_free(r.s);
}
END_TEST

SUITE("items", equipment_needs_its_levels, a_two_handed_weapon_excludes_a_shield,
      a_full_stack_is_split_or_refused_and_never_cut, a_gift_overflows_into_the_bank_and_the_claims,
      slots_swap, what_a_player_drops_lasts_200_ticks, an_npcs_drop_is_its_killers_for_100_ticks,
      of_two_who_take_one_item_in_one_tick_one_gets_it, an_item_that_cannot_be_reached_is_given_up,
      a_zone_holds_only_so_many_dropped_items, the_world_holds_only_so_many_dropped_items,
      the_id_of_what_has_gone_finds_nothing)
