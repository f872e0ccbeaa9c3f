/* What gives way to a folder: shipped entries that are newer than it, parts that it does not want, and its
 * own entries when it is lenient. */
#include "tests/unit/content/workshop.h"

#include "content/loader/loader.h"

/* As if a later release had shipped them. */
static void ship_more(void)
{
    ship_also("items/new.yaml",
              "[{id: new_amulet, name: A, equipSlot: amulet}, {id: new_rune, name: R, stackable: "
              "true}, {id: new_staff, name: S, weaponType: staff, providesInfinite: [new_rune]}]");
    ship_also("combat-spells/new.yaml", "[{id: new_spell, name: S, baseMaxHit: 1, runes: [new_rune]}]");
    ship_also("kits/new.yaml", "[{id: new_kit, name: K, levels: 50, roles: [{id: r, worn: [new_amulet]}]}]");
    ship_also("npcs/new.yaml", "[{id: new_mage, name: M, combat: {attackType: magic, spellId: new_spell}},"
                               " {id: new_thug, name: T, drops: [new_staff, bones]}]");
    ship_also(
        "world-areas/new.yaml",
        "[{id: new_camp, name: C, bounds: [590, 590, 620, 620], terrain: [[rock, [610, 610, 610, 610]]],"
        "  mobSpawns: [[new_mage, [591, 591]], [new_thug, [592, 592]]]}]");
}

START_TEST(a_folders_id_wins_and_the_new_kit_that_it_breaks_is_left_out)
{
    ship_more();
    const content *c = with_files("items.yaml", "[{id: new_amulet, name: Trinket}]", NULL);
    ck_assert_str_eq(content_item(c, id_of("new_amulet"))->name, "Trinket");
    ck_assert_ptr_null(content_kit_set(c, id_of("new_kit")));
    ck_assert_ptr_nonnull(content_kit_set(c, id_of("novice")));
    assert_has(last_notes(), "kit set new_kit: left out: r.r.worn: new_amulet cannot be worn");
    assert_round_trip(c);
}
END_TEST

START_TEST(what_depends_on_a_left_out_entry_goes_too)
{
    uint32_t spawns = shipped()->spawns.count;
    ship_more();
    const content *c = with_files("items.yaml", "[{id: new_rune, remove: true}]", "npcs.yaml",
                                  "[{id: mine, extends: new_thug}]", NULL);
    ck_assert(!content_has_item(c, id_of("new_staff")));
    ck_assert_ptr_null(content_spell(c, id_of("new_spell")));
    ck_assert_ptr_null(content_npc(c, id_of("new_mage")));
    ck_assert_uint_eq(content_npc(c, id_of("new_thug"))->drops.count, 1);
    ck_assert_uint_eq(content_npc(c, id_of("mine"))->drops.count, 1);
    ck_assert_uint_eq(c->spawns.count, spawns + 1);
    assert_has(last_notes(), "NPC new_mage: left out: combat.spellId: no spell has the id \"new_spell\"");
    assert_has(last_notes(), "area new_camp: mobSpawns[0]: left out: no NPC has the id \"new_mage\"");
    assert_round_trip(c);
}
END_TEST

START_TEST(new_land_gives_way_to_what_a_folder_built_there)
{
    ship_more();
    const content *c = with_files("duel-arenas.yaml", "[{id: 9, center: [610, 610], size: 18}]", NULL);
    ck_assert_ptr_nonnull(content_arena(c, 9));
    ck_assert_ptr_null(content_area_at(c, (tile){600, 600}));
    assert_has(last_notes(),
               "new_camp: left out, since with it there is a fault: mod/duel-arenas.yaml: arena 9");
}
END_TEST

static bool is_sold(const content *c, const char *store, const char *item)
{
    vector_each (ware, &content_shop(c, id_of(store))->offers)
        if (ware->item == id_of(item))
            return true;
    return false;
}

START_TEST(shipped_lists_do_not_hand_out_what_a_folder_has_under_a_new_id)
{
    const content *c = with_files(
        "items.yaml", "[{id: dragon_dagger, name: Prize}, {id: dragon_mace, extends: dragon_mace, value: 1}]",
        "stores.yaml", "[{id: copy, extends: armory}, {id: own, name: O, items: [dragon_dagger]}]", NULL);
    ck_assert(!is_sold(c, "armory", "dragon_dagger") && !is_sold(c, "copy", "dragon_dagger"));
    ck_assert(is_sold(c, "armory", "dragon_mace") && is_sold(c, "own", "dragon_dagger"));
    assert_has(last_notes(), "left out: a folder has its own item dragon_dagger");
}
END_TEST

