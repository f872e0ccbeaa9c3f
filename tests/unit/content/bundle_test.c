#include "tests/unit/content/workshop.h"

#include "base/file.h"
#include "base/share.h"
#include "content/document.h"
#include "content/schema.h"

#include <sodium.h>
#include <stdio.h>

START_TEST(a_bundle_loads_back_to_itself_and_has_its_hash)
{
    size_t size;
    const char *bundle = content_bundle(shipped(), &size);
    uint8_t hash[CONTENT_HASH_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)bundle, size);
    ck_assert_mem_eq(hash, shipped()->hash, sizeof hash);
    assert_round_trip(shipped());
}
END_TEST

START_TEST(a_bundle_of_another_format_is_refused)
{
    problem why;
    ck_assert_ptr_null(content_from_bundle(shipped()->symbols, "{\"format\":2}", 12, &why));
    assert_has(why.text, "reads bundles of format 1, but found 2");
    ck_assert_ptr_null(content_from_bundle(shipped()->symbols, "{\"format\":1}", 12, &why));
    assert_has(why.text, "rules: missing");
}
END_TEST

START_TEST(the_public_bundle_lacks_only_the_tiles_of_maps)
{
    const content *c = with_files(
        "maps/isle.map.json",
        "{\"bounds\":{\"minX\":500,\"minZ\":500,\"maxX\":507,\"maxZ\":507},\"tiles\":[[501,501,8388608]]}",
        NULL);
    ck_assert_uint_eq(grid_flags(c->grid, (tile){501, 501}), FLAG_WATER);
    ck_assert_ptr_null(content_area_at(c, (tile){501, 501}));
    assert_round_trip(c);
    buffer text = {0};
    content_write_public(c, &text);
    assert_has(buffer_text(&text), "\"minZ\":500},\"id\":\"isle\"}]");
    ck_assert_uint_eq(text.size + strlen(",\"tiles\":[[501,501,8388608]]"), strlen(content_bundle(c, NULL)));
    buffer_free(&text);
}
END_TEST

START_TEST(an_excerpt_is_enough_for_a_fight_and_no_more)
{
    const symbol ids[] = {id_of("staff_of_fire"), id_of("wind_strike"),   id_of("rock_skin"),
                          id_of("thick_skin"),    id_of("no_such_thing"), id_of("wind_strike"),
                          id_of("goblin")};
    buffer first = {0};
    buffer second = {0};
    problem why;
    content_write_excerpt(shipped(), 4, ids, COUNT_OF(ids), &first);
    const content *c = content_from_bundle(shipped()->symbols, first.data, first.size, &why);
    ck_assert_msg(c, "%s", why.text);
    ck_assert_uint_eq(c->items.count, 5); /* the staff, three runes and coins */
    ck_assert_uint_eq(c->npcs.count + c->areas.count, 0);
    ck_assert_uint_eq(content_prayer(c, id_of("rock_skin"))->conflicts, 2);
    const arena_definition *arena = content_arena(shipped(), 4);
    ck_assert_mem_eq(c->arenas.items, arena, sizeof *arena);
    rect_each (t, arena->floor)
        ck_assert(grid_flags(c->grid, t) == grid_flags(shipped()->grid, t));

    content_write_excerpt(c, 4, ids, COUNT_OF(ids), &second);
    ck_assert(strcmp(buffer_text(&first), buffer_text(&second)) == 0);
    ck_assert(strcmp(buffer_text(&first), content_bundle(c, NULL)) == 0);
    content_release(c);
    buffer_free(&first);
    buffer_free(&second);
}
END_TEST

START_TEST(changes_are_counted_by_section)
{
    buffer text = {0};
    content_write_changes(shipped(),
                          overlaid("{rules: {food: {maxHeal: 50}}, agents: [{id: pip, remove: true}], items: "
                                   "[{id: a, name: A}, {id: ashes, name: Dust}]}"),
                          &text);
    ck_assert_str_eq(buffer_text(&text), "rules: changed\nitems: 1 added, 1 changed\nagents: 1 removed\n");
    buffer_free(&text);
}
END_TEST

START_TEST(the_published_schemas_are_current)
{
    char folder[PATH_MAX];
    problem why;
    ck_assert_msg(share_find("schemas", folder, &why), "%s", why.text);
    ck_assert_ptr_nonnull(content_schema_name(0));
    for (size_t i = 0; content_schema_name(i); i++) {
        buffer path = {0};
        buffer fresh = {0};
        buffer_printf(&path, "%s/%s.schema.json", folder, content_schema_name(i));
        ck_assert(content_schema_write(content_schema_name(i), &fresh));
        json_t *published = json_load_file(buffer_text(&path), 0, NULL);
        json_t *wanted = document_parse(fresh.data, fresh.size, DOCUMENT_JSON, &why);
        ck_assert_msg(json_equal(published, wanted), "%s is stale: run `make schemas`", buffer_text(&path));
        json_decref(published);
        json_decref(wanted);
        buffer_free(&path);
        buffer_free(&fresh);
    }
}
END_TEST

SUITE("bundle", a_bundle_loads_back_to_itself_and_has_its_hash, a_bundle_of_another_format_is_refused,
      the_public_bundle_lacks_only_the_tiles_of_maps, an_excerpt_is_enough_for_a_fight_and_no_more,
      changes_are_counted_by_section, the_published_schemas_are_current)
