#include "protocol/wire.h"
#include "tests/unit/protocol/expect.h"
#include "tests/unit/support/suite.h"
#include "tickstone/v1/update.pb-c.h"

#include <stdlib.h>

START_TEST(protobuf_c_reads_each_type_at_its_extremes)
{
    buffer out = {0};
    wire_uint(&out, 3, UINT32_MAX);
    wire_uint(&out, 4, 0);
    wire_double(&out, 19, -1.5);
    size_t entity = wire_open(&out, 6);
    wire_sint(&out, 4, INT32_MIN);
    wire_sint(&out, 5, INT32_MAX);
    wire_text(&out, 3, "é");
    wire_text(&out, 6, NULL);
    wire_close(&out, entity);
    size_t list = wire_open(&out, 7);
    wire_varint(&out, 0);
    wire_varint(&out, 300);
    wire_close(&out, list);
    expect_bytes(&pb__update__descriptor, &out,
                 "{'tick': 4294967295, 'startedAtMs': -1.5, 'removed': [0, 300],"
                 " 'entities': [{'name': 'é', 'x': -2147483648, 'z': 2147483647}]}");
}
END_TEST

START_TEST(nested_messages_of_any_length_read_back)
{
    static const size_t sizes[] = {0, 1, 125, 126, 127, 128, 16380, 16381, 16384, 3 << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint8_t *text = memory_new(sizes[i] + 1, 1);
        for (size_t j = 0; j < sizes[i]; j++)
            text[j] = (uint8_t)(j * 7);
        buffer out = {0};
        size_t mark = wire_open(&out, 1000);
        wire_bytes_always(&out, 2, text, sizes[i]);
        wire_close(&out, mark);
        wire_uint(&out, 1, UINT64_MAX);

        wire_field outer;
        wire_field inner;
        wire_reader reader = wire_read(out.data, out.size);
        ck_assert(wire_next(&reader, &outer) && outer.number == 1000);
        wire_reader nested = wire_read(outer.bytes, outer.size);
        ck_assert(wire_next(&nested, &inner) && inner.size == sizes[i] &&
                  memcmp(inner.bytes, text, inner.size) == 0);
        ck_assert(wire_next(&reader, &outer) && outer.value == UINT64_MAX);
        ck_assert(!wire_next(&reader, &outer) && !reader.malformed);
        buffer_free(&out);
        free(text);
    }
    ck_assert(wire_varint_size(127) == 1 && wire_varint_size(128) == 2 && wire_varint_size(UINT64_MAX) == 10);
    ck_assert(wire_to_sint(1) == -1 && wire_to_sint(UINT32_MAX) == INT32_MIN);
}
END_TEST

START_TEST(the_reader_refuses_malformed_bytes)
{
    static const char *const cases[] = {
        "\x08",
        "\x08\x80",
        "\x0a\x05"
        "abcd",
        "\x09"
        "1234567",
        "\x0d"
        "123",
        "\x0b",
        "\x01\x01",
        "\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
        "\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wire_reader reader = wire_read(cases[i], strlen(cases[i]));
        wire_field field;
        ck_assert_msg(!wire_next(&reader, &field) && reader.malformed, "case %zu", i);
    }
}
END_TEST

SUITE("wire", protobuf_c_reads_each_type_at_its_extremes, nested_messages_of_any_length_read_back,
      the_reader_refuses_malformed_bytes)
