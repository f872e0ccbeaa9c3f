#include "tests/unit/protocol/expect.h"

#include "service/message_json.h"

#include <check.h>

void *message_of(const ProtobufCMessageDescriptor *type, const char *json, region *memory)
{
    char *text = region_copy_text(memory, json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    problem why;
    void *message = message_from_json(type, text, strlen(text), memory, &why);
    ck_assert_msg(message, "%s: %s", json, why.text);
    return message;
}

void expect_message(const ProtobufCMessage *actual, const char *json)
{
    region memory = {0};
    buffer got = {0};
    buffer wanted = {0};
    message_pack(actual, &got);
    message_pack(message_of(actual->descriptor, json, &memory), &wanted);
    if (got.size != wanted.size || (got.size && memcmp(got.data, wanted.data, got.size) != 0)) {
        buffer_clear(&got);
        message_to_json(actual, &got);
        ck_abort_msg("wanted %s\ngot %s", json, buffer_text(&got));
    }
    buffer_free(&got);
    buffer_free(&wanted);
    region_free(&memory);
}

void expect_bytes(const ProtobufCMessageDescriptor *type, buffer *bytes, const char *json)
{
    region memory = {0};
    problem why;
    const ProtobufCMessage *actual = message_unpack(type, bytes->data, bytes->size, &memory, &why);
    ck_assert_msg(actual, "%s", why.text);
    expect_message(actual, json);
    buffer_free(bytes);
    region_free(&memory);
}
