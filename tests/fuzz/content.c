/* Any text laid over a little content: it is refused with a fault, or gives a bundle that loads back to
 * itself. */
#include "content/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* An excerpt loads many times faster than all the shipped content. */
static void write_base(buffer *out)
{
    symbols *table = symbols_new();
    content_report report = {0};
    const content *shipped = content_load_shipped(table, NULL, 0, &report);
    if (!shipped)
        abort();
    const symbol ids[] = {symbols_find(table, "shortbow"), symbols_find(table, "bronze_arrow"),
                          symbols_find(table, "wind_strike")};
    content_write_excerpt(shipped, 1, ids, COUNT_OF(ids), out);
    content_release(shipped);
    content_report_free(&report);
    symbols_free(table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static buffer excerpt;
    if (!excerpt.size)
        write_base(&excerpt);
    symbols *table = symbols_new();
    content_report report = {0};
    char *text = memory_copy(data, size);
    const content *base = content_from_bundle(table, excerpt.data, excerpt.size, NULL);
    const content *c = content_overlay(base, text, &report);
    if (!c == !report.faults)
        abort();
    if (c) {
        size_t bundle_size;
        const char *bundle = content_bundle(c, &bundle_size);
        const content *again = content_from_bundle(table, bundle, bundle_size, NULL);
        if (!again || memcmp(again->hash, c->hash, sizeof c->hash) != 0)
            abort();
        content_release(again);
    }
    content_release(c);
    content_release(base);
    content_report_free(&report);
    free(text);
    symbols_free(table);
    return 0;
}
