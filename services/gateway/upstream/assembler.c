#include "services/gateway/upstream/assembler.h"

#include "base/vector.h"
#include "service/message_json.h"
#include "tickstone/v1/update.fields.h"
#include "tickstone/v1/update.pb-c.h"

#include <assert.h>

enum {
    FIELDS_MAX = 32
};

typedef struct {
    uint32_t start, size;
} span;

/* One packed Update as JSON: for each field that it has, the value, or a list's items with commas. */
typedef struct {
    bool converted;
    uint32_t present; /* a bit for each field of the descriptor */
    span values[FIELDS_MAX];
} part;

struct assembler {
    const Bus__Frame *frame;
    VECTOR(part) parts[JSON_STYLE_COUNT]; /* the chunks, then the header */
    json_style style;                     /* of the update that is being joined */
    VECTOR(const part *) joining;
    buffer text;
    region scratch;
    char keys[FIELDS_MAX][JSON_NAME_BYTES + 4];
};

static const ProtobufCMessageDescriptor *const UPDATE = &pb__update__descriptor;

assembler *assembler_new(void)
{
    assembler *a = memory_new(1, sizeof(*a));
    assert(UPDATE->n_fields <= FIELDS_MAX);
    for (unsigned i = 0; i < UPDATE->n_fields; i++) {
        assert(UPDATE->fields[i].type != PROTOBUF_C_TYPE_BYTES);
        char name[JSON_NAME_BYTES];
        message_json_name(&UPDATE->fields[i], name);
        snprintf(a->keys[i], sizeof(a->keys[i]), "\"%s\":", name);
    }
    return a;
}

void assembler_free(assembler *a)
{
    for (json_style style = 0; style < JSON_STYLE_COUNT; style++)
        vector_free(&a->parts[style]);
    vector_free(&a->joining);
    buffer_free(&a->text);
    region_free(&a->scratch);
    free(a);
}

bool assembler_begin(assembler *a, const Bus__Frame *frame)
{
    a->frame = frame;
    for (json_style style = 0; style < JSON_STYLE_COUNT; style++)
        vector_clear(&a->parts[style]);
    buffer_clear(&a->text);
    for (size_t d = 0; d < frame->n_deliveries; d++)
        for (size_t c = 0; c < frame->deliveries[d]->n_chunks; c++)
            if (frame->deliveries[d]->chunks[c] >= frame->n_chunks)
                return false;
    return true;
}

void assembler_write_bytes(const assembler *a, const Bus__Delivery *delivery, buffer *out)
{
    buffer_append(out, a->frame->header.data, a->frame->header.len);
    for (size_t i = 0; i < delivery->n_chunks; i++) {
        const ProtobufCBinaryData *chunk = &a->frame->chunks[delivery->chunks[i]];
        buffer_append(out, chunk->data, chunk->len);
    }
    buffer_append(out, delivery->own.data, delivery->own.len);
}

static void write_default(buffer *out, const ProtobufCFieldDescriptor *field)
{
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        buffer_append_text(out, "[]");
    else if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        buffer_append_text(out, "null");
    else if (field->type == PROTOBUF_C_TYPE_STRING)
        buffer_append_text(out, "\"\"");
    else
        message_value_to_json(field, &(ProtobufCBinaryData){0}, JSON_STYLE_FULL, out);
}

/* Adds to the object that ends `out` each cleared field with its default, so that a JSON client can merge a
 * change by name, and needs no field numbers. */
static void write_cleared(buffer *out, const ProtobufCMessageDescriptor *type, const uint32_t *numbers,
                          size_t count)
{
    out->size--;
    for (size_t i = 0; i < count; i++) {
        const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field(type, numbers[i]);
        if (!field)
            continue;
        char name[JSON_NAME_BYTES];
        message_json_name(field, name);
        buffer_append_text(out, ",\"");
        buffer_append_text(out, name);
        buffer_append_text(out, "\":");
        write_default(out, field);
    }
    buffer_append(out, "}", 1);
}

