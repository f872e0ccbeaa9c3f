/* Lays the entries of one document over those that came before. */
#include "content/loader/loader.h"

#include "base/text.h"

#include <stdio.h>

/* Where two keys set one thing, a change through either must not lose to the other in the earlier entry. */
static const struct {
    const char *given, *removed;
} ALTERNATIVES[] = {
    {"aggressive", "aggression"},
    {"respawnTicks", "respawnTime"},
    {"wanderRadius", "type"},
    {"description", "examine"},
};

/* A new tree: objects are merged key by key, and anything else in `over` replaces what was there. */
static json_t *merged(json_t *under, json_t *over)
{
    if (!json_is_object(under) || !json_is_object(over))
        return json_incref(under && json_is_null(over) ? under : over);
    json_t *result = json_copy(under);
    for (size_t i = 0; i < COUNT_OF(ALTERNATIVES); i++)
        if (json_object_get(over, ALTERNATIVES[i].given))
            json_object_del(result, ALTERNATIVES[i].removed);
    const char *key;
    json_t *member;
    json_object_foreach (over, key, member)
        json_object_set_new(result, key, merged(json_object_get(under, key), member));
    return result;
}

static void remember_origin(loader *l)
{
    json_t *file = json_string(l->file);
    json_object_set_new(l->origins.of[l->section], l->id, file ? file : json_string(""));
    json_object_set_new(l->definitions.of[l->section], l->id, json_integer(l->definition));
}

static void add_single(loader *l, json_t *value)
{
    json_t *holder = l->own->source.of[l->section];
    if (!omissions_begin_entry(l))
        return;
    json_t *group = normalize(l, &sections[l->section].entry, value);
    json_object_set_new(holder, "", merged(json_object_get(holder, ""), group));
    json_decref(group);
    remember_origin(l);
}

/* Gives the text of an entry's id, or of the id that it extends. */
static bool read_id(loader *l, const char *name, json_t *value, char out[sizeof l->id])
{
    size_t mark = path_enter(l, name);
    json_t *id = normalize(l, sections[l->section].entry.fields, value);
    path_leave(l, mark);
    if (json_is_integer(id))
        (void)snprintf(out, sizeof l->id, "%d", (int)json_integer_value(id));
    else if (json_is_string(id))
        text_copy(out, sizeof l->id, json_string_value(id));
    bool valid = !json_is_null(id);
    json_decref(id);
    return valid;
}

static json_t *find_earlier(loader *l, const char *name, const char *id)
{
    json_t *entries = l->own->source.of[l->section];
    json_t *found = json_object_get(entries, id);
    if (found || l->unreadable[l->section])
        return found;
    size_t mark = path_enter(l, name);
    loader_fault_unknown_id(l, l->section, id, true);
    path_leave(l, mark);
    return NULL;
}

static void keep_entry(loader *l, json_t *written)
{
    const section *s = &sections[l->section];
    json_t *entries = l->own->source.of[l->section];
    json_t *extends = take_member(written, "extends");
    json_t *remove = take_member(written, "remove");
    respell_entry(l, written);
    json_t *entry = normalize(l, &s->entry, written);
    note_contradictions(l, entry);

    json_t *base = NULL;
    char base_id[sizeof l->id];
    if (extends && read_id(l, "extends", extends, base_id))
        base = find_earlier(l, "extends", base_id);
    if (remove && !json_is_boolean(remove))
        loader_fault_in(l, "remove", "expected true or false");

    if (omissions_have(l)) {
        /* Not keeping it lets all that extend it be left out in the same round. */
    } else if (json_is_true(remove)) {
        if (find_earlier(l, "remove", l->id))
            json_object_del(entries, l->id);
    } else if (json_object_size(entries) >= s->limit && !json_object_get(entries, l->id)) {
        loader_fault(l, "there may be at most %u %s", s->limit, s->name);
    } else {
        if (l->laying.old && !extends && json_object_get(entries, l->id) &&
            choices_call_new(l->choices, l->section, l->id))
            json_object_set_new(l->shadowed.of[l->section], l->id, json_true());
        /* Without its base an entry would seem to lack all that it meant to inherit. */
        json_object_set_new(entries, l->id, extends && !base ? json_null() : merged(base, entry));
        remember_origin(l);
    }
    json_decref(entry);
    json_decref(remove);
    json_decref(extends);
}

typedef struct {
    const char *id;                     /* for an entry that has none */
    const char *group_key, *group_name; /* a field that it takes from where it stands, or NULL */
} entry_setting;

