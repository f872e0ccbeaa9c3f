/* The replays that each engine recorded, which every later version must verify. See docs/compatibility.md. */
#include "protocol/wire.h"
#include "replay/replay.h"
#include "service/message_json.h"
#include "tests/unit/recorded/fixture.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

static const char *path_of(uint32_t engine, region *memory)
{
    return region_printf(memory, "tests/recorded/engine-%u.replays.zst", engine);
}

static uint32_t visit_replays(uint32_t engine, void (*visit)(const Pb__Replay *, void *), void *context)
{
    region memory = {0};
    buffer all = {0};
    fixture_read(path_of(engine, &memory), &all);
    uint32_t count = 0;
    wire_reader reader = wire_read(all.data, all.size);
    for (wire_field field; wire_next(&reader, &field); count++) {
        problem why;
        region_reset(&memory);
        const Pb__Replay *replay = replay_read(field.bytes, field.size, &memory, &why);
        ck_assert_msg(replay, "%s", why.text);
        ck_assert_uint_eq(replay->engine_version, engine);
        visit(replay, context);
    }
    buffer_free(&all);
    region_free(&memory);
    return count;
}

static void verify(const Pb__Replay *replay, void *context)
{
    uint32_t *number = context;
    problem why;
    if (replay_verify(replay, NULL, &why) != REPLAY_VERIFIED)
        ck_abort_msg("replay %u of engine %u: %s", *number, replay->engine_version, why.text);
    ++*number;
}

START_TEST(the_replays_of_every_engine_verify)
{
    for (uint32_t engine = 1; engine <= FIGHT_ENGINE_VERSION; engine++)
        ck_assert_uint_ge(visit_replays(engine, verify, &(uint32_t){0}), 300);
}
END_TEST

/* Strikes off each wanted text that the replay's JSON has. */
static void strike_off(const Pb__Replay *replay, void *context)
{
    Pb__Replay played = *replay;
    played.content = "";
    buffer json = {0};
    message_to_json(&played.base, &json);
    for (const char **wanted = context; *wanted; wanted++)
        if (strstr(buffer_text(&json), *wanted))
            *wanted = "";
    buffer_free(&json);
}

/* Each of the words, between the two texts. */
typedef struct {
    const char *before, *after, *words;
} text_group;

static void assert_covered(uint32_t engine, const text_group *groups, size_t count)
{
    region memory = {0};
    VECTOR(const char *) wanted = {0};
    for (size_t i = 0; i < count; i++) {
        char *rest = region_copy_text(&memory, groups[i].words);
        while (rest)
            *vector_push(&wanted) =
                region_printf(&memory, "%s%s%s", groups[i].before, strsep(&rest, " "), groups[i].after);
    }
    vector_push(&wanted);
    visit_replays(engine, strike_off, (void *)wanted.items);
    for (const char **text = wanted.items; *text; text++)
        ck_assert_msg(!**text, "no replay has %s", *text);
    vector_free(&wanted);
    region_free(&memory);
}

START_TEST(the_first_engines_replays_cover_every_kit_style_prayer_rule_and_ending)
{
    static const text_group GROUPS[] = {
        {"\"kit\":\"", "\"", "longsword scimitar two_hander melee ranged mage"},
        {"\"kitSet\":\"", "\"", "novice veteran"},
        {"\"setStyle\":{\"style\":\"STYLE_", "\"",
         "ACCURATE AGGRESSIVE DEFENSIVE CONTROLLED RAPID LONGRANGE AUTOCAST"},
        {"\"prayer\":\"", "\",\"on\":true",
         "thick_skin burst_of_strength clarity_of_thought sharp_eye mystic_will rock_skin "
         "superhuman_strength "
         "improved_reflexes hawk_eye mystic_lore protect_item"},
        {"\"spellId\":\"", "\"",
         "wind_strike water_strike earth_strike fire_strike wind_bolt water_bolt earth_bolt fire_bolt"},
        {"\"", "\":true",
         "noMelee noRanged noMagic noPrayer noFood noMovement noForfeit abandoned defensive"},
        {"\"WORN_SLOT_", "\"]", "WEAPON SHIELD HELMET BODY LEGS BOOTS GLOVES CAPE AMULET RING ARROWS"},
        {"\"reason\":\"", "\"", "kill double_kill forfeit disconnect time_limit"},
        {"\"winner\":\"\",\"reason\":\"", "\"", "forfeit disconnect time_limit"},
        {"\"", "\":{",
         "move attack stop eat equip unequip chat setAutocast setRun setAutoRetaliate swapSlots forfeit"},
    };
    assert_covered(1, GROUPS, COUNT_OF(GROUPS));
}
END_TEST

START_TEST(the_second_engines_replays_cover_every_effect)
{
    static const text_group GROUPS[] = {
        {"\"kitSet\":\"", "\"", "novice veteran pvp"},
        {"\"type\":\"", "\",\"sourceId",
         "boost drain restore heal freeze poison venom cure reflect protect unprotect"},
        {"\"type\":\"", "\",\"ticksLeft", "freeze_immunity poison_immunity"},
        {"\"effect\":\"", "\"", "poison venom reflect"},
        {"\"contentId\":\"", "\"", "smite redemption vengeance ice_barrage blood_barrage saradomin_brew_4"},
        {"\"hits\":", ",", "2 4"},
        {"\"", "\":true", "special onProtection hiddenRolls"},
        {"\"", "\":{", "drink cast setSpecial drank spellCast effectEnded"},
    };
    assert_covered(2, GROUPS, COUNT_OF(GROUPS));
}
END_TEST

START_TEST(record_the_newest_engines_replays)
{
    region memory = {0};
    buffer all = {0};
    fixture_record_duels(&all);
    fixture_write(path_of(FIGHT_ENGINE_VERSION, &memory), &all);
    buffer_free(&all);
    region_free(&memory);
}
END_TEST

START_TEST(the_first_engine_gains_no_command)
{
    buffer names = {0};
    for (uint32_t kind = 0; kind < COMMAND_KIND_LIMIT; kind++)
        if (command_exists(kind) && command_has(kind, IN_FIGHT) && !command_has(kind, ~(FROM_ENGINE(2) - 1)))
            buffer_printf(&names, "%s ", command_name(kind));
    ck_assert_str_eq(buffer_text(&names),
                     "move attack stop eat equip unequip chat setStyle setAutocast setPrayer "
                     "setRun setAutoRetaliate swapSlots forfeit ");
    buffer_free(&names);
}
END_TEST

SUITE("recorded replays", the_replays_of_every_engine_verify, the_first_engine_gains_no_command,
      the_first_engines_replays_cover_every_kit_style_prayer_rule_and_ending,
      the_second_engines_replays_cover_every_effect)
SUITE_IF(getenv("TICKSTONE_TEST_RECORD"), register_recorder, "record", record_the_newest_engines_replays)
