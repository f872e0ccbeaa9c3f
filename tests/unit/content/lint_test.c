/* Content that loads, but would not do what it seems to say, gets a note with the cause. */
#include "tests/unit/content/workshop.h"

#include <stdio.h>

static const struct {
    const char *path, *text, *note;
} DOUBTFUL[] = {
    {"npcs.yaml", "[{id: a, name: A, combat: {poisonous: true}}]",
     "NPC a: combat.poisonous: has no effect; write combat.effects: [{type: poison"},
    {"npcs.yaml", "[{id: a, name: A, drops: {rareDropTable: true}}]",
     "NPC a: drops.rareDropTable: has no effect"},
    {"items.yaml", "- id: a\n  name: A\n  color: #ff0000",
     "item a: color: has no value, and # starts a comment"},
    {"npcs.yaml", "[{id: a, name: A, behavior: {flees: true}}]", "NPC a: behavior: has no effect"},
    {"npcs.yaml", "[{id: a, name: A, faction: x, movement: {speed: 3}}]",
     "no effect in this game: faction, speed"},
    {"npcs.yaml", "[{id: a, name: A, services: [teleport]}]",
     "NPC a: services: teleport has no effect; give a"},
    {"npcs.yaml", "[{id: a, name: A, services: [bank, quest]}]", "services: quest has no effect"},
    {"npcs.yaml", "[{id: a, name: A, combat: {spellId: wind_strike}}]",
     "spellId: has no effect without attackType"},
    {"npcs.yaml", "[{id: a, name: A, combat: {arrowId: iron_arrow}}]",
     "arrowId: has no effect without attackType"},
    {"npcs.yaml", "- id: a\n  name: A\n  drops: [[coins, 1, 2,500]]",
     "line 3: [coins, 1, 2,500]: a comma between"},
    {"npcs.json", "[{\"id\": \"a\", \"name\": \"[a, 1,0]\", \"drops\": [[\"coins\", 0,5]]}]",
     "note: mod/npcs.json: line 1: [\"coins\", 0,5]: a comma between"},
    {"npcs.yaml", "[{id: a, name: A, drops: [[coins, 0, 5]]}]", "NPC a: drops: coins never drops"},
    {"npcs.yaml", "[{id: a, name: A, drops: [[coins, 1/5000000]]}]", "NPC a: drops: coins never drops"},
    {"npcs.yaml", "[{id: a, name: A, category: boss.}]", "category: only boss has an effect"},
    {"stores.yaml", "[{id: s, name: S, items: [[shark, 1,200]]}]", "[shark, 1,200]: a comma between"},
    {"stores.yaml", "[{id: s, name: S, items: [{item: shark, restockTicks: 1, restockTime: 9000}]}]",
     "the restockTicks of shark have no effect"},
    {"items.yaml", "[{id: a, name: A, equipSlot: ring, bonuses: {magicDamage: 50}}]",
     "item a: bonuses.magicDamage: has no effect; write magicDamagePct"},
    {"items.yaml", "[{id: a, name: A, weaponType: axe, requirements: {level: 60}}]",
     "requirements.level: has no effect; name the skill, as in requirements: {skills: {attack: 60}}"},
    {"items.yaml", "[{id: a, name: A, weaponType: staff, attackType: magic, attackRange: 10}]",
     "item a: attackType: magic has no effect, nor has the attackRange beside it: without a spell it is a "
     "melee"},
    {"items.yaml", "[{id: a, name: A, weaponType: bow, attackRange: 14}]",
     "attackRange: is 10 in play, not 14"},
    {"items.yaml", "[{id: a, name: A, attackSpeed: 3}]",
     "attackSpeed: has no effect, since the item is no weapon"},
    {"items.yaml", "[{id: a, name: A, bonuses: {strength: 3}}]", "bonuses: have no effect"},
    {"items.yaml", "[{id: a, name: A, equipSlot: legs, tier: runite}]", "tier-requirements has no runite"},
    {"items.yaml", "[{id: a, name: A, healAmount: 500}]", "healAmount: is 99 in play"},
    {"prayers.yaml", "[{id: a, name: A, drainEffect: 1, conflicts: [thik_skin]}]",
     "have no effect: thik_skin"},
    {"world-areas.yaml", "[{id: duel_grounds, remove: true}]", "lobby: is an island: fighters who arrive at"},
    {"duel-arenas.yaml", "hospital: {center: [700, 700]}", "hospital: is an island: fighters who arrive at"},
    {"world-areas.yaml", "[{id: far, name: Far, bounds: [700, 700, 705, 705]}]", "area far: is an island"},
    {"maps/far.yaml", "bounds: [700, 700, 705, 705]", "map far: is an island"},
    {"dialogue/", "", "mod/dialogue/: skipped: not a name that content uses"},
    {"npcs.csv", "", "mod/npcs.csv: skipped: expected a name that ends in .json"},
    {"cave.tmx", "", "Tiled maps go in maps/"},
    {"eliza.character.json", "", "ElizaOS characters go in agents/"},
};