static void add_entry(loader *l, json_t *value, size_t place, entry_setting where)
{
    const field *id_field = sections[l->section].entry.fields;
    (void)snprintf(l->id, sizeof l->id, "number %zu", place + 1);
    if (!omissions_begin_entry(l))
        return;
    if (!json_is_object(value)) {
        json_decref(normalize(l, &sections[l->section].entry, value));
        return;
    }
    json_t *written = json_copy(value);
    if (where.id && !member_for(written, id_field))
        json_object_set_new(written, id_field->name, json_string(where.id));
    if (where.group_key && where.group_name && !member_for(written, &(field){.name = where.group_key}))
        json_object_set_new(written, where.group_key, json_string(where.group_name));

    json_t *id = member_for(written, id_field);
    if (!id) {
        json_t *rest = normalize(l, &sections[l->section].entry, written);
        if (!json_object_get(rest, id_field->name))
            loader_fault_in(l, id_field->name, "missing; every %s needs one", sections[l->section].noun);
        json_decref(rest);
    } else if (read_id(l, id_field->name, id, l->id)) {
        omissions_name_entry(l);
        const char *other = json_string_value(json_object_get(l->layer.of[l->section], l->id));
        if (other)
            loader_fault(l, "also defined in %s; one folder may define an id only once", other);
        json_object_set_new(l->layer.of[l->section], l->id, json_string(l->file));
        keep_entry(l, written);
    }
    json_decref(written);
}

/* Where entries stand in groups, an entry is told from a group by holding a plain value. */
static bool is_group(json_t *value)
{
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if (!key_is_comment(key) && !json_is_object(member) && !json_is_array(member))
            return false;
    return json_is_object(value) || json_is_array(value);
}

/* `value` is a list of entries, or an object of them by id. */
static void add_entries(loader *l, json_t *value, const file_kind *grouped, const char *group_name)
{
    entry_setting where = {NULL, grouped ? grouped->group_key : NULL, group_name};
    *l->id = '\0';
    l->definition = l->laying.itself;
    if (!json_is_array(value) && !json_is_object(value) && !json_is_null(value))
        loader_fault(l, "expected a list of entries");
    for (size_t i = 0; i < json_array_size(value); i++)
        add_entry(l, json_array_get(value, i), i, where);
    size_t place = 0;
    json_t *member;
    json_object_foreach (value, where.id, member) {
        if (key_is_comment(where.id))
            continue;
        if (grouped && is_group(member))
            add_entries(l, member, grouped, where.id);
        else
            add_entry(l, member, place++, where);
    }
}

static void add_section(loader *l, section_id which, json_t *value, const file_kind *grouped)
{
    l->section = which;
    *l->id = '\0';
    if (sections[which].limit)
        add_entries(l, value, grouped, NULL);
    else if (!json_is_null(value))
        add_single(l, value);
}

static bool kind_holds(const file_kind *kind, section_id which)
{
    for (size_t i = 0; kind && i < COUNT_OF(kind->sections); i++)
        if (kind->sections[i] == which)
            return true;
    return !kind;
}

static void add_key(loader *l, const file_kind *kind, const char *key, json_t *value)
{
    text_suggestion near = {.wanted = key};
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        if (!kind_holds(kind, which))
            continue;
        if (term_same(sections[which].name, key) || words_have(sections[which].aliases, key)) {
            add_section(l, which, value, NULL);
            return;
        }
        text_suggest(&near, sections[which].name);
    }
    l->section = SECTION_NONE;
    l->definition = l->laying.itself;
    if (!fault_unknown_key(l, key, near.best, NULL))
        return;
    for (size_t i = 0; kind && i < COUNT_OF(kind->sections); i++)
        l->unreadable[kind->sections[i]] = true;
}

/* A file that could hold many entries is just one if it gives an entry's field a plain value. */
static bool is_one_entry(const file_kind *kind, json_t *document)
{
    const section *s = &sections[kind->sections[0]];
    if (!s->limit || kind->layout == LAYOUT_SINGLE)
        return s->limit;
    const char *key;
    json_t *member;
    json_object_foreach (document, key, member)
        if (!json_is_object(member) && !json_is_array(member) && !json_is_null(member) &&
            field_called(s->entry.fields, key))
            return true;
    return false;
}

void layer_add(loader *l, const file_kind *kind, const char *name, json_t *document)
{
    l->section = kind ? kind->sections[0] : SECTION_NONE;
    buffer_clear(&l->path);
    if (json_is_null(document))
        return;
    if (kind && is_one_entry(kind, document)) {
        bool named = kind->layout == LAYOUT_SINGLE || !term_same(name, kind->name);
        add_entry(l, document, 0, (entry_setting){.id = named ? name : NULL});
    } else if (kind && (kind->layout != LAYOUT_SECTIONS || !json_is_object(document))) {
        add_section(l, l->section, document, kind->layout == LAYOUT_GROUPED ? kind : NULL);
    } else if (!json_is_object(document)) {
        loader_fault(l, "expected an object of sections, such as \"items\"");
    } else {
        const char *key;
        json_t *value;
        json_object_foreach (document, key, value) {
            if (kind && words_have(kind->unused, key))
                note_unused_key(l, document, key);
            else if (!key_is_comment(key))
                add_key(l, kind, key, value);
        }
    }
}
