/* Finds missing fields and unknown ids. It runs after the last layer, since any layer may supply them. */
#include "content/loader/loader.h"

#include "base/text.h"

#include <stdio.h>

static void verify_value(loader *l, const field *f, json_t *value, bool partial);

static void verify_reference(loader *l, section_id which, const char *id)
{
    /* An excerpt's items and spells already hold their abilities' figures. */
    if (l->own->excerpt && which == SECTION_ABILITIES)
        return;
    if (!json_object_get(l->own->source.of[which], id) && !l->unreadable[which])
        loader_fault_unknown_id(l, which, id, false);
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

typedef struct {
    char text[24];
} address_key;

static address_key key_of(const json_t *list)
{
    address_key key;
    (void)snprintf(key.text, sizeof key.text, "%p", (const void *)list);
    return key;
}

static void remember_lists(loader *l, const section *s, json_t *group)
{
    const char *key;
    json_t *member;
    json_object_foreach (group, key, member) {
        if (json_is_array(member) && words_have(s->separable, key))
            json_object_set(l->shipped_lists, key_of(member).text, member);
        remember_lists(l, s, member);
    }
}

/* An entry that extends a shipped one shares its lists, so where a list is does not tell who wrote it. */
void remember_shipped_lists(loader *l)
{
    l->shipped_lists = json_object();
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++)
        if (sections[which].separable)
            remember_lists(l, &sections[which], l->own->source.of[which]);
}

/* A folder's own list may not name what is absent, unless the folder gives way. A shipped one must not hand
 * out what an old folder has under a new shipped id, such as a prize that only its boss drops. */
static bool must_do_without(const loader *l, section_id which, const char *id, bool is_shipped)
{
    if (json_object_get(l->own->source.of[which], id))
        return is_shipped && json_object_get(l->shadowed.of[which], id);
    bool is_left_out = json_object_get(l->omitted->ids.of[which], id) != NULL;
    return !l->unreadable[which] &&
           (l->definition || (is_left_out && (is_shipped || l->choices->has_lenient_folder)));
}

/* The field within `value` that names such an entry; NULL if there is none. */
static const field *find_absent(const loader *l, const field *f, const json_t *value, bool is_shipped,
                                const char **id)
{
    if (f->refers && json_is_string(value)) {
        *id = json_string_value(value);
        return must_do_without(l, f->refers, *id, is_shipped) ? f : NULL;
    }
    const field *found = NULL;
    for (const field *member = f->fields; member && member->name && !found; member++)
        found = find_absent(l, member, json_object_get(value, member->name), is_shipped, id);
    return found;
}

/* One drop, ware or spawn that cannot be used need not cost the whole entry. */
static void prune(loader *l, const field *f, json_t *list)
{
    bool is_shipped = json_object_get(l->shipped_lists, key_of(list).text) != NULL;
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *id = "";
        const field *absent = find_absent(l, f->element, json_array_get(list, i), is_shipped, &id);
        size_t mark = path_enter_index(l, i);
        if (!absent)
            json_array_append(kept, json_array_get(list, i));
        else if (json_object_get(l->own->source.of[absent->refers], id))
            loader_note(l,
                        "left out: a folder has its own %s %s; to change the shipped one instead, give it "
                        "extends: %s",
                        sections[absent->refers].noun, id, id);
        else
            loader_note(l, "left out: no %s has the id \"%s\"", sections[absent->refers].noun, id);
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
        json_object_foreach (l->own->source.of[which], id, entry) {
            loader_visit(l, which, id);
            verify_value(l, &sections[which].entry, entry, !sections[which].limit && l->unreadable[which]);
        }
    }
}
