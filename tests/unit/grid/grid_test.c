#include "base/buffer.h"
#include "grid/map.h"
#include "tests/unit/grid/reference.h"
#include "tests/unit/support/suite.h"

#include <math.h>

START_TEST(positions_are_clamped_and_must_be_finite)
{
    tile t;
    problem why;
    ck_assert(tile_from_position(-0.5, 10000.9, &t, &why) && tile_equals(t, (tile){-1, 10000}));
    ck_assert(tile_from_position(-1e300, 9999.9, &t, &why) && tile_equals(t, (tile){-10000, 9999}));
    ck_assert(!tile_from_position(1, NAN, &t, &why));
    ck_assert_str_eq(why.text, "z must be a finite number");
    ck_assert(!tile_from_position(INFINITY, 1, &t, &why));
}
END_TEST

START_TEST(footprints_are_centred_and_rounded)
{
    rect furnace = rect_footprint((tile){10, 10}, 2, 2);
    ck_assert(furnace.min_x == 9 && furnace.min_z == 9 && furnace.max_x == 10 && furnace.max_z == 10);
    for (int32_t size = 1; size <= BODY_SIZE_MAX; size++)
        ck_assert(tile_equals(rect_centre(rect_footprint((tile){-7, 3}, size, size)), (tile){-7, 3}));
    ck_assert_int_eq(footprint_tiles(0.194, 1), 1);
    ck_assert_int_eq(footprint_tiles(1.49, 1), 1);
    ck_assert_int_eq(footprint_tiles(1, 1.5), 2);
    ck_assert_int_eq(footprint_tiles(NAN, 1), 1);
}
END_TEST

