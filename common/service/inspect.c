#include "service/inspect.h"

#include <stdarg.h>
#include <stdio.h>

json_t *inspect_fail(inspect_failure *failure, inspect_cause cause, const char *format, ...)
{
    static const struct {
        const char *code;
        unsigned http_status;
    } CAUSES[] = {
        [INSPECT_MALFORMED] = {"bad_request", 400},
        [INSPECT_ABSENT] = {"not_found", 404},
        [INSPECT_NOT_YET] = {"unavailable", 503},
    };
    char text[2 * sizeof(failure->why.text)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    failure->code = CAUSES[cause].code;
    failure->http_status = CAUSES[cause].http_status;
    problem_set(&failure->why, "%s", text);
    return NULL;
}
