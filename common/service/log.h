/* Log lines on stderr: one JSON object a line, or readable text on a terminal. Messages may hold users' text,
 * which cannot break a line. Warnings and errors back off: of those with one format string, ten in a row are
 * written, then the 16th, 32nd and so on with a count, until a minute has passed. For the loop's thread. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

typedef enum {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR
} log_level;

const char *log_level_name(log_level level);

/* Follows one command through every service; 16 hexadecimal digits in logs. 0 is none. */
typedef uint64_t trace_id;
enum {
    TRACE_TEXT_BYTES = 17
};

trace_id trace_new(void);
void trace_to_text(trace_id trace, char out[TRACE_TEXT_BYTES]);

typedef struct logger logger;

/* Services get theirs from service_log(). `name` is copied; `out` must outlive the logger. */
logger *logger_new(const char *name, log_level lowest, bool as_json, FILE *out);
void logger_free(logger *log);
/* For a setting of "json", "text" or "auto", which is text if stderr is a terminal. */
bool log_format_is_json(const char *format);

/* A NULL logger writes nothing, which suits unit tests. */
bool log_enabled(const logger *log, log_level level);
void log_traced(logger *log, log_level level, trace_id trace, const char *format, ...) PRINTF_LIKE(4, 5);

#define log_debug(log, ...) log_traced(log, LOG_LEVEL_DEBUG, 0, __VA_ARGS__)
#define log_info(log, ...) log_traced(log, LOG_LEVEL_INFO, 0, __VA_ARGS__)
#define log_warning(log, ...) log_traced(log, LOG_LEVEL_WARNING, 0, __VA_ARGS__)
#define log_error(log, ...) log_traced(log, LOG_LEVEL_ERROR, 0, __VA_ARGS__)

/* Appends text that is safe on a terminal: control characters and bytes that are not UTF-8 become '?'. */
void log_append_printable(buffer *out, const char *text);
