/* Tiled maps as content. tests/system/test_tiled.py has files that Tiled itself saved. */
#include "tests/unit/content/workshop.h"

#define PROPERTY(name, value) "<property name='" name "' value='" value "'/>"
#define PROPERTIES(list) "<properties>" list "</properties>"
#define ORIGIN PROPERTY("originX", "500") PROPERTY("originZ", "600")
#define MAP_WITH(attributes, properties, inside)                                                          \
    "<map orientation='orthogonal' tilewidth='10' tileheight='20' " attributes ">" PROPERTIES(properties) \
        inside "</map>"
/* From (500, 600) to (507, 607). */
#define MAP(inside) MAP_WITH("width='8' height='8'", ORIGIN, inside)
#define OBJECTS(list) MAP("<objectgroup>" list "</objectgroup>")

static const char DECLARED[] = "shippedContent: all";

static const content *with_map(const char *text)
{
    return with_files("game.yaml", DECLARED, "maps/Old Mine.tmx", text, NULL);
}

static const spawn_definition *spawn_of(const content *c, const char *npc)
{
    vector_each (spawn, &c->spawns)
        if (spawn->npc == id_of(npc) && spawn->at.x >= 500)
            return spawn;
    ck_abort_msg("no %s", npc);
}

START_TEST(flips_turn_a_tiles_walls_and_not_a_layers)
{
    /* The tile has walls to the north and east. By the cell's bits: diagonal 1, vertical 2, horizontal 4. */
    const uint32_t N = FLAG_WALL_NORTH, E = FLAG_WALL_EAST, S = FLAG_WALL_SOUTH, W = FLAG_WALL_WEST;
    const uint32_t wanted[8] = {N | E, W | S, S | E, W | N, N | W, E | S, S | W, E | N};
    for (uint32_t flips = 0; flips < 8; flips++) {
        buffer text = {0};
        buffer_printf(
            &text,
            MAP_WITH(
                "width='1' height='1'", ORIGIN,
                "<tileset firstgid='1'/><tileset firstgid='7'><tile id='2'>" PROPERTIES(
                    PROPERTY("wallNorth", "true") PROPERTY("wall_east", "True") PROPERTY(
                        "water",
                        "false")) "</tile></tileset><layer>" PROPERTIES(PROPERTY("slope",
                                                                                 "true")) "<data "
                                                                                          "encoding='csv'>%u<"
                                                                                          "/data></layer>"),
            flips << 29 | 9);
        ck_assert_uint_eq(grid_flags(with_map(buffer_text(&text))->grid, (tile){500, 600}),
                          wanted[flips] | FLAG_STEEP_SLOPE);
        buffer_free(&text);
    }
}
END_TEST

START_TEST(an_infinite_map_is_the_rectangle_around_its_cells)
{
    const content *c = with_map(MAP_WITH(
        "width='30' height='30' infinite='1'", ORIGIN,
        "<layer><data encoding='csv'/></layer><layer>" PROPERTIES(PROPERTY(
            "water", "true")) "<data encoding='csv'><chunk x='-2' y='-2' width='2' height='2'>0,0,0,1</chunk>"
                              "<chunk x='2' y='0' width='2' height='2'>0,0,1,0</chunk></data></layer>"
                              "<objectgroup><object type='spawn' name='cow' x='5' y='-10'/></objectgroup>"));
    rect_each (t, ((rect){499, 599, 504, 603})) {
        ck_assert(grid_contains(c->grid, t) == rect_contains((rect){500, 600, 503, 602}, t));
        ck_assert(!!(grid_flags(c->grid, t) & FLAG_WATER) ==
                  (tile_equals(t, (tile){500, 602}) || tile_equals(t, (tile){503, 600})));
    }
    ck_assert(tile_equals(spawn_of(c, "cow")->at, (tile){501, 602}));
}
END_TEST

