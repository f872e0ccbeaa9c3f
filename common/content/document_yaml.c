#include "content/document_yaml.h"

#include "content/document_syntax.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

/* An alias of a long text weighs more, or a small file could still unfold into gigabytes. */
enum {
    BYTES_PER_ALIASED_VALUE = 64
};

typedef struct {
    const char *text;
    size_t size;
    yaml_parser_t parser;
    yaml_event_t event;
    json_t *anchors;
    size_t values, aliased_values;
    problem *why;
} yaml_reader;

static json_t *refuse(yaml_reader *r, const char *message, const char *detail)
{
    problem_set(r->why, "line %zu: %s%.80s", r->event.start_mark.line + 1, message, detail);
    return NULL;
}

static json_t *refuse_over(yaml_reader *r, const char *before, int limit, const char *after)
{
    problem_set(r->why, "line %zu: %s %d %s", r->event.start_mark.line + 1, before, limit, after);
    return NULL;
}

static bool advance(yaml_reader *r)
{
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    const yaml_parser_t *p = &r->parser;
    problem cause;
    problem_set(&cause, "%s%s%s", p->problem ? p->problem : "out of memory", p->context ? " " : "",
                p->context ? p->context : "");
    syntax_fault fault = {"YAML", p->problem_mark.line + 1, p->problem_mark.column + 1, cause.text};
    return document_explain_syntax(r->text, r->size, fault, r->why);
}

/* NULL if the text is not a number. */
static json_t *read_number(const char *text)
{
    const char *digits = text + (*text == '-' || *text == '+');
    bool hexadecimal = strncmp(digits, "0x", 2) == 0;
    if (!*digits || (!hexadecimal && digits[strspn(digits, "0123456789.eE+-")]))
        return NULL;
    char *end;
    errno = 0;
    long long whole = strtoll(text, &end, hexadecimal ? 16 : 10);
    if (!*end && errno == 0)
        return json_integer(whole);
    double real = strtod(text, &end);
    return !*end && isfinite(real) ? json_real(real) : NULL;
}

static json_t *read_scalar(yaml_reader *r)
{
    const char *text = (const char *)r->event.data.scalar.value;
    if (strlen(text) != r->event.data.scalar.length)
        return refuse(r, "text holds a NUL character", "");
    const char *tag = (const char *)r->event.data.scalar.tag;
    if (r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !(tag && strcmp(tag, YAML_STR_TAG) == 0)) {
        if (!*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0)
            return json_null();
        if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
            return json_boolean(strcasecmp(text, "true") == 0);
        json_t *number = read_number(text);
        if (number)
            return number;
    }
    json_t *string = json_string(text);
    return string ? string : refuse(r, "text is not valid Unicode", "");
}

/* Counts what an alias adds, and stops as soon as that passes a limit. */
static bool weigh_alias(yaml_reader *r, json_t *value, int depth)
{
    r->aliased_values += 1 + json_string_length(value) / BYTES_PER_ALIASED_VALUE;
    if (r->aliased_values > DOCUMENT_MAX_ALIASED_VALUES)
        return refuse_over(r, "aliases add more than", DOCUMENT_MAX_ALIASED_VALUES, "values");
    if ((json_is_array(value) || json_is_object(value)) && depth >= DOCUMENT_MAX_DEPTH)
        return refuse_over(r, "nested more than", DOCUMENT_MAX_DEPTH, "deep");
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!weigh_alias(r, json_array_get(value, i), depth + 1))
            return false;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        r->aliased_values += strlen(key) / BYTES_PER_ALIASED_VALUE;
        if (!weigh_alias(r, member, depth + 1))
            return false;
    }
    return true;
}

static json_t *read_alias(yaml_reader *r, int depth)
{
    const char *name = (const char *)r->event.data.alias.anchor;
    json_t *value = json_object_get(r->anchors, name);
    if (!value)
        return refuse(r, "no finished anchor has the name ", name);
    return weigh_alias(r, value, depth) ? json_deep_copy(value) : NULL;
}

static json_t *read_value(yaml_reader *r, int depth);