START_TEST(tiles_outside_every_map_are_blocked)
{
    grid *g = open_map((rect){-3, -3, 2, 2});
    grid_open(g, (rect){9990, 9990, 20000, 20000});
    ck_assert_uint_eq(grid_flags(g, (tile){-3, 2}), 0);
    ck_assert_uint_eq(grid_flags(g, (tile){10000, 10000}), 0);
    const tile outside[] = {{-4, 0}, {3, 0}, {5000, 5000}, {10001, 10000}, {INT32_MIN, INT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        ck_assert(grid_flags(g, outside[i]) == FLAG_BLOCKED && !grid_contains(g, outside[i]));
    ck_assert_uint_lt(grid_memory_bytes(g), 200000);
    grid_free(g);
}
END_TEST

START_TEST(a_wall_stands_on_both_of_its_tiles_whenever_they_are_opened)
{
    for (direction d = 0; d < DIRECTION_COUNT; d++) {
        tile at = {-1, 63};
        grid *g = open_map(rect_of_tile(at));
        grid_add(g, at, 1U << d);
        grid_open(g, rect_grown(rect_of_tile(at), 20));
        ck_assert_uint_eq(grid_flags(g, tile_step(at, d)), 1U << direction_opposite(d));
        grid_remove(g, tile_step(at, d), 1U << direction_opposite(d));
        ck_assert_uint_eq(grid_flags(g, at), 0);
        grid_free(g);
    }
}
END_TEST

START_TEST(removing_one_of_two_overlapping_objects_leaves_the_other)
{
    grid *g = open_map((rect){0, 0, 9, 9});
    grid_add(g, (tile){1, 1}, FLAG_BLOCKED);
    grid_hold(g, (rect){1, 1, 2, 2}, FLAG_BLOCKED);
    grid_hold(g, (rect){2, 2, 3, 3}, FLAG_BLOCKED);
    grid_release(g, (rect){1, 1, 2, 2}, FLAG_BLOCKED);
    ck_assert(grid_is_walkable(g, (tile){1, 2}));
    ck_assert(!grid_is_walkable(g, (tile){2, 2}));
    ck_assert(!grid_is_walkable(g, (tile){1, 1}));
    grid_release(g, (rect){2, 2, 3, 3}, FLAG_BLOCKED);
    ck_assert(grid_is_walkable(g, (tile){2, 2}));
    grid_free(g);
}
END_TEST

START_TEST(a_tile_is_occupied_until_its_last_occupant_leaves)
{
    rect square = {-15, -15, 14, 14};
    grid *g = open_map(square);
    random_stream random;
    random_seed(&random, 1);
    uint32_t counts[30][30] = {0};
    bool right = true;
    for (int i = 0; i < 60000; i++) {
        tile t = random_tile(&random, square);
        uint32_t *count = &counts[t.z + 15][t.x + 15];
        bool leaves = *count && random_below(&random, 5) < 3;
        (leaves ? grid_vacate : grid_occupy)(g, rect_of_tile(t), FLAG_OCCUPIED_PLAYER);
        *count = leaves ? *count - 1 : *count + 1;
        right = right && grid_flags(g, t) == (*count ? FLAG_OCCUPIED_PLAYER : 0U);
    }
    ck_assert(right);
    grid_free(g);
}
END_TEST

START_TEST(zones_show_terrain_and_their_version_follows_it)
{
    grid *g = open_map((rect){-16, -16, 15, 15});
    tile zone = zone_of((tile){-1, 2});
    uint32_t opened = grid_zone_version(g, zone);
    grid_occupy(g, rect_of_tile((tile){-1, 2}), FLAG_OCCUPIED_NPC);
    ck_assert_uint_eq(grid_zone_version(g, zone), opened);
    grid_add(g, (tile){0, 2}, FLAG_WALL_WEST);
    grid_add(g, (tile){-1, 2}, FLAG_WATER);
    ck_assert_uint_gt(grid_zone_version(g, zone), opened);
    ck_assert_uint_eq(grid_zone_version(g, (tile){-2, 0}), opened);
    uint8_t bytes[ZONE_BYTES];
    grid_zone_bytes(g, zone, bytes);
    ck_assert_mem_eq(&bytes[(size_t)(2 * 8 + 7) * 4], "\x08\x00\x80\x00", 4);
    grid_zone_bytes(g, (tile){INT32_MAX, INT32_MIN}, bytes);
    ck_assert_mem_eq(bytes, "\x00\x00\x20\x00", 4);
    grid_free(g);
}
END_TEST

START_TEST(clones_and_extracts_are_independent_copies)
{
    random_stream random;
    random_seed(&random, 2);
    grid *g = random_map(&random, (rect){-40, -40, 40, 40});
    grid *clone = grid_clone(g);
    rect arena = {-10, -12, 9, 11};
    grid *part = grid_extract(g, arena);
    grid_hold(g, arena, FLAG_WATER);
    bool same = true;
    rect_each (t, arena)
        same = same && grid_flags(part, t) == (grid_flags(clone, t) & FLAGS_TERRAIN);
    ck_assert(same);
    ck_assert(!grid_contains(part, (tile){10, 0}));
    grid_release(g, arena, FLAG_WATER);
    rect_each (t, arena)
        same = same && grid_flags(g, t) == grid_flags(clone, t);
    ck_assert(same);
    grid_free(g);
    grid_free(clone);
    grid_free(part);
}
END_TEST

START_TEST(a_full_map_takes_under_8_mb)
{
    rect bounds = {-499, -499, 500, 500};
    grid *g = open_map(bounds);
    for (int32_t z = bounds.min_z; z <= bounds.max_z; z += 3)
        for (int32_t x = bounds.min_x; x <= bounds.max_x; x += 3)
            grid_add(g, (tile){x, z}, FLAG_BLOCKED);
    ck_assert_uint_gt(grid_memory_bytes(g), 4000000);
    ck_assert_uint_lt(grid_memory_bytes(g), 8000000);
    grid_free(g);
}
END_TEST

static void collect_fault(void *faults, const char *field, const char *message)
{
    buffer_printf(faults, "%s: %s\n", field, message);
}

static void assert_map_faults(const char *text, const char *expected)
{
    json_t *document = json_loads(text, 0, NULL);
    grid *g = grid_new();
    buffer faults = {0};
    ck_assert(map_read(g, document, NULL, collect_fault, &faults) == !*expected);
    ck_assert_str_eq(buffer_text(&faults), expected);
    ck_assert(rect_is_empty(grid_bounds(g)) == !!*expected);
    buffer_free(&faults);
    grid_free(g);
    json_decref(document);
}

START_TEST(a_map_reports_every_fault_and_then_changes_nothing)
{
    assert_map_faults(
        "{\"Tiles\": [[1.0, 1, 264]], \"BOUNDS\": {\"minx\": 0, \"minZ\": 0, \"maxX\": 1, \"maxZ\": 1}}", "");
    assert_map_faults("{\"bounds\": {\"minX\": 0, \"minZ\": 0, \"maxX\": 1, \"maxZ\": 1},"
                      " \"tiles\": [[0, 0, 8], [2, 0, 8], [0, 0], [0, 0.5, 8], [0, 0, 1024]]}",
                      "tiles[1]: expected a tile within the bounds, not (2, 0)\n"
                      "tiles[2]: expected three whole numbers: [x, z, flags]\n"
                      "tiles[3]: expected three whole numbers: [x, z, flags]\n"
                      "tiles[4]: expected known flags, but bits 0x400 mean nothing\n");
    assert_map_faults("{\"bounds\": {\"minX\": 10000, \"minZ\": 0, \"maxX\": 10001, \"maxZ\": 1}}",
                      "bounds.maxX: expected a whole number from -10000 to 10000\n"
                      "tiles: expected a list of [x, z, flags]; [] for open ground\n");
    assert_map_faults(
        "{\"bounds\": {\"minX\": 1, \"minZ\": 1, \"maxX\": 2048, \"maxZ\": 2048}, \"tiles\": []}", "");
    assert_map_faults(
        "{\"bounds\": {\"minX\": 1, \"minZ\": 1, \"maxX\": 1985, \"maxZ\": 2113}, \"tiles\": []}",
        "bounds: expected at most 4194304 tiles, not 4194305\n");
}
END_TEST

START_TEST(a_map_lists_20_faults_and_counts_the_rest)
{
    for (int over = 0; over <= 1; over++) {
        buffer text = {0}, expected = {0};
        buffer_append_text(&text,
                           "{\"bounds\": {\"minX\": 0, \"minZ\": 0, \"maxX\": 1, \"maxZ\": 1}, \"tiles\": [");
        for (int i = 0; i < 20; i++) {
            buffer_append_text(&text, "0, ");
            buffer_printf(&expected, "tiles[%d]: expected three whole numbers: [x, z, flags]\n", i);
        }
        buffer_append_text(&text, over ? "0]}" : "[0, 0, 8]]}");
        buffer_append_text(&expected, over ? "tiles: and 1 more faults\n" : "");
        assert_map_faults(buffer_text(&text), buffer_text(&expected));
        buffer_free(&text);
        buffer_free(&expected);
    }
}
END_TEST

SUITE("grid", a_map_lists_20_faults_and_counts_the_rest, positions_are_clamped_and_must_be_finite,
      footprints_are_centred_and_rounded, tiles_outside_every_map_are_blocked,
      a_wall_stands_on_both_of_its_tiles_whenever_they_are_opened,
      removing_one_of_two_overlapping_objects_leaves_the_other,
      a_tile_is_occupied_until_its_last_occupant_leaves, zones_show_terrain_and_their_version_follows_it,
      clones_and_extracts_are_independent_copies, a_full_map_takes_under_8_mb,
      a_map_reports_every_fault_and_then_changes_nothing)
