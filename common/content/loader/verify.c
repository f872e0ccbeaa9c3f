/* Finds missing fields and unknown ids. It runs once every layer is down, since a later one may supply them.
 */
#include "content/loader/loader.h"

#include "base/text.h"

static void verify_value(loader *l, const field *f, json_t *value, bool partial);

static void verify_reference(loader *l, section_id which, const char *id)
{
    /* An excerpt's items and spells already hold their abilities' figures. */
    if (l->own->excerpt && which == SECTION_ABILITIES)
        return;
    if (json_object_get(l->own->source.of[which], id) || l->unreadable[which])
        return;
    const char *near = loader_nearest_id(l, which, id);
    if (near)
        loader_fault(l, "no %s has the id \"%s\"; did you mean \"%s\"?", sections[which].noun, id, near);
    else
        loader_fault(l, "no %s has the id \"%s\"", sections[which].noun, id);
}

static void verify_member(loader *l, const field *f, json_t *object, const char *name, bool required,
                          bool partial)
{
    json_t *member = json_object_get(object, name);
    if (!member && (!required || partial))
        return;
    size_t mark = path_enter(l, name);
    if (member) {
        verify_value(l, f, member, partial);
    } else {
        buffer expected = {0};
        field_describe(f, &expected);
        loader_fault(l, "missing; expected %s", buffer_text(&expected));
        buffer_free(&expected);
    }
    path_leave(l, mark);
}

/* The field within `value` that names an entry which the content may do without; NULL if there is none. */
static const field *find_absent(const loader *l, const field *f, const json_t *value, const char **id)
{
    if (f->refers && json_is_string(value)) {
        *id = json_string_value(value);
        bool is_absent = !json_object_get(l->own->source.of[f->refers], *id) && !l->unreadable[f->refers];
        return is_absent && (l->definition || json_object_get(l->omitted->ids.of[f->refers], *id)) ? f : NULL;
    }
    const field *found = NULL;
    for (const field *member = f->fields; member && member->name && !found; member++)
        found = find_absent(l, member, json_object_get(value, member->name), id);
    return found;
}

/* One drop, ware or spawn that cannot be used need not cost the whole entry. */
static void prune(loader *l, const field *f, json_t *list)
{
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *id = "";
        const field *absent = find_absent(l, f->element, json_array_get(list, i), &id);
        size_t mark = path_enter_index(l, i);
        if (absent)
            loader_note(l, "left out: no %s has the id \"%s\"", sections[absent->refers].noun, id);
        else
            json_array_append(kept, json_array_get(list, i));
        path_leave(l, mark);
    }
    json_array_clear(list);
    json_array_extend(list, kept);
    json_decref(kept);
}

static void verify_value(loader *l, const field *f, json_t *value, bool partial)
{
    if (json_is_null(value))
        return;
    if (f->kind == FIELD_LIST && l->omitted && words_have(sections[l->section].separable, f->name))
        prune(l, f, value);
    partial |= f->partial;
    if (f->refers)
        verify_reference(l, f->refers, json_string_value(value));
    for (const field *member = f->fields; member && member->name; member++)
        verify_member(l, member, value, member->name, member->required, partial);
    for (size_t i = 0; f->kind == FIELD_KEYED && f->choices[i]; i++)
        verify_member(l, f->element, value, f->choices[i], f->required, partial);
    for (size_t i = 0; f->kind == FIELD_LIST && i < json_array_size(value); i++) {
        size_t mark = path_enter_index(l, i);
        verify_value(l, f->element, json_array_get(value, i), partial);
        path_leave(l, mark);
    }
}

void verify(loader *l)
{
    static const section_id NEEDED[] = {SECTION_RULES, SECTION_STARTER};
    for (size_t i = 0; i < (l->own->excerpt ? 1 : COUNT_OF(NEEDED)); i++) {
        loader_visit(l, SECTION_NONE, "");
        l->section = NEEDED[i];
        if (!json_object_size(l->own->source.of[NEEDED[i]]) && !l->unreadable[NEEDED[i]])
            loader_fault(l, "missing from the content; it needs a file %s.yaml", sections[NEEDED[i]].name);
    }
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        const char *id;
        json_t *entry;
        json_object_foreach(l->own->source.of[which], id, entry)
        {
            loader_visit(l, which, id);
            verify_value(l, &sections[which].entry, entry, !sections[which].limit && l->unreadable[which]);
        }
    }
}
