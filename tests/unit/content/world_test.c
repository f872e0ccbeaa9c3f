/* The shipped world, and the real manifests laid over it. */
#include "tests/unit/content/workshop.h"

#include "base/file.h"
#include "base/random.h"
#include "grid/step.h"

/* A grid in which only the tiles that can be walked to from the spawn are open. */
static grid *reachable_tiles(const content *c)
{
    grid *seen = grid_new();
    VECTOR(tile) queue = {0};
    *vector_push(&queue) = c->starter.spawn;
    for (uint32_t i = 0; i < queue.count; i++)
        for (direction d = NORTH; d < DIRECTION_COUNT; d += 2) {
            tile next = tile_step(queue.items[i], d);
            if (!grid_contains(seen, next) && step_is_legal(c->grid, queue.items[i], d)) {
                grid_open(seen, rect_of_tile(next));
                *vector_push(&queue) = next;
            }
        }
    vector_free(&queue);
    return seen;
}

static bool touches(const grid *seen, rect area)
{
    rect_each (t, area)
        if (grid_contains(seen, t))
            return true;
    return false;
}

static void assert_connected_on_foot(const content *c)
{
    grid *seen = reachable_tiles(c);
    vector_each (area, &c->areas)
        ck_assert_msg(touches(seen, area->bounds), "%s is cut off", area->name);
    vector_each (spawn, &c->spawns) {
        ck_assert_msg(touches(seen, rect_grown(rect_of_tile(spawn->at), spawn->radius)),
                      "(%d, %d) is cut off", spawn->at.x, spawn->at.z);
        vector_each (waypoint, &spawn->waypoints)
            ck_assert(grid_contains(seen, *waypoint));
    }
    vector_each (placement, &c->placements)
        ck_assert(touches(seen, rect_grown(placement->footprint, 1)));
    vector_each (arena, &c->arenas)
        ck_assert(!touches(seen, arena->floor));
    ck_assert(grid_contains(seen, c->lobby.winner_spawn) && grid_contains(seen, c->hospital.spawn));
    grid_free(seen);
}

START_TEST(all_but_the_arenas_can_be_walked_to)
{
    assert_connected_on_foot(shipped());
    ck_assert_str_eq(last_notes(), "");
    ck_assert_int_eq(content_area_kind_at(shipped(), shipped()->starter.spawn), AREA_SAFE);
    ck_assert_uint_eq(shipped()->arenas.count, 6);
    vector_each (arena, &shipped()->arenas) {
        ck_assert_int_eq(rect_area(arena->floor), 480);
        ck_assert_int_eq(tile_distance(arena->starts[0], arena->starts[1]), 8);
        ck_assert_int_eq(tile_distance(arena->close_starts[0], arena->close_starts[1]), 1);
    }
}
END_TEST

START_TEST(every_npc_lives_somewhere_and_every_item_can_be_had)
{
    const content *c = shipped();
    bool *placed = memory_new(UINT16_MAX + 1, sizeof *placed);
    uint32_t fighters[ATTACK_TYPE_COUNT] = {0};
    vector_each (spawn, &c->spawns)
        placed[spawn->npc] = true;
    vector_each (npc, &c->npcs) {
        ck_assert_msg(placed[npc->id], "%s has no spawn", npc->name);
        fighters[npc->attack] += npc->attackable;
        vector_each (drop, &npc->drops)
            placed[drop->item] = true;
    }
    vector_each (store, &c->stores)
        vector_each (offer, &store->offers)
            placed[offer->item] = true;
    vector_each (item, &c->items)
        placed[item->leaves] = true;
    vector_each (item, &c->items)
        ck_assert_msg(placed[item->id], "%s is neither sold nor dropped", item->name);
    ck_assert(fighters[ATTACK_MELEE] >= 15 && fighters[ATTACK_RANGED] >= 2 && fighters[ATTACK_MAGIC] >= 2);
    free(placed);
}
END_TEST

START_TEST(shipped_weapons_have_the_ruled_speeds_and_reach)
{
    static const struct {
        const char *id;
        int32_t speed_ticks, reach, min_range, aggro_modifier_pct;
    } WANTED[] = {
        {"rune_dagger", 3, 1, 0, 100},     {"iron_scimitar", 3, 1, 0, 150},
        {"bronze_sword", 4, 1, 0, 150},    {"steel_longsword", 4, 1, 0, 150},
        {"rune_battleaxe", 5, 1, 0, 100},  {"mithril_2h_sword", 6, 1, 0, 150},
        {"adamant_halberd", 6, 2, 0, 100}, {"oak_shortbow", 4, 7, 0, 100},
        {"maple_longbow", 5, 10, 3, 100},  {"nothing", 4, 1, 0, 100},
    };
    for (size_t i = 0; i < COUNT_OF(WANTED); i++) {
        const weapon_definition *weapon = content_weapon(shipped(), id_of(WANTED[i].id));
        ck_assert_msg(weapon->speed_ticks == WANTED[i].speed_ticks && weapon->reach == WANTED[i].reach &&
                          weapon->min_range == WANTED[i].min_range &&
                          weapon->aggro_modifier_pct == WANTED[i].aggro_modifier_pct,
                      "%s", WANTED[i].id);
    }
    ck_assert_int_eq(content_weapon(shipped(), id_of("willow_shortbow"))->bow_tier, 20);
}
END_TEST

