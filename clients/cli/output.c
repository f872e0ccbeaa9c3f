#include "clients/cli/output.h"

#include "base/text.h"
#include "service/log.h"
#include "service/message_json.h"
#include "service/timer.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    COLUMNS_MAX = 32,
    PROGRESS_DELAY_MS = 300,
    PROGRESS_REDRAW_MS = 100,
    PROGRESS_WIDTH = 30
};

void table_row(table *t, const char *format, ...)
{
    char row[4096];
    TEXT_FORMAT_ARGUMENTS(row, format);

    buffer printable = {0};
    char *rest = row;
    for (size_t column = 0; rest && column < COLUMNS_MAX; column++) {
        buffer_clear(&printable);
        log_append_printable(&printable, strsep(&rest, "\t"));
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

void progress_update(progress *p, uint64_t done)
{
    uint64_t now_ms = clock_monotonic_ms();
    if (p->started_ms == 0)
        p->started_ms = now_ms;
    if (now_ms - p->started_ms < PROGRESS_DELAY_MS || now_ms - p->drawn_ms < PROGRESS_REDRAW_MS)
        return;
    p->drawn_ms = now_ms;
    if (!isatty(STDERR_FILENO))
        return;
    double share = p->total ? (double)LESSER(done, p->total) / (double)p->total : 0;
    char bar[PROGRESS_WIDTH + 1] = {0};
    memset(bar, '.', PROGRESS_WIDTH);
    memset(bar, '#', (size_t)(share * PROGRESS_WIDTH));
    double left_s = share > 0 ? (double)(now_ms - p->started_ms) / 1000 * (1 - share) / share : 0;
    fprintf(stderr, "\r%s [%s] %" PRIu64 "/%" PRIu64 ", %.0f s left\033[K", p->label, bar, done, p->total,
            left_s);
}

void progress_finish(progress *p)
{
    if (p->drawn_ms && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    p->drawn_ms = 0;
}
