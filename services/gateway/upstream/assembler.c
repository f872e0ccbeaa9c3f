#include "services/gateway/upstream/assembler.h"

#include "base/vector.h"
#include "service/message_json.h"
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
    VECTOR(part) parts; /* the chunks, then the header */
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
        assert(UPDATE->fields[i].type != PROTOBUF_C_TYPE_STRING &&
               UPDATE->fields[i].type != PROTOBUF_C_TYPE_BYTES);
        char name[JSON_NAME_BYTES];
        message_json_name(&UPDATE->fields[i], name);
        snprintf(a->keys[i], sizeof(a->keys[i]), "\"%s\":", name);
    }
    return a;
}

void assembler_free(assembler *a)
{
    vector_free(&a->parts);
    vector_free(&a->joining);
    buffer_free(&a->text);
    region_free(&a->scratch);
    free(a);
}

bool assembler_begin(assembler *a, const Bus__Frame *frame)
{
    a->frame = frame;
    vector_clear(&a->parts);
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

/* In proto3 a lone value at its default is the same as none. Those of an Update are all zero bytes. */
static bool is_set(const ProtobufCFieldDescriptor *field, const char *value)
{
    static const char ZEROS[sizeof(uint64_t)];
    return memcmp(value, ZEROS, message_field_size(field)) != 0;
}

static void write_field(buffer *out, const ProtobufCFieldDescriptor *field, const char *update)
{
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        if (is_set(field, update + field->offset))
            message_value_to_json(field, update + field->offset, out);
        return;
    }
    size_t count = *(const size_t *)(update + field->quantifier_offset);
    const char *items = *(const char *const *)(update + field->offset);
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, ",", i > 0);
        message_value_to_json(field, items + i * message_field_size(field), out);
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
        write_field(&a->text, &UPDATE->fields[i], update);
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
    size_t empty = out->size;
    for (unsigned i = 0; i < UPDATE->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &UPDATE->fields[i];
        bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED, has = present >> i & 1;
        if (!has && !repeated && field->type == PROTOBUF_C_TYPE_MESSAGE)
            continue;
        buffer_append(out, out->size == empty ? "{" : ",", 1);
        buffer_append_text(out, a->keys[i]);
        if (repeated)
            write_list(a, i, out);
        else if (has)
            write_last(a, i, out);
        else
            message_value_to_json(field, &(uint64_t){0}, out);
    }
    buffer_append(out, "}", 1);
}

bool assembler_write_json(assembler *a, const Bus__Delivery *delivery, buffer *out)
{
    const Bus__Frame *frame = a->frame;
    while (a->parts.count <= frame->n_chunks)
        vector_push(&a->parts);
    vector_clear(&a->joining);
    bool sound = gather(a, &frame->header, &a->parts.items[frame->n_chunks]);
    for (size_t i = 0; sound && i < delivery->n_chunks; i++)
        sound = gather(a, &frame->chunks[delivery->chunks[i]], &a->parts.items[delivery->chunks[i]]);
    size_t shared_size = a->text.size;
    part own = {0};
    sound = sound && gather(a, &delivery->own, &own);
    if (sound)
        write_joined(a, out);
    a->text.size = shared_size;
    vector_clear(&a->joining);
    return sound;
}
