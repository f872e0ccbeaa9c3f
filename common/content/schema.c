#include "content/schema.h"

#include "content/loader/loader.h"

#include <ctype.h>

static json_t *schema_of(const field *f, bool partial);

static json_t *any_of(json_t *first, json_t *second)
{
    return json_pack("{s[oo]}", "anyOf", first, second);
}

static json_t *list_of(json_t *element)
{
    return json_pack("{ss so}", "type", "array", "items", element);
}

static bool is_listed(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(json_string_value(json_array_get(names, i)), name) == 0)
            return true;
    return false;
}

/* The manifests write open_bank as OPEN_BANK or openBank. */
static void add_spellings(json_t *names, const char *name)
{
    char upper[SYMBOL_NAME_MAX] = "";
    char camel[SYMBOL_NAME_MAX] = "";
    for (size_t i = 0, length = 0; name[i]; i++) {
        upper[i] = (char)toupper((unsigned char)name[i]);
        if (name[i] != '_')
            camel[length++] = *(i && name[i - 1] == '_' ? &upper[i] : &name[i]);
    }
    json_array_append_new(names, json_string(name));
    json_array_append_new(names, json_string(upper));
    if (strcmp(camel, name) != 0)
        json_array_append_new(names, json_string(camel));
}

static json_t *choice_schema(const field *f)
{
    json_t *names = json_array();
    for (size_t i = 0; f->choices[i]; i++)
        add_spellings(names, f->choices[i]);
    for (size_t i = 0; term_synonym(i); i++)
        if (term_find(f->choices, term_synonym(i)) >= 0 && !is_listed(names, term_synonym(i)))
            add_spellings(names, term_synonym(i));
    if (f->choices == worn_slot_names)
        add_spellings(names, TWO_HANDED_SLOT);
    return json_pack("{so}", "enum", names);
}

static json_t *closed_object(const char *unused)
{
    json_t *properties = json_object();
    char word[SYMBOL_NAME_MAX];
    while (words_next(&unused, word))
        json_object_set_new(properties, word, json_pack("{ss}", "description", "Accepted, and not used."));
    return json_pack("{ss so s{sb} sb}", "type", "object", "properties", properties, "patternProperties",
                     "^[_$]", true, "additionalProperties", false);
}

/* Takes the reference to `schema`. Aliases get a pointer to the usual name, not a copy of its schema. */
static void add_property(json_t *object, const char *name, const char *aliases, json_t *schema)
{
    json_t *properties = json_object_get(object, "properties");
    json_object_set_new(properties, name, schema);
    char word[SYMBOL_NAME_MAX];
    for (const char *words = strcmp(name, "defense") == 0 ? "defence" : aliases; words_next(&words, word);)
        json_object_set_new(properties, word, json_pack("{ss+}", "description", "The same as ", name));
}

/* Null stands for an absent value. */
static json_t *nullable(json_t *schema)
{
    json_t *type = json_object_get(schema, "type");
    if (json_is_array(type))
        json_array_append_new(type, json_string("null"));
    else if (type)
        json_object_set_new(schema, "type", json_pack("[Os]", type, "null"));
    json_array_append_new(json_object_get(schema, "enum"), json_null());
    json_array_append_new(json_object_get(schema, "anyOf"), json_pack("{ss}", "type", "null"));
    return schema;
}

static json_t *member_schema(const field *f, bool partial)
{
    return f->required ? schema_of(f, partial) : nullable(schema_of(f, partial));
}

static json_t *brief_schema(const field *f, json_t *object)
{
    json_t *forms = any_of(object, schema_of(f->fields ? f->fields : f->element, true));
    if (!f->fields || f->fields->kind == FIELD_LIST || f->fields->kind == FIELD_CHOICES)
        return forms;
    json_t *places = json_array();
    for (const field *member = f->fields; member->name; member++)
        json_array_append_new(places, member_schema(member, true));
    json_array_append_new(json_object_get(forms, "anyOf"), json_pack("{ss so sb}", "type", "array", "items",
                                                                     places, "additionalItems", false));
    return forms;
}

static void add_respelled(json_t *properties, const char *keys)
{
    char key[SYMBOL_NAME_MAX];
    while (words_next(&keys, key)) {
        json_t *ours = json_incref(json_object_get(properties, key));
        json_object_set_new(properties, key,
                            ours ? any_of(ours, json_pack("{s[ss]}", "type", "object", "array"))
                                 : json_pack("{ss}", "description", "Another project's spelling."));
    }
}

static json_t *object_schema(const field *f, bool partial)
{
    json_t *object = closed_object(f->unused);
    json_t *required = json_array();
    for (const field *member = f->fields; member && member->name; member++) {
        add_property(object, member->name, member->aliases, member_schema(member, partial));
        if (member->required && !member->aliases && !partial)
            json_array_append_new(required, json_string(member->name));
    }
    for (size_t i = 0; f->choices && f->choices[i]; i++)
        add_property(object, f->choices[i], NULL, schema_of(f->element, partial));
    add_respelled(json_object_get(object, "properties"), f->respelled);
    if (json_array_size(required))
        json_object_set(object, "required", required);
    json_decref(required);
    return f->brief ? brief_schema(f, object) : object;
}