static json_t *read_sequence(yaml_reader *r, int depth)
{
    json_t *list = json_array();
    while (advance(r)) {
        if (r->event.type == YAML_SEQUENCE_END_EVENT)
            return list;
        if (json_array_append_new(list, read_value(r, depth + 1)) != 0)
            break;
    }
    json_decref(list);
    return NULL;
}

static bool read_member(yaml_reader *r, json_t *object, int depth)
{
    if (r->event.type != YAML_SCALAR_EVENT)
        return refuse(r, "a key must be plain text", "");
    char *key = memory_copy_text((const char *)r->event.data.scalar.value);
    bool read = json_object_get(object, key)
                    ? refuse(r, "repeated key ", key) != NULL
                    : advance(r) && json_object_set_new(object, key, read_value(r, depth + 1)) == 0;
    free(key);
    return read;
}

/* A mapping's own keys win over those of `<<`, and the earlier of several merged mappings over the later. */
static bool apply_merge(yaml_reader *r, json_t *object)
{
    json_t *merged = json_incref(json_object_get(object, "<<"));
    if (!merged)
        return true;
    json_object_del(object, "<<");
    bool valid = json_is_array(merged) || json_object_update_missing(object, merged) == 0;
    for (size_t i = 0; valid && i < json_array_size(merged); i++)
        valid = json_object_update_missing(object, json_array_get(merged, i)) == 0;
    json_decref(merged);
    return valid || refuse(r, "<< needs a mapping or a list of mappings", "");
}

static json_t *read_mapping(yaml_reader *r, int depth)
{
    json_t *object = json_object();
    while (advance(r)) {
        bool ended = r->event.type == YAML_MAPPING_END_EVENT;
        if (!(ended ? apply_merge(r, object) : read_member(r, object, depth)))
            break;
        if (ended)
            return object;
    }
    json_decref(object);
    return NULL;
}

/* Reads the value that starts at the current event. */
static json_t *read_value(yaml_reader *r, int depth)
{
    yaml_event_type_t type = r->event.type;
    if (++r->values > DOCUMENT_MAX_VALUES)
        return refuse_over(r, "more than", DOCUMENT_MAX_VALUES, "values");
    if (type == YAML_ALIAS_EVENT)
        return read_alias(r, depth);
    if (type != YAML_SCALAR_EVENT && depth >= DOCUMENT_MAX_DEPTH)
        return refuse_over(r, "nested more than", DOCUMENT_MAX_DEPTH, "deep");

    const yaml_char_t *name = type == YAML_SCALAR_EVENT           ? r->event.data.scalar.anchor
                              : type == YAML_SEQUENCE_START_EVENT ? r->event.data.sequence_start.anchor
                                                                  : r->event.data.mapping_start.anchor;
    char *anchor = name ? memory_copy_text((const char *)name) : NULL;
    json_t *value = type == YAML_SCALAR_EVENT           ? read_scalar(r)
                    : type == YAML_SEQUENCE_START_EVENT ? read_sequence(r, depth)
                                                        : read_mapping(r, depth);
    if (anchor && value)
        json_object_set(r->anchors, anchor, value);
    free(anchor);
    return value;
}

static json_t *read_stream(yaml_reader *r)
{
    if (!advance(r)) /* the start of the stream */
        return NULL;
    if (!advance(r))
        return NULL;
    if (r->event.type == YAML_STREAM_END_EVENT)
        return json_null();
    json_t *root = advance(r) ? read_value(r, 0) : NULL;
    bool ended = root && advance(r); /* the end of the document */
    if (ended && advance(r) &&
        (r->event.type == YAML_STREAM_END_EVENT || refuse(r, "a file may hold only one document", "")))
        return root;
    json_decref(root);
    return NULL;
}

json_t *document_parse_yaml(const char *text, size_t size, problem *why)
{
    yaml_reader r = {.text = text, .size = size, .anchors = json_object(), .why = why};
    if (!yaml_parser_initialize(&r.parser))
        abort();
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text, size);
    problem_set(why, "a key is not valid Unicode"); /* the one failure that jansson reports without words */
    json_t *root = read_stream(&r);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    json_decref(r.anchors);
    return root;
}
