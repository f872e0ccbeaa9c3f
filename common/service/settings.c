#include "service/settings.h"

#include "base/file.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NAME_BYTES = 96,
    HELP_VARIABLE_COLUMN = 42,
    SECRET_FILE_MAX_BYTES = 16384
};

/* A row together with the field that it fills. */
typedef struct {
    const setting *row;
    void *field;
    bool given_by_flag;
} slot;

typedef struct {
    slot *slots;
    size_t count;
    region *memory;
    problem *why;
} reader;

static void variable_name(const setting *row, const char *suffix, char out[NAME_BYTES])
{
    snprintf(out, NAME_BYTES, "TICKSTONE_%s%s", row->name, suffix);
    for (char *c = out; *c; c++)
        *c = *c == '-' ? '_' : (char)toupper((unsigned char)*c);
}

static void list_add(setting_list *list, const char *item, region *memory)
{
    /* Full exactly when the count is zero or a power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        const char **items = region_new(memory, GREATER(list->count * 2, 1), sizeof(*items));
        if (list->count)
            memcpy(items, list->items, list->count * sizeof(*items));
        list->items = items;
    }
    list->items[list->count++] = item;
}

static bool is_one_of(const char *choices, const char *word)
{
    for (const char *at = choices; *at;) {
        size_t length = strcspn(at, "|");
        if (length == strlen(word) && strncmp(at, word, length) == 0)
            return true;
        at += length + (at[length] == '|');
    }
    return false;
}

static const char *lower_case(region *memory, const char *text)
{
    char *copy = region_copy_text(memory, text);
    for (char *c = copy; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return copy;
}

/* `source` is the flag or variable, for messages. */
static bool assign(reader *r, const slot *s, const char *source, const char *text)
{
    const setting *row = s->row;
    if (row->kind == SETTING_KIND_SWITCH || row->kind == SETTING_KIND_CHOICE)
        text = lower_case(r->memory, text);
    switch (row->kind) {
    case SETTING_KIND_INTEGER:
        return text_to_integer(text, row->low, row->high, s->field) ||
               problem_set(r->why, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                           source, row->low, row->high, text);
    case SETTING_KIND_SWITCH:
        *(bool *)s->field = is_one_of("true|1|yes|on", text);
        return *(bool *)s->field || is_one_of("false|0|no|off", text) ||
               problem_set(r->why, "%s must be true or false, not \"%s\"", source, text);
    case SETTING_KIND_LIST:
        list_add(s->field, text, r->memory);
        return true;
    case SETTING_KIND_CHOICE:
        if (!is_one_of(row->placeholder, text))
            return problem_set(r->why, "%s must be one of %s, not \"%s\"", source, row->placeholder, text);
        break;
    case SETTING_KIND_TEXT:
    case SETTING_KIND_SECRET:
        break;
    }
    *(const char **)s->field = text;
    return true;
}

/* A file of variables may leave a carriage return or spaces on each. NULL if nothing else is there. */
static const char *trimmed(region *memory, const char *text)
{
    while (text && isspace((unsigned char)*text))
        text++;
    size_t size = text ? strlen(text) : 0;
    while (size > 0 && isspace((unsigned char)text[size - 1]))
        size--;
    return size > 0 ? region_copy(memory, text, size) : NULL;
}

static bool assign_from_file(reader *r, const slot *s, const char *source, const char *path)
{
    buffer contents = {0};
    bool read = file_read_value(path, SECRET_FILE_MAX_BYTES, &contents, r->why);
    if (read)
        assign(r, s, source, region_copy_text(r->memory, buffer_text(&contents)));
    buffer_free(&contents);
    return read || problem_set(r->why, "%s: %s", source, r->why ? r->why->text : "");
}

static bool assign_without_flag(reader *r, const slot *s)
{
    char name[NAME_BYTES];
    variable_name(s->row, "", name);
    const char *value = trimmed(r->memory, getenv(name));
    if (!value && s->row->kind == SETTING_KIND_SECRET) {
        variable_name(s->row, "_FILE", name);
        const char *path = trimmed(r->memory, getenv(name));
        return !path || assign_from_file(r, s, name, path);
    }
    if (!value)
        return !s->row->fallback || assign(r, s, s->row->name, s->row->fallback);
    if (s->row->kind != SETTING_KIND_LIST)
        return assign(r, s, name, value);
    char *rest = region_copy_text(r->memory, value);
    while (rest) {
        const char *item = trimmed(r->memory, strsep(&rest, ","));
        if (item)
            assign(r, s, name, item);
    }
    return true;
}

static slot *find_slot(reader *r, const char *flag)
{
    const char *name = flag + strspn(flag, "-");
    text_suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < r->count; i++) {
        if (name == flag + 2 && strcmp(r->slots[i].row->name, name) == 0)
            return &r->slots[i];
        text_suggest(&nearest, r->slots[i].row->name);
    }
    if (nearest.best)
        problem_set(r->why, "unknown option %s; did you mean --%s?", flag, nearest.best);
    else
        problem_set(r->why, "unknown option %s", flag);
    return NULL;
}

