#include "content/document_commas.h"

#include "content/document.h"

#include <ctype.h>

typedef struct {
    size_t start;
    bool has_value, starts_with_id, has_spaced_comma, has_tight_comma;
} open_list;

static bool is_digit_at(const char *text, size_t size, size_t at)
{
    return at < size && isdigit((unsigned char)text[at]);
}

/* The place of the last byte of a comment or a text in double quotes that starts at `at`; otherwise `at`. */
static size_t skip_words(const char *text, size_t size, size_t at)
{
    bool is_comment = text[at] == '#' && (at == 0 || isspace((unsigned char)text[at - 1]));
    if (!is_comment && text[at] != '"')
        return at;
    while (at + 1 < size && text[at + 1] != '\n') {
        at++;
        if (!is_comment && text[at] == '"' && text[at - 1] != '\\')
            break;
    }
    return at;
}

static void take_letter(open_list *list, const char *text, size_t size, size_t at)
{
    unsigned char letter = (unsigned char)text[at];
    if (!list->has_value && !isspace(letter)) {
        list->has_value = true;
        list->starts_with_id = isalpha(letter) || letter == '"' || letter == '\'';
    }
    if (letter != ',')
        return;
    list->has_spaced_comma |= at + 1 < size && isspace((unsigned char)text[at + 1]);
    list->has_tight_comma |= is_digit_at(text, size, at - 1) && is_digit_at(text, size, at + 1);
}

void document_find_split_numbers(const char *text, size_t size, split_number_handler *found, void *context)
{
    open_list lists[DOCUMENT_MAX_DEPTH];
    size_t depth = 0, line = 1;
    for (size_t at = 0; at < size; at = skip_words(text, size, at) + 1) {
        line += text[at] == '\n';
        if (depth)
            take_letter(&lists[depth - 1], text, size, at);
        if (text[at] == '[' && depth < COUNT_OF(lists))
            lists[depth++] = (open_list){.start = at};
        if (text[at] != ']' || !depth)
            continue;
        const open_list *list = &lists[--depth];
        if (list->starts_with_id && list->has_spaced_comma && list->has_tight_comma)
            found(context, line, text + list->start, (int)(at + 1 - list->start));
    }
}
