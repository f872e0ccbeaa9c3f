#include "content/document.h"

#include "tests/unit/content/workshop.h"

static problem why;

static void assert_reads_as(const void *bytes, size_t size, document_format format, const char *json)
{
    json_t *found = document_parse(bytes, size, format, &why);
    json_t *wanted = json_loads(json, 0, NULL);
    ck_assert_msg(found, "%s", why.text);
    ck_assert_msg(json_equal(found, wanted), "not read as %s", json);
    json_decref(found);
    json_decref(wanted);
}

static const char *refusal_of(const void *bytes, size_t size, document_format format)
{
    ck_assert_ptr_null(document_parse(bytes, size, format, &why));
    return why.text;
}

#define READS(text, format, json) assert_reads_as(text, sizeof(text) - 1, format, json)
#define REFUSED(text, format, cause) assert_has(refusal_of(text, sizeof(text) - 1, format), cause)

static bool is_read(buffer *text, document_format format)
{
    json_t *root = document_parse(text->data, text->size, format, &why);
    json_decref(root);
    return root != NULL;
}

START_TEST(every_usual_encoding_gives_the_same_tree)
{
    for (document_format format = DOCUMENT_JSON; format <= DOCUMENT_YAML; format++) {
        const char *wanted = "[\"\\u00e9\\ud83d\\ude00\"]";
        READS("\xef\xbb\xbf[\r\n\"\xc3\xa9\xf0\x9f\x98\x80\"\r\n]\r\n", format, wanted);
        READS("\xff\xfe[\0\"\0\xe9\0\x3d\xd8\x00\xde\"\0]\0", format, wanted);
        READS("[\0\"\0\xe9\0\x3d\xd8\x00\xde\"\0]\0", format, wanted);
        READS("\xfe\xff\0[\0\"\0\xe9\xd8\x3d\xde\x00\0\"\0]", format, wanted);
        REFUSED("[\n\"caf\xe9\"]", format, "line 2: byte 0xe9 is not text; save the file as UTF-8");
        REFUSED("\xff\xfe[\0\x3d\xd8]\0", format, "half a character at byte 4");
        REFUSED("\xff\xfe[\0\x3d\xd8", format, "half a character at byte 4");
        REFUSED("\xff\xfe[\0]", format, "cut short");
    }
}
END_TEST

START_TEST(yaml_scalars_get_their_types)
{
    READS("[1, -2, 1.5, 1e3, 0x10, 010, true, FALSE, ~, no, '7', !!str 8, 1-2, .inf, 2h]", DOCUMENT_YAML,
          "[1, -2, 1.5, 1000.0, 16, 10, true, false, null, \"no\", \"7\", \"8\", \"1-2\", \".inf\", \"2h\"]");
}
END_TEST

START_TEST(yaml_merges_keep_a_mappings_own_keys)
{
    READS("[&a {x: 1, y: 2}, &b {y: 3, z: 4}, {x: 0, <<: [*a, *b]}]", DOCUMENT_YAML,
          "[{\"x\":1,\"y\":2}, {\"y\":3,\"z\":4}, {\"x\":0,\"y\":2,\"z\":4}]");
}
END_TEST

START_TEST(a_broken_document_names_its_line)
{
    REFUSED("{\n\"a\": 1,\n}", DOCUMENT_JSON, "line 3");
    REFUSED("{\"a\": 1, \"a\": 2}", DOCUMENT_JSON, "duplicate");
    REFUSED("", DOCUMENT_JSON, "empty");
    REFUSED("a: 1\na: 2\n", DOCUMENT_YAML, "line 2: repeated key a");
    REFUSED("a:\n\t- 1\n", DOCUMENT_YAML, "line 2");
    REFUSED("a: &a [*a]", DOCUMENT_YAML, "no finished anchor");
    REFUSED("a: 1\n---\nb: 2\n", DOCUMENT_YAML, "only one document");
    REFUSED("? [a]\n: 1\n", DOCUMENT_YAML, "a key must be plain text");
    REFUSED("a: \"x\\0y\"", DOCUMENT_YAML, "NUL");
    REFUSED("<<: 3", DOCUMENT_YAML, "<< needs a mapping");
}
END_TEST

