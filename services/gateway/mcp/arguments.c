#include "services/gateway/mcp/arguments.h"

#include "service/message_json.h"

#include <strings.h>

/* Accepts 0 and 1, and those or "true" and "false" as text in any case. NULL for anything else. */
static json_t *as_flag(const json_t *value)
{
    static const char *const WORDS[] = {"false", "true", "0", "1"};
    if (json_is_integer(value) && (json_integer_value(value) == 0 || json_integer_value(value) == 1))
        return json_boolean(json_integer_value(value));
    for (size_t i = 0; json_is_string(value) && i < COUNT_OF(WORDS); i++)
        if (strcasecmp(json_string_value(value), WORDS[i]) == 0)
            return json_boolean(i % 2);
    return NULL;
}

/* A new reference. What cannot be read is left as it is, for the tool to refuse. */
static json_t *as_type(json_t *value, const char *type)
{
    const char *text = json_string_value(value);
    json_t *read = NULL;
    if (type && strcmp(type, "boolean") == 0)
        read = as_flag(value);
    if (!read && text && type && strcmp(type, "string") != 0)
        read = *text ? json_loads(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL) : json_null();
    return read ? read : json_deep_copy(value);
}

json_t *arguments_normalize(const json_t *arguments, const json_t *properties)
{
    json_t *normal = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)arguments, name, value) {
        json_t *read =
            as_type(value, json_string_value(json_object_get(json_object_get(properties, name), "type")));
        /* Models often write null for an argument that they mean to leave out. */
        if (!json_is_null(read))
            json_object_set_new(normal, name, read);
    }
    return normal;
}

static void normalize_member(json_t *object, const char *name, const ProtobufCFieldDescriptor *field)
{
    json_t *member = json_object_get(object, name);
    if (field->type == PROTOBUF_C_TYPE_BOOL && as_flag(member))
        json_object_set_new(object, name, as_flag(member));
    else if (field->type == PROTOBUF_C_TYPE_MESSAGE && member)
        arguments_normalize_flags(member, field->descriptor);
}

void arguments_normalize_flags(json_t *value, const ProtobufCMessageDescriptor *type)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_object_size(json_array_get(value, i)) > 0)
            arguments_normalize_flags(json_array_get(value, i), type);
    for (unsigned i = 0; json_is_object(value) && i < type->n_fields; i++) {
        char name[JSON_NAME_BYTES];
        message_json_name(&type->fields[i], name);
        normalize_member(value, json_object_get(value, name) ? name : type->fields[i].name, &type->fields[i]);
    }
}

bool arguments_check_names(json_t *arguments, json_t *properties, problem *why)
{
    void *given = json_object_iter(arguments);
    while (given && json_object_get(properties, json_object_iter_key(given)))
        given = json_object_iter_next(arguments, given);
    if (!given)
        return true;
    problem known = {0};
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at))
        problem_set(&known, "%s%s%s", known.text, known.text[0] ? ", " : "", json_object_iter_key(at));
    return problem_set(why, "unknown argument \"%.64s\"; this tool takes %s", json_object_iter_key(given),
                       known.text[0] ? known.text : "none");
}

bool arguments_take_number(json_t *arguments, const char *name, uint32_t low, uint32_t high, uint32_t *out,
                           problem *why)
{
    const json_t *value = json_object_get(arguments, name);
    if (!value)
        return true;
    double number = json_number_value(value);
    if (!json_is_number(value) || number < low || number > high || number != (uint32_t)number)
        return problem_set(why, "%s must be a whole number from %u to %u", name, low, high);
    *out = (uint32_t)number;
    json_object_del(arguments, name);
    return true;
}

bool arguments_take_flag(json_t *arguments, const char *name, bool *out, problem *why)
{
    const json_t *value = json_object_get(arguments, name);
    if (value && !json_is_boolean(value))
        return problem_set(why, "%s must be true or false", name);
    if (value)
        *out = json_is_true(value);
    json_object_del(arguments, name);
    return true;
}

bool arguments_take_text(json_t *arguments, const char *name, region *memory, const char **out, problem *why)
{
    const json_t *value = json_object_get(arguments, name);
    if (value && !json_is_string(value))
        return problem_set(why, "%s must be text", name);
    if (value)
        *out = region_copy_text(memory, json_string_value(value));
    json_object_del(arguments, name);
    return true;
}
