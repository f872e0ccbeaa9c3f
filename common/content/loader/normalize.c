/* Checks each value against its field, and gives keys and values one spelling. */
#include "content/loader/loader.h"

#include "base/text.h"
#include "content/document.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>

static void describe_choices(const char *const *choices, buffer *out)
{
    for (size_t i = 0; choices[i]; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", choices[i]);
}

void field_describe(const field *f, buffer *out)
{
    switch (f->kind) {
    case FIELD_NUMBER:
    case FIELD_COORDINATE:
        buffer_printf(out, "a %snumber from %.10g to %.10g",
                      f->kind == FIELD_NUMBER && !f->scale && !f->to_tiles ? "whole " : "", f->low, f->high);
        buffer_append_text(out, field_is_share(f) ? ", or a share such as 1/128 or 5%" : "");
        break;
    case FIELD_BOOLEAN:
        buffer_append_text(out, "true or false");
        break;
    case FIELD_TEXT:
        if (f->pattern)
            buffer_append_text(out, f->expected);
        else
            buffer_printf(out, "text of %.0f to %.0f characters, without control characters", f->low,
                          f->high);
        break;
    case FIELD_WORD:
    case FIELD_ID:
        buffer_printf(out, "an id of 1 to %d letters, digits, '_', '-' or '.'", SYMBOL_NAME_MAX);
        break;
    case FIELD_CHOICE:
    case FIELD_CHOICES:
        buffer_append_text(out, f->kind == FIELD_CHOICE ? "one of " : "a list of some of ");
        describe_choices(f->choices, out);
        break;
    case FIELD_KEYED:
        buffer_append_text(out, "an object with keys among ");
        describe_choices(f->choices, out);
        break;
    case FIELD_LIST:
        if (f->low == f->high)
            buffer_printf(out, "a list of %.0f", f->low);
        else
            buffer_printf(out, "a list of %.0f to %.0f", f->low, f->high);
        break;
    case FIELD_TILES:
        buffer_append_text(out, "a list of [x, z, flags]");
        break;
    case FIELD_GROUP:
    case FIELD_MAP:
        buffer_append_text(out, "an object");
        for (size_t i = 0, named = 0; f->fields && f->fields[i].name; i++)
            if (f->fields[i].required)
                buffer_printf(out, "%s%s", named++ ? ", " : " with ", f->fields[i].name);
        break;
    }
}

static bool is_numeral(const char *text)
{
    return strpbrk(text, "0123456789") && !text[strspn(text, "0123456789.-")];
}

static json_t *refuse(loader *l, const field *f, const json_t *value)
{
    buffer message = {0};
    field_describe(f, &message);
    buffer_append_text(&message, ", but found ");
    const char *text = json_string_value(value);
    if (text)
        buffer_printf(&message, "\"%.60s%s\"", text, strlen(text) > 60 ? "..." : "");
    else if (json_is_number(value))
        buffer_printf(&message, "%.15g", json_number_value(value));
    else if (json_is_array(value))
        buffer_printf(&message, "a list of %zu", json_array_size(value));
    else if (json_is_boolean(value))
        buffer_append_text(&message, json_is_true(value) ? "true" : "false");
    else
        buffer_append_text(&message, json_is_object(value) ? "an object" : "nothing");

    text_suggestion near = {.wanted = text};
    for (size_t i = 0; text && f->kind == FIELD_CHOICE && f->choices[i]; i++)
        text_suggest(&near, f->choices[i]);
    if (near.best)
        buffer_printf(&message, "; did you mean \"%s\"?", near.best);
    if (text && (f->kind == FIELD_NUMBER || f->kind == FIELD_COORDINATE) && is_numeral(text))
        buffer_append_text(&message, "; write a number without quotes");
    loader_fault(l, "expected %s", buffer_text(&message));
    buffer_free(&message);
    return json_null();
}

bool fault_unknown_key(loader *l, const char *key, const char *nearest, const char *advice)
{
    buffer message = {0};
    buffer_append_text(&message, "unknown key");
    if (advice)
        buffer_printf(&message, "; %s", advice);
    else if (nearest)
        buffer_printf(&message, "; did you mean \"%s\"?", nearest);
    else if (!l->laying.lenient)
        buffer_append_text(&message, "; start it with '_' to keep it as a comment");
    if (l->laying.lenient)
        loader_note_in(l, key, "skipped: %s", buffer_text(&message));
    else
        loader_fault_in(l, key, "%s", buffer_text(&message));
    buffer_free(&message);
    return !l->laying.lenient;
}

json_t *canonical_number(double value)
{
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

/* "1/128", "1 in 128" or "5%" as a number; NAN for any other text. */
static double read_share(const char *text)
{
    if (!isdigit((unsigned char)*text))
        return NAN;
    char *rest;
    double part = strtod(text, &rest);
    rest += strspn(rest, " ");
    if (strcmp(rest, "%") == 0)
        return part / 100;
    if (*rest != '/' && strncmp(rest, "in ", strlen("in ")) != 0)
        return NAN;
    double whole = strtod(rest + (*rest == '/' ? 1 : strlen("in ")), &rest);
    return !*rest && whole > 0 && isfinite(whole) ? part / whole : NAN;
}

static json_t *normalize_number(loader *l, const field *f, json_t *value)
{
    double share = field_is_share(f) && json_is_string(value) ? read_share(json_string_value(value)) : NAN;
    if (share <= 1)
        return canonical_number(round(share * f->scale) / f->scale);
    double number = json_number_value(value);
    /* A short distance is still a distance: 0 tiles would mean none, or the default. */
    if (f->to_tiles && number > 0)
        number = fmax(f->to_tiles(number), 1);
    if (!json_is_number(value) || number < f->low || number > f->high)
        return refuse(l, f, value);
    if (f->kind == FIELD_COORDINATE)
        return canonical_number(floor(number));
    if (f->scale)
        return canonical_number(round(number * f->scale) / f->scale);
    return number == floor(number) ? canonical_number(number) : refuse(l, f, value);
}

/* YAML 1.1 taught people to write yes and no. */
static json_t *normalize_boolean(loader *l, const field *f, json_t *value)
{
    static const char *const words[] = {"no", "yes", "off", "on", NULL};
    if (json_is_boolean(value))
        return json_incref(value);
    int place = json_is_string(value) ? term_find(words, json_string_value(value)) : -1;
    return place < 0 ? refuse(l, f, value) : json_boolean(place % 2);
}

static bool fits_pattern(const char *text, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool fits = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return fits;
}

static json_t *normalize_text(loader *l, const field *f, json_t *value)
{
    const char *text = json_string_value(value);
    if (!text || (f->pattern && !fits_pattern(text, f->pattern)))
        return refuse(l, f, value);
    /* A YAML block of text ends in a line break that nobody means. */
    size_t size = strlen(text);
    size_t breaks = 0;
    while (breaks < size && text[size - breaks - 1] == '\n')
        breaks++;
    bool is_prose = f->high >= PROSE_MAX_CHARACTERS;
    for (size_t i = 0; i < size - breaks; i++)
        if (iscntrl((unsigned char)text[i]) && !(is_prose && text[i] == '\n'))
            return refuse(l, f, value);
    double characters = (double)(text_count_characters(text) - breaks);
    if (characters < f->low || characters > f->high)
        return refuse(l, f, value);
    return breaks ? json_stringn(text, size - breaks) : json_incref(value);
}

bool lower_id(const char *text, char out[SYMBOL_NAME_MAX + 1])
{
    size_t size = text ? strlen(text) : 0;
    if (size == 0 || size > SYMBOL_NAME_MAX)
        return false;
    for (size_t i = 0; i <= size; i++) {
        unsigned char letter = (unsigned char)text[i];
        if (letter >= 0x80 || !(isalnum(letter) || strchr("_-.", letter)))
            return false;
        out[i] = (char)tolower(letter);
    }
    return true;
}

static json_t *normalize_id(loader *l, const field *f, json_t *value)
{
    char id[SYMBOL_NAME_MAX + 1];
    return lower_id(json_string_value(value), id) ? json_string(id) : refuse(l, f, value);
}

static json_t *normalize_choice(loader *l, const field *f, json_t *value)
{
    int place = json_is_string(value) ? term_find(f->choices, json_string_value(value)) : -1;
    return place < 0 ? refuse(l, f, value) : json_string(f->choices[place]);
}

static json_t *normalize_list(loader *l, const field *f, json_t *value)
{
    double count = (double)json_array_size(value);
    if (!json_is_array(value) || count < f->low || count > f->high)
        return refuse(l, f, value);
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(value); i++) {
        size_t mark = path_enter_index(l, i);
        json_array_append_new(list, normalize(l, f->element, json_array_get(value, i)));
        path_leave(l, mark);
    }
    return list;
}

static json_t *normalize_choices(loader *l, const field *f, json_t *value)
{
    field one = {CHOICE(f->choices)};
    field list = {.kind = FIELD_LIST, .high = 32, .element = &one};
    if (f->brief && json_is_string(value))
        return json_pack("[o]", normalize_choice(l, &one, value));
    return json_is_array(value) ? normalize_list(l, &list, value) : refuse(l, f, value);
}

static bool field_is_called(const field *f, const char *key)
{
    return term_same(f->name, key) || words_have(f->aliases, key);
}

json_t *member_for(json_t *object, const field *f)
{
    const char *key;
    json_t *member;
    json_object_foreach (object, key, member)
        if (*key != '_' && field_is_called(f, key))
            return member;
    return NULL;
}

json_t *take_member(json_t *object, const char *name)
{
    const char *key;
    json_t *member;
    json_object_foreach (object, key, member)
        if (*key != '_' && term_same(key, name)) {
            json_incref(member);
            json_object_del(object, key);
            return member;
        }
    return NULL;
}

const field *field_called(const field *fields, const char *key)
{
    for (const field *f = fields; f->name; f++)
        if (f->name[0] == key[0] && strcmp(f->name, key) == 0)
            return f;
    for (const field *f = fields; f->name; f++)
        if (field_is_called(f, key))
            return f;
    return NULL;
}

/* Null means absent, as in the manifests' "modelPath": null. */
static void add_member(loader *l, json_t *object, const char *name, const field *f, json_t *value)
{
    document_format format;
    if (json_is_null(value) && f->pattern && document_format_of(l->file, &format) && format == DOCUMENT_YAML)
        loader_note_in(l, name, "has no value, and # starts a comment in YAML; write %s", f->expected);
    if (json_is_null(value))
        return;
    size_t mark = path_enter(l, name);
    if (json_object_get(object, name))
        loader_fault(l, "given twice, under two spellings");
    else
        json_object_set_new(object, name, normalize(l, f, value));
    path_leave(l, mark);
}

/* The group among `fields` that has the key, or NULL. */
static const field *group_with(const field *fields, const char *key)
{
    for (const field *f = fields; f && f->name; f++)
        if (f->kind == FIELD_GROUP && field_called(f->fields, key))
            return f;
    return NULL;
}

/* Says where a key of another level belongs, as after a mistake in indentation. False if there is no such
 * place. */
static bool describe_right_place(const loader *l, const field *f, const char *key, buffer *out)
{
    const field *entry_fields = sections[l->section].entry.fields;
    bool is_entrys_group = entry_fields && f->name && field_called(entry_fields, f->name) == f;
    const field *group = group_with(f->fields, key);
    if (!group && is_entrys_group)
        group = group_with(entry_fields, key);
    if (is_entrys_group && field_called(entry_fields, key))
        buffer_printf(out, "it belongs beside %s, not under it", f->name);
    else if (group)
        buffer_printf(out, "it belongs under %s", group->name);
    return out->size > 0;
}

static void refuse_key(loader *l, const field *f, json_t *object, const char *key, const json_t *value)
{
    text_suggestion near = {.wanted = key};
    for (size_t i = 0; f->fields && f->fields[i].name; i++)
        text_suggest(&near, f->fields[i].name);
    for (size_t i = 0; f->choices && f->choices[i]; i++)
        text_suggest(&near, f->choices[i]);
    buffer advice = {0};
    if (!describe_right_place(l, f, key, &advice) && !near.best && json_is_null(value))
        buffer_append_text(&advice, "a comma inside { } ends a value, so quote text that has one, and write "
                                    "1000 for 1,000");
    bool is_fault = fault_unknown_key(l, key, near.best, advice.size ? buffer_text(&advice) : NULL);
    buffer_free(&advice);
    /* One misspelling is one fault: the key that was meant is not missing as well. */
    if (is_fault && near.best && !json_object_get(object, near.best))
        json_object_set_new(object, near.best, json_null());
}

/* The name under which an object of this field keeps `key`, and the field of that member. */
static const char *name_member(const field *f, const char *key, char id[SYMBOL_NAME_MAX + 1],
                               const field **member)
{
    *member = f->element;
    if (f->kind == FIELD_MAP)
        return lower_id(key, id) ? id : NULL;
    if (f->kind == FIELD_KEYED) {
        int place = term_find(f->choices, key);
        return place < 0 ? NULL : f->choices[place];
    }
    *member = field_called(f->fields, key);
    return *member ? (*member)->name : NULL;
}

static json_t *normalize_brief(loader *l, const field *f, json_t *value)
{
    if (!f->brief || json_is_null(value))
        return refuse(l, f, value);
    json_t *object = json_object();
    if (f->kind == FIELD_KEYED) {
        json_t *each = normalize(l, f->element, value);
        for (size_t i = 0; f->choices[i]; i++)
            json_object_set(object, f->choices[i], each);
        json_decref(each);
    } else if (json_is_array(value) && f->fields->kind != FIELD_LIST && f->fields->kind != FIELD_CHOICES) {
        size_t i = 0;
        for (; i < json_array_size(value) && f->fields[i].name; i++)
            add_member(l, object, f->fields[i].name, &f->fields[i], json_array_get(value, i));
        if (i < json_array_size(value))
            loader_fault(l, "expected a list of at most %zu, but found %zu", i, json_array_size(value));
    } else {
        add_member(l, object, f->fields->name, f->fields, value);
    }
    return object;
}

static json_t *normalize_object(loader *l, const field *f, json_t *value)
{
    if (!json_is_object(value))
        return normalize_brief(l, f, value);
    json_t *object = json_object();
    VECTOR(const char *) unknown = {0};
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        if (key_is_comment(key))
            continue;
        char id[SYMBOL_NAME_MAX + 1];
        const field *member_field;
        const char *name = name_member(f, key, id, &member_field);
        if (name)
            add_member(l, object, name, member_field, member);
        else if (words_have(f->unused, key))
            note_unused_key(l, value, key);
        else
            *vector_push(&unknown) = key;
    }
    vector_each (name, &unknown)
        refuse_key(l, f, object, *name, json_object_get(value, *name));
    vector_free(&unknown);
    return object;
}

static json_t *normalize_tiles(loader *l, const field *f, json_t *value)
{
    return json_is_array(value) ? json_incref(value) : refuse(l, f, value);
}

json_t *normalize(loader *l, const field *f, json_t *value)
{
    static json_t *(*const BY_KIND[])(loader *, const field *, json_t *) = {
        [FIELD_NUMBER] = normalize_number,   [FIELD_COORDINATE] = normalize_number,
        [FIELD_BOOLEAN] = normalize_boolean, [FIELD_TEXT] = normalize_text,
        [FIELD_WORD] = normalize_id,         [FIELD_ID] = normalize_id,
        [FIELD_CHOICE] = normalize_choice,   [FIELD_CHOICES] = normalize_choices,
        [FIELD_GROUP] = normalize_object,    [FIELD_KEYED] = normalize_object,
        [FIELD_LIST] = normalize_list,       [FIELD_MAP] = normalize_object,
        [FIELD_TILES] = normalize_tiles,
    };
    return BY_KIND[f->kind](l, f, value);
}
