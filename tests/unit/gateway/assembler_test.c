#include "base/random.h"
#include "service/message_json.h"
#include "services/gateway/http/featured.h"
#include "services/gateway/upstream/assembler.h"
#include "tests/unit/support/suite.h"

#include <stdlib.h>

static ProtobufCBinaryData packed_update(const char *json, region *memory)
{
    problem why = {0};
    const ProtobufCMessage *update =
        message_from_json(&pb__update__descriptor, json, strlen(json), memory, &why);
    ck_assert_msg(update, "%s", why.text);
    uint8_t *bytes = region_new(memory, protobuf_c_message_get_packed_size(update) + 1, 1);
    return (ProtobufCBinaryData){.len = protobuf_c_message_pack(update, bytes), .data = bytes};
}

static const char *const CHUNKS[] = {
    "{}",
    "{\"entities\":[{\"id\":1,\"name\":\"a \\\"b\\\"\",\"x\":-4},{\"id\":2,\"gear\":[\"bow\"]}]}",
    "{\"removed\":[0,7,4294967295],\"events\":[{\"tick\":3,\"chat\":{\"text\":\"<hi>\"}}]}",
    "{\"entities\":[{\"id\":9}],\"removed\":[3],\"zones\":[{\"x\":8,\"flags\":\"AAEC\"}]}",
    "{\"duels\":[{\"id\":5,\"phase\":\"fighting\"}]}",
};
static const char *const OWN_PARTS[] = {
    "{}",
    "{\"self\":{\"id\":1,\"inventory\":[{\"item\":\"shrimp\"}]},\"snapshot\":true,\"rolledBackTo\":6}",
    "{\"entities\":[{\"id\":4}],\"results\":[{\"id\":2,\"ok\":true}],\"duel\":{\"id\":5},\"tick\":99}",
    "{\"error\":{\"code\":\"kicked\",\"message\":\"bye\"}}",
};

START_TEST(joined_json_is_the_json_of_the_joined_bytes)
{
    region memory = {0};
    ProtobufCBinaryData chunks[COUNT_OF(CHUNKS)];
    Bus__Frame frame = BUS__FRAME__INIT;
    frame.chunks = chunks;
    frame.n_chunks = COUNT_OF(CHUNKS);
    assembler *a = assembler_new();
    random_stream dice;
    random_seed(&dice, 1);
    for (uint32_t round = 0; round < 400; round++) {
        if (round % 20 == 0) {
            for (size_t i = 0; i < COUNT_OF(CHUNKS); i++)
                chunks[i] = packed_update(CHUNKS[random_below(&dice, COUNT_OF(CHUNKS))], &memory);
            frame.header = packed_update(
                region_printf(&memory, "{\"world\":1,\"tick\":%u,\"startedAtMs\":1798000000123.25}", round),
                &memory);
            ck_assert(assembler_begin(a, &frame));
        }
        uint32_t wanted[6];
        Bus__Delivery delivery = BUS__DELIVERY__INIT;
        delivery.chunks = wanted;
        delivery.n_chunks = random_below(&dice, COUNT_OF(wanted) + 1);
        for (size_t i = 0; i < delivery.n_chunks; i++)
            wanted[i] = random_below(&dice, COUNT_OF(CHUNKS));
        delivery.own = packed_update(OWN_PARTS[random_below(&dice, COUNT_OF(OWN_PARTS))], &memory);

        buffer bytes = {0}, joined = {0}, expected = {0};
        assembler_write_bytes(a, &delivery, &bytes);
        json_style style = random_below(&dice, JSON_STYLE_COUNT);
        (style == JSON_STYLE_FULL ? message_to_json : message_to_sparse_json)(
            message_unpack(&pb__update__descriptor, bytes.data, bytes.size, &memory, NULL), &expected);
        ck_assert(assembler_write_json(a, &delivery, style, &joined));
        ck_assert_str_eq(buffer_text(&joined), buffer_text(&expected));
        buffer_free(&bytes);
        buffer_free(&joined);
        buffer_free(&expected);
    }
    assembler_free(a);
    region_free(&memory);
}
END_TEST

