/* Content as other projects write it. */
#include "tests/unit/content/workshop.h"

static const npc_definition *npc_written(const char *yaml)
{
    const content *c = with_files("npcs/beast.yaml", yaml, NULL);
    assert_round_trip(c);
    return content_npc(c, id_of("beast"));
}

START_TEST(a_file_may_be_one_entry)
{
    const content *c =
        with_files("npcs/a.json", "{\"id\": \"hermit\", \"name\": \"Hermit\"}", "npcs/crab.yaml",
                   "name: Crab\nstats: {level: 4}", "combat-spells/spark.yml", "name: Spark\nbaseMaxHit: 3",
                   "items.yaml", "{id: cape, extends: cape, value: 7}", NULL);
    ck_assert_str_eq(content_npc(c, id_of("hermit"))->name, "Hermit");
    ck_assert_int_eq(content_npc(c, id_of("crab"))->level, 4);
    ck_assert_int_eq(content_spell(c, id_of("spark"))->max_hit, 3);
    ck_assert_int_eq(content_item(c, id_of("cape"))->value, 7);
    assert_has(faults_of_files("npcs.yaml", "name: Nobody", NULL), "id: missing");
}
END_TEST

START_TEST(aggression_may_be_an_object_in_either_place)
{
    static const char *const SPELLINGS[] = {
        "name: B\naggression: {type: level_gated, maxLevel: 10}",
        "name: B\ncombat: {aggression: {type: LEVEL_GATED, max_level: 10}}",
        "name: B\naggression: level_gated\ncombat: {maxLevel: 10}",
    };
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const npc_definition *beast = npc_written(SPELLINGS[i]);
        ck_assert_int_eq(beast->aggression, AGGRESSION_LEVEL_GATED);
        ck_assert_int_eq(beast->max_level, 10);
    }
    assert_has(faults_of("npcs: [{id: b, name: B, aggression: passive, combat: {aggression: aggressive}}]"),
               "aggression is given twice");
    assert_has(faults_of("npcs: [{id: b, name: B, aggression: {maxLevel: 3}}]"), "aggression.type: missing");
    assert_has(faults_of("npcs: [{id: b, name: B, aggression: {type: level_gated, maxLevle: 3}}]"),
               "did you mean \"maxLevel\"");
}
END_TEST

START_TEST(a_predator_hunts_unless_it_is_told_not_to)
{
    const npc_definition *beast =
        npc_written("name: B\nplugin_id: predator_fsm\ncombat: {aggro_radius_m: 14.0, leash_radius_m: 0}");
    ck_assert_int_eq(beast->aggression, AGGRESSION_ALWAYS);
    ck_assert_int_eq(beast->aggro_range, 14);
    ck_assert_int_eq(beast->leash_range, 28);
    beast = npc_written("name: B\nplugin_id: predator_fsm\naggro_radius_m: 12\nleash_radius_m: 25.5");
    ck_assert_int_eq(beast->aggro_range, 12);
    ck_assert_int_eq(beast->leash_range, 25);
    assert_has(faults_of("npcs: [{id: b, name: B, aggro_radius_m: 3, combat: {aggroRange: 5}}]"), "twice");
    ck_assert_int_eq(npc_written("extends: cow\nname: B\ncombat: {plugin_id: predator_fsm}")->aggression,
                     AGGRESSION_ALWAYS);
    with_files("npcs/beast.yaml", "name: B\nplugin_id: predator_fsm\ncombat: {aggressive: false}", NULL);
    assert_has(last_notes(), "does not hunt");
    assert_has(faults_of("npcs: [{id: b, name: B, plugin_id: grazer_fsm}]"), "expected predator_fsm");
}
END_TEST

START_TEST(metres_become_the_tiles_that_lie_in_range)
{
    const npc_definition *beast = npc_written("name: B\ncombat: {aggro_radius_m: 7.9, leash_radius_m: 0.5}");
    ck_assert_int_eq(beast->aggro_range, 7);
    ck_assert_int_eq(beast->leash_range, 1);
    const weapon_definition *bow = content_weapon(
        overlaid("items: [{id: a, extends: shortbow, range_min_m: 2.1, range_max_m: 8.5}]"), id_of("a"));
    ck_assert_int_eq(bow->min_range, 3);
    ck_assert_int_eq(bow->reach, 8);
    assert_has(faults_of("npcs: [{id: b, name: B, combat: {aggro_radius_m: -0.5}}]"),
               "a number from 0 to 32");
}
END_TEST

