/* Checking and cleaning text that comes from outside. */
#pragma once

#include "base/problem.h"

#include <stdarg.h>

enum {
    ACCOUNT_NAME_MAX = 20,
    KILLER_NAME_MAX_CHARACTERS = 64,
    KILLER_NAME_BYTES = KILLER_NAME_MAX_CHARACTERS * 4 + 1,
};

bool text_is_ascii(const char *text);
bool text_is_utf8(const char *text, size_t size);
size_t text_count_characters(const char *utf8);

/* Copies as many whole characters as fit, with '?' for each byte that is not UTF-8. Always ends `out`. */
void text_copy(char *out, size_t capacity, const char *text);

/* Formats, and then copies as text_copy() does, so `out` may be among the arguments. */
void text_format(char *out, size_t capacity, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

/* In a function whose parameters end with `format, ...`: formats them into an array. */
#define TEXT_FORMAT_ARGUMENTS(array, format)                  \
    do {                                                      \
        va_list arguments;                                    \
        va_start(arguments, format);                          \
        text_format(array, sizeof(array), format, arguments); \
        va_end(arguments);                                    \
    } while (0)

/* Writes `text` in NFKC, without control, invisible or bidirectional characters or any ASCII character of
 * `banned`, trimmed, and cut to `max_characters`. Returns the number of characters: 0 for invalid UTF-8. */
size_t text_clean(char *out, size_t capacity, const char *text, size_t max_characters, const char *banned);

/* A name that is safe to show and store; "unknown" when nothing is left. `name` may be NULL. */
void text_clean_killer_name(char out[KILLER_NAME_BYTES], const char *name);

/* 1 to 20 ASCII letters, digits, '_', '-' or inner spaces. */
bool text_check_account_name(const char *name, problem *why);

/* A whole decimal number within low..high, and nothing else. */
bool text_to_integer(const char *text, int64_t low, int64_t high, int64_t *value);

/* Finds the known name nearest to a misspelt one: set `wanted`, offer each name, read `best` (or NULL). */
typedef struct {
    const char *wanted;
    const char *best;
    size_t best_distance;
} text_suggestion;

void text_suggest(text_suggestion *s, const char *candidate);