START_TEST(each_shape_of_object_stands_on_the_tile_under_its_centre)
{
    const content *c = with_map(MAP("<tileset firstgid='1'><tile id='0' type='spawn'>" PROPERTIES(PROPERTY(
        "npc",
        "wolf")) "</tile></tileset>"
                 "<objectgroup><object class='Spawn' name='Giant rat' x='10' y='20'><point/></object>"
                 "<object type='spawn' name='cow' x='20' y='20' width='50' height='100'>" PROPERTIES(PROPERTY(
                     "count", "3")) "</object>"
                                    "<object gid='1' x='0' y='160' width='10' height='20'/>"
                                    "<object type='spawn' name='zombie' x='80' y='0' width='20' height='20' "
                                    "rotation='90'/></objectgroup>"
                                    "<group offsetx='10'><objectgroup offsety='40'><object type='spawn' "
                                    "name='chicken' x='1' y='1'/></objectgroup></group>"));
    ck_assert(tile_equals(spawn_of(c, "giant_rat")->at, (tile){501, 606}));
    ck_assert(tile_equals(spawn_of(c, "cow")->at, (tile){504, 604}));
    ck_assert(spawn_of(c, "cow")->count == 3 && spawn_of(c, "cow")->radius == 2);
    ck_assert(tile_equals(spawn_of(c, "wolf")->at, (tile){500, 600}));
    ck_assert(tile_equals(spawn_of(c, "zombie")->at, (tile){507, 607}));
    ck_assert(tile_equals(spawn_of(c, "chicken")->at, (tile){501, 605}));
    assert_round_trip(c);
}
END_TEST

START_TEST(objects_place_areas_stations_resources_items_and_portals)
{
    uint32_t portals = shipped()->portals.count, item_spawns = shipped()->item_spawns.count;
    const content *c = with_files(
        "maps/mine.tmx",
        OBJECTS("<object type='area' name='Rest room' x='0' y='0' width='31' height='38'>" PROPERTIES(
            PROPERTY("safeZone", "true") PROPERTY("grund", "cave") PROPERTY("groundColor", "#ff102030")
                PROPERTY("music",
                         "calm")) "</object>"
                                  "<object id='2' type='object' name='bank' x='5' y='5'/><object id='3' "
                                  "template='../parts/oak.tx' x='75' y='5'/>"
                                  "<object id='4' type='spawn' name='shrimp' x='45' y='90'/><object id='5' "
                                  "type='light' x='5' y='150'/>"
                                  "<object type='portal' name='Way up' x='45' y='5'>" PROPERTIES(
                                      PROPERTY("to", "5, 20")
                                          PROPERTY("twoWay", "true")) "</object>"
                                                                      "<object type='portal' name='ladder' "
                                                                      "x='75' y='150'>" PROPERTIES(
                                                                          "<property name='to' type='object' "
                                                                          "value='5'/>") "</object>"),
        "parts/oak.tx", "<template><object type='object' name='tree_oak'/></template>", NULL);
    ck_assert_uint_eq(content_area_at(c, (tile){502, 606})->id, id_of("rest_room"));
    ck_assert_int_eq(content_area_kind_at(c, (tile){502, 606}), AREA_SAFE);
    ck_assert_uint_eq(content_area_at(c, (tile){503, 606})->id, id_of("mine_map"));
    ck_assert_int_eq(content_area_kind_at(c, (tile){502, 605}), AREA_PLAIN);
    ck_assert(!grid_is_walkable(c->grid, (tile){500, 607}) && !grid_is_walkable(c->grid, (tile){507, 607}));
    ck_assert_uint_eq(c->portals.count, portals + 3);
    ck_assert_uint_eq(c->item_spawns.count, item_spawns + 1);
    assert_has(content_bundle(c, NULL),
               "\"position\":{\"x\":507,\"z\":600},\"to\":{\"x\":500,\"z\":600},\"type\":\"ladder\"");
    assert_has(content_bundle(c, NULL), "\"groundColor\":\"#102030\"");
    assert_has(last_notes(), "object 5: skipped: its class is \"light\"");
    assert_has(last_notes(), "its property \"music\" has no effect\n");
    assert_has(last_notes(), "\"grund\" has no effect; did you mean \"ground\"?");
    assert_round_trip(c);
}
END_TEST

#define AREA(attributes, inside) \
    "<object type='area' width='10' height='20' y='0' " attributes ">" inside "</object>"