START_TEST(a_json_change_names_the_fields_that_it_clears)
{
    region memory = {0};
    Bus__Frame frame = BUS__FRAME__INIT;
    Bus__Delivery delivery = BUS__DELIVERY__INIT;
    delivery.own =
        packed_update("{\"entities\":[{\"id\":1,\"cleared\":[10,11,14,16,23,40,999]},{\"id\":2,\"x\":3}],"
                      "\"selfChange\":{\"cleared\":[14]}}",
                      &memory);
    assembler *a = assembler_new();
    buffer out = {0};
    ck_assert(assembler_begin(a, &frame) && assembler_write_json(a, &delivery, JSON_STYLE_SPARSE, &out));
    ck_assert_str_eq(
        buffer_text(&out),
        "{\"entities\":[{\"id\":1,\"cleared\":[10,11,14,16,23,40,999],\"emote\":\"EMOTE_UNSPECIFIED\","
        "\"target\":0,\"gear\":[],\"dead\":false,\"owner\":\"\",\"leadsTo\":null},{\"id\":2,\"x\":3}],"
        "\"selfChange\":{\"cleared\":[14],\"target\":null}}");

    buffer_clear(&out);
    delivery.own = packed_update("{\"entities\":[{\"id\":1}],\"self\":{\"id\":1}}", &memory);
    ck_assert(assembler_write_json(a, &delivery, JSON_STYLE_FULL, &out));
    ck_assert(!strstr(buffer_text(&out), "cleared") && !strstr(buffer_text(&out), "splices") &&
              !strstr(buffer_text(&out), "emotes"));
    buffer_free(&out);
    assembler_free(a);
    region_free(&memory);
}
END_TEST

START_TEST(a_bad_frame_is_refused)
{
    ProtobufCBinaryData chunk = {.len = 2, .data = (uint8_t *)"\x32\x7f"};
    uint32_t index = 1;
    Bus__Delivery delivery = BUS__DELIVERY__INIT, *deliveries = &delivery;
    delivery.chunks = &index;
    delivery.n_chunks = 1;
    Bus__Frame frame = BUS__FRAME__INIT;
    frame.chunks = &chunk;
    frame.n_chunks = 1;
    frame.deliveries = &deliveries;
    frame.n_deliveries = 1;
    assembler *a = assembler_new();
    ck_assert(!assembler_begin(a, &frame));
    index = 0;
    ck_assert(assembler_begin(a, &frame));
    buffer out = {0};
    ck_assert(!assembler_write_json(a, &delivery, JSON_STYLE_FULL, &out));
    ck_assert_uint_eq(out.size, 0);
    assembler_free(a);
}
END_TEST

static json_t *advance(featured *view, const char *json)
{
    region memory = {0};
    buffer text = {0};
    featured_advance(view, message_from_json(&pb__update__descriptor, json, strlen(json), &memory, NULL),
                     &text);
    json_t *state = json_loads(buffer_text(&text), 0, NULL);
    buffer_free(&text);
    region_free(&memory);
    return state;
}

#define DUEL "\"duel\":{\"id\":3,\"fighters\":[{\"id\":1},{\"id\":2}]}"

START_TEST(each_streamed_state_has_both_fighters_and_only_their_events)
{
    featured view = {0};
    json_decref(advance(&view, "{\"snapshot\":true,\"entities\":[{\"id\":1,\"kind\":\"player\",\"x\":5},"
                               "{\"id\":2,\"kind\":\"player\"},{\"id\":8,\"kind\":\"player\"}]}"));
    json_t *state =
        advance(&view, "{" DUEL ",\"entities\":[{\"id\":2,\"kind\":\"player\",\"x\":7}],\"events\":["
                       "{\"chat\":{\"entityId\":8}},{\"attack\":{\"attackerId\":2}},"
                       "{\"duel\":{\"id\":1}},{\"duel\":{\"id\":3}}]}");
    int first_x, second_x, attacker, duel;
    ck_assert_int_eq(json_unpack(state, "{s:[{s:i},{s:i}!], s:[{s:{s:i}},{s:{s:i}}!]}", "entities", "x",
                                 &first_x, "x", &second_x, "events", "attack", "attackerId", &attacker,
                                 "duel", "id", &duel),
                     0);
    ck_assert(first_x == 5 && second_x == 7 && attacker == 2 && duel == 3);
    json_decref(state);
    state = advance(&view, "{" DUEL ",\"snapshot\":true}");
    ck_assert_uint_eq(json_array_size(json_object_get(state, "entities")), 0);
    json_decref(state);
    featured_free(&view);
}
END_TEST

SUITE("assembler", joined_json_is_the_json_of_the_joined_bytes, a_json_change_names_the_fields_that_it_clears,
      a_bad_frame_is_refused, each_streamed_state_has_both_fighters_and_only_their_events)
