#include "content/load.h"
#include "replica/draft.h"
#include "tests/unit/support/suite.h"

#include <uv.h>

typedef struct {
    symbols *table;
    const content *running;
    buffer bundle; /* of the running content and two more items */
    draft draft;
} bench;

static bench bench_new(void)
{
    content_report report = {0};
    symbols *elsewhere = symbols_new();
    const content *shipped = content_load_shipped(elsewhere, NULL, 0, &report);
    const content *next =
        content_overlay(shipped, "{items: [{id: gem, name: Gem}, {id: pearl, name: Pearl}]}", &report);
    ck_assert_ptr_nonnull(next);

    bench b = {.table = symbols_new()};
    b.running = content_load_shipped(b.table, NULL, 0, &report);
    size_t size;
    const char *bundle = content_bundle(next, &size);
    buffer_append(&b.bundle, bundle, size);
    content_release(next);
    content_release(shipped);
    symbols_free(elsewhere);
    content_report_free(&report);
    return b;
}

static void bench_free(bench *b)
{
    draft_free(&b->draft);
    content_release(b->running);
    symbols_free(b->table);
    buffer_free(&b->bundle);
}

static void load(void *context)
{
    bench *b = context;
    draft_load(&b->draft, b->bundle.data, b->bundle.size);
}

/* `met` is an id that the game comes across meanwhile, or "". */
static const content *load_beside_game(bench *b, const char *met)
{
    uv_thread_t thread;
    draft_begin(&b->draft, b->table);
    ck_assert_int_eq(uv_thread_create(&thread, load, b), 0);
    symbols_add(b->table, met);
    uv_thread_join(&thread);
    ck_assert_ptr_nonnull(b->draft.content);
    const content *settled = draft_settle(&b->draft, b->table);
    draft_free(&b->draft);
    return settled;
}

START_TEST(every_id_keeps_its_meaning_whatever_the_game_meets)
{
    static const struct {
        const char *met;
        bool begins_again;
    } cases[] = {{"", false}, {"lobster", false}, {"gem", false}, {"pearl", true}, {"relic", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench b = bench_new();
        symbol lobster = symbols_find(b.table, "lobster");
        uint32_t count = symbols_count(b.table);
        const content *next = load_beside_game(&b, cases[i].met);
        ck_assert_int_eq(next == NULL, cases[i].begins_again);
        if (!next) {
            ck_assert_uint_eq(symbols_count(b.table), count + 1);
            next = load_beside_game(&b, "");
        }
        ck_assert_ptr_eq(next->symbols, b.table);
        ck_assert_str_eq(content_item(next, lobster)->name, content_item(b.running, lobster)->name);
        ck_assert_str_eq(content_item(next, symbols_find(b.table, "gem"))->name, "Gem");
        ck_assert_str_eq(content_item(next, symbols_find(b.table, "pearl"))->name, "Pearl");
        ck_assert(!content_has_item(next, symbols_find(b.table, "relic")));
        ck_assert(!content_has_item(b.running, symbols_find(b.table, "gem")));
        content_release(next);
        bench_free(&b);
    }
}
END_TEST

START_TEST(a_bad_bundle_adds_no_id)
{
    static const char bundle[] = "{\"format\":1,\"items\":[{\"id\":\"gem\",\"name\":\"Gem\"}]}";
    symbols *table = symbols_new();
    draft d;
    draft_begin(&d, table);
    draft_load(&d, bundle, strlen(bundle));
    ck_assert_ptr_null(d.content);
    ck_assert_ptr_nonnull(strstr(d.why.text, "bad content"));
    ck_assert_uint_eq(symbols_count(table), 1);
    draft_free(&d);
    symbols_free(table);
}
END_TEST

START_TEST(a_process_takes_65535_ids_and_then_no_new_one)
{
    for (uint32_t over = 0; over <= 1; over++) {
        bench b = bench_new();
        /* The count includes SYMBOL_NONE, and the bundle brings two ids. */
        for (uint32_t i = symbols_count(b.table); i < 1 + 65535 - 2 + over; i++) {
            char name[16];
            snprintf(name, sizeof name, "old%u", i);
            symbols_add(b.table, name);
        }
        draft_begin(&b.draft, b.table);
        load(&b);
        if (over) {
            ck_assert(!b.draft.content && strstr(b.draft.why.text, "too many different ids; restart it"));
        } else {
            const content *next = draft_settle(&b.draft, b.table);
            ck_assert_str_eq(content_item(next, 65535)->name, "Pearl");
            content_release(next);
        }
        bench_free(&b);
    }
}
END_TEST

SUITE("draft", a_process_takes_65535_ids_and_then_no_new_one,
      every_id_keeps_its_meaning_whatever_the_game_meets, a_bad_bundle_adds_no_id)
