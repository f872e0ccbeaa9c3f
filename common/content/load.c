#include "content/load.h"

#include "content/document.h"
#include "content/loader/loader.h"

#include <sodium.h>

enum {
    LOAD_ROUNDS_MAX = 64,
    SUSPECT_GROUPS_TRIED_MAX = 8, /* one at a time */
};

static loader start(symbols *table, content_report *report)
{
    loader l = {
        .content = memory_new(1, sizeof(content)),
        .own = memory_new(1, sizeof(struct content_private)),
        .report = report,
        .earlier_faults = report->faults,
        .stage = STAGE_LAYING,
        .file = "",
    };
    l.content->symbols = table;
    l.content->private_part = l.own;
    atomic_init(&l.own->references, 1);
    section_trees *trees[] = {&l.own->source, &l.resolved,    &l.origins,  &l.layer,
                              &l.faulty,      &l.definitions, &l.shadowed, &l.unchosen};
    for (size_t i = 0; i < COUNT_OF(trees); i++)
        for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++)
            trees[i]->of[which] = json_object();
    return l;
}

static bool is_sound(const loader *l)
{
    return l->report->faults == l->earlier_faults;
}

static bool must_run_again(const loader *l)
{
    return l->omitted && l->omitted->stage;
}

static void build(loader *l)
{
    l->stage = STAGE_VERIFYING;
    if (!must_run_again(l))
        verify(l);
    if (must_run_again(l))
        return;
    /* No suspect can be the cause of a fault so early. */
    if (l->omitted && !is_sound(l))
        json_object_clear(l->omitted->suspects);
    l->stage = STAGE_BUILDING;
    build_definitions(l);
    build_kits(l);
    build_places(l);
    if (!is_sound(l))
        return;
    if (l->omitted)
        lint(l);
    buffer *bundle = &l->own->bundle;
    bundle_write(l);
    crypto_hash_sha256(l->content->hash, (const uint8_t *)buffer_text(bundle), bundle->size);
    loader_visit(l, SECTION_NONE, "");
    /* Every replica must be able to read it. */
    problem why;
    if (!document_check_json_extent(buffer_text(bundle), bundle->size, &why))
        loader_fault(l, "the merged content is too large: %s", why.text);
    if (bundle->size > CONTENT_BUNDLE_MAX_BYTES)
        loader_fault(l, "the content takes %zu bytes in all; the limit is %d", bundle->size,
                     CONTENT_BUNDLE_MAX_BYTES);
}

static const content *finish(loader *l)
{
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        json_decref(l->resolved.of[i]);
        json_decref(l->origins.of[i]);
        json_decref(l->layer.of[i]);
        json_decref(l->faulty.of[i]);
        json_decref(l->definitions.of[i]);
        json_decref(l->shadowed.of[i]);
        json_decref(l->unchosen.of[i]);
    }
    json_decref(l->shipped_currency);
    json_decref(l->shipped_lists);
    buffer_free(&l->path);
    const content *loaded = is_sound(l) ? l->content : NULL;
    bool was_large = l->own->bundle.size >= LARGE_BUNDLE_BYTES;
    if (!loaded)
        content_release(l->content);
    if (was_large || !loaded)
        memory_give_back();
    return loaded;
}

/* False if it is no bundle at all. */
static bool lay_bundle(loader *l, const void *bytes, size_t size)
{
    problem why;
    json_t *document = document_parse(bytes, size, DOCUMENT_JSON, &why);
    json_int_t format = json_integer_value(json_object_get(document, "format"));
    if (!document) {
        loader_fault(l, "%s", why.text);
    } else if (format != CONTENT_BUNDLE_FORMAT) {
        loader_fault_in(l, "format", "this program reads bundles of format %d, but found %lld",
                        CONTENT_BUNDLE_FORMAT, format);
    } else {
        l->own->excerpt = json_is_true(json_object_get(document, "excerpt"));
        json_object_del(document, "format");
        json_object_del(document, "excerpt");
        json_object_del(document, "assets"); /* which the world service lists in the public form */
        layer_add(l, NULL, NULL, document);
    }
    json_decref(document);
    return format == CONTENT_BUNDLE_FORMAT;
}

static void lay_base(loader *l, const struct content_private *base)
{
    l->own->excerpt = base->excerpt;
    if (!base->source.of[SECTION_RULES])
        lay_bundle(l, base->bundle.data, base->bundle.size);
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        if (base->source.of[which])
            json_object_update(l->own->source.of[which], base->source.of[which]);
        json_object_clear(l->layer.of[which]);
    }
    loader_visit(l, SECTION_NONE, "");
}

typedef struct {
    symbols *table;
    const content_files *base, *over;
    load_choices choices;
    omissions omitted;
} load_job;

