#include "base/file.h"
#include "service/settings.h"
#include "tests/unit/service/fixture.h"

#include <stdlib.h>

typedef struct {
    int64_t tick_ms;
    const char *name, *key, *format;
    bool quiet;
    setting_list content;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, tick_ms, "test-ms", "600", 1, 1000, "Length"),
    SETTING_TEXT(options, name, "test-name", "NAME", NULL, "Name"),
    SETTING_SECRET(options, key, "test-key", "KEY", "Key"),
    SETTING_CHOICE(options, format, "test-format", "json|text", "text", "Format"),
    SETTING_SWITCH(options, quiet, "test-quiet", "Quiet"),
    SETTING_LIST(options, content, "test-content", "DIR", "Content"),
};

/* `part` is sought in the error, or in the values as JSON followed by the arguments. */
static void expect(const char *line, const char *part)
{
    region memory = {0};
    char *words[16], *rest = region_copy_text(&memory, line);
    size_t count = 0;
    while (*line && rest)
        words[count++] = strsep(&rest, " ");
    options o = {0};
    setting_group group = {SETTINGS, COUNT_OF(SETTINGS), &o};
    setting_list arguments = {0};
    problem why = {"help or version"};
    buffer seen = {0};
    if (settings_read(&group, 1, words, count, &arguments, &memory, &why) == SETTINGS_READ) {
        json_t *values = settings_to_json(&group, 1);
        char *text = json_dumps(values, JSON_COMPACT);
        buffer_printf(&seen, "%s key=%s", text, o.key ? o.key : "");
        for (size_t i = 0; i < arguments.count; i++)
            buffer_printf(&seen, " <%s>", arguments.items[i]);
        free(text);
        json_decref(values);
    } else {
        buffer_append_text(&seen, why.text);
    }
    ASSERT_CONTAINS(buffer_text(&seen), part);
    buffer_free(&seen);
    region_free(&memory);
}

START_TEST(a_flag_beats_a_variable_which_beats_the_default)
{
    setenv("TICKSTONE_TEST_MS", "", 1);
    expect("", "{\"test-ms\":600,\"test-name\":null,\"test-key\":null,\"test-format\":\"text\",\"test-"
               "quiet\":false,");
    setenv("TICKSTONE_TEST_MS", "50", 1);
    setenv("TICKSTONE_TEST_CONTENT", "a,,b", 1);
    expect("", "\"test-ms\":50");
    expect("", "[\"a\",\"b\"]");
    expect("--test-ms 7", "\"test-ms\":7,");
    expect("--test-content=c,d --test-content e --test-content f", "[\"c,d\",\"e\",\"f\"]");
    unsetenv("TICKSTONE_TEST_MS");
    unsetenv("TICKSTONE_TEST_CONTENT");
}
END_TEST

START_TEST(variables_may_have_stray_spaces_and_capitals)
{
    static const char *const VARIABLES[][3] = {
        {"TICKSTONE_TEST_MS", "50\r", "\"test-ms\":50,"},
        {"TICKSTONE_TEST_MS", " \r", "\"test-ms\":600,"},
        {"TICKSTONE_TEST_NAME", " Old Tom \r", "\"test-name\":\"Old Tom\","},
        {"TICKSTONE_TEST_QUIET", "True", "\"test-quiet\":true,"},
        {"TICKSTONE_TEST_FORMAT", "JSON", "\"test-format\":\"json\","},
        {"TICKSTONE_TEST_CONTENT", "a, b ,\r", "[\"a\",\"b\"]"},
    };
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
        setenv(VARIABLES[i][0], VARIABLES[i][1], 1);
        expect("", VARIABLES[i][2]);
        unsetenv(VARIABLES[i][0]);
    }
}
END_TEST

START_TEST(arguments_mix_with_flags)
{
    expect("ada --test-quiet -3 - -- --test-ms", " <ada> <-3> <-> <--test-ms>");
    expect("--test-quiet=no", "\"test-quiet\":false");
    expect("x --help", "help or version");
}
END_TEST

START_TEST(wrong_values_are_explained)
{
    expect("--test-ms=1000", "\"test-ms\":1000");
    expect("--test-ms=1001", "--test-ms must be a whole number from 1 to 1000, not \"1001\"");
    expect("--test-ms 0", "from 1 to 1000");
    expect("--test-name --test-quiet", "--test-name needs a value (NAME)");
    expect("--test-format=tex", "must be one of json|text");
    expect("--test-nmae=x", "did you mean --test-name?");
    setenv("TICKSTONE_TEST_QUIET", "maybe", 1);
    expect("", "TICKSTONE_TEST_QUIET must be true or false");
    unsetenv("TICKSTONE_TEST_QUIET");
}
END_TEST

START_TEST(a_secret_is_never_shown_and_can_come_from_a_file)
{
    expect("--test-key=hunter2", "\"test-key\":\"(set)\"");
    char folder[PATH_MAX], path[PATH_MAX + 8];
    folder_make(folder);
    snprintf(path, sizeof(path), "%s/key", folder);
    setenv("TICKSTONE_TEST_KEY_FILE", path, 1);
    expect("", "TICKSTONE_TEST_KEY_FILE: ");
    ck_assert(file_replace(path, "hunter2\n", 8, 0600, NULL));
    expect("x", "key=hunter2 <x>");
    ck_assert(file_replace(path, "\xEF\xBB\xBFsun\r\n", 8, 0600, NULL));
    expect("x", "key=sun <x>");
    ck_assert(file_replace(path, "\xFF\xFEs\0u\0n\0", 8, 0600, NULL));
    expect("x", "save it as UTF-8");
    char padded[16384 + 2];
    snprintf(padded, sizeof(padded), "%-16385s", "hunter3");
    for (size_t over = 0; over <= 1; over++) {
        ck_assert(file_replace(path, padded, 16384 + over, 0600, NULL));
        expect("x", over ? "TICKSTONE_TEST_KEY_FILE: " : "key=hunter3 <x>");
        ck_assert(file_replace(path, "\xEF\xBB\xBFsun\r\n", 8, 0600, NULL));
        expect("x", "key=sun <x>");
        ck_assert(file_replace(path, "\xFF\xFEs\0u\0n\0", 8, 0600, NULL));
        expect("x", "save it as UTF-8");
    }
    unsetenv("TICKSTONE_TEST_KEY_FILE");
    folder_remove(folder);
}
END_TEST

SUITE("settings", a_flag_beats_a_variable_which_beats_the_default,
      variables_may_have_stray_spaces_and_capitals, arguments_mix_with_flags, wrong_values_are_explained,
      a_secret_is_never_shown_and_can_come_from_a_file)
