/* What a rule checked when something began still holds after a publish, a login or a change of level. */
#include "tests/unit/game/cast.h"
#include "tests/unit/support/stage.h"

static const char TWO_HANDED[] = "items: [{id: rune_sword, extends: rune_2h_sword}]";

static symbol worn(const player *p, worn_slot slot)
{
    return p->character.equipment[slot].item;
}

static range with_sword_and_shield(void)
{
    range r = range_new("rune_sword", 1);
    scene_wear(r.s, r.ada, "bronze_kiteshield", 1);
    scene_advance(r.s, 1);
    return r;
}

START_TEST(a_shield_comes_off_into_the_inventory_or_else_the_bank)
{
    for (int is_full = 0; is_full < 2; is_full++) {
        range r = with_sword_and_shield();
        int32_t shielded = r.ada->body.profile.defense_rolls[BONUS_SLASH];
        scene_give(r.s, r.ada, "shark", is_full ? 28 : 27);
        scene_advance(r.s, 1);
        scene_publish(r.s, TWO_HANDED);
        ck_assert(worn(r.ada, SLOT_WEAPON) && !worn(r.ada, SLOT_SHIELD));
        ck_assert_int_eq(scene_carried(r.ada, "bronze_kiteshield"), !is_full);
        ck_assert_int_eq(stage_count(&r.ada->character.bank, "bronze_kiteshield"), is_full);
        ck_assert_int_lt(r.ada->body.profile.defense_rolls[BONUS_SLASH], shielded);
        scene_assert_ledger(r.s);
        ck_assert_ptr_nonnull(save_of(r.s, r.ada));
        ck_assert_refusal(scene_last(r.s, EVENT_NOTICE, r.ada->body.id)->event.notice, REFUSAL_NOT_WEARABLE);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(so_it_does_at_a_login)
{
    range r = with_sword_and_shield();
    scene *later = scene_new(TWO_HANDED);
    player_arrival arrival = {.account = 1, .name = "ada", .character = &r.ada->character};
    player *ada = player_find(later->game, game_enter(later->game, &arrival));
    scene_advance(later, 1);
    ck_assert(!worn(ada, SLOT_SHIELD) && scene_carried(ada, "bronze_kiteshield") == 1 && save_of(later, ada));
    scene_free(later);
    scene_free(r.s);
}
END_TEST

START_TEST(gear_comes_off_for_another_slot_or_a_higher_level)
{
    static const char *const CHANGES[] = {
        "items: [{id: rune_sword, name: Hat, equipSlot: helmet}]",
        "items: [{id: rune_sword, extends: rune_2h_sword, requirements: {skills: {attack: 51}}}]", NULL};
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        range r = with_sword_and_shield();
        if (CHANGES[i])
            scene_publish(r.s, CHANGES[i]);
        else
            scene_level(r.s, r.ada, SKILL_ATTACK, 1);
        ck_assert_msg(!worn(r.ada, SLOT_WEAPON) && worn(r.ada, SLOT_SHIELD), "change %zu", i);
        ck_assert_int_eq(scene_carried(r.ada, "rune_sword"), 1);
        scene_assert_ledger(r.s);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(a_spell_above_ones_level_is_no_longer_autocast)
{
    range r = range_new(NULL, 1);
    scene_do(r.s, r.ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("fire_bolt"));
    scene_level(r.s, r.ada, SKILL_MAGIC, 35);
    ck_assert(r.ada->body.profile.type == ATTACK_MAGIC);
    scene_level(r.s, r.ada, SKILL_MAGIC, 34);
    ck_assert(r.ada->body.profile.type == ATTACK_MELEE && !r.ada->character.autocast);
    scene_free(r.s);
}
END_TEST

START_TEST(slots_hold_only_what_they_now_can)
{
    range r = range_new(NULL, 1);
    scene_wear(r.s, r.ada, "steel_arrow", 100);
    scene_give(r.s, r.ada, "water_rune", 5);
    scene_give(r.s, r.ada, "shark", 1);
    scene_do(r.s, r.ada, COMMAND_SWAP_SLOTS, .slots = {1, 27});
    scene_publish(r.s, "{kitSets: [{id: pvp, remove: true}],"
                       " rules: {items: {inventorySlots: 20}}, items: [{id: water_rune, name: Water},"
                       " {id: steel_arrow, extends: iron_arrow, stackable: false}]}");
    for (int slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        ck_assert_int_eq(r.ada->character.inventory[slot].quantity, slot < 20);
    ck_assert(scene_carried(r.ada, "water_rune") == 5 && scene_carried(r.ada, "shark") == 1);
    ck_assert_int_eq(r.ada->character.equipment[SLOT_ARROWS].quantity, 1);
    ck_assert_int_eq(stage_count(&r.ada->character.bank, "steel_arrow"), 85);
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(a_window_closes_when_its_npc_no_longer_offers_it)
{
    static const struct {
        const char *npc;
        interact_option option;
    } WINDOWS[] = {{"bank_clerk", OPTION_BANK}, {"shopkeeper", OPTION_SHOP}};
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        region memory = {0};
        const char *before = region_printf(&memory, "npcs: [{id: host, extends: %s}]", WINDOWS[i].npc);
        scene *s = scene_new(before);
        player *ada = scene_player(s, "ada", FIELD(0, 0));
        scene_do(s, ada, COMMAND_INTERACT, .target = scene_npc(s, "host", FIELD(1, 0))->id,
                 .option = WINDOWS[i].option);
        scene_advance(s, 1);
        scene_publish(s, before);
        ck_assert(ada->window.kind != WINDOW_NONE);
        scene_publish(s, "npcs: [{id: host, extends: dummy}]");
        ck_assert(ada->window.kind == WINDOW_NONE);
        scene_free(s);
        region_free(&memory);
    }
}
END_TEST

/* Its fight goes on with the old content, and takes arrows from the character until the end. */
START_TEST(a_player_who_is_away_is_reviewed_when_it_comes_back)
{
    stage *t = stage_new(NULL);
    scene_wear(t->scene, t->ada, "shortbow", 1);
    scene_wear(t->scene, t->ada, "iron_arrow", 500);
    stage_staked(t, DUEL_PHASE_FIGHTING);
    scene_give(t->scene, t->ada, "bones", 27);
    scene_publish(t->scene, "items: [{id: iron_arrow, name: Splinter, stackable: true}]");
    stage_fight_out(t, t->ada);
    int32_t left = t->ada->character.equipment[SLOT_ARROWS].quantity;
    ck_assert(left > 0 && left < 500);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    ck_assert(!worn(t->ada, SLOT_ARROWS));
    ck_assert_int_eq(stage_count(&t->ada->character.bank, "iron_arrow"), left);
    stage_free(t);
}
END_TEST

SUITE("review", a_shield_comes_off_into_the_inventory_or_else_the_bank, so_it_does_at_a_login,
      gear_comes_off_for_another_slot_or_a_higher_level, a_spell_above_ones_level_is_no_longer_autocast,
      slots_hold_only_what_they_now_can, a_window_closes_when_its_npc_no_longer_offers_it,
      a_player_who_is_away_is_reviewed_when_it_comes_back)
