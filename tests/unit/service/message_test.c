#include "base/random.h"
#include "service/message_json.h"
#include "tests/unit/service/fixture.h"
#include "tests/unit/service/sample.pb-c.h"

#include <math.h>

#define ZEROS_BEFORE_INNER                                                                                 \
    "\"small\":0,\"maxHp\":0,\"wide\":\"0\",\"wideUnsigned\":\"0\",\"rough\":0,\"fine\":0,\"flag\":false," \
    "\"mood\":\"MOOD_UNSPECIFIED\",\"text\":\"\",\"blob\":\"\","
#define EMPTY "{" ZEROS_BEFORE_INNER "\"numbers\":[],\"children\":[],\"counts\":{},\"labels\":{}}"

/* JSON in, through protobuf bytes, and JSON out; or the error. */
static void expect(const char *input, const char *part)
{
    region memory = {0};
    buffer out = {0};
    problem why;
    const ProtobufCMessage *message =
        message_from_json(&sample__descriptor, input, strlen(input), &memory, &why);
    if (message)
        message_to_json(message_copy(message, &memory), &out);
    else
        buffer_printf(&out, "!%s", why.text);
    ASSERT_CONTAINS(buffer_text(&out), part);
    buffer_free(&out);
    region_free(&memory);
}

START_TEST(zero_values_are_written_and_absent_messages_are_not)
{
    expect("{}", EMPTY);
    expect("{\"inner\":null,\"text\":null,\"byId\":null}", EMPTY);
    expect("{\"inner\":{}}", "\"inner\":" EMPTY);
    expect("{\"byId\":0}", "\"labels\":{},\"byId\":0}");
}
END_TEST

START_TEST(each_type_keeps_its_value)
{
    expect("{\"small\":-2147483648,\"max_hp\":\"4294967295\"}",
           "{\"small\":-2147483648,\"maxHp\":4294967295,");
    expect("{\"wide\":\"-9223372036854775808\"}", "\"wide\":\"-9223372036854775808\"");
    expect("{\"wideUnsigned\":\"18446744073709551615\"}", "\"wideUnsigned\":\"18446744073709551615\"");
    expect("{\"rough\":0.1,\"fine\":0.30000000000000004}", "\"rough\":0.1,\"fine\":0.30000000000000004,");
    expect("{\"rough\":\"-Infinity\",\"fine\":\"NaN\"}", "\"rough\":\"-Infinity\",\"fine\":\"NaN\"");
    expect("{\"numbers\":[1,-2.0,3e2]}", "\"numbers\":[1,-2,300]");
    expect("{\"mood\":\"very_calm\"}", "\"MOOD_VERY_CALM\"");
    expect("{\"mood\":2}", "\"MOOD_ANGRY\"");
    expect("{\"mood\":9}", "\"mood\":9,");
    expect("{\"text\":\"\\\"\\\\\\n\\u0001\\u00e9\\ud83d\\ude00\"}", "\"text\":\"\\\"\\\\\\n\\u0001é😀\"");
    expect("{\"blob\":\"-_8\"}", "\"blob\":\"+/8=\"");
    expect("{\"counts\":{\"a\":1},\"labels\":{\"-3\":\"x\"}}",
           "\"counts\":{\"a\":1},\"labels\":{\"-3\":\"x\"}");
}
END_TEST

START_TEST(errors_name_the_field_and_what_was_expected)
{
    expect("{\"maxHP\":1}", "!unknown field \"maxHP\"; did you mean \"maxHp\"?");
    expect("{\"inner\":{\"zzzzzzzz\":1}}", "!inner: unknown field \"zzzzzzzz\"; Sample has small, maxHp,");
    expect("{\"children\":[{},{\"small\":2147483648}]}",
           "!children[1].small: expected a whole number from -2147483648");
    expect("{\"maxHp\":-1}", "!maxHp: expected a whole number from 0 to 4294967295");
    expect("{\"maxHp\":1.5}", "!maxHp: expected a whole number");
    expect("{\"wideUnsigned\":\"18446744073709551616\"}", "!wideUnsigned: expected a whole number");
    expect("{\"rough\":1e39}", "!rough: expected a number");
    expect("{\"fine\":\"0x10\"}", "!fine: expected a number");
    expect("{\"flag\":1}", "!flag: expected true or false");
    expect("{\"mood\":\"sad\"}", "!mood: expected one of MOOD_UNSPECIFIED, MOOD_VERY_CALM, MOOD_ANGRY");
    expect("{\"blob\":\"*\"}", "!blob: expected base64");
    expect("{\"numbers\":1}", "!numbers: expected a list");
    expect("{\"labels\":{\"x\":\"y\"}}", "!labels.x: expected a whole number");
    expect("{\"byId\":1,\"byName\":\"a\"}", "!give only one of \"byId\" and \"byName\"");
    expect("{\"maxHp\":1,\"max_hp\":2}", "are the same field");
    expect("{\"small\":1,\"small\":2}", "duplicate");
    expect("{\"text\":\"a\\u0000\"}", "!not valid JSON");
    expect("[]", "!expected an object");
    expect("", "!not valid JSON at line 1");
}
END_TEST

START_TEST(a_newer_servers_answer_is_still_read)
{
    region memory = {0};
    json_t *value = json_loads("{\"novel\":1,\"mood\":\"MOOD_NOVEL\",\"small\":4}", 0, NULL);
    const Sample *sample = message_from_newer_json(&sample__descriptor, value, &memory, NULL);
    ck_assert_int_eq(sample->small, 4);
    json_decref(value);
    region_free(&memory);
}
END_TEST