/* Runs until a round leaves out nothing more. `report` gets the findings of that round, and the notes on all
 * that was left out before it. */
static const content *load_in_rounds(load_job *job, content_report *report)
{
    for (int round = 1;; round++) {
        content_report found = {0};
        loader l = start(job->table, &found);
        l.choices = &job->choices;
        l.omitted = &job->omitted;
        job->omitted.stage = 0;
        json_object_clear(job->omitted.suspects);
        lay_files(&l, job->base, true);
        remember_shipped_lists(&l);
        if (job->over)
            lay_files(&l, job->over, false);
        build(&l);
        const content *c = finish(&l);
        bool is_last = !job->omitted.stage || round == LOAD_ROUNDS_MAX;
        if (is_last) {
            content_report_add_all(report, &job->omitted.notes);
            content_report_add_all(report, &found);
        }
        content_report_free(&found);
        if (is_last)
            return c;
    }
}

/* NULL if it has faults even so. Otherwise its findings take the place of `faults`. */
static const content *load_without(load_job *job, json_t *suspects, content_report *faults)
{
    omissions_free(&job->omitted);
    job->omitted = omissions_new();
    omissions_add_suspects(&job->omitted, suspects, faults);
    content_report found = {0};
    const content *c = load_in_rounds(job, &found);
    content_report_free(c ? faults : &found);
    if (c)
        *faults = found;
    return c;
}

/* A map can block the spawn, or an agent take another's name, and the fault is then in the other entry. This
 * tries without each group of suspects, then without those of the folders, and then without all. */
static const content *load_without_suspects(load_job *job, content_report *faults)
{
    json_t *groups = json_incref(job->omitted.suspects);
    json_t *all = json_object();
    json_t *of_folders = json_object();
    const content *c = NULL;
    size_t tried = 0;
    const char *name;
    json_t *group;
    json_object_foreach (groups, name, group) {
        json_object_update(all, group);
        if (strchr(name, '.')) /* a file's name, not a section's */
            json_object_update(of_folders, group);
        if (!c && tried++ < SUSPECT_GROUPS_TRIED_MAX)
            c = load_without(job, group, faults);
    }
    if (!c && json_object_size(of_folders) > 1)
        c = load_without(job, of_folders, faults);
    if (!c && tried > 1)
        c = load_without(job, all, faults);
    json_decref(of_folders);
    json_decref(all);
    json_decref(groups);
    return c;
}

const content *content_load(symbols *table, const content_files *base, const content_files *over,
                            content_report *report)
{
    load_job job = {table, base, over, choices_read(base, over), omissions_new()};
    content_report found = {0};
    const content *c = load_in_rounds(&job, &found);
    if (!c)
        c = load_without_suspects(&job, &found);
    content_report_add_all(report, &found);
    content_report_free(&found);
    omissions_free(&job.omitted);
    json_decref(job.choices.first_release);
    return c;
}

const content *content_load_shipped(symbols *table, const char *const *folders, size_t count,
                                    content_report *report)
{
    return content_load_folders(table, folders, count, false, report);
}

const content *content_load_folders(symbols *table, const char *const *folders, size_t count, bool lenient,
                                    content_report *report)
{
    content_files shipped = {0};
    content_files over = {.lenient = lenient};
    content_files_read_shipped(&shipped);
    for (size_t i = 0; i < count; i++)
        content_files_read(&over, folders[i]);
    const content *c = content_load(table, &shipped, &over, report);
    content_files_free(&over);
    content_files_free(&shipped);
    return c;
}

const content *content_overlay(const content *base, const char *text, content_report *report)
{
    loader l = start(base->symbols, report);
    lay_base(&l, base->private_part);
    problem why;
    json_t *document = document_parse(text, strlen(text), DOCUMENT_YAML, &why);
    if (document) {
        layer_add(&l, NULL, NULL, document);
        build(&l);
    } else {
        loader_fault(&l, "%s", why.text);
    }
    json_decref(document);
    return finish(&l);
}

const content *content_check_bundle(symbols *table, const void *bytes, size_t size, content_report *report)
{
    loader l = start(table, report);
    if (lay_bundle(&l, bytes, size))
        build(&l);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        json_decref(l.own->source.of[i]);
    l.own->source = (section_trees){0};
    return finish(&l);
}

const content *content_from_bundle(symbols *table, const void *bytes, size_t size, problem *why)
{
    content_report report = {0};
    const content *c = content_check_bundle(table, bytes, size, &report);
    buffer first = {0};
    vector_each (finding, &report.findings)
        if (finding->fault && !first.size) {
            content_finding_write(finding, &first);
            problem_set(why, "bad content: %s", buffer_text(&first));
        }
    buffer_free(&first);
    content_report_free(&report);
    return c;
}
