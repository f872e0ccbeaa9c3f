#include "clients/cli/output.h"

#include "base/text.h"
#include "service/log.h"
#include "service/message_json.h"

#include <ctype.h>
#include <unistd.h>

enum {
    COLUMNS_MAX = 32
};

void table_row(table *t, const char *format, ...)
{
    char row[4096];
    TEXT_FORMAT_ARGUMENTS(row, format);

    buffer printable = {0};
    size_t columns = 1;
    for (const char *c = format; *c && columns < COLUMNS_MAX; c++)
        columns += *c == '\t';
    for (char *rest = row; rest; columns--) {
        buffer_clear(&printable);
        log_append_printable(&printable, strsep(&rest, columns > 1 ? "\t" : ""));
        *vector_push(&t->cells) = region_copy_text(&t->memory, buffer_text(&printable));
    }
    *vector_push(&t->cells) = NULL;
    buffer_free(&printable);
}

static bool suits_numbers(const char *cell)
{
    const char *digits = cell + (*cell == '-' || *cell == '+');
    return !*digits || (isdigit((unsigned char)*digits) && !digits[strspn(digits, "0123456789.,%")]);
}

void table_print(table *t)
{
    size_t widths[COLUMNS_MAX] = {0};
    bool has_text[COLUMNS_MAX] = {0};
    size_t column = 0, row = 0;
    vector_each (cell, &t->cells) {
        if (!*cell) {
            column = 0;
            row++;
            continue;
        }
        widths[column] = GREATER(widths[column], text_count_characters(*cell));
        has_text[column++] |= row > 0 && !suits_numbers(*cell);
    }

    /* Spaces are held back until more text follows, so that no line ends in them. */
    int owed_spaces = 0;
    vector_each (cell, &t->cells) {
        if (!*cell) {
            putchar('\n');
            column = 0;
            owed_spaces = 0;
            continue;
        }
        int padding = (int)(widths[column] - text_count_characters(*cell));
        bool to_right = !has_text[column++];
        owed_spaces += to_right ? padding : 0;
        if (**cell) {
            printf("%*s%s", owed_spaces, "", *cell);
            owed_spaces = 0;
        }
        owed_spaces += 2 + (to_right ? 0 : padding);
    }
    vector_free(&t->cells);
    region_free(&t->memory);
}

void output_lines(const char *text, FILE *out)
{
    char *lines = memory_copy(text, strlen(text) + 1);
    buffer printable = {0};
    for (char *rest = lines; rest;) {
        log_append_printable(&printable, strsep(&rest, "\n"));
        buffer_append_text(&printable, rest ? "\n" : "");
    }
    fputs(buffer_text(&printable), out);
    buffer_free(&printable);
    free(lines);
}

void output_json(const json_t *value)
{
    size_t layout = isatty(STDOUT_FILENO) ? JSON_INDENT(2) : JSON_COMPACT;
    json_dumpf(value, stdout, layout | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    putchar('\n');
}

void output_message(const ProtobufCMessage *message)
{
    json_t *value = message_to_json_value(message);
    output_json(value);
    json_decref(value);
}
