#include "content/export.h"

#include "content/document.h"
#include "content/format/field.h"

/* Takes the reference to `document`. */
static void add_file(content_files *out, const char *folder, const char *name, json_t *document,
                     size_t layout)
{
    char *text = json_dumps(document, layout | JSON_REAL_PRECISION(15));
    /* Spaces must not take a file over the limit that its entries kept within a bundle. */
    if (strlen(text) >= DOCUMENT_MAX_BYTES) {
        free(text);
        text = json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(15));
    }
    const char *bytes = region_printf(&out->memory, "%s\n", text);
    /* A name that starts so would be passed over. */
    const char *path =
        region_printf(&out->memory, "%s%s%s.json", folder, strchr("._", *name) ? "@" : "", name);
    content_files_add(
        out,
        (content_file){.folder = "", .path = path, .bytes = (const uint8_t *)bytes, .size = strlen(bytes)});
    free(text);
    json_decref(document);
}

/* A new copy with the keys in the order of their table, so that the id and the name come first. */
static json_t *in_order(const field *f, json_t *value)
{
    if (f->kind == FIELD_LIST && json_is_array(value)) {
        json_t *list = json_array();
        for (size_t i = 0; i < json_array_size(value); i++)
            json_array_append_new(list, in_order(f->element, json_array_get(value, i)));
        return list;
    }
    if (!f->fields || !json_is_object(value))
        return json_incref(value);
    json_t *object = json_object();
    for (const field *member = f->fields; member->name; member++)
        if (json_object_get(value, member->name))
            json_object_set_new(object, member->name, in_order(member, json_object_get(value, member->name)));
    json_object_update_missing(object, value);
    return object;
}

/* NULL if the bundle has nothing of it. */
static json_t *section_in(const json_t *bundle, section_id which)
{
    const section *s = &sections[which];
    json_t *value = which ? json_object_get(bundle, s->name) : NULL;
    if (!value || (s->limit && !json_array_size(value)))
        return NULL;
    return s->limit ? in_order(&(field){.kind = FIELD_LIST, .element = &s->entry}, value)
                    : in_order(&s->entry, value);
}

static void add_kind(content_files *out, const json_t *bundle, const file_kind *kind)
{
    json_t *document = NULL;
    if (kind->sections[1]) {
        document = json_object();
        for (size_t i = 0; i < COUNT_OF(kind->sections); i++)
            json_object_set_new(document, sections[kind->sections[i]].name,
                                section_in(bundle, kind->sections[i]));
    } else {
        document = section_in(bundle, kind->sections[0]);
    }
    if (document && (!kind->sections[1] || json_object_size(document)))
        add_file(out, "", kind->name, document, JSON_INDENT(2));
    else
        json_decref(document);
}

static void add_maps(content_files *out, const json_t *maps)
{
    for (size_t i = 0; i < json_array_size(maps); i++) {
        json_t *map = json_array_get(maps, i);
        const char *id = json_string_value(json_object_get(map, "id"));
        if (id && !strchr(id, '/'))
            add_file(out, "maps/", id, json_incref(map), JSON_COMPACT);
    }
}

bool content_export(const char *bundle, content_files *out, problem *why)
{
    json_t *tree = document_parse(bundle, strlen(bundle), DOCUMENT_JSON, why);
    if (!json_is_object(tree)) {
        json_decref(tree);
        return problem_set(why, "the content is no bundle that this program can read");
    }
    json_object_update_missing_new(tree, json_pack("{s{}}", sections[SECTION_GAME].name));
    json_object_set_new(json_object_get(tree, sections[SECTION_GAME].name), "shippedContent",
                        json_string("none"));
    for (const file_kind *kind = file_kinds; kind->name; kind++)
        if (kind->sections[0] == SECTION_MAPS)
            add_maps(out, json_object_get(tree, sections[SECTION_MAPS].name));
        else
            add_kind(out, tree, kind);
    json_decref(tree);
    return true;
}
