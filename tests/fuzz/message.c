/* Protobuf bytes to messages. Whatever is taken must copy, and give valid JSON. */
#include "service/message_json.h"
#include "tests/unit/service/sample.pb-c.h"
#include "tickstone/v1/command.pb-c.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size)
{
    region memory = {0};
    buffer text = {0};
    const ProtobufCMessage *message = message_unpack(type, data, size, &memory, NULL);
    if (message) {
        message_to_json(message_copy(message, &memory), &text);
        json_t *value = json_loads(buffer_text(&text), 0, NULL);
        assert(value);
        json_decref(value);
    }
    buffer_free(&text);
    region_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check(&sample__descriptor, data, size);
    check(&pb__command__descriptor, data, size);
    return 0;
}