START_TEST(an_areas_name_may_be_any_text_and_replaces_no_other_area)
{
    const content *c = with_map(
        OBJECTS(AREA("id='1' x='0' name='Stonewick'", "") AREA("id='2' x='10' name='King&apos;s hall'", "")
                    AREA("id='3' x='20' name='Cell'", "") AREA("id='4' x='30' name='Cell'", "")));
    static const char *const IDS[] = {"old_mine_1", "old_mine_2", "cell", "old_mine_4"};
    for (int32_t i = 0; i < (int32_t)COUNT_OF(IDS); i++)
        ck_assert_uint_eq(content_area_at(c, (tile){500 + i, 607})->id, id_of(IDS[i]));
    ck_assert_str_eq(content_area_at(c, (tile){501, 607})->name, "King's hall");
    ck_assert_uint_eq(content_area_at(c, (tile){0, 0})->id, id_of("stonewick"));
    assert_has(last_notes(), "another area has the id stonewick, so this one is old_mine_1");

    c = with_map(OBJECTS(AREA("x='0' name='Goblin fields'", PROPERTIES(PROPERTY("id", "goblin_fields")))));
    ck_assert_uint_eq(content_area_at(c, (tile){500, 607})->id, id_of("goblin_fields"));
    ck_assert(!strstr(last_notes(), "another area"));
}
END_TEST

START_TEST(a_map_with_things_keeps_the_kind_of_the_land_around_it)
{
    const content *c = with_files(
        "world-areas.yaml", "[{id: wild, name: W, wilderness: true, bounds: [400, 500, 600, 700]}]",
        "maps/mine.tmx", OBJECTS("<object type='spawn' name='cow' x='5' y='5'/>"), NULL);
    ck_assert_int_eq(content_area_kind_at(c, (tile){503, 603}), AREA_WILDERNESS);
}
END_TEST

#define LAYER(data) MAP("<layer name='L' width='2' height='1'>" data "</layer>")

static const struct {
    const char *text, *cause;
} BAD[] = {
    {"", "it is empty"},
    {"<map", "line 1: bad XML"},
    {"<tileset/>", "expected a Tiled map, but found a tileset"},
    {"<map orientation='hexagonal'/>", "its orientation is hexagonal, but only orthogonal"},
    {"<!DOCTYPE map [<!ENTITY a 'aa'>]><map>&a;</map>", "its DOCTYPE has declarations, such as of entities"},
    {"<!DOCTYPE map SYSTEM 'map.dtd'><map>&a;</map>", "an entity that is not one of XML's own"},
    {MAP_WITH("width='2049' height='2048'", "", ""), "too large: the limit is 4194304 tiles"},
    {MAP_WITH("width='2147483647' height='2147483647'", "", ""), "too large"},
    {MAP_WITH("width='8' height='x'", "", ""), "height: expected a whole number"},
    {MAP_WITH("width='8' height='8'", PROPERTY("originX", "9999"), ""), "beyond the limit of 10000 tiles"},
    {MAP_WITH("width='8' height='8'", PROPERTY("originX", "1.5"), ""), "originX: expected a whole number"},
    {MAP_WITH("infinite='1'", "", ""), "it is infinite and has no tiles"},
    {MAP_WITH("infinite='1'", "",
              "<layer><data encoding='csv'><chunk x='-9000' y='-9000' width='1' height='1'>1</chunk>"
              "<chunk x='9000' y='9000' width='1' height='1'>1</chunk></data></layer>"),
     "too large"},
    {MAP("<tileset firstgid='1' source='..\\art\\gone.tsx'/>"), "art/gone.tsx is missing"},
    {MAP("<layer width='9'><data/></layer>"), "it reaches beyond the map"},
    {LAYER("<data encoding='csv'>1</data>"), "layer \"L\": its data holds 1 cells, but its size needs 2"},
    {LAYER("<data encoding='csv'>1,1,1</data>"), "holds more than the 2 cells"},
    {LAYER("<data encoding='csv'>1,-1</data>"), "cell 2 of its data is not a whole number"},
    {LAYER("<data encoding='csv'>1,4294967296</data>"), "cell 2 of its data is not a whole number"},
    {LAYER("<data encoding='hex'>1</data>"), "its encoding is \"hex\""},
    {LAYER("<data encoding='base64'>*</data>"), "its base64 data is damaged"},
    {LAYER("<data encoding='base64'>AAAAAAAAAAAA</data>"), "holds more than the 2 cells"},
    {LAYER("<data encoding='base64' compression='zlib'>AAAA</data>"), "its zlib data is damaged"},
    {LAYER("<data encoding='base64' compression='zstd'>AAAA</data>"), "its zstd data is damaged"},
    {LAYER("<data encoding='base64' compression='lzma'>AAAA</data>"), "its compression is \"lzma\""},
    {LAYER(PROPERTIES(PROPERTY("blocked", "mostly"))), "blocked: expected true or false"},
    {OBJECTS("<object id='3' type='spawn' x='5' y='5'/>"), "object 3: needs a name: the id of the NPC"},
    {OBJECTS("<object id='3' type='portal' x='5' y='5'/>"), "a portal needs the properties toX and toZ"},
    {OBJECTS("<object id='3' type='area' width='50' height='50'><ellipse/></object>"),
     "an upright rectangle"},
    {OBJECTS("<object id='3' type='spawn' name='cow' x='900' y='5'/>"),
     "the cow at (590, 607) is outside the world"},
};

