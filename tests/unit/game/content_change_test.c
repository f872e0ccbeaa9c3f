/* Unusual content, and content that changes under what is going on. */
#include "tests/unit/game/cast.h"
#include "tests/unit/support/stage.h"

START_TEST(a_starter_kit_can_be_worn_and_banked)
{
    scene *s = scene_new("starter: {worn: [shortbow], carried: [], banked: [[coins, 7]]}");
    player *ada = player_find(s->game, game_enter(s->game, &(player_arrival){.account = 1, .name = "ada"}));
    ck_assert(ada->body.profile.type == ATTACK_RANGED && stage_count(&ada->character.bank, "coins") == 7);
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(a_player_whose_ground_has_gone_is_moved_to_the_starter_town)
{
    scene *s = scene_new("areas: [{id: pier, name: Pier, bounds: [900, 900, 903, 903]}]");
    player *ada = scene_player(s, "ada", (tile){901, 901});
    scene_publish(s, NULL);
    ck_assert_tile(ada->body.at, s->content->starter.spawn);
    scene_free(s);
}
END_TEST

#define STALL(stock)                                                                                     \
    "{stores: [{id: stall, name: Stall, items: [{itemId: shark, price: 1, stockQuantity: " stock "}]}]," \
    " npcs: [{id: host, extends: dummy, services: {storeId: stall}}]}"

START_TEST(a_shop_stays_short_through_a_publish_but_never_has_more_than_its_stock)
{
    scene *s = scene_new(STALL("9"));
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_give(s, ada, "coins", 4);
    scene_do(s, ada, COMMAND_INTERACT, .target = scene_npc(s, "host", FIELD(1, 0))->id);
    do_item(s, ada, COMMAND_BUY, "shark", 4);
    scene_publish(s, STALL("20"));
    ck_assert_int_eq(player_shop_stock(ada, 0), 5);
    scene_publish(s, STALL("3"));
    ck_assert_int_eq(player_shop_stock(ada, 0), 3);
    scene_free(s);
}
END_TEST

START_TEST(xp_stops_at_its_cap)
{
    range r = range_new(NULL, 1);
    uint64_t cap = (uint64_t)r.s->content->rules.skills.max_xp * XP_UNITS;
    r.ada->character.xp_hundredths[SKILL_ATTACK] = cap - 1;
    attack(r.s, r.ada, r.dummy);
    scene_advance(r.s, 40);
    ck_assert_uint_eq(r.ada->character.xp_hundredths[SKILL_ATTACK], cap);
    scene_free(r.s);
}
END_TEST

/* All of its circle but its own tile is safe ground, where chance keeps putting it. */
START_TEST(an_npc_is_never_born_across_a_safe_border)
{
    scene *s = scene_new("areas: [{id: town, name: Town, bounds: [860, 860, 940, 899], safeZone: true},"
                         " {id: ledge, name: Ledge, bounds: [900, 900, 900, 900],"
                         "  mobSpawns: [{mobId: dummy, position: {x: 900, z: 900}, spawnRadius: 30}]}]");
    ck_assert_ptr_nonnull(scene_find(s, KIND_NPC, (tile){900, 900}));
    scene_free(s);
}
END_TEST

SUITE("content changes", a_starter_kit_can_be_worn_and_banked,
      a_player_whose_ground_has_gone_is_moved_to_the_starter_town,
      a_shop_stays_short_through_a_publish_but_never_has_more_than_its_stock, xp_stops_at_its_cap,
      an_npc_is_never_born_across_a_safe_border)
