/* JSON to messages. The input comes from anyone, and its errors are read by people and by models, so each
 * names the field and what would have been right. */
#include "service/message_json.h"

#include "base/text.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>

/* The way from the outermost message to a value, innermost step first. */
typedef struct path {
    const struct path *outer;
    const char *name; /* NULL for an item of a list */
    size_t index;
} path;

typedef struct {
    region *memory;
    problem *why;
    unsigned depth;
    bool skips_unknown;
} reader;

static void append_path(buffer *out, const path *at)
{
    if (at->outer)
        append_path(out, at->outer);
    if (at->name)
        buffer_printf(out, "%s%.64s", at->outer ? "." : "", at->name);
    else
        buffer_printf(out, "[%zu]", at->index);
}

PRINTF_LIKE(3, 4) static bool refuse(reader *r, const path *at, const char *format, ...)
{
    char reason[sizeof(r->why->text)];
    TEXT_FORMAT_ARGUMENTS(reason, format);

    buffer text = {0};
    if (at) {
        append_path(&text, at);
        buffer_append_text(&text, ": ");
    }
    buffer_append_text(&text, reason);
    problem_set(r->why, "%s", buffer_text(&text));
    buffer_free(&text);
    return false;
}

static bool read_signed(reader *r, const path *at, const json_t *json, int64_t low, int64_t high,
                        int64_t *out)
{
    double real = json_real_value(json);
    bool is_whole =
        json_is_integer(json) || (json_is_real(json) && real == floor(real) && fabs(real) <= 0x1p53);
    *out = is_whole && json_is_real(json) ? (int64_t)real : json_integer_value(json);
    if (json_is_string(json))
        is_whole = text_to_integer(json_string_value(json), low, high, out);
    return (is_whole && *out >= low && *out <= high) ||
           refuse(r, at, "expected a whole number from %" PRId64 " to %" PRId64, low, high);
}

static bool read_unsigned_wide(reader *r, const path *at, const json_t *json, uint64_t *out)
{
    const char *text = json_string_value(json);
    if (!text)
        return read_signed(r, at, json, 0, INT64_MAX, (int64_t *)out);
    errno = 0;
    *out = strtoull(text, NULL, 10);
    return (*text && !text[strspn(text, "0123456789")] && errno == 0) ||
           refuse(r, at, "expected a whole number from 0 to %" PRIu64, UINT64_MAX);
}

static bool read_real(reader *r, const path *at, const json_t *json, double largest, double *out)
{
    const char *text = json_string_value(json);
    char *end = NULL;
    *out = text ? strtod(text, &end) : json_number_value(json);
    if (text && (strcmp(text, "NaN") == 0 || strcmp(text + (*text == '-'), "Infinity") == 0))
        return true;
    bool is_number =
        text ? end != text && !*end && !text[strspn(text, "0123456789+-.eE")] : json_is_number(json);
    return (is_number && fabs(*out) <= largest) || refuse(r, at, "expected a number");
}

/* "STYLE_AGGRESSIVE" may also be given as "aggressive": without the prefix that all values share, in any
 * case. */
static const ProtobufCEnumValue *find_enum_value(const ProtobufCEnumDescriptor *type, const char *name)
{
    const char *first = type->values[0].name;
    size_t prefix_length = strlen(first);
    for (unsigned i = 1; i < type->n_values; i++)
        while (strncmp(first, type->values[i].name, prefix_length) != 0)
            prefix_length--;
    while (prefix_length > 0 && first[prefix_length - 1] != '_')
        prefix_length--;
    for (const ProtobufCEnumValue *value = type->values; value < type->values + type->n_values; value++)
        if (strcasecmp(value->name, name) == 0 || strcasecmp(value->name + prefix_length, name) == 0)
            return value;
    return NULL;
}