static void write_value(buffer *out, const ProtobufCFieldDescriptor *field, const void *value,
                        json_style style)
{
    message_value_to_json(field, value, style, out);
    if (style == JSON_STYLE_SPARSE && field->id == UPDATE_ENTITIES) {
        const Pb__Entity *change = *(const Pb__Entity *const *)value;
        write_cleared(out, field->descriptor, change->cleared, change->n_cleared);
    } else if (style == JSON_STYLE_SPARSE && field->id == UPDATE_SELF_CHANGE) {
        const Pb__Self *change = *(const Pb__Self *const *)value;
        write_cleared(out, field->descriptor, change->cleared, change->n_cleared);
    }
}

static void write_field(buffer *out, const ProtobufCFieldDescriptor *field, const char *update,
                        json_style style)
{
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        if (!message_value_is_zero(field, update + field->offset))
            write_value(out, field, update + field->offset, style);
        return;
    }
    size_t count = *(const size_t *)(update + field->quantifier_offset);
    const char *items = *(const char *const *)(update + field->offset);
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, ",", i > 0);
        write_value(out, field, items + i * message_field_size(field), style);
    }
}

static bool convert(assembler *a, const ProtobufCBinaryData *bytes, part *p)
{
    if (p->converted)
        return true;
    region_reset(&a->scratch);
    const char *update = message_unpack(UPDATE, bytes->data, bytes->len, &a->scratch, NULL);
    if (!update)
        return false;
    for (unsigned i = 0; i < UPDATE->n_fields; i++) {
        size_t start = a->text.size;
        write_field(&a->text, &UPDATE->fields[i], update, a->style);
        p->values[i] = (span){(uint32_t)start, (uint32_t)(a->text.size - start)};
        p->present |= (uint32_t)(a->text.size > start) << i;
    }
    p->converted = true;
    return true;
}

static bool gather(assembler *a, const ProtobufCBinaryData *bytes, part *p)
{
    *vector_push(&a->joining) = p;
    return convert(a, bytes, p);
}

static void write_span(const assembler *a, span s, buffer *out)
{
    buffer_append(out, a->text.data + s.start, s.size);
}

static void write_list(const assembler *a, unsigned index, buffer *out)
{
    buffer_append(out, "[", 1);
    size_t empty = out->size;
    vector_each (p, &a->joining) {
        if ((*p)->present >> index & 1) {
            buffer_append(out, ",", out->size > empty);
            write_span(a, (*p)->values[index], out);
        }
    }
    buffer_append(out, "]", 1);
}

static void write_last(const assembler *a, unsigned index, buffer *out)
{
    uint32_t last = a->joining.count - 1;
    while (!(a->joining.items[last]->present >> index & 1))
        last--;
    write_span(a, a->joining.items[last]->values[index], out);
}

static void write_joined(const assembler *a, buffer *out)
{
    uint32_t present = 0;
    vector_each (p, &a->joining)
        present |= (*p)->present;
    buffer_append(out, "{", 1);
    size_t empty = out->size;
    for (unsigned i = 0; i < UPDATE->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &UPDATE->fields[i];
        bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED, has = present >> i & 1;
        bool is_optional = repeated ? field->id == UPDATE_EMOTES : field->type == PROTOBUF_C_TYPE_MESSAGE;
        if (!has && (a->style == JSON_STYLE_SPARSE || is_optional))
            continue;
        buffer_append(out, ",", out->size > empty);
        buffer_append_text(out, a->keys[i]);
        if (repeated)
            write_list(a, i, out);
        else if (has)
            write_last(a, i, out);
        else
            write_default(out, field);
    }
    buffer_append(out, "}", 1);
}

bool assembler_write_json(assembler *a, const Bus__Delivery *delivery, json_style style, buffer *out)
{
    const Bus__Frame *frame = a->frame;
    while (a->parts[style].count <= frame->n_chunks)
        vector_push(&a->parts[style]);
    part *parts = a->parts[style].items;
    a->style = style;
    vector_clear(&a->joining);
    bool sound = gather(a, &frame->header, &parts[frame->n_chunks]);
    for (size_t i = 0; sound && i < delivery->n_chunks; i++)
        sound = gather(a, &frame->chunks[delivery->chunks[i]], &parts[delivery->chunks[i]]);
    size_t shared_size = a->text.size;
    part own = {0};
    sound = sound && gather(a, &delivery->own, &own);
    if (sound)
        write_joined(a, out);
    a->text.size = shared_size;
    vector_clear(&a->joining);
    return sound;
}
