/* Compares three versions, to name the edits that the last would undo. */
#include "content/loader/loader.h"

enum {
    VALUE_SHOWN_MAX_BYTES = 60
};

/* One value as it was before the edits, as it is, and as it would be. Each may be NULL. */
typedef struct {
    json_t *unedited, *current, *next;
} history;

typedef struct {
    content_report *report;
    buffer entry, path;
} comparison;

static bool is_same(const json_t *a, const json_t *b)
{
    return a == b || json_equal(a, b);
}

static void describe(const json_t *value, buffer *out)
{
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : NULL;
    if (!text)
        buffer_append_text(out, "nothing");
    else
        buffer_printf(out, "%.*s%s", VALUE_SHOWN_MAX_BYTES, text,
                      strlen(text) > VALUE_SHOWN_MAX_BYTES ? "..." : "");
    free(text);
}

static void note(comparison *c, history h)
{
    buffer message = {0};
    buffer_append_text(&message, "this undoes an edit, which ");
    if (!c->path.size) {
        buffer_append_text(&message, !h.current ? "removed it" : h.unedited ? "changed it" : "added it");
    } else {
        buffer_append_text(&message, "set it to ");
        describe(h.current, &message);
        buffer_append_text(&message, "; it becomes ");
        describe(h.next, &message);
    }
    content_report_add(c->report, (content_finding){.entry = buffer_text(&c->entry),
                                                    .field = buffer_text(&c->path),
                                                    .message = buffer_text(&message)});
    buffer_free(&message);
}

static void compare(comparison *c, history h);

static void compare_member(comparison *c, history h, const char *key)
{
    size_t mark = c->path.size;
    buffer_printf(&c->path, "%s%s", mark ? "." : "", key);
    compare(c, (history){json_object_get(h.unedited, key), json_object_get(h.current, key),
                         json_object_get(h.next, key)});
    c->path.size = mark;
}

static void compare(comparison *c, history h)
{
    if (is_same(h.unedited, h.current) || is_same(h.current, h.next))
        return;
    if (!json_is_object(h.current) || !json_is_object(h.next)) {
        note(c, h);
        return;
    }
    const char *key;
    json_t *member;
    json_object_foreach (h.current, key, member)
        compare_member(c, h, key);
    json_object_foreach (h.unedited, key, member)
        if (!json_object_get(h.current, key))
            compare_member(c, h, key);
}

static json_t *entry_tree(const content *c, section_id which, const char *id)
{
    const bundle_entry *entry = bundle_find(c, which, id);
    return entry ? json_loadb(content_bundle(c, NULL) + entry->start, entry->size, 0, NULL) : NULL;
}

static void compare_entry(comparison *c, const content *const versions[3], section_id which, const char *id)
{
    if (bundle_entries_match(versions[0], versions[1], which, id))
        return;
    history h = {entry_tree(versions[0], which, id), entry_tree(versions[1], which, id),
                 entry_tree(versions[2], which, id)};
    buffer_clear(&c->entry);
    buffer_printf(&c->entry, "%s%s%s", *id ? sections[which].noun : sections[which].name, *id ? " " : "", id);
    compare(c, h);
    json_decref(h.unedited);
    json_decref(h.current);
    json_decref(h.next);
}

void content_note_undone(const content *unedited, const content *current, const content *next,
                         content_report *report)
{
    const content *const versions[] = {unedited, current, next};
    comparison c = {.report = report};
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        vector_each (entry, &current->private_part->entries[which])
            compare_entry(&c, versions, which, entry->id);
        vector_each (entry, &unedited->private_part->entries[which])
            if (!bundle_find(current, which, entry->id))
                compare_entry(&c, versions, which, entry->id);
    }
    buffer_free(&c.entry);
    buffer_free(&c.path);
}