static bool read_enum(reader *r, const path *at, const json_t *json, const ProtobufCEnumDescriptor *type,
                      int *out)
{
    const char *name = json_string_value(json);
    const ProtobufCEnumValue *known = NULL;
    json_int_t number = json_integer_value(json);
    if (name)
        known = find_enum_value(type, name);
    else if (json_is_integer(json) && number >= INT32_MIN && number <= INT32_MAX) {
        *out = (int)number;
        return true;
    }
    if (known || (name && r->skips_unknown)) {
        *out = known ? known->value : 0;
        return true;
    }
    buffer names = {0};
    for (unsigned i = 0; i < type->n_values; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", type->values[i].name);
    refuse(r, at, "expected one of %s", buffer_text(&names));
    buffer_free(&names);
    return false;
}

static bool read_bytes(reader *r, const path *at, const json_t *json, ProtobufCBinaryData *out)
{
    const char *text = json_string_value(json);
    if (!text)
        return refuse(r, at, "expected base64 text");
    size_t length = json_string_length(json);
    while (length > 0 && text[length - 1] == '=')
        length--;
    int variant = strpbrk(text, "-_") ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                      : sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
    out->data = region_new(r->memory, length + 1, 1);
    return sodium_base642bin(out->data, length, text, length, NULL, &out->len, NULL, variant) == 0 ||
           refuse(r, at, "expected base64 text");
}

static void *read_message(reader *r, const path *at, const json_t *json,
                          const ProtobufCMessageDescriptor *type);

static bool read_value(reader *r, const path *at, const json_t *json, const ProtobufCFieldDescriptor *field,
                       void *out)
{
    int64_t whole = 0;
    double real = 0;
    switch (field->type) {
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_SINT32:
    case PROTOBUF_C_TYPE_SFIXED32:
        if (!read_signed(r, at, json, INT32_MIN, INT32_MAX, &whole))
            return false;
        *(int32_t *)out = (int32_t)whole;
        return true;
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        if (!read_signed(r, at, json, 0, UINT32_MAX, &whole))
            return false;
        *(uint32_t *)out = (uint32_t)whole;
        return true;
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        return read_signed(r, at, json, INT64_MIN, INT64_MAX, out);
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        return read_unsigned_wide(r, at, json, out);
    case PROTOBUF_C_TYPE_FLOAT:
        /* The shortest digits of FLT_MAX are a little above it. */
        if (!read_real(r, at, json, FLT_MAX * (1 + 2e-8), &real))
            return false;
        *(float *)out = (float)real;
        return true;
    case PROTOBUF_C_TYPE_DOUBLE:
        return read_real(r, at, json, DBL_MAX, out);
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)out = json_is_true(json);
        return json_is_boolean(json) || refuse(r, at, "expected true or false");
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(r, at, json, field->descriptor, out);
    case PROTOBUF_C_TYPE_STRING:
        if (!json_is_string(json) || strlen(json_string_value(json)) != json_string_length(json))
            return refuse(r, at, "expected text");
        *(const char **)out = region_copy_text(r->memory, json_string_value(json));
        return true;
    case PROTOBUF_C_TYPE_BYTES:
        return read_bytes(r, at, json, out);
    case PROTOBUF_C_TYPE_MESSAGE:
        *(void **)out = read_message(r, at, json, field->descriptor);
        return *(void **)out != NULL;
    }
    return false;
}

static bool read_list(reader *r, const path *at, const json_t *json, const ProtobufCFieldDescriptor *field,
                      char *message)
{
    if (!json_is_array(json))
        return refuse(r, at, "expected a list");
    size_t count = json_array_size(json), item_size = message_field_size(field);
    char *items = region_new(r->memory, count, item_size);
    for (size_t i = 0; i < count; i++)
        if (!read_value(r, &(path){at, NULL, i}, json_array_get(json, i), field, items + i * item_size))
            return false;
    *(void **)(message + field->offset) = items;
    *(size_t *)(message + field->quantifier_offset) = count;
    return true;
}

static bool read_map(reader *r, const path *at, const json_t *json, const ProtobufCFieldDescriptor *field,
                     char *message)
{
    if (!json_is_object(json))
        return refuse(r, at, "expected an object");
    const ProtobufCMessageDescriptor *entry_type = field->descriptor;
    const ProtobufCFieldDescriptor *key_field = &entry_type->fields[0], *value_field = key_field + 1;
    char **entries = region_new(r->memory, json_object_size(json), sizeof(*entries));
    size_t *count = (size_t *)(message + field->quantifier_offset);
    *(void **)(message + field->offset) = entries;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)json, name, value) {
        path inner = {at, name, 0};
        char *entry = entries[(*count)++] = message_new(entry_type, r->memory);
        json_t *key = key_field->type == PROTOBUF_C_TYPE_BOOL ? json_loads(name, JSON_DECODE_ANY, NULL)
                                                              : json_string(name);
        bool has_key = read_value(r, &inner, key, key_field, entry + key_field->offset);
        json_decref(key);
        if (!has_key || !read_value(r, &inner, value, value_field, entry + value_field->offset))
            return false;
    }
    return true;
}

