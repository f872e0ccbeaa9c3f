/* JSON to messages. Whatever is taken must survive both encodings unchanged. */
#include "service/message_json.h"
#include "base/text.h"
#include "tests/unit/service/sample.pb-c.h"
#include "tickstone/v1/command.pb-c.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size)
{
    region memory = {0};
    buffer first = {0}, second = {0}, packed = {0};
    problem why;
    const ProtobufCMessage *message = message_from_json(type, data, size, &memory, &why);
    if (message) {
        message_pack(message, &packed);
        message = message_unpack(type, packed.data, packed.size, &memory, &why);
        assert(message);
        message_to_json(message, &first);
        message = message_from_json(type, first.data, first.size, &memory, &why);
        assert(message);
        message_to_json(message, &second);
        assert(strcmp(buffer_text(&first), buffer_text(&second)) == 0);
    } else {
        assert(text_is_utf8(why.text, strlen(why.text)));
    }
    buffer_free(&first);
    buffer_free(&second);
    buffer_free(&packed);
    region_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check(&sample__descriptor, data, size);
    check(&pb__command__descriptor, data, size);
    return 0;
}
