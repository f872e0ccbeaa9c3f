/* Any files as a content folder, each after a form feed and a line with its path; an odd size makes it
 * lenient. It is refused with a fault, or its export loads to the same content. */
#include "content/export.h"
#include "content/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The rules and a little more load many times faster than all the shipped content. */
static void read_base(content_files *base)
{
    static const char *const LITTLE[][2] = {
        {"items.yaml", "[{id: coins, name: C, stackable: true}]"},
        {"npcs.yaml", "[{id: goblin, name: G, drops: [coins]}]"},
        {"starter.yaml", "spawn: [0, 0]"},
        {"stations.yaml", "[{id: ladder, name: L}]"},
        {"world-areas.yaml", "[{id: yard, name: Y, bounds: [-9, -9, 9, 9], npcs: [[goblin, [1, 1]]]}]"},
        {FIRST_RELEASE_FILE, "items: [coins]"},
    };
    content_files shipped = {0};
    content_files_read_shipped(&shipped);
    vector_each (file, &shipped.list)
        if (strcmp(file->path, "rules.yaml") == 0)
            content_files_add(base, *file);
    for (size_t i = 0; i < COUNT_OF(LITTLE); i++)
        content_files_add(base, (content_file){.folder = "",
                                               .path = LITTLE[i][0],
                                               .bytes = (const uint8_t *)LITTLE[i][1],
                                               .size = strlen(LITTLE[i][1])});
    content_files_free(&shipped);
}

static void check_export(const content_files *base, const content *c)
{
    content_files exported = {0};
    content_report report = {0};
    if (!content_export(content_bundle(c, NULL), &exported, NULL))
        abort();
    const content *again = content_load(c->symbols, base, &exported, &report);
    if (!again || memcmp(again->hash, c->hash, sizeof c->hash) != 0)
        abort();
    content_release(again);
    content_report_free(&report);
    content_files_free(&exported);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static content_files base;
    if (!base.list.count)
        read_base(&base);
    content_files over = {0};
    char *text = memory_copy(data, size);
    for (char *rest = text, *file; (file = strsep(&rest, "\f"));) {
        const char *path = strsep(&file, "\n");
        content_files_add(&over, (content_file){.folder = "",
                                                .path = path,
                                                .bytes = (const uint8_t *)file,
                                                .size = file ? strlen(file) : 0,
                                                .lenient = size % 2});
    }
    symbols *table = symbols_new();
    content_report report = {0};
    const content *c = content_load(table, &base, &over, &report);
    if (!c == !report.faults)
        abort();
    if (c)
        check_export(&base, c);
    content_release(c);
    content_report_free(&report);
    content_files_free(&over);
    symbols_free(table);
    free(text);
    return 0;
}
