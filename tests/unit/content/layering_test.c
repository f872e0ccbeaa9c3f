#include "tests/unit/content/workshop.h"

START_TEST(an_entry_replaces_the_earlier_one_whole)
{
    const content *c = overlaid("items: [{id: bronze_sword, name: Stick}]");
    ck_assert_str_eq(content_item(c, id_of("bronze_sword"))->name, "Stick");
    ck_assert_int_eq(content_item(c, id_of("bronze_sword"))->slot, SLOT_NONE);
    ck_assert_int_eq(content_item(shipped(), id_of("bronze_sword"))->slot, SLOT_WEAPON);
}
END_TEST

START_TEST(extending_changes_only_what_is_given)
{
    const content *c =
        overlaid("npcs: [{id: goblin, extends: goblin, stats: {health: 99}, combat: {aggressive: no}},"
                 "       {id: pup, extends: wolf, combat: {aggressive: false, respawnTime: 6001}}]");
    const npc_definition *goblin = content_npc(c, id_of("goblin"));
    ck_assert_int_eq(goblin->levels[SKILL_CONSTITUTION], 99);
    ck_assert_int_eq(goblin->level, 2);
    ck_assert_int_eq(goblin->leash_range, 12);
    ck_assert_int_eq(goblin->aggression, AGGRESSION_PASSIVE);
    ck_assert_int_eq(content_npc(c, id_of("pup"))->aggression, AGGRESSION_PASSIVE);
    ck_assert_int_eq(content_npc(c, id_of("pup"))->respawn_ticks, 11);
}
END_TEST

START_TEST(a_change_wins_over_another_spelling_in_its_base)
{
    const content *c = overlaid("npcs: [{id: a, name: A, combat: {aggressive: false, respawnTime: 6000}, "
                                "movement: {type: stationary}},"
                                " {id: b, extends: a, combat: {aggression: always_aggressive, respawnTicks: "
                                "3}, movement: {wanderRadius: 2}}]");
    const npc_definition *b = content_npc(c, id_of("b"));
    ck_assert_int_eq(b->aggression, AGGRESSION_ALWAYS);
    ck_assert_int_eq(b->respawn_ticks, 3);
    ck_assert_int_eq(b->wander_radius, 2);
}
END_TEST

START_TEST(a_dropped_item_becomes_a_harmless_stand_in)
{
    const content *c =
        overlaid("items: [{id: iron_halberd, remove: true}]\nstores: [{id: armory, name: Empty}]");
    symbol halberd = id_of("iron_halberd");
    ck_assert(!content_has_item(c, halberd));
    ck_assert_ptr_eq(content_item(c, halberd), &c->unknown_item);
    ck_assert_int_eq(content_item(c, halberd)->value, 0);
    ck_assert_ptr_eq(content_weapon(c, halberd), &c->bare_hands.weapon);
    ck_assert_ptr_eq(content_item(c, UINT16_MAX), &c->unknown_item);
    ck_assert_ptr_null(content_npc(c, SYMBOL_NONE));
}
END_TEST

START_TEST(rules_change_figure_by_figure_and_reach_defaults)
{
    const content *c = with_files(
        "rules.yml", "ruleSet: OSRS\nnpcs: {respawnTicks: 3}\nweapons: {scimitar: {attackSpeed: 2}}", NULL);
    ck_assert_int_eq(c->rules.rolls.player_min_hit, 1);
    ck_assert_int_eq(c->rules.npcs.leash_range, 42);
    ck_assert_int_eq(content_npc(c, id_of("goblin"))->respawn_ticks, 3);
    ck_assert_int_eq(content_weapon(c, id_of("rune_scimitar"))->speed_ticks, 2);
    ck_assert_int_eq(content_weapon(c, id_of("rune_longsword"))->speed_ticks, 4);
}
END_TEST

START_TEST(spelling_order_and_format_make_no_difference)
{
    const content *plain = with_files(
        "items/a.json",
        "[{\"id\":\"cap\",\"name\":\"Cap\",\"equipSlot\":\"helmet\",\"value\":5,\"bonuses\":{"
        "\"defenseMagic\":2,\"defenseStab\":1},\"requirements\":{\"skills\":{\"constitution\":12}}}]",
        NULL);
    const content *untidy =
        with_files("Items.YAML",
                   "$schema: x\nITEMS:\n  CAP:\n    _note: hi\n    Requirements: {skills: {Hitpoints: 12, "
                   "mining: 3}}\n    bonuses: {DEFENCE_STAB: 1, magicDefense: 2}\n    value: 5.0\n    "
                   "equip-slot: HEAD\n    modelPath: null\n    NAME: |\n      Cap\n",
                   NULL);
    ck_assert_mem_eq(plain->hash, untidy->hash, CONTENT_HASH_BYTES);
    ck_assert(memcmp(plain->hash, shipped()->hash, CONTENT_HASH_BYTES) != 0);
}
END_TEST

