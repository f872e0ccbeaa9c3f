#include "services/gateway/join.h"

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

struct joiner {
    const Bus__Frame *frame;
    VECTOR(part) parts; /* the chunks, then the header */
    VECTOR(const part *) joining;
    buffer text;
    region scratch;
    char keys[FIELDS_MAX][JSON_NAME_BYTES + 4];
};

static const ProtobufCMessageDescriptor *const UPDATE = &pb__update__descriptor;

joiner *joiner_new(void)
{
    joiner *j = memory_new(1, sizeof(*j));
    assert(UPDATE->n_fields <= FIELDS_MAX);
    for (unsigned i = 0; i < UPDATE->n_fields; i++) {
        assert(UPDATE->fields[i].type != PROTOBUF_C_TYPE_STRING &&
               UPDATE->fields[i].type != PROTOBUF_C_TYPE_BYTES);
        char name[JSON_NAME_BYTES];
        message_json_name(&UPDATE->fields[i], name);
        snprintf(j->keys[i], sizeof(j->keys[i]), "\"%s\":", name);
    }
    return j;
}

void joiner_free(joiner *j)
{
    vector_free(&j->parts);
    vector_free(&j->joining);
    buffer_free(&j->text);
    region_free(&j->scratch);
    free(j);
}

bool joiner_begin(joiner *j, const Bus__Frame *frame)
{
    j->frame = frame;
    vector_clear(&j->parts);
    buffer_clear(&j->text);
    for (size_t d = 0; d < frame->n_deliveries; d++)
        for (size_t c = 0; c < frame->deliveries[d]->n_chunks; c++)
            if (frame->deliveries[d]->chunks[c] >= frame->n_chunks)
                return false;
    return true;
}

void joiner_write_bytes(const joiner *j, const Bus__Delivery *delivery, buffer *out)
{
    buffer_append(out, j->frame->header.data, j->frame->header.len);
    for (size_t i = 0; i < delivery->n_chunks; i++) {
        const ProtobufCBinaryData *chunk = &j->frame->chunks[delivery->chunks[i]];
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

static bool convert(joiner *j, const ProtobufCBinaryData *bytes, part *p)
{
    if (p->converted)
        return true;
    region_reset(&j->scratch);
    const char *update = message_unpack(UPDATE, bytes->data, bytes->len, &j->scratch, NULL);
    if (!update)
        return false;
    for (unsigned i = 0; i < UPDATE->n_fields; i++) {
        size_t start = j->text.size;
        write_field(&j->text, &UPDATE->fields[i], update);
        p->values[i] = (span){(uint32_t)start, (uint32_t)(j->text.size - start)};
        p->present |= (uint32_t)(j->text.size > start) << i;
    }
    p->converted = true;
    return true;
}

static bool gather(joiner *j, const ProtobufCBinaryData *bytes, part *p)
{
    *vector_push(&j->joining) = p;
    return convert(j, bytes, p);
}

static void write_span(const joiner *j, span s, buffer *out)
{
    buffer_append(out, j->text.data + s.start, s.size);
}

static void write_list(const joiner *j, unsigned index, buffer *out)
{
    buffer_append(out, "[", 1);
    size_t empty = out->size;
    vector_each (p, &j->joining) {
        if ((*p)->present >> index & 1) {
            buffer_append(out, ",", out->size > empty);
            write_span(j, (*p)->values[index], out);
        }
    }
    buffer_append(out, "]", 1);
}

static void write_last(const joiner *j, unsigned index, buffer *out)
{
    uint32_t last = j->joining.count - 1;
    while (!(j->joining.items[last]->present >> index & 1))
        last--;
    write_span(j, j->joining.items[last]->values[index], out);
}

static void write_joined(const joiner *j, buffer *out)
{
    uint32_t present = 0;
    vector_each (p, &j->joining)
        present |= (*p)->present;
    size_t empty = out->size;
    for (unsigned i = 0; i < UPDATE->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &UPDATE->fields[i];
        bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED, has = present >> i & 1;
        if (!has && !repeated && field->type == PROTOBUF_C_TYPE_MESSAGE)
            continue;
        buffer_append(out, out->size == empty ? "{" : ",", 1);
        buffer_append_text(out, j->keys[i]);
        if (repeated)
            write_list(j, i, out);
        else if (has)
            write_last(j, i, out);
        else
            message_value_to_json(field, &(uint64_t){0}, out);
    }
    buffer_append(out, "}", 1);
}

bool joiner_write_json(joiner *j, const Bus__Delivery *delivery, buffer *out)
{
    const Bus__Frame *frame = j->frame;
    while (j->parts.count <= frame->n_chunks)
        vector_push(&j->parts);
    vector_clear(&j->joining);
    bool sound = gather(j, &frame->header, &j->parts.items[frame->n_chunks]);
    for (size_t i = 0; sound && i < delivery->n_chunks; i++)
        sound = gather(j, &frame->chunks[delivery->chunks[i]], &j->parts.items[delivery->chunks[i]]);
    size_t shared_size = j->text.size;
    part own = {0};
    sound = sound && gather(j, &delivery->own, &own);
    if (sound)
        write_joined(j, out);
    j->text.size = shared_size;
    vector_clear(&j->joining);
    return sound;
}