START_TEST(a_new_spawn_in_an_old_area_gives_way_but_a_folders_own_mistake_is_a_fault)
{
    const content *c = with_files(
        "world-areas.yaml", "[{id: duel_grounds, extends: duel_grounds, bounds: [-5, -50, 40, -29]}]", NULL);
    vector_each (spawn, &c->spawns)
        ck_assert_uint_ne(spawn->npc, id_of("quartermaster"));
    assert_has(last_notes(), "the quartermaster at (-18, -33) is outside the world");
    assert_has(faults_of_files("world-areas.yaml",
                               "[{id: a, name: A, bounds: [0, 0, 1, 1], npcs: [[quartermaster, [900, 900]]],"
                               "  portals: [[ladder, [1, 1], [900, 900]]]}]",
                               NULL),
               "the ladder at (1, 1) leads to (900, 900)");
}
END_TEST

START_TEST(breaking_an_entry_of_the_first_release_is_still_a_fault)
{
    assert_has(faults_of_files("items.yaml", "[{id: shortbow, name: Twig}]", NULL),
               "shortbow cannot be worn");
}
END_TEST

START_TEST(a_folder_that_was_at_a_limit_of_the_first_release_still_fits)
{
    static const struct {
        section_id section;
        uint32_t limit;
    } FIRST[] = {{SECTION_ITEMS, 20000},    {SECTION_SPELLS, 1000},  {SECTION_PRAYERS, 32},
                 {SECTION_STORES, 1000},    {SECTION_NPCS, 10000},   {SECTION_STATIONS, 2000},
                 {SECTION_RESOURCES, 2000}, {SECTION_KIT_SETS, 100}, {SECTION_AGENTS, 256},
                 {SECTION_MAPS, 1000},      {SECTION_AREAS, 1000},   {SECTION_ARENAS, 64}};
    content_files base = {0};
    content_files_read_shipped(&base);
    load_choices choices = choices_read(&base, &base);
    for (size_t i = 0; i < COUNT_OF(FIRST); i++) {
        const section *s = &sections[FIRST[i].section];
        size_t added = json_object_size(shipped()->private_part->source.of[FIRST[i].section]) -
                       json_array_size(json_object_get(choices.first_release, s->name));
        ck_assert_msg(s->limit >= FIRST[i].limit + added, "%s needs a limit of %zu", s->name,
                      FIRST[i].limit + added);
    }
    json_decref(choices.first_release);
    content_files_free(&base);
}
END_TEST

START_TEST(a_file_that_the_first_release_skipped_gives_only_a_note)
{
    static const char *const TEXTS[] = {"{title: Mine, shipped: 3, content: 1}", "[1, 2", "- a list",
                                        "name: 7"};
    const content *plain = shipped();
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        ck_assert_mem_eq(with_files("game.yaml", TEXTS[i], NULL)->hash, plain->hash, CONTENT_HASH_BYTES);
        assert_has(last_notes(), "note: mod/game.yaml: ");
    }
    with_files("games.json", "{}", NULL);
    assert_has(last_notes(), "did you mean \"game\"?");
    assert_has(faults_of_files("game.yaml", "{shippedContent: none", NULL), "not valid YAML");
    assert_has(faults_of_files("game.yaml", "shipedContent: none", NULL), "did you mean \"shippedContent\"?");
    assert_has(faults_of_files("game.yaml", "{shippedContent: [itmes]}", NULL), "did you mean \"items\"?");
}
END_TEST

static const char YARD[] = "[{id: yard, name: Yard, bounds: [0, 0, 9, 9]}]";

START_TEST(content_can_start_from_nothing)
{
    const content *c = with_files("game.yaml", "{name: Mine, shippedContent: none}", "starter.yaml",
                                  "spawn: [3, 4]", "world-areas.yaml", YARD, NULL);
    ck_assert_str_eq(last_notes(), "");
    ck_assert_uint_eq(c->items.count, 1);
    ck_assert(content_has_item(c, c->coins));
    ck_assert_uint_eq(c->areas.count, 1);
    ck_assert_uint_eq(c->npcs.count + c->spells.count + c->prayers.count + c->stores.count +
                          c->objects.count + c->kit_sets.count + c->agents.count + c->arenas.count +
                          c->starter.carried.count,
                      0);
    ck_assert(tile_equals(c->hospital.spawn, (tile){3, 4}) &&
              tile_equals(c->lobby.loser_spawn, (tile){3, 4}));
    assert_has(content_bundle(c, NULL), "\"game\":{\"name\":\"Mine\"}");
    assert_round_trip(c);
    ck_assert_str_eq(faults_of_files("game.yaml", "shippedContent: none", NULL),
                     "starter: missing from the content; it needs a file starter.yaml\n");
}
END_TEST