START_TEST(nesting_is_limited_in_both_encodings)
{
    Sample chain[MESSAGE_DEPTH_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        sample__init(&chain[i]);
        chain[i].inner = i > 0 ? &chain[i - 1] : NULL;
    }
    region memory = {0};
    for (int over = 0; over <= 1; over++) {
        buffer bytes = {0}, text = {0};
        message_pack(&chain[MESSAGE_DEPTH_MAX - 1 + over].base, &bytes);
        message_to_json(&chain[MESSAGE_DEPTH_MAX - 1 + over].base, &text);
        ck_assert_int_eq(!message_unpack(&sample__descriptor, bytes.data, bytes.size, &memory, NULL), over);
        ck_assert_int_eq(!message_from_json(&sample__descriptor, text.data, text.size, &memory, NULL), over);
        buffer_free(&bytes);
        buffer_free(&text);
    }
    region_free(&memory);
}
END_TEST

START_TEST(bytes_that_are_not_text_are_refused)
{
    region memory = {0};
    problem why;
    ck_assert(message_unpack(&sample__descriptor, "\x4a\x02\xc3\xa9", 4, &memory, &why));
    ck_assert(!message_unpack(&sample__descriptor, "\x4a\x02\x61\x00", 4, &memory, &why));
    ck_assert(!message_unpack(&sample__descriptor, "\x4a\x01\xc3", 3, &memory, &why));
    ASSERT_CONTAINS(why.text, "Sample.text is not UTF-8");
    ck_assert(!message_unpack(&sample__descriptor, "\x4a\x05\x61", 3, &memory, &why));
    region_free(&memory);
}
END_TEST

static void *allocate_and_count(void *total, size_t size)
{
    *(size_t *)total += size;
    return malloc(size);
}

static void release(void *total UNUSED, void *block)
{
    free(block);
}

static size_t memory_to_unpack(const uint8_t *bytes, size_t size)
{
    size_t total = 0;
    ProtobufCAllocator counter = {allocate_and_count, release, &total};
    protobuf_c_message_free_unpacked(protobuf_c_message_unpack(&sample__descriptor, &counter, size, bytes),
                                     &counter);
    return total;
}

START_TEST(unpacking_may_take_1_mib_and_512_times_the_size)
{
    region memory = {0};
    buffer bytes = {0};
    /* Each repeat of the inner message has its lists copied again. */
    static const char REPEAT[] = "\x5a\x05\x6a\x00\x80\x01\x01";
    size_t fitting = 0, too_many = 4096;
    while (bytes.size < too_many * 7)
        buffer_append(&bytes, REPEAT, 7);
    while (too_many - fitting > 1) {
        size_t middle = (fitting + too_many) / 2;
        bool fits = memory_to_unpack(bytes.data, middle * 7) <= (1 << 20) + 512 * middle * 7;
        *(fits ? &fitting : &too_many) = middle;
    }
    ck_assert(message_unpack(&sample__descriptor, bytes.data, fitting * 7, &memory, NULL));
    ck_assert(!message_unpack(&sample__descriptor, bytes.data, too_many * 7, &memory, NULL));
    buffer_free(&bytes);
    region_free(&memory);
}
END_TEST

START_TEST(random_numbers_and_bytes_survive_the_round_trip)
{
    random_stream r;
    random_seed(&r, 1);
    region memory = {0};
    buffer text = {0};
    for (int i = 0; i < 3000; i++) {
        Sample sent = SAMPLE__INIT;
        uint8_t blob[9];
        random_fill(&r, blob, sizeof(blob));
        sent.blob = (ProtobufCBinaryData){random_below(&r, sizeof(blob)) + 1, blob};
        random_fill(&r, (uint8_t *)&sent.fine, sizeof(sent.fine));
        random_fill(&r, (uint8_t *)&sent.rough, sizeof(sent.rough));
        random_fill(&r, (uint8_t *)&sent.wide, sizeof(sent.wide));
        /* Whole numbers beyond 64 bits have to be written in a form that parsers take as real. */
        if (i < 40)
            sent.fine = ldexp(1, 40 + i);
        buffer_clear(&text);
        message_to_json(&sent.base, &text);
        problem why;
        const Sample *got = message_from_json(&sample__descriptor, text.data, text.size, &memory, &why);
        ck_assert_msg(got, "%s: %s", buffer_text(&text), why.text);
        ck_assert(got->fine == sent.fine || (isnan(got->fine) && isnan(sent.fine)));
        ck_assert(got->rough == sent.rough || (isnan(got->rough) && isnan(sent.rough)));
        ck_assert(got->wide == sent.wide && got->blob.len == sent.blob.len);
        ck_assert_mem_eq(got->blob.data, blob, sent.blob.len);
    }
    buffer_free(&text);
    region_free(&memory);
}
END_TEST

SUITE("message", zero_values_are_written_and_absent_messages_are_not, each_type_keeps_its_value,
      errors_name_the_field_and_what_was_expected, a_newer_servers_answer_is_still_read,
      nesting_is_limited_in_both_encodings, bytes_that_are_not_text_are_refused,
      unpacking_may_take_1_mib_and_512_times_the_size, random_numbers_and_bytes_survive_the_round_trip)