static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessageDescriptor *type, const char *name)
{
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(type, name);
    for (unsigned i = 0; !field && i < type->n_fields; i++) {
        char json_name[JSON_NAME_BYTES];
        message_json_name(&type->fields[i], json_name);
        if (strcmp(json_name, name) == 0)
            field = &type->fields[i];
    }
    return field;
}

static bool refuse_unknown_field(reader *r, const path *at, const ProtobufCMessageDescriptor *type,
                                 const char *name)
{
    text_suggestion nearest = {.wanted = name};
    buffer names = {0};
    for (unsigned i = 0; i < type->n_fields; i++) {
        char *json_name = region_new(r->memory, JSON_NAME_BYTES, 1);
        message_json_name(&type->fields[i], json_name);
        text_suggest(&nearest, json_name);
        buffer_printf(&names, "%s%s", i ? ", " : "", json_name);
    }
    if (nearest.best)
        refuse(r, at, "unknown field \"%.64s\"; did you mean \"%s\"?", name, nearest.best);
    else
        refuse(r, at, "unknown field \"%.64s\"; %s has %s", name, type->short_name,
               type->n_fields ? buffer_text(&names) : "no fields");
    buffer_free(&names);
    return false;
}

static bool read_member(reader *r, const path *at, const json_t *object, const char *name, char *message)
{
    const ProtobufCMessageDescriptor *type = ((ProtobufCMessage *)message)->descriptor;
    const ProtobufCFieldDescriptor *field = find_field(type, name);
    if (!field)
        return r->skips_unknown || refuse_unknown_field(r, at, type, name);
    if (strcmp(name, field->name) != 0 && json_object_get(object, field->name))
        return refuse(r, at, "\"%s\" and \"%s\" are the same field", name, field->name);
    const json_t *json = json_object_get(object, name);
    if (json_is_null(json))
        return true;

    path inner = {at, name, 0};
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return (message_field_is_map(field) ? read_map : read_list)(r, &inner, json, field, message);
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        uint32_t *chosen = (uint32_t *)(message + field->quantifier_offset);
        if (*chosen) {
            char other[JSON_NAME_BYTES];
            message_json_name(protobuf_c_message_descriptor_get_field(type, *chosen), other);
            return refuse(r, at, "give only one of \"%s\" and \"%s\"", other, name);
        }
        *chosen = field->id;
    }
    return read_value(r, &inner, json, field, message + field->offset);
}

static void *read_message(reader *r, const path *at, const json_t *json,
                          const ProtobufCMessageDescriptor *type)
{
    if (!json_is_object(json)) {
        refuse(r, at, "expected an object");
        return NULL;
    }
    if (r->depth == MESSAGE_DEPTH_MAX) {
        refuse(r, NULL, "messages are nested more than %d deep", MESSAGE_DEPTH_MAX);
        return NULL;
    }
    void *message = message_new(type, r->memory);
    r->depth++;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)json, name, value)
        if (!read_member(r, at, json, name, message))
            return NULL;
    r->depth--;
    return message;
}

void *message_from_json_value(const ProtobufCMessageDescriptor *type, const json_t *value, region *memory,
                              problem *why)
{
    return read_message(&(reader){.memory = memory, .why = why}, NULL, value, type);
}

void *message_from_newer_json(const ProtobufCMessageDescriptor *type, const json_t *value, region *memory,
                              problem *why)
{
    return read_message(&(reader){.memory = memory, .why = why, .skips_unknown = true}, NULL, value, type);
}

void *message_from_json(const ProtobufCMessageDescriptor *type, const void *text, size_t size, region *memory,
                        problem *why)
{
    json_error_t error;
    json_t *value = json_loadb(size ? text : "", size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!value) {
        refuse(&(reader){.why = why}, NULL, "not valid JSON at line %d, column %d: %s", error.line,
               error.column, error.text);
        return NULL;
    }
    void *message = message_from_json_value(type, value, memory, why);
    json_decref(value);
    return message;
}
