#include "service/log.h"

#include "base/text.h"
#include "base/vector.h"
#include "service/message_json.h"
#include "service/timer.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdarg.h>
#include <time.h>
#include <unistd.h>

enum {
    MESSAGE_BYTES = 2048,
    BURST_LINES = 10,
    BURST_WINDOW_MS = 60000
};

static const char *const LEVEL_NAMES[] = {"debug", "info", "warning", "error"};

typedef struct {
    const char *format;
    uint64_t started_ms;
    uint64_t count;
    uint64_t skipped;
} burst;

struct logger {
    char *name;
    log_level lowest;
    bool as_json;
    FILE *out;
    buffer line;
    VECTOR(burst) bursts; /* at most one for each call site */
};

const char *log_level_name(log_level level)
{
    return LEVEL_NAMES[level];
}

trace_id trace_new(void)
{
    trace_id trace = 0;
    while (trace == 0)
        randombytes_buf(&trace, sizeof(trace));
    return trace;
}

void trace_to_text(trace_id trace, char out[TRACE_TEXT_BYTES])
{
    snprintf(out, TRACE_TEXT_BYTES, "%016" PRIx64, trace);
}

logger *logger_new(const char *name, log_level lowest, bool as_json, FILE *out)
{
    logger *log = memory_new(1, sizeof(*log));
    *log = (logger){.name = memory_copy_text(name), .lowest = lowest, .as_json = as_json, .out = out};
    return log;
}

void logger_free(logger *log)
{
    if (!log)
        return;
    vector_free(&log->bursts);
    buffer_free(&log->line);
    free(log->name);
    free(log);
}

bool log_format_is_json(const char *format)
{
    return strcmp(format, "auto") == 0 ? !isatty(STDERR_FILENO) : strcmp(format, "json") == 0;
}

bool log_enabled(const logger *log, log_level level)
{
    return log && level >= log->lowest;
}

static burst *find_burst(logger *log, const char *format)
{
    vector_each (b, &log->bursts)
        if (b->format == format)
            return b;
    burst *added = vector_push(&log->bursts);
    added->format = format;
    return added;
}

/* Whether to write this line; if so, how many like it were left out since the last. */
static bool pass_back_off(logger *log, const char *format, uint64_t *skipped)
{
    burst *b = find_burst(log, format);
    uint64_t now_ms = clock_monotonic_ms();
    if (now_ms - b->started_ms >= BURST_WINDOW_MS) {
        b->started_ms = now_ms;
        b->count = 0;
    }
    b->count++;
    if (b->count > BURST_LINES && (b->count & (b->count - 1)) != 0) {
        b->skipped++;
        return false;
    }
    *skipped = b->skipped;
    b->skipped = 0;
    return true;
}

static void append_time(buffer *line, bool with_date)
{
    int64_t now_ms = clock_unix_ms();
    time_t seconds = (time_t)(now_ms / 1000);
    struct tm parts;
    char text[32];
    if (with_date)
        strftime(text, sizeof(text), "%FT%T", gmtime_r(&seconds, &parts));
    else
        strftime(text, sizeof(text), "%T", localtime_r(&seconds, &parts));
    buffer_printf(line, "%s.%03d%s", text, (int)(now_ms % 1000), with_date ? "Z" : "");
}

static void format_json(logger *log, log_level level, trace_id trace, uint64_t skipped, const char *message)
{
    buffer *line = &log->line;
    buffer_append_text(line, "{\"time\":\"");
    append_time(line, true);
    buffer_printf(line, "\",\"level\":\"%s\",\"service\":", LEVEL_NAMES[level]);
    json_append_string(line, log->name);
    buffer_append_text(line, ",\"message\":");
    json_append_string(line, message);
    if (trace)
        buffer_printf(line, ",\"trace\":\"%016" PRIx64 "\"", trace);
    if (skipped)
        buffer_printf(line, ",\"skipped\":%" PRIu64, skipped);
    buffer_append_text(line, "}\n");
}

static void format_text(logger *log, log_level level, trace_id trace, uint64_t skipped, const char *message)
{
    buffer *line = &log->line;
    append_time(line, false);
    buffer_printf(line, " %-7s %-9s ", LEVEL_NAMES[level], log->name);
    log_append_printable(line, message);
    if (trace)
        buffer_printf(line, " [trace %016" PRIx64 "]", trace);
    if (skipped)
        buffer_printf(line, " (and %" PRIu64 " like it)", skipped);
    buffer_append_text(line, "\n");
}

void log_append_printable(buffer *out, const char *text)
{
    size_t capacity = strlen(text) + 1;
    char *copy = (char *)buffer_reserve(out, capacity);
    text_copy(copy, capacity, text);
    size_t size = 0;
    for (const uint8_t *c = (const uint8_t *)copy; *c; c++) {
        bool is_c1_control = c[0] == 0xc2 && c[1] < 0xa0;
        bool is_control = *c < ' ' || *c == 0x7f || is_c1_control;
        copy[size++] = is_control ? '?' : (char)*c;
        c += is_c1_control;
    }
    out->size += size;
}

void log_traced(logger *log, log_level level, trace_id trace, const char *format, ...)
{
    uint64_t skipped = 0;
    if (!log_enabled(log, level) || (level >= LOG_LEVEL_WARNING && !pass_back_off(log, format, &skipped)))
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);

    buffer_clear(&log->line);
    (log->as_json ? format_json : format_text)(log, level, trace, skipped, message);
    /* One write, so that processes that share a stream do not mix their lines. */
    fwrite(log->line.data, 1, log->line.size, log->out);
    fflush(log->out);
}