/* Reads the flag at `*index`, and moves that on if the value is the next word. */
static bool read_flag(reader *r, char *const *words, size_t word_count, size_t *index)
{
    const char *word = words[*index];
    const char *equals = strchr(word, '=');
    const char *flag = equals ? region_copy(r->memory, word, (size_t)(equals - word)) : word;
    slot *s = find_slot(r, flag);
    if (!s)
        return false;
    s->given_by_flag = true;
    if (equals)
        return assign(r, s, flag, equals + 1);
    if (s->row->kind == SETTING_KIND_SWITCH)
        return assign(r, s, flag, "true");
    if (*index + 1 == word_count || strncmp(words[*index + 1], "--", 2) == 0)
        return problem_set(r->why, "%s needs a value (%s)", flag, s->row->placeholder);
    return assign(r, s, flag, words[++*index]);
}

static settings_result read_words(reader *r, char *const *words, size_t word_count, setting_list *arguments)
{
    bool flags_ended = false;
    for (size_t i = 0; i < word_count; i++) {
        const char *word = words[i];
        if (flags_ended || word[0] != '-' || !word[1] || isdigit((unsigned char)word[1])) {
            if (!arguments) {
                problem_set(r->why, "unexpected argument \"%s\"", word);
                return SETTINGS_WRONG;
            }
            list_add(arguments, word, r->memory);
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (is_one_of("--help|-h", word)) {
            return SETTINGS_WANT_HELP;
        } else if (strcmp(word, "--version") == 0) {
            return SETTINGS_WANT_VERSION;
        } else if (!read_flag(r, words, word_count, &i)) {
            return SETTINGS_WRONG;
        }
    }
    return SETTINGS_READ;
}

settings_result settings_read(const setting_group *groups, size_t group_count, char *const *words,
                              size_t word_count, setting_list *arguments, region *memory, problem *why)
{
    size_t row_count = 0;
    for (size_t g = 0; g < group_count; g++)
        row_count += groups[g].count;
    reader r = {.slots = region_new(memory, row_count + 1, sizeof(slot)), .memory = memory, .why = why};
    for (const setting_group *g = groups; g < groups + group_count; g++)
        for (size_t i = 0; i < g->count; i++)
            r.slots[r.count++] = (slot){.row = &g->rows[i], .field = (char *)g->values + g->rows[i].offset};

    settings_result result = read_words(&r, words, word_count, arguments);
    for (size_t i = 0; i < r.count && result == SETTINGS_READ; i++)
        if (!r.slots[i].given_by_flag && !assign_without_flag(&r, &r.slots[i]))
            result = SETTINGS_WRONG;
    return result;
}

static void append_row_help(const setting *row, buffer *out)
{
    char variable[NAME_BYTES];
    variable_name(row, "", variable);
    size_t start = out->size;
    buffer_printf(out, "  --%s %s%s", row->name, row->placeholder ? row->placeholder : "",
                  row->kind == SETTING_KIND_LIST ? "..." : "");
    buffer_printf(out, "%*s%s%s\n      %s", GREATER(HELP_VARIABLE_COLUMN - (int)(out->size - start), 2), "",
                  variable, row->kind == SETTING_KIND_SECRET ? "[_FILE]" : "", row->help);
    if (row->kind == SETTING_KIND_INTEGER && row->fallback)
        buffer_printf(out, " (%" PRId64 " to %" PRId64 "; default %s)", row->low, row->high, row->fallback);
    else if (row->kind == SETTING_KIND_INTEGER)
        buffer_printf(out, " (%" PRId64 " to %" PRId64 ")", row->low, row->high);
    else if (row->fallback && *row->fallback)
        buffer_printf(out, " (default %s)", row->fallback);
    buffer_append_text(out, "\n");
}

void settings_append_help(const setting_group *groups, size_t group_count, buffer *out)
{
    buffer_append_text(out, "Options:\n");
    for (const setting_group *g = groups; g < groups + group_count; g++)
        for (size_t i = 0; i < g->count; i++)
            append_row_help(&g->rows[i], out);
    buffer_append_text(out, "  --help, --version\n");
}

static json_t *text_to_json(const char *text)
{
    json_t *value = text ? json_string(text) : NULL;
    return value ? value : json_null();
}

static json_t *value_to_json(const setting *row, const void *field)
{
    switch (row->kind) {
    case SETTING_KIND_INTEGER:
        return json_integer(*(const int64_t *)field);
    case SETTING_KIND_SWITCH:
        return json_boolean(*(const bool *)field);
    case SETTING_KIND_SECRET:
        return text_to_json(*(const char *const *)field ? "(set)" : NULL);
    case SETTING_KIND_LIST: {
        const setting_list *list = field;
        json_t *items = json_array();
        for (size_t i = 0; i < list->count; i++)
            json_array_append_new(items, text_to_json(list->items[i]));
        return items;
    }
    default:
        return text_to_json(*(const char *const *)field);
    }
}

json_t *settings_to_json(const setting_group *groups, size_t group_count)
{
    json_t *values = json_object();
    for (const setting_group *g = groups; g < groups + group_count; g++)
        for (size_t i = 0; i < g->count; i++)
            json_object_set_new(values, g->rows[i].name,
                                value_to_json(&g->rows[i], (const char *)g->values + g->rows[i].offset));
    return values;
}
