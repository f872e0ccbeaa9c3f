/* The edges of what content may hold. */
#include "tests/unit/content/workshop.h"

#include "content/loader/loader.h"

/* Each entry is `before`, its number, and `after`. */
static const struct {
    section_id section;
    uint32_t limit;
    const char *before, *after;
} SECTIONS[] = {
    {SECTION_MODELS, 20000, "assetPath: 'asset://x", ".glb', dimensions: {x: 1, z: 1}"},
    {SECTION_ARROWS, 1000, "id: x", ""},
    {SECTION_STAVES, 1000, "staffId: x", ", providesInfinite: [air_rune]"},
    {SECTION_SPELLS, 1100, "id: x", ", name: X, baseMaxHit: 1, runes: [air_rune]"},
    {SECTION_PRAYERS, 64, "id: x", ", name: X, drainEffect: 1, conflicts: [thick_skin]"},
    {SECTION_MAPS, 1000, "id: x", ", bounds: [500, 500, 500, 500]"},
};

static uint32_t entries_in(const content *c, section_id which)
{
    return (uint32_t)json_object_size(c->private_part->source.of[which]);
}

START_TEST(a_section_stops_at_its_limit)
{
    buffer text = {0};
    buffer_append_text(&text, "items:\n");
    for (int i = 0; i <= 1000; i++)
        buffer_printf(&text, "- {id: x%d, name: X}\n", i);
    size_t items_size = text.size;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        section_id which = SECTIONS[i].section;
        uint32_t limit = SECTIONS[i].limit;
        text.size = items_size;
        buffer_printf(&text, "%s:\n", sections[which].name);
        for (uint32_t count = entries_in(shipped(), which); count <= limit; count++) {
            if (count == limit)
                ck_assert_uint_eq(entries_in(overlaid(buffer_text(&text)), which), limit);
            buffer_printf(&text, "- {%s%u%s}\n", SECTIONS[i].before, count, SECTIONS[i].after);
        }
        char fault[64];
        snprintf(fault, sizeof fault, "at most %u %s\n", limit, sections[which].name);
        assert_has(faults_of(buffer_text(&text)), fault);
    }
    buffer_free(&text);
}
END_TEST

START_TEST(an_id_has_up_to_64_characters)
{
    char text[128];
    snprintf(text, sizeof text, "items: [{id: x%063d, name: X}]", 0);
    overlaid(text);
    snprintf(text, sizeof text, "items: [{id: x%064d, name: X}]", 0);
    assert_has(faults_of(text), "64");
}
END_TEST

START_TEST(the_number_of_files_stops_at_its_limit)
{
    content_files files = {0};
    for (int i = 0; i < CONTENT_MAX_FILES + 5; i++)
        content_files_add(&files, (content_file){.folder = "", .path = "items/a.yaml"});
    ck_assert_uint_eq(files.list.count, CONTENT_MAX_FILES + 1);
    ck_assert_ptr_null(files.list.items[CONTENT_MAX_FILES - 1].failure);
    assert_has(files.list.items[CONTENT_MAX_FILES].failure, "at most 2000 files");
    content_files_free(&files);
}
END_TEST

START_TEST(files_may_have_64_mib_together)
{
    content_files files = {0};
    uint8_t *bytes = memory_new(1 << 20, 1);
    for (int i = 0; i <= 64; i++)
        content_files_add(&files,
                          (content_file){0, "", "items/a.yaml", bytes, i < 64 ? 1 << 20 : 1, NULL, false});
    ck_assert_ptr_null(files.list.items[63].failure);
    assert_has(files.list.items[64].failure, "67108864 bytes in all");
    content_files_free(&files);
    free(bytes);
}
END_TEST

/* Items that the bundle spells out at length, and a last one whose two texts have `letters` between them. */
static const char *wordy_items(buffer *text, size_t count, int letters)
{
    buffer_clear(text);
    buffer_append_text(text, "items:\n- {id: wordy, name: X, description: &long ");
    for (int i = 0; i < PROSE_MAX_CHARACTERS; i++)
        buffer_append_text(text, "\xf0\x9f\x97\xa1");
    buffer_append_text(text, ", examine: *long}\n");
    for (size_t i = 0; i < count; i++)
        buffer_printf(text, "- {id: x%05zu, extends: wordy}\n", i);
    for (int i = 0; i < 10; i++, letters -= LESSER(letters, 999))
        buffer_printf(text, "- {id: pad%d, name: X, examine: 'x%.*d'}\n", i, LESSER(letters, 999), 0);
    return buffer_text(text);
}

static size_t bundle_size(const char *text)
{
    size_t size;
    content_bundle(overlaid(text), &size);
    return size;
}

START_TEST(the_merged_bundle_may_have_32_mib)
{
    buffer text = {0};
    size_t least = bundle_size(wordy_items(&text, 0, 0));
    size_t each = bundle_size(wordy_items(&text, 1, 0)) - least;
    size_t count = ((32 << 20) - least) / each;
    int letters = (int)(((32 << 20) - least) % each);
    ck_assert_uint_eq(bundle_size(wordy_items(&text, count, letters)), 32 << 20);
    assert_has(faults_of(wordy_items(&text, count, letters + 1)), "takes 33554433 bytes in all");
    buffer_free(&text);
}
END_TEST

START_TEST(all_kinds_of_place_together_may_have_16777216_tiles)
{
    /* An excerpt has no place but its arena. */
    buffer text = {0};
    const arena_definition *arena = &shipped()->arenas.items[0];
    content_write_excerpt(shipped(), arena->id, NULL, 0, &text);
    const content *bare = content_from_bundle(shipped()->symbols, text.data, text.size, NULL);
    int64_t left = 4096 - rect_area(arena->floor) - 100 - 9 - 16 - 1;
    for (int over = 0; over <= 1; over++) {
        buffer_clear(&text);
        buffer_printf(
            &text,
            "{stations: [{id: post, name: P}], maps: [{id: m, bounds: [-510, -510, -501, -501]}], areas: ["
            "{id: a, name: A, bounds: [1001, 1001, 5096, 5095], stations: [[post, [[1100, 1100]]]],"
            " terrain: [[water, [1001, 1001, 1003, 1003]]], buildings: [{bounds: [1011, 1011, 1014, 1014]}]},"
            "{id: b, name: B, bounds: [1, 500, %lld, 500]}]}",
            (long long)left + over);
        content_report report = {0};
        const content *c = content_overlay(bare, buffer_text(&text), &report);
        buffer_clear(&text);
        content_report_write(&report, false, &text);
        ck_assert_msg((c == NULL) == over, "%s", buffer_text(&text));
        assert_has(buffer_text(&text), over ? "past its limit of 16777216 tiles" : "");
        content_report_free(&report);
        content_release(c);
    }
    content_release(bare);
    buffer_free(&text);
}
END_TEST

SUITE("limits", a_section_stops_at_its_limit, an_id_has_up_to_64_characters,
      the_number_of_files_stops_at_its_limit, files_may_have_64_mib_together,
      the_merged_bundle_may_have_32_mib, all_kinds_of_place_together_may_have_16777216_tiles)