START_TEST(nesting_stops_at_its_limit)
{
    const int depths[] = {DOCUMENT_MAX_DEPTH, DOCUMENT_MAX_DEPTH + 1, 200000};
    buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        buffer_clear(&text);
        for (int j = 0; j < 2 * depths[i]; j++)
            buffer_append_text(&text, j < depths[i] ? "[" : "]");
        ck_assert(is_read(&text, DOCUMENT_JSON) == (i == 0));
        ck_assert(is_read(&text, DOCUMENT_YAML) == (i == 0));
    }
    assert_has(why.text, "nested more than 32 deep");

    buffer_clear(&text);
    buffer_append_text(&text, "- &a0 []\n");
    for (int i = 1; i <= DOCUMENT_MAX_DEPTH; i++)
        buffer_printf(&text, "- &a%d [*a%d]\n", i, i - 1);
    assert_has(refusal_of(text.data, text.size, DOCUMENT_YAML), "nested more than");
    buffer_free(&text);
}
END_TEST

START_TEST(aliases_stop_at_their_limit)
{
    buffer text = {0};
    buffer_append_text(&text, "- &a [1");
    for (int i = 2; i < 1000; i++)
        buffer_append_text(&text, ",1");
    buffer_append_text(&text, "]\n- &b 1\n");
    for (int i = 0; i < DOCUMENT_MAX_ALIASED_VALUES / 1000; i++)
        buffer_append_text(&text, "- *a\n");
    ck_assert(is_read(&text, DOCUMENT_YAML));
    buffer_append_text(&text, "- *b\n");
    assert_has(refusal_of(text.data, text.size, DOCUMENT_YAML), "aliases add more than");

    buffer_clear(&text);
    buffer_append_text(&text, "- &a0 [lol]\n");
    for (int i = 1; i < 25; i++)
        buffer_printf(&text, "- &a%d [*a%d, *a%d, *a%d, *a%d]\n", i, i - 1, i - 1, i - 1, i - 1);
    assert_has(refusal_of(text.data, text.size, DOCUMENT_YAML), "aliases add more than");
    buffer_free(&text);
}
END_TEST

START_TEST(size_and_count_stop_at_their_limits)
{
    buffer text = {0};
    memset(buffer_reserve(&text, DOCUMENT_MAX_BYTES + 1), ' ', DOCUMENT_MAX_BYTES + 1);
    text.data[0] = '1';
    text.size = DOCUMENT_MAX_BYTES;
    ck_assert(is_read(&text, DOCUMENT_JSON));
    assert_has(refusal_of(text.data, text.size + 1, DOCUMENT_JSON), "larger than the limit");

    buffer_clear(&text);
    buffer_append_text(&text, "[null");
    for (int i = 2; i < DOCUMENT_MAX_VALUES; i++)
        buffer_append(&text, ",null", 5);
    buffer_append_text(&text, "]");
    ck_assert(is_read(&text, DOCUMENT_JSON));
    text.size--;
    buffer_append_text(&text, ",null]");
    assert_has(refusal_of(text.data, text.size, DOCUMENT_JSON), "more than 4000000 values");
    buffer_free(&text);
}
END_TEST

START_TEST(the_usual_slips_are_named)
{
    REFUSED("```yaml\na: 1\n```\n", DOCUMENT_YAML, "remove the Markdown fence");
    REFUSED("a:\n\tb: 1\n", DOCUMENT_YAML, "indent with spaces");
    REFUSED("- id:\u00A0x\n  name: y\n", DOCUMENT_YAML, "no-break space");
    REFUSED("{\n  // mine\n}", DOCUMENT_JSON, "JSON has no comments");
    REFUSED("{\u201Ca\u201D: 1}", DOCUMENT_JSON, "straight quotes");
    REFUSED("[1,\n]", DOCUMENT_JSON, "line 2, column 1: not valid JSON: remove the comma");
    REFUSED("{\"a\": 1, }", DOCUMENT_JSON, "remove the comma");
    REFUSED("[\"\\u0000\"]", DOCUMENT_JSON, "text holds a NUL character");
    REFUSED("{\"a\": \"http://b\" \"c\": 1}", DOCUMENT_JSON, "'}' expected");
    ck_assert_ptr_null(strchr(why.text, ';'));
    assert_has(faults_of("rules: {death: {graveTicks: '20'}}"), "write a number without quotes");
}
END_TEST

SUITE("document", the_usual_slips_are_named, every_usual_encoding_gives_the_same_tree,
      yaml_scalars_get_their_types, yaml_merges_keep_a_mappings_own_keys, a_broken_document_names_its_line,
      nesting_stops_at_its_limit, aliases_stop_at_their_limit, size_and_count_stop_at_their_limits)
