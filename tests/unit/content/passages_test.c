/* Portals, item spawns and the actions of dialogue, as content. */
#include "tests/unit/content/workshop.h"

#define CAVE "{id: cave, name: Cave, bounds: [500, 500, 509, 509]"
#define YARD "{id: yard, name: Yard, bounds: [30, 0, 33, 3]"
#define FERRY(response)                                                                                      \
    "npcs: [{id: ferry, name: Ferry, dialogue: {nodes: [{id: hi, text: Hi, responses: [{text: Go, " response \
    "}]}]}}]\n"

static const tile IN_CAVE = {508, 508};

static const dialogue_response *response_of(const char *text)
{
    const content *c = overlaid(text);
    assert_round_trip(c);
    return content_npc(c, id_of("ferry"))->dialogue.items->responses.items;
}

START_TEST(a_two_way_ladder_joins_a_cave_to_the_world)
{
    const content *c = overlaid("areas: [" CAVE ", portals: [[ladder, [505, 505], [31, 1], true]]}]");
    ck_assert_str_eq(last_notes(), "");
    assert_round_trip(c);
    const portal_definition *down = content_portal(c, id_of("ladder"), (tile){31, 1});
    const portal_definition *up = content_portal(c, id_of("ladder"), (tile){505, 505});
    ck_assert(tile_equals(down->to, (tile){505, 504}) && tile_equals(up->to, (tile){31, 0}));
    ck_assert_ptr_null(content_portal(c, id_of("portal"), (tile){31, 1}));
    ck_assert(flood_has(&c->from_spawn, IN_CAVE) && flood_has(&c->to_spawn, IN_CAVE));
    ck_assert(flood_has(&c->joined_to_lobby, IN_CAVE));
}
END_TEST

START_TEST(a_chain_of_portals_is_followed_in_any_order)
{
    const content *c = overlaid("areas: [" CAVE ", portals: [[portal, [505, 505], [0, -1]]]}, " YARD
                                ", portals: [[portal, [31, 1], [-500, -500]]]},"
                                "{id: pit, name: Pit, bounds: [-500, -500, -497, -497],"
                                " portals: [[portal, [-498, -498], [501, 501]]]}]");
    ck_assert_str_eq(last_notes(), "");
    ck_assert(flood_has(&c->joined_to_lobby, IN_CAVE));
}
END_TEST

START_TEST(a_dead_end_and_a_portal_that_nobody_can_get_to_have_notes)
{
    const content *c = overlaid("areas: [" CAVE "}, " YARD ", portals: [[ladder, [31, 1], [505, 505]]]}]");
    assert_has(last_notes(), "the ladder at (31, 1) leads to (505, 505), from where there is no way back");
    ck_assert(flood_has(&c->from_spawn, IN_CAVE) && !flood_has(&c->to_spawn, IN_CAVE));
    ck_assert(!flood_has(&c->joined_to_lobby, IN_CAVE));

    overlaid("areas: [" CAVE
             ", portals: [[ladder, [505, 505], [31, 1]]], itemSpawns: [[bones, [501, 501]]]}]");
    assert_has(last_notes(), "leads from the starter's spawn to the ladder at (505, 505)");
    assert_has(last_notes(), "leads from the starter's spawn to the bones at (501, 501)");
}
END_TEST

START_TEST(a_teleport_counts_as_a_way_but_gives_no_free_ride_to_the_lobby)
{
    const content *c = overlaid(
        FERRY("teleport: [501, 501]") "areas: [" CAVE ", portals: [[ladder, [505, 505], [31, 1]]]}, " YARD
                                      ", npcs: [[ferry, [32, 2]]]}]");
    ck_assert_str_eq(last_notes(), "");
    ck_assert(flood_has(&c->from_spawn, IN_CAVE) && !flood_has(&c->joined_to_lobby, IN_CAVE));
}
END_TEST

START_TEST(a_free_gift_is_once_unless_it_says_otherwise)
{
    ck_assert_uint_eq(response_of(FERRY("give: [bones]"))->once, id_of("ferry"));
    ck_assert_uint_eq(response_of(FERRY("give: [bones], once: shrimp"))->once, id_of("shrimp"));
    ck_assert_uint_eq(response_of(FERRY("give: [bones], repeatable: true"))->once, SYMBOL_NONE);
    ck_assert_uint_eq(response_of(FERRY("give: [bones], take: [[coins, 5]]"))->once, SYMBOL_NONE);
}
END_TEST

START_TEST(what_could_not_work_is_a_fault)
{
    static const char *const CASES[][2] = {
        {"areas: [" YARD ", portals: [[ladder, [31, 1], [900, 900]]]}]",
         "(900, 900), where nobody can stand"},
        {"areas: [" YARD ", portals: [[ladder, [900, 900], [31, 1]]]}]", "(900, 900) is outside the world"},
        {"areas: [" YARD ", portals: [[lader, [31, 1], [0, 0]]]}]", "did you mean \"ladder\""},
        {"areas: [" YARD ", portals: [[ladder, [31, 1], [33, 3], true], [ladder, [33, 3], [31, 1]]]}]",
         "stands on another portal"},
        {"areas: [" YARD ", itemSpawns: [[bones, [31, 1]], [bones, [31, 1]]]}]", "is there twice"},
        {"areas: [" YARD ", itemSpawns: [[bones, [31, 1], 29]]}]", "no inventory can hold 29 bones"},
        {"areas: [" YARD ", itemSpawns: [[bones, [31, 1], 1, 0]]}]", "respawnTicks"},
        {FERRY("teleport: [900, 900]"), "a teleport in node hi leads to (900, 900)"},
        {FERRY("teleport: [31, 1], nextNodeId: hi"), "ends the dialogue"},
        {FERRY("give: [bones], once: a, repeatable: true"), "cannot be true beside once"},
        {FERRY("give: [bones], once: no"), "an id under which characters remember it"},
        {FERRY("take: [bonez]"), "did you mean \"bones\""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_has(faults_of(CASES[i][0]), CASES[i][1]);
}
END_TEST

SUITE("passages", a_two_way_ladder_joins_a_cave_to_the_world, a_chain_of_portals_is_followed_in_any_order,
      a_dead_end_and_a_portal_that_nobody_can_get_to_have_notes,
      a_teleport_counts_as_a_way_but_gives_no_free_ride_to_the_lobby,
      a_free_gift_is_once_unless_it_says_otherwise, what_could_not_work_is_a_fault)
