#include "base/text.h"
#include "tests/unit/support/suite.h"

#include <string.h>

static void assert_killer_name(const char *raw, const char *expected)
{
    char name[KILLER_NAME_BYTES];
    text_clean_killer_name(name, raw);
    ck_assert_str_eq(name, expected);
}

START_TEST(a_killer_name_loses_markup_and_invisible_characters)
{
    assert_killer_name("Goblin", "Goblin");
    assert_killer_name("<script>alert(1)</script>", "scriptalert(1)/script");
    assert_killer_name("\xEF\xBC\x9C"
                       "b\xEF\xBC\x9E",
                       "b"); /* full-width angle brackets */
    assert_killer_name(" Go\u200Bb\u200Fl\tin\u2028 ", "Goblin");
    assert_killer_name("\uFB01re", "fire");
}
END_TEST

START_TEST(a_killer_name_with_nothing_left_is_unknown)
{
    assert_killer_name(NULL, "unknown");
    assert_killer_name("<>&\"'", "unknown");
    assert_killer_name("\xFF\xFE", "unknown");
}
END_TEST

START_TEST(a_killer_name_is_cut_at_64_characters_not_bytes)
{
    char raw[201] = "";
    for (size_t i = 0; i < 200; i++)
        raw[i] = "\u00E9"[i % 2];
    char name[KILLER_NAME_BYTES];
    text_clean_killer_name(name, raw);
    ck_assert_uint_eq(text_count_characters(name), 64);
    ck_assert_uint_eq(strlen(name), 128);
}
END_TEST

START_TEST(account_names_are_short_plain_ascii)
{
    ck_assert(text_check_account_name("Ada the_2nd-of-20-ch", NULL));
    const char *refused[] = {"", " ada", "ada ", "Ada the_2nd-of-21-chr", "G\u043Eblin", "a<b"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        ck_assert_msg(!text_check_account_name(refused[i], NULL), "accepted '%s'", refused[i]);
}
END_TEST

START_TEST(a_copy_is_always_valid_utf8)
{
    char out[4];
    text_copy(out, sizeof out, "ab\u00E9");
    ck_assert_str_eq(out, "ab");
    text_copy(out, sizeof out, "a\xFFz");
    ck_assert_str_eq(out, "a?z");
}
END_TEST

START_TEST(only_whole_numbers_in_range_are_read)
{
    int64_t value = 0;
    ck_assert(text_to_integer("-12", -12, 5, &value));
    ck_assert_int_eq(value, -12);
    const char *refused[] = {"", "6", "-13", "1x", " 1", "1.0", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        ck_assert_msg(!text_to_integer(refused[i], -12, 5, &value), "accepted '%s'", refused[i]);
}
END_TEST

START_TEST(the_nearest_name_is_suggested_only_when_it_is_near)
{
    text_suggestion near = {.wanted = "lobstre"};
    text_suggestion far = {.wanted = "anvil"};
    const char *names[] = {"lobster_pot", "lobster", "shrimp"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_suggest(&near, names[i]);
        text_suggest(&far, names[i]);
    }
    ck_assert_str_eq(near.best, "lobster");
    ck_assert_ptr_null(far.best);
}
END_TEST

PRINTF_LIKE(1, 2) static const char *formatted(const char *format, ...)
{
    static char text[6];
    TEXT_FORMAT_ARGUMENTS(text, format);
    return text;
}

START_TEST(formatting_cuts_between_characters_and_may_read_its_own_output)
{
    ck_assert_str_eq(formatted("abcd%s", "\U0001F600"), "abcd");
    ck_assert_str_eq(formatted("%d%s", 1, formatted("\u00E9\xFF")), "1\u00E9?");
}
END_TEST

SUITE("text", formatting_cuts_between_characters_and_may_read_its_own_output,
      a_killer_name_loses_markup_and_invisible_characters, a_killer_name_with_nothing_left_is_unknown,
      a_killer_name_is_cut_at_64_characters_not_bytes, account_names_are_short_plain_ascii,
      a_copy_is_always_valid_utf8, only_whole_numbers_in_range_are_read,
      the_nearest_name_is_suggested_only_when_it_is_near)
