/* What large content costs, by counts that do not depend on the machine. */
#include "tests/unit/content/workshop.h"

#include <jansson.h>

static long live_blocks;

static void *counted_malloc(size_t size)
{
    live_blocks++;
    return malloc(size);
}

static void counted_free(void *block)
{
    live_blocks -= block != NULL;
    free(block);
}

static const content *reloaded(const content *c)
{
    size_t size;
    const char *bundle = content_bundle(c, &size);
    return content_from_bundle(c->symbols, bundle, size, NULL);
}

START_TEST(content_from_a_bundle_keeps_no_tree)
{
    const content *source = shipped();
    json_set_alloc_funcs(counted_malloc, counted_free);
    const content *c = reloaded(source);
    json_set_alloc_funcs(malloc, free);
    ck_assert_int_eq(live_blocks, 0);
    ck_assert_str_eq(content_item(c, id_of("shrimp"))->name, content_item(source, id_of("shrimp"))->name);
    content_release(c);
}
END_TEST

START_TEST(content_from_a_bundle_can_still_be_overlaid)
{
    static const char OVERLAY[] = "{items: [{id: shrimp, extends: shrimp, name: Prawn}]}";
    const content *base = reloaded(shipped());
    content_report report = {0};
    const content *c = content_overlay(base, OVERLAY, &report);
    ck_assert_ptr_nonnull(c);
    ck_assert_str_eq(content_bundle(c, NULL), content_bundle(overlaid(OVERLAY), NULL));
    content_report_free(&report);
    content_release(c);
    content_release(base);
}
END_TEST

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    while ((text = strstr(text, part))) {
        count++;
        text++;
    }
    return count;
}

START_TEST(a_load_compares_at_most_a_million_ids_for_suggestions)
{
    enum {
        ITEMS = 2500,
        FAULTS = 500
    };
    buffer text = {0};
    buffer_append_text(&text, "{items: [");
    for (uint32_t i = shipped()->items.count; i < ITEMS; i++)
        buffer_printf(&text, "{id: thing_%u, name: T, type: misc},", i);
    buffer_append_text(&text, "], stores: [");
    for (int i = 0; i < FAULTS; i++)
        buffer_printf(&text, "{id: shop_%d, name: S, items: [{itemId: shrimpp, price: 1}]},", i);
    buffer_append_text(&text, "]}");
    const char *faults = faults_of(buffer_text(&text));
    ck_assert_uint_eq(count_in(faults, "no item has the id"), FAULTS);
    ck_assert_uint_eq(count_in(faults, "did you mean \"shrimp\""), 1000000 / ITEMS);
    buffer_free(&text);
}
END_TEST

SUITE("cost", content_from_a_bundle_keeps_no_tree, content_from_a_bundle_can_still_be_overlaid,
      a_load_compares_at_most_a_million_ids_for_suggestions)
