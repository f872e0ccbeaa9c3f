#include "clients/python/native/loaded.h"

#include "content/load.h"

#include <sodium.h>

_Static_assert(sizeof(problem) == 512, "tickstone.native lends PROBLEM_BYTES for a problem");

static env_content *loaded_new(void)
{
    if (sodium_init() < 0)
        abort();
    env_content *loaded = memory_new(1, sizeof *loaded);
    loaded->table = symbols_new();
    return loaded;
}

static env_content *unless_empty(env_content *loaded)
{
    if (loaded->content)
        return loaded;
    env_content_free(loaded);
    return NULL;
}

env_content *env_content_load(const char *const *folders, size_t count, bool lenient, problem *why)
{
    env_content *loaded = loaded_new();
    content_report report = {0};
    content_files shipped = {0};
    content_files over = {.lenient = lenient};
    content_files_read_base(&shipped, folders[0]);
    for (size_t i = 1; i < count; i++)
        content_files_read(&over, folders[i]);
    loaded->content = content_load(loaded->table, &shipped, &over, &report);
    content_files_free(&shipped);
    content_files_free(&over);
    buffer findings = {0};
    if (loaded->content && report.notes)
        buffer_printf(&findings, "the content has notes; `tickstone content check --lenient` lists all %u\n",
                      report.notes);
    content_report_write(&report, loaded->content != NULL, &findings);
    problem_set(why, "%s", buffer_text(&findings));
    buffer_free(&findings);
    content_report_free(&report);
    return unless_empty(loaded);
}

env_content *env_content_from_bundle(const void *bytes, size_t size, problem *why)
{
    env_content *loaded = loaded_new();
    loaded->content = content_from_bundle(loaded->table, bytes, size, why);
    return unless_empty(loaded);
}

bool refuse_kit_set(const content *c, const char *wanted, problem *why)
{
    problem_set(why, "the content has no kit set '%s'; it has:", wanted);
    vector_each (set, &c->kit_sets)
        problem_set(why, "%s %s", why->text, symbols_name(c->symbols, set->id));
    return false;
}

void env_content_free(env_content *loaded)
{
    content_release(loaded->content);
    symbols_free(loaded->table);
    free(loaded);
}
