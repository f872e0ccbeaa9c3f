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

static void verify_value(loader *l, const field *f, json_t *value, bool partial)
{
    if (json_is_null(value))
        return;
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
    static const section_id NEEDED[] = {SECTION_RULES, SECTION_TAUNTS, SECTION_LOBBY, SECTION_HOSPITAL,
                                        SECTION_STARTER};
    for (size_t i = 0; i < (l->own->excerpt ? 1 : COUNT_OF(NEEDED)); i++) {
        loader_visit(l, NEEDED[i], "");
        if (!json_object_size(l->own->source.of[NEEDED[i]]) && !l->unreadable[NEEDED[i]])
            loader_fault(l, "missing from the content");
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