START_TEST(the_smallest_area_wins_on_random_layouts)
{
    random_stream r;
    random_seed(&r, 7);
    for (int32_t spread = 150; spread <= 9600; spread *= 8) {
        buffer text = {0};
        buffer_append_text(&text, "areas:\n");
        for (int i = 0; i < 60; i++) {
            tile corner = {random_between(&r, -spread, spread), random_between(&r, -spread, spread)};
            int32_t width = random_between(&r, 0, 90);
            buffer_printf(&text, "- {id: a%d, name: A, bounds: [%d, %d, %d, %d]}\n", i, corner.x, corner.z,
                          corner.x + width, corner.z + random_between(&r, 0, 90));
        }
        const content *c = overlaid(buffer_text(&text));
        int wrong = 0;
        for (int i = 0; i < 20000; i++) {
            rect near = rect_grown(c->areas.items[random_below(&r, c->areas.count)].bounds, 2);
            tile at = {random_between(&r, near.min_x, near.max_x),
                       random_between(&r, near.min_z, near.max_z)};
            const area_definition *smallest = NULL;
            vector_each (area, &c->areas)
                if (rect_contains(area->bounds, at) &&
                    (!smallest || rect_area(area->bounds) < rect_area(smallest->bounds)))
                    smallest = area;
            wrong += content_area_at(c, at) != smallest;
        }
        ck_assert_int_eq(wrong, 0);
        buffer_free(&text);
    }
}
END_TEST

SUITE("world", all_but_the_arenas_can_be_walked_to, every_npc_lives_somewhere_and_every_item_can_be_had,
      shipped_weapons_have_the_ruled_speeds_and_reach, the_smallest_area_wins_on_random_layouts)

START_TEST(the_real_manifests_load_over_the_shipped_world)
{
    const content *c = with_folder(suite_data_path("hyperscape-manifests"));
    assert_has(last_notes(), "quests.json: skipped");
    const npc_definition *goblin = content_npc(c, id_of("goblin"));
    ck_assert(goblin->leash_range == 7 && goblin->respawn_ticks == 35 &&
              goblin->aggression == AGGRESSION_AGGRESSIVE);
    ck_assert_uint_eq(goblin->drops.count, 5);
    ck_assert_int_eq(goblin->drops.items[4].chance, 2000);

    const npc_definition *clerk = content_npc(c, id_of("bank_clerk"));
    ck_assert(!clerk->attackable && clerk->services == SERVICE_BANK && clerk->wander_radius == 0);
    ck_assert_int_eq(clerk->dialogue.items[0].responses.items[0].effect, DIALOGUE_EFFECT_OPEN_BANK);
    ck_assert_int_eq(clerk->dialogue.items[0].responses.items[2].next, 3);
    ck_assert_uint_eq(content_shop(c, id_of("central_store"))->offers.count, 72);

    ck_assert_int_eq(content_item(c, id_of("rune_sword"))->bonuses.attack[BONUS_SLASH], 38);
    ck_assert_int_eq(content_item(c, id_of("rune_sword"))->requirements[SKILL_ATTACK], 40);
    ck_assert_int_eq(content_item(c, id_of("rune_platebody"))->requirements[SKILL_DEFENSE], 40);
    ck_assert_int_eq(content_item(c, id_of("steel_arrow"))->required_bow_tier, 5);
    ck_assert_int_eq(content_spell(c, id_of("fire_bolt"))->xp_hundredths, 2250);
    ck_assert_uint_eq(content_spell(c, id_of("fire_bolt"))->tier, id_of("bolt"));
    ck_assert_int_eq(content_prayer(c, id_of("rock_skin"))->multiplier_pct[BOOST_DEFENSE], 110);
    ck_assert_int_eq(content_object(c, id_of("altar"))->use, OBJECT_ALTAR);

    ck_assert_int_eq(content_area_kind_at(c, (tile){-150, 150}), AREA_SAFE);
    ck_assert_int_eq(content_area_kind_at(c, (tile){250, 0}), AREA_WILDERNESS);
    ck_assert_int_eq(content_arena_at(c, (tile){202, 217})->id, 1);
    ck_assert_ptr_null(content_arena_at(c, (tile){0, -68}));
    assert_connected_on_foot(c);
    assert_round_trip(c);
}
END_TEST

START_TEST(a_real_map_adds_its_terrain)
{
    buffer map = {0};
    ck_assert(file_read(suite_data_path("lumbridge.map.json"), 1 << 20, &map, NULL));
    const content *c = with_files("maps/lumbridge.map.json", buffer_text(&map), NULL);
    ck_assert_uint_eq(grid_flags(c->grid, (tile){3263, 3213}) & FLAG_BLOCKED, FLAG_BLOCKED);
    ck_assert_uint_eq(grid_flags(c->grid, (tile){3200, 3205}), FLAG_WALL_EAST);
    ck_assert(!grid_is_walkable(c->grid, (tile){3199, 3205}));
    assert_round_trip(c);
    buffer_free(&map);
}
END_TEST

DATA_SUITE("manifests", the_real_manifests_load_over_the_shipped_world, a_real_map_adds_its_terrain)
