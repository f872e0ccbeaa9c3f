#include "services/store/history/moment.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

const char *moment_text(int64_t unix_ms, region *memory)
{
    time_t seconds = (time_t)(unix_ms / 1000);
    struct tm parts;
    char text[32];
    (void)strftime(text, sizeof(text), "%FT%T", gmtime_r(&seconds, &parts));
    return region_printf(memory, "%s.%03dZ", text, (int)(unix_ms % 1000));
}

/* Gives where the digits end. */
static const char *read_fraction(const char *digits, int64_t *ms)
{
    bool has_rest = false;
    for (int64_t worth = 100; isdigit((unsigned char)*digits); digits++, worth /= 10) {
        *ms += (*digits - '0') * worth;
        has_rest |= worth == 0 && *digits != '0';
    }
    *ms += has_rest;
    return digits;
}

/* A plus that was not escaped in a query arrives as a space. */
static bool read_offset(const char *text, int64_t *ms)
{
    if (strcmp(text, "Z") == 0 || strcmp(text, "z") == 0)
        return true;
    struct tm offset = {0};
    const char *end = *text && strchr("+- ", *text) ? strptime(text + 1, "%H:%M", &offset) : NULL;
    *ms += (int64_t)(offset.tm_hour * 60 + offset.tm_min) * (*text == '-' ? 60000 : -60000);
    return end && !*end;
}

bool moment_read(const char *text, int64_t *unix_ms)
{
    struct tm parts = {0};
    int64_t ms = 0;
    const char *rest = strspn(text, "0123456789") == 4 ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    if (!rest)
        return false;
    if (*rest) {
        rest = strchr("Tt ", *rest) ? strptime(rest + 1, "%H:%M:%S", &parts) : NULL;
        if (!rest || !read_offset(*rest == '.' ? read_fraction(rest + 1, &ms) : rest, &ms))
            return false;
    }
    /* timegm() would turn 31 April into 1 May. */
    int day = parts.tm_mday;
    *unix_ms = (int64_t)timegm(&parts) * 1000 + ms;
    return parts.tm_mday == day;
}