START_TEST(an_ability_sets_the_range_and_threat_of_those_that_name_it)
{
    const content *c =
        with_files("abilities/ranged.yaml",
                   "bow_shot: {range_min_m: 3.0, range_max_m: 9.5}\narrow_shot: {range_min_m: 3.0}",
                   "abilities/short_sword.yaml", "aggro_modifier: 1.75", "items.yaml",
                   "[{id: shortbow, extends: shortbow, ability: bow_shot},"
                   " {id: iron_dagger, extends: iron_dagger, ability: short_sword}]",
                   "combat-spells.yaml", "[{id: fire_bolt, extends: fire_bolt, ability: bow_shot}]", NULL);
    assert_has(last_notes(), "ability arrow_shot: has no effect until");
    assert_has(last_notes(), "its minRange has no effect on a spell");
    ck_assert(!strstr(last_notes(), "ability bow_shot"));
    ck_assert_int_eq(content_weapon(c, id_of("shortbow"))->min_range, 3);
    ck_assert_int_eq(content_weapon(c, id_of("shortbow"))->reach, 9);
    ck_assert_int_eq(content_weapon(c, id_of("iron_dagger"))->aggro_modifier_pct, 175);
    ck_assert_int_eq(content_weapon(c, id_of("iron_dagger"))->reach, 1);
    ck_assert_int_eq(content_spell(c, id_of("fire_bolt"))->reach, 9);
    assert_round_trip(c);
    overlaid("abilities: {far: {range_max_m: 9}}\nitems: [{id: a, extends: longbow, ability: far}]");
    assert_has(last_notes(), "attackRange: its ability's 9 takes its place");
    assert_has(faults_of("items: [{id: a, extends: shortbow, ability: volley}]"),
               "no ability has the id \"volley\"");
}
END_TEST

START_TEST(the_losing_one_of_two_keys_gets_a_note)
{
    static const struct {
        const char *fields, *note;
    } CASES[] = {
        {"combat: {aggressive: true, aggression: passive}",
         "aggressive: has no effect beside aggression: passive"},
        {"combat: {aggressive: false, aggression: aggressive}", "aggressive: has no effect"},
        {"combat: {aggression: aggressive, maxLevel: 9}", "maxLevel: has no effect"},
        {"combat: {respawnTicks: 5, respawnTime: 6000}", "respawnTicks: has no effect"},
        {"movement: {type: stationary, wanderRadius: 4}", "wanderRadius: has no effect"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        buffer text = {0};
        buffer_printf(&text, "npcs: [{id: b, name: B, %s}]", CASES[i].fields);
        const content *c = overlaid(buffer_text(&text));
        assert_has(last_notes(), CASES[i].note);
        ck_assert(i > 0 || content_npc(c, id_of("b"))->aggression == AGGRESSION_PASSIVE);
        buffer_free(&text);
    }
    overlaid("npcs: [{id: b, name: B, combat: {aggressive: true, aggression: always_aggressive}}]");
    ck_assert(!strstr(last_notes(), "no effect"));
}
END_TEST

static const agent_definition *agent_named(const content *c, const char *id)
{
    vector_each (agent, &c->agents)
        if (agent->id == id_of(id))
            return agent;
    ck_abort_msg("no agent %s", id);
    return NULL;
}

START_TEST(an_eliza_character_is_a_house_agent)
{
    const content *c =
        with_files("agents/tam.character.json",
                   "{\"name\": \"Tam\", \"bio\": [\"Keeps bees.\", \"Hates rain.\"], \"lore\": [],"
                   " \"settings\": {\"secrets\": {\"KEY\": \"hunter2\"}},"
                   " \"style\": {\"all\": [\"terse\", \"no jokes\"], \"post\": [\"long\"]}}",
                   NULL);
    assert_has(last_notes(), "not used: style.post, lore, settings");
    ck_assert_str_eq(agent_named(c, "tam")->bio, "Keeps bees. Hates rain.");
    ck_assert_str_eq(agent_named(c, "tam")->style, "terse; no jokes");
    ck_assert(!strstr(content_bundle(c, NULL), "hunter2"));
    assert_round_trip(c);
    assert_has(faults_of("agents: [{id: a, name: A, bio: [One, 2]}]"), "item 2 is not one");

    c = with_files("agents/tam.json", "{\"name\": \"Tam\", \"bio\": \"Keeps bees.\", \"plugins\": []}", NULL);
    ck_assert_str_eq(agent_named(c, "tam")->bio, "Keeps bees.");
    assert_has(last_notes(), "not used: plugins");
    assert_has(faults_of("agents: [{id: a, name: A, bio: One, modle: m}]"), "did you mean \"model\"");
}
END_TEST

START_TEST(a_long_bio_keeps_the_whole_lines_that_fit)
{
    buffer text = {0};
    buffer_append_text(&text, "name: Tam\nbio:\n");
    for (int i = 0; i < 30; i++)
        buffer_printf(&text, "- Line %044d\n", i);
    const content *c = with_files("agents/tam.yaml", buffer_text(&text), NULL);
    assert_has(last_notes(), "only the first 20 of its 30 lines");
    ck_assert_uint_eq(strlen(agent_named(c, "tam")->bio), 20 * 50 - 1);
    buffer_free(&text);
}
END_TEST

SUITE("spellings", a_file_may_be_one_entry, aggression_may_be_an_object_in_either_place,
      a_predator_hunts_unless_it_is_told_not_to, metres_become_the_tiles_that_lie_in_range,
      an_ability_sets_the_range_and_threat_of_those_that_name_it, the_losing_one_of_two_keys_gets_a_note,
      an_eliza_character_is_a_house_agent, a_long_bio_keeps_the_whole_lines_that_fit)
