/* Messages to JSON, straight into a buffer: gateways do this for every zone in every tick. */
#include "service/message_json.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

static inline void append_byte(buffer *out, char byte)
{
    *buffer_reserve(out, 1) = (uint8_t)byte;
    out->size++;
}

#define append_literal(out, text) buffer_append(out, text, sizeof(text) - 1)

static inline void append_unsigned(buffer *out, uint64_t value)
{
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    uint8_t *digits = buffer_reserve(out, length);
    out->size += length;
    for (; length > 0; value /= 10)
        digits[--length] = (uint8_t)('0' + value % 10);
}

static inline void append_signed(buffer *out, int64_t value)
{
    if (value < 0)
        append_byte(out, '-');
    append_unsigned(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* With the fewest digits that read back as the same number. */
static void append_real(buffer *out, double value, bool is_float)
{
    if (!isfinite(value)) {
        buffer_append_text(out, isnan(value) ? "\"NaN\"" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"");
        return;
    }
    char text[32];
    for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof(text), "%.*g", digits, value);
        if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    buffer_append_text(out, text);
}

static void append_base64(buffer *out, const ProtobufCBinaryData *bytes)
{
    size_t capacity = sodium_base64_encoded_len(bytes->len, sodium_base64_VARIANT_ORIGINAL);
    append_byte(out, '"');
    if (bytes->len > 0) {
        sodium_bin2base64((char *)buffer_reserve(out, capacity), capacity, bytes->data, bytes->len,
                          sodium_base64_VARIANT_ORIGINAL);
        out->size += capacity - 1;
    }
    append_byte(out, '"');
}

/* Writes one character that is not plain ASCII, and gives the number of bytes that it took. */
static size_t append_special(buffer *out, const uint8_t *at)
{
    if (*at >= 0x80) {
        utf8proc_int32_t code_point;
        utf8proc_ssize_t length =
            utf8proc_iterate(at, (utf8proc_ssize_t)strnlen((const char *)at, 4), &code_point);
        if (length > 0)
            buffer_append(out, at, (size_t)length);
        else
            append_literal(out, "\xef\xbf\xbd");
        return length > 0 ? (size_t)length : 1;
    }
    if (*at == '\n')
        append_literal(out, "\\n");
    else
        buffer_printf(out, *at < ' ' ? "\\u%04x" : "\\%c", *at);
    return 1;
}

void json_append_string(buffer *out, const char *text)
{
    append_byte(out, '"');
    for (const uint8_t *at = (const uint8_t *)(text ? text : ""); *at;) {
        const uint8_t *plain = at;
        while (*at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\')
            at++;
        buffer_append(out, plain, (size_t)(at - plain));
        if (*at)
            at += append_special(out, at);
    }
    append_byte(out, '"');
}

static int append_dumped(const char *bytes, size_t size, void *out)
{
    buffer_append(out, bytes, size);
    return 0;
}

void json_append_value(buffer *out, const json_t *value)
{
    json_dump_callback(value ? value : json_null(), append_dumped, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

static inline size_t write_camel_case(const char *name, char *out)
{
    size_t length = 0;
    for (const char *c = name; *c && length < JSON_NAME_BYTES - 1; c++) {
        if (*c != '_')
            out[length++] = *c;
        else if (c[1] >= 'a' && c[1] <= 'z')
            out[length++] = (char)(*++c - 'a' + 'A');
    }
    return length;
}

void message_json_name(const ProtobufCFieldDescriptor *field, char out[JSON_NAME_BYTES])
{
    out[write_camel_case(field->name, out)] = '\0';
}

/* Descriptors do not mark maps, but protoc gives their entries a fixed shape and name. */
bool message_field_is_map(const ProtobufCFieldDescriptor *field)
{
    if (field->type != PROTOBUF_C_TYPE_MESSAGE || field->label != PROTOBUF_C_LABEL_REPEATED)
        return false;
    const ProtobufCMessageDescriptor *entry = field->descriptor;
    if (entry->n_fields != 2 || strcmp(entry->fields[0].name, "key") != 0 ||
        strcmp(entry->fields[1].name, "value") != 0)
        return false;
    char name[JSON_NAME_BYTES];
    size_t length = write_camel_case(field->name, name);
    return strncasecmp(entry->short_name, name, length) == 0 &&
           strcmp(entry->short_name + length, "Entry") == 0;
}

static void append_message(buffer *out, const ProtobufCMessage *message, json_style style);

static void append_value(buffer *out, const ProtobufCFieldDescriptor *field, const void *value,
                         json_style style)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_SINT32:
    case PROTOBUF_C_TYPE_SFIXED32:
        append_signed(out, *(const int32_t *)value);
        break;
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        append_unsigned(out, *(const uint32_t *)value);
        break;
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        append_byte(out, '"');
        append_signed(out, *(const int64_t *)value);
        append_byte(out, '"');
        break;
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        append_byte(out, '"');
        append_unsigned(out, *(const uint64_t *)value);
        append_byte(out, '"');
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        append_real(out, *(const float *)value, true);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        append_real(out, *(const double *)value, false);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        if (*(const protobuf_c_boolean *)value)
            append_literal(out, "true");
        else
            append_literal(out, "false");
        break;
    case PROTOBUF_C_TYPE_ENUM: {
        const ProtobufCEnumValue *known =
            protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value);
        if (known)
            json_append_string(out, known->name);
        else
            append_signed(out, *(const int *)value);
        break;
    }
    case PROTOBUF_C_TYPE_STRING:
        json_append_string(out, *(const char *const *)value);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        append_base64(out, value);
        break;
    case PROTOBUF_C_TYPE_MESSAGE:
        append_message(out, *(const ProtobufCMessage *const *)value, style);
        break;
    }
}

static void append_map_entry(buffer *out, const ProtobufCMessage *entry, json_style style)
{
    const ProtobufCFieldDescriptor *key = &entry->descriptor->fields[0], *value = key + 1;
    bool comes_quoted = key->type == PROTOBUF_C_TYPE_STRING || message_field_size(key) == sizeof(uint64_t);
    buffer_append(out, "\"", !comes_quoted);
    append_value(out, key, (const char *)entry + key->offset, style);
    buffer_append(out, "\"", !comes_quoted);
    append_byte(out, ':');
    append_value(out, value, (const char *)entry + value->offset, style);
}

static void append_list(buffer *out, const ProtobufCFieldDescriptor *field, const char *items, size_t count,
                        json_style style)
{
    bool is_map = message_field_is_map(field);
    size_t item_size = message_field_size(field);
    append_byte(out, is_map ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            append_byte(out, ',');
        if (is_map)
            append_map_entry(out, ((const ProtobufCMessage *const *)(const void *)items)[i], style);
        else
            append_value(out, field, items + i * item_size, style);
    }
    append_byte(out, is_map ? '}' : ']');
}

static inline void append_name(buffer *out, const ProtobufCFieldDescriptor *field, bool is_first)
{
    char *start = (char *)buffer_reserve(out, JSON_NAME_BYTES + 4), *at = start;
    if (!is_first)
        *at++ = ',';
    *at++ = '"';
    at += write_camel_case(field->name, at);
    *at++ = '"';
    *at++ = ':';
    out->size += (size_t)(at - start);
}

bool message_value_is_zero(const ProtobufCFieldDescriptor *field, const void *value)
{
    static const char ZEROS[sizeof(uint64_t)];
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return !*(const char *const *)value || !**(const char *const *)value;
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return ((const ProtobufCBinaryData *)value)->len == 0;
    return memcmp(value, ZEROS, message_field_size(field)) == 0;
}

/* Such a list is never written while it is empty, so clients that take no deltas do not see it. */
static bool is_for_deltas(const ProtobufCFieldDescriptor *field)
{
    return strcmp(field->name, "cleared") == 0 || strcmp(field->name, "splices") == 0 ||
           strcmp(field->name, "emotes") == 0;
}

static void append_members(buffer *out, const ProtobufCMessage *message, json_style style)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    size_t start = out->size;
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        const void *value = (const char *)message + field->offset;
        const void *quantifier = (const char *)message + field->quantifier_offset;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            if (*(const size_t *)quantifier == 0 && (style == JSON_STYLE_SPARSE || is_for_deltas(field)))
                continue;
            append_name(out, field, out->size == start);
            append_list(out, field, *(const char *const *)value, *(const size_t *)quantifier, style);
            continue;
        }
        bool in_oneof = field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
        if (in_oneof && *(const uint32_t *)quantifier != field->id)
            continue;
        bool may_be_left_out =
            field->type == PROTOBUF_C_TYPE_MESSAGE || (style == JSON_STYLE_SPARSE && !in_oneof);
        if (may_be_left_out && message_value_is_zero(field, value))
            continue;
        append_name(out, field, out->size == start);
        append_value(out, field, value, style);
    }
}

static void append_message(buffer *out, const ProtobufCMessage *message, json_style style)
{
    append_byte(out, '{');
    if (message)
        append_members(out, message, style);
    append_byte(out, '}');
}

void message_to_json(const ProtobufCMessage *message, buffer *out)
{
    append_message(out, message, JSON_STYLE_FULL);
}

void message_to_sparse_json(const ProtobufCMessage *message, buffer *out)
{
    append_message(out, message, JSON_STYLE_SPARSE);
}

json_t *message_to_json_value(const ProtobufCMessage *message)
{
    buffer text = {0};
    message_to_json(message, &text);
    json_t *value = json_loadb((const char *)text.data, text.size, 0, NULL);
    buffer_free(&text);
    return value;
}

void message_value_to_json(const ProtobufCFieldDescriptor *field, const void *value, json_style style,
                           buffer *out)
{
    append_value(out, field, value, style);
}