START_TEST(a_missing_bonus_falls_back_to_the_plain_one)
{
    const content *c = overlaid("items: [{id: odd, name: Odd, weaponType: spear, tier: rune, bonuses: "
                                "{attack: 9, attackCrush: 0, defense: 4, defenseSlash: -1, ranged: 2}}]");
    const item_definition *odd = content_item(c, id_of("odd"));
    const bonus_set wanted = {.attack = {9, 9, 0, 2, 0}, .defense = {4, -1, 4, 4, 0}};
    ck_assert_mem_eq(&odd->bonuses, &wanted, sizeof wanted);
    ck_assert_int_eq(odd->slot, SLOT_WEAPON);
    ck_assert_int_eq(odd->weapon.bonus, BONUS_STAB);
    ck_assert_int_eq(odd->weapon.aggro_modifier_pct, 100);
    ck_assert_int_eq(odd->requirements[SKILL_ATTACK], 40);
    ck_assert_int_eq(odd->requirements[SKILL_DEFENSE], 0);
}
END_TEST

START_TEST(npc_ranges_have_their_defaults)
{
    const content *c = overlaid("npcs: [{id: a, name: A, levelRange: [2, 6]}, {id: b, name: B, combat: "
                                "{aggression: always_aggressive, leashRange: 0}},"
                                "       {id: c, name: C, category: BOSS, combat: {leashRange: 0}}]");
    const npc_definition *a = content_npc(c, id_of("a"));
    ck_assert(a->attackable && a->retaliates);
    const int32_t found[] = {a->level,
                             a->aggro_range,
                             a->leash_range,
                             a->speed_ticks,
                             a->reach,
                             a->respawn_ticks,
                             a->wander_radius,
                             a->size,
                             content_npc(c, id_of("b"))->aggro_range,
                             content_npc(c, id_of("b"))->leash_range,
                             content_npc(c, id_of("c"))->aggro_range,
                             content_npc(c, id_of("c"))->leash_range};
    const int32_t wanted[] = {4, 4, 42, 4, 1, 25, 5, 1, 6, 12, 8, 16};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_int_eq(found[i], wanted[i]);
    assert_round_trip(c);
}
END_TEST

START_TEST(a_footprint_follows_its_model)
{
    const content *c =
        with_files("model-bounds.json",
                   "{\"models\":[{\"id\":\"x\",\"assetPath\":\"asset://"
                   "kiln.glb\",\"dimensions\":{\"x\":1.51,\"y\":9,\"z\":0.2}}]}",
                   "stations.yaml", "[{type: kiln, name: Kiln, model: 'asset://kiln.glb', modelScale: 1.5}]",
                   "world-areas.yaml",
                   "[{id: yard, name: Yard, bounds: [500, 500, 519.5, 519], stations: [{type: kiln, "
                   "position: {x: 510.7, y: 3, z: 510}}]}]",
                   NULL);
    rect_each (t, ((rect){508, 509, 511, 511}))
        ck_assert(grid_is_walkable(c->grid, t) == !(t.z == 510 && (t.x == 509 || t.x == 510)));
    ck_assert(!grid_is_walkable(c->grid, (tile){520, 510}));
    assert_round_trip(c);
}
END_TEST

START_TEST(a_loadout_adds_to_its_role_and_set)
{
    const content *c =
        overlaid("kitSets: [{id: s, name: S, levels: 30, carried: [[trout, 2]], roles: [{id: r, levels: "
                 "{ranged: 40}, worn: [cape],"
                 " loadouts: [{id: k, worn: [longbow, [iron_arrow, 9]], carried: [iron_dagger]}]}]}]");
    const kit_definition *kit = content_kit_set(c, id_of("s"))->roles.items[0].kits.items;
    ck_assert_int_eq(kit->levels[SKILL_RANGED], 40);
    ck_assert_int_eq(kit->levels[SKILL_MAGIC], 30);
    ck_assert_uint_eq(kit->worn.count, 3);
    ck_assert_uint_eq(kit->carried.count, 2);
    ck_assert_int_eq(kit->style, STYLE_ACCURATE);
    assert_round_trip(c);
}
END_TEST

SUITE("layering", a_change_wins_over_another_spelling_in_its_base, an_entry_replaces_the_earlier_one_whole,
      extending_changes_only_what_is_given, a_dropped_item_becomes_a_harmless_stand_in,
      rules_change_figure_by_figure_and_reach_defaults, spelling_order_and_format_make_no_difference,
      a_missing_bonus_falls_back_to_the_plain_one, npc_ranges_have_their_defaults,
      a_footprint_follows_its_model, a_loadout_adds_to_its_role_and_set)