START_TEST(a_bad_map_is_refused_with_its_cause)
{
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        assert_has(faults_of_files("game.yaml", DECLARED, "maps/bad.tmx", BAD[i].text, NULL), BAD[i].cause);
    assert_has(faults_of_files("game.yaml", DECLARED, "maps/bad.tmj", "[]", NULL), "expected a Tiled map");
}
END_TEST

START_TEST(in_a_folder_of_the_first_release_a_bad_map_is_left_out_whole)
{
    const content *plain = with_files("items.yaml", "[]", NULL);
    static const char *const MAPS[][2] = {
        {"<map orientation='isometric'/>", "mod/maps/a.tmx: left out: its orientation is isometric"},
        {OBJECTS("<object type='spawn' name='cow' x='900' y='5'/>"),
         "left out: the cow at (590, 607) is outside"},
        {MAP_WITH("width='1' height='1'", "",
                  "<layer>" PROPERTIES(PROPERTY("blocked", "true")) "<data><tile gid='1'/></data></layer>"),
         "left out, since with it there is a fault: "},
    };
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        ck_assert_mem_eq(with_files("items.yaml", "[]", "maps/a.tmx", MAPS[i][0], NULL)->hash, plain->hash,
                         CONTENT_HASH_BYTES);
        assert_has(last_notes(), MAPS[i][1]);
        /* That release also started on a folder with nothing else in it. */
        ck_assert_mem_eq(with_files("maps/a.tmx", MAPS[i][0], NULL)->hash, plain->hash, CONTENT_HASH_BYTES);
        assert_has(last_notes(), MAPS[i][1]);
    }
}
END_TEST

START_TEST(a_maps_json_wins_over_a_tiled_file_of_its_name)
{
    const content *c =
        with_files("maps/a.tmx", MAP(""), "maps/a.yaml", "{id: other, bounds: [700, 700, 701, 701]}", NULL);
    ck_assert(grid_contains(c->grid, (tile){700, 700}) && !grid_contains(c->grid, (tile){500, 600}));
    assert_has(last_notes(), "mod/maps/a.tmx: skipped: maps/a.yaml has the same name, and wins");
}
END_TEST

SUITE("tiled", flips_turn_a_tiles_walls_and_not_a_layers, an_infinite_map_is_the_rectangle_around_its_cells,
      each_shape_of_object_stands_on_the_tile_under_its_centre,
      objects_place_areas_stations_resources_items_and_portals,
      an_areas_name_may_be_any_text_and_replaces_no_other_area,
      a_map_with_things_keeps_the_kind_of_the_land_around_it, a_bad_map_is_refused_with_its_cause,
      in_a_folder_of_the_first_release_a_bad_map_is_left_out_whole,
      a_maps_json_wins_over_a_tiled_file_of_its_name)