static json_t *bare_schema(const field *f, bool partial)
{
    switch (f->kind) {
    case FIELD_NUMBER:
    case FIELD_COORDINATE:
        return json_pack("{ss so so}", "type",
                         f->kind == FIELD_NUMBER && !f->scale && !f->to_tiles ? "integer" : "number",
                         "minimum", canonical_number(f->low), "maximum", canonical_number(f->high));
    case FIELD_BOOLEAN:
        return json_pack("{ss}", "type", "boolean");
    case FIELD_TEXT:
        if (f->pattern)
            return json_pack("{ss ss}", "type", "string", "pattern", f->pattern);
        return json_pack("{ss si si}", "type", "string", "minLength", (int)f->low, "maxLength", (int)f->high);
    case FIELD_WORD:
    case FIELD_ID:
        return json_pack("{ss ss si}", "type", "string", "pattern", "^[A-Za-z0-9_.-]+$", "maxLength",
                         SYMBOL_NAME_MAX);
    case FIELD_CHOICE:
        return choice_schema(f);
    case FIELD_CHOICES:
        return f->brief ? any_of(list_of(choice_schema(f)), choice_schema(f)) : list_of(choice_schema(f));
    case FIELD_GROUP:
    case FIELD_KEYED:
        return object_schema(f, partial);
    case FIELD_LIST: /* A list is replaced whole, so its elements are never partial. */
        return json_pack("{ss si si so}", "type", "array", "minItems", (int)f->low, "maxItems", (int)f->high,
                         "items", schema_of(f->element, false));
    case FIELD_MAP:
        return json_pack("{ss so}", "type", "object", "additionalProperties", schema_of(f->element, partial));
    case FIELD_TILES:
        break;
    }
    return list_of(json_pack("{ss si si s{ss}}", "type", "array", "minItems", 3, "maxItems", 3, "items",
                             "type", "integer"));
}

static json_t *schema_of(const field *f, bool partial)
{
    json_t *schema = bare_schema(f, partial || f->partial);
    if (field_is_share(f))
        json_object_update_new(schema, json_pack("{s[ss] ss}", "type", "number", "string", "pattern",
                                                 "^[0-9.]+ *(%|(/|in ) *[0-9.]+)$"));
    if (f->help)
        json_object_set_new(schema, "description", json_string(f->help));
    /* `required` cannot list a key that has another name, or that an entry may inherit. */
    if (f->required)
        json_object_set_new(schema, "x-required", json_true());
    if (f->partial)
        json_object_set_new(schema, "x-partial", json_true());
    if (f->only_for)
        json_object_set_new(schema, "x-onlyFor", json_string(f->only_for));
    if (f->fallback && f->kind != FIELD_CHOICE)
        json_object_set_new(schema, "default",
                            f->kind == FIELD_BOOLEAN ? json_true() : canonical_number(f->fallback));
    return schema;
}

/* A single group changes earlier folders field by field, and an entry may extend another, so neither needs
 * all its fields. */
static json_t *entry_schema(const section *s)
{
    json_t *schema = schema_of(&s->entry, true);
    if (!s->limit)
        return schema;
    json_t *base = bare_schema(s->entry.fields, true);
    json_object_set_new(base, "description",
                        json_string("An earlier entry, which gives the fields that this one leaves out."));
    add_property(schema, "extends", NULL, base);
    add_property(
        schema, "remove", NULL,
        json_pack("{ss ss}", "type", "boolean", "description", "Removes the earlier entry with this id."));
    return schema;
}

static json_t *reference(const char *name)
{
    return json_pack("{ss+}", "$ref", "#/definitions/", name);
}

static json_t *object_of(json_t *member)
{
    return json_pack("{ss s{sb} so}", "type", "object", "patternProperties", "^[_$]", true,
                     "additionalProperties", member);
}

static json_t *section_schema(const section *s)
{
    return s->limit ? any_of(list_of(reference(s->name)), object_of(reference(s->name))) : reference(s->name);
}

static json_t *file_schema(const file_kind *kind)
{
    const section *first = &sections[kind->sections[0]];
    json_t *schema = json_pack("{ss ss+}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                               "Tickstone content: ", kind->name);
    json_t *definitions = json_object();
    json_t *object = closed_object(kind->unused);
    for (size_t i = 0; i < COUNT_OF(kind->sections) && kind->sections[i]; i++) {
        const section *s = &sections[kind->sections[i]];
        json_object_set_new(definitions, s->name, entry_schema(s));
        add_property(object, s->name, NULL, section_schema(s));
        char alias[SYMBOL_NAME_MAX];
        for (const char *aliases = s->aliases; words_next(&aliases, alias);)
            add_property(object, alias, NULL, section_schema(s));
    }
    if (kind->layout == LAYOUT_SINGLE)
        json_object_set_new(schema, "allOf", json_pack("[o]", reference(first->name)));
    else
        json_object_update_new(
            schema, any_of(list_of(reference(first->name)),
                           kind->layout == LAYOUT_GROUPED
                               ? object_of(any_of(reference(first->name), json_pack("{ss}", "$ref", "#")))
                               : json_incref(object)));
    if (kind->layout != LAYOUT_SINGLE)
        json_array_append_new(json_object_get(schema, "anyOf"), reference(first->name));
    json_decref(object);
    json_object_set_new(schema, "definitions", definitions);
    return schema;
}

const char *content_schema_name(size_t index)
{
    const file_kind *kind = file_kinds;
    for (; index && kind->name; index--)
        kind++;
    return kind->name;
}

bool content_schema_write(const char *name, buffer *out)
{
    for (const file_kind *kind = file_kinds; kind->name; kind++) {
        if (strcmp(kind->name, name) != 0)
            continue;
        json_t *schema = file_schema(kind);
        char *text = json_dumps(schema, JSON_COMPACT | JSON_REAL_PRECISION(15));
        buffer_printf(out, "%s\n", text);
        free(text);
        json_decref(schema);
        return true;
    }
    return false;
}
