/* Keeps track of the file, entry and field that a finding is about. */
#include "content/loader/loader.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    COMPARED_IDS_MAX = 1000000
};

PRINTF_LIKE(3, 0) static void add_finding(loader *l, bool fault, const char *format, va_list arguments)
{
    char message[600];
    char entry[sizeof l->id + 32] = "";
    (void)vsnprintf(message, sizeof message, format, arguments);
    if (l->section) {
        const section *s = &sections[l->section];
        (void)snprintf(entry, sizeof entry, "%s%s%s", *l->id ? s->noun : s->name, *l->id ? " " : "", l->id);
        if (fault)
            json_object_set_new(l->faulty.of[l->section], l->id, json_true());
    }
    content_finding finding = {fault, l->file, entry, buffer_text(&l->path), message};
    content_report_add(l->report, finding);
    if (fault && l->definition)
        omissions_add(l, finding);
}

void loader_fault(loader *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_finding(l, true, format, arguments);
    va_end(arguments);
}

void loader_note(loader *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_finding(l, false, format, arguments);
    va_end(arguments);
}

void loader_fault_in(loader *l, const char *name, const char *format, ...)
{
    size_t mark = path_enter(l, name);
    va_list arguments;
    va_start(arguments, format);
    add_finding(l, true, format, arguments);
    va_end(arguments);
    path_leave(l, mark);
}

void loader_note_in(loader *l, const char *name, const char *format, ...)
{
    size_t mark = path_enter(l, name);
    va_list arguments;
    va_start(arguments, format);
    add_finding(l, false, format, arguments);
    va_end(arguments);
    path_leave(l, mark);
}

void loader_visit(loader *l, section_id which, const char *id)
{
    l->section = which;
    l->file = text_at(l->origins.of[which], id);
    l->definition = json_integer_value(json_object_get(l->definitions.of[which], id));
    text_copy(l->id, sizeof l->id, id);
    buffer_clear(&l->path);
}

bool loader_entry_is_faulty(const loader *l)
{
    return json_object_get(l->faulty.of[l->section], l->id) != NULL;
}

size_t path_enter(loader *l, const char *name)
{
    size_t mark = l->path.size;
    if (mark)
        buffer_append(&l->path, ".", 1);
    buffer_append(&l->path, name, strlen(name));
    return mark;
}

size_t path_enter_index(loader *l, size_t index)
{
    size_t mark = l->path.size;
    buffer_printf(&l->path, "[%zu]", index);
    return mark;
}

void path_leave(loader *l, size_t mark)
{
    l->path.size = mark;
}

bool loader_may_suggest(loader *l, size_t count)
{
    l->compared_ids += count;
    return l->compared_ids <= COMPARED_IDS_MAX && l->report->faults < REPORT_FINDINGS_MAX;
}

static const char *nearest_id(loader *l, section_id which, const char *id)
{
    text_suggestion near = {.wanted = id};
    const char *key;
    json_t *entry;
    if (loader_may_suggest(l, json_object_size(l->own->source.of[which])))
        json_object_foreach (l->own->source.of[which], key, entry)
            text_suggest(&near, key);
    return near.best;
}

void loader_fault_unknown_id(loader *l, section_id which, const char *id, bool must_be_earlier)
{
    buffer advice = {0};
    const char *near = nearest_id(l, which, id);
    if (json_object_get(l->unchosen.of[which], id))
        buffer_append_text(&advice, "; it is shipped, but shippedContent in game.yaml leaves it out");
    else if (near)
        buffer_printf(&advice, "; did you mean \"%s\"?", near);
    else if (must_be_earlier && *l->file)
        buffer_append_text(&advice, "; files are read in alphabetical order, and NAME/ before NAME.yaml");
    loader_fault(l, "no %s%s has the id \"%s\"%s", must_be_earlier ? "earlier " : "", sections[which].noun,
                 id, buffer_text(&advice));
    buffer_free(&advice);
}
