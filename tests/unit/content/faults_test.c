#include "tests/unit/content/workshop.h"

#include "base/file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(every_fault_is_reported_at_once_and_only_once)
{
    ck_assert_str_eq(
        faults_of_files(
            "items/new.json",
            "[{\"id\": \"pike\", \"name\": \"Pike\", \"weaponType\": \"halbred\", \"value\": -1}, {\"id\": "
            "\"hat\", \"nmae\": \"Hat\"}]",
            "npcs.yaml",
            "- {id: imp, stats: {health: lots}, combat: {attackType: magic}, drops: {rare: [[lobstr, 0.5]]}}",
            "prayers.yaml", "prayers: [{id: a", NULL),
        "mod/items/new.json: item pike: weaponType: expected one of unarmed, dagger, sword, longsword, "
        "scimitar, mace, axe, two_hand_sword, spear, halberd, bow, crossbow, staff, wand, but found "
        "\"halbred\"; did you mean \"halberd\"?\n"
        "mod/items/new.json: item pike: value: expected a whole number from 0 to 2147483647, but found -1\n"
        "mod/items/new.json: item hat: nmae: unknown key; did you mean \"name\"?\n"
        "mod/npcs.yaml: NPC imp: stats.health: expected a whole number from 1 to 30000, but found \"lots\"\n"
        "mod/prayers.yaml: line 2, column 1: not valid YAML: did not find expected ',' or '}' while parsing "
        "a flow mapping\n"
        "mod/npcs.yaml: NPC imp: name: missing; expected text of 1 to 64 characters, without control "
        "characters\n"
        "mod/npcs.yaml: NPC imp: drops.rare[0].itemId: no item has the id \"lobstr\"; did you mean "
        "\"lobster\"?\n"
        "mod/npcs.yaml: NPC imp: combat.spellId: missing; a magic NPC needs a spell\n");
}
END_TEST

#define YARD "areas: [{id: y, name: Y, bounds: [500, 500, 520, 520], "
#define KIT "kitSets: [{id: s, name: S, roles: [{id: r, "

static const struct {
    const char *text, *fault;
} CASES[] = {
    {"itmes: []", "itmes: unknown key; did you mean \"items\"?"},
    {"[1]", "expected an object of sections"},
    {"items: 3", "expected a list of entries"},
    {"items: [3]", "item number 1: expected an object with id, name"},
    {"items: [{name: A}]", "id: missing"},
    {"items: [{id: a b, name: A}]", "expected an id"},
    {"items: [{id: a, name: A}, {id: A, name: B}]", "only once"},
    {"items: [{id: a, name: \"\\e[2J\"}]", "without control characters, but found \"?[2J\""},
    {"items: [{id: a, name: A, value: 1.5}]", "expected a whole number"},
    {"items: [{id: a, name: A, bonuses: {defense: 1, defence: 2}}]", "given twice"},
    {"items: [{id: a, extends: shrimps}]",
     "no earlier item has the id \"shrimps\"; did you mean \"shrimp\"?"},
    {"npcs: [{id: a, name: A, health: 5}]", "health: unknown key; it belongs under stats"},
    {"npcs: [{id: a, name: A, stats: {aggroRange: 5}}]", "unknown key; it belongs under combat"},
    {"npcs: [{id: a, name: A, combat: {drops: [bones]}}]", "it belongs beside combat, not under it"},
    {"npcs: [{id: a, name: A, drops: [{item: bones, size: 1}]}]", "size: unknown key; start it with '_'"},
    {"items: [{id: a, name: A, value: 1,000}]", "000: unknown key; a comma inside { } ends a value"},
    {"items:\n- name: Sword: of doom", "quote text that has a colon"},
    {"items: [{id: a, remove: true}]", "no earlier item"},
    {"items: [{id: shark, remove: true}]", "no item has the id \"shark\""},
    {"items: [{id: coins, name: Coins}]", "since it is the currency"},
    {"items: [{id: a, extends: shortbow, minRange: 8}]", "expected at most its attackRange, 7"},
    {"items: [{id: a, extends: shortbow, styles: [aggressive]}]", "ranged weapons lack"},
    {"items: [{id: a, extends: staff, defaultStyle: controlled}]", "not among its styles"},
    {"spells: [{id: a, extends: wind_strike, runes: [air_rune, air_rune]}]", "lists air_rune twice"},
    {"npcs: [{id: a, name: A, size: 6}]", "from 1 to 5"},
    {"npcs: [{id: a, name: A, combat: {attackType: ranged, arrowId: coins}}]", "expected ammunition"},
    {"npcs: [{id: a, name: A, combat: {aggression: level_gated}}]", "maxLevel: missing"},
    {"npcs: [{id: a, name: A, drops: [[coins, 1, 5, 4]]}]", "below its minQuantity"},
    {"npcs: [{id: a, name: A, dialogue: {nodes: [{id: hello, text: x, responses: [[y, helo]]}]}}]",
     "dialogue.nodes[0].responses[0].nextNodeId: no node has the id \"helo\"; did you mean \"hello\"?"},
    {"agents: [{id: a, name: PIP}]", "has the same name"},
    {"agents: [{id: a, name: <b>}]", "agent a: name: "},
    {"rules: {talk: {ambientMinTicks: 30}}", "ambientMaxTicks: expected at least 30"},
    {"rules: {skills: {maxXp: 100}}", "level 3 does not"},
    {"rules: {tickMs: 0}", "from 1 to 60000"},
    {"resources: [{id: bank, name: B}]", "a station has the same id"},
    {"starter: {spawn: [5000, 0]}", "nobody can stand at (5000, 0)"},
    {"starter: {spawn: [0, -68]}", "inside an arena"},
    {"starter: {spawn: [0, 10001]}", "from -10000 to 10000"},
    {"starter: {carried: [[shrimp, 29]]}", "needs 29 slots, but there are 28"},
    {"starter: {worn: [rune_sword]}", "needs attack 40, but the level is 1"},
    {KIT "worn: [bronze_2h_sword, bronze_kiteshield]}]}]", "needs both hands"},
    {KIT "worn: [shortbow]}]}]", "no arrows"},
    {KIT "spell: wind_strike, worn: [staff_of_air]}]}]", "lacks the mind_rune"},
    {KIT "style: rapid}]}]", "no rapid style"},
    {"areas: [{id: y, name: Y, bounds: [5, 5, 4, 5]}]", "at most maxX and maxZ"},
    {"areas: [{id: y, name: Y, bounds: [0, 0, 4095, 4095]}]", "past its limit of 16777216 tiles"},
    {YARD "safeZone: true, pvpEnabled: true}]", "cannot also be wilderness"},
    {YARD "buildings: [{bounds: [502, 502, 508, 508], doors: [[504, 504]]}]}]", "not on the edge"},
    {YARD "mobSpawns: [[goblin, [600, 600]]]}]", "outside the world"},
    {YARD "mobSpawns: [[goblin, [510, 510], 100000], [cow, [510, 510], 50000]]}]", "limit of 150000 NPCs"},
    {YARD "resources: [[tree_normal, [[3, -70]]]]}]",
     "arena 2: its floor must be bare, but something stands at (3, -70)"},
    {"arenas: [{id: 7, center: [5, -68], size: 10}]", "overlaps that of arena 2"},
    {"arenas: [{id: 7, center: [500, 500], size: 6}]", "two different tiles on its floor"},
    {"maps: [{id: m, bounds: [500, 500, 507, 507], tiles: [[1, 2]]}]", "map m: tiles[0]"},
};