START_TEST(each_useless_key_has_its_note)
{
    for (size_t i = 0; i < COUNT_OF(DOUBTFUL); i++) {
        with_files(DOUBTFUL[i].path, DOUBTFUL[i].text, NULL);
        assert_has(last_notes(), DOUBTFUL[i].note);
    }
}
END_TEST

START_TEST(what_means_what_it_says_has_none)
{
    with_files("npcs.yaml",
               "# [coins, 1,000]\n[{id: a, name: A, combat: {poisonous: false}, drops: [[coins,1,2,500], "
               "[bones, 1]]}]",
               "items.yaml",
               "[{id: b, name: B, weaponType: axe, requirements: {level: 5, skills: {attack: 5}}}]",
               "world-areas.yaml",
               "[{id: far, name: Far, bounds: [700,700, 705,705], mobSpawns: [[a, [701,701], 2]],"
               "  portals: [[ladder, [703, 703], [5, 20], true]]}]",
               NULL);
    ck_assert_str_eq(last_notes(), "");
}
END_TEST

START_TEST(a_note_changes_no_meaning)
{
    const content *c =
        with_files("npcs.yaml", "[{id: a, name: A, combat: {poisonous: true}, drops: [[coins, 1, 2,500]]}]",
                   "items.yaml",
                   "[{id: b, name: B, attackType: magic, equipSlot: weapon, attackRange: 10, requirements: "
                   "{level: 60}}]",
                   NULL);
    const content *plain =
        with_files("npcs.yaml", "[{id: a, name: A, drops: [[coins, 1, 2, 500]]}]", "items.yaml",
                   "[{id: b, name: B, weaponType: staff, requirements: {}}]", NULL);
    ck_assert_mem_eq(c->hash, plain->hash, CONTENT_HASH_BYTES);
}
END_TEST

START_TEST(a_chance_may_be_a_fraction_or_a_percentage)
{
    const content *c = overlaid(
        "npcs: [{id: a, name: A, drops: [[coins, 1/128], [bones, 1 in 4], [shrimp, 2.5%], [trout, 3 / 3]]}]");
    const int32_t wanted[] = {7813, 250000, 25000, CHANCE_CERTAIN};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_int_eq(content_npc(c, id_of("a"))->drops.items[i].chance, wanted[i]);
    assert_round_trip(c);
    static const char *const BAD[] = {"1/0", "3/2", "-1/2", "1/-2", "1/2/3", "1/", "101%", "1/nan", "1/inf"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        char text[100];
        snprintf(text, sizeof text, "npcs: [{id: a, name: A, drops: [[coins, '%s']]}]", BAD[i]);
        assert_has(faults_of(text), "or a share such as 1/128");
    }
}
END_TEST

START_TEST(the_later_manifests_spellings_have_their_meaning)
{
    const content *c = with_files(
        "items.yaml",
        "[{id: a, name: A, equipSlot: 2H, weaponType: mace}, {id: b, name: B, weaponType: staff, "
        "providesInfiniteRunes: [air_rune]}]",
        "duel-arenas.yaml",
        "{schemaVersion: 2, arenas: [{arenaId: 9, bounds: {minX: 340, maxX: 360, minZ: 394, maxZ: 419}}]}",
        NULL);
    ck_assert_str_eq(last_notes(), "");
    ck_assert(content_weapon(c, id_of("a"))->two_handed);
    ck_assert_uint_eq(content_weapon(c, id_of("b"))->supplies.items[0], id_of("air_rune"));
    ck_assert_mem_eq(&content_arena(c, 9)->floor, (&(rect){340, 394, 359, 418}), sizeof(rect));
    assert_round_trip(c);
}
END_TEST

SUITE("lint", each_useless_key_has_its_note, what_means_what_it_says_has_none, a_note_changes_no_meaning,
      a_chance_may_be_a_fraction_or_a_percentage, the_later_manifests_spellings_have_their_meaning)
