#include "protocol/commands.h"
#include "service/message_json.h"
#include "tests/unit/protocol/expect.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

static const char *const EXAMPLES[COMMAND_KIND_LIMIT] = {
    [COMMAND_MOVE] = "{'move': {'x': -3, 'z': 4}}",
    "{'attack': {'target': 9}}",
    "{'stop': {}}",
    "{'eat': {'item': 'lobster'}}",
    "{'equip': {'item': 'shortbow'}}",
    "{'unequip': {'slot': 'WORN_SLOT_ARROWS'}}",
    "{'drop': {'item': 'coins', 'quantity': 5}}",
    "{'pickUp': {'target': 9}}",
    "{'loot': {'target': 9, 'item': 'coins', 'quantity': 5}}",
    "{'chat': {'text': 'hello'}}",
    "{'setStyle': {'style': 'STYLE_LONGRANGE'}}",
    "{'setAutocast': {'spell': 'wind_strike', 'defensive': true}}",
    "{'setPrayer': {'prayer': 'thick_skin', 'on': true}}",
    "{'setRun': {'on': true}}",
    "{'setAutoRetaliate': {'on': true}}",
    "{'bury': {'item': 'bones'}}",
    "{'swapSlots': {'first': 1, 'second': 2}}",
    "{'interact': {'target': 9, 'option': 'store'}}",
    "{'choose': {'response': 2}}",
    "{'closeSession': {}}",
    "{'deposit': {'item': 'coins', 'quantity': 5}}",
    "{'withdraw': {'item': 'coins', 'quantity': 5}}",
    "{'buy': {'item': 'shrimp', 'quantity': 5}}",
    "{'sell': {'item': 'shrimp', 'quantity': 5}}",
    "{'claim': {}}",
    "{'logout': {}}",
    "{'joinQueue': {'role': 'mage', 'kitSet': 'novice', 'model': 'm'}}",
    "{'leaveQueue': {}}",
    "{'challenge': {'target': 9, 'name': 'bob'}}",
    "{'setDuelRules': {'rules': {'noFood': true, 'bannedSlots': ['WORN_SLOT_RING']}}}",
    "{'setStake': {'items': [{'item': 'coins', 'quantity': 2147483647}]}}",
    "{'acceptDuel': {'revision': 3}}",
    "{'declineDuel': {}}",
    "{'setNonce': {'nonce': 'abc'}}",
    "{'forfeit': {}}",
    "{'setPlan':{'plan':{'approach':'outlast','style':'rapid','prayer':'none','eatBelowPercent':30}}}",
    "{'drink': {'item': 'shrimp'}}",
    "{'cast': {'spell': 'ice_barrage', 'target': 9}}",
    "{'setSpecial': {'on': true}}",
    [COMMAND_TRADE] = "{'trade': {'target': 9, 'name': 'bob'}}",
    "{'setOffer': {'items': [{'item': 'coins', 'quantity': 5}]}}",
    "{'acceptTrade': {'revision': 3}}",
    "{'declineTrade': {}}",
};

static refusal read_example(const char *json, command *out, region *memory, problem *why)
{
    return command_from_message(scene_content(), message_of(&pb__command__descriptor, json, memory), memory,
                                out, why);
}

START_TEST(every_kind_goes_there_and_back_under_its_name)
{
    region memory = {0};
    for (uint32_t kind = 0; kind < COMMAND_KIND_LIMIT; kind++) {
        bool in_schema =
            protobuf_c_message_descriptor_get_field(&pb__command__descriptor, kind) && kind > COMMAND_HELLO;
        ck_assert_msg(command_exists(kind) == in_schema, "the table and the schema differ at %u", kind);
        if (!in_schema)
            continue;
        ck_assert_msg(EXAMPLES[kind], "%s has no example", command_name(kind));
        command c;
        ck_assert_refusal(read_example(EXAMPLES[kind], &c, &memory, NULL), ACCEPTED);
        ck_assert_int_eq(c.kind, kind);
        ck_assert(strncmp(EXAMPLES[kind] + 2, command_name(kind), strlen(command_name(kind))) == 0);
        expect_message(&command_to_message(scene_content(), &c, &memory)->base, EXAMPLES[kind]);
    }
    region_free(&memory);
}
END_TEST

START_TEST(values_become_the_games_own)
{
    region memory = {0};
    command c;
    read_example("{'move': {'x': -2147483648, 'z': 7}}", &c, &memory, NULL);
    ck_assert_tile(c.to, ((tile){-TILE_LIMIT, 7}));
    read_example(EXAMPLES[COMMAND_UNEQUIP], &c, &memory, NULL);
    ck_assert_int_eq(c.slot, SLOT_ARROWS);
    read_example(EXAMPLES[COMMAND_SET_STYLE], &c, &memory, NULL);
    ck_assert_int_eq(c.style, STYLE_LONGRANGE);
    read_example("{'setStyle': {}}", &c, &memory, NULL);
    ck_assert_int_eq(c.style, STYLE_COUNT);
    read_example("{'interact': {'option': 'rob'}}", &c, &memory, NULL);
    ck_assert_int_eq(c.option, OPTION_COUNT);
    read_example("{'setPlan': {}}", &c, &memory, NULL);
    ck_assert(!c.on);
    region_free(&memory);
}
END_TEST

START_TEST(what_cannot_be_asked_is_refused_with_its_cause)
{
    static const struct {
        const char *json;
        refusal outcome;
        const char *says;
    } cases[] = {
        {"{'eat': {'item': 'lobstre'}}", REFUSAL_UNKNOWN_ITEM, "\"lobster\""},
        {"{'eat': {'item': 'zzzzzzzzzzzz'}}", REFUSAL_UNKNOWN_ITEM, "no item"},
        {"{'setAutocast': {'spell': 'wind_strik'}}", REFUSAL_UNKNOWN_SPELL, "\"wind_strike\""},
        {"{'setPrayer': {'prayer': 'thickskin'}}", REFUSAL_UNKNOWN_PRAYER, "\"thick_skin\""},
        {"{'setStake': {'items': [{'item': 'coins', 'quantity': 2147483648}]}}", REFUSAL_BAD_COMMAND,
         "that many"},
        {"{'hello': {}}", REFUSAL_BAD_COMMAND, "first message"},
        {"{'watch': {}}", REFUSAL_BAD_COMMAND, "spectator"},
        {"{'id': 1}", REFUSAL_BAD_COMMAND, "no action"},
    };
    region memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        command c;
        problem why;
        ck_assert_refusal(read_example(cases[i].json, &c, &memory, &why), cases[i].outcome);
        ck_assert_msg(strstr(why.text, cases[i].says), "%s", why.text);
    }
    region_free(&memory);
}
END_TEST

SUITE("commands", every_kind_goes_there_and_back_under_its_name, values_become_the_games_own,
      what_cannot_be_asked_is_refused_with_its_cause)
