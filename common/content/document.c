#include "content/document.h"

#include "base/buffer.h"
#include "content/document_syntax.h"
#include "content/document_yaml.h"

#include <ctype.h>
#include <iconv.h>
#include <strings.h>
#include <utf8proc.h>

static bool decode_utf16(const uint8_t *bytes, size_t size, bool big_endian, buffer *out, problem *why)
{
    if (size % 2)
        return problem_set(why, "the UTF-16 text is cut short");
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return problem_set(why, "this system's iconv cannot read UTF-16; save the file as UTF-8");
    /* Two bytes of UTF-16 make at most three of UTF-8. */
    size_t unread = size, room = size / 2 * 3;
    char *from = (char *)bytes, *start = (char *)buffer_reserve(out, room), *to = start;
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    out->size += (size_t)(to - start);
    return unread == 0 || problem_set(why, "the UTF-16 text has half a character at byte %zu", size - unread);
}

static bool check_utf8(const uint8_t *text, size_t size, problem *why)
{
    size_t line = 1;
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t code = text[at];
        utf8proc_ssize_t length =
            code < 0x80 ? 1 : utf8proc_iterate(text + at, (utf8proc_ssize_t)(size - at), &code);
        if (length <= 0 || code == 0)
            return problem_set(why, "line %zu: byte 0x%02x is not text; save the file as UTF-8 or UTF-16",
                               line, text[at]);
        line += code == '\n';
        at += (size_t)length;
    }
    return true;
}

/* jansson has no limits of its own that are low enough, so the text is measured before any tree is built. */
bool document_check_json_extent(const char *text, size_t size, problem *why)
{
    size_t line = 1;
    size_t values = 1;
    int depth = 0;
    bool quoted = false;
    for (size_t at = 0; at < size; at++) {
        char letter = text[at];
        line += letter == '\n';
        if (letter == '"')
            quoted = !quoted;
        if (quoted) {
            at += letter == '\\';
            continue;
        }
        bool opens = letter == '[' || letter == '{';
        depth += opens - (letter == ']' || letter == '}');
        values += opens || letter == ',';
        if (depth > DOCUMENT_MAX_DEPTH)
            return problem_set(why, "line %zu: nested more than %d deep", line, DOCUMENT_MAX_DEPTH);
        if (values > DOCUMENT_MAX_VALUES)
            return problem_set(why, "line %zu: more than %d values", line, DOCUMENT_MAX_VALUES);
    }
    return true;
}

/* `end` is just after the token that the parser refused. */
static bool closes_after_comma(const char *text, size_t end)
{
    if (end == 0 || (text[end - 1] != ']' && text[end - 1] != '}'))
        return false;
    do
        end--;
    while (end > 0 && isspace((unsigned char)text[end - 1]));
    return end > 0 && text[end - 1] == ',';
}

static json_t *parse_json(const char *text, size_t size, problem *why)
{
    if (!document_check_json_extent(text, size, why))
        return NULL;
    json_error_t error;
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (root)
        return root;
    syntax_fault fault = {"JSON", (size_t)GREATER(error.line, 1), (size_t)GREATER(error.column, 0),
                          error.text};
    if (json_error_code(&error) == json_error_null_character)
        fault.cause = "text holds a NUL character";
    else if (closes_after_comma(text, LESSER((size_t)error.position, size)))
        fault.cause = "remove the comma before this bracket";
    document_explain_syntax(text, size, fault, why);
    return NULL;
}

json_t *document_parse(const void *bytes, size_t size, document_format format, problem *why)
{
    return document_parse_noting(bytes, size, format, NULL, NULL, why);
}

json_t *document_parse_noting(const void *bytes, size_t size, document_format format,
                              split_number_handler *found, void *context, problem *why)
{
    const uint8_t *text = bytes;
    if (size == 0 || size > DOCUMENT_MAX_BYTES) {
        problem_set(why, size ? "larger than the limit of %d bytes" : "it is empty", DOCUMENT_MAX_BYTES);
        return NULL;
    }
    /* Without a byte-order mark, UTF-16 shows in the zero half of its first character, which is ASCII. */
    bool big_endian = size >= 2 && (memcmp(text, "\xfe\xff", 2) == 0 || (!text[0] && text[1]));
    bool little_endian = size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || (text[0] && !text[1]));
    buffer decoded = {0};
    bool readable = true;
    if (big_endian || little_endian) {
        readable = decode_utf16(text, size, big_endian, &decoded, why);
        text = (const uint8_t *)buffer_text(&decoded);
        size = decoded.size;
    }
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        size -= 3;
    }
    json_t *root = NULL;
    if (readable && check_utf8(text, size, why))
        root = (format == DOCUMENT_YAML ? document_parse_yaml : parse_json)((const char *)text, size, why);
    if (root && found)
        document_find_split_numbers((const char *)text, size, found, context);
    buffer_free(&decoded);
    return root;
}

bool document_format_of(const char *path, document_format *format)
{
    const char *ending = strrchr(path, '.');
    bool yaml = ending && (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0);
    *format = yaml ? DOCUMENT_YAML : DOCUMENT_JSON;
    return yaml || (ending && strcasecmp(ending, ".json") == 0);
}
