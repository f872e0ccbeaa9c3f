#include "service/message.h"

#include "base/text.h"

#include <assert.h>

/* protobuf-c copies the lists of a message each time that it occurs again, so a few bytes could otherwise
 * take memory by the square of their number. */
enum {
    MEMORY_BASE_BYTES = 1 << 20,
    MEMORY_PER_INPUT_BYTE = 512
};

/* Protobuf's wire format. A field's key is its number, shifted left, and its wire type. */
enum {
    VARINT32_BYTES_MAX = 5,
    VARINT64_BYTES_MAX = 10,
    WIRE_TYPE_BITS = 3,
    WIRE_TYPE_MASK = (1 << WIRE_TYPE_BITS) - 1,
};

typedef struct {
    const uint8_t *at, *end;
} cursor;

static bool read_varint(cursor *c, unsigned most_bytes, uint64_t *value)
{
    *value = 0;
    for (unsigned i = 0; i < most_bytes && c->at < c->end; i++) {
        uint8_t byte = *c->at++;
        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* Steps over one value. `payload` is its bytes, if it has a length. */
static bool read_value(cursor *c, unsigned wire_type, cursor *payload)
{
    uint64_t size;
    switch (wire_type) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        return read_varint(c, VARINT64_BYTES_MAX, &size);
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        size = 8;
        break;
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        size = 4;
        break;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        if (!read_varint(c, VARINT32_BYTES_MAX, &size))
            return false;
        break;
    default:
        return false;
    }
    if (size > (uint64_t)(c->end - c->at))
        return false;
    *payload = (cursor){c->at, c->at + size};
    c->at += size;
    return true;
}

/* Checks what protobuf-c does not, before it recurses: depth, and that strings are text. */
static bool check_bytes(const ProtobufCMessageDescriptor *type, cursor c, unsigned depth, problem *why)
{
    if (depth > MESSAGE_DEPTH_MAX)
        return problem_set(why, "messages are nested more than %d deep", MESSAGE_DEPTH_MAX);
    while (c.at < c.end) {
        uint64_t key;
        cursor payload = {0};
        if (!read_varint(&c, VARINT32_BYTES_MAX, &key) || key >> WIRE_TYPE_BITS == 0 || key > UINT32_MAX ||
            !read_value(&c, key & WIRE_TYPE_MASK, &payload))
            return problem_set(why, "not a valid protobuf %s", type->short_name);
        if ((key & WIRE_TYPE_MASK) != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
            continue;
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field(type, (unsigned)(key >> WIRE_TYPE_BITS));
        if (!field)
            continue;
        size_t size = (size_t)(payload.end - payload.at);
        if (field->type == PROTOBUF_C_TYPE_MESSAGE &&
            !check_bytes(field->descriptor, payload, depth + 1, why))
            return false;
        if (field->type == PROTOBUF_C_TYPE_STRING &&
            (memchr(payload.at, 0, size) || !text_is_utf8((const char *)payload.at, size)))
            return problem_set(why, "%s.%s is not UTF-8 text without NUL", type->short_name, field->name);
    }
    return true;
}

typedef struct {
    region *memory;
    size_t left_bytes;
} allowance;

static void *allocate(void *context, size_t size)
{
    allowance *a = context;
    if (size > a->left_bytes)
        return NULL;
    a->left_bytes -= size;
    return region_new(a->memory, 1, size);
}

static void free_nothing(void *context UNUSED, void *block UNUSED)
{
}

static void *unpack(const ProtobufCMessageDescriptor *type, const void *bytes, size_t size, region *memory)
{
    allowance a = {memory, MEMORY_BASE_BYTES + size * MEMORY_PER_INPUT_BYTE};
    ProtobufCAllocator allocator = {.alloc = allocate, .free = free_nothing, .allocator_data = &a};
    return protobuf_c_message_unpack(type, &allocator, size, bytes);
}

void *message_unpack(const ProtobufCMessageDescriptor *type, const void *bytes, size_t size, region *memory,
                     problem *why)
{
    if (size == 0)
        return message_new(type, memory);
    if (!check_bytes(type, (cursor){bytes, (const uint8_t *)bytes + size}, 1, why))
        return NULL;
    void *message = unpack(type, bytes, size, memory);
    if (!message)
        problem_set(why, "not a valid protobuf %s", type->short_name);
    return message;
}

void message_pack(const ProtobufCMessage *message, buffer *out)
{
    uint8_t *room = buffer_reserve(out, protobuf_c_message_get_packed_size(message));
    out->size += protobuf_c_message_pack(message, room);
}

void *message_copy(const ProtobufCMessage *message, region *memory)
{
    buffer packed = {0};
    message_pack(message, &packed);
    void *copy = unpack(message->descriptor, packed.data, packed.size, memory);
    buffer_free(&packed);
    assert(copy);
    return copy;
}

void *message_new(const ProtobufCMessageDescriptor *type, region *memory)
{
    void *message = region_new(memory, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

size_t message_field_size(const ProtobufCFieldDescriptor *field)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    default:
        return sizeof(uint32_t);
    }
}