START_TEST(the_shipped_currency_goes_when_the_rules_name_another)
{
    const content *c = with_files("game.yaml", "shippedContent: none", "items.yaml",
                                  "[{id: shell, extends: coins}]", "rules.yaml", "items: {currency: shell}",
                                  "starter.yaml", "spawn: [3, 4]", "world-areas.yaml", YARD, NULL);
    ck_assert_uint_eq(c->items.count, 1);
    ck_assert(content_has_item(c, id_of("shell")));
}
END_TEST

START_TEST(any_one_part_can_be_chosen_or_done_without)
{
    static const char *const PARTS[] = {"agents", "combat-spells", "duel-arenas", "gathering", "items",
                                        "kits",   "npcs",          "prayers",     "stations",  "stores"};
    for (size_t i = 0; i < 2 * COUNT_OF(PARTS); i++) {
        buffer game = {0};
        buffer_append_text(&game, "shippedContent: [rules");
        for (size_t j = 0; j < COUNT_OF(PARTS); j++)
            if ((j == i / 2) == i % 2)
                buffer_printf(&game, ", %s", PARTS[j]);
        buffer_append_text(&game, "]");
        const content *c = with_files("game.yaml", buffer_text(&game), "starter.yaml", "spawn: [3, 4]",
                                      "world-areas.yaml", YARD, NULL);
        ck_assert((content_npc(c, id_of("goblin")) != NULL) == (strstr(buffer_text(&game), "npcs") != NULL));
        ck_assert(content_has_item(c, id_of("shrimp")) == (strstr(buffer_text(&game), "items") != NULL));
        buffer_free(&game);
    }
}
END_TEST

START_TEST(a_lenient_folder_keeps_all_that_can_be_used)
{
    read_leniently();
    const content *c = with_files(
        "items.yaml",
        "[{id: cap, name: Cap, shine: 3, value: 5}, {id: shrimp, name: Bad, value: lots}, {name: Nameless},"
        " {id: cap, name: Twice}, {id: a, name: A, value: -1}, {id: b, extends: a}, {id: shortbow, name: "
        "Twig}]",
        "npcs.yaml", "{npcs: [{id: imp, name: Imp, drops: [b, cap]}], version: 3}", "itmes.yaml", "[]",
        "starter.yaml", "spawn: [9000, 9000]", NULL);
    ck_assert_int_eq(content_item(c, id_of("cap"))->value, 5);
    ck_assert_str_eq(content_item(c, id_of("shrimp"))->name, content_item(shipped(), id_of("shrimp"))->name);
    ck_assert(!content_has_item(c, id_of("a")) && !content_has_item(c, id_of("b")));
    ck_assert_uint_eq(content_npc(c, id_of("imp"))->drops.count, 1);
    ck_assert_ptr_null(content_kit_set(c, id_of("novice")));
    ck_assert(tile_equals(c->starter.spawn, shipped()->starter.spawn));
    assert_round_trip(c);
}
END_TEST

START_TEST(a_lenient_folder_gets_a_note_for_each_loss_and_a_fault_for_a_broken_file)
{
    read_leniently();
    with_files("items.yaml", "[{id: cap, name: Cap, valeu: 3}, {id: shrimp, name: Bad, value: lots}]", NULL);
    assert_has(last_notes(), "item cap: valeu: skipped: unknown key; did you mean \"value\"?");
    assert_has(last_notes(), "item shrimp: left out: value: expected a whole number");
    assert_has(faults_of_files("items.yaml", "[{id: cap", NULL), "mod/items.yaml: line ");
}
END_TEST

SUITE("omissions", a_folders_id_wins_and_the_new_kit_that_it_breaks_is_left_out,
      what_depends_on_a_left_out_entry_goes_too, new_land_gives_way_to_what_a_folder_built_there,
      shipped_lists_do_not_hand_out_what_a_folder_has_under_a_new_id,
      a_new_spawn_in_an_old_area_gives_way_but_a_folders_own_mistake_is_a_fault,
      breaking_an_entry_of_the_first_release_is_still_a_fault,
      a_folder_that_was_at_a_limit_of_the_first_release_still_fits,
      a_file_that_the_first_release_skipped_gives_only_a_note, content_can_start_from_nothing,
      the_shipped_currency_goes_when_the_rules_name_another, any_one_part_can_be_chosen_or_done_without,
      a_lenient_folder_keeps_all_that_can_be_used,
      a_lenient_folder_gets_a_note_for_each_loss_and_a_fault_for_a_broken_file)