START_TEST(each_kind_of_fault_names_its_cause)
{
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_has(faults_of(CASES[i].text), CASES[i].fault);
}
END_TEST

START_TEST(an_id_that_exists_but_cannot_be_used_has_the_reason)
{
    const char *faults = faults_of_files("game.yaml", "shippedContent: none", "npcs/big.yaml",
                                         "[{id: big, extends: weasel}, {id: chief, extends: goblin}]",
                                         "npcs.yaml", "[{id: weasel, name: Weasel, drops: [bones]}]", NULL);
    assert_has(faults, "\"weasel\"; files are read in alphabetical order, and NAME/ before NAME.yaml");
    assert_has(faults, "\"goblin\"; it is shipped, but shippedContent in game.yaml leaves it out");
    assert_has(faults, "\"bones\"; it is shipped");
}
END_TEST

START_TEST(a_broken_file_hides_no_other_fault_and_invents_none)
{
    const char *faults =
        faults_of_files("items.json", "[{\"id\": \"gem\"", "stores.yaml", "[{id: s, items: [gem]}]", NULL);
    assert_has(faults, "mod/items.json: line 1");
    assert_has(faults, "store s: name: missing");
    ck_assert_ptr_null(strstr(faults, "no item has"));
}
END_TEST

START_TEST(strange_files_are_noted_and_misspelt_ones_refused)
{
    with_files("quests.json", "not even JSON", "notes.json", "{}", "items.yaml", "# nothing yet",
               "stores.yaml", "[{id: s, name: S, items: [[shark, 1]]}]", NULL);
    assert_has(last_notes(), "mod/quests.json: skipped: it is for a system that this game lacks");
    assert_has(last_notes(), "mod/notes.json: skipped");
    assert_has(last_notes(), "sells shark for 1, and a store buys it for 180");
    assert_has(faults_of_files("npc.json", "[]", NULL), "did you mean \"npcs\"?");
    assert_has(faults_of_folder("/no/such/folder"), "/no/such/folder: cannot read the folder: No such file");
}
END_TEST

START_TEST(a_folder_that_would_never_end_is_refused)
{
    char folder[] = "/tmp/tickstone-content-XXXXXX";
    char loop[64];
    char pipe[64];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    (void)snprintf(loop, sizeof loop, "%s/items", folder);
    (void)snprintf(pipe, sizeof pipe, "%s/npcs.json", folder);
    ck_assert(symlink(".", loop) == 0 && mkfifo(pipe, 0600) == 0);
    const char *faults = faults_of_folder(folder);
    ck_assert(unlink(loop) == 0 && unlink(pipe) == 0 && rmdir(folder) == 0);
    assert_has(faults, "more than 4 folders deep");
    assert_has(faults, "npcs.json: not a regular file");
}
END_TEST

SUITE("faults", every_fault_is_reported_at_once_and_only_once, each_kind_of_fault_names_its_cause,
      an_id_that_exists_but_cannot_be_used_has_the_reason,
      a_broken_file_hides_no_other_fault_and_invents_none, strange_files_are_noted_and_misspelt_ones_refused,
      a_folder_that_would_never_end_is_refused)
